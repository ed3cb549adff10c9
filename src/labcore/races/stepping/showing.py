"""For a finding, a schedule in which it really goes wrong.

A step's clock says which steps must come before it. So to show a race, we make only the moves that
the two accesses' clocks ask for. Then both are ready, and the second is let go first.
"""

from collections import Counter
from collections.abc import Callable, Collection
from functools import cached_property

from labcore.races.checker.cautions import Caution
from labcore.races.checker.conflicts import Race
from labcore.races.checker.doubts import Doubt
from labcore.races.checker.results import Results
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import COPY, Core
from labcore.races.model.program import Lane, Step
from labcore.races.stepping.machine import Machine, Move
from labcore.races.stepping.pipes import PipeMachine, flag_of
from labcore.races.stepping.warps import WarpMachine, code_of_warps, is_arrival

MOST_WORK = 2_000_000  # moves that may be looked at, for all the findings of one kernel

Wanted = Callable[[Move], bool]


class Schedules:
    """The schedules for one kernel's findings. Each is None if the search for it fails.

    That happens only once the work runs out, or where an ambiguous line leaves it in doubt.
    """

    def __init__(self, found: Results, most_work: int = MOST_WORK) -> None:
        self._found = found
        self._program = found.program
        self._work_left = most_work

    def machine(self) -> Machine:
        """A machine at the start of the kernel."""
        if self._program.has_warps:
            return WarpMachine(self._program, self._code)
        return PipeMachine(self._found)

    @cached_property
    def _code(self) -> dict[Lane, list[Instruction]]:
        return code_of_warps(self._program)

    def race(self, race: Race) -> list[Move] | None:
        """Its last two moves are the race's second access, and then its first."""
        if self._work_left <= 0:
            return None
        machine = self.machine()
        first, second = race.first.step, race.second.step
        held = {first.instruction.order, second.instruction.order}
        is_needed = self._needed_for(machine, [first, second])

        def is_free(move: Move) -> bool:
            return move.instruction.order not in held or move.action == "start"

        def both_are_ready() -> bool:
            return all(self._last_move(machine, step) for step in (first, second))

        self._drive(machine, lambda move: is_free(move) and is_needed(move), held)
        if self._found.ambiguous:  # the phases may have gone otherwise than the clocks say
            self._drive(machine, is_free, held, until=both_are_ready)
        last_moves = []
        for side in race.second, race.first:
            move = self._last_move(machine, side.step)
            if move is None:
                return None
            last_moves.append(move._replace(thread=side.access.thread if first is second else None))
        return machine.history + last_moves

    def deadlock(self) -> list[Move] | None:
        """After its last move there is work left, and nothing can move."""
        machine = self.to_the_end()
        return machine.history if machine.deadlocked else None

    def to_the_end(self) -> Machine:
        """A machine that has gone as far as it can."""
        machine = self.machine()
        self._drive(machine, lambda move: True)
        return machine

    def double_set(self, warning: Caution) -> list[Move] | None:
        """Its last move sets a flag that no wait has cleared since the set before."""
        machine = PipeMachine(self._found)
        flag = flag_of(warning.instruction)
        sets = self._program.flags[flag].posts
        post = next(post for post in sets if post.instruction is warning.instruction)
        self._drive(machine, self._needed_for(machine, [post]))
        return machine.history if machine.raised[flag] > 1 else None

    def doubt(self, doubt: Doubt) -> list[Move] | None:
        """It ends as the wait misses its phase, or as the arrival counts in an earlier one."""
        machine = WarpMachine(self._program, self._code)
        if doubt.is_wait:
            went_otherwise = self._miss_the_phase(machine, doubt)
        else:
            went_otherwise = self._arrive_early(machine, doubt)
        return machine.history if went_otherwise else None

    def _miss_the_phase(self, machine: WarpMachine, doubt: Doubt) -> bool:
        """Bring the warp to its wait, and hold it there while the next phase completes."""
        warp, wait = doubt.step.lane, doubt.step.instruction
        arrivals = self._found.replay.phases[doubt.barrier].complete[doubt.phase]
        is_needed = self._needed_for(machine, [doubt.step, *arrivals])
        self._drive(machine, lambda move: move.instruction is not wait and is_needed(move))
        is_stuck = machine.upcoming(warp) is wait and machine.next_move(warp) is None
        return is_stuck and machine.phase(doubt.barrier) > doubt.phase

    def _arrive_early(self, machine: WarpMachine, doubt: Doubt) -> bool:
        """Make only the moves that the arrival needs. A copy needs only what its start does."""
        step, arrival = doubt.step, doubt.step.instruction
        if step.lane.pipe is COPY:
            step = step.lane.steps[step.position - 2]  # positions count from 1
        is_needed = self._needed_for(machine, [step])

        def has_arrived() -> bool:
            if not machine.history:
                return False
            last = machine.history[-1]
            return last.instruction is arrival and is_arrival(last)

        self._drive(
            machine, lambda move: move.instruction is arrival or is_needed(move), until=has_arrived
        )
        its_phase = (machine.arrivals[doubt.barrier] - 1) // doubt.barrier.count
        return has_arrived() and its_phase < doubt.phase

    @staticmethod
    def _last_move(machine: Machine, access: Step) -> Move | None:
        """The move with which this access would now read and write, if it can."""
        instruction = access.instruction
        if instruction.order in machine.in_flight:
            return machine.in_flight[instruction.order]
        lane = access.lane
        move = machine.next_move(machine.program.issuer(lane.core) if lane.pipe is COPY else lane)
        if move and move.instruction is instruction and move.action == "run":
            return move
        return None

    def _needed_for(self, machine: Machine, steps: list[Step]) -> Wanted:
        """Which moves must come before these steps, or are theirs."""
        goal: Counter[Lane] = Counter()  # how many of each lane's steps
        for step in steps:
            goal |= Counter(self._found.replay.clock_of(step).entries())
        if isinstance(machine, PipeMachine):
            return _needed_on_pipes(machine, goal, steps)
        return _needed_on_warps(goal, steps)

    def _drive(
        self,
        machine: Machine,
        is_wanted: Wanted,
        held: Collection[int] = (),
        until: Callable[[], bool] = lambda: False,
    ) -> None:
        """Make wanted moves for as long as there are any. The `held` accesses are only started."""
        while self._work_left > 0 and not until():
            moves = machine.moves()
            self._work_left -= len(machine.movers) + len(moves)
            move = min(filter(is_wanted, moves), key=_urgency, default=None)
            if move is None:
                return
            on_a_pipe = isinstance(machine, PipeMachine)
            if move.action == "start" and on_a_pipe and move.instruction.order not in held:
                move = move._replace(action="run")  # one move is easier to follow than two
            machine.make(move)


def _urgency(move: Move) -> tuple[bool, int]:
    """Moves go in recorded order. But arrivals go last, so that no wait misses its phase."""
    return is_arrival(move), move.instruction.order


def _needed_on_pipes(machine: PipeMachine, goal: Counter[Lane], steps: list[Step]) -> Wanted:
    """No clock has an entry for a scalar unit. Its waits are needed if a later step is."""
    for step in steps:
        goal[step.lane] = max(goal[step.lane], step.position)
    last_index: Counter[Core] = Counter()
    for lane, count in goal.items():
        last_index[lane.core] = max(last_index[lane.core], lane.steps[count - 1].index)

    def is_needed(move: Move) -> bool:
        lane = move.lane
        step = machine.next_step(lane)
        if move.action == "finish" or step is None:
            return False  # only the held accesses are ever in flight
        if lane is machine.program.issuer(lane.core):
            return step.index < last_index[lane.core]
        return step.position <= goal[lane]

    return is_needed


def _needed_on_warps(goal: Counter[Lane], steps: list[Step]) -> Wanted:
    """A warp must get as far as its last needed step. Only the needed copies have to land."""
    last_order: dict[Core, int] = {}
    for step in [*steps, *(lane.steps[count - 1] for lane, count in goal.items())]:
        order = step.instruction.order
        if step.kind == "post" and step.instruction.name == "syncthreads":
            order -= 1  # the warp has only to reach it
        last_order[step.lane.core] = max(order, last_order.get(step.lane.core, order))
    last_copy = {
        (lane.core, lane.barrier): lane.steps[count - 1].instruction.order
        for lane, count in goal.items()
        if lane.pipe is COPY
    }

    def is_needed(move: Move) -> bool:
        instruction = move.instruction
        if move.action == "finish":
            barrier = instruction.operands[0] if instruction.operands else None
            return instruction.order <= last_copy.get((instruction.core, barrier), -1)
        return instruction.order <= last_order.get(instruction.core, -1)

    return is_needed
