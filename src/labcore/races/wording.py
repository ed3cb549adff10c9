"""Words about a timed run, which both the pictures and the puzzles' verdicts use."""

from labcore.races.checker.advice import place
from labcore.races.model.memory import Read
from labcore.races.model.program import Program

PIPE_NAMES = {
    "issuer": "Scalar unit",
    "S": "S scalar",
    "MTE2": "MTE2 load",
    "MTE1": "MTE1 move",
    "M": "M matrix",
    "V": "V vector",
    "FIX": "FIX output",
    "MTE3": "MTE3 store",
    "copy": "Copies",
    "warp": "The warp",
}
"""Each pipe's name with its job, in the order in which data flows through the pipes."""

MOST_WRITERS_NAMED = 2


def wrong_read(program: Program, real: Read, right: Read) -> str:
    """A sentence that says what a read saw, and what it should have seen."""
    subject = f"On {place(real.instruction)}, the read of {real.access.region}"
    if real.writers == right.writers:
        return f"{subject} sees the right writes, but they landed in the wrong order."
    return f"{subject} sees {_data_seen(program, real)}, not {_data_seen(program, right)}."


def _data_seen(program: Program, read: Read) -> str:
    if not read.writers:
        return "what was there before"
    writers = [place(program.instructions[order]) for order in sorted(read.writers)]
    named = " and ".join(writers[:MOST_WRITERS_NAMED])
    if len(writers) > MOST_WRITERS_NAMED:
        named += f" and {len(writers) - MOST_WRITERS_NAMED} more"
    return f"what {named} wrote"
