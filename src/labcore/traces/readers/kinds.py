"""What a call or an operation is, judged by the name that its vendor gave it."""

import re
from functools import lru_cache

from labcore.traces.distributed import CollectiveKind
from labcore.traces.trace import CallKind, OperationKind

STEP_PREFIX = "ProfilerStep#"

RUNTIME_CALLS = [
    (r"GraphLaunch|EnqueueCommandBuffer", CallKind.GRAPH_LAUNCH),
    (r"[Ll]aunch(Cooperative)?Kernel|KernelLaunch|Node@launch", CallKind.LAUNCH),
    (r"(Device|Ctx|Thread)Synchronize|SynchronizeDevice", CallKind.DEVICE_SYNC),
    (r"StreamSynchronize|SynchronizeStream|Queue(Finish|Synchronize)", CallKind.STREAM_SYNC),
    (r"Event(Host)?Synchronize|SynchronizeEvent|^urEventWait", CallKind.EVENT_SYNC),
    (r"EventRecord|RecordEvent", CallKind.EVENT_RECORD),
    (r"StreamWaitEvent|EnqueueEventsWait", CallKind.EVENT_WAIT),
    (r"(Event|Stream)Query|QueryEvent", CallKind.POLL),
    (r"Memcpy.*Async|Memset|Enqueue.*(Memcpy|Fill)|AppendMemory(Copy|Fill)", CallKind.COPY),
    (r"Memcpy", CallKind.BLOCKING_COPY),
]
"""Patterns in the function names of CUDA, HIP, AscendCL and oneAPI. The first found decides."""

COMMUNICATION = re.compile(
    r"(?<![a-z])([nrhx]ccl|msccl|oneccl|hcom_|nvshmem|rocshmem|deep_ep::)"
    r"|all_?reduce|all_?gather|reduce_?scatter|all_?(to|2)_?all|cross_device_reduce",
    re.IGNORECASE,
)
"""The kernels that exchange data with other GPUs: by their library, or by their collective."""

COLLECTIVES = [
    (r"sendrecv", CollectiveKind.SEND_RECEIVE),
    (r"allreduce|barrier|crossdevicereduce", CollectiveKind.ALL_REDUCE),  # NCCL's barrier is one
    (r"allgather", CollectiveKind.ALL_GATHER),
    (r"reducescatter", CollectiveKind.REDUCE_SCATTER),
    (r"all(to|2)all", CollectiveKind.ALL_TO_ALL),
    (r"broadcast|reduce|gather|scatter", CollectiveKind.ROOTED),
    (r"send|recv|receive", CollectiveKind.POINT_TO_POINT),
]
"""Patterns in a collective's name, in lower case and without underscores. The first decides."""

NOT_A_NAME = re.compile(r"[<(].*")
"""A kernel's template arguments and parameters. They may mention a collective that it is not."""


@lru_cache(maxsize=4096)
def runtime_call_kind(name: str) -> CallKind:
    """The kind of a call into the GPU's runtime or driver."""
    for pattern, kind in RUNTIME_CALLS:
        if re.search(pattern, name):
            return kind
    return CallKind.RUNTIME


@lru_cache(maxsize=4096)
def kernel_kind(name: str) -> OperationKind:
    """Whether a kernel computes or communicates."""
    communicates = COMMUNICATION.search(_own_name(name))
    return OperationKind.COMMUNICATION if communicates else OperationKind.COMPUTE


@lru_cache(maxsize=4096)
def collective_kind(name: str) -> CollectiveKind:
    """The kind of a collective, from its own name, its kernel's or its call's."""
    plain = _own_name(name).lower().replace("_", "")
    for pattern, kind in COLLECTIVES:
        if re.search(pattern, plain):
            return kind
    return CollectiveKind.UNKNOWN


def _own_name(name: str) -> str:
    return NOT_A_NAME.sub("", name.replace("(anonymous namespace)", ""))


@lru_cache(maxsize=4096)
def copy_kind(name: str) -> OperationKind:
    """The kind of a copy or fill, from a name such as "Memcpy DtoH (Device -> Pageable)"."""
    if name.endswith("(Device -> Pageable)"):
        return OperationKind.READ_BACK
    if "Pageable" in name:
        return OperationKind.PAGEABLE_COPY
    return OperationKind.COPY
