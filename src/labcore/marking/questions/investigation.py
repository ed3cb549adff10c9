"""Chapter 7's questions of several parts."""

from random import Random

from labcore.investigation.toys import ToyKernel, replay_length, toy_trace
from labcore.latency import amdahl
from labcore.marking.questions import LongPart, LongQuestion
from labcore.text import aligned, figure, signed
from labcore.traces.clocks import clocks


def a_faster_gpu(dice: Random) -> LongQuestion:
    loading = dice.randint(3, 7)
    kernel = 4 * dice.randint(4, 8)
    logging = dice.randint(kernel // 2 + 1, kernel - loading)
    wait = kernel - logging
    calls = [("work", loading), ("launch", kernel), ("work", logging), ("sync", wait)]
    length = replay_length(calls)
    faster = replay_length(calls, gpu=4)
    return LongQuestion(
        "Is a faster GPU worth it?",
        f"In each step, the host loads a batch for {loading} ms, and launches a kernel that runs "
        f"for {kernel} ms. The launch takes no time. The host writes logs for {logging} ms, and "
        f"then waits {wait} ms in a sync.",
        [
            LongPart(
                "Draw one step, with a lane for the host and one for the GPU. Mark the critical "
                "path.",
                f"The logging and the wait lie beside the kernel, and the step ends at "
                f"{figure(length)} ms [1]. The critical path is the loading and then the kernel "
                "[1].",
            ),
            LongPart(
                "A GPU that is four times as fast is on offer. Predict the speed-up by Amdahl's "
                "law, and by a replay. Explain which prediction is right.",
                f"The GPU is busy for {kernel} ms of {figure(length)}, so the law gives "
                f"{figure(amdahl(kernel / length, 4))}× [1]. The replay takes {loading} + "
                f"{logging} = {figure(faster)} ms, which gives {figure(length / faster)}× [1]. The "
                "replay is right. The law supposes that the two sides take turns, so it misses "
                "the logging that the kernel was hiding [1].",
            ),
            LongPart(
                "A profiler lists the logging as the host's largest cost. Explain what halving it "
                "would give, on each of the two GPUs.",
                "On the present GPU it gives nothing, for the host would only wait longer [1]. On "
                "the faster GPU the logging is on the critical path, so the step gets shorter [1].",
            ),
            LongPart(
                "Design a change to the program that makes a long run faster on the present GPU. "
                "Predict the time for each step, and say how you would test that prediction.",
                f"Load the next batch while the kernel runs, before the sync [1]. The host's "
                f"{loading + logging} ms fit beside the kernel, so a step takes {kernel} ms [1]. "
                "Time several steps before and after the change, leaving out the warm-up [1].",
            ),
        ],
    )


def a_doubtful_trace(dice: Random) -> LongQuestion:
    error = dice.randint(12, 30)
    first_latency, last_latency = dice.sample(range(5, 10), 2)
    length = 10 * dice.randint(3, 5)
    first_start = 100 + first_latency - error
    last_start = 220 + last_latency - error
    first = ToyKernel(launch_start=100, launch_end=104, start=first_start, end=first_start + length)
    last = ToyKernel(launch_start=220, launch_end=224, start=last_start, end=last_start + length)
    sync_end = last.end + error + dice.randint(2, 6)
    bounds = clocks(toy_trace([first, last], syncs=[(225, sync_end)]))
    rows = [
        ["ID", "launch (µs)", "kernel (µs)"],
        ["1", "100–104", f"{first.start}–{first.end}"],
        ["2", "160–164", "none"],
        ["3", "220–224", f"{last.start}–{last.end}"],
    ]
    return LongQuestion(
        "Can this trace be trusted?",
        "A trace shows three launches of the same kernel into one stream, with their correlation "
        f"IDs. After them, a sync runs from 225 to {sync_end} µs.",
        [
            LongPart(
                "Draw the trace as it is recorded, with a lane for the host and one for the GPU. "
                "Join each launch to its kernel, and point out two faults of the recording.",
                "The two kernels are joined to launches 1 and 3 [1]. Each seems to start before "
                "its launch, so the clocks disagree [1]. Launch 2 has no kernel, so a record has "
                "been lost [1].",
            ),
            LongPart(
                "Which shifts of the GPU's times put every cause before its effect? Explain where "
                "each end of that range comes from.",
                "No kernel starts before its launch began, so the shift is at least "
                f"{signed(bounds.lower)} µs [1]. The sync cannot return before the last kernel "
                f"ends, so it is at most {signed(bounds.upper)} µs [1].",
            ),
            LongPart(
                "A colleague adds up the kernels, and uses Amdahl's law to predict what a faster "
                "GPU would give. Explain in which direction the lost record moves that prediction.",
                f"The GPU seems busy for {2 * length} µs, but it was probably busy for "
                f"{3 * length} [1]. Its share looks too small, so the prediction is too low [1].",
            ),
            LongPart(
                "Design the checks that a tool should make on a trace of many steps, before it "
                "reports on one step. Say what it should do when each check fails.",
                "Match launches to kernels by ID, and choose a step with none missing [1]. Bound "
                "the shift and apply it, or warn if no shift fits [1]. Compare the steps' lengths, "
                "and choose a typical step, not the warm-up [1].",
            ),
        ],
        listing=aligned(rows),
    )


KINDS = (a_faster_gpu, a_doubtful_trace)
