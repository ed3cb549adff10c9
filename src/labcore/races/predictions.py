"""Chapter 4's predictions. Each function computes its right answer from the model."""

from labcore.panel import Option, prediction
from labcore.races import kernels, warp_kernels
from labcore.races.checker.findings import check
from labcore.races.timing import timed


@prediction(
    "This kernel passes its test. Then global memory gets busy, and each load takes 12 cycles "
    "instead of 8. What happens?",
    Option(
        "The same output, later",
        "right",
        "The compute would have to wait for the load. A CPU does that by itself, but this core "
        "does not.",
    ),
    Option(
        "Wrong output, and no error",
        "wrong",
        "The compute starts on time, and works on whatever x happens to hold.",
    ),
    Option("It never ends", "hangs", "For that, something must wait. Nothing here waits at all."),
    saved_as={"It never ends": "It hangs"},
)
def slower_load() -> str:
    speeds = kernels.speeds(load=12, compute=8, store=8)
    run = timed(kernels.NO_FLAGS, speeds, issue=kernels.ISSUE)
    if not run.finished:
        return "hangs"
    return "wrong" if run.wrong_reads else "right"


@prediction(
    "A load is followed by set_flag(MTE2, V, 0), wait_flag(MTE2, V, 0), a compute and a store. "
    "What waits for the load?",
    Option(
        "The compute and the store",
        ["V", "MTE3"],
        "A sync on the host holds up all that follows it. But this wait sits in V's queue, and "
        "the store goes into another queue.",
    ),
    Option(
        "Only the compute",
        ["V"],
        "The wait holds up only V's queue. The scalar unit goes on, so the store may run first.",
    ),
    Option(
        "Neither",
        [],
        "The flag is not set when set_flag is dispatched, but when the load has finished.",
    ),
)
def who_waits() -> list[str]:
    replay = check(kernels.ONE_FLAG).replay
    load, compute, store = [step for step in replay.program.steps if step.kind == "access"]
    return [step.lane.pipe for step in (compute, store) if replay.clock_of(step).knows(load)]


@prediction(
    "Put flags in the loop, so that each compute waits for its load, and each store for its "
    "compute. Can a compute still get the wrong tile?",
    Option(
        "No",
        set(),
        "Each iteration is in order. But what makes the next load wait before it overwrites x?",
    ),
    Option(
        "Yes, an earlier tile",
        {"RAW"},
        "That would be a compute that starts before its load has finished. The flag forbids it.",
    ),
    Option(
        "Yes, a later tile",
        {"WAR"},
        "The load pipe waits for nobody. It can run ahead, and refill x before V has read it.",
    ),
)
def forward_flags() -> set[str]:
    kinds = set()
    for race in check(kernels.FORWARD_FLAGS).races:
        first_byte, _ = race.bytes.spans[0]
        on_x = first_byte < kernels.TILE
        between_two_pipes = race.scope == "core"
        if on_x and between_two_pipes:
            kinds.add(race.kind)
    return kinds


@prediction(
    "A load, a compute and a store each take 10 cycles. Over a hundred tiles, how much faster is "
    "double buffering than barriers everywhere?",
    Option(
        "About 1.5×",
        1.5,
        "Flags on one buffer give that. With two, a load need not wait for the compute before it.",
    ),
    Option(
        "About 2×",
        2.0,
        "The speed-up depends on how many pipes work at once, not on how many copies there are.",
    ),
    Option(
        "About 3×",
        3.0,
        "All three pipes work at once, so a tile is done every 10 cycles instead of every 30.",
    ),
)
def second_buffer() -> float:
    slow = kernels.cycles(kernels.BARRIERS, load=10, compute=10, store=10, tiles=100)
    fast = kernels.cycles(kernels.DOUBLE_BUFFER, load=10, compute=10, store=10, tiles=100)
    return round(2 * slow / fast) / 2  # to the nearest half


@prediction(
    "In a correct loop, you delete every set and every wait of the empty flag of y. The test has "
    "one tile. What does the checker find in that test's kernel?",
    Option(
        "Nothing",
        "nothing",
        "One tile never reuses y. The checker covers all speeds, but only the iterations that "
        "it is given.",
    ),
    Option("A WAR race", "race", "That needs a second compute to overwrite y, and there is none."),
    Option("A deadlock", "deadlock", "That needs a wait with no set. Here both are gone."),
)
def one_tile() -> str:
    no_empty_flag = kernels.without(kernels.ONE_BUFFER, r"\(MTE3, V,")
    findings = check(no_empty_flag, {"TRIPS": 1})
    if findings.deadlock:
        return "deadlock"
    return "race" if findings.races else "nothing"


@prediction(
    "The second syncthreads() is the last line of the loop, and nothing in that iteration comes "
    "after it. What can happen if you delete it?",
    Option(
        "Nothing: the first barrier is enough",
        set(),
        "The next iteration's first barrier comes after its write. So it is too late to protect "
        "this iteration's read.",
    ),
    Option(
        "A warp reads a tile too early",
        {"RAW"},
        "The first barrier still prevents that. No warp reads until both have written.",
    ),
    Option(
        "A warp overwrites a tile too early",
        {"WAR"},
        "A fast warp goes on to the next iteration, and writes its half of x while the slow warp "
        "has yet to read it.",
    ),
)
def second_barrier() -> set[str]:
    findings = check(kernels.without(warp_kernels.TWO_WARPS, "is empty"))
    return {race.kind for race in findings.races}


@prediction(
    "The warp has committed the copy of tile i, and then the copy of tile i + 1. It now wants to "
    "compute on tile i. Which wait is safe, and waits no longer than it must?",
    Option(
        "wait_group(0)",
        0,
        "That is safe, but it waits for tile i + 1 as well, which the warp does not need yet.",
    ),
    Option(
        "wait_group(1)",
        1,
        "One group may stay in flight, and that is the newest: tile i + 1. So tile i has landed.",
    ),
    Option(
        "wait_group(2)",
        2,
        "The number is not how many groups to wait for. It is how many may stay in flight, and "
        "here that would be both.",
    ),
)
def groups_left() -> int:
    return max(left for left in range(4) if check(warp_kernels.with_groups_left(left)).clean)


@prediction(
    "The consumer always waits with parity 0, as in wait_parity(full[s], 0). The ring has two "
    "stages. Which is the first tile that it may read too early?",
    Option(
        "Tile 0",
        0,
        "full[0] starts in phase 0, so a wait with parity 0 blocks until tile 0 has landed.",
    ),
    Option(
        "Tile 1",
        1,
        "Tile 1 has a barrier of its own, full[1], which is still in phase 0. So this wait blocks "
        "too, as it should.",
    ),
    Option(
        "Tile 2",
        2,
        "Tile 2 uses full[0] again. Tile 0 left that barrier in phase 1, so a wait with parity 0 "
        "passes at once.",
    ),
    Option(
        "None: a wait clears the barrier",
        None,
        "That is true of Ascend's flag. But a wait on a barrier only looks, and changes nothing.",
    ),
)
def stale_parity() -> int | None:
    kernel = warp_kernels.with_parity("0")
    for tiles in range(1, 5):
        if check(kernel, {"TRIPS": tiles}).races:
            return tiles - 1
    return None
