"""Chapter 7's task: a slow step, in a trace with a profiler's usual faults.

The host's longest phase is hidden behind kernels, and a shorter one is the cause. The true
speed-ups come from running the simulated program again.
"""

from random import Random
from typing import Any, NamedTuple

from labcore.course.problems import Problem
from labcore.marking.work import Part, Task
from labcore.stream.samples import Profiler

STEPS = 9
PHASES = ("build mask", "load batch", "pad inputs", "sort tokens", "update cache", "write log")
KERNELS = ("attention", "conv", "dropout", "embed", "gelu", "gemm", "layer_norm", "softmax")
USUAL_PHASE = 60  # µs, as are all times here
LAUNCH_TIME = 20


class Program(NamedTuple):
    """A step has three rounds. Each is a phase, kernels, a second phase, kernels, and a sync."""

    seed: int
    phases: dict[str, int]  # the host's time for each, in the order in which they run
    kernels: dict[str, int]  # the GPU's time for each
    straggler: str  # the kernel that is slow in one step
    slow_step: int


def _run(program: Program, gpu: float = 1) -> Profiler:
    """With one seed every run has the same noise, whatever its speeds."""
    profiler = Profiler(program.seed, gpu=gpu)
    for step in profiler.steps(STEPS):
        for place, (phase, host_time) in enumerate(program.phases.items()):
            with profiler.call(phase, "user_annotation"):
                profiler.work(host_time)
            is_first_of_its_round = place % 2 == 0
            names = list(program.kernels) if is_first_of_its_round else list(program.kernels)[:2]
            for name in names:
                is_slow = name == program.straggler and step == program.slow_step and place == 0
                gpu_time = program.kernels[name] * (8 if is_slow else 1)
                profiler.launch(f"aten::{name}", name, LAUNCH_TIME, gpu_time)
            if not is_first_of_its_round:
                profiler.read_back("aten::item")
    return profiler


def _step_event(profiler: Profiler, step: int) -> dict[str, Any]:
    return next(event for event in profiler.events if event["name"] == f"ProfilerStep#{step}")


def _spoil(profiler: Profiler, lossy_step: int, clock_error: int, dice: Random) -> int:
    """Lose some of one step's kernels, and put the GPU's clock wrong. Returns how many are lost."""
    step = _step_event(profiler, lossy_step)
    on_gpu = [event for event in profiler.events if "stream" in event["args"]]
    in_step = [event for event in on_gpu if 0 <= event["ts"] - step["ts"] < step["dur"]]
    lost = dice.sample([event for event in in_step if event["cat"] == "kernel"], dice.randint(4, 9))
    for event in lost:
        profiler.events.remove(event)
    for event in on_gpu:
        event["ts"] = round(event["ts"] + clock_error, 3)
    # A real trace does not begin at 0, and here that keeps the GPU's early times positive.
    for event in profiler.events:
        event["ts"] = round(event["ts"] + 1_000_000, 3)
    return len(lost)


def task(dice: Random) -> Task:
    order = dice.sample(PHASES, len(PHASES))
    cause = dice.choice(order[0::2])  # it follows a sync, so the GPU has nothing to do
    decoy = dice.choice(order[1::2])  # it follows eight launches
    phases = dict.fromkeys(order, USUAL_PHASE)
    phases[decoy] = dice.randint(2000, 2300)
    phases[cause] = dice.randint(700, 1700)
    straggler, largest = dice.sample(KERNELS, 2)
    kernels = {name: dice.randint(250, 350) for name in dice.sample(KERNELS, len(KERNELS))}
    kernels[largest] = dice.randint(900, 1200)
    slow_step, lossy_step, plain_step = dice.sample(range(2, STEPS), 3)
    program = Program(dice.getrandbits(64), phases, kernels, straggler, slow_step)
    clock_error = dice.choice([-1, 1]) * dice.randint(40, 400)
    factor = dice.randint(3, 8)

    recorded = _run(program)
    length = _step_event(recorded, plain_step)["dur"]
    on_faster_gpu = _step_event(_run(program, gpu=factor), plain_step)["dur"]
    cured = _step_event(_run(program._replace(phases=phases | {cause: 0})), plain_step)["dur"]
    lost = _spoil(recorded, lossy_step, clock_error, dice)

    complete = Problem(
        "Which step can you not trust, because the profiler lost some of its kernels?",
        lossy_step,
        f"{lost} of its launches have no kernel with the same correlation ID.",
    )
    clocks = Problem(
        "The GPU's clock is wrong by a fixed amount. What shift must be added to the GPU's times?",
        -clock_error,
        "No kernel may start before its launch began, and no copy may end after the host has its "
        "result. Those two rules leave only a narrow interval of shifts.",
        unit="µs",
        within=10,
    )
    tail = Problem(
        "Which kernel once ran for several times as long as it usually does?",
        straggler,
        f"That was in step {slow_step}. The kernel {largest} is long too, but it is always long.",
        choices=KERNELS,
    )
    bottleneck = Problem(
        f"Now study step {plain_step}. Which of the host's phases should be made faster first?",
        cause,
        f"It comes straight after a sync, so the GPU is idle all through it. The phase {decoy} "
        "keeps the host busy too, but queued kernels hide it.",
        choices=PHASES,
    )
    its_gain = Problem(
        f"How much shorter would step {plain_step} be, if that phase took no time?",
        length - cured,
        "The phase is on the critical path from its start to its end, so all its time is saved.",
        unit="µs",
        within=30,
    )
    new_gpu = Problem(
        f"What speed-up would a GPU {factor} times as fast give to step {plain_step}, with no "
        "other change?",
        length / on_faster_gpu,
        f"The step takes {length:,.0f} µs, and would take {on_faster_gpu:,.0f} µs. Amdahl's law "
        f"promises more, but shorter kernels no longer hide the phase {decoy}.",
        unit="×",
        decimals=2,
        within=0.05,
    )
    return Task(
        title="Why is this step slow?",
        story=[
            f"The file trace.json is a simulated trace of {STEPS} steps. In each step the host "
            f"goes through {len(PHASES)} named phases, and launches kernels after each. The "
            "profiler that recorded it has the usual faults.",
            'Open the file in the panel "Your own trace: five questions", in chapter 7. You can '
            'also drag it into lab 7, and study it with investigate("trace.json").',
        ],
        files={"trace.json": recorded.file("trace.json").data},
        parts=[
            Part(complete, marks=2),
            Part(clocks, marks=3),
            Part(tail, marks=2),
            Part(bottleneck, marks=2),
            Part(its_gain, marks=3),
            Part(new_gpu, marks=3),
        ],
    )
