"""All that is worked out about the traces of one job."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from labcore.inputs import InputError, whole
from labcore.offsets.model.exchanges import Interval
from labcore.overlap.ranks.arrivals import Collective, Delay, slowest, with_waits
from labcore.overlap.ranks.clocks import clocks, shifts_for
from labcore.overlap.ranks.matching import match, ranks_named
from labcore.overlap.ranks.meanwhile import Idle, Meanwhile
from labcore.overlap.ranks.rank import Rank
from labcore.text import counted, duration

LARGEST_JOB = 1_000_000
"""Ranks. A file that speaks of more is damaged."""

MOST_EXPLAINED = 5
"""For so many of the longest waits, we find out what the last rank was doing."""


class Contrast(NamedTuple):
    """How one rank differs from the median of the others.

    A straggler has less exposed communication than they have. The rest says where that time went.
    """

    less_exposed: float
    more_compute: float
    later_start: float  # of its trace, or of the chosen step

    def explains(self, time: float) -> bool:
        """Whether so much time is a fair part of what the others spent waiting."""
        return time > self.less_exposed / 3 > 0


class Job:
    """The ranks of a job, and their collectives. Times are in µs."""

    def __init__(self, ranks: Sequence[Rank], *, one_group: bool = False) -> None:
        self.ranks = sorted(ranks, key=lambda rank: rank.number)
        """In order. Each has its `number`, and its time for `compute`, `communication` and
        their `overlap`."""
        self.by_number = {rank.number: rank for rank in self.ranks}
        self.size = _size(self.ranks)
        self.matching = match(self.ranks, one_group=one_group)
        self.groups = [list(with_waits(group)) for group in self.matching.groups]
        self.clocks = clocks(self.ranks, self.matching.groups)
        self.shifts = shifts_for(self.by_number, self.clocks.guesses)
        self.meanwhile: dict[Collective, Meanwhile] = {}  # for the longest waits
        self.idle: Idle | None = None  # what the straggler's host does while its GPU is idle
        self.other_files: list[str] = []  # those in a folder or an archive that are not traces
        self.steps: list[str] = []  # the profiler's steps that every trace has

    def __repr__(self) -> str:
        collectives = counted(len(self.collectives), "collective")
        return f"<Job of {counted(len(self.ranks), 'rank')}, with {collectives}>"

    @cached_property
    def collectives(self) -> list[Collective]:
        """Those that were matched, group by group. Each has the `waits` of its ranks."""
        return [collective for group in self.groups for collective in group]

    @cached_property
    def last_to_arrive(self) -> Counter[int]:
        """How many times each rank came last."""
        return Counter(rank for collective in self.collectives for rank in collective.last)

    @cached_property
    def longest_waits(self) -> list[Collective]:
        """The few collectives in which the others waited longest for the straggler.

        If there is no straggler, those in which they waited longest for any one rank.
        """
        with_one_last = [each for each in self.collectives if len(each.last) == 1]
        if self.straggler is not None:
            with_one_last = [each for each in with_one_last if each.last == [self.straggler]]
        with_one_last.sort(key=lambda collective: collective.mean_wait, reverse=True)
        return with_one_last[:MOST_EXPLAINED]

    @cached_property
    def missing(self) -> list[int]:
        """The ranks of the job whose traces were not given."""
        return sorted(self.matching.absent.union(range(self.size)).difference(self.by_number))

    @cached_property
    def length(self) -> float:
        """From the first kernel to the last, on the rank where that is longest."""
        return max(rank.end - rank.start for rank in self.ranks)

    @cached_property
    def _slowest(self) -> Delay | None:
        return slowest(self.groups, self.length)

    @property
    def suspect(self) -> int | None:
        """The straggler, as far as these traces show."""
        return self._slowest.rank if self._slowest else None

    @cached_property
    def unjudged(self) -> dict[int, float]:
        """Each rank's time in communication where we cannot tell who waited for whom."""
        times = {rank.number: sum(part.duration for part in rank.parts) for rank in self.ranks}
        for collective in self.collectives:
            for number in collective.waits:
                times[number] -= collective.match.parts[number].duration
        return times

    @property
    def straggler(self) -> int | None:
        """The rank that the others mostly wait for. None if there is none, or it is not certain."""
        return None if self.warnings else self.suspect

    def beside_the_others(self, number: int) -> Contrast:
        """How a rank that came last to some collective differs from those that it meets."""
        own = self.by_number[number]
        shared = [each.match.parts for each in self.collectives if number in each.waits]
        others = [self.by_number[other] for other in set().union(*shared) - {number}]
        # The ranks leave their first collective together, so it shows who began when.
        first = min(shared, key=lambda parts: parts[number].end)
        since_began = {rank: part.end - self.by_number[rank].began for rank, part in first.items()}
        own_time = since_began.pop(number)
        return Contrast(
            less_exposed=median(rank.exposed for rank in others) - own.exposed,
            more_compute=own.compute - median(rank.compute for rank in others),
            later_start=median(since_began.values()) - own_time,
        )

    def offset(self, rank: int) -> Interval | None:
        """What this rank's clock reads, minus the lowest rank's. None if nothing bounds that."""
        return self.clocks.bounds.get(rank)

    @property
    def contradictions(self) -> list[str]:
        """Where the traces cannot all be right, or cannot be of the same work."""
        return self.matching.mismatches + self.clocks.crossings

    @cached_property
    def warnings(self) -> list[str]:
        """Every reason why these traces may not show the whole truth."""
        warnings = []
        if self.missing:
            warnings.append(
                f"Missing: {ranks_named(self.missing)}. "
                "A rank that is missing may have come later than all the others."
            )
        late = self._slowest
        if late and self.unjudged[late.rank] > late.time / 2:
            warnings.append(
                f"Rank {late.rank} spends {duration(self.unjudged[late.rank])} in sends, receives "
                "or other communication whose waits are unknown. It may be late only because it "
                "waited there for another rank."
            )
        return warnings + self.matching.incomplete + self.contradictions


def _size(ranks: Sequence[Rank]) -> int:
    """How many ranks the job has, at least. The files must be different ranks of one job."""
    for before, rank in pairwise(ranks):
        if rank.number == before.number:
            guessed = before.identity.rank is None or rank.identity.rank is None
            how = ", to judge by the last rank in each path" if guessed else ""
            raise InputError(
                f"rank {rank.number} is repeated, in {before.file} and in {rank.file}{how}. "
                "Give one trace for each rank"
            )
    by_size = {rank.identity.world_size: rank for rank in ranks if rank.identity.world_size}
    if len(by_size) > 1:
        (one_size, one), (other_size, other), *_ = by_size.items()
        raise InputError(
            f"these are traces of different jobs: {one.file} is one of {one_size:,} ranks, "
            f"and {other.file} is one of {other_size:,}"
        )
    size = max([ranks[-1].number + 1, *by_size])
    return whole(f"the number of ranks in {ranks[-1].file}", size, most=LARGEST_JOB)
