"""The replay: issuers hand out steps, pipes run them, and clocks record who knows what."""

from bisect import bisect_left
from collections import defaultdict, deque
from operator import attrgetter
from typing import NamedTuple

from labcore.races.checker.clocks import ZERO, Clock, Merger, as_copy_starts, stamped
from labcore.races.checker.phases import Phases
from labcore.races.checker.signals import Signals
from labcore.races.model.machine import ISSUER, WARP
from labcore.races.model.program import Lane, Program, Step


class Move(NamedTuple):
    """One lane's turn: an issuer handed the step to its pipe, or the step ran."""

    lane: Lane
    step: Step

    @property
    def handed(self) -> bool:
        """Whether the step has only joined its pipe's queue."""
        return self.lane is not self.step.lane and self.lane.pipe is not WARP


class Replay:
    """One run of a program, with no time in it. The order of the moves changes no step's clock.

    >>> from labcore.races import record
    >>> replay = Replay(record("wait_flag(MTE2, V, 0); set_flag(MTE2, V, 0)"))
    >>> while move := replay.step():
    ...     print(move.lane, "hands over" if move.handed else "runs", "a", move.step.kind)
    vector 0's scalar unit hands over a take
    vector 0's scalar unit hands over a post
    vector 0's MTE2 runs a post
    vector 0's V runs a take
    """

    def __init__(self, program: Program) -> None:
        self.program = program
        self.lanes = [lane for lanes in program.lanes.values() for lane in lanes.values()]
        self.queue: dict[Lane, deque[Step]] = {lane: deque() for lane in self.lanes}
        self.done = dict.fromkeys(self.lanes, 0)  # how many of its own steps each lane has run
        self.ran: list[Step] = []
        self.signals = Signals(program)
        self.phases = {barrier: Phases(barrier) for barrier in program.barriers}
        self.clock_of_lane = dict.fromkeys(self.lanes, ZERO)
        # By `Step.index`. A queued step carries its issuer's clock until it runs and gets its own.
        self.clock_of_step = [ZERO] * len(program.steps)

        issuers_queue = {lane: self.queue[program.issuer(lane.core)] for lane in self.lanes}
        for step in program.steps:
            issuers_queue[step.lane].append(step)
        self._turns = deque(
            map(program.issuer, program.cores)
        )  # the lanes that may be able to move
        self._lanes_waiting_for: dict[Step, list[Lane]] = defaultdict(list)
        self._last_heard_from_issuer = dict.fromkeys(self.lanes, ZERO)
        self._merger = Merger(program.limit)

    @property
    def clock(self) -> dict[Lane, Clock]:
        """Every lane's clock: another name for `clock_of_lane`."""
        return self.clock_of_lane

    def advance(self, lane: Lane) -> Step | None:
        """Move the step at the front of this lane's queue, unless the lane is idle or stalled."""
        queue = self.queue[lane]
        if not queue:
            return None
        step = queue[0]
        if lane.pipe is WARP:
            return queue.popleft() if self._runs_on_warp(step, lane) else None
        clock = self.clock_of_lane[lane]

        # An issuer hands the step to its pipe, and does not wait for it.
        if step.lane is not lane:
            self.clock_of_step[step.index] = clock
            if not self.queue[step.lane]:
                self._turns.append(step.lane)
            self.queue[step.lane].append(step)
            return queue.popleft()

        # A take blocks its lane until its posts have run. Then it learns all that they knew.
        if step.kind == "take":
            if self._must_wait(step):
                return None
            clock = self._merger.learnt(clock, step, self.clock_of_step)

        # A pipe knows all that the issuer knew when it handed the step over.
        issuers_clock = self.clock_of_step[step.index]
        if issuers_clock is not self._last_heard_from_issuer[lane]:
            self._last_heard_from_issuer[lane] = issuers_clock
            clock = self._merger.merged(clock, issuers_clock)
        self.clock_of_lane[lane] = clock

        # A post says that its pipe has finished this far, and wakes the lanes that wait for it.
        if step.kind == "post":
            clock = stamped(clock, step)
            if step in self._lanes_waiting_for:
                self._turns += self._lanes_waiting_for.pop(step)

        self.clock_of_step[step.index] = clock
        self.done[lane] += 1
        self.ran.append(step)
        return queue.popleft()

    def _runs_on_warp(self, step: Step, warp: Lane) -> bool:
        """Run a warp's next step, unless it is a take that must wait.

        Nothing can block a copy, so it runs as soon as its warp starts it. That does not make it
        finish first: as on a pipe, only the clocks say what is sure to have finished.
        """
        clock = self.clock_of_lane[warp]
        instruction = step.instruction
        if step.kind == "take":
            if instruction.name == "wait_parity":
                if not self.phases[instruction.operands[0]].lets_pass(step, clock):
                    return False
            elif self._must_wait(step):
                return False
            if step.posts:
                clock = self._merger.learnt_by_warp(clock, step, self.clock_of_step)
                self.clock_of_lane[warp] = clock
        elif step.lane is not warp:
            clock = as_copy_starts(clock, warp, self.done[warp])

        if step.kind == "post":
            if instruction.operands:  # it is an arrival, and its operand is the barrier
                self._turns.extend(self.phases[instruction.operands[0]].arrive(step, warp, clock))
            else:
                self._turns.extend(self._lanes_waiting_for.pop(step, ()))
            clock = stamped(clock, step)

        self.clock_of_step[step.index] = clock
        self.done[step.lane] += 1
        self.ran.append(step)
        return True

    def _must_wait(self, take: Step) -> bool:
        """Whether the take is blocked. If so, its lane gets no turn until a post wakes it."""
        if take in self.signals.unpaired:
            self.signals.pair(take, self.clock_of_lane[take.lane])
        # The last post usually runs last, so a lane that waits for that one is woken only once.
        for post in reversed(take.posts):
            if self.done[post.lane] < post.position:
                self._lanes_waiting_for[post].append(take.lane)
                return True
        return take.missing != ""

    def has_run(self, step: Step) -> bool:
        """Whether the replay has got past this step."""
        return self.done[step.lane] >= step.position

    def stall(self, lane: Lane) -> Step | None:
        """The take that this lane is blocked at, if any."""
        if not self.queue[lane]:
            return None
        step = self.queue[lane][0]
        if step.lane is not lane:  # an issuer can always hand a step over
            return None
        if step.instruction.name == "wait_parity":
            phases = self.phases[step.instruction.operands[0]]
            return None if phases.lets_pass(step, self.clock_of_lane[lane]) else step
        if step in self.signals.unpaired:
            self.signals.pair(step, self.clock_of_lane[lane])
        if step.missing or not all(self.has_run(post) for post in step.posts):
            return step
        return None

    def clock_of(self, step: Step) -> Clock:
        """The clock of a step that has run: as an access starts, or as a post or take ends."""
        return self.clock_of_step[step.index]

    def clock_at_start(self, take: Step) -> Clock:
        """What a take knows as it starts to wait: all that its lane and its issuer knew."""
        clock = ZERO
        if take.position > 1:
            step_before = take.lane.steps[take.position - 2]  # positions count from 1
            clock = self.clock_of(step_before)
        if take.lane.pipe not in (ISSUER, WARP):
            issuers_takes = self.program.issuer(take.lane.core).steps
            earlier = bisect_left(issuers_takes, take.index, key=attrgetter("index"))
            if earlier > 0:
                clock = self._merger.merged(clock, self.clock_of(issuers_takes[earlier - 1]))
        return clock

    def knows_of_take(self, clock: Clock, take: Step) -> bool:
        """Whether this clock says that the take is over."""
        if take.lane.pipe is not ISSUER:
            return clock.knows(take)
        # An issuer never posts, so no clock has an entry for it. Its take is over if a step
        # that it handed out after the take has finished.
        for lane in self.program.lanes[take.lane.core].values():
            finished = clock.finished(lane)
            if finished > 0 and lane.steps[finished - 1].index > take.index:
                return True
        return False

    def step(self) -> Move | None:
        """Make one move, or return None at the end. Lanes that can move take turns."""
        while self._turns:
            lane = self._turns.popleft()
            if step := self.advance(lane):
                if self.queue[lane]:
                    self._turns.append(lane)
                return Move(lane, step)
        return None

    def run(self) -> "Replay":
        """Make every move that is left, each lane going as far as it can."""
        while self._turns:
            lane = self._turns.popleft()
            while self.advance(lane):
                pass
        return self
