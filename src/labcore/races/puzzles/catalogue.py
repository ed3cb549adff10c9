"""The puzzles in the book's order, by name."""

from types import ModuleType

from labcore.races.puzzles.collection import first, gpu, many_cores, one_core
from labcore.races.puzzles.puzzle import Puzzle


def _puzzles_in(module: ModuleType) -> dict[str, Puzzle]:
    """The puzzles that a module defines, in the order in which they are written there."""
    return {value.name: value for value in vars(module).values() if isinstance(value, Puzzle)}


PUZZLES = _puzzles_in(first) | _puzzles_in(one_core) | _puzzles_in(many_cores) | _puzzles_in(gpu)
