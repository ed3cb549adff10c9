"""Guesses at the fix for a finding in a warp kernel, the best first."""

import ast
from collections.abc import Iterator

from labcore.races.checker.advice import edits
from labcore.races.checker.advice.edits import Fix, after, before, call, put
from labcore.races.checker.advice.outline import Outline
from labcore.races.checker.conflicts import Race
from labcore.races.checker.deadlocks import Stall
from labcore.races.checker.doubts import Doubt
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import COPY
from labcore.races.model.program import Program, Step

GROUPS_TRIED = 2  # how many smaller numbers are tried in a wait_group, apart from 0


def race_fixes(race: Race, program: Program, outline: Outline) -> Iterator[Fix]:
    """First the kernel's own waits and arrivals are corrected, and then new ones are added."""
    first, second = race.first.step, race.second.step
    yield from _early_arrival(first, program, outline)
    yield from _late_wait(second, program, outline)
    before_second = before(outline.at(second.instruction.line))
    meeting = ["syncthreads()"] if race.scope == "cross_warp" else []
    # A real copy that arrives at a barrier is in no group, so no advice may rest on its group.
    is_in_groups = first.lane.pipe is COPY and first.lane.barrier is None
    if first.lane.barrier is not None:
        yield Fix([put(before_second, call("wait_parity", [first.lane.barrier.name, 0]))])
    if is_in_groups:
        yield from _fewer_groups(first, second, program, outline)
        if not _is_committed_in_time(first, program):
            commit = put(after(outline.at(first.instruction.line)), "commit_group()")
            yield Fix([commit], "wait_group covers only the copies that have been committed.")
    if meeting:
        yield Fix([put(before_second, *meeting)])
        yield Fix([put(after(outline.at(first.instruction.line)), *meeting)])
    if is_in_groups:
        yield Fix([put(before_second, "wait_group(0)", *meeting)])
        yield Fix([put(before_second, "commit_group()", "wait_group(0)", *meeting)])


def _nearest(program: Program, step: Step, name: str, *, later: bool) -> Instruction | None:
    """The next or the previous instruction of this name on the step's warp."""
    order = step.instruction.order
    before_it, after_it = program.instructions[:order], program.instructions[order + 1 :]
    for other in after_it if later else reversed(before_it):
        if other.name == name and other.core == step.lane.core:
            return other
    return None


def _is_committed_in_time(copy: Step, program: Program) -> bool:
    """Whether a copy is in a group by the time of its warp's next wait_group."""
    commit = _nearest(program, copy, "commit_group", later=True)
    wait = _nearest(program, copy, "wait_group", later=True)
    return commit is not None and (wait is None or commit.order < wait.order)


def _early_arrival(first: Step, program: Program, outline: Outline) -> Iterator[Fix]:
    arrival = _nearest(program, first, "arrive", later=False)
    if arrival and arrival.line < first.instruction.line and outline.at(arrival.line).call:
        gap = after(outline.at(first.instruction.line))
        reason = "An arrival tells only of what its warp has already done."
        yield Fix(edits.moved(outline, outline.at(arrival.line), gap), reason)


def _late_wait(second: Step, program: Program, outline: Outline) -> Iterator[Fix]:
    line = second.instruction.line
    for name in ("wait_parity", "wait_group"):
        wait = _nearest(program, second, name, later=True)
        if wait and wait.line > line and outline.at(wait.line).call:
            reason = f"The wait on line {wait.line} comes too late."
            yield Fix(edits.moved(outline, outline.at(wait.line), before(outline.at(line))), reason)
    wait = _nearest(program, second, "wait_group", later=False)
    meeting = _nearest(program, second, "syncthreads", later=False)
    if wait and meeting and meeting.line < wait.line and outline.at(wait.line).call:
        reason = "syncthreads() tells only of the copies that a warp has already waited for."
        gap = before(outline.at(meeting.line))
        yield Fix(edits.moved(outline, outline.at(wait.line), gap), reason)


def _fewer_groups(first: Step, second: Step, program: Program, outline: Outline) -> Iterator[Fix]:
    before_the_second = _nearest(program, second, "wait_group", later=False)
    after_the_copy = _nearest(program, first, "wait_group", later=True)
    wait = before_the_second or after_the_copy
    if wait is None or not outline.at(wait.line).call:
        return
    [newest] = wait.operands
    reason = f"{wait} lets the copy of line {first.instruction.line} stay in flight."
    for fewer in [*range(newest - 1, 0, -1)[:GROUPS_TRIED], 0]:
        yield Fix([edits.replaced(outline.at(wait.line), call("wait_group", [fewer]))], reason)


def deadlock_fixes(deadlock: list[Stall], outline: Outline) -> Iterator[Fix]:
    """A wait that has the other parity."""
    for stall in deadlock:
        yield from _other_parity(stall.take.instruction, outline)


def doubt_fixes(doubt: Doubt, program: Program, outline: Outline) -> Iterator[Fix]:
    """The wait itself, or one on the same barrier, may have the wrong parity."""
    waits = [doubt.step] if doubt.is_wait else program.barriers[doubt.barrier].takes[:1]
    for wait in waits:
        yield from _other_parity(wait.instruction, outline)
        yield from _parity_by_iteration(wait, program, outline)


def _other_parity(wait: Instruction, outline: Outline) -> Iterator[Fix]:
    statement = outline.at(wait.line)
    if wait.name == "wait_parity" and statement.call and len(statement.call.args) == 2:
        barrier, parity = statement.call.args
        other: ast.expr = ast.BinOp(ast.Constant(1), ast.Sub(), parity)
        if isinstance(parity, ast.Constant):
            other = ast.Constant(0 if parity.value else 1)
        text = call("wait_parity", [ast.unparse(barrier), ast.unparse(other)])
        yield Fix([edits.replaced(statement, text)], "The wait has the wrong parity.")


def _parity_by_iteration(wait: Step, program: Program, outline: Outline) -> Iterator[Fix]:
    """A loop that goes round a ring of n barriers finds each in a new phase every n iterations."""
    instruction = wait.instruction
    statement = outline.at(instruction.line)
    if not instruction.iteration or not statement.call or len(statement.call.args) != 2:
        return
    ring = [
        barrier
        for barrier, channel in program.barriers.items()
        if any(take.instruction.line == instruction.line for take in channel.takes)
    ]
    *_, counter = instruction.iteration
    lap = counter if len(ring) == 1 else f"{counter} // {len(ring)}"
    reason = "The parity must change each time that the loop comes back to a barrier."
    for parity in (f"{lap} % 2", f"({lap} + 1) % 2"):
        text = call("wait_parity", [ast.unparse(statement.call.args[0]), parity])
        yield Fix([edits.replaced(statement, text)], reason)


def order_needed(doubt: Doubt) -> str:
    """What to say when no edit has been seen to work."""
    if doubt.is_wait:
        return (
            f"Check the wait's parity. If it is right, make an arrival of phase {doubt.phase:,} "
            f"wait until {doubt.step.lane.core} is past line {doubt.line}."
        )
    return (
        f"Check the count of {doubt.barrier}. If it is right, make {doubt.step.lane.core} wait "
        f"until phase {doubt.phase - 1:,} is complete before it runs line {doubt.line}."
    )
