"""Chapter 2's task: one kind of request is slow on average, and another makes the tail."""

from random import Random
from typing import NamedTuple

from labcore.course.problems import Problem
from labcore.latency import any_slow, open_loop
from labcore.marking.work import Part, Task
from labcore.percentiles import nearest_rank, rank

KINDS = ("cart", "chat", "feed", "login", "map", "photo", "profile", "review", "search", "video")
OF_EACH_KIND = 150
REQUESTS = OF_EACH_KIND * len(KINDS)
STALLS = 30
"""So many of the culprit's requests are very slow. That is 2% of all, so they hold the p99."""


class Request(NamedTuple):
    kind: str
    latency: float


def _requests(dice: Random, culprit: str, decoy: str) -> list[Request]:
    usual = dice.uniform(8, 30)
    requests = []
    for kind in KINDS:
        for number in range(OF_EACH_KIND):
            if kind == culprit and number < STALLS:
                factor = dice.uniform(8, 15)
            elif kind == decoy:
                factor = dice.triangular(3, 6, 3.5)  # its mean is higher than the culprit's
            else:
                factor = dice.triangular(0.6, 2, 0.9)
            requests.append(Request(kind, round(usual * factor, 1)))
    dice.shuffle(requests)
    return requests


def task(dice: Random) -> Task:
    culprit, decoy = dice.sample(KINDS, 2)
    requests = _requests(dice, culprit, decoy)
    latencies = [request.latency for request in requests]
    others = [request.latency for request in requests if request.kind != culprit]
    every = round(1.25 * sum(latencies) / REQUESTS)
    queued = [request.latency for request in open_loop(latencies, every)]
    fan_out = dice.randint(8, 30)
    too_slow = round(nearest_rank(latencies, dice.uniform(0.93, 0.97)))
    slow_count = len([latency for latency in latencies if latency > too_slow])

    the_p99 = Problem(
        "What is the nearest-rank p99 of all the requests?",
        nearest_rank(latencies, 0.99),
        f"Sort the {REQUESTS:,} latencies, and take the one at rank {rank(0.99, REQUESTS):,}.",
        unit="ms",
        decimals=1,
    )
    the_culprit = Problem(
        "The owners want a lower p99, and have time to work on one kind of request. Which?",
        culprit,
        f"Every request at or above the p99 is of this kind. Requests for {decoy} have the highest "
        "mean, but none of them is in the tail.",
        choices=KINDS,
    )
    without_it = Problem(
        "What is the nearest-rank p99 of the requests of all the other kinds, taken together?",
        nearest_rank(others, 0.99),
        f"Pool those {len(others):,} latencies, and take rank {rank(0.99, len(others)):,}. Do not "
        "average each kind's p99.",
        unit="ms",
        decimals=1,
    )
    pages = Problem(
        f"A page waits for {fan_out} requests. Each is like a row of the file, picked at random "
        f"and independently. What share of pages has a request that takes over {too_slow} ms?",
        100 * any_slow(slow_count / REQUESTS, fan_out),
        f"{slow_count} of the {REQUESTS:,} requests are that slow. A page has none of them with "
        f"chance (1 − {slow_count}/{REQUESTS:,}) to the power {fan_out}. Subtract that from 1.",
        unit="%",
        decimals=1,
    )
    real_users = Problem(
        f"Real users do not wait for each other. Suppose that one request is due every {every} ms, "
        "in the file's order, and that each needs the server for the time in the file. What p99 "
        "do the users see?",
        nearest_rank(queued, 0.99),
        "A request starts when it is due or when the one before it finishes, whichever is later. "
        "Its latency runs from when it was due. The closed loop left that wait out.",
        unit="ms",
        decimals=1,
    )
    rows = [f"{request.kind},{request.latency}\n" for request in requests]
    return Task(
        title="Who makes the tail?",
        story=[
            f"The file requests.csv is a simulated load test of one server. It has {REQUESTS:,} "
            f"requests of {len(KINDS)} kinds, in the order in which they were sent. The test was "
            "a closed loop: it sent each request when the reply to the one before had arrived.",
            'You can open the file in the panel "Your own latencies", in chapter 2. For the later '
            "parts, drag it into lab 2 and use the functions that you wrote there. "
            'list(csv.DictReader(open("requests.csv"))) gives its rows, after import csv.',
        ],
        files={"requests.csv": "".join(["kind,latency_ms\n", *rows]).encode()},
        parts=[
            Part(the_p99, marks=2),
            Part(the_culprit, marks=3),
            Part(without_it, marks=3),
            Part(pages, marks=3),
            Part(real_users, marks=4),
        ],
    )
