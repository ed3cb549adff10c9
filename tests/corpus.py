"""Other people's real files, and the names that the book's `corpus` marks may use.

The files are not ours to ship, so they may be absent. Each is read only when it is asked for.
"""

import gc
import math
import statistics
from dataclasses import replace
from functools import cache
from itertools import pairwise
from pathlib import Path
from unittest import mock

from labcore.latency import nearest_rank, read_latencies
from labcore.overlap import read_ranks
from labcore.stream import read_trace, replay, summarise, what_if
from labcore.traces.critical_path import critical_path
from labcore.traces.graph import host
from labcore.traces.graph.queue_depth import Queue

FOLDER = Path(__file__).resolve().parents[2] / "shared" / "corpus"


def is_present():
    return FOLDER.is_dir()


@cache
def trace(name):
    """A real trace. It is read once for all the tests of a process."""
    (path,) = FOLDER.glob(f"*/{name}.json.gz")
    found = read_trace(path)
    gc.freeze()  # or every later collection would walk its hundred thousand events
    return found


def bert():
    return trace("h100_bert_host_bound")


def v100():
    return trace("v100_gpu_bound_ns")


def a100():
    return trace("a100_cuda_graphs_five_streams")


def resnet(workers):
    return trace(f"resnet_loader_{workers}_workers")


@cache
def resnet_without_loader():
    return what_if(resnet(0), faster={"DataLoader": math.inf})


def loading_time(trace):
    """The mean time that a step spends in its data loader."""
    return statistics.mean(call.duration for call in trace.calls if "DataLoader" in call.name)


def time_after_loading(trace):
    steps = [step for name, step in trace.steps.items() if name.startswith("ProfilerStep")]
    return statistics.mean(step.duration for step in steps) - loading_time(trace)


@cache
def dlrm():
    return read_ranks(FOLDER / "ranks")


def llmperf():
    return read_latencies(FOLDER / "latency" / "llmperf_13b.json").values


def median_launch_call(trace):
    return nearest_rank([kernel.launch.duration for kernel in trace.kernels], 0.5)


def median_launch_spacing(trace):
    starts = [kernel.launch.start for kernel in trace.kernels]
    return nearest_rank([later - earlier for earlier, later in pairwise(starts)], 0.5)


def plain_replay(trace):
    return replay(trace, gap=0, latency=0)


def one_stream_replay(trace):
    """The busiest stream alone, with its fitted gap and latency, and no other waits."""
    fitted = replay(trace)
    return replay(trace, gap=fitted.gap, latency=fitted.latency)


@cache
def v100_twice_as_fast():
    return what_if(v100(), gpu=2)


@cache
def v100_with_no_queue():
    """The same prediction, by a replay that never notices a full queue."""
    with mock.patch.object(host, "find_queue", return_value=Queue(None, {})):
        return what_if(replace(v100()), gpu=2)  # a copy, since a trace keeps its graph


def interpolated_p99(samples):
    """As NumPy and pandas give it by default."""
    return statistics.quantiles(samples, n=100, method="inclusive")[98]


def rounded_up(value, step):
    """For a figure that the book gives as an upper limit."""
    return math.ceil(value / step) * step


NAMES = {
    function.__name__: function
    for function in [
        a100,
        bert,
        critical_path,
        dlrm,
        interpolated_p99,
        llmperf,
        loading_time,
        median_launch_call,
        median_launch_spacing,
        nearest_rank,
        one_stream_replay,
        plain_replay,
        replay,
        resnet,
        resnet_without_loader,
        rounded_up,
        summarise,
        time_after_loading,
        v100,
        v100_twice_as_fast,
        v100_with_no_queue,
    ]
}
