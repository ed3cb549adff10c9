"""Random arguments for each exercise. Numbers are small, to make ties and near misses common."""

import struct


def _numbers(dice, least, most, count):
    return [dice.randint(least, most) for _ in range(count)]


def _halves(dice, least, most):
    return dice.randint(2 * least, 2 * most) / 2


def _range(dice, most):
    return tuple(sorted(dice.sample(range(most + 1), 2)))


def finish_time(dice):
    return _halves(dice, 1, 4), _halves(dice, 1, 4), dice.randint(1, 5)


def start_times(dice):
    count = dice.randint(0, 4)
    return sorted(dice.sample(range(1, 10), count)), _numbers(dice, 1, 4, count)


def busy_time(dice):
    return ([_range(dice, 12) for _ in range(dice.randint(0, 4))],)


def speed_up(dice):
    return dice.randint(0, 10) / 10, _halves(dice, 1, 9)


def percentile(dice):
    samples = _numbers(dice, 1, 999, dice.choice([1, 2, 3, 7, 10, 20, 99, 101]))
    return samples, dice.choice([1, 50, 99, 100, dice.randint(1, 100)])


def p99_of_each(dice):
    count = dice.choice([1, 2, 99, 100, 101, 150, 199, 200])
    return ([_numbers(dice, 1, 9999, count) for _ in range(dice.randint(1, 2))],)


def open_latencies(dice):
    return _numbers(dice, 1, 6, dice.randint(0, 4)), dice.randint(1, 5)


def _clock(dice, least=1):
    return {process: dice.randint(least, 3) for process in "pqr" if dice.random() < 0.6}


def merge(dice):
    return _clock(dice), _clock(dice)


def compare(dice):
    return _clock(dice, least=0), _clock(dice, least=0)


def _events(dice):
    """The process and the clock of each event in a short run, in any order."""
    clocks = {process: {} for process in "pqr"}
    events = []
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


def happens_before(dice):
    (process, a), (_, b) = dice.sample(_events(dice), 2)
    return process, a, b


def unordered_writes(dice):
    return ([(f"{p}:{clock[p]}", dice.choice("xy"), clock) for p, clock in _events(dice)],)


def race(dice):
    first = (dice.choice(["read", "write"]), *_range(dice, 5))
    second = (dice.choice(["read", "write"]), *_range(dice, 5))
    return first, second, dice.randint(1, 4), dice.randint(0, 3)


def loop_time(dice):
    return *_numbers(dice, 1, 9, count=3), dice.randint(1, 6), dice.randint(1, 3)


def offset_interval(dice):
    offset = dice.randint(-9, 9)
    g0_core0, g0_core1 = _numbers(dice, 10, 15, count=2)
    g1_core0, g1_core1 = _numbers(dice, 15, 20, count=2)
    return g0_core0, g1_core0, g0_core1 + offset, g1_core1 + offset


def offset_bound(dice):
    return ([offset_interval(dice) for _ in range(dice.randint(1, 3))],)


def which_first(dice):
    return *_numbers(dice, 10, 16, count=2), *sorted(_numbers(dice, -4, 4, count=2))


def read_warps(dice):
    ticks = [0] * 128
    for warp in dice.sample([0, 1, 2, 3, 62, 63], 3):
        ticks[2 * warp : 2 * warp + 2] = _numbers(dice, 0, 4, count=2)
    magic = dice.choice([0x5A5A5A5A] * 5 + [0, 0x5A5A5A59, 0x5A5A5A5B, 0xFF5A5A5A])
    core, core_type = divmod(dice.randrange(108), 3)
    return (struct.pack("<4I128Q64x", magic, 64, core, core_type, *ticks),)


def final_header(dice):
    scale = dice.choice([1, 1, 20])
    sizes = [scale * size for size in _numbers(dice, 8, 12, dice.randint(0, 5))]
    return sizes, scale * dice.randint(8, 36)


def worst_p99(dice):
    count = dice.choice([1, 2, 98, 99, 100, 101, 150, 197, 198, 199])
    return _numbers(dice, 1, 9999, count), dice.randint(0, 3)


def lost_launches(dice):
    return dice.sample(range(6), dice.randint(0, 4)), _numbers(dice, 0, 6, dice.randint(0, 4))


def shift_bounds(dice):
    launches = [(*_range(dice, 9), _halves(dice, 0, 9)) for _ in range(dice.randint(1, 3))]
    syncs = [(dice.randint(10, 15), _halves(dice, 10, 15)) for _ in range(dice.randint(1, 3))]
    return launches, syncs


def replay_length(dice):
    kinds = dice.choices(["work", "launch", "sync"], k=dice.randint(1, 6))
    calls = [(kind, dice.randint(1, 6)) for kind in kinds]
    return calls, dice.choice([0.5, 1, 2, 4]), dice.choice([0.5, 1, 2, 4])


def waits(dice):
    return ([_halves(dice, 1, 5) for _ in range(dice.randint(1, 4))],)


def _apart(dice):
    """Intervals that do not overlap each other."""
    edges = sorted(dice.sample(range(14), 2 * dice.randint(0, 3)))
    return list(zip(edges[::2], edges[1::2], strict=True))


def exposed_time(dice):
    return _apart(dice), _apart(dice)


def last_bucket_done(dice):
    count = dice.randint(1, 4)
    ready = [time / 2 for time in sorted(dice.sample(range(1, 20), count))]
    return ready, _numbers(dice, 1, 8, count), _halves(dice, 0, 2), dice.choice([1, 2, 4])
