"""Chapter 6's task: a damaged warp timeline, whose slowest warps are those that a reader skips."""

from random import Random

from labcore.course.problems import Problem
from labcore.marking.work import Part, Task
from labcore.percentiles import rank
from labcore.records.model.layout import MAGIC_BYTES, SUB_CORES
from labcore.records.model.warps import Warp, encode_timeline, position
from labcore.records.survivors import percentile_bounds

SLOTS = 24
VECTOR_SLOTS = [slot for slot in range(SLOTS) if slot % len(SUB_CORES) != 2]
WARPS = 16  # in each vector's slot


def _warps(dice: Random) -> list[Warp]:
    usual = dice.randint(4000, 12_000)
    warps = []
    for slot in VECTOR_SLOTS:
        first_tick = dice.randint(2**40, 2**41)  # each sub-core has a counter of its own
        for warp in range(WARPS):
            start = first_tick + 120 * warp + dice.randrange(60)
            warps.append(Warp(slot, warp, start, start + round(usual * dice.uniform(0.7, 1.3))))
    return warps


def task(dice: Random) -> Task:
    warps = _warps(dice)
    spoilt_slot, stopped_slot = dice.sample(VECTOR_SLOTS, 2)
    in_spoilt_slot = [warp for warp in warps if warp.slot == spoilt_slot]
    in_stopped_slot = [warp for warp in warps if warp.slot == stopped_slot]
    elsewhere = [warp for warp in warps if warp.slot not in (spoilt_slot, stopped_slot)]
    unfinished = dice.choice(in_stopped_slot)
    without_a_start = dice.sample(elsewhere, dice.randint(2, 7))

    written = {warp: warp for warp in warps}
    written[unfinished] = unfinished._replace(end=0)
    for warp in without_a_start:
        written[warp] = warp._replace(start=0)
    data = bytearray(encode_timeline(written.values(), SLOTS))
    data[position(spoilt_slot) + dice.randrange(len(MAGIC_BYTES))] ^= 1 << dice.randrange(8)

    skipped = {unfinished, *without_a_start, *in_spoilt_slot}
    trusted = [warp.ticks for warp in warps if warp not in skipped]
    slowest = max(in_spoilt_slot, key=lambda warp: warp.ticks)
    last_tick = max(warp.end for warp in in_stopped_slot if warp != unfinished)
    _, worst_p90 = percentile_bounds(trusted, len(skipped), 0.9)

    how_many = Problem(
        "How many warps can be trusted, by the rules of lab 6?",
        len(trusted),
        f"Of {len(warps)} warps, {WARPS} are in a slot with a wrong magic word, "
        f"{len(without_a_start)} have no start, and 1 has no end.",
    )
    which_slot = Problem(
        "Which slot has a wrong magic word? Count the slots from 0.",
        spoilt_slot,
        f"It begins at byte {position(spoilt_slot):,}, and one bit of its magic word is wrong.",
    )
    recovered = Problem(
        "Suppose that the magic word is that slot's only fault. For how long did its slowest warp "
        "run?",
        slowest.ticks,
        f"Read the slot without checking the magic word. Warp {slowest.warp} ran from tick "
        f"{slowest.start:,} to tick {slowest.end:,}.",
        unit="ticks",
    )
    at_least = Problem(
        "One warp has a start but no end. It was still running at the last tick that its own slot "
        "holds. For at least how long had it run by then?",
        last_tick - unfinished.start,
        f"Warp {unfinished.warp} of slot {stopped_slot} started at tick {unfinished.start:,}, and "
        f"that slot's last tick is {last_tick:,}. Other slots have other counters.",
        unit="ticks",
    )
    worst_case = Problem(
        "Now use only the warps that you trusted in part (a), and suppose that the others might "
        f"have taken any time. What is the most that the nearest-rank p90 of all {len(warps)} "
        "durations can be?",
        int(worst_p90),
        "At worst, the skipped warps are the slowest of all. So sort the trusted durations, and "
        f"take the one at rank {rank(0.9, len(warps))}, which is 90% of {len(warps)}, rounded up.",
        unit="ticks",
    )
    return Task(
        title="What the reader skipped",
        story=[
            f"The file WarpTimeline.bin is a synthetic warp timeline with {SLOTS} slots. The "
            f"kernel ran {WARPS} warps in each of the {len(VECTOR_SLOTS)} vectors' slots, and none "
            "in the cubes' slots. The file has been damaged in several places.",
            'Open it in the panel "Your own records", in chapter 6, to see what a careful reader '
            "skips. Then drag it into lab 6, and look at those bytes yourself. "
            'open("WarpTimeline.bin", "rb").read() gives them.',
        ],
        files={"WarpTimeline.bin": bytes(data)},
        parts=[
            Part(how_many, marks=2),
            Part(which_slot, marks=2),
            Part(recovered, marks=4),
            Part(at_least, marks=3),
            Part(worst_case, marks=4),
        ],
    )
