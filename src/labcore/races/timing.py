"""A timed run: one of the schedules that a kernel allows, and what each read saw in it.

Time is in whole cycles. A pipe starts an instruction as soon as it has had time for the one
before. An instruction reads as it starts, and its writes land as it ends; at the same cycle,
writes come before reads. A delayed instruction is set aside, and later ones can overtake it.
"""

import math
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from labcore.inputs import InputError, number, whole
from labcore.races.checker.findings import Findings
from labcore.races.checker.replay import Replay
from labcore.races.language.lowering import record
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import COPY, DEPTH, ISSUER, PIPES, WARP, Core, S
from labcore.races.model.memory import Outcome, Read, as_written, outcome_of
from labcore.races.model.program import Lane, Program, Step

SPEED = 8  # bytes a cycle, for a pipe that is given no other speed
SLOWEST = 1e-6

# The two phases of a cycle, numbered so that sorting puts the writes first.
WRITE_PHASE = 0
READ_PHASE = 1

WrongRead = tuple[Read, Read]
"""A read as it really went, and the same read as it should have gone."""


class Slot(NamedTuple):
    """A step waits from `reached` to `start`. Only an access goes on from there, to `end`."""

    reached: int
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class Schedule:
    """When each step ran. After a deadlock, the steps that never ran have no slot."""

    program: Program
    slots: dict[Step, Slot]

    @cached_property
    def length(self) -> int:
        """The cycle at which the last step ended."""
        return max((slot.end for slot in self.slots.values()), default=0)

    @property
    def finished(self) -> bool:
        """Whether every step ran."""
        return len(self.slots) == len(self.program.steps)

    @cached_property
    def outcome(self) -> Outcome:
        """Which writes each read saw, and which were left in memory."""
        events = []
        for step, slot in self.slots.items():
            if step.kind == "access":
                events.append((slot.start, READ_PHASE, step.index))
                events.append((slot.end, WRITE_PHASE, step.index))
        steps = self.program.steps
        return outcome_of(
            (steps[index].instruction, "write" if phase == WRITE_PHASE else "read")
            for _cycle, phase, index in sorted(events)
        )

    @cached_property
    def wrong_reads(self) -> list[WrongRead]:
        """Each read that differs from the kernel as written, and what it should have been."""
        real_reads = self.outcome.reads
        ran = {read.instruction.order for read in real_reads}
        right_reads = [
            read for read in as_written(self.program).reads if read.instruction.order in ran
        ]
        pairs = zip(real_reads, right_reads, strict=True)
        return [(real, right) for real, right in pairs if real.saw != right.saw]

    def __repr__(self) -> str:
        ending = "" if self.finished else ", then a deadlock"
        return f"<Schedule: {self.length:,} cycles{ending}>"


def timed(
    kernel: str | Program | Findings,
    speeds: Mapping[str, float] | None = None,
    delays: Mapping[int, int] | None = None,
    *,
    issue: int = 0,
    restart: int = 0,
) -> Schedule:
    """Run a kernel against the clock, with its posts and takes paired as the checker pairs them.

    `speeds` are in bytes a cycle, by pipe ("MTE2") or by lane ("vector 1's MTE2"). `delays` are
    in cycles, by an instruction's place in recorded order. An issuer takes `issue` cycles from
    one instruction to the next. A wait of its own, such as `pipe_barrier(ALL)`, stops the whole
    core, and the issuer then needs `restart` more cycles to go on. A warp kernel has two speeds:
    "warp" for its computes, and "copy" for its copies.

    >>> kernel = "MTE2(write=UB[0:64])\\nV(read=UB[0:64])"
    >>> timed(kernel, {"MTE2": 8}, issue=10).outcome.reads
    [<line 2 read UB[0:64]: [0]>]
    >>> timed(kernel, {"MTE2": 4}, issue=10).outcome.reads
    [<line 2 read UB[0:64]: []>]
    """
    if isinstance(kernel, Findings):
        replay = kernel.replay
        depth = kernel.depth
    else:
        replay = Replay(record(kernel) if isinstance(kernel, str) else kernel).run()
        depth = DEPTH
    program = replay.program
    issuers = _Issuers(program, whole("the issuer's time", issue, least=0))
    restart = whole("the time to restart", restart, least=0)
    timers = _timers(_lane_speeds(replay.lanes, speeds or {}), depth)
    delay_of = _checked_delays(program, delays or {})

    slots: dict[Step, Slot] = {}
    for step in replay.ran:  # in this order, each step comes after all that it waits for
        timer = timers[step.lane]
        reached = max(issuers.handed_out(step, slots), timer.free_at)
        if step.kind == "take":
            taken = reached
            for post in step.posts:
                taken = max(taken, slots[post].end)
            if step.lane.pipe is ISSUER:
                taken += restart
            timer.free_at = taken
            slots[step] = Slot(reached, taken, taken)
        elif step.kind == "post":
            posted = max(reached, timer.drained_at())
            slots[step] = Slot(reached, posted, posted)
        else:
            delay = delay_of.get(step.instruction.order, 0)
            slots[step] = timer.run_access(step.instruction, reached, delay)
    return Schedule(program, slots)


@dataclass
class _LaneTimer:
    """How far one lane has got in time."""

    speed: float  # bytes a cycle
    depth: int  # how many earlier accesses may still be running when a new one starts
    free_at: int = 0  # when the lane can start its next step
    # When its first access had ended, when its first two had both ended, and so on.
    all_ended_at: list[int] = field(default_factory=list)

    def drained_at(self, but_for: int = 0) -> int:
        """When all the lane's accesses will have ended, but for the last few."""
        if len(self.all_ended_at) <= but_for:
            return 0
        return self.all_ended_at[-1 - but_for]

    def run_access(self, instruction: Instruction, reached: int, delay: int) -> Slot:
        """Time a memory instruction. Its delay does not hold up the instructions after it."""
        reached = max(reached, self.drained_at(but_for=self.depth))
        self.free_at = reached + _duration(instruction, self.speed)
        end = self.free_at + delay
        self.all_ended_at.append(max(end, self.drained_at()))
        return Slot(reached, reached + delay, end)


def _timers(speeds: Mapping[Lane, float], depth: int) -> dict[Lane, _LaneTimer]:
    """A timer for each lane. A warp's copies share one, so they take turns as a pipe's do."""
    timers = {}
    copy_timers: dict[Core, _LaneTimer] = {}
    for lane, speed in speeds.items():
        if lane.pipe is COPY:
            timers[lane] = copy_timers.setdefault(lane.core, _LaneTimer(speed, depth))
        else:
            finishes_each_first = lane.pipe is S or lane.pipe is WARP
            timers[lane] = _LaneTimer(speed, depth=0 if finishes_each_first else depth)
    return timers


def _duration(instruction: Instruction, speed: float) -> int:
    """The cycles needed for what an instruction reads or for what it writes, whichever is more."""
    bytes_read = 0
    bytes_written = 0
    for access in instruction.accesses:
        if access.write:
            bytes_written += access.region.size
        else:
            bytes_read += access.region.size
    # Rounding first keeps a speed of 256 / 3 from taking 4 cycles over 256 bytes.
    cycles = round(max(bytes_read, bytes_written) / speed, 9)
    return max(math.ceil(cycles), 1)


class _Issuers:
    """When each core's issuer hands out each step. It needs `issue` cycles for an instruction."""

    def __init__(self, program: Program, issue: int) -> None:
        self._program = program
        self._time_if_unblocked = [issue * turn for turn in _turns(program)]  # by `Step.index`
        self._take_indexes = {
            core: [take.index for take in program.issuer(core).steps] for core in program.cores
        }

    def handed_out(self, step: Step, slots: Mapping[Step, Slot]) -> int:
        """The cycle at which a step joins its queue, given the slots of the steps before it."""
        time = self._time_if_unblocked[step.index]
        take_indexes = self._take_indexes[step.lane.core]
        takes_before = bisect_left(take_indexes, step.index)
        if takes_before == 0:
            return time
        # A take of its own blocks the issuer, and all that follows is late by the same time.
        last_take = self._program.steps[take_indexes[takes_before - 1]]
        lateness = slots[last_take].end - self._time_if_unblocked[last_take.index]
        return time + lateness


def _turns(program: Program) -> list[int]:
    """For each step, how many instructions its issuer had handed out before."""
    handed_out = dict.fromkeys(program.cores, 0)
    turn_of_instruction = []
    for instruction in program.instructions:
        turn_of_instruction.append(handed_out[instruction.core])
        handed_out[instruction.core] += 1
    # An hset_flag's post goes out with a later instruction, so it has that instruction's turn.
    latest_turn = dict.fromkeys(program.cores, 0)
    turns = []
    for step in program.steps:
        core = step.lane.core
        turn = max(latest_turn[core], turn_of_instruction[step.instruction.order])
        latest_turn[core] = turn
        turns.append(turn)
    return turns


def _lane_speeds(lanes: list[Lane], speeds: Mapping[str, float]) -> dict[Lane, float]:
    """Each lane's speed: the one given for that lane, or else for its pipe, or else SPEED."""
    lane_names = {str(lane) for lane in lanes if lane.pipe not in (ISSUER, COPY)}
    for name, speed in speeds.items():
        if name not in (*PIPES, WARP, COPY) and name not in lane_names:
            raise InputError(f"there is no pipe {name!r:.60}. The pipes are {', '.join(PIPES)}")
        if number(f"the speed of {name}", speed) < SLOWEST:
            raise InputError(f"the speed of {name} must be at least {SLOWEST:f}, not {speed}")
    lane_speeds = {}
    for lane in lanes:
        pipe_speed = speeds.get(lane.pipe, SPEED)
        lane_speeds[lane] = float(speeds.get(str(lane), pipe_speed))
    return lane_speeds


def _checked_delays(program: Program, delays: Mapping[int, int]) -> dict[int, int]:
    count = len(program.instructions)
    checked = {}
    for key, delay in delays.items():
        order = whole("a delayed instruction's number", key, least=0)
        if order >= count:
            raise InputError(f"there is no instruction {order}: the kernel has {count:,}, from 0")
        instruction = program.instructions[order]
        if instruction.name not in (*PIPES, "simt", "compute", "copy_async"):
            raise InputError(
                f"only a read or write can be delayed, and instruction {order} is {instruction}"
            )
        checked[order] = whole(f"the delay of instruction {order}", delay, least=0)
    return checked
