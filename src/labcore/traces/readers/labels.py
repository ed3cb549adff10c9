"""Read what PyTorch writes about a job of many ranks.

The file's "distributedInfo" gives its rank. Since about PyTorch 2.2, a collective's kernel, or the
call around its launch, has arguments like these:

    {"Collective name": "allreduce", "Process Group Name": "0", "Group size": 4,
     "Process Group Ranks": "[0, 1, 2, 3]", "Seq": 17}
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from labcore.traces.distributed import CollectiveKind, Group, Identity, Label
from labcore.traces.readers.events import GpuEvent, HostEvent, safe_name
from labcore.traces.readers.kinds import collective_kind
from labcore.traces.trace import Call, Operation, Trace

LABELLED_CALL = "record_param_comms"
NAMING_ANNOTATION = re.compile(r"[nrhx]ccl:")
"""Older versions give no arguments, but put a range such as "nccl:all_reduce" around the launch."""

WHOLE_LIST = re.compile(r"\[\d{1,9}(, ?\d{1,9})*\]")
"""A list of over 30 ranks is cut short with "...", and so does not match."""


class Labelled(NamedTuple):
    """An event that says which collective it is."""

    event: GpuEvent | HostEvent
    label: Label


def with_label(event: GpuEvent | HostEvent, args: Mapping[str, Any]) -> object:
    """The event with the label in its arguments; or the event alone, if they hold none."""
    name = args.get("Collective name")
    group_name = args.get("Process Group Name")
    if name is None and group_name is None:
        return event
    group = None
    if group_name is not None:
        ranks = str(args.get("Process Group Ranks"))
        group = _group(str(group_name), _count(args.get("Group size")), ranks)
    kind = collective_kind(str(name or event.name))
    number, elements = _count(args.get("Seq")), _count(args.get("In msg nelems"))
    return Labelled(event, Label(kind, group, number, elements))


def identity_in(header: Mapping[str, Any]) -> Identity:
    """The identity in a file's top-level fields."""
    info = header.get("distributedInfo")
    if not isinstance(info, dict):
        return Identity()
    configs = info.get("pg_config")
    groups = [
        _group(str(config.get("pg_name")), _count(config.get("pg_size")), str(config.get("ranks")))
        for config in (configs if isinstance(configs, list) else [])
        if isinstance(config, dict)
    ]
    return Identity(
        rank=_count(info.get("rank")),
        world_size=_count(info.get("world_size")),
        groups={group.name: group for group in groups},
    )


def base_time(header: Mapping[str, Any]) -> Decimal:
    """The moment, in µs, from which the file's timestamps count."""
    return Decimal(_count(header.get("baseTimeNanoseconds")) or 0) / 1000


def labels_of(trace: Trace, labelled: Sequence[Labelled]) -> dict[Operation, Label]:
    """The label of each communication kernel.

    A kernel's own label is the best. Next comes that of the call around its launch, then the name
    of the range around its launch, and last the kernel's own name.
    """
    kernels = [operation for operation in trace.operations if operation.communicates]
    if not kernels:
        return {}
    own = {}
    calls = []
    for event, label in labelled:
        start = event.start - trace.exact_origin
        if isinstance(event, GpuEvent):
            own[event.stream, float(start)] = label
        else:
            end = float(start + event.duration)
            call = Call(event.name, float(start), end, event.thread, process=event.process)
            calls.append((call, label))
    around = Ranges(calls)
    named = Ranges(
        [
            (call, Label(collective_kind(call.name)))
            for call in trace.annotations
            if NAMING_ANNOTATION.match(call.name)
        ]
    )
    labels = {}
    for kernel in kernels:
        found = own.get((kernel.stream, kernel.start)) or around.at(kernel) or named.at(kernel)
        label = found or Label(CollectiveKind.UNKNOWN)
        if label.kind is CollectiveKind.UNKNOWN:
            label = label._replace(kind=collective_kind(kernel.name))
        labels[kernel] = label
    return labels


class Ranges:
    """Labelled calls, in which to look for a kernel's launch."""

    def __init__(self, calls: Sequence[tuple[Call, Label]]) -> None:
        self._by_thread: dict[tuple[str, str], list[tuple[Call, Label]]] = defaultdict(list)
        for call, label in sorted(calls, key=_start):
            self._by_thread[call.process, call.thread].append((call, label))

    def at(self, kernel: Operation) -> Label | None:
        """The label of the last call to start before the launch, if the launch is inside it."""
        launch = kernel.launch
        if launch is None:
            return None
        calls = self._by_thread[launch.process, launch.thread]
        started = bisect_right(calls, launch.start, key=_start)
        if started == 0:
            return None
        call, label = calls[started - 1]
        return label if launch.start <= call.end else None


def _start(labelled_call: tuple[Call, Label]) -> float:
    return labelled_call[0].start


@lru_cache(maxsize=256)
def _group(name: str, size: int | None, ranks: str) -> Group:
    if not WHOLE_LIST.fullmatch(ranks):
        return Group(safe_name(name), size)
    members = tuple(sorted({int(rank) for rank in ranks[1:-1].split(",")}))
    return Group(safe_name(name), len(members), members)


def _count(value: object) -> int | None:
    """A whole number from 0 up, which may be written as text or as 2.0; or None."""
    digits = str(value).removesuffix(".0")
    return int(digits) if re.fullmatch(r"[0-9]{1,20}", digits) else None
