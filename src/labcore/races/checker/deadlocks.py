"""Deadlocks: which lanes the replay left blocked, and who waits for whom."""

from collections.abc import Sequence
from typing import NamedTuple

from labcore.races.checker.replay import Replay
from labcore.races.model.program import Lane, Step


class Stall(NamedTuple):
    """A lane's first blocked take.

    Either `take.missing` names a post that the kernel never makes, or the take needs `post`,
    which is held up behind the blocked take of the lane `behind`.
    """

    take: Step
    post: Step | None
    behind: Lane | None
    phase: str = ""  # for a wait on a barrier: the phase that it waits for, in words

    @property
    def line(self) -> int:
        """The line of the instruction that blocks."""
        return self.take.instruction.line

    def __repr__(self) -> str:
        return f"<{self.take.lane} blocked at line {self.line}>"


def stalls(replay: Replay) -> list[Stall]:
    """Every blocked lane of a finished replay, in recorded order."""
    found = []
    for lane in replay.lanes:
        if take := replay.stall(lane):
            needed = _posts_that_could_end(take, replay)
            post = next((post for post in needed if not replay.has_run(post)), None)
            behind = _holding_up(post, replay) if post else None
            phase = ""
            if take.instruction.name == "wait_parity":
                phase = replay.phases[take.instruction.operands[0]].current_in_words()
            found.append(Stall(take, post, behind, phase))
    return sorted(found, key=lambda stall: stall.take.index)


def _posts_that_could_end(take: Step, replay: Replay) -> Sequence[Step]:
    """For a wait on a barrier these are its arrivals, and those of other warps come first."""
    if take.instruction.name != "wait_parity":
        return take.posts
    barrier, _parity = take.instruction.operands
    arrivals = replay.program.barriers[barrier].posts
    if len(arrivals) < (replay.phases[barrier].completed + 1) * barrier.count:
        return []
    return sorted(arrivals, key=lambda arrival: arrival.lane.core == take.lane.core)


def _holding_up(post: Step, replay: Replay) -> Lane:
    """A post that has not run is behind a take on its own pipe, or was never handed over."""
    if replay.queue[post.lane]:
        return post.lane
    return replay.program.issuer(post.lane.core)


def cycle(deadlock: list[Stall]) -> list[Stall]:
    """The first ring of stalls in which each waits for the next, or nothing if there is none."""
    unvisited: dict[Lane | None, Stall] = {stall.take.lane: stall for stall in deadlock}
    for start in deadlock:
        path: list[Stall] = []
        lane: Lane | None = start.take.lane
        while lane in unvisited:
            stall = unvisited.pop(lane)
            path.append(stall)
            lane = stall.behind
        lanes = [stall.take.lane for stall in path]
        if lane in lanes:  # the path has come back to itself
            return path[lanes.index(lane) :]
    return []
