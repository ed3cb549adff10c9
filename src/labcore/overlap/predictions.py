"""Chapter 8's predictions. Each function computes its right answer from the model."""

from labcore.overlap.model import workloads
from labcore.overlap.model.schedule import Link, simulate
from labcore.overlap.samples import Case
from labcore.panel import Option, prediction


def _time(value: float, why: str) -> Option:
    return Option(f"{value} ms", value, why)


@prediction(
    "There are four batches. Each takes 3 ms to copy, and then 5 ms to compute on. The copies "
    "have one stream, and the kernels have another. How long does the whole run take?",
    _time(12, "That is when the last copy finishes. The kernels take longer than the copies."),
    _time(20, "That counts only the kernels. But the first kernel must wait for the first copy."),
    _time(23, "The first copy takes 3 ms. The other three are hidden behind 20 ms of kernels."),
    _time(32, "That is the time in one stream. With two, a copy can run beside a kernel."),
)
def two_streams() -> float:
    return simulate([workloads.two_streams(copy=3, compute=5)]).finish


@prediction(
    "The backward pass takes 40 ms, and gives 400 MB of gradients. An all-reduce costs 0.5 ms, "
    "plus 1 ms for every 20 MB. Which size of bucket finishes soonest?",
    Option(
        "5 MB",
        5,
        "Small buckets start early, but each pays the 0.5 ms again. Eighty of them need 60 ms, "
        "which the backward pass cannot hide.",
    ),
    Option(
        "25 MB",
        25,
        "Each is sent before the next is ready. Only the last bucket is left at the end, and it "
        "is small.",
    ),
    Option(
        "400 MB",
        400,
        "One bucket has the least communication. But it is not ready until the backward pass is "
        "over, so none of it is hidden.",
    ),
)
def best_bucket() -> float:
    link = Link(latency=0.5, bandwidth=20)

    def finish(bucket: float) -> float:
        return workloads.backward_pass(workloads.NETWORK, bucket, link).finish

    return min([5, 25, 400], key=finish)


@prediction(
    "One of four GPUs computes more slowly than the others. You look at how long the same "
    "all-reduce took on each. Which GPU is the slow one?",
    Option(
        "The one with the longest all-reduce",
        "longest",
        "That GPU arrived first. Most of its all-reduce is time spent waiting for the others.",
    ),
    Option(
        "The one with the shortest all-reduce",
        "shortest",
        "The slow GPU arrives last. The others are already there, so it alone does not wait.",
    ),
    Option(
        "You cannot tell: all four are equally long",
        "equal",
        "They all finish together. But each starts when its own GPU arrives.",
    ),
)
def slow_gpu() -> str:
    slow_rank = 3
    run = workloads.one_step([10, 10, 10, 14], megabytes=20, link=Link(latency=1, bandwidth=20))
    times = [run.on_gpu(rank)[-1].time for rank in range(4)]
    if min(times) == max(times):
        return "equal"
    return "shortest" if times[slow_rank] == min(times) else "longest"


@prediction(
    "One of eight ranks has a slow data loader. What do you gain if you give a better loader to "
    "one of the other seven?",
    Option("Nothing", "nothing", "That rank is not on the critical path. It would just wait."),
    Option(
        "An eighth of the delay",
        "some",
        "That would be so if a step took the mean of the ranks' times. It takes the longest.",
    ),
    Option(
        "All of the delay",
        "all",
        "Every rank's step is equally long, so all may look guilty. But only one is late.",
    ),
)
def wrong_rank() -> str:
    cases = (Case(seed) for seed in range(4))
    case = next(case for case in cases if case.is_caused_by("slow loader"))
    gains = sorted(case.step_time - case.rerun(new_loader=rank) for rank in range(8))
    *of_the_others, of_the_slow_rank = gains
    if max(of_the_others) == 0:
        return "nothing"
    return "all" if min(of_the_others) == of_the_slow_rank else "some"
