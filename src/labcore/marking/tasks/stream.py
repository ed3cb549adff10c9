"""Chapter 1's task: the host pauses twice, and only the shorter pause leaves the GPU idle."""

from random import Random
from typing import NamedTuple

from labcore.course.problems import Problem
from labcore.marking.work import Part, Task
from labcore.stream.samples import Profiler

STEPS = 24
KERNELS = ("embed", "layer_norm", "gemm_qkv", "attention", "gemm_out", "gemm_up", "gelu", "adam")
CHORES = ("augment", "check_disk", "load_batch", "tokenize", "update_plot", "write_log")
CHORE_TIME = 20  # µs, as are all times here
LAUNCH_TIME = 250

STEPS_TO_GET_AHEAD = 5
"""After so many steps with no sync, the queue holds more work than the longest pause."""


class Pause(NamedTuple):
    """One of the host's chores takes far longer than usual, once."""

    step: int
    chore: str
    length: int


class Ran(NamedTuple):
    """A kernel's place in the run."""

    step: int
    enqueue: float
    start: float
    finish: float


def task(dice: Random) -> Task:
    exposed_step = dice.randint(3, STEPS)
    hiding_steps = [
        step
        for step in range(STEPS_TO_GET_AHEAD + 1, STEPS + 1)
        if not exposed_step <= step < exposed_step + STEPS_TO_GET_AHEAD
    ]
    exposed_chore, hidden_chore = dice.sample(CHORES, 2)
    exposed = Pause(exposed_step, exposed_chore, dice.randint(1200, 2700))
    hidden = Pause(dice.choice(hiding_steps), hidden_chore, dice.randint(3000, 3800))
    profiler = Profiler(seed=dice.getrandbits(64))
    kernels = _run(profiler, dice.randint(470, 620), exposed, hidden)

    before_gap, after_gap = _around(exposed, kernels)
    gap = after_gap.start - before_gap.finish
    before_pause, after_pause = _around(hidden, kernels)
    launched = [kernel for kernel in kernels if kernel.step < hidden.step]
    unfinished = [kernel for kernel in launched if kernel.finish > before_pause.enqueue]
    slack = before_pause.finish - after_pause.enqueue

    step_of_the_gap = Problem(
        "Find the GPU's longest idle gap. Which step launched the kernel that ends it?",
        exposed.step,
        f"Step {exposed.step - 1} ends with a sync, so the queue is empty when the host pauses.",
    )
    its_cause = Problem(
        "What was the host doing for most of that gap?",
        exposed.chore,
        f"This call usually takes about {CHORE_TIME} µs, but here it took {exposed.length:,} µs.",
        choices=CHORES,
    )
    its_length = Problem(
        "How long is that gap?",
        gap,
        f"The GPU finishes a kernel at {before_gap.finish:,.0f} µs, and starts the next at "
        f"{after_gap.start:,.0f} µs.",
        unit="µs",
        within=20,
    )
    step_of_the_pause = Problem(
        "The host made one other long pause between two launches, and this time the GPU did not "
        "run out of work. Which step made the launch that ends this pause?",
        hidden.step,
        f"No kernel is enqueued from {before_pause.enqueue:,.0f} to {after_pause.enqueue:,.0f} µs, "
        f"while the host is in {hidden.chore}.",
    )
    work_in_hand = Problem(
        "Take the moment when the last launch before this pause returned. How many kernels had "
        "been launched, but had not yet finished?",
        len(unfinished),
        f"Count the kernels that are enqueued by {before_pause.enqueue:,.0f} µs and finish later. "
        "They keep the GPU busy during the pause.",
        within=1,
    )
    time_to_spare = Problem(
        "How much longer could this pause have been, before the GPU ran out of work?",
        slack,
        f"The queued kernels last until {before_pause.finish:,.0f} µs, and the next one is "
        f"enqueued at {after_pause.enqueue:,.0f} µs. Subtract.",
        unit="µs",
        within=50,
    )
    return Task(
        title="Two pauses",
        story=[
            f"The file trace.json is a simulated trace of a training run, with {STEPS} steps on "
            "one stream. In each step, the host does a few small jobs, and then launches "
            f"{len(KERNELS)} kernels. Twice, one of those jobs took far too long.",
            'Open the file in the panel "Your own trace", in chapter 1. You can also drag it into '
            'lab 1, and read it with read_trace("trace.json"). Each of the trace\'s kernels has '
            "the times enqueue, start and end.",
        ],
        files={"trace.json": profiler.file("trace.json").data},
        parts=[
            Part(step_of_the_gap, marks=2),
            Part(its_cause, marks=2),
            Part(its_length, marks=2),
            Part(step_of_the_pause, marks=3),
            Part(work_in_hand, marks=3),
            Part(time_to_spare, marks=3),
        ],
    )


def _run(profiler: Profiler, kernel_time: int, exposed: Pause, hidden: Pause) -> list[Ran]:
    pauses = {(pause.step, pause.chore): pause.length for pause in (exposed, hidden)}
    kernels = []
    for step in profiler.steps(STEPS):
        for chore in CHORES:
            with profiler.call(chore, "python_function"):
                if (step, chore) in pauses:
                    profiler.now += pauses[step, chore]
                else:
                    profiler.work(CHORE_TIME)
        for name in KERNELS:
            finish = profiler.launch(f"aten::{name}", name, LAUNCH_TIME, kernel_time)
            start = profiler.events[-1]["ts"]
            kernels.append(Ran(step, enqueue=profiler.now, start=start, finish=finish))
        if step in (exposed.step - 1, STEPS):
            with profiler.call("aten::item"):
                profiler.sync()
    return kernels


def _around(pause: Pause, kernels: list[Ran]) -> tuple[Ran, Ran]:
    """The last kernel that was launched before the pause, and the first after it."""
    first_after = (pause.step - 1) * len(KERNELS)
    return kernels[first_after - 1], kernels[first_after]
