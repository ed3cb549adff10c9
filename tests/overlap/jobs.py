"""Traces of small jobs, written out field by field and not by the samples' writer."""

import json

from labcore.inputs import Upload
from tests.traces.trace_files import kernel

ALL_REDUCE = "ncclDevKernel_AllReduce_Sum_f32_RING_LL(ncclDevKernelArgsStorage<4096ul>)"
SEND_RECV = "ncclKernel_SendRecv_RING_SIMPLE_Sum_int8_t(ncclDevComm*, unsigned long, ncclWork*)"
GENERIC = "ncclDevKernel_Generic(ncclDevKernelArgsStorage<4096ul>)"


def collective(start, end, name=ALL_REDUCE, stream=20, correlation=None, **args):
    event = kernel(start, end - start, correlation, name=name, stream=stream)
    event["args"] |= args
    return event


def in_group(name, members, kind="allreduce", **more):
    return {
        "Collective name": kind,
        "Process Group Name": name,
        "Process Group Ranks": str(list(members)),
        "Group size": len(members),
        **more,
    }


def file_of(rank, events, size=None, shift=0, name=None, **header):
    moved = [event | {"ts": event["ts"] + shift} for event in events]
    info = {"rank": rank} | ({"world_size": size} if size else {})
    document = {"distributedInfo": info, "traceEvents": moved} | header
    return Upload(name or f"trace-{rank}.json", json.dumps(document).encode())


def events_of(arrivals, name=ALL_REDUCE):
    """`arrivals[c][r]` is how long rank r computes before collective c, which then takes 50 µs."""
    events = [[] for _ in arrivals[0]]
    now = 1000
    for times in arrivals:
        end = now + max(times) + 50
        for own, time in zip(events, times, strict=True):
            own += [kernel(now, time), collective(now + time, end, name)]
        now = end
    return events


def files_of(events, shifts=None):
    shifts = shifts or [0] * len(events)
    return [file_of(rank, own, len(events), shifts[rank]) for rank, own in enumerate(events)]


RANK_2_IS_LATE = [[100, 120, 400], [110, 100, 350], [100, 105, 500]]
