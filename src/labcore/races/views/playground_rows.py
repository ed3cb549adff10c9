"""The playground's frame: any kernel's findings, on its lines and in words, and one timed run."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from labcore.panel import Code, Frame, Note
from labcore.races.checker.findings import Findings, check
from labcore.races.checker.report import summary
from labcore.races.language.recorder import Recorder
from labcore.races.language.warps.recorder import WARP_INSTRUCTIONS
from labcore.races.model.machine import ALL, PIPES, SMEM, SPACES
from labcore.races.model.program import Program
from labcore.races.timing import Schedule, WrongRead, timed
from labcore.races.views import sentences
from labcore.races.views.moves.show_me import with_show_me
from labcore.races.views.pipe_rows import MOST_CORES
from labcore.races.views.schedule_rows import ScheduleStack
from labcore.races.wording import wrong_read
from labcore.text import counted

# These limits let the panel answer each key press at once.
MOST_CHARACTERS = 20_000
MOST_INSTRUCTIONS = 5_000
MOST_RACES = 200  # that are looked for
MOST_BARS = 90
MOST_SPANS = 20_000  # of all the accesses, in a kernel that is timed

KEYWORDS = (*PIPES, ALL, *SPACES, *Recorder.INSTRUCTIONS, "core", "simt", "thread")
WARP_KEYWORDS = (SMEM, *WARP_INSTRUCTIONS, "warp", "mbarrier")


def kernel_editor(label: str, kernel: str) -> Code:
    """A control for typing a kernel, which starts with this one. An edit closes Show me."""
    keywords = KEYWORDS + WARP_KEYWORDS
    return Code(
        label, value=kernel, keywords=keywords, limit=MOST_CHARACTERS, resets=("shown", "move")
    )


@lru_cache(maxsize=1)  # so that moving a slider does not check the kernel again
def _checked(kernel: str) -> Findings:
    return check(kernel, limit=MOST_INSTRUCTIONS, max_races=MOST_RACES)


def playground_frame(
    editor: Code, kernel: str, speeds: Mapping[str, float], shown: int, move: int
) -> Frame:
    """What to show for the text in this editor."""
    findings = _checked(kernel)
    notes = sentences.first_finding(findings)
    stack = ScheduleStack(most_bars=MOST_BARS)
    spans = _count_spans(findings.program)
    if spans > MOST_SPANS:
        notes.append(Note("It has too many regions to time."))
    else:
        run = timed(findings, speeds)
        wrong_reads = _reads_spoilt_by_races(findings, run)
        stack.add_run(run, wrong_reads=wrong_reads)
        if spans > 0:
            notes.append(Note(_about_the_run(run, wrong_reads, drawn_until=stack.end)))
    frame = Frame(
        summary(findings),
        stack.data(),
        stack.params(0, stack.end),
        notes=notes,
        controls={"kernel": replace(editor, marks=sentences.finding_marks(findings))},
        verdict=sentences.verdict(findings),
    )
    return with_show_me(frame, findings if spans <= MOST_SPANS else None, shown, move)


def _count_spans(program: Program) -> int:
    return sum(
        len(access.region.spans)
        for instruction in program.instructions
        for access in instruction.accesses
    )


def _reads_spoilt_by_races(findings: Findings, run: Schedule) -> list[WrongRead]:
    """The wrong reads on lines that race.

    Other reads may differ from the written order and still be right, since one core's code has to
    be written above another's even if it is meant to run later.
    """
    if not findings.races:
        return []
    racing_lines = {line for race in findings.races for line in race.lines}
    return [(real, right) for real, right in run.wrong_reads if real.access.line in racing_lines]


def _about_the_run(run: Schedule, wrong_reads: list[WrongRead], drawn_until: float) -> str:
    verb = "takes" if run.finished else "hangs after"
    text = f"At these speeds it {verb} {counted(run.length, 'cycle')}"
    limits = []
    if drawn_until < run.length:
        limits.append(f"the first {drawn_until:,}")
    if len(run.program.cores) > MOST_CORES:
        limits.append(f"only {MOST_CORES} {'warps' if run.program.has_warps else 'cores'}")
    if limits:
        text += f"; the picture has {' and '.join(limits)}"
    text += "."
    if wrong_reads:
        real, right = wrong_reads[0]
        text += f" {wrong_read(run.program, real, right)}"
    return text
