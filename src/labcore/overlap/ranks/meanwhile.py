"""What a late rank was doing while the others waited for it."""

from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

from labcore.traces.critical_path import Side, critical_path
from labcore.traces.phases import NO_CALL, Phases, thread_of
from labcore.traces.summary import pauses
from labcore.traces.trace import Trace
from labcore.traces.window import window_of


class Activity(NamedTuple):
    """A kernel or a host call, and its share of some time."""

    side: Side
    name: str
    share: float


class Meanwhile(NamedTuple):
    """The critical path that led up to a late arrival."""

    host_share: float
    mostly: Activity | None  # what has most of the time, on the side that has most


def meanwhile(trace: Trace, arrival: float, wait: float) -> Meanwhile:
    """Follow the critical path back from a kernel's start, for as long as the others waited."""
    whole = trace.whole or trace
    communicating = [each for each in whole.kernels if each.communicates]
    kernel = min(communicating, key=lambda each: abs(each.start - arrival))
    # A range ends with its last operation. This range has only the one.
    lead_up = replace(
        whole, operations=[kernel], runtime=[], whole=whole, since=kernel.start - wait
    )
    holders = []
    for holder in critical_path(lead_up).holders:
        is_the_kernel_itself = holder.side == "communication" and holder.name == kernel.name
        time = holder.time - kernel.duration if is_the_kernel_itself else holder.time
        holders.append(holder._replace(time=max(time, 0)))
    total = sum(holder.time for holder in holders)
    if total == 0:
        return Meanwhile(host_share=0, mostly=None)
    host_share = sum(holder.time for holder in holders if holder.side == "host") / total
    host_has_most = host_share > 0.5
    on_that_side = [holder for holder in holders if (holder.side == "host") == host_has_most]
    longest = max(on_that_side, key=lambda holder: holder.time)
    return Meanwhile(host_share, Activity(longest.side, longest.name, longest.time / total))


class Idle(NamedTuple):
    """A host call, and for how long the GPU had nothing to run while the host was in it."""

    call: str
    time: float


def costliest_call(trace: Trace) -> Idle | None:
    """The host call that leaves the GPU idle for longest, over the whole trace or step.

    A rank stays late until the others have waited for it. So the cause may lie long before any
    collective, where `meanwhile` does not look.
    """
    window = window_of(trace)
    phases = Phases(window)
    times: dict[str, float] = defaultdict(float)
    for pause in pauses(window):
        if pause.ended_by:
            for name, time in phases.during(thread_of(pause.ended_by), pause.start, pause.end):
                times[name] += time
    times.pop(NO_CALL, None)
    call = max(times, key=times.__getitem__, default=None)
    return None if call is None else Idle(call, times[call])
