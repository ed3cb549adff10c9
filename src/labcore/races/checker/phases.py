"""The phases of one mbarrier, as the replay runs: who arrives in each, and who waits for it."""

from collections import defaultdict
from typing import NamedTuple

from labcore.races.checker.clocks import Clock
from labcore.races.model.machine import Barrier
from labcore.races.model.program import Lane, Step
from labcore.text import counted


class EarlyArrival(NamedTuple):
    """An arrival that nothing orders after `rival`, which the replay put in an earlier phase."""

    arrival: Step
    phase: int
    rival: Step


class Phases:
    """Arrivals fill the phases in the order in which they run.

    A wait is paired with the earliest phase that could end it in any schedule, whatever has
    happened in this one. So no wait can pass sooner than its pairing says. What else could upset
    the pairing is the subject of doubts.py.
    """

    def __init__(self, barrier: Barrier) -> None:
        self.barrier = barrier
        self.arrivals: list[Step] = []
        # For each complete phase, each lane's last arrival in it, which knows of the lane's others.
        self.complete: list[tuple[Step, ...]] = []
        self.needs: dict[Step, int] = {}  # for each wait, how many complete phases let it pass
        self.early: list[EarlyArrival] = []
        self._known_to: dict[Lane, int] = defaultdict(int)  # how many of the first arrivals
        self._waiting: dict[Lane, None] = {}  # a set that keeps its order

    @property
    def completed(self) -> int:
        """How many phases are complete, which is also the number of the current one."""
        return len(self.complete)

    def arrive(self, arrival: Step, warp: Lane, clock: Clock) -> list[Lane]:
        """Count an arrival of this warp or of its copy, and return the warps that it wakes."""
        count = self.barrier.count
        phase = len(self.complete)
        known = self._arrivals_known(warp, clock)
        if known < phase * count:
            self.early.append(EarlyArrival(arrival, phase, rival=self.arrivals[known]))
        self.arrivals.append(arrival)
        if len(self.arrivals) % count != 0:
            return []
        if count == 1:
            self.complete.append((arrival,))
        else:
            last_of_lane = {each.lane: each for each in self.arrivals[-count:]}
            self.complete.append(tuple(last_of_lane.values()))
        woken = list(self._waiting)
        self._waiting.clear()
        return woken

    def lets_pass(self, wait: Step, clock: Clock) -> bool:
        """Whether the wait's phase is complete. If it is, the wait now has its posts."""
        _barrier, parity = wait.instruction.operands
        surely_complete = self._arrivals_known(wait.lane, clock) // self.barrier.count
        if surely_complete % 2 != parity:  # it may pass at once, and so it learns nothing
            self.needs[wait] = surely_complete
            wait.posts = ()
            return True
        if surely_complete == len(self.complete):
            self._waiting[wait.lane] = None
            return False
        self.needs[wait] = surely_complete + 1
        wait.posts = self.complete[surely_complete]
        return True

    def _arrivals_known(self, warp: Lane, clock: Clock) -> int:
        """How many of the first arrivals have surely happened, for a warp that has this clock."""
        arrivals = self.arrivals
        known = self._known_to[warp]  # a warp forgets nothing, so each arrival is passed only once
        while known < len(arrivals):
            arrival = arrivals[known]
            if arrival.lane is not warp and clock.far.get(arrival.lane, 0) < arrival.position:
                break
            known += 1
        self._known_to[warp] = known
        return known

    def current_in_words(self) -> str:
        """The phase that is not complete yet."""
        count = self.barrier.count
        arrived = len(self.arrivals) % count
        needed = counted(count, "arrival")
        return f"phase {self.completed:,} of {self.barrier}, which has {arrived:,} of {needed}"
