"""Read a job's traces one at a time, so that only one is ever in memory."""

import gc
import os
from collections.abc import Callable, Sequence

from labcore.inputs import InputError, Source, Upload
from labcore.overlap.ranks.files import File, files_in
from labcore.overlap.ranks.job import Job
from labcore.overlap.ranks.meanwhile import costliest_call, meanwhile
from labcore.overlap.ranks.rank import Rank, rank_of
from labcore.text import listed
from labcore.traces.readers import read_outline, read_trace
from labcore.traces.readers.trace_json import NotATrace
from labcore.traces.trace import CallKind, Trace

Tell = Callable[[str], None]
"""A function that hears what is being done, for a display of progress."""


def read_ranks(
    sources: Source | Sequence[Source], *, step: str | None = None, one_group: bool = False
) -> Job:
    """The job whose traces are in these files, folders or zip or tar archives, in any order.

    - `step`: look only at this step or annotation of each trace.
    - `one_group`: if a trace does not name a collective's process group, it is the whole job.

    >>> from labcore.overlap import samples
    >>> job = read_ranks(samples.slow_loader())
    >>> job, job.straggler
    (<Job of 4 ranks, with 12 collectives>, 2)
    """
    if isinstance(sources, str | os.PathLike | Upload):
        sources = [sources]
    with files_in(sources) as files:
        return read_job(files, step=step, one_group=one_group)


def read_job(
    files: Sequence[File], *, step: str | None, one_group: bool, tell: Tell = lambda _: None
) -> Job:
    """The job of these files. A few are read a second time, to explain the longest waits."""
    ranks = []
    steps = []
    other_files = []
    for place, file in enumerate(files):
        tell(f"Reading file {place + 1:,} of {len(files):,}")
        if not file.may_be_a_trace:
            other_files.append(file.name)
            continue
        try:
            rank, its_steps = _rank_and_steps(file, place, step)
        except NotATrace:
            if not file.was_found:
                raise
            other_files.append(file.name)
            continue
        ranks.append(rank)
        steps.append(its_steps)
    if not ranks:
        found = f", only {listed(sorted(other_files))}" if other_files else ""
        raise InputError(f"there is no trace to read{found}")

    tell("Matching the collectives")
    job = Job(ranks, one_group=one_group)
    job.other_files = sorted(other_files)
    in_every_trace = set(steps[0]).intersection(*steps)
    job.steps = [name for name in steps[0] if name in in_every_trace]

    late = {collective.last[0] for collective in job.longest_waits}
    for number in sorted(late):
        tell(f"Finding what rank {number} was doing")
        _explain(job, number, files[job.by_number[number].place], step)
        gc.collect(generation=0)  # a trace and its graph refer to each other, and so linger
    return job


def trace_in(file: File, step: str | None) -> Trace:
    trace = read_trace(file.load())
    return trace.step(step) if step else trace


def _rank_and_steps(file: File, place: int, step: str | None) -> tuple[Rank, list[str]]:
    """A function of its own, so that the trace is freed before the next is read."""
    trace = read_outline(file.load())
    if step:
        trace = trace.step(step)
    steps = [name for name, call in trace.steps.items() if call.kind is CallKind.STEP]
    return rank_of(trace, place), steps


def _explain(job: Job, number: int, file: File, step: str | None) -> None:
    """Add to the job what this rank was doing when it was late."""
    trace = trace_in(file, step)
    for collective in job.longest_waits:
        if collective.last == [number]:
            arrival = collective.match.parts[number].start + job.by_number[number].zero_in(trace)
            job.meanwhile[collective] = meanwhile(trace, arrival, collective.mean_wait)
    if number == job.straggler:
        job.idle = costliest_call(trace)
