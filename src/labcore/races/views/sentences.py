"""The words of chapter 4's panels: their readings, their notes, and the marks on their lines."""

from collections.abc import Iterable
from typing import Literal

from labcore.panel import LineMark, Note
from labcore.races.checker.cautions import Caution
from labcore.races.checker.conflicts import Race
from labcore.races.checker.findings import Findings
from labcore.races.checker.replay import Replay
from labcore.races.checker.report import causes_first, diagnostics, summary
from labcore.races.model.program import Step
from labcore.races.timing import Schedule
from labcore.races.views import tile_rows
from labcore.races.views.board_rows import JOBS
from labcore.races.views.buffer_rows import buffer_accesses, buffer_name
from labcore.races.views.moments import Moment, learnt_by
from labcore.text import counted

MOST_STALLS_TOLD = 3


# Any kernel's findings


def verdict(findings: Findings) -> Literal["right", "wrong", ""]:
    """A kernel that has only warnings is neither right nor wrong."""
    if not findings.clean:
        return "wrong"
    return "" if findings.warnings else "right"


def race_marks(races: Iterable[Race]) -> list[LineMark]:
    """Each race's kind, on both of its lines."""
    marks = [LineMark(line, race.kind) for race in races for line in race.lines]
    return _without_repeats(marks)


def finding_marks(findings: Findings) -> list[LineMark]:
    """Every finding, in a few words on each of its lines."""
    marks = [LineMark(doubt.line, "ambiguous") for doubt in findings.ambiguous]
    marks += [LineMark(stall.line, "blocks for ever") for stall in findings.deadlock]
    for race in causes_first(findings.races):
        first_line, second_line = race.lines
        if first_line == second_line:
            marks.append(LineMark(first_line, f"{race.kind} with itself"))
        else:
            marks.append(LineMark(first_line, f"{race.kind} with {second_line}"))
            marks.append(LineMark(second_line, f"{race.kind} with {first_line}"))
    for warning in findings.warnings:
        marks.append(LineMark(warning.line, warning.name.replace("_", " "), "after"))
    for race in findings.races:
        for side in race.first, race.second:
            marks += [
                LineMark(call.value, f"calls {side.access.line}") for call in side.access.calls
            ]
    return _without_repeats(marks)


def _without_repeats(marks: list[LineMark]) -> list[LineMark]:
    return list(dict.fromkeys(marks))


def first_finding(findings: Findings) -> list[Note]:
    """Only the first finding is explained, since fixing it often fixes the others."""
    explained = diagnostics(findings, most=1)
    if not explained:
        return []
    first = explained[0]
    if findings.ambiguous:
        sentences = [f"An error: {first.title}."]
    elif first.severity == "error":
        sentences = [f"There is a {first.title}."]
    else:
        sentences = [f"Warning, line {first.line}: {first.title}."]
    if findings.deadlock or findings.ambiguous:
        for label in first.labels[:MOST_STALLS_TOLD]:
            sentences.append(f"Line {label.line}, {label.text}.")
    sentences.append(first.why)
    notes = [Note(" ".join(sentences))]
    if first.help:
        notes.append(Note(f"Try this: {first.help}"))
    return notes


# The loop with no flags


def output_tiles(run: Schedule) -> str:
    """Which tiles were stored, and if they are the wrong ones, the first read that is to blame."""
    tiles = ["junk" if tile == tile_rows.JUNK else tile for tile in tile_rows.stored_tiles(run)]
    output = f"The output holds tiles {', '.join(tiles)}"
    if not run.wrong_reads:
        return f"{output}: right. The test passes."
    real, right = run.wrong_reads[0]
    pipe = real.instruction.pipe
    tile = tile_rows.intended_tile(real.instruction)
    too_early = not real.writers or max(real.writers) < max(right.writers)
    when = f"before tile {tile} has arrived" if too_early else f"after tile {tile} is overwritten"
    return f"{output}: wrong. {pipe} reads {tile_rows.BUFFER_READ[pipe]} {when}."


# The loop whose flags can be switched off


def loop_reading(findings: Findings, trips: int) -> str:
    """What the checker finds in the loop."""
    iterations = counted(trips, "iteration")
    if findings.deadlock:
        return (
            "A deadlock: the first iteration waits for an empty flag, and nothing sets that flag."
        )
    if findings.races:
        kinds = ", ".join(race.kind for race in causes_first(findings.races))
        return f"{counted(len(findings.races), 'data race')} in {iterations}: {kinds}."
    if findings.warnings:
        flags = counted(len(_flags_left_set(findings)), "flag")
        return f"No data race, but the kernel ends with {flags} still set."
    return f"No data race and no deadlock in {iterations}, at any speeds."


def loop_marks(findings: Findings) -> list[LineMark]:
    """The loop's findings, in words short enough for a listing of half the width."""
    marks = race_marks(causes_first(findings.races))
    marks += [LineMark(stall.line, "stuck") for stall in findings.deadlock]
    marks += [LineMark(warning.line, "left set", "after") for warning in _flags_left_set(findings)]
    return marks


def _flags_left_set(findings: Findings) -> list[Caution]:
    return [warning for warning in findings.warnings if warning.name == "unmatched"]


def harm(race: Race) -> str:
    """What this race can do to the loop."""
    first_job = JOBS[race.first.step.lane.pipe]
    second_job = JOBS[race.second.step.lane.pipe]
    buffer = buffer_name(race.bytes)
    stories = {
        "RAW": f"the {second_job} may read {buffer} before the {first_job} has filled it",
        "WAR": f"a later {second_job} may overwrite {buffer} before the {first_job} has read it",
        "WAW": f"two iterations' writes to {buffer} may finish in either order",
    }
    first_line, second_line = race.lines
    if first_line == second_line:
        return f"{race.kind}, line {first_line}: {stories[race.kind]}."
    return f"{race.kind}, lines {first_line} and {second_line}: {stories[race.kind]}."


# The loop with commit groups


def groups_reading(findings: Findings, run: Schedule, left: int) -> str:
    """How long the loop takes, and whether that is safe."""
    time = f"With wait_group({left}), the six tiles take {run.length} cycles."
    if findings.clean:
        overlap = (
            "The next copy overlaps each compute." if left else "The warp waits for every copy."
        )
        return f"{time} {overlap} The checker finds no data race."
    wrong = counted(len(run.wrong_reads), "compute reads", "computes read")
    luck = f"{wrong} the wrong data" if run.wrong_reads else "every read is right, but only by luck"
    return f"{time} In this run, {luck}. The checker finds a RAW race."


# The walk through a kernel, move by move


def queue_narration(moment: Moment) -> str:
    """What has just happened in the queues."""
    step = moment.step
    if step is None:
        if moment.event == "start":
            return "The scalar unit holds every instruction, and the pipes' queues are empty."
        return "The end. Only a pipe with a wait in its own queue was ever held up."
    pipe = step.lane.pipe
    line = step.instruction.line
    match moment.event:
        case "hand":
            return f"The scalar unit dispatches line {line} to {pipe}'s queue, and does not wait."
        case "stall":
            sender, _receiver, _id = step.instruction.operands
            return f"{pipe} waits at line {line}, because {sender} has not set the flag yet."
        case "post":
            return f"All earlier work on {pipe} has finished, so line {line} sets the flag."
        case "take":
            return f"The flag is set, so {pipe} passes the wait on line {line} and clears the flag."
    return f"{pipe} starts line {line}, which {_buffer_uses(step)}."


def clock_narration(replay: Replay, moment: Moment) -> str:
    """What has just happened in the queues, and what it did to the clocks."""
    step = moment.step
    if moment.event == "end":
        return "The end. A pipe's clock changed only when that pipe passed a wait."
    in_the_queues = queue_narration(moment)
    if step is None:
        return in_the_queues
    pipe = step.lane.pipe
    match moment.event:
        case "post":
            finished = counted(step.position, "instruction")
            return f"{in_the_queues} The flag carries the news that {pipe} has finished {finished}."
        case "take":
            news = ", and ".join(
                f"{lane.pipe} has finished {counted(count, 'instruction')}"
                for lane, count in learnt_by(step, replay).items()
            )
            return f"{pipe} passes the wait and merges the flag's clock: it learns that {news}."
        case "access":
            return f"{in_the_queues} No pipe knows yet when it will finish."
    return in_the_queues


def race_narration(
    findings: Findings, replay: Replay, moment: Moment, new_races: list[Race]
) -> str:
    """What has just happened, with any race that it shows, and the verdict at the end."""
    if moment.event == "end":
        ending = f"The end. {summary(findings)}"
        if findings.deadlock:
            ending += " Every pipe is waiting, so no flag will ever be set."
        return ending
    if moment.step and new_races:
        why = _why_it_races(causes_first(new_races)[0])
        return f"{moment.step.lane.pipe} starts line {moment.step.instruction.line}: {why}"
    return clock_narration(replay, moment)


def _buffer_uses(step: Step) -> str:
    uses = []
    for access in buffer_accesses(step):
        verb = "writes" if access.write else "reads"
        uses.append(f"{verb} {buffer_name(access.region)}")
    return " and ".join(uses)


def _why_it_races(race: Race) -> str:
    first = race.first.step
    second = race.second.step
    known = race.second.clock.finished(first.lane)
    return (
        f"a {race.kind} race on {buffer_name(race.bytes)}. "
        f"Line {first.instruction.line} is instruction {first.position} of {first.lane.pipe}, but "
        f"line {second.instruction.line} started with {known} for {first.lane.pipe} in its clock."
    )
