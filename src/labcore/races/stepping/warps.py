"""The legal moves of a warp kernel. A barrier here has only its count, as a real one does."""

from collections import Counter
from collections.abc import Mapping

from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import Barrier
from labcore.races.model.program import Lane, Program
from labcore.races.stepping.machine import Machine, Move


def code_of_warps(program: Program) -> dict[Lane, list[Instruction]]:
    """Each warp's instructions, in order."""
    code: dict[Lane, list[Instruction]] = {program.issuer(warp): [] for warp in program.cores}
    for instruction in program.instructions:
        code[program.issuer(instruction.core)].append(instruction)
    return code


class WarpMachine(Machine):
    """It uses none of the checker's pairings, so a wait may well pass on the wrong phase."""

    def __init__(self, program: Program, code: Mapping[Lane, list[Instruction]]) -> None:
        super().__init__(program, code)
        self.arrivals: Counter[Barrier] = Counter()
        self._code = code
        self._place: Counter[Lane] = Counter()  # of each warp, in its code
        self._commits: Counter[Lane] = Counter()
        self._meetings: Counter[Lane] = Counter()  # the syncthreads that it has passed
        # For each warp's copies in flight, by `order`: the number of the group that it belongs to.
        self._flying: dict[Lane, dict[int, int]] = {warp: {} for warp in code}

    def phase(self, barrier: Barrier) -> int:
        """The number of its current phase, which is how many are complete."""
        return self.arrivals[barrier] // barrier.count

    def upcoming(self, mover: Lane) -> Instruction | None:
        code, place = self._code[mover], self._place[mover]
        return code[place] if place < len(code) else None

    def next_move(self, mover: Lane) -> Move | None:
        instruction = self.upcoming(mover)
        if instruction is None:
            return None
        match instruction.name:
            case "copy_async":
                return Move("start", mover, instruction)
            case "compute" | "commit_group":
                return Move("run", mover, instruction)
            case "arrive":
                return Move("signal", mover, instruction)
        return Move("wait", mover, instruction) if self._can_pass(mover, instruction) else None

    def _can_pass(self, warp: Lane, wait: Instruction) -> bool:
        if wait.name == "wait_parity":
            barrier, parity = wait.operands
            return bool(self.phase(barrier) % 2 != parity)
        if wait.name == "wait_group":
            [newest] = wait.operands
            oldest_in_flight = next(iter(self._flying[warp].values()), None)
            return oldest_in_flight is None or oldest_in_flight >= self._commits[warp] - newest
        return all(self._meetings_reached(other) > self._meetings[warp] for other in self.movers)

    def _meetings_reached(self, warp: Lane) -> int:
        instruction = self.upcoming(warp)
        if instruction and instruction.name == "syncthreads":
            return self._meetings[warp] + 1
        return self._meetings[warp]

    def _take_effect(self, move: Move) -> None:
        warp, instruction = move.lane, move.instruction
        if is_arrival(move):
            self.arrivals[instruction.operands[0]] += 1
        if move.action == "finish":
            del self._flying[warp][instruction.order]
            return
        self._place[warp] += 1
        if move.action == "start":
            self._flying[warp][instruction.order] = self._commits[warp]
        elif instruction.name == "commit_group":
            self._commits[warp] += 1
        elif instruction.name == "syncthreads":
            self._meetings[warp] += 1


def is_arrival(move: Move) -> bool:
    """Whether it counts at a barrier, which is then its instruction's operand."""
    if move.instruction.name == "copy_async":
        return move.action != "start" and len(move.instruction.operands) > 0
    return move.instruction.name == "arrive"
