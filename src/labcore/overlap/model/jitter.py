"""Ranks that are equally fast on average, but differ a little in each step.

A step waits for the slowest rank, just as chapter 2's request waits for the slowest server.
"""

from random import Random

from labcore.latency.model.fanout import Server, percentile, tail
from labcore.overlap.model.schedule import Link

COMPUTE = 10
"""ms: the median time that one rank computes for."""
MEGABYTES = 20
LINK = Link(latency=1, bandwidth=20)


def _rank(jitter: float) -> Server:
    """Its times differ from COMPUTE by about the share `jitter`, and none is very slow."""
    return Server(usual=COMPUTE, share=0, scatter=jitter)


def compute_times(ranks: int, jitter: float, seed: int) -> list[float]:
    """One step's times. With more ranks and the same seed, the first ranks' times stay."""
    chance = Random(seed)
    return [_rank(jitter).reply(chance) for _ in range(ranks)]


def median_step(ranks: int, jitter: float, slow: float = 1) -> float:
    """The median length of a step, if one of the ranks takes `slow` times as long as the others.

    >>> round(median_step(1, jitter=0.1), 2), round(median_step(256, jitter=0.1), 2)
    (12.0, 15.21)
    """
    others_are_late = tail(_rank(jitter), ranks - 1, hedge_after=None)

    def some_rank_is_late(time: float) -> float:
        slow_one_is_late = _rank(jitter).beyond(time / slow)
        return 1 - (1 - slow_one_is_late) * (1 - others_are_late(time))

    return percentile(some_rank_is_late, 0.5) + LINK.cost(MEGABYTES)
