"""Chapter 8's task: a job with a straggler, whose buckets are also too small.

The true gains come from running the simulated job again.
"""

import gzip
from dataclasses import replace
from random import Random

from labcore.course.problems import Problem
from labcore.marking.work import Part, Task
from labcore.overlap.model.schedule import Link
from labcore.overlap.model.workloads import Layer
from labcore.overlap.training import Training

RANKS = 8
STEPS = 2
LAYERS = 12
CAUSES = ("slow link", "slow loader", "slow GPU", "stray sync")
EVIDENCE = {
    "slow loader": "Its kernels take as long as the others', but its GPU starts each step late.",
    "slow GPU": "Its GPU starts each step on time, but its kernels take longer than the others'.",
}


def task(dice: Random) -> Task:
    layer = Layer(time=dice.uniform(1.5, 3), megabytes=dice.randint(10, 25))
    link = Link(latency=round(layer.time * dice.uniform(1.6, 2), 1), bandwidth=25)
    straggler, other_rank = dice.randrange(RANKS), dice.randrange(1, RANKS)
    cured = Training(
        seed=dice.getrandbits(64),
        ranks=RANKS,
        steps=STEPS,
        layers=LAYERS,
        layer=layer,
        link=link,
        bucket=layer.megabytes,
        odd_rank=straggler,
    )
    cause = dice.choice(list(EVIDENCE))
    if cause == "slow loader":
        job = replace(cured, odd_loading=dice.uniform(4, 12))
    else:
        job = replace(cured, odd_gpu=dice.uniform(1.3, 1.55))
    bucket = dice.choice([3, 4]) * layer.megabytes
    step_time = job.step_time()
    cured_time = cured.step_time()
    best_time = replace(cured, bucket=bucket).step_time()

    who = Problem(
        "Which rank is the straggler?",
        straggler,
        "In each step, its first all-reduce is the shortest. It came last, and the others waited.",
    )
    why = Problem("What makes it late?", cause, EVIDENCE[cause], choices=CAUSES)
    clock = Problem(
        f"All the ranks finish an all-reduce at the same moment. What is rank {other_rank}'s clock "
        "minus rank 0's?",
        job.clock_offset(other_rank),
        f"Take any one all-reduce. Subtract its end in rank 0's file from its end in rank "
        f"{other_rank}'s.",
        unit="µs",
        within=50,
    )
    first_cure = Problem(
        "Study the second step, which is like all later ones. How much shorter would it be, if the "
        "straggler were as fast as the other ranks?",
        step_time - cured_time,
        "The link cannot keep up, so it is busy from the first all-reduce to the last. Only the "
        "others' wait in the step's first all-reduce is saved.",
        unit="ms",
        decimals=1,
        within=0.3,
    )
    second_cure = Problem(
        f"After that cure, the team also changes to buckets of {bucket} MB. How much more does "
        "that save, in each step?",
        cured_time - best_time,
        f"Take a healthy rank's backward kernels, of about {layer.time:.2f} ms each. Work out when "
        "the last all-reduce finishes with each size of bucket, and subtract.",
        unit="ms",
        decimals=1,
        within=0.5,
    )
    quick_link = replace(link, latency=link.latency / 2)
    other_plan = Problem(
        "Another plan is to keep the straggler and the small buckets, and to buy a link with half "
        "the latency. How much would that alone save, in each step?",
        step_time - replace(job, link=quick_link).step_time(),
        "Every all-reduce waits for the straggler, so take that rank's backward kernels. Work out "
        "when the last all-reduce finishes with each latency, and subtract.",
        unit="ms",
        decimals=1,
        within=0.5,
    )
    files = {
        f"rank{rank}.json.gz": gzip.compress(trace.data, mtime=0)
        for rank, trace in enumerate(job.traces("job"))
    }
    return Task(
        title="The slow job",
        story=[
            f"The files rank0.json.gz to rank{RANKS - 1}.json.gz are simulated traces of {STEPS} "
            f"steps of a training job. Its network has {LAYERS} layers, each with "
            f"{layer.megabytes} MB of gradients. Each layer's gradients are sent in a bucket of "
            f"their own. The link has a latency of {link.latency} ms, and a bandwidth of "
            f"{link.bandwidth} GB/s. Each rank has a clock of its own.",
            'Open all the files together in the panel "Your own ranks", in chapter 8. For the '
            "later parts, drag them into lab 8, and use the tools that you wrote there. "
            'read_trace("rank0.json.gz") reads one, and counts its times in µs from the file\'s '
            "first event. Add the trace's origin to a time, to get the rank's own clock reading.",
        ],
        files=files,
        parts=[
            # The report of `labcore ranks` all but answers the first four, so they count for less.
            Part(who, marks=1),
            Part(why, marks=1),
            Part(clock, marks=2),
            Part(first_cure, marks=2),
            Part(second_cure, marks=4),
            Part(other_plan, marks=5),
        ],
    )
