"""What a kernel may use while it is recorded. Every limit is a multiple of that on instructions."""

from typing import NamedTuple

from labcore.races.model.instructions import Trip
from labcore.races.model.machine import KernelError

STEPS_PER_INSTRUCTION = 40
ACCESSES_PER_INSTRUCTION = 3
REVIEW_EVERY = 20_000  # instructions, or accesses


class Price:
    """What the interpreter's work costs, in steps. A step is about the time to read a variable."""

    NODE = 1  # for any node of the syntax tree; the other prices come on top of this
    ARITHMETIC = 1
    SIGN = 2
    COMPARISON = 3
    COMPARED_ITEM = 4
    SUBSCRIPT = 2
    LIST = 2
    ITEM = 1
    NESTED_ITEM = 64  # of a list inside a list; this pays for its memory
    MADE_ITEM = 32  # of a list that a comprehension or a built-in makes; this too pays for memory
    STORE = 2
    BRANCH = 2
    ITERATION = 3
    WITH = 30
    CALL = 3
    FUNCTION = 16  # for a call that issues no instruction, and so meets no other limit
    STRIDED = 48


class Counts(NamedTuple):
    """How much has been recorded."""

    instructions: int
    accesses: int


class Budget:
    """Counts the interpreter's steps and the regions' pieces, and reviews what has been recorded.

    Two million instructions take a gigabyte to keep. So once a kernel looks set to pass its limit,
    it is `doomed`: it runs on to find out, but nothing is kept.
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._most_accesses = ACCESSES_PER_INSTRUCTION * limit
        self.refill()

    def refill(self, forecast: bool = True) -> None:
        """Start a run with nothing spent. Without the forecast, a run is never doomed."""
        self.doomed = False
        self.pieces_left = self.limit
        self._steps_left = STEPS_PER_INSTRUCTION * self.limit
        self._forecast = forecast
        # At the last review: the share of the limit that was used, and of the loops that was done.
        self._used_before = 0.0
        self._done_before = 1.0

    def spend(self, steps: int, line: int = 0, repeats: int = 0) -> None:
        """Pay for some of the interpreter's work, which is sure to come `repeats` more times."""
        self._steps_left -= steps
        if self._steps_left < steps * repeats:
            raise KernelError(
                f"this would run for too long: a kernel has at most {self.limit:,} instructions "
                f"and {STEPS_PER_INSTRUCTION * self.limit:,} operations in loops and arithmetic",
                line,
            )

    def spend_pieces(self, pieces: int) -> None:
        """Pay for a new strided region."""
        self.pieces_left -= pieces
        if self.pieces_left < 0:
            raise KernelError(f"the strided regions pass the limit of {self.limit:,} pieces")

    def review(self, counts: Counts, trip: Trip | None) -> Counts:
        """Refuse counts that are past their limits, and say at which counts to review again."""
        if counts.instructions > self.limit:
            raise KernelError(f"the kernel passes the limit of {self.limit:,} instructions")
        if counts.accesses > self._most_accesses:
            raise KernelError(
                f"the kernel passes the limit of {self._most_accesses:,} reads and writes"
            )
        used = max(counts.instructions / self.limit, counts.accesses / self._most_accesses)
        done = _share_done(trip)
        if self._forecast and self._will_run_out(used, done):
            self.doomed = True
        self._used_before = used
        self._done_before = done
        return Counts(
            instructions=min(counts.instructions + REVIEW_EVERY, self.limit),
            accesses=min(counts.accesses + REVIEW_EVERY, self._most_accesses),
        )

    def _will_run_out(self, used: float, done: float) -> bool:
        """Whether the limit is passed if the loops go on as they have since the last review."""
        if done <= self._done_before:  # this is the first review, or another loop has begun
            return False
        rate = (used - self._used_before) / (done - self._done_before)
        return used + rate * (1 - done) > 1


def _share_done(trip: Trip | None) -> float:
    """How far through its loops the kernel is, from 0 to 1."""
    done = 1.0
    while trip is not None:
        done = (trip.number + done) / trip.trips
        trip = trip.outer
    return done
