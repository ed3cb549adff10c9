"""Where an instruction is, in words: its line, and the iteration of the loops around it."""

from collections.abc import Mapping

from labcore.races.model.instructions import Access, Instruction
from labcore.text import shortened

LONGEST_NAME = 24


def trip_of(iteration: Mapping[str, int]) -> str:
    """Loop variables in words.

    >>> trip_of({"c": 0, "i": 3})
    'c = 0, i = 3'
    """
    variables = [f"{shortened(name, LONGEST_NAME)} = {value}" for name, value in iteration.items()]
    return ", ".join(variables)


def place(instruction: Instruction | Access) -> str:
    """A line, which iteration of its loops, and where its function was called from."""
    details = [f"called from line {call.value}" for call in instruction.calls[:1]]
    if instruction.iteration:
        details.append(trip_of(instruction.iteration))
    if not details:
        return f"line {instruction.line}"
    return f"line {instruction.line} ({', '.join(details)})"


def with_iteration(text: str, instruction: Instruction | Access) -> str:
    """The text, followed by the variables of the loops around the instruction, if it has any."""
    if not instruction.iteration:
        return text
    if instruction.calls:  # the function may have other variables of the same names
        return f"{text}, while the loops are at {trip_of(instruction.iteration)}"
    return f"{text}, {trip_of(instruction.iteration)}"
