"""Chapter 8: several streams on each of many GPUs.

The idea is in `labcore.overlap.model`: write a `Program` for each rank, and `simulate` them. Its
times are in milliseconds. `read_ranks` reads the traces of a real job, in microseconds.
"""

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
