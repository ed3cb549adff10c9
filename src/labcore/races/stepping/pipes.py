"""The legal moves of a kernel on cores. A scalar unit dispatches as far as it can, unasked."""

from collections import Counter, deque
from dataclasses import dataclass, field
from typing import NamedTuple

from labcore.races.checker.results import Results
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import Core, Pipe, S
from labcore.races.model.program import Lane, Step
from labcore.races.stepping.machine import Machine, Move

Flag = tuple[Core, Pipe, Pipe, int]
"""A flag of set_flag: its core, its sender, its receiver and its id."""


class _Flight(NamedTuple):
    """An access that has started, and has not finished."""

    position: int  # on its lane
    accesses_before: int


@dataclass
class _Pipe:
    """How far one lane has got."""

    place: int = 0  # how many of its steps it has gone past
    accesses: int = 0  # how many it has started
    flying: dict[int, _Flight] = field(default_factory=dict)  # by `order`, oldest first
    overtaken: deque[Step] = field(default_factory=deque)  # posts that have yet to happen

    def can_post(self, post: Step) -> bool:
        """Whether all that is before this post has finished."""
        if self.overtaken and self.overtaken[0] is not post:
            return False
        oldest = next(iter(self.flying.values()), None)
        return oldest is None or oldest.position > post.position


class PipeMachine(Machine):
    """Each wait is paired as the checker paired it, so a flag counts its sets.

    With `one_bit_flags`, a set_flag that finds its flag still set is lost, as it may be on a chip.
    """

    def __init__(self, found: Results, *, one_bit_flags: bool = False) -> None:
        super().__init__(found.program, [lane for lane in found.replay.lanes if lane.steps])
        self.raised: Counter[Flag] = Counter()  # the sets that no wait has cleared
        self._one_bit_flags = one_bit_flags
        self._depth = found.depth
        self._pipes = {lane: _Pipe() for lane in found.replay.lanes}
        self._posted: set[Step] = set()

    def upcoming(self, mover: Lane) -> Instruction | None:
        pipe = self._pipes[mover]
        step = pipe.overtaken[0] if pipe.overtaken else self._step_at(mover, pipe.place)
        return step.instruction if step else None

    def next_step(self, lane: Lane) -> Step | None:
        """The step that this lane's next move would be about.

        A post happens once the earlier accesses have finished. Until then it holds nothing up, so
        the steps behind it go first.
        """
        pipe = self._pipes[lane]
        if pipe.overtaken and pipe.can_post(pipe.overtaken[0]):
            return pipe.overtaken[0]
        place = pipe.place
        step = self._step_at(lane, place)
        while step and step.kind == "post" and not pipe.can_post(step):
            place += 1
            step = self._step_at(lane, place)
        return step

    @staticmethod
    def _step_at(lane: Lane, place: int) -> Step | None:
        return lane.steps[place] if place < len(lane.steps) else None

    def next_move(self, mover: Lane) -> Move | None:
        step = self.next_step(mover)
        if step is None or not self.is_dispatched(step):
            return None
        instruction = step.instruction
        if step.kind == "post":
            return Move("signal", mover, instruction)
        if step.kind == "take":
            return Move("wait", mover, instruction) if self._can_pass(step) else None
        if mover.pipe is S:
            return Move("run", mover, instruction)
        pipe = self._pipes[mover]
        oldest = next(iter(pipe.flying.values()), None)
        if oldest and pipe.accesses - oldest.accesses_before > self._depth:
            return None  # the pipe is full
        return Move("start", mover, instruction)

    def is_dispatched(self, step: Step) -> bool:
        """Whether the scalar unit has got as far as this step."""
        issuer = self.program.issuer(step.lane.core)
        its_wait = self._step_at(issuer, self._pipes[issuer].place)
        return its_wait is None or its_wait.index >= step.index

    def _can_pass(self, take: Step) -> bool:
        if take.instruction.name == "wait_flag":
            return self.raised[flag_of(take.instruction)] > 0
        return not take.missing and self._posted.issuperset(take.posts)

    def _take_effect(self, move: Move) -> None:
        pipe, instruction = self._pipes[move.lane], move.instruction
        if move.action == "finish":
            if move.thread is None:
                del pipe.flying[instruction.order]
            return
        step = self.next_step(move.lane)
        assert step is not None and step.instruction is instruction, "the move is not legal"
        if step.position <= pipe.place:
            pipe.overtaken.popleft()
        else:
            pipe.overtaken += move.lane.steps[pipe.place : step.position - 1]
            pipe.place = step.position
        if step.kind == "access":
            if move.action == "start":
                pipe.flying[instruction.order] = _Flight(step.position, pipe.accesses)
            pipe.accesses += 1
        elif step.kind == "post":
            self._posted.add(step)
        if instruction.name == "set_flag":
            flag = flag_of(instruction)
            self.raised[flag] = 1 if self._one_bit_flags else self.raised[flag] + 1
        elif instruction.name == "wait_flag":
            self.raised[flag_of(instruction)] -= 1


def flag_of(instruction: Instruction) -> Flag:
    """The flag of a set_flag or a wait_flag."""
    sender, receiver, id = instruction.operands
    return instruction.core, sender, receiver, id
