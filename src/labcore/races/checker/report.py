"""Findings in words, laid out as a compiler would: the lines, the reason, and a way to fix it."""

import textwrap
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from labcore.races.checker import deadlocks
from labcore.races.checker.advice import Adviser, place, warp_words, with_iteration
from labcore.races.checker.cautions import Caution
from labcore.races.checker.conflicts import Race, Side
from labcore.races.checker.deadlocks import Stall
from labcore.races.checker.doubts import Doubt
from labcore.races.checker.results import Results
from labcore.races.model.instructions import Access, Instruction
from labcore.races.model.machine import COPY, Core
from labcore.races.model.program import Program
from labcore.text import counted, printable, shortened

IN_FULL = 20  # races that a report explains; the others get a line each
STALLS_SHOWN = 12
WIDTH = 100
LONGEST_SOURCE = 120  # characters of one line of the kernel
SCOPES = {
    "pipe": "within one pipe",
    "core": "between two pipes",
    "cross_core": "between two cores",
    "cross_device": "between two devices",
    "threads": "between two threads",
    "warp": "within one warp",
    "cross_warp": "between two warps",
}
HARM = {
    "RAW": "the read may come before the write has finished",
    "WAR": "the write may land before the read has finished",
    "WAW": "either write may land last",
}


class Label(NamedTuple):
    """A line of the kernel, and what it has to do with a finding."""

    line: int
    source: str
    text: str


@dataclass(frozen=True)
class Diagnostic:
    """One finding in words. `str` lays it out for a terminal."""

    severity: Literal["error", "warning"]
    line: int  # where it shows itself
    title: str
    labels: Sequence[Label]
    why: str
    advise: Callable[[], str]
    clocks: str = ""

    @cached_property
    def help(self) -> str:
        """The advice. Finding it means checking edited kernels, so that waits until it is read."""
        return self.advise()

    @property
    def lines(self) -> tuple[int, ...]:
        """The lines to mark."""
        return tuple(dict.fromkeys(label.line for label in self.labels))

    def layout(self, name: str = "") -> str:
        """With a file's name, the first line starts as an editor expects: name:line."""
        margin = " " * len(str(max(self.lines)))
        where = f"{name}:{self.line}: " if name else ""
        rows = [f"{where}{self.severity}: {self.title}"]
        for label in self.labels:
            rows.append(f" {label.line:>{len(margin)}} | {label.source}")
            rows.append(_wrapped(label.text, f" {margin} | ^ "))
        for heading, text in ("why", self.why), ("clocks", self.clocks), ("help", self.help):
            if text:
                rows.append(_wrapped(text, f" {margin} = {heading}: "))
        return "\n".join(rows)

    def __str__(self) -> str:
        return self.layout()


def _wrapped(text: str, lead: str) -> str:
    return textwrap.fill(
        text, WIDTH, initial_indent=lead, subsequent_indent=" " * len(lead), break_on_hyphens=False
    )


def summary(found: Results) -> str:
    """The verdict in one sentence."""
    races = counted(len(found.races), "data race") if found.races else "no data race"
    if not found.complete:
        races = f"at least {races}"
    deadlock = "a deadlock" if found.deadlock else "no deadlock"
    verdict = f"{races} and {deadlock}"
    if found.warnings:
        verdict = f"{races}, {deadlock} and {counted(len(found.warnings), 'warning')}"
    if found.ambiguous:  # then it is not proved that there is no race, or no deadlock
        faults = [races] if found.races else []
        if found.deadlock:
            faults.append(deadlock)
        verdict = counted(len(found.ambiguous), "ambiguous line")
        if faults:
            verdict = f"{', '.join(faults)} and {verdict}"
    program = found.program
    instructions = counted(len(program.instructions), "instruction")
    runners = counted(len(program.cores), "warp" if program.has_warps else "core")
    return f"{instructions} on {runners}: {verdict}."


def diagnostics(found: Results, most: int | None = None) -> list[Diagnostic]:
    """The ambiguous lines, the deadlock, the races and the warnings: at most `most` of each.

    An ambiguous line comes first, since the other findings may be only its effects.
    """
    adviser = Adviser(found)
    explained = [_of_doubt(doubt, found.program, adviser) for doubt in found.ambiguous[:most]]
    if found.deadlock:
        explained.append(_of_deadlock(found, adviser))
    for race in causes_first(found.races)[:most]:
        explained.append(_of_race(race, found, adviser))
    for warning in found.warnings[:most]:
        explained.append(_of_warning(warning, found.program, adviser))
    return explained


def causes_first(races: Iterable[Race]) -> list[Race]:
    """Races within a pipe go last: often they come only from a missing flag between two pipes.

    So do a warp's WAW races, for the same reason.
    """

    def is_an_effect(race: Race) -> bool:
        return race.scope == "pipe" or (race.scope == "warp" and race.kind == "WAW")

    return sorted(races, key=is_an_effect)


def help_for_races(found: Results) -> list[str]:
    """The advice for each of `found.races`. As in the report, the causes get the trials first."""
    adviser = Adviser(found)
    advice = {id(race): adviser.for_race(race) for race in causes_first(found.races)}
    return [advice[id(race)] for race in found.races]


def report(found: Results, name: str = "", most: int | None = IN_FULL) -> str:
    """The whole text. Races and warnings past the first `most` get a line each."""
    blocks = [diagnostic.layout(name) for diagnostic in diagnostics(found, most)]
    if most is not None:
        rest = [f"  ambiguous on line {doubt.line}" for doubt in found.ambiguous[most:]]
        rest += [f"  {race_title(race)}" for race in causes_first(found.races)[most:]]
        rest += [f"  {warning.name} on line {warning.line}" for warning in found.warnings[most:]]
        if rest:
            blocks.append("\n".join([f"And {len(rest):,} more:", *rest]))
    if not found.complete:
        blocks.append("The search stopped at its limit. Fix these races, and check again.")
    blocks.append(f"{name}: {summary(found)}" if name else summary(found))
    return "\n\n".join(blocks)


def _label(program: Program, line: int, text: str) -> Label:
    source = program.source[line - 1].strip().expandtabs(1)
    return Label(line, printable(shortened(source, LONGEST_SOURCE)), text)


def _labels(program: Program, subject: Instruction | Access, text: str) -> list[Label]:
    """A label for its line and, if that is inside a function, one for each call that led there."""
    labels = [_label(program, subject.line, text)]
    for call in subject.calls:
        name = shortened(call.name, LONGEST_SOURCE)
        labels.append(_label(program, call.value, f"makes that call of {name}"))
    return labels


# Races


def _of_race(race: Race, found: Results, adviser: Adviser) -> Diagnostic:
    """A race, with its witness."""

    def advise() -> str:
        advice = adviser.for_race(race)
        if race.scope == "pipe" and any(other.scope == "core" for other in found.races[:IN_FULL]):
            advice += " But first fix the races between pipes: their flags may order this too."
        if found.ambiguous:
            advice += " But first fix the ambiguous lines, which may be the cause of this."
        return advice

    labels = []
    for side in race.first, race.second:
        labels += _labels(found.program, side.access, _what_it_does(side))
    return Diagnostic(
        severity="error",
        line=race.second.access.line,
        title=race_title(race),
        labels=labels,
        why=f"Both touch {race.bytes}, and {HARM[race.kind]}. {_why_unordered(race)}",
        advise=advise,
        clocks=_both_clocks(race, found),
    )


def race_title(race: Race) -> str:
    """Its kind, its scope and its lines."""
    first, second = race.lines
    lines = f"line {first} with itself" if first == second else f"lines {first} and {second}"
    return f"{race.kind} race {SCOPES[race.scope]}, {lines}"


def _what_it_does(side: Side) -> str:
    access = side.access
    verb = "writes" if access.write else "reads"
    if access.atomic:
        verb = f"atomically {verb}"
    if access.thread is not None:
        verb = f"thread {access.thread} {verb}"
    lane = side.step.lane
    if lane.pipe is COPY:
        return with_iteration(f"{verb} {access.region} in a copy that {lane.core} starts", access)
    return with_iteration(f"{verb} {access.region} on {lane}", access)


def _why_unordered(race: Race) -> str:
    """The clock entry that leaves the two unordered."""
    if race.scope == "threads":
        return "The threads of one instruction run in any order."
    if race.scope in ("warp", "cross_warp"):
        return warp_words.why_unordered(race)
    first = race.first.step
    name = first.lane.pipe if race.scope in ("pipe", "core") else str(first.lane)
    finished = race.second.clock.finished(first.lane)
    text = (
        f"The first access is instruction {first.position:,} of {name}. When the second starts, "
        f"{name} is only sure to have finished {counted(finished, 'instruction')}."
    )
    if race.scope == "pipe":
        text += " A pipe starts its instructions in order, but they may finish in any order."
    return text


def _both_clocks(race: Race, found: Results) -> str:
    if race.scope == "threads":
        return ""
    cores = race.first.step.lane.core, race.second.step.lane.core

    def shown(side: Side) -> str:
        counts = [f"{name}: {count}" for name, count in entries(side, cores, found).items()]
        return "{" + ", ".join(counts) + "}"

    return f"{shown(race.first)} as the first starts, {shown(race.second)} as the second starts"


def entries(side: Side, cores: Iterable[Core], found: Results) -> dict[str, int]:
    """An access's clock, for the lanes of these cores, without its zeros."""
    cores = list(dict.fromkeys(cores))
    counts = {}
    for core in cores:
        for lane in found.program.lanes[core].values():
            if finished := side.clock.finished(lane):
                name = str(lane) if len(cores) > 1 or core.kind == "warp" else str(lane.pipe)
                counts[name] = finished
    return counts


# Deadlocks


def _of_deadlock(found: Results, adviser: Adviser) -> Diagnostic:
    """Who waits for whom. Cores that are blocked alike share a label."""
    alike: dict[object, list[Stall]] = defaultdict(list)
    for stall in found.deadlock:
        alike[stall.line, stall.take.lane.pipe, stall.post is None].append(stall)
    labels = []
    for stall, *others in list(alike.values())[:STALLS_SHOWN]:
        who = with_iteration(str(stall.take.lane), stall.take.instruction)
        text = f"{who}: waits for {waits_for(stall)}"
        if others:
            noun = "other warp" if found.program.has_warps else "other core"
            text += f" (likewise on {counted(len(others), noun)})"
        labels += _labels(found.program, stall.take.instruction, text)
    return Diagnostic(
        severity="error",
        line=labels[0].line,
        title=f"deadlock, with {counted(len(found.deadlock), 'wait')} blocked for ever",
        labels=labels,
        why=_why_blocked(deadlocks.cycle(found.deadlock)),
        advise=adviser.for_deadlock,
    )


def _why_blocked(cycle: list[Stall]) -> str:
    if not cycle:
        return "A wait whose signal never comes blocks for ever, and so does all that is behind it."
    first, *others = [f"{stall.take.lane} (line {stall.line})" for stall in cycle[:STALLS_SHOWN]]
    if len(cycle) > STALLS_SHOWN:
        others.append(f"{len(cycle) - STALLS_SHOWN} more in turn")
    others.append(str(cycle[0].take.lane) if len(cycle) > 1 else "itself")
    return f"A circle of waits: {first} waits for {', which waits for '.join(others)}."


def waits_for(stall: Stall) -> str:
    """What one blocked take needs."""
    if stall.take.lane.core.kind == "warp":
        return warp_words.waits_for(stall)
    if stall.take.missing or not stall.post:
        return stall.take.missing
    return f"the signal of {place(stall.post.instruction)}, which is held up in {stall.behind}"


# Ambiguous phases


def _of_doubt(doubt: Doubt, program: Program, adviser: Adviser) -> Diagnostic:
    """A wait or an arrival whose phase depends on timing, with the arrival that upsets it."""
    words = warp_words.of_doubt(doubt)
    labels = []
    for step, text in (doubt.step, words.what_it_does), (doubt.rival, words.what_the_rival_does):
        labels += _labels(program, step.instruction, with_iteration(text, step.instruction))
    return Diagnostic(
        severity="error",
        line=doubt.line,
        title=f"{words.title} [ambiguous]",
        labels=labels,
        why=words.why,
        advise=lambda: adviser.for_doubt(doubt),
    )


# Warnings


def _of_warning(warning: Caution, program: Program, adviser: Adviser) -> Diagnostic:
    """A warning, with the instruction that it clashes with."""
    instruction, other = warning.instruction, warning.other
    labels = []
    if other:
        role = "the one before"
        if warning.name == "ambiguous":
            role = f"a set that can upset the pairing, on {other.core}"
        labels += _labels(program, other, with_iteration(role, other))
    where = with_iteration(f"on {instruction.core}", instruction)
    labels += _labels(program, instruction, where)
    title, why = _title_and_why(warning)
    return Diagnostic(
        severity="warning",
        line=warning.line,
        title=f"{title} [{warning.name}]",
        labels=labels,
        why=why,
        advise=lambda: adviser.for_warning(warning),
    )


def _title_and_why(warning: Caution) -> tuple[str, str]:
    instruction = warning.instruction
    match warning.name:
        case "unmatched":
            title = f"no wait matches {instruction}"
            why = "On hardware the flag stays set, and the next kernel's wait does not wait."
        case "double_set":
            title = f"{instruction} may set a flag that is still set"
            why = (
                "Nothing orders this set after the wait that clears the one before. "
                "A real flag may lose a set, which gives wrong results or a deadlock."
            )
        case "ambiguous":
            title = f"timing decides which set ends {instruction}"
            why = (
                "The checker pairs this wait with one set, but nothing forces that pairing. "
                "At other speeds the wait may end too early, or never."
            )
        case "redundant":
            title = f"{instruction} comes twice in a row"
            why = (
                f"No access or other flag comes between the two on {instruction.pipe}, "
                "so one set and one wait order as much as two."
            )
        case _:
            register, _value = instruction.operands
            title = f"{register} is not at its default when {instruction.core} ends"
            why = "The next kernel on this core starts with the registers as this one leaves them."
    return title, why
