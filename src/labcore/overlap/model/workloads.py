"""The programs that the chapter runs."""

from collections.abc import Sequence
from typing import NamedTuple

from labcore.overlap.model.program import Event, Kind, Program, Task
from labcore.overlap.model.schedule import Link, Run, simulate

BATCHES = 4


def one_stream(copy: float, compute: float, batches: int = BATCHES) -> Program:
    """Copy a batch and compute on it, again and again, all in one stream."""
    program = Program()
    for batch in range(1, batches + 1):
        program.launch(f"copy {batch}", copy, writes="A")
        program.launch(f"compute {batch}", compute, reads="A")
    return program


def two_streams(copy: float, compute: float, batches: int = BATCHES) -> Program:
    """The copies get a stream of their own, and each batch gets a buffer of its own."""
    program = Program()
    for batch in range(1, batches + 1):
        buffer = f"batch {batch}"
        program.launch(f"copy {batch}", copy, stream="copy", writes=buffer)
        copied = program.record("copy")
        program.wait("compute", copied)
        program.launch(f"compute {batch}", compute, stream="compute", reads=buffer)
    return program


def two_buffers(copy: float, compute: float, *, full: bool = True, empty: bool = True) -> Program:
    """Two streams that use the buffers A and B in turn.

    With `full`, a kernel waits until its buffer is full. With `empty`, a copy waits until the last
    kernel to use its buffer has finished.
    """
    program = Program()
    emptied: dict[str, Event] = {}
    for batch in range(1, BATCHES + 1):
        buffer = "A" if batch % 2 == 1 else "B"
        if empty and buffer in emptied:
            program.wait("copy", emptied[buffer])
        program.launch(f"copy {batch}", copy, stream="copy", writes=buffer)
        if full:
            program.wait("compute", program.record("copy"))
        program.launch(f"compute {batch}", compute, stream="compute", reads=buffer)
        emptied[buffer] = program.record("compute")
    return program


def given_wrong_data(run: Run) -> list[Task]:
    """The kernels of `two_buffers` whose buffer did not hold their batch for all of their time."""
    copies = [timing for timing in run.on_gpu() if timing.task.writes]
    kernels = [timing for timing in run.on_gpu() if timing.task.reads]
    spoiled = []
    for index, (copy, kernel) in enumerate(zip(copies, kernels, strict=True)):
        refills = [later for later in copies[index + 1 :] if later.task.writes == copy.task.writes]
        read_too_soon = kernel.start < copy.finish
        refilled_too_soon = any(refill.start < kernel.finish for refill in refills)
        if read_too_soon or refilled_too_soon:
            spoiled.append(kernel.task)
    return spoiled


class Layer(NamedTuple):
    """One layer of a network, as the backward pass sees it."""

    time: float  # to compute its gradients
    megabytes: float  # of those gradients


def add_backward_pass(
    program: Program, layers: Sequence[Layer], bucket: float, *, sync_each_bucket: bool = False
) -> None:
    """Compute each layer's gradients. Whenever `bucket` MB are ready, send them on another stream.

    Whatever follows in the compute stream waits for the last all-reduce.
    """
    ready: float = 0
    for number, layer in enumerate(layers, start=1):
        program.launch("backward", layer.time)
        ready += layer.megabytes
        if ready >= bucket or number == len(layers):
            program.wait("link", program.record("compute"))
            program.all_reduce("all-reduce", ready, stream="link")
            ready = 0
            if sync_each_bucket:
                program.sync()
    program.wait("compute", program.record("link"))


def backward_pass(layers: Sequence[Layer], bucket: float, link: Link) -> Run:
    """The backward pass of a job whose ranks are all alike, so that one can stand for all."""
    program = Program()
    add_backward_pass(program, layers, bucket)
    return simulate([program], link)


def exposed(run: Run) -> float:
    """How long a backward pass goes on communicating after its last kernel.

    >>> layers = [Layer(time=4, megabytes=20)] * 3
    >>> exposed(backward_pass(layers, bucket=20, link=Link(latency=1, bandwidth=10)))
    3.0
    """
    kernels = [timing for timing in run.on_gpu() if timing.task.kind is Kind.KERNEL]
    return run.finish - kernels[-1].finish


NETWORK = (Layer(time=0.5, megabytes=5),) * 80
"""The network in the chapter's panel. Its backward pass takes 40 ms, and gives 400 MB."""
LATENCY = 0.5
"""ms, of each of that network's all-reduces."""


def one_step(compute_times: Sequence[float], megabytes: float, link: Link) -> Run:
    """Each rank computes for its own time, and then all do one all-reduce."""
    programs = []
    for time in compute_times:
        program = Program()
        program.launch("compute", time)
        program.all_reduce("all-reduce", megabytes)
        programs.append(program)
    return simulate(programs, link)
