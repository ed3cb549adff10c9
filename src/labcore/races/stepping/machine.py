"""A move, and what the machines for pipes and for warps have in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal, NamedTuple

from labcore.races.model.instructions import Instruction
from labcore.races.model.program import Lane, Program

Action = Literal["start", "finish", "run", "signal", "wait"]
"""An access is started and later finished, or else run, which is both at once. It reads and writes
at the moment when it finishes. To signal is to set a flag or to arrive, and to wait is to get past
a wait. `commit_group` is run."""


class Move(NamedTuple):
    """One thing that happens. `lane` is the pipe that does it, or the warp."""

    action: Action
    lane: Lane
    instruction: Instruction
    thread: int | None = None  # if only one thread of a `simt` instruction finishes

    @property
    def touches_memory(self) -> bool:
        """Whether its instruction reads and writes now."""
        return self.action in ("run", "finish") and len(self.instruction.accesses) > 0


class Machine(ABC):
    """One run of a program, which goes on only when it is given a move."""

    def __init__(self, program: Program, movers: Iterable[Lane]) -> None:
        self.program = program
        self.movers = list(movers)  # the pipes that have something to do, or the warps
        self.history: list[Move] = []
        self.in_flight: dict[int, Move] = {}  # the moves that would finish them, by `order`

    @abstractmethod
    def upcoming(self, mover: Lane) -> Instruction | None:
        """The instruction that this pipe or warp is at, unless it has started its last."""

    @abstractmethod
    def next_move(self, mover: Lane) -> Move | None:
        """Its next move, unless it is blocked or has none. An access is started if it can be."""

    @abstractmethod
    def _take_effect(self, move: Move) -> None:
        """Change the flags, the barriers and the place in the program."""

    def step_in_turn(self, mover: Lane) -> Move | None:
        """Its next move, unless that would overtake a set_flag that is waiting for a copy."""
        move = self.next_move(mover)
        return move if move and move.instruction is self.upcoming(mover) else None

    def moves(self) -> list[Move]:
        """Every move that can come next."""
        steps = [self.next_move(mover) for mover in self.movers]
        return [*(move for move in steps if move), *self.in_flight.values()]

    def make(self, move: Move) -> None:
        """Make one of `moves`. A start may also be made as a run."""
        order = move.instruction.order
        if move.action == "start":
            self.in_flight[order] = move._replace(action="finish")
        elif move.action == "finish" and move.thread is None:
            del self.in_flight[order]
        self._take_effect(move)
        self.history.append(move)

    @property
    def finished(self) -> bool:
        """Whether the kernel has run to its end."""
        return not self.in_flight and not any(self.upcoming(mover) for mover in self.movers)

    @property
    def deadlocked(self) -> bool:
        """Whether there is work left, and no move."""
        return not self.finished and not self.moves()
