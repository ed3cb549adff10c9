"""Chapter 4's panels."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from labcore.panel import Action, Choice, Frame, Listing, Note, Player, Slider, Toggle, panel
from labcore.races import kernels, rare_kernels, warp_kernels
from labcore.races.checker.findings import Findings, check
from labcore.races.checker.report import causes_first, summary
from labcore.races.model.instructions import Instruction
from labcore.races.timing import timed
from labcore.races.views import CHARTS, order_rows, replay_rows, sentences
from labcore.races.views.core_rows import SCENES, scene_frame
from labcore.races.views.moves import show_me
from labcore.races.views.moves.playback import Playback, faults
from labcore.races.views.playground_rows import kernel_editor, playground_frame
from labcore.races.views.replay_rows import Stage
from labcore.races.views.schedule_rows import ScheduleStack
from labcore.races.views.tile_rows import TileStack, intended_tile


@cache
def _checked(kernel: str) -> Findings:
    """The findings are kept for ever, so this is only for the chapter's own few kernels."""
    return check(kernel)


NO_FLAGS_END = 130  # cycles; the axis holds still while the sliders move


@panel(
    "Load, compute, store",
    load=Slider("A load takes", 2, 50, unit="cycles", value=8),
    compute=Slider("A compute takes", 2, 50, unit="cycles", value=8),
    store=Slider("A store takes", 2, 50, unit="cycles", value=8),
    presets={
        "A slow load": {"load": 12},
        "A slow compute": {"compute": 14},
        "A very slow store": {"store": 46},
    },
    drawn_by=f"{CHARTS}:schedule",
)
def no_flags(load: int, compute: int, store: int) -> Frame:
    """Four tiles through three pipes that never wait for one another."""
    findings = _checked(kernels.NO_FLAGS)
    run = timed(findings, kernels.speeds(load, compute, store), issue=kernels.ISSUE)
    stack = TileStack(run, issue=kernels.ISSUE, end=NO_FLAGS_END)
    return Frame(
        sentences.output_tiles(run),
        stack.data(),
        stack.params(0, NO_FLAGS_END),
        notes=[Note(f"At any speeds, this kernel has {len(findings.races)} data races.")],
        verdict="wrong" if run.wrong_reads else "right",
    )


class TitledKernel(NamedTuple):
    """One option of the replay's menu."""

    title: str
    kernel: str


# These patterns match the sets before a loop and the waits after it, which are not indented.
PROLOGUE = "^set_flag"
EPILOGUE = "^wait_flag"

REPLAYS = {
    "one-flag": TitledKernel("One tile, one flag", kernels.ONE_FLAG),
    "two-flags": TitledKernel("One tile, two flags", kernels.TWO_FLAGS),
    "forward": TitledKernel(
        "Two tiles, full flags only", kernels.with_trips(kernels.FORWARD_FLAGS, 2)
    ),
    "both-ways": TitledKernel(
        "Two tiles, full and empty flags", kernels.with_trips(kernels.ONE_BUFFER, 2)
    ),
    "unprimed": TitledKernel(
        "One tile, no prologue",
        kernels.without(kernels.with_trips(kernels.ONE_BUFFER, 1), PROLOGUE),
    ),
}
MOVE = Player("Move", 0, 80, interval=1500, value=0)


def _after_moves(kernel: str, stage: Stage, move: int) -> Frame:
    """The walk through a kernel after so many moves, with buttons to go on and to go back."""
    frames = replay_rows.frames(kernel, stage)
    last = len(frames) - 1
    move = min(move, last)
    actions = [
        Action("Back", {"move": move - 1} if move > 0 else None),
        Action("Next move", {"move": move + 1} if move < last else None),
    ]
    return replace(frames[move], actions=actions, controls={"move": replace(MOVE, high=last)})


@panel(
    "Who waits for a flag?",
    move=MOVE,
    presets={"V waits": {"move": 4}, "The store starts": {"move": 8}, "V goes on": {"move": 10}},
    drawn_by=f"{CHARTS}:machine",
)
def queues(move: int) -> Frame:
    """The first stage of `replay`: only the queues and the flag."""
    return _after_moves(kernels.ONE_FLAG, Stage.QUEUES, move)


@panel(
    "Flags carry clocks",
    move=MOVE,
    presets={"V learns": {"move": 12}, "MTE3 learns": {"move": 15}},
    drawn_by=f"{CHARTS}:machine",
)
def clocks(move: int) -> Frame:
    """The second stage of `replay`: a correct kernel, with each pipe's clock."""
    return _after_moves(kernels.TWO_FLAGS, Stage.CLOCKS, move)


@panel(
    "The checker finds a data race",
    kernel=Choice(
        "Kernel",
        {key: option.title for key, option in REPLAYS.items()},
        value="one-flag",
        resets=("move",),
    ),
    move=MOVE,
    presets={"A wait": {"move": 4}, "A merge": {"move": 10}, "The data race": {"move": 11}},
    drawn_by=f"{CHARTS}:replay",
)
def replay(kernel: str, move: int) -> Frame:
    """The checker's walk through one of the chapter's kernels, after so many moves."""
    return _after_moves(REPLAYS[kernel].kernel, Stage.RACES, move)


SWITCHES = {
    "x_full": r"\(MTE2, V,",
    "y_full": r"\(V, MTE3,",
    "x_free": r"\(V, MTE2,",
    "y_free": r"\(MTE3, V,",
    "priming": PROLOGUE,
    "last_waits": EPILOGUE,
}
"""For each toggle, a pattern for the lines that it switches on and off."""

MOST_TRIPS = 4


def switched(trips: int, **on: bool) -> Findings:
    """The findings for the loop with one buffer, without the flags that are switched off."""
    patterns_off = [pattern for name, pattern in SWITCHES.items() if not on.get(name, True)]
    loop = kernels.with_trips(kernels.ONE_BUFFER, trips)
    return _checked(kernels.without(loop, *patterns_off))


@panel(
    "Switch the flags",
    x_full=Toggle("x is full: MTE2 → V", value=True),
    y_full=Toggle("y is full: V → MTE3", value=True),
    priming=Toggle("Prologue: lines 3 and 4", value=True),
    x_free=Toggle("x is empty: V → MTE2", value=True),
    y_free=Toggle("y is empty: MTE3 → V", value=True),
    last_waits=Toggle("Epilogue: lines 20 and 21", value=True),
    trips=Slider("Iterations", 1, MOST_TRIPS, value=MOST_TRIPS),
    presets={
        "Full flags only": {"x_free": False, "y_free": False},
        "The same, tested on one tile": {"x_free": False, "y_free": False, "trips": 1},
        "No prologue": {"priming": False},
    },
    drawn_by=f"{CHARTS}:switches",
)
def switches(trips: int, **on: bool) -> Frame:
    """What each flag of a correct loop is for."""
    findings = switched(trips, **on)
    return Frame(
        sentences.loop_reading(findings, trips),
        order_rows.order_board(findings).data(),
        {"rows": order_rows.depth_for(MOST_TRIPS)},
        notes=[Note(sentences.harm(race)) for race in causes_first(findings.races)],
        listings=[Listing("", findings.program.text, sentences.loop_marks(findings), half=True)],
        verdict=sentences.verdict(findings),
    )


WAYS = {
    "Barriers everywhere": kernels.BARRIERS,
    "Flags, one buffer": kernels.ONE_BUFFER,
    "Double buffering": kernels.DOUBLE_BUFFER,
}
TILES = 6
SLOWEST = 12  # cycles for one tile on one pipe
LONGEST_RUN = 3 * TILES * SLOWEST  # with barriers, the three pipes take turns


@panel(
    "Three correct kernels",
    load=Slider("A load takes", 1, SLOWEST, unit="cycles", value=10),
    compute=Slider("A compute takes", 1, SLOWEST, unit="cycles", value=10),
    store=Slider("A store takes", 1, SLOWEST, unit="cycles", value=10),
    presets={
        "Slow memory": {"load": 12, "compute": 2, "store": 12},
        "Heavy compute": {"load": 2, "compute": 12, "store": 2},
        "One slow pipe": {"load": 12, "compute": 5, "store": 5},
    },
    drawn_by=f"{CHARTS}:schedule",
)
def three_ways(load: int, compute: int, store: int) -> Frame:
    """The same six tiles with barriers, with flags on one buffer, and double-buffered."""
    speeds = kernels.speeds(load, compute, store)
    stack = ScheduleStack(end=LONGEST_RUN, label=intended_tile, colour_tiles=True, with_syncs=False)
    lengths = []
    for name, kernel in WAYS.items():
        run = timed(_checked(kernels.with_trips(kernel, TILES)), speeds)
        stack.add_run(run, heading=f"{name}: {run.length} cycles")
        lengths.append(run.length)
    barriers, one_buffer, double_buffer = lengths
    busiest = TILES * max(load, compute, store)
    reading = (
        f"Compared with barriers, flags on one buffer give a {barriers / one_buffer:.2f}× "
        f"speed-up, and double buffering gives {barriers / double_buffer:.2f}×. "
        f"The slowest pipe alone needs {busiest} cycles."
    )
    return Frame(reading, stack.data(), stack.params(0, stack.end))


FIX_TOGGLE = Toggle(SCENES["cube"].fix_label)


@panel(
    "Across cores",
    scene=Choice(
        "Kernel",
        {key: scene.title for key, scene in SCENES.items()},
        look="buttons",
        value="cube",
        resets=("mended",),
    ),
    store=Slider("The top store takes", 1, 24, unit="cycles", value=14),
    mended=FIX_TOGGLE,
    drawn_by=f"{CHARTS}:schedule",
)
def across_cores(scene: str, store: int, mended: bool) -> Frame:
    """A mistake between cores, how a slow store shows it, and its repair."""
    frame = scene_frame(SCENES[scene], fixed=mended, store_cycles=store)
    toggle = replace(FIX_TOGGLE, label=SCENES[scene].fix_label)
    return replace(frame, controls={"mended": toggle})


EDITOR = kernel_editor("Your kernel", kernels.FORWARD_FLAGS)
# No preset double-buffers both x and y, since that would be the answer to a puzzle.
PLAYGROUND_KERNELS = {
    "No flags": kernels.NO_FLAGS,
    "Barriers everywhere": kernels.BARRIERS,
    "Flags, one buffer": kernels.ONE_BUFFER,
    "Double buffering": kernels.DOUBLE_INPUT,
    "One pipe": kernels.ONE_PIPE,
    "A deadlock": kernels.CROSSED_WAITS,
    "A cube and its vectors": kernels.CUBE_AND_VECTORS,
    "A long loop": kernels.with_trips(kernels.ONE_BUFFER, 45),
}


@panel(
    "Playground",
    kernel=EDITOR,
    load=Slider("256 bytes on MTE2", 1, 40, unit="cycles", value=8),
    compute=Slider("256 bytes on V", 1, 40, unit="cycles", value=20),
    store=Slider("256 bytes on MTE3", 1, 40, unit="cycles", value=8),
    shown=show_me.SHOWN,
    move=show_me.MOVE,
    presets={name: {"kernel": text} for name, text in PLAYGROUND_KERNELS.items()},
    drawn_by=f"{CHARTS}:schedule_or_scene",
)
def playground(kernel: str, load: int, compute: int, store: int, shown: int, move: int) -> Frame:
    """Any kernel, checked as it is typed. A warp copies as MTE2 does, and computes as V does."""
    speeds = kernels.speeds(load, compute, store)
    speeds |= {"copy": speeds["MTE2"], "warp": speeds["V"]}
    return playground_frame(EDITOR, kernel, speeds, shown, move)


RARE_EDITOR = kernel_editor("Your kernel", rare_kernels.EXAMPLES["hset_flag"].text)


@panel(
    "Playground: the rarer instructions",
    kernel=RARE_EDITOR,
    shown=show_me.SHOWN,
    move=show_me.MOVE,
    presets={name: {"kernel": example.text} for name, example in rare_kernels.EXAMPLES.items()},
    drawn_by=f"{CHARTS}:schedule_or_scene",
)
def rare_playground(kernel: str, shown: int, move: int) -> Frame:
    """The manual's playground, whose presets show the rarer instructions."""
    return playground_frame(RARE_EDITOR, kernel, {}, shown, move)


# The same race on a GPU

WARP_MOVE = Player("Move", 0, 40, interval=1800, value=0)


def _played(kernel: str, move: int) -> Frame:
    """A schedule in which the kernel goes wrong, if there is one, and what the checker says."""
    findings = _checked(kernel)
    frame = Playback(findings, next(faults(findings), None)).frame(move, WARP_MOVE)
    return replace(frame, notes=[Note(f"The checker covers every schedule. {summary(findings)}")])


@panel(
    "Two warps, one buffer",
    full=Toggle("The first barrier: x is full", value=True, resets=("move",)),
    empty=Toggle("The second barrier: x is empty", value=True, resets=("move",)),
    move=WARP_MOVE,
    presets={
        "No first barrier": {"full": False},
        "No second barrier": {"empty": False},
    },
    drawn_by=f"{CHARTS}:scene",
)
def two_warps(full: bool, empty: bool, move: int) -> Frame:
    """What each of a loop's two syncthreads is for."""
    switched_off = [name for name, on in [("is full", full), ("is empty", empty)] if not on]
    return _played(kernels.without(warp_kernels.TWO_WARPS, *switched_off), move)


SLOWEST_COPY = 12  # cycles for one tile


@panel(
    "How many groups may stay in flight?",
    left=Slider("n in wait_group(n)", 0, 2, value=0),
    copy=Slider("A copy takes", 1, SLOWEST_COPY, unit="cycles", value=10),
    compute=Slider("A compute takes", 1, SLOWEST_COPY, unit="cycles", value=8),
    presets={"Leave one": {"left": 1}, "Leave two": {"left": 2}},
    drawn_by=f"{CHARTS}:schedule",
)
def groups(left: int, copy: int, compute: int) -> Frame:
    """One warp that copies a tile ahead, and waits for too much, for enough, or for too little."""
    findings = _checked(warp_kernels.with_groups_left(left))
    run = timed(findings, warp_kernels.speeds(copy, compute))
    stack = ScheduleStack(
        end=2 * TILES * SLOWEST_COPY,
        label=lambda instruction: str(_tile_in_groups(instruction)),
        colour_tiles=True,
        tile=_tile_in_groups,
    )
    stack.add_run(run, wrong_reads=run.wrong_reads)
    return Frame(
        sentences.groups_reading(findings, run, left),
        stack.data(),
        stack.params(0, stack.end),
        verdict=sentences.verdict(findings),
    )


def _tile_in_groups(instruction: Instruction) -> int:
    if instruction.name == "compute":
        return instruction.iteration["i"]
    start, _end = instruction.accesses[0].region.spans[0]
    return start // warp_kernels.TILE


PARITIES = {"lap % 2": "lap % 2", "0": "Always 0", "i % 2": "i % 2"}


@panel(
    "The phases flip",
    parity=Choice(
        "The consumer's parity", PARITIES, look="buttons", value="lap % 2", resets=("move",)
    ),
    move=WARP_MOVE,
    presets={
        "The first flip": {"move": 5},
        "The producer goes on": {"move": 10},
        "Back to parity 0": {"move": 14},
    },
    drawn_by=f"{CHARTS}:scene",
)
def phases(parity: str, move: int) -> Frame:
    """A producer warp and a consumer warp, on a ring of two stages."""
    return _played(warp_kernels.with_parity(parity), move)


WARP_EDITOR = kernel_editor("Your kernel", warp_kernels.ANY_RING)
WARP_PLAYGROUND_KERNELS = {
    "Two warps": warp_kernels.TWO_WARPS,
    "Commit groups": warp_kernels.GROUPS,
    "A count that is too small": warp_kernels.ANY_RING.replace("r(CONSUMERS)", "r(1)"),
}


@panel(
    "Playground: warps",
    kernel=WARP_EDITOR,
    copy=Slider("128 bytes in a copy", 1, 40, unit="cycles", value=10),
    compute=Slider("128 bytes in a compute", 1, 40, unit="cycles", value=16),
    shown=show_me.SHOWN,
    move=show_me.MOVE,
    presets={name: {"kernel": text} for name, text in WARP_PLAYGROUND_KERNELS.items()},
    drawn_by=f"{CHARTS}:schedule_or_scene",
)
def warp_playground(kernel: str, copy: int, compute: int, shown: int, move: int) -> Frame:
    """Any warp kernel, checked as it is typed."""
    return playground_frame(WARP_EDITOR, kernel, warp_kernels.speeds(copy, compute), shown, move)
