"""Chapter 4's questions of several parts."""

from random import Random

from labcore.marking.questions import LongPart, LongQuestion
from labcore.races import check, kernels
from labcore.text import figure

FULL_FLAG_ONLY = """\
x = UB[0:256]
for i in range({tiles}):
    MTE2(read=GM[256 * i : 256 * i + 256], write=x)
    set_flag(MTE2, V, 0)
    wait_flag(MTE2, V, 0)
    V(read=x)
"""


def a_missing_flag(dice: Random) -> LongQuestion:
    load = dice.randint(3, 9)
    compute = 2 * load + dice.randint(1, load - 1)
    tiles = dice.randint(4, 12)
    kernel = FULL_FLAG_ONLY.format(tiles=tiles)
    race = next(race for race in check(kernel).races if race.kind == "WAR")
    reader_line, writer_line = race.lines
    return LongQuestion(
        "A flag in one direction",
        f"In this kernel, the load on line 3 takes {load} cycles, and the compute takes {compute}. "
        "Flags take no time.",
        [
            LongPart(
                "Draw the first three loads and the first two computes on a timeline, with a lane "
                "for each pipe. Mark where x is overwritten too early.",
                f"The loads run with no gaps, and end at {load}, {2 * load} and {3 * load} [1]. "
                f"The computes run from {load} to {load + compute}, and from there to "
                f"{load + 2 * compute} [1]. The second load writes x while the first compute is "
                "still reading it [1].",
            ),
            LongPart(
                "Name the kind of data race between the two pipes, and its two lines. Explain why "
                "the flag does not prevent it.",
                f"It is a {race.kind} race, between the read on line {reader_line} and the next "
                f"iteration's write on line {writer_line} [1]. The flag makes V wait for MTE2, but "
                "nothing makes MTE2 wait for V [1].",
            ),
            LongPart(
                "Design a fix that uses flags, and no barrier. Write each new line, and say where "
                "it goes. The fix must also be right for a loop with no iterations.",
                "wait_flag(V, MTE2, 0) comes before the load, and set_flag(V, MTE2, 0) after the "
                "compute [1]. A prologue sets that flag once, or the first load would wait for "
                "ever [1]. An epilogue waits for it once, so that it is not left set [1].",
            ),
            LongPart(
                "A colleague ran the unfixed kernel a thousand times with one tile, and it always "
                "passed. Explain why. What does a checker ask that a test does not?",
                "With one tile there is no second load, so there is no race to find [1]. A test "
                "sees one timing. A checker asks whether anything orders the two accesses, which "
                "covers every timing [1].",
            ),
        ],
        listing=kernel,
    )


def how_many_copies(dice: Random) -> LongQuestion:
    load, compute, store = dice.sample(range(3, 13), 3)
    tiles = 10 * dice.randint(2, 6)
    slowest = max(load, compute, store)
    one_tile = load + compute + store
    slow = kernels.cycles(kernels.BARRIERS, load, compute, store, tiles)
    fast = kernels.cycles(kernels.DOUBLE_BUFFER, load, compute, store, tiles)
    return LongQuestion(
        "Barriers, or two halves?",
        f"A kernel loads a tile into x, computes y from x, and stores y. These take {load}, "
        f"{compute} and {store} cycles, on three pipes. There are {tiles} tiles. At present a "
        "pipe_barrier(ALL) follows every instruction.",
        [
            LongPart(
                "How long does the kernel take? Explain why it is correct, and yet slow.",
                f"It takes {tiles} × {one_tile} = {slow:,} cycles [1]. The barriers order every "
                "pair of instructions, so there is no race, but only one pipe works at a time [1].",
            ),
            LongPart(
                "Design the flags for a double-buffered version. For each flag, say which pipe "
                "sets it, which waits for it, and what it means. Say which flags start set.",
                "For x, MTE2 tells V that it is full, and V tells MTE2 that it is empty. For y, V "
                "tells MTE3 that it is full, and MTE3 tells V that it is empty [1]. Each half has "
                "its own four flags [1]. The prologue sets the empty flags [1].",
            ),
            LongPart(
                "Draw the first two tiles of your version on a timeline, with a lane for each "
                "pipe. Then work out how long all the tiles take.",
                f"The second load starts at {load}, beside the first compute [1]. The two stores "
                f"end at {one_tile} and {one_tile + slowest} [1]. All the tiles take {one_tile} + "
                f"{tiles - 1} × {slowest} = {fast:,} cycles, a speed-up of {figure(slow / fast)}× "
                "[1].",
            ),
            LongPart(
                "A colleague wants a third copy of each buffer. Explain what that gives with these "
                "times, and when it would help on a real chip.",
                "It gives nothing, since the slowest pipe is already always busy [1]. It helps "
                "when times vary: the loads can get further ahead, so that one late load leaves "
                "no pipe idle [1].",
            ),
        ],
    )


COPIES_AHEAD = """\
def slot(i):
    return SMEM[128 * (i % {slots}) : 128 * (i % {slots}) + 128]
def load(i):
    if i < {tiles}:
        copy_async(read=GM[128 * i : 128 * i + 128], write=slot(i))
    commit_group()
with warp(0):
    for i in range({ahead}):
        load(i)
    for i in range({tiles}):
        load(i + {ahead})
        wait_group({left})
        compute(read=slot(i))
"""


def copies_in_flight(dice: Random) -> LongQuestion:
    ahead = dice.randint(2, 4)
    slots = ahead + 1
    tiles = dice.randint(8, 16)

    def kernel(left: int | str) -> str:
        return COPIES_AHEAD.format(slots=slots, tiles=tiles, ahead=ahead, left=left)

    most = max(left for left in range(slots + 1) if check(kernel(left)).clean)
    return LongQuestion(
        "Copies in flight, on a GPU",
        f"One warp computes on {tiles} tiles. It has {slots} slots of shared memory, and starts "
        "each tile's copy early. On line 12, the number n has not been chosen yet.",
        [
            LongPart(
                "Draw the warp's commit groups, oldest first, as it first reaches line 12. Mark "
                "the group that the compute needs. What is the largest n that is correct?",
                f"There are {ahead + 1} groups, for tiles 0 to {ahead} [1]. The compute needs the "
                f"oldest [1]. All the newer ones may stay in flight, so n is {most} [1].",
            ),
            LongPart(
                "Explain what happens with n = 0, and what happens if n is too large by 1.",
                "With 0 the kernel is correct but slow, since it waits for tiles that it does not "
                "need yet [1]. With too large an n, the warp may read a tile before it has landed, "
                "which is a RAW race [1].",
            ),
            LongPart(
                "A colleague moves commit_group() inside the if, since there is no point in an "
                "empty group. Explain which tiles may now be read wrongly.",
                "Near the end no new groups are made, so the tile that is needed stays among the "
                f"newest n, and is not waited for [1]. That is so for the last {ahead} tiles [1].",
            ),
            LongPart(
                "Design the changes that let a second warp also read every tile, while the first "
                "still starts all the copies. Say where each barrier goes, and which race it "
                "prevents.",
                "Both warps call syncthreads() before they read, to prevent a RAW race [1]. In the "
                "first warp it must come after wait_group, since a barrier does not wait for "
                "copies [1]. Both call it again after they read, or the next copy may overwrite "
                "the slot, which is a WAR race [1].",
            ),
        ],
        listing=kernel("n"),
    )


KINDS = (a_missing_flag, how_many_copies, copies_in_flight)
