"""What we keep of one rank's trace. Its times count from the start of that trace."""

import re
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from labcore.inputs import InputError
from labcore.traces.distributed import CollectiveKind, Identity, Label
from labcore.traces.readers.trace_json import NotATrace
from labcore.traces.summary import covered
from labcore.traces.trace import ROUNDING, CallKind, Operation, Trace

RANK_IN_A_NAME = re.compile(r"rank[-_ =]?([0-9]{1,9})(?![0-9])", re.IGNORECASE)


class Part(NamedTuple):
    """One rank's part in a collective: a communication kernel."""

    start: float
    end: float
    label: Label

    @property
    def duration(self) -> float:
        return round(self.end - self.start, 3)  # so that equal kernels tie


@dataclass(frozen=True, repr=False)
class Rank:
    """One process of a job, and its GPU."""

    number: int
    file: str
    place: int  # of that file, among those that were given; two may have the same name
    identity: Identity
    zero: Fraction  # what its clock read at its time 0
    began: float  # its first step, or else its first launch or kernel
    start: float  # of its first kernel
    end: float  # of its last
    compute: float  # how long some kernel was computing
    communication: float  # how long some kernel was communicating, or waiting to
    overlap: float  # how long both were going on
    computing: Sequence[float]  # for pictures: a start, an end, a start, an end, and so on
    parts: list[Part]  # in the order of their launches
    earlier: list[Part]  # those that were launched before the recording began
    streams: int  # how many have collectives
    steps: tuple[str, ...]  # the profiler's steps
    lost: int  # kernels whose times are missing or impossible

    @property
    def exposed(self) -> float:
        """The communication that no computation hides."""
        return self.communication - self.overlap

    def zero_in(self, trace: Trace) -> float:
        """Where our time 0 lies in a fuller reading of the same file, which may begin sooner."""
        return float(self.zero - _zero(trace))

    def __repr__(self) -> str:
        return f"<Rank {self.number}, from {self.file}>"


def rank_of(trace: Trace, place: int) -> Rank:
    """Take what is needed from a trace, or from one step of it."""
    if not trace.kernels:
        # A file that gives no rank either may be a trace of something else, such as our export.
        error = NotATrace if trace.identity.rank is None else InputError
        raise error(f"{trace.name}: has no kernels. Record with the GPU's activities on")
    communicating = [kernel for kernel in trace.kernels if kernel.communicates]
    computing = [kernel for kernel in trace.kernels if not kernel.communicates]
    devices = {kernel.stream.device for kernel in communicating}
    if len(devices) > 1:
        raise InputError(
            f"{trace.name}: {len(devices)} GPUs communicate in this trace. "
            "Give one trace for each rank"
        )
    compute = covered(computing)
    communication = covered(communicating)
    earlier = _launched_earlier(communicating)
    ranges = [trace.during] if trace.during else trace.annotations
    steps = [call for call in ranges if call.kind is CallKind.STEP]
    return Rank(
        number=_number(trace),
        file=trace.name,
        place=place,
        identity=trace.identity,
        zero=_zero(trace),
        began=steps[0].start if steps else min(kernel.launch_start for kernel in trace.kernels),
        start=trace.kernels[0].start,
        end=max(kernel.end for kernel in trace.kernels),
        compute=round(compute, 3),
        communication=round(communication, 3),
        overlap=round(max(compute + communication - covered(trace.kernels), 0), 3),
        computing=_edges(computing),
        parts=_parts(trace, communicating[earlier:]),
        earlier=_parts(trace, communicating[:earlier]),
        streams=len({each.stream for each in communicating if not _label(trace, each).is_direct}),
        steps=tuple(step.name for step in steps),
        lost=trace.skipped + len([each for each in trace.suspect if each.stream]),
    )


def _zero(trace: Trace) -> Fraction:
    return Fraction(trace.base_time) + Fraction(trace.exact_origin)


def _number(trace: Trace) -> int:
    """The rank that the file gives; or else the last one in its name or its folders' names."""
    if trace.identity.rank is not None:
        return trace.identity.rank
    in_the_name = RANK_IN_A_NAME.findall(trace.name)
    if not in_the_name:
        raise InputError(
            f"{trace.name}: does not say which rank it is. "
            "If it is one rank's trace, put the rank into its name, as in rank3.json"
        )
    return int(in_the_name[-1])


def _launched_earlier(kernels: Sequence[Operation]) -> int:
    """How many kernels come before the first whose launch is in the trace.

    The hosts start recording at the same place in their program, but each GPU may still have a
    different amount of older work to do.
    """
    return next((index for index, kernel in enumerate(kernels) if kernel.launch), 0)


def _parts(trace: Trace, kernels: Sequence[Operation]) -> list[Part]:
    if all(kernel.launch for kernel in kernels):
        kernels = sorted(kernels, key=lambda kernel: kernel.launch_start)
    return [Part(kernel.start, kernel.end, _label(trace, kernel)) for kernel in kernels]


def _label(trace: Trace, kernel: Operation) -> Label:
    return trace.labels.get(kernel) or Label(CollectiveKind.UNKNOWN)


def _edges(kernels: Iterable[Operation]) -> Sequence[float]:
    """The stretches in which some kernel runs. An array needs less memory than a list."""
    edges = array("d")
    for kernel in kernels:
        if edges and kernel.start <= edges[-1] + ROUNDING:
            edges[-1] = max(edges[-1], kernel.end)
        else:
            edges.extend([kernel.start, kernel.end])
    return edges
