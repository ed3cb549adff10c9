"""A second solution to each exercise, in another style than the lab's.

Where the exercise is in a page, this is its starting text, finished.
"""

import math
import struct

# Chapter 1


def finish_time(host, gpu, kernels):
    if host > gpu:
        return kernels * host + gpu
    return host + kernels * gpu


def start_times(enqueues, durations):
    starts = []
    free = 0
    for enqueue, duration in zip(enqueues, durations, strict=True):
        start = free if free > enqueue else enqueue
        starts.append(start)
        free = start + duration
    return starts


def busy_time(intervals):
    merged = []
    for start, end in sorted(intervals):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    return sum(end - start for start, end in merged)


# Chapter 2


def speed_up(fraction, factor):
    return factor / (factor * (1 - fraction) + fraction)


def percentile(samples, percent):
    ordered = sorted(samples)
    return ordered[(percent * len(ordered) + 99) // 100 - 1]


def p99_of_each(runs):
    return [sorted(run)[len(run) - len(run) // 100 - 1] for run in runs]


def open_latencies(services, every):
    latencies = []
    wait = 0
    for service in services:
        latencies.append(wait + service)
        wait = max(wait + service - every, 0)
    return latencies


# Chapter 3


def merge(a, b):
    clock = dict(a)
    for process, count in b.items():
        if process not in clock or count > clock[process]:
            clock[process] = count
    return clock


def compare(a, b):
    b_knows_a = all(count <= b.get(process, 0) for process, count in a.items())
    a_knows_b = all(count <= a.get(process, 0) for process, count in b.items())
    if b_knows_a and a_knows_b:
        return "equal"
    if b_knows_a:
        return "before"
    if a_knows_b:
        return "after"
    return "concurrent"


def happens_before(process, a, b):
    return process in b and a[process] <= b[process]


def unordered_writes(writes):
    pairs = []
    for place, (name, file, clock) in enumerate(writes):
        for later_name, later_file, later_clock in writes[place + 1 :]:
            order = compare(clock, later_clock)
            if file == later_file and order != "before" and order != "after":
                pairs.append((name, later_name))
    return pairs


# Chapter 4


def race(first, second, step, known):
    verb1, start1, end1 = first
    verb2, start2, end2 = second
    if step <= known:
        return "none"
    if end1 <= start2 or end2 <= start1:
        return "none"
    if verb1 == "write" and verb2 == "read":
        return "RAW"
    if verb1 == "read" and verb2 == "write":
        return "WAR"
    return "WAW" if verb1 == "write" else "none"


def loop_time(load, compute, store, tiles, copies):
    computed, stored = [], []
    loader = computer = storer = 0
    for tile in range(tiles):
        if tile >= copies:
            loader = max(loader, computed[tile - copies])
            computer = max(computer, stored[tile - copies])
        loader += load
        computer = max(computer, loader) + compute
        storer = max(storer, computer) + store
        computed.append(computer)
        stored.append(storer)
    return storer


# Chapter 5


def offset_interval(g0_core0, g1_core0, g0_core1, g1_core1):
    lower = g0_core1 - g1_core0
    return lower, lower + (g1_core0 - g0_core0) + (g1_core1 - g0_core1)


def offset_bound(exchanges):
    lowers, uppers = [], []
    for g0_core0, g1_core0, g0_core1, g1_core1 in exchanges:
        lowers.append(g0_core1 - g1_core0)
        uppers.append(g1_core1 - g0_core0)
    return max(lowers), min(uppers)


def which_first(on_core0, on_core1, lower, upper):
    apart = on_core1 - on_core0
    if lower <= apart <= upper:
        return "unknown"
    return "before" if apart > upper else "after"


# Chapter 6


def read_warps(slot):
    if slot[:4] != b"ZZZZ":
        return []
    warps = []
    for warp in range(64):
        start, end = struct.unpack_from("<QQ", slot, 16 * (warp + 1))
        if start != 0 and end > start:
            warps.append((warp, start, end))
    return warps


def final_header(sizes, room):
    count = length = 0
    for size in sizes:
        if length + size > room:
            return count, 2**63 + len(sizes)
        count, length = count + 1, length + size
    return count, length


def worst_p99(kept, dropped):
    durations = sorted(kept) + [math.inf] * dropped
    return durations[math.ceil(len(durations) * 99 / 100) - 1]


# Chapter 7


def lost_launches(launches, kernels):
    lost = []
    for launch in launches:
        if not any(kernel == launch for kernel in kernels):
            lost.append(launch)
    return lost


def shift_bounds(launches, syncs):
    lower, upper = -math.inf, math.inf
    for began, _, start in launches:
        if start + lower < began:
            lower = began - start
    for returned, finish in syncs:
        if finish + upper > returned:
            upper = returned - finish
    return lower, upper


def replay_length(calls, host, gpu):
    now = finish = 0
    for kind, time in calls:
        if kind == "work":
            now += time / host
        elif kind == "launch":
            finish = max(now, finish) + time / gpu
        elif finish > now:
            now = finish
    return max(now, finish)


# Chapter 8


def waits(durations):
    transfer = sorted(durations)[0]
    result = []
    for duration in durations:
        result.append(duration - transfer)
    return result


def exposed_time(communication, compute):
    total = sum(end - start for start, end in communication)
    for start, end in communication:
        for other_start, other_end in compute:
            if other_start < end and start < other_end:
                total -= min(end, other_end) - max(start, other_start)
    return total


def last_bucket_done(ready, sizes, latency, bandwidth):
    finish = 0
    for time, size in zip(ready, sizes, strict=True):
        if time > finish:
            finish = time
        finish += latency + size / bandwidth
    return finish
