"""Who came last, and how long the others waited. No two clocks are compared here.

All ranks leave a collective at about the same time. So the rank with the shortest kernel arrived
last, and each other rank waited for as long as its kernel is longer.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from labcore.overlap.ranks.matching import Match

TOGETHER = 25
"""µs. Ranks that leave within this time of each other have left together."""
TOGETHER_SHARE = 0.25
"""So have ranks whose ends differ by less than this share of the longest wait."""

CLEAR_MAJORITY = 2 / 3
NOTABLE_DELAY = 0.01
"""A straggler causes that majority of all delay, and its delays come to this share of the run."""


@dataclass(frozen=True, eq=False, repr=False)
class Collective:
    """A matched collective, and each rank's wait in it."""

    match: Match
    waits: dict[int, float]  # by rank; empty if the ranks did not leave together

    @property
    def last(self) -> list[int]:
        """The rank that arrived last. Several may tie, but if all do, none is last."""
        if self.longest_wait == 0:
            return []
        return [rank for rank, wait in self.waits.items() if wait == 0]

    @property
    def longest_wait(self) -> float:
        return max(self.waits.values(), default=0)

    @property
    def mean_wait(self) -> float:
        """Of the ranks that waited."""
        waits = [wait for wait in self.waits.values() if wait > 0]
        return sum(waits) / len(waits) if waits else 0

    def __repr__(self) -> str:
        return f"<{self.match.name}, last: {self.last}>"


def with_waits(group: Sequence[Match]) -> Iterator[Collective]:
    """One group's collectives, each with its waits."""
    meetings = [index for index, match in enumerate(group) if match.kind.is_a_meeting]
    for index, match in enumerate(group):
        shortest = min(part.duration for part in match.parts.values())
        waits = {rank: round(part.duration - shortest, 3) for rank, part in match.parts.items()}
        if not match.kind.is_a_meeting:
            references = _nearest(meetings, index) or _neighbours(index, len(group))
            longest = max(waits.values())
            if not any(_leave_together(match, group[other], longest) for other in references):
                waits = {}
        yield Collective(match, waits)


def _nearest(meetings: list[int], index: int) -> list[int]:
    """The meetings just before and just after a collective."""
    after = bisect_left(meetings, index)
    return meetings[max(after - 1, 0) : after + 1]


def _neighbours(index: int, count: int) -> list[int]:
    return [other for other in (index - 1, index + 1) if 0 <= other < count]


def _leave_together(match: Match, reference: Match, longest_wait: float) -> bool:
    """A sender may leave before its receiver has come, so this has to be checked.

    The time between the two collectives' ends should be the same on every rank's own clock.
    """
    apart = [part.end - reference.parts[rank].end for rank, part in match.parts.items()]
    return max(apart) - min(apart) <= max(TOGETHER, TOGETHER_SHARE * longest_wait)


class Delay(NamedTuple):
    """How much later than every other rank one rank came to a collective, by its own fault."""

    rank: int
    time: float


def delays(groups: Sequence[Sequence[Collective]]) -> Iterator[Delay]:
    """A rank may be late because it had to wait in another group. That part is not its fault."""
    waited = WaitsSoFar(groups)
    for group in groups:
        for previous, collective in zip([None, *group], group, strict=False):
            if len(collective.last) != 1:
                continue
            last, next_to_last = sorted(collective.waits, key=collective.waits.__getitem__)[:2]
            lead = collective.waits[next_to_last]
            elsewhere = [waited.between(previous, collective, r) for r in (last, next_to_last)]
            passed_on = max(elsewhere[0] - elsewhere[1], 0)
            if lead > passed_on:
                yield Delay(last, lead - passed_on)


class WaitsSoFar:
    """How long each rank had waited in all, by the start of each of its kernels."""

    def __init__(self, groups: Sequence[Sequence[Collective]]) -> None:
        waits = defaultdict(list)
        for group in groups:
            for collective in group:
                for rank, part in collective.match.parts.items():
                    waits[rank].append((part.start, collective.waits.get(rank, 0)))
        self._starts = {}
        self._totals = {}
        for rank, own in waits.items():
            own.sort()
            self._starts[rank] = [start for start, _wait in own]
            self._totals[rank] = list(accumulate((wait for _start, wait in own), initial=0.0))

    def between(self, earlier: Collective | None, later: Collective, rank: int) -> float:
        """A rank's waits in the collectives that it began between these two."""
        until_later = self._before(later, rank)
        if earlier is None:
            return until_later
        return until_later - self._before(earlier, rank) - earlier.waits.get(rank, 0)

    def _before(self, collective: Collective, rank: int) -> float:
        started = bisect_left(self._starts[rank], collective.match.parts[rank].start)
        return self._totals[rank][started]


def slowest(groups: Sequence[Sequence[Collective]], length: float) -> Delay | None:
    """The rank that the others mostly wait for, if there is one, with the sum of its delays.

    The thresholds are our own convention. `length` is that of the run.
    """
    by_rank = defaultdict(list)
    for rank, time in delays(groups):
        by_rank[rank].append(time)
    if not by_rank:
        return None
    totals = {rank: sum(times) for rank, times in by_rank.items()}
    rank = max(totals, key=totals.__getitem__)
    own, everyones = totals[rank], sum(totals.values())
    # One long pause does not make a straggler, unless the traces have just that one collective.
    set_aside = max(by_rank[rank]) if sum(map(len, groups)) > 1 else 0
    is_repeated = own > set_aside
    causes_most = own - set_aside >= CLEAR_MAJORITY * (everyones - set_aside)
    is_notable = own >= NOTABLE_DELAY * length
    return Delay(rank, own) if is_repeated and causes_most and is_notable else None
