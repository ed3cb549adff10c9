"""The pipes' clocks: chapter 3's vector clocks, kept in two parts so that they can be shared.

On 48 cores a clock has hundreds of entries, yet a flag changes only the few of its own core.
So the entries that came from other cores stay in one VectorClock that many clocks point to.
"""

from collections.abc import Sequence
from typing import NamedTuple

from labcore.causality.model.clocks import VectorClock
from labcore.races.model.machine import KernelError
from labcore.races.model.program import Lane, Step

Entries = VectorClock[Lane]
ENTRIES_PER_INSTRUCTION = 10  # that may pass between cores, on average over the limit

# `_quickly_made(Clock, (near, far))` is `Clock(near, far)`, in a third of the time.
# That counts, since every set and every wait makes a clock.
_quickly_made = tuple.__new__


class Clock(NamedTuple):
    """For each lane, how many of its steps are known to have finished. It is never changed."""

    near: Entries  # what was learnt within the core
    far: Entries  # what was learnt from other cores

    def finished(self, lane: Lane) -> int:
        """The entry for one lane."""
        near = self.near.get(lane, 0)
        if not self.far:
            return near
        far = self.far.get(lane, 0)
        return near if near > far else far  # `max` takes longer, and this is called very often

    def knows(self, step: Step) -> bool:
        """Whether that step has surely finished."""
        return self.finished(step.lane) >= step.position

    def entries(self) -> Entries:
        """The whole clock, as an ordinary VectorClock."""
        whole = self.far.copy()
        whole.merge(self.near)
        return whole


ZERO = Clock(VectorClock(), VectorClock())


def stamped(clock: Clock, post: Step) -> Clock:
    """What a post tells: all that its pipe knows, and that the pipe has finished this far."""
    near = VectorClock(clock.near)
    near[post.lane] = post.position
    return _quickly_made(Clock, (near, clock.far))


def as_copy_starts(clock: Clock, warp: Lane, done: int) -> Clock:
    """What a copy knows: all that its warp knows, and that the warp has finished this far."""
    return _quickly_made(Clock, (VectorClock({warp: done}), clock.far))


class _Merge(NamedTuple):
    """A remembered merge. It holds both parts so that Python cannot give their ids to others."""

    mine: Entries
    theirs: Entries
    union: Entries


class Merger:
    """Merges clocks, and does each large merge only once however many lanes need it.

    Merges are remembered by the ids of what was merged, as comparing entries would be as slow
    as merging them again.
    """

    def __init__(self, limit: int) -> None:
        self._entries_left = ENTRIES_PER_INSTRUCTION * limit
        self._merges: dict[tuple[int, int], _Merge] = {}
        self._news_of_posts: dict[int, Entries] = {}

    def merged(self, mine: Clock, theirs: Clock) -> Clock:
        """Entry by entry, the greater of two clocks of one core."""
        near = mine.near
        if theirs.near:
            near = VectorClock(near)
            near.merge(theirs.near)
        far = mine.far if mine.far is theirs.far else self._union(mine.far, theirs.far)
        return _quickly_made(Clock, (near, far))

    def learnt(self, clock: Clock, take: Step, clock_of_step: Sequence[Clock]) -> Clock:
        """The clock once the take has learnt all that its posts knew."""
        core = take.lane.core
        for post in take.posts:
            if post.lane.core != core:  # then all the posts are merged at once, as far entries
                return self._learnt_from_afar(clock, take, clock_of_step)
            clock = self.merged(clock, clock_of_step[post.index])
        return clock

    def learnt_by_warp(self, clock: Clock, take: Step, clock_of_step: Sequence[Clock]) -> Clock:
        """Like `learnt`. A warp keeps all that it learns in `far`, for its copies to share."""
        if len(take.posts) > 1:
            return self._learnt_from_afar(clock, take, clock_of_step)
        theirs = clock_of_step[take.posts[0].index]
        far = VectorClock(theirs.far)
        far.merge(clock.far)
        far.merge(theirs.near)
        self._entries_left -= len(far)
        if self._entries_left < 0:
            raise _too_much_synchronisation(take)
        return _quickly_made(Clock, (clock.near, far))

    def _learnt_from_afar(self, clock: Clock, take: Step, clock_of_step: Sequence[Clock]) -> Clock:
        news = self._news(take, clock_of_step)
        return _quickly_made(Clock, (clock.near, self._union(clock.far, news)))

    def _news(self, take: Step, clock_of_step: Sequence[Clock]) -> Entries:
        """All that the take's posts know. Every core at a barrier has the same tuple of posts."""
        if self._entries_left < 0:
            raise _too_much_synchronisation(take)
        if id(take.posts) not in self._news_of_posts:
            parts = {}  # by id, so that a part that many clocks share is merged once
            for post in take.posts:
                clock = clock_of_step[post.index]
                parts[id(clock.near)] = clock.near
                parts[id(clock.far)] = clock.far
            news: Entries = VectorClock()
            for part in parts.values():
                if news:
                    news.merge(part)
                else:
                    news.update(part)  # quicker, where there is nothing to compare with
                self._entries_left -= len(part)
            self._news_of_posts[id(take.posts)] = news
        return self._news_of_posts[id(take.posts)]

    def _union(self, mine: Entries, theirs: Entries) -> Entries:
        if not mine or not theirs:
            return mine or theirs
        key = id(mine), id(theirs)
        if key not in self._merges:
            union = mine.copy()
            union.merge(theirs)
            self._entries_left -= len(union)
            # If one part had it all, go on sharing that part. No entry here is 0, so the
            # quick comparison of plain dicts is enough.
            if dict.__eq__(union, theirs):
                union = theirs
            elif dict.__eq__(union, mine):
                union = mine
            self._merges[key] = _Merge(mine, theirs, union)
        return self._merges[key].union


def _too_much_synchronisation(take: Step) -> KernelError:
    who = "warps" if take.lane.core.kind == "warp" else "cores"
    cause = f"the {who} synchronise too often: their clocks are past the limit of their size"
    return KernelError(cause, take.instruction.line)
