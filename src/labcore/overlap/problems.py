"""Chapter 8's practice problems. The model gives each answer; the working shows the short cut."""

from random import Random

from labcore.course.problems import Problem, practice_panel
from labcore.offsets.model.exchanges import intersect
from labcore.overlap.model import workloads
from labcore.overlap.model.schedule import Link, simulate
from labcore.text import aligned, figure


def two_streams(random: Random) -> Problem:
    copy, compute = random.sample(range(2, 16), 2)
    batches = random.randint(5, 30)
    slower = "copies" if copy > compute else "kernels"
    return Problem(
        question=(
            f"Each of {batches} batches takes {copy} ms to copy, and then {compute} ms to compute "
            "on. Copies and kernels have a stream each, and there are enough buffers. "
            "When does the last kernel finish?"
        ),
        answer=simulate([workloads.two_streams(copy, compute, batches)]).finish,
        working=(
            f"The first batch is done at {copy} + {compute} ms. The {slower} are the bottleneck, "
            f"so each of the other {batches - 1} batches adds {max(copy, compute)} ms."
        ),
        unit="ms",
    )


def exposed_communication(random: Random) -> Problem:
    count = random.randint(4, 12)
    every = random.randint(3, 9)
    bandwidth = random.choice([10, 20, 25])
    transfer = random.randint(2, 9)
    link = Link(latency=random.randint(1, 2), bandwidth=bandwidth)
    size = transfer * bandwidth
    cost = figure(link.cost(size))
    run = workloads.backward_pass([workloads.Layer(every, size)] * count, size, link)
    if link.cost(size) <= every:
        why = "Each is over when the next bucket is ready, so only the last is exposed."
    else:
        why = (
            f"The link cannot keep up, so it finishes at {every} + {count} × {cost} = "
            f"{figure(run.finish)} ms. The backward pass ends at {count * every} ms."
        )
    return Problem(
        question=(
            f"A backward pass fills {count} buckets of {size} MB, one every {every} ms, and ends "
            f"as it fills the last. An all-reduce has a latency of {link.latency} ms, and a "
            f"bandwidth of {bandwidth} GB/s. How much communication is exposed?"
        ),
        answer=round(workloads.exposed(run)),
        working=f"An all-reduce takes {link.latency} + {size} / {bandwidth} = {cost} ms. {why}",
        unit="ms",
    )


def without_the_straggler(random: Random) -> Problem:
    arrivals = random.sample(range(20, 60), 5)
    link = Link(latency=random.randint(2, 6), bandwidth=1)
    run = workloads.one_step(arrivals, megabytes=0, link=link)
    durations = [round(run.on_gpu(rank)[-1].time) for rank in range(len(arrivals))]
    last = arrivals.index(max(arrivals))
    cured = [min(arrivals) if time == max(arrivals) else time for time in arrivals]
    shortest, next_shortest = sorted(durations)[:2]
    rows = [[str(rank), str(time)] for rank, time in enumerate(durations)]
    return Problem(
        question=(
            f"A step takes {figure(run.finish)} ms. Each rank computes, and then all do one "
            "all-reduce. The table shows how long that took on each rank. You make the straggler "
            "as fast as the fastest rank. How long is the step now?"
        ),
        listing=aligned([["rank", "all-reduce (ms)"], *rows]),
        answer=round(workloads.one_step(cured, megabytes=0, link=link).finish),
        working=(
            f"Rank {last} has the shortest all-reduce, so it came last. The rank with the next "
            f"shortest came only {next_shortest} − {shortest} = {next_shortest - shortest} ms "
            "before it. That rank is now the last, so the step gets shorter by just that much."
        ),
        unit="ms",
    )


def a_clock_from_all_reduces(random: Random) -> Problem:
    """A clock from all-reduces."""
    offset = 10 * random.randint(-300, 300)
    exchanges = []
    for end in (10_000, 20_000):
        on_rank_0, on_rank_1 = (10 * random.randint(5, 90) for _ in range(2))
        exchanges.append((end - on_rank_0, end, end - on_rank_1 + offset, end + offset))
    limits = [f"{end_1} − {start_0} = {end_1 - start_0}" for start_0, _, _, end_1 in exchanges]
    heading = ["rank 0 starts", "rank 0 ends", "rank 1 starts", "rank 1 ends"]
    return Problem(
        question=(
            "The table shows two all-reduces, with each rank's times in µs on its own clock. The "
            "offset is rank 1's clock minus rank 0's. Assume only that neither rank ends before "
            "the other starts. What is the greatest offset that fits?"
        ),
        listing=aligned([heading, *([str(time) for time in row] for row in exchanges)]),
        answer=int(intersect(exchanges).upper),
        working=(
            "Rank 1 cannot finish before rank 0 has started. So the offset is at most "
            f"{limits[0]}, and at most {limits[1]}. Both must hold, so take the smaller."
        ).replace("-", "−"),
        unit="µs",
    )


KINDS = (two_streams, exposed_communication, without_the_straggler, a_clock_from_all_reduces)
practice = practice_panel(__name__, KINDS)
