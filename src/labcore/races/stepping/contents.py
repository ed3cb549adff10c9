"""What each buffer holds as the moves are made, told by the tile that its data came from."""

from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from labcore.races.model.instructions import Access, Instruction
from labcore.races.model.machine import COPY, GM, SHARED
from labcore.races.model.memory import Memory, Piece, Place, as_written
from labcore.races.model.program import Program
from labcore.races.model.regions import Region
from labcore.races.stepping.machine import Move

MOST_PARTS_NAMED = 2


class Data(NamedTuple):
    """What some bytes hold, in a few words."""

    name: str
    tile: int | None = None  # that it is, or was computed from


JUNK = Data("junk")


class Reading(NamedTuple):
    """One read that has happened."""

    access: Access
    data: Data
    saw: tuple[Piece, ...]


def is_copy(instruction: Instruction) -> bool:
    """Whether it only moves data."""
    return instruction.pipe in ("MTE1", "MTE2", "MTE3", "FIX", COPY)


class Contents:
    """The memories of one run. A tile is a region of the input, numbered by its first use."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._memories: dict[Place, Memory] = defaultdict(Memory)
        self._written_by: dict[int, Data] = {}  # by the instruction's order
        self.readings: dict[int, list[Reading]] = defaultdict(list)  # likewise

    @cached_property
    def _tiles(self) -> dict[Region, int]:
        untouched = {read.access for read in as_written(self._program).reads if not read.writers}
        tiles: dict[Region, int] = {}
        for step in self._program.steps:
            for access in step.instruction.accesses:
                if access.region.space in (GM, SHARED) and access in untouched:
                    tiles.setdefault(access.region, len(tiles))
        return tiles

    def is_input(self, region: Region) -> bool:
        """Whether the kernel reads these bytes as they were before it began."""
        return region in self._tiles

    def held_in(self, access: Access) -> Data:
        """What the region of this access holds now."""
        parts = []
        for piece in self._pieces(access):
            parts += [self._written_by[order] for order in sorted(piece.writers)]
            if not piece.writers:
                tile = self._tiles.get(access.region)
                parts.append(JUNK if tile is None else Data(f"tile {tile}", tile))
        different = list(dict.fromkeys(parts)) or [JUNK]
        if len(different) == 1:
            return different[0]
        names = [part.name for part in different[:MOST_PARTS_NAMED]]
        if len(different) > MOST_PARTS_NAMED:
            names.append("more")
        return Data(" and ".join(names))

    def _pieces(self, access: Access) -> tuple[Piece, ...]:
        return tuple(self._memories[access.region.space, access.owner].read(access.region.spans))

    def make(self, move: Move) -> None:
        """Do the move's reads, and then its writes, if it has any."""
        if not move.touches_memory:
            return
        instruction = move.instruction
        accesses = [each for each in instruction.accesses if move.thread in (None, each.thread)]
        readings = self.readings[instruction.order]
        for access in accesses:
            if not access.write:
                readings.append(Reading(access, self.held_in(access), self._pieces(access)))
        self._written_by[instruction.order] = self._result(instruction, readings)
        for access in accesses:
            if access.write:
                self._memories[access.region.space, access.owner].write(access, instruction.order)

    def _result(self, instruction: Instruction, readings: list[Reading]) -> Data:
        if not readings:
            counters = ", ".join(str(value) for value in instruction.iteration.values())
            return Data(f"line {instruction.line}'s data" + (f" ({counters})" if counters else ""))
        source = readings[0]
        if is_copy(instruction) or self.is_input(source.access.region) or source.data == JUNK:
            return source.data
        if source.data.tile is None:
            return Data(f"line {instruction.line}'s result")
        return Data(f"tile {source.data.tile}'s result", source.data.tile)


def intended(program: Program) -> Contents:
    """The contents at the end, if the instructions ran one at a time, as they are written."""
    contents = Contents(program)
    for step in program.steps:
        if step.kind == "access":
            contents.make(Move("run", step.lane, step.instruction))
    return contents


class Misreading(NamedTuple):
    """A read as it went, and as it should have gone."""

    real: Reading
    right: Reading

    def in_words(self, program: Program) -> str:
        """What the read has found, and what it should have found."""
        real, right = self
        subject = f"Line {real.access.line} has read"
        buffer = program.names.get(real.access.region, str(real.access.region))
        if real.data == right.data:
            return f"{subject} {buffer} while it held another write than the one that was meant."
        return (
            f"{subject} {real.data.name} from {buffer}, but it should have read {right.data.name}."
        )


def misreading(instruction: Instruction, real: Contents, right: Contents) -> Misreading | None:
    """The first of an instruction's reads that has seen other writes than it should have."""
    should_see = {reading.access: reading for reading in right.readings[instruction.order]}
    for reading in real.readings[instruction.order]:
        if reading.saw != should_see[reading.access].saw:
            return Misreading(reading, should_see[reading.access])
    return None
