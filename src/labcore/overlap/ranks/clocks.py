"""What the collectives prove about the ranks' clocks. A rank's offset is from the lowest rank.

In a meeting, such as an all-reduce, no rank finishes before every other has started. For any two
ranks that is one of chapter 5's exchanges: each reads its clock, signals, waits, and reads again.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from statistics import median_low
from typing import NamedTuple

from labcore.offsets.model.exchanges import Bound, Exchange, Interval, chain, tightest
from labcore.overlap.ranks.matching import Match
from labcore.overlap.ranks.rank import Rank
from labcore.text import duration

NANOSECONDS = 1000
"""In a microsecond. A profiler's times are whole nanoseconds, so with these nothing is rounded."""


class Clocks(NamedTuple):
    """Each rank's offset, in µs."""

    bounds: dict[int, Interval]  # a rank is left out if nothing bounds it, or its bounds cross
    guesses: dict[int, Fraction]  # the offsets at which the ranks leave their meetings together
    crossings: list[str]


class Pair:
    """Two ranks, and the meetings that both were in. Its offsets are the second's, in µs."""

    def __init__(self, first: Rank, second: Rank, meetings: Sequence[Match]) -> None:
        self.first = first.number
        self.second = second.number
        self.meetings = [match for match in meetings if self.first in match.parts]
        self._zeros_apart = second.zero - first.zero
        self._exchanges = [self._exchange(match) for match in self.meetings]
        self._bound: Bound = tightest(self._exchanges, step=0)

    @property
    def bound(self) -> Interval:
        return Interval(self._offset(self._bound.lower), self._offset(self._bound.upper))

    @property
    def guess(self) -> Fraction:
        """The usual difference between their ends, moved into the bound if it lies outside."""
        usual = median_low(each.g1_core1 - each.g1_core0 for each in self._exchanges)
        if self._bound.consistent:
            usual = min(max(usual, self._bound.lower), self._bound.upper)
        return self._offset(usual)

    @property
    def crossing(self) -> str:
        """Why no one offset fits, where that is so."""
        lower_from = self.meetings[self._bound.lower_from - 1].name
        upper_from = self.meetings[self._bound.upper_from - 1].name
        return (
            f"The bounds on rank {self.second}'s clock, against rank {self.first}'s, cross by "
            f"{duration(float(-self.bound.width))}: no one offset fits both {lower_from} and "
            f"{upper_from}. A clock drifted or jumped, or the traces are not of the same run."
        )

    def _exchange(self, match: Match) -> Exchange:
        first, second = match.parts[self.first], match.parts[self.second]
        times = [first.start, first.end, second.start, second.end]
        return Exchange(*(round(time * NANOSECONDS) for time in times))

    def _offset(self, nanoseconds: int | Fraction) -> Fraction:
        return self._zeros_apart + Fraction(nanoseconds, NANOSECONDS)


def clocks(ranks: Sequence[Rank], groups: Sequence[Sequence[Match]]) -> Clocks:
    """Start from the lowest rank, and go from group to group.

    A rank that never meets the lowest is reached through one that does, and their bounds add up.
    """
    by_number = {rank.number: rank for rank in ranks}
    meetings = [match for group in groups for match in group if match.kind.is_a_meeting]
    meetings_of = defaultdict(list)
    for match in meetings:
        for number in match.parts:
            meetings_of[number].append(match)
    memberships = [set(group[0].parts) for group in groups if _has_a_meeting(group)]

    lowest = ranks[0].number
    found = Clocks(bounds={lowest: Interval(0, 0)}, guesses={lowest: Fraction(0)}, crossings=[])
    reached = [lowest]
    for known in reached:  # the list grows as we go
        partners = set().union(*(members for members in memberships if known in members))
        for number in sorted(partners.difference(found.guesses)):
            pair = Pair(by_number[known], by_number[number], meetings_of[number])
            found.guesses[number] = found.guesses[known] + pair.guess
            reached.append(number)
            if not pair.bound.consistent:
                found.crossings.append(pair.crossing)
            elif known in found.bounds:
                found.bounds[number] = chain(found.bounds[known], pair.bound)

    if not found.crossings:
        for first, second in _doubtful_pairs(by_number, meetings, found.guesses):
            pair = Pair(by_number[first], by_number[second], meetings_of[second])
            if not pair.bound.consistent:
                found.crossings.append(pair.crossing)
                for number in {first, second} - {lowest}:
                    found.bounds.pop(number, None)
    return found


def _has_a_meeting(group: Sequence[Match]) -> bool:
    return any(match.kind.is_a_meeting for match in group)


def _doubtful_pairs(
    ranks: Mapping[int, Rank], meetings: Sequence[Match], guesses: Mapping[int, Fraction]
) -> list[tuple[int, int]]:
    """Two clocks may each fit the lowest rank's, and still not fit each other.

    Trying every pair would be slow. We try those where, by our guesses, one rank leaves a meeting
    before the other has arrived.
    """
    shifts = shifts_for(ranks, guesses)
    pairs = set()
    for match in meetings:
        if min(match.parts) not in guesses:
            continue
        parts = match.parts.items()
        last_start, arriver = max((part.start + shifts[rank], rank) for rank, part in parts)
        first_end, leaver = min((part.end + shifts[rank], rank) for rank, part in parts)
        if first_end < last_start:
            pairs.add((min(arriver, leaver), max(arriver, leaver)))
    return sorted(pairs)


def shifts_for(ranks: Mapping[int, Rank], offsets: Mapping[int, Fraction]) -> dict[int, float]:
    """What to add to each rank's own times, to put them on the lowest rank's axis.

    A rank with no offset is taken at its clock's word.
    """
    zero = ranks[min(ranks)].zero
    return {
        number: float(rank.zero - offsets.get(number, 0) - zero) for number, rank in ranks.items()
    }
