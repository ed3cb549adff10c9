"""Chapter 8: several streams on each of many GPUs.

The idea is in `labcore.overlap.model`: write a `Program` for each rank, and `simulate` them. Its
times are in milliseconds. `read_ranks` reads the traces of a real job, in microseconds.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from labcore.overlap.model.hazards import Race, data_races
    from labcore.overlap.model.program import Program
    from labcore.overlap.model.schedule import Link, Run, Timing, simulate
    from labcore.overlap.ranks.job import Job
    from labcore.overlap.ranks.reader import read_ranks

__all__ = [
    "Job",
    "Link",
    "Program",
    "Race",
    "Run",
    "Timing",
    "data_races",
    "read_ranks",
    "simulate",
]

_MODULES = ["model.program", "model.schedule", "model.hazards", "ranks.reader"]


def __getattr__(name: str) -> object:
    """Python calls this for a name that the module lacks.

    So the model and the reader are each loaded only when they are asked for.
    """
    if name in __all__:
        for path in _MODULES:
            module = import_module(f"{__name__}.{path}")
            if hasattr(module, name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
