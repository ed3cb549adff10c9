"""The warnings: things that are no race here, but are trouble on real hardware."""

from collections.abc import Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from labcore.races.checker.ambiguity import ambiguous_flags, ambiguous_signals
from labcore.races.checker.replay import Replay
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import REGISTERS, Core, S
from labcore.races.model.program import Lane, Program, Step


class Caution(NamedTuple):
    """A warning about one instruction. `other` is the one that it clashes with, if any."""

    name: str  # unmatched, double_set, ambiguous, redundant or register
    instruction: Instruction
    other: Instruction | None = None

    @property
    def line(self) -> int:
        """The line of the instruction."""
        return self.instruction.line

    def __repr__(self) -> str:
        return f"<{self.name} warning at line {self.line}>"


def cautions(replay: Replay) -> list[Caution]:
    """The first warning for each name and line, by line."""
    program = replay.program
    if program.has_warps:  # they have no flags, signals or registers
        return []
    found = chain(
        _unmatched(program),
        _double_sets(replay),
        _ambiguous(replay),
        _redundant(program),
        _registers(program),
    )
    first: dict[tuple[int, str], Caution] = {}
    for caution in found:
        first.setdefault((caution.line, caution.name), caution)
    return [first[key] for key in sorted(first)]


def _unmatched(program: Program) -> Iterator[Caution]:
    for sets, waits in program.flags.values():
        for post in sets[len(waits) :]:
            yield Caution("unmatched", post.instruction)


def _double_sets(replay: Replay) -> Iterator[Caution]:
    for sets, waits in replay.program.flags.values():
        for number, (earlier, post) in enumerate(pairwise(sets)):
            earlier_is_taken = number < len(waits) and follows(replay, post, waits[number])
            if not earlier_is_taken and replay.has_run(post):
                yield Caution("double_set", post.instruction, earlier.instruction)


def follows(replay: Replay, post: Step, take: Step) -> bool:
    """Whether the take happens before the post."""
    return replay.knows_of_take(replay.clock_of_step[post.index], take)


def _ambiguous(replay: Replay) -> Iterator[Caution]:
    for wait, rival in chain(ambiguous_flags(replay), ambiguous_signals(replay)):
        yield Caution("ambiguous", wait.instruction, rival.instruction)


def _redundant(program: Program) -> Iterator[Caution]:
    last_on: dict[Lane, Instruction] = {}  # each pipe's last access or flag
    for step in program.steps:
        instruction, lane = step.instruction, step.lane
        if instruction.name == "pipe_barrier":
            continue
        if lane.pipe is S:  # waits on S run on the issuer, but count as the same pipe
            lane = program.issuer(lane.core)
        previous = last_on.get(lane)
        last_on[lane] = instruction
        if previous is None or previous.name != instruction.name:
            continue
        if previous.name in ("set_flag", "wait_flag") and previous.operands == instruction.operands:
            yield Caution("redundant", instruction, previous)


def _registers(program: Program) -> Iterator[Caution]:
    last_set: dict[tuple[Core, str], Instruction] = {}
    for instruction in program.instructions:
        if instruction.name == "set_register":
            name, _value = instruction.operands
            last_set[instruction.core, name] = instruction
    for instruction in last_set.values():
        name, value = instruction.operands
        checked_bits, default = REGISTERS[name]
        if value & checked_bits != default:
            yield Caution("register", instruction)
