"""A move in words."""

import re
from collections.abc import Collection, Iterable

from labcore.panel import LineMark, Listing
from labcore.races.model.instructions import Instruction
from labcore.races.model.program import Lane
from labcore.races.stepping.contents import is_copy
from labcore.races.stepping.machine import Move
from labcore.races.stepping.warps import WarpMachine, is_arrival
from labcore.races.views.moves.scene import Scene, mover_name

MOST_ACCESSES_TOLD = 3
MOST_LINES_MARKED = 12


def of_last_move(scene: Scene, *, with_data: bool = True) -> str:
    """What has just happened, and what it read and wrote."""
    move = scene.last
    if move is None:
        return "Nothing has moved yet."
    sentences = [_what_moved(scene, move)]
    if move.touches_memory and with_data:
        sentences.append(_reads_and_writes(scene, move))
    if isinstance(scene.machine, WarpMachine) and is_arrival(move):
        sentences.append(_arrival(scene.machine, move))
    return " ".join(sentence for sentence in sentences if sentence)


def _what_moved(scene: Scene, move: Move) -> str:
    instruction = move.instruction
    name = mover_name(move.lane, scene.program)
    who = name[0].upper() + name[1:]
    line = f"line {instruction.line}"
    if move.thread is not None:
        return f"Thread {move.thread} of {line} runs."
    match move.action, instruction.name:
        case "start", _ if is_copy(instruction):
            return f"{who} starts the copy on {line}. It is in flight, and has changed nothing yet."
        case "start", _:
            return f"{who} starts {line}, which has not finished yet."
        case "finish", _ if is_copy(instruction):
            return f"The copy on {line} lands."
        case "finish", _:
            return f"{who} finishes {line}."
        case "signal", "set_flag":
            _sender, receiver, id = instruction.operands
            return f"{who} sets flag {id} for {receiver}, on {line}."
        case "signal", "arrive":
            return f"{who} runs {line}."
        case "signal", _:
            return f"{who} has finished its earlier work, so it signals, on {line}."
        case "wait", _:
            return f"{who} passes the wait on {line}{_why_it_passes(instruction)}."
        case _, "commit_group":
            return f"{who} makes its new copies a group, on {line}."
    return f"{who} runs {line}."


def _why_it_passes(wait: Instruction) -> str:
    match wait.name:
        case "wait_flag":
            return ", and clears the flag"
        case "syncthreads":
            return ", because every warp has reached it"
        case "wait_parity":
            barrier, parity = wait.operands
            return f", because the parity of {barrier} is {1 - parity} and not {parity}"
    return ""


def _reads_and_writes(scene: Scene, move: Move) -> str:
    parts = []
    for reading in scene.contents.readings[move.instruction.order]:
        if scene.is_buffer(reading.access) and move.thread in (None, reading.access.thread):
            parts.append(f"reads {reading.data.name} from {scene.name_of(reading.access.region)}")
    for access in move.instruction.accesses:
        if access.write and scene.is_buffer(access) and move.thread in (None, access.thread):
            data = scene.contents.held_in(access)
            parts.append(f"writes {data.name} into {scene.name_of(access.region)}")
    return f"It {' and '.join(parts[:MOST_ACCESSES_TOLD])}." if parts else ""


def _arrival(machine: WarpMachine, move: Move) -> str:
    [barrier] = move.instruction.operands
    phase, arrived = divmod(machine.arrivals[barrier], barrier.count)
    if arrived > 0:
        return f"That is arrival {arrived} of {barrier.count} at {barrier}."
    return (
        f"That arrival completes phase {phase - 1} of {barrier}, "
        f"so its parity flips to {phase % 2}."
    )


def cargo(scene: Scene, copy: Instruction) -> str:
    """What a copy in flight moves, such as "tile 2 → x[0]"."""
    sources = [access for access in copy.accesses if not access.write]
    targets = [access for access in copy.accesses if access.write]
    if not sources or not targets:
        return f"the copy on line {copy.line}"
    source, target = sources[0], targets[0]
    what = scene.name_of(source.region)
    if scene.contents.is_input(source.region):
        what = scene.contents.held_in(source).name
    where = scene.name_of(target.region) if scene.is_buffer(target) else target.region.space
    return f"{what} → {where}"


def listing(scene: Scene, title: str, marks: list[LineMark]) -> Listing:
    """The kernel, to go beside the board. It has half its usual indents, to make it narrower."""
    text = re.sub(r"(?m)^ +", lambda indent: indent[0][::2], scene.program.text)
    return Listing(title, text, marks, half=True, small=True)


def line_marks(
    scene: Scene, movers: Collection[Lane], wrong_lines: Iterable[int]
) -> list[LineMark]:
    """The lines that have gone wrong, and where each of these pipes or warps is."""
    machine = scene.machine
    marks = [LineMark(line) for line in wrong_lines]
    for lane in machine.movers:
        instruction = machine.upcoming(lane)
        if instruction and lane in movers:
            name = mover_name(lane, scene.program)
            if machine.step_in_turn(lane):
                marks.append(LineMark(instruction.line, name, "gpu"))
            else:
                marks.append(LineMark(instruction.line, f"{name} waits", "queue"))
    return marks[:MOST_LINES_MARKED]
