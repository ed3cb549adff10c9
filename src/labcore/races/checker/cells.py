"""An index of overlaps, so that an access is compared only with those that share its bytes.

Each region is *filed* in some cells and *looks* in some, chosen so that one region looks where
another is filed exactly when they overlap. A buffer that a loop reuses gets one cell. Bytes that
are only read, or are touched once, get none.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from labcore.races.model.instructions import Access
from labcore.races.model.machine import Core, KernelError
from labcore.races.model.regions import Region

Place = tuple[Region, Core | int | None]
"""A region, and whose memory it is in. Each place gets a number."""

Piece = tuple[int, int, int]
"""One span of a place: its start, its end, and the place's number.

There can be millions of these, and a plain tuple is the quickest to make.
"""


class Cell(NamedTuple):
    """The numbers of the places that are filed in one cell, and of those that look in it."""

    filed: tuple[int, ...]
    looking: tuple[int, ...]


class Cells(NamedTuple):
    """The numbers of one place's cells."""

    filed: list[int]
    looks: list[int]


def index(accesses: Iterable[Access], limit: int) -> dict[Place, Cells]:
    """The cells of every place that could be part of a race."""
    places = _Places(accesses, limit)
    place_with_number = list(places.numbers)
    cells_of: dict[Place, Cells] = defaultdict(lambda: Cells([], []))
    # The pieces of a strided region often give the same cell, which is needed only once.
    for cell_number, cell in enumerate(dict.fromkeys(_cells(places))):
        for number in cell.filed:
            cells_of[place_with_number[number]].filed.append(cell_number)
        for number in cell.looking:
            cells_of[place_with_number[number]].looks.append(cell_number)
    return dict(cells_of)


class _Places:
    """All the places that a kernel touches."""

    def __init__(self, accesses: Iterable[Access], limit: int) -> None:
        self.numbers: dict[Place, int] = {}
        self.pieces_by_memory: dict[object, list[Piece]] = defaultdict(list)
        self.written: set[int] = set()
        self.reused: set[int] = set()
        extra_pieces = 0  # beyond the first of each place
        for access in accesses:
            region, owner = access.region, access.owner
            new_number = len(self.numbers)
            number = self.numbers.setdefault((region, owner), new_number)
            if number == new_number:
                pieces = self.pieces_by_memory[region.space, owner]
                for start, end in region.spans:
                    pieces.append((start, end, number))
                extra_pieces += len(region.spans) - 1
                if extra_pieces > limit:
                    raise KernelError(
                        f"over all cores, the regions have more than the limit of {limit:,} pieces",
                        access.line,
                    )
            else:
                self.reused.add(number)
            if access.write:
                self.written.add(number)


def _cells(places: _Places) -> Iterator[Cell]:
    for pieces in places.pieces_by_memory.values():
        for group in _overlapping_groups(pieces):
            if len(group) == 1:  # it can race only with itself
                [(_start, _end, number)] = group
                if number in places.written and number in places.reused:
                    yield Cell(filed=(number,), looking=(number,))
            elif any(number in places.written for _start, _end, number in group):
                yield from _segment_tree(group)


def _overlapping_groups(pieces: list[Piece]) -> Iterator[list[Piece]]:
    """Runs of pieces that overlap one another, directly or through others."""
    group: list[Piece] = []
    group_end = 0
    for piece in sorted(pieces):
        start, end, _number = piece
        if group and start >= group_end:
            yield group
            group = []
        group.append(piece)
        if end > group_end:
            group_end = end
    if group:
        yield group


def _segment_tree(group: list[Piece]) -> Iterator[Cell]:
    """The cells of a segment tree, in which even a piece that spans thousands of others needs few.

    The pieces' ends cut the bytes into stretches, which are the leaves. Node n is above nodes 2n
    and 2n + 1. A piece is covered by a few nodes, and two pieces overlap just when a node of one
    is at or above a node of the other.
    """
    edges = sorted({edge for start, end, _number in group for edge in (start, end)})
    leaf_from = {edge: leaf for leaf, edge in enumerate(edges, start=len(edges))}

    places_at: dict[int, set[int]] = defaultdict(set)
    for start, end, number in group:
        for node in _covering_nodes(leaf_from[start], leaf_from[end]):
            places_at[node].add(number)

    places_below: dict[int, set[int]] = defaultdict(set)
    for node, numbers in places_at.items():
        ancestor = node // 2
        while ancestor > 0:
            if ancestor in places_at:
                places_below[ancestor] |= numbers
            ancestor //= 2

    for node, here in places_at.items():
        below = places_below[node]
        yield Cell(filed=tuple(sorted(here)), looking=tuple(sorted(here | below)))
        if below:  # two places below a node need not overlap, so they do not look for each other
            yield Cell(filed=tuple(sorted(below)), looking=tuple(sorted(here)))


def _covering_nodes(left: int, right: int) -> Iterator[int]:
    """The few nodes that cover the leaves from `left` up to, but not including, `right`.

    >>> list(_covering_nodes(9, 14))  # leaf 9, then leaves 10 and 11, then leaves 12 and 13
    [9, 5, 6]
    """
    while left < right:
        if left % 2 == 1:  # its parent reaches too far to the left
            yield left
            left += 1
        if right % 2 == 1:  # the parent of the last node reaches too far to the right
            right -= 1
            yield right
        left //= 2
        right //= 2
