"""Chapter 8's questions of several parts."""

from random import Random

from labcore.marking.questions import LongPart, LongQuestion
from labcore.overlap.model import workloads
from labcore.overlap.model.schedule import Link
from labcore.text import aligned, figure

LAYERS = 6
BANDWIDTH = 10


def choosing_buckets(dice: Random) -> LongQuestion:
    layer_time = dice.randint(4, 8)
    transfer = dice.randint(1, 2)
    link = Link(latency=layer_time + dice.randint(0, 2), bandwidth=BANDWIDTH)
    size = transfer * BANDWIDTH
    layers = [workloads.Layer(layer_time, size)] * LAYERS
    finish_with = {
        count: workloads.backward_pass(layers, count * size, link).finish for count in (1, 2, 3, 6)
    }
    cost = link.latency + transfer
    backward_ends = LAYERS * layer_time
    best = min(finish_with, key=lambda count: finish_with[count])
    return LongQuestion(
        "Choosing buckets",
        f"A backward pass has {LAYERS} layers. Each takes {layer_time} ms, and gives {size} MB of "
        f"gradients. An all-reduce takes {link.latency} ms, plus 1 ms for every {BANDWIDTH} MB. "
        "The all-reduces have one stream of their own. At present each layer has its own bucket.",
        [
            LongPart(
                "Draw the two streams on a timeline. Mark the communication that is exposed.",
                f"The layers run with no gaps, until {backward_ends} ms [1]. The all-reduces take "
                f"{cost} ms each, and run with no gaps from {layer_time} to "
                f"{figure(finish_with[1])} ms [1]. The last "
                f"{figure(finish_with[1] - backward_ends)} ms are exposed [1].",
            ),
            LongPart(
                "Explain what is lost with one bucket for each layer, and what is lost with a "
                "single bucket for all the layers.",
                "Every all-reduce pays the latency, so with small buckets the link cannot keep up "
                "[1]. A single bucket cannot start until the last layer is done, so none of it is "
                "hidden [1].",
            ),
            LongPart(
                "Design better buckets, all of one size. Work out when the last all-reduce then "
                "finishes, and show that no other size that divides the layers evenly is better.",
                f"With 2 layers in a bucket it finishes at {figure(finish_with[2])} ms, and with 3 "
                f"at {figure(finish_with[3])} ms [1]. With all {LAYERS}, it finishes at "
                f"{figure(finish_with[6])} ms [1]. So {best} layers in a bucket are best. Accept "
                "any size that ties with that [1].",
            ),
            LongPart(
                "Explain which two CUDA events this program needs between its streams, and what "
                "goes wrong without each.",
                "An all-reduce waits for the kernel that fills its bucket, or it may send "
                "unfinished gradients [1]. The update of the weights waits for the last "
                "all-reduce, or it may use gradients that have not been summed [1].",
            ),
        ],
    )


def who_is_late(dice: Random) -> LongQuestion:
    usual = dice.sample(range(30, 36), 3)
    late = dice.randint(42, 55)
    straggler = dice.randrange(4)
    arrivals = [*usual[:straggler], late, *usual[straggler:]]
    link = Link(latency=dice.randint(3, 7), bandwidth=1)
    run = workloads.one_step(arrivals, megabytes=0, link=link)
    durations = [round(run.on_gpu(rank)[-1].time) for rank in range(4)]
    longest = durations.index(max(durations))
    cured = workloads.one_step([*usual, min(usual)], megabytes=0, link=link)
    rows = [[str(rank), str(time)] for rank, time in enumerate(durations)]
    return LongQuestion(
        "Who is late?",
        f"Four ranks begin a step together. Each computes, and then all do one all-reduce, which "
        f"ends the step after {figure(run.finish)} ms. The table shows how long the all-reduce "
        "took on each rank. It looks the same in every step.",
        [
            LongPart(
                "Draw the step, with a lane for each rank. Divide each lane into computing, "
                "waiting and transferring.",
                f"The ranks compute until {', '.join(map(str, arrivals))} ms [1]. All but rank "
                f"{straggler} then wait until {late} ms [1]. All transfer together, for the last "
                f"{link.latency} ms [1].",
            ),
            LongPart(
                f"A colleague wants a new cable for rank {longest}, because its all-reduce is the "
                "longest. Explain the mistake, and say which rank you would look at.",
                f"The longest all-reduce is mostly waiting, for rank {longest} came first [1]. "
                f"Rank {straggler} has the shortest, so it came last, and is the straggler [1].",
            ),
            LongPart(
                "The straggler is made as fast as the fastest rank. How long is the step then? "
                "Explain why not all of the longest wait is saved.",
                f"It takes {figure(cured.finish)} ms [1]. The step now waits for the next slowest "
                f"rank, which computes for {max(usual)} ms [1].",
            ),
            LongPart(
                "Design a way to tell, from the ranks' traces, whether the straggler has a slow "
                "GPU or a slow loader. The ranks' clocks do not agree. Say why your method still "
                "works.",
                "A slow GPU makes the same kernels take longer than on the other ranks [1]. A slow "
                "loader leaves them as they are, but the GPU is idle while the host loads [1]. "
                "Both are durations on one rank's own clock, so an offset does not change them "
                "[1].",
            ),
        ],
        listing=aligned([["rank", "all-reduce (ms)"], *rows]),
    )


KINDS = (choosing_buckets, who_is_late)
