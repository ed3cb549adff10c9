"""All that is worked out about the traces of one job."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from labcore.inputs import InputError, whole
from labcore.offsets.model.exchanges import Interval
from labcore.overlap.ranks.arrivals import Collective, slowest, with_waits
from labcore.overlap.ranks.clocks import clocks, shifts_for
from labcore.overlap.ranks.matching import match, ranks_named
from labcore.overlap.ranks.meanwhile import Idle, Meanwhile
from labcore.overlap.ranks.rank import Rank
from labcore.text import counted

LARGEST_JOB = 1_000_000
"""Ranks. A file that speaks of more is damaged."""

MOST_EXPLAINED = 3
"""For so many of the longest waits, we find out what the last rank was doing. Each may cost a
second reading of a trace."""


class Contrast(NamedTuple):
    """A straggler has less exposed communication than the others. Where did that time go?"""

    more_compute: float
    less_exposed: float

    @property
    def gpu_is_the_cause(self) -> bool:
        """Whether its kernels have most of that time."""
        return self.more_compute > max(self.less_exposed / 2, 0)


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
        self.suspects_idle: Idle | None = None  # what the suspect's host does while its GPU idles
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
        """The few collectives in which the others waited longest for one rank."""
        with_one_last = [each for each in self.collectives if len(each.last) == 1]
        with_one_last.sort(key=lambda collective: collective.mean_wait, reverse=True)
        return with_one_last[:MOST_EXPLAINED]

    @cached_property
    def missing(self) -> list[int]:
        """The ranks of the job whose traces were not given."""
        return sorted(self.matching.absent.union(range(self.size)).difference(self.by_number))

    @cached_property
    def suspect(self) -> int | None:
        """The straggler, as far as these traces show."""
        length = max(rank.end - rank.start for rank in self.ranks)
        return slowest(self.groups, length)

    @property
    def straggler(self) -> int | None:
        """The rank that the others mostly wait for. None if there is none, or it is not certain."""
        return None if self.warnings else self.suspect

    def beside_the_others(self, number: int) -> Contrast:
        """How one rank's GPU differs from the median of the others."""
        own = self.by_number[number]
        others = [rank for rank in self.ranks if rank is not own]
        return Contrast(
            more_compute=own.compute - median(rank.compute for rank in others),
            less_exposed=median(rank.exposed for rank in others) - own.exposed,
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
        return warnings + self.matching.incomplete + self.contradictions


def _size(ranks: Sequence[Rank]) -> int:
    """How many ranks the job has, at least. The files must be different ranks of one job."""
    for before, rank in pairwise(ranks):
        if rank.number == before.number:
            raise InputError(
                f"rank {rank.number} is repeated, in {before.file} and in {rank.file}. "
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
