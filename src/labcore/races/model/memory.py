"""What memory holds, told not by value but by which instructions wrote it."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from labcore.races.model.instructions import Access, Instruction
from labcore.races.model.machine import Core, Space
from labcore.races.model.program import Program
from labcore.races.model.regions import ADDRESSES, Span

Writers = frozenset[int]
"""Instructions, by `order`: the last plain write, and the atomic ones since. Empty at first."""

Place = tuple[Space, Core | int | None]
"""A memory space and its owner."""

Move = tuple[Instruction, Literal["read", "write"]]
"""Half of an instruction: all its reads, or all its writes."""


class Piece(NamedTuple):
    """The longest stretch of bytes that the same instructions wrote."""

    start: int
    end: int
    writers: Writers


class Read(NamedTuple):
    """One read, and what it found."""

    instruction: Instruction
    access: Access
    saw: tuple[Piece, ...]

    @property
    def writers(self) -> Writers:
        """All that wrote any of its bytes."""
        return Writers().union(*(piece.writers for piece in self.saw))

    def __repr__(self) -> str:
        return f"<line {self.access.line} read {self.access.region}: {sorted(self.writers)}>"


class Outcome(NamedTuple):
    """All that a run computed. Two runs of one kernel gave the same answer if these are equal."""

    reads: list[Read]  # in recorded order
    memory: dict[Place, tuple[Piece, ...]]  # at the end; only the bytes that were written


class Memory:
    """One space of one owner, cut into stretches of bytes that have the same writers.

    Stretch k runs from `_edges[k]` up to `_edges[k + 1]`, and `_writers[k]` wrote it.
    """

    def __init__(self) -> None:
        self._edges = [0, ADDRESSES]
        self._writers = [Writers()]

    def read(self, spans: Iterable[Span]) -> Iterator[Piece]:
        """These bytes, piece by piece. Neighbouring stretches with equal writers are one piece."""
        for start, end in spans:
            first = bisect_right(self._edges, start) - 1
            last = bisect_left(self._edges, end) - 1
            piece_start = start
            for stretch in range(first, last):
                if self._writers[stretch] != self._writers[stretch + 1]:
                    piece_end = self._edges[stretch + 1]
                    yield Piece(piece_start, piece_end, self._writers[stretch])
                    piece_start = piece_end
            yield Piece(piece_start, end, self._writers[last])

    def write(self, access: Access, order: int) -> None:
        """A plain write replaces what was there. An atomic one adds to it."""
        writer = Writers([order])
        for start, end in access.region.spans:
            covered = slice(self._cut(start), self._cut(end))
            if access.atomic:
                self._writers[covered] = [earlier | writer for earlier in self._writers[covered]]
            else:
                self._edges[covered] = [start]
                self._writers[covered] = [writer]

    def _cut(self, address: int) -> int:
        """Make sure that a stretch starts at this address, and give that stretch's number."""
        stretch = bisect_left(self._edges, address)
        if self._edges[stretch] != address:
            self._edges.insert(stretch, address)
            self._writers.insert(stretch, self._writers[stretch - 1])
        return stretch

    def written(self) -> tuple[Piece, ...]:
        """Every piece that has been written."""
        return tuple(piece for piece in self.read([(0, ADDRESSES)]) if piece.writers)


def outcome_of(moves: Iterable[Move]) -> Outcome:
    """Make these moves, in the order given."""
    memories: dict[Place, Memory] = defaultdict(Memory)
    reads = []
    for instruction, half in moves:
        for access in instruction.accesses:
            memory = memories[access.region.space, access.owner]
            if half == "write" and access.write:
                memory.write(access, instruction.order)
            elif half == "read" and not access.write:
                saw = tuple(memory.read(access.region.spans))
                reads.append(Read(instruction, access, saw))
    reads.sort(key=lambda read: read.instruction.order)
    left_in_memory = {}
    for place, memory in memories.items():
        pieces = memory.written()
        if pieces:
            left_in_memory[place] = pieces
    return Outcome(reads, left_in_memory)


def as_written(program: Program) -> Outcome:
    """What the kernel seems to say: the outcome if its instructions ran one at a time, in order.

    >>> from labcore.races import record
    >>> as_written(record("MTE2(write=UB[0:64])\\nV(read=UB[0:64])")).reads
    [<line 2 read UB[0:64]: [0]>]
    """
    moves: list[Move] = []
    for step in program.steps:
        if step.kind == "access":
            moves.append((step.instruction, "read"))
            moves.append((step.instruction, "write"))
    return outcome_of(moves)
