"""Chapter 4's task: a kernel with one flag in the wrong place, and one input that is not doubled.

Each kernel has two loads, two computes and two stores. Which compute reads which input, and every
name, address and flag id, is the student's own. So neither a classmate's kernel nor one of the
book's solutions does the same work.
"""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from labcore.marking.work import TASK_MARKS, Kernel, Task
from labcore.races import check, timed
from labcore.races.kernels import TILE
from labcore.races.puzzles.puzzle import TRIPS
from labcore.races.puzzles.repairing import Repair

ROOM = 8 * TILE  # two halves for each of four buffers
MARKS_IF_CORRECT = 3
MARKS_IF_NO_SLOWER = 7
LEAST_GAIN = 1.1
"""Doubling the last buffer makes the kernel at least this many times as fast."""

INPUTS_READ = [([1], [0]), ([0, 1], [0]), ([0, 1], [1]), ([0], [0, 1]), ([1], [0, 1])]
"""Which inputs the first compute reads, and which the second. The second also reads the first's."""


class Buffer(NamedTuple):
    """Some bytes of UB, which one pipe fills and another empties."""

    name: str
    filler: str
    emptier: str
    first_id: int  # of its flags
    in_gm: int  # where its tiles come from, or go to
    halves: int = 2

    @property
    def half(self) -> str:
        """The half that this iteration uses, as the kernel writes it."""
        return f"{self.name}[half]" if self.halves == 2 else self.name

    @property
    def tile(self) -> str:
        return f"GM[{self.in_gm} + at : {self.in_gm + TILE} + at]"

    def flag(self, verb: str, state: str) -> str:
        """The line that sets, or waits for, its flag "full" or "empty"."""
        pipes = [self.filler, self.emptier] if state == "full" else [self.emptier, self.filler]
        if self.halves == 1:
            flag_id = str(self.first_id)
        else:
            flag_id = f"{self.first_id} + half" if self.first_id else "half"
        return f"{verb}_flag({', '.join(pipes)}, {flag_id})"


class Step(NamedTuple):
    """An instruction of the loop, with the flags that it waits for and sets."""

    instruction: str
    waits: Sequence[str]
    sets: Sequence[str]


class Bug(NamedTuple):
    """A flag's line that stands on the wrong side of its instruction."""

    line: str
    instruction: str


def _random_buffers(dice: Random) -> list[Buffer]:
    """Two inputs, and then two outputs."""
    names = dice.sample("bcdepqr", 2) + dice.sample("uvwxyz", 2)
    pipes = [("MTE2", "V")] * 2 + [("V", "MTE3")] * 2
    first_ids = dice.sample([0, 2, 4, 6], 2) + dice.sample([0, 2, 4, 6], 2)
    addresses = dice.sample(range(4096, 1_000_000, 4096), 4)
    return [
        Buffer(name, filler, emptier, first_id, address)
        for name, (filler, emptier), first_id, address in zip(
            names, pipes, first_ids, addresses, strict=True
        )
    ]


def _steps(buffers: Sequence[Buffer], inputs_read: Sequence[Sequence[int]]) -> list[Step]:
    inputs, outputs = buffers[:2], buffers[2:]
    steps = []
    for buffer in inputs:
        load = f"MTE2(read={buffer.tile}, write={buffer.half})"
        steps.append(Step(load, [buffer.flag("wait", "empty")], [buffer.flag("set", "full")]))

    first_reads = [inputs[place] for place in inputs_read[0]]
    second_reads = [inputs[place] for place in inputs_read[1]]
    only_first_reads = [buffer for buffer in first_reads if buffer not in second_reads]
    only_second_reads = [buffer for buffer in second_reads if buffer not in first_reads]
    steps += [
        _compute(first_reads, outputs[0], arriving=first_reads, done_with=only_first_reads),
        Step("pipe_barrier(V)", [], []),
        _compute(
            [outputs[0], *second_reads],
            outputs[1],
            arriving=only_second_reads,
            done_with=second_reads,
        ),
    ]

    for buffer in outputs:
        store = f"MTE3(read={buffer.half}, write={buffer.tile})"
        steps.append(Step(store, [buffer.flag("wait", "full")], [buffer.flag("set", "empty")]))
    return steps


def _compute(
    reads: Sequence[Buffer], output: Buffer, arriving: Sequence[Buffer], done_with: Sequence[Buffer]
) -> Step:
    return Step(
        f"V(read=[{', '.join(buffer.half for buffer in reads)}], write={output.half})",
        [*(buffer.flag("wait", "full") for buffer in arriving), output.flag("wait", "empty")],
        [*(buffer.flag("set", "empty") for buffer in done_with), output.flag("set", "full")],
    )


def _text(buffers: Sequence[Buffer], steps: Sequence[Step], bug: Bug | None = None) -> str:
    lines = [f"TRIPS = {TRIPS}"]
    address = 0
    for buffer in buffers:
        starts = range(address, address + buffer.halves * TILE, TILE)
        regions = ", ".join(f"UB[{start}:{start + TILE}]" for start in starts)
        lines.append(f"{buffer.name} = {f'[{regions}]' if buffer.halves == 2 else regions}")
        address += buffer.halves * TILE

    body = [line for step in steps for line in (*step.waits, step.instruction, *step.sets)]
    if bug:
        body.remove(bug.line)
        place = body.index(bug.instruction)
        body.insert(place + 1 if bug.line.startswith("wait") else place, bug.line)

    lines += _for_each_half(buffers, "set")
    lines += ["for i in range(TRIPS):", f"    at, half = {TILE} * i, i % 2"]
    lines += [f"    {line}" for line in body]
    lines += _for_each_half(buffers, "wait")
    return "\n".join(lines) + "\n"


def _for_each_half(buffers: Sequence[Buffer], verb: str) -> list[str]:
    """The prologue, which sets every empty flag, or the epilogue, which waits for them."""
    single = [buffer.flag(verb, "empty") for buffer in buffers if buffer.halves == 1]
    double = [f"    {buffer.flag(verb, 'empty')}" for buffer in buffers if buffer.halves == 2]
    return [*single, "for half in range(2):", *double]


def _bug(buffers: Sequence[Buffer], steps: Sequence[Step], single: Buffer, dice: Random) -> Bug:
    """A misplaced flag that makes a data race. Some make none, since another flag covers them."""
    singles_flags = [single.flag(v, state) for v in ("set", "wait") for state in ("full", "empty")]
    bugs = [
        Bug(line, step.instruction)
        for step in steps
        for line in (*step.waits, *step.sets)
        if line not in singles_flags
    ]
    dice.shuffle(bugs)
    return next(bug for bug in bugs if check(_text(buffers, steps, bug), {"TRIPS": 3}).races)


def task(dice: Random) -> Task:
    doubled = _random_buffers(dice)
    while True:  # until the input with one half really slows the kernel down
        inputs_read = dice.choice(INPUTS_READ)
        place = dice.randrange(2)
        load, compute, store = dice.choice([16, 32]), dice.choice([4, 8]), dice.choice([8, 16])
        speeds = {"MTE2": TILE // load, "V": TILE // compute, "MTE3": TILE // store}
        single = doubled[place]._replace(halves=1)
        buffers = [*doubled[:place], single, *doubled[place + 1 :]]
        steps = _steps(buffers, inputs_read)
        solution = _text(doubled, _steps(doubled, inputs_read))
        par = timed(solution, speeds).length
        unhurried = timed(_text(buffers, steps), speeds).length
        if unhurried >= LEAST_GAIN * par:
            break

    bug = _bug(buffers, steps, single, dice)
    side = "before" if bug.line.startswith("wait") else "after"
    return Task(
        title="Repair a kernel",
        story=[
            "The file kernel.txt holds a kernel. In each iteration it loads two tiles, computes "
            "two results and stores them. The kernel has a data race, and it is slower than it "
            "needs to be. Make it correct, and then make it fast.",
            'Paste the kernel into the panel "Playground", in chapter 4. Set the three sliders to '
            f"{load} cycles for MTE2, {compute} for V and {store} for MTE3. When you have "
            "finished, paste your kernel back into the file.",
            f"Your kernel must be correct for every TRIPS from 0 to {TRIPS}: no data race, no "
            "deadlock, and no warning about a flag. It must do the same work, so keep every load, "
            "compute and store, with the same data and the same addresses in GM. You may move, add "
            f"or remove flags and barriers. Buffers may lie anywhere in UB[0:{ROOM}]. Keep the "
            f"line TRIPS = {TRIPS}.",
            f"A correct kernel earns {MARKS_IF_CORRECT} marks. If its {TRIPS} iterations take at "
            f"most {unhurried:,} cycles, it earns {MARKS_IF_NO_SLOWER}. If they take at most "
            f"{par:,} cycles, which is par, it earns all {TASK_MARKS}.",
        ],
        files={},
        kernel=Kernel(
            start=_text(buffers, steps, bug),
            solution=solution,
            room=ROOM,
            speeds=speeds,
            unhurried=unhurried,
            working=f"In the loop, {bug.line} must come {side} {bug.instruction}. That removes the "
            f"data race. For par, give the buffer {single.name} two halves, each with its own "
            "flags.",
        ),
    )


def judge(kernel: Kernel, answer: str) -> tuple[int, str]:
    """The marks for a repair, by the rules of the book's puzzles, and the reason for them."""
    diff = [f"- {line}" for line in kernel.start.splitlines()]
    diff += [f"+ {line}" for line in kernel.solution.splitlines()]
    puzzle = Repair(
        name="task",
        title="Repair a kernel",
        kernel="\n".join(diff),
        room={"UB": range(kernel.room)},
        speeds=kernel.speeds,
        hints=[],
        lesson="",
    )
    grade = puzzle.grade(answer)
    reason = " ".join([grade.verdict.replace("Not yet:", "Not correct:"), *grade.details])
    if grade.solved:
        return TASK_MARKS, reason
    if grade.length is None:
        return 0, reason
    return MARKS_IF_NO_SLOWER if grade.length <= kernel.unhurried else MARKS_IF_CORRECT, reason
