"""Which kernels of different ranks are the same collective?

Every member of a process group does that group's collectives in the same order. So within a group,
the nth on one rank is the nth on every other. No clock is needed. Where the traces do not fit that
rule, the group is left out, and a problem says why.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from labcore.overlap.ranks.rank import Part, Rank
from labcore.text import counted, listed, shortened
from labcore.traces.distributed import CollectiveKind, Group

WHOLE_JOB = Group(name="")
"""The group of a collective whose trace names none."""

Parts = Mapping[int, list[Part]]
"""For each rank, its kernels in one group."""


class Match(NamedTuple):
    """One collective, as each rank saw it."""

    group: str
    number: int  # counted from 1 in its group
    kind: CollectiveKind
    parts: Mapping[int, Part]  # by rank

    @property
    def name(self) -> str:
        """Such as "all-reduce 3", which is the third collective of its group."""
        return f"{self.kind} {self.number}"


class Matching(NamedTuple):
    groups: list[list[Match]]  # each group's collectives, in order
    absent: set[int]  # members of those groups whose traces were not given
    incomplete: list[str]  # where it is not known who is absent
    mismatches: list[str]  # where the traces contradict each other


def match(ranks: Sequence[Rank], *, one_group: bool = False) -> Matching:
    """Match the collectives. With `one_group`, those with no named group are the whole job's."""
    matching = Matching(groups=[], absent=set(), incomplete=[], mismatches=[])
    by_number = {rank.number: rank for rank in ranks}
    for group, parts in _by_group(ranks).items():
        if group == WHOLE_JOB and not one_group and not all(map(_has_one_group, ranks)):
            count = max(len(own) for own in parts.values())
            matching.incomplete.append(
                f"Up to {counted(count, 'communication kernel')} on a rank could not be matched: "
                "the job may have several process groups, and the traces do not say which is "
                "which. If every collective has every rank, use --one-group."
            )
            continue
        members = _members(group, parts, ranks)
        matching.absent.update(rank for rank in members if rank not in by_number)
        if group.size and len(members) < group.size:
            matching.incomplete.append(
                f"{_named(group)} has {group.size:,} ranks, but only {len(members):,} of them "
                "can be found in these traces."
            )
        present = {rank: parts.get(rank, []) for rank in members if rank in by_number}
        if len(present) > 1:
            steps = {rank: by_number[rank].steps for rank in present}
            _match_group(group, present, steps, matching)
    return matching


def _by_group(ranks: Iterable[Rank]) -> dict[Group, dict[int, list[Part]]]:
    groups: dict[Group, dict[int, list[Part]]] = defaultdict(lambda: defaultdict(list))
    for rank in ranks:
        for part in rank.parts:
            if part.label.is_direct:
                continue
            group = part.label.group or WHOLE_JOB
            if group.members is None:
                group = rank.identity.groups.get(group.name, group)  # the header may list them
            groups[group][rank.number].append(part)
    return groups


def _has_one_group(rank: Rank) -> bool:
    """Whether all of a rank's collectives must be among the same ranks."""
    groups = [group for group in rank.identity.groups.values() if group.size != 1]
    if groups:
        return len({(group.size, group.members) for group in groups}) == 1
    return rank.streams <= 1  # older versions of PyTorch give each group a stream of its own


def _members(group: Group, parts: Parts, ranks: Sequence[Rank]) -> list[int]:
    if group.members is not None:
        return sorted({*group.members, *parts})
    has_the_jobs_size = group.size is not None and group.size == ranks[0].identity.world_size
    if group == WHOLE_JOB or has_the_jobs_size:
        return [rank.number for rank in ranks]
    return sorted(parts)


def _match_group(
    group: Group, parts: Parts, steps: Mapping[int, tuple[str, ...]], matching: Matching
) -> None:
    """Add the group's collectives to the matching, or else the reason why that cannot be done."""
    if _are_numbered(parts):
        parts = _numbers_in_common(group, parts, matching)
        mismatch = _different_work(parts)
    else:
        mismatch = _different_steps(steps) or _different_counts(parts) or _different_work(parts)
    if mismatch:
        matching.mismatches.append(f"{_named(group)} could not be matched: {mismatch}.")
        return
    matches = []
    for number, row in enumerate(zip(*parts.values(), strict=True), start=1):
        kind = row[0].label.kind
        matches.append(Match(group.name, number, kind, dict(zip(parts, row, strict=True))))
    matching.groups.append(matches)


def _are_numbered(parts: Parts) -> bool:
    """Whether the profiler gave each collective a number of its own."""
    for own in parts.values():
        numbers = {part.label.number for part in own}
        if not own or None in numbers or len(numbers) < len(own):
            return False
    return True


def _numbers_in_common(group: Group, parts: Parts, matching: Matching) -> Parts:
    """The collectives that are in every rank's trace, in the order of their numbers."""
    by_number = {
        rank: {part.label.number or 0: part for part in own} for rank, own in parts.items()
    }
    numbers = [set(own) for own in by_number.values()]
    common = sorted(set.intersection(*numbers))
    others = sorted(set.union(*numbers).difference(common))
    if others:
        matching.mismatches.append(
            f"{_named(group)} has {counted(len(others), 'collective')} that not every rank "
            f"recorded (Seq {listed(others)}). Only the other {len(common):,} were matched."
        )
    return {rank: [own[number] for number in common] for rank, own in by_number.items()}


def _different_steps(steps: Mapping[int, tuple[str, ...]]) -> str | None:
    recorded = {rank: names for rank, names in steps.items() if names}
    first = min(recorded, default=0)
    for rank, names in recorded.items():
        if names != recorded[first]:
            return (
                f"rank {first} recorded {listed(recorded[first])}, but rank {rank} recorded "
                f"{listed(names)}. Choose a step that all have"
            )
    return None


def _different_counts(parts: Parts) -> str | None:
    ranks_by_count = defaultdict(list)
    for rank, own in parts.items():
        ranks_by_count[len(own)].append(rank)
    if len(ranks_by_count) == 1:
        return None
    counts = [f"{count:,} on {ranks_named(ranks)}" for count, ranks in ranks_by_count.items()]
    return (
        f"the ranks have unequal counts of collectives ({'; '.join(counts[:4])}). "
        "If a recording was cut short, choose a step that is whole"
    )


def _different_work(parts: Parts) -> str | None:
    first, *others = parts
    for rank in others:
        for number, (ours, theirs) in enumerate(zip(parts[first], parts[rank], strict=True), 1):
            if ours.label.kind != theirs.label.kind:
                return (
                    f"collective {number} is {ours.label.kind} on rank {first}, "
                    f"but {theirs.label.kind} on rank {rank}"
                )
            sizes = ours.label.elements, theirs.label.elements
            if ours.label.kind is CollectiveKind.ALL_REDUCE and all(sizes) and sizes[0] != sizes[1]:
                return (
                    f"all-reduce {number} has {sizes[0]:,} elements on rank {first}, "
                    f"but {sizes[1]:,} on rank {rank}"
                )
    return None


def _named(group: Group) -> str:
    return "The job" if group == WHOLE_JOB else f"Process group {shortened(group.name, 40)!r}"


def ranks_named(numbers: Sequence[int]) -> str:
    """Some ranks, in words.

    >>> ranks_named([3]), ranks_named([0, 1, 2])
    ('rank 3', 'ranks 0, 1 and 2')
    """
    return f"{'rank' if len(numbers) == 1 else 'ranks'} {listed(numbers)}"
