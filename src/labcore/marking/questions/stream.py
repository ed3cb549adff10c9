"""Chapter 1's questions of several parts."""

from random import Random

from labcore.marking.questions import LongPart, LongQuestion
from labcore.stream.model import simulate
from labcore.text import figure


def a_stopwatch(dice: Random) -> LongQuestion:
    host = 2 * dice.randint(1, 4)
    gpu = host + dice.randint(3, 9)
    run = simulate(host, gpu, 4)
    boxes = ", ".join(f"{row.start} to {row.finish}" for row in run.rows)
    with_quicker_launches = simulate(host // 2, gpu, 4).finish
    return LongQuestion(
        "A stopwatch and a stream",
        f"A loop launches 4 kernels into one stream. Each launch takes the host {host} µs, and "
        f"each kernel takes the GPU {gpu} µs. A colleague starts a stopwatch just before the loop, "
        "and stops it just after the loop.",
        [
            LongPart(
                "Draw a timeline, with one lane for the host and one for the GPU. Write the start "
                "and the finish beside each kernel.",
                f"The launches follow each other with no gap, and end at {run.host_return} µs [1]. "
                f"The first kernel starts when its launch ends, at {host} µs [1]. The kernels run "
                f"from {boxes} µs [1].",
            ),
            LongPart(
                "What does the stopwatch read? Explain why that is not the time of the work.",
                f"It reads {run.host_return} µs [1]. A launch only puts its kernel into the queue "
                f"and returns, so {run.remaining} µs of work are still to come [1].",
            ),
            LongPart(
                "Design a correct measurement, for a loop that is in the middle of a longer "
                "program. Say where each sync goes, and why there should be none inside the loop.",
                "A sync comes before the stopwatch starts, so that earlier work is not counted "
                "[1]. Another comes before it stops [1]. Two CUDA events in the stream earn both "
                "marks too. A sync inside the loop removes the overlap, and would give "
                f"{simulate(host, gpu, 4, sync_every=1).finish} µs in place of {run.finish} [1].",
            ),
            LongPart(
                "The colleague halves the time of each launch, and their stopwatch shows a 2× "
                "speed-up. Explain what has really been gained.",
                f"The GPU now finishes at {with_quicker_launches} µs in place of {run.finish} [1]. "
                "The GPU is the bottleneck, so only the first launch is on the critical path [1].",
            ),
        ],
    )


def a_sync_in_every_step(dice: Random) -> LongQuestion:
    host = dice.randint(4, 9)
    gpu = 2 * dice.randint(host // 2 + 1, host - 1)  # longer than the host's time, until halved
    steps = 10 * dice.randint(2, 6)
    with_syncs = simulate(host, gpu, steps, sync_every=1)
    without = simulate(host, gpu, steps).finish
    on_faster_gpu = simulate(host, gpu // 2, steps).finish
    return LongQuestion(
        "A sync in every step",
        f"A training loop has {steps} steps. In each, the host prepares a batch for {host} ms, and "
        f"launches one kernel that runs for {gpu} ms. The launch takes no time. The host then "
        "prints the loss, a number that the kernel has computed.",
        [
            LongPart(
                "Draw the first three steps on a timeline, with one lane for the host and one for "
                "the GPU. Mark where each of them is waiting.",
                f"The host works from 0 to {host} ms, and the kernel runs from {host} to "
                f"{host + gpu} ms [1]. The host waits during each kernel, and the GPU is idle "
                "while each batch is prepared [1].",
            ),
            LongPart(
                "How long does the loop take? Explain why printing one number costs so much.",
                f"It takes {steps} × {host + gpu} = {with_syncs.finish:,} ms [1]. To print the "
                "loss the host must wait for the kernel, which is a sync. So it cannot prepare the "
                "next batch while the GPU works [1].",
            ),
            LongPart(
                "Design a loop that still prints every loss, but in which the GPU is never idle "
                "after its first kernel. How long does your loop take?",
                "Keep the losses on the GPU, and read them at the end. Or read each loss one step "
                "late, without waiting for the newer kernel [1]. The host then prepares the next "
                f"batch while a kernel runs [1]. That takes {host} + {steps} × {gpu} = {without} "
                "ms [1].",
            ),
            LongPart(
                "Your loop now moves to a GPU that is twice as fast. Work out the speed-up, and "
                "explain why it is less than 2×.",
                f"It takes {steps} × {host} + {gpu // 2} = {on_faster_gpu} ms [1], so the speed-up "
                f"is {figure(without / on_faster_gpu)}× [1]. A kernel is now shorter than the "
                "host's work, so the host has become the bottleneck [1].",
            ),
        ],
    )


KINDS = (a_stopwatch, a_sync_in_every_step)
