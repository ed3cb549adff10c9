"""What `labcore races --json` prints."""

from labcore.races.checker import report
from labcore.races.checker.conflicts import Race, Side
from labcore.races.checker.deadlocks import Stall
from labcore.races.checker.doubts import Doubt
from labcore.races.checker.findings import Findings
from labcore.races.model.instructions import Access, Instruction
from labcore.races.model.program import Lane, Step
from labcore.races.stepping.machine import Move
from labcore.races.stepping.showing import Schedules
from labcore.races.sweep import Sweep

MOST_SPANS = 16  # of one race's bytes

Json = dict[str, object]


def findings_json(sweep: Sweep) -> Json:
    """The findings of the one size, or of the worst, with a line about each of the others."""
    findings = sweep.worst
    schedules = Schedules(findings)
    races = []
    for race, advice in zip(findings.races, report.help_for_races(findings), strict=True):
        races.append(_race(race, findings) | {"help": advice} | _schedule(schedules.race(race)))
    data: Json = {
        "instructions": len(findings.program.instructions),
        "cores": len(findings.program.cores),
        "complete": findings.complete,
        "races": races,
        "deadlock": [_stall(stall) for stall in findings.deadlock],
        "cycle": [{"line": stall.line, **_lane(stall.take.lane)} for stall in findings.cycle],
        "ambiguous": [
            _doubt(doubt) | _schedule(schedules.doubt(doubt)) for doubt in findings.ambiguous
        ],
        "warnings": [{"name": warning.name, "line": warning.line} for warning in findings.warnings],
    }
    if sweep.has_ranges:
        data["set"] = sweep.worst_size.constants
        data["sizes"] = [
            {"set": size.constants, "clean": size.clean, **size.counts} for size in sweep.sizes
        ]
    return data


def _race(race: Race, findings: Findings) -> Json:
    return {
        "scope": race.scope,
        "lines": race.lines,
        "kind": race.kind,
        "bytes": {"space": race.bytes.space, "spans": race.bytes.spans[:MOST_SPANS]},
        "first": _side(race.first, race, findings),
        "second": _side(race.second, race, findings),
    }


def _side(side: Side, race: Race, findings: Findings) -> Json:
    cores = race.first.step.lane.core, race.second.step.lane.core
    return {
        **_lane(side.step.lane),
        **_where(side.access),
        "instruction": side.step.instruction.order,
        "thread": side.access.thread,
        "step": side.step.position,
        "clock": report.entries(side, cores, findings),
    }


def _stall(stall: Stall) -> Json:
    return _step(stall.take) | {"waits_for": report.waits_for(stall)}


def _doubt(doubt: Doubt) -> Json:
    return _step(doubt.step) | {
        "kind": "wait" if doubt.is_wait else "arrival",
        "barrier": doubt.barrier.name,
        "phase": doubt.phase,
        "rival": _step(doubt.rival),
    }


def _schedule(moves: list[Move] | None) -> Json:
    return {"schedule": None if moves is None else [_move(move) for move in moves]}


def _move(move: Move) -> Json:
    instruction = move.instruction
    return {
        "action": move.action,
        **_lane(move.lane),
        "line": instruction.line,
        "iteration": instruction.iteration,
        "instruction": instruction.order,
        "thread": move.thread,
    }


def _step(step: Step) -> Json:
    return {"line": step.instruction.line, **_lane(step.lane), **_where(step.instruction)}


def _where(subject: Instruction | Access) -> Json:
    return {"iteration": subject.iteration, "callers": [call.value for call in subject.calls]}


def _lane(lane: Lane) -> Json:
    return {"core": str(lane.core), "pipe": lane.pipe}
