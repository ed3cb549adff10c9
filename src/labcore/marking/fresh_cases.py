"""Random arguments for each exercise, under its name, for the labs' hidden tests.

Numbers are small, to make ties and near misses common.
"""

import struct
from random import Random
from typing import Any

Case = tuple[Any, ...]
Clock = dict[str, int]


def _numbers(dice: Random, least: int, most: int, count: int) -> list[int]:
    return [dice.randint(least, most) for _ in range(count)]


def _halves(dice: Random, least: int, most: int) -> float:
    return dice.randint(2 * least, 2 * most) / 2


def _range(dice: Random, most: int) -> tuple[int, ...]:
    return tuple(sorted(dice.sample(range(most + 1), 2)))


def finish_time(dice: Random) -> Case:
    return _halves(dice, 1, 4), _halves(dice, 1, 4), dice.randint(1, 5)


def start_times(dice: Random) -> Case:
    count = dice.randint(0, 4)
    return sorted(dice.sample(range(1, 10), count)), _numbers(dice, 1, 4, count)


def busy_time(dice: Random) -> Case:
    return ([_range(dice, 12) for _ in range(dice.randint(0, 4))],)


def speed_up(dice: Random) -> Case:
    return dice.randint(0, 10) / 10, _halves(dice, 1, 9)


def percentile(dice: Random) -> Case:
    samples = _numbers(dice, 1, 999, dice.choice([1, 2, 3, 7, 10, 20, 99, 101]))
    return samples, dice.choice([1, 50, 99, 100, dice.randint(1, 100)])


def p99_of_each(dice: Random) -> Case:
    count = dice.choice([1, 2, 99, 100, 101, 150, 199, 200])
    return ([_numbers(dice, 1, 9999, count) for _ in range(dice.randint(1, 2))],)


def open_latencies(dice: Random) -> Case:
    return _numbers(dice, 1, 6, dice.randint(0, 4)), dice.randint(1, 5)


def _clock(dice: Random, least: int = 1) -> Clock:
    return {process: dice.randint(least, 3) for process in "pqr" if dice.random() < 0.6}


def merge(dice: Random) -> Case:
    return _clock(dice), _clock(dice)


def compare(dice: Random) -> Case:
    return _clock(dice, least=0), _clock(dice, least=0)


def _events(dice: Random) -> list[tuple[str, Clock]]:
    """The process and the clock of each event in a short run, in any order."""
    clocks: dict[str, Clock] = {process: {} for process in "pqr"}
    events: list[tuple[str, Clock]] = []
    for _ in range(dice.randint(2, 6)):
        process = dice.choice("pqr")
        clock = clocks[process]
        if events and dice.random() < 0.5:
            _, received = dice.choice(events)
            for sender, count in received.items():
                clock[sender] = max(clock.get(sender, 0), count)
        clock[process] = clock.get(process, 0) + 1
        events.append((process, dict(clock)))
    dice.shuffle(events)
    return events


def happens_before(dice: Random) -> Case:
    (process, a), (_, b) = dice.sample(_events(dice), 2)
    return process, a, b


def unordered_writes(dice: Random) -> Case:
    return ([(f"{p}:{clock[p]}", dice.choice("xy"), clock) for p, clock in _events(dice)],)


def race(dice: Random) -> Case:
    first = (dice.choice(["read", "write"]), *_range(dice, 5))
    second = (dice.choice(["read", "write"]), *_range(dice, 5))
    return first, second, dice.randint(1, 4), dice.randint(0, 3)


def loop_time(dice: Random) -> Case:
    return *_numbers(dice, 1, 9, count=3), dice.randint(1, 6), dice.randint(1, 3)


def offset_interval(dice: Random) -> Case:
    offset = dice.randint(-9, 9)
    g0_core0, g0_core1 = _numbers(dice, 10, 15, count=2)
    g1_core0, g1_core1 = _numbers(dice, 15, 20, count=2)
    return g0_core0, g1_core0, g0_core1 + offset, g1_core1 + offset


def offset_bound(dice: Random) -> Case:
    return ([offset_interval(dice) for _ in range(dice.randint(1, 3))],)


def which_first(dice: Random) -> Case:
    return *_numbers(dice, 10, 16, count=2), *sorted(_numbers(dice, -4, 4, count=2))


def read_warps(dice: Random) -> Case:
    ticks = [0] * 128
    for warp in dice.sample([0, 1, 2, 3, 62, 63], 3):
        ticks[2 * warp : 2 * warp + 2] = _numbers(dice, 0, 4, count=2)
    magic = dice.choice([0x5A5A5A5A] * 5 + [0, 0x5A5A5A59, 0x5A5A5A5B, 0xFF5A5A5A])
    core, core_type = divmod(dice.randrange(108), 3)
    return (struct.pack("<4I128Q64x", magic, 64, core, core_type, *ticks),)


def final_header(dice: Random) -> Case:
    scale = dice.choice([1, 1, 20])
    sizes = [scale * size for size in _numbers(dice, 8, 12, dice.randint(0, 5))]
    return sizes, scale * dice.randint(8, 36)


def worst_p99(dice: Random) -> Case:
    count = dice.choice([1, 2, 98, 99, 100, 101, 150, 197, 198, 199])
    return _numbers(dice, 1, 9999, count), dice.randint(0, 3)


def lost_launches(dice: Random) -> Case:
    return dice.sample(range(6), dice.randint(0, 4)), _numbers(dice, 0, 6, dice.randint(0, 4))


def shift_bounds(dice: Random) -> Case:
    launches = [(*_range(dice, 9), _halves(dice, 0, 9)) for _ in range(dice.randint(1, 3))]
    syncs = [(dice.randint(10, 15), _halves(dice, 10, 15)) for _ in range(dice.randint(1, 3))]
    return launches, syncs


def replay_length(dice: Random) -> Case:
    kinds = dice.choices(["work", "launch", "sync"], k=dice.randint(1, 6))
    calls = [(kind, dice.randint(1, 6)) for kind in kinds]
    return calls, dice.choice([0.5, 1, 2, 4]), dice.choice([0.5, 1, 2, 4])


def waits(dice: Random) -> Case:
    return ([_halves(dice, 1, 5) for _ in range(dice.randint(1, 4))],)


def _apart(dice: Random) -> list[tuple[int, int]]:
    """Intervals that do not overlap each other."""
    edges = sorted(dice.sample(range(14), 2 * dice.randint(0, 3)))
    return list(zip(edges[::2], edges[1::2], strict=True))


def exposed_time(dice: Random) -> Case:
    return _apart(dice), _apart(dice)


def last_bucket_done(dice: Random) -> Case:
    count = dice.randint(1, 4)
    ready = [time / 2 for time in sorted(dice.sample(range(1, 20), count))]
    return ready, _numbers(dice, 1, 8, count), _halves(dice, 0, 2), dice.choice([1, 2, 4])
