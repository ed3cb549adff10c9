"""A job's traces as a frame: every rank on one timeline, with buttons to zoom."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from labcore.inputs import InputError
from labcore.overlap.ranks.arrivals import Collective
from labcore.overlap.ranks.clocks import shifts_for
from labcore.overlap.ranks.job import Job
from labcore.overlap.ranks.rank import Part, Rank
from labcore.overlap.views import job_sentences
from labcore.panel import Action, Frame, Note, Table
from labcore.panel.lanes import Bar, Stack, thinned
from labcore.panel.zoom import Window, Zoom
from labcore.text import duration, figure

MOST_RANKS = 16
"""A larger job shows the lowest rank, those that were most often last, and then the next lowest."""

MIDDLE = 0.45
"""Of a rank's lane. Computation is drawn above it, and communication below."""

KEY = (
    "Each rank has two rows. Above, in blue, its kernels compute. Below, they communicate: "
    "grey while they wait, and then pink. A triangle marks the rank that came last."
)
MOST_TRIANGLES = 200


class Last(NamedTuple):
    """Where a rank arrived last at a collective."""

    time: float
    level: float
    tip: str


def job_frame(job: Job, *, aligned: bool, start: float | None, end: float | None) -> Frame:
    """The analysis of a job, and a picture of a range of it. Time 0 is the first kernel's start."""
    ranks = _ranks_to_show(job)
    shifts = job.shifts if aligned else shifts_for(job.by_number, offsets={})
    first = min(rank.start + shifts[rank.number] for rank in ranks)
    shifts = {number: shift - first for number, shift in shifts.items()}
    last = max(rank.end + shifts[rank.number] for rank in ranks)
    zoom = _zoom(Window(0, max(math.ceil(last), 1)), start, end)

    stack = Stack()
    lasts = []
    collectives = _collectives_by_part(job, ranks)
    for rank in ranks:
        lane = stack.lane(f"Rank {rank.number}", gap=0.2)
        shift = shifts[rank.number]
        communication = list(_communication(rank, collectives, shift))
        layers = [list(_computation(rank, shift))]
        # Bars of different colours are thinned apart, so that each keeps its colour.
        for role in ("neutral", "queue", "alert"):
            layers.append([bar for bar in communication if bar.role == role])
        for bars in layers:
            stack.fill(lane, thinned(bars, zoom.shown.start, zoom.shown.end))
        for bar in communication:
            if bar.role == "alert" and zoom.shown.start <= bar.start <= zoom.shown.end:
                lasts.append(Last(bar.start, level=lane.top + (1 + MIDDLE) / 2, tip=bar.tip))

    texts = [job_sentences.cause(job), KEY, *job_sentences.notes(job)]
    tables = [
        _longest_waits(job, shifts, zoom),
        job_sentences.times_table(job, ranks),
        job_sentences.clocks_table(job, ranks),
    ]
    return Frame(
        job_sentences.verdict(job),
        data={**stack.data(), "lasts": lasts if len(lasts) <= MOST_TRIANGLES else []},
        params=stack.params(zoom.shown.start, zoom.shown.end),
        notes=[*job_sentences.warnings(job), *(Note(text) for text in texts if text)],
        tables=[table for table in tables if table.rows],
        actions=[zoom.zoom_in(), zoom.zoom_out(), zoom.earlier(), zoom.later(), zoom.show_all()],
    )


def _ranks_to_show(job: Job) -> list[Rank]:
    late = [number for number, _times in job.last_to_arrive.most_common(MOST_RANKS // 2)]
    late += [collective.last[0] for collective in job.longest_waits]
    suspect = [] if job.suspect is None else [job.suspect]
    in_order = dict.fromkeys([job.ranks[0].number, *suspect, *late, *job.by_number])
    return [job.by_number[number] for number in sorted(list(in_order)[:MOST_RANKS])]


def _zoom(whole: Window, start: float | None, end: float | None) -> Zoom:
    shown = Window(whole.start if start is None else start, whole.end if end is None else end)
    if shown.width <= 0:
        raise InputError(
            f"a range must end after it starts, not run from {figure(shown.start)} µs "
            f"to {figure(shown.end)} µs"
        )

    def as_span(window: Window) -> tuple[float | None, float | None]:
        return (None, None) if window == whole else (round(window.start), round(window.end))

    return Zoom(control="span", as_value=as_span, shown=shown, whole=whole, factor=3, narrowest=20)


def _collectives_by_part(job: Job, ranks: Sequence[Rank]) -> dict[tuple[int, Part], Collective]:
    shown = {rank.number for rank in ranks}
    return {
        (number, collective.match.parts[number]): collective
        for collective in job.collectives
        for number in shown.intersection(collective.match.parts)
    }


def _computation(rank: Rank, shift: float) -> Iterator[Bar]:
    starts, ends = rank.computing[::2], rank.computing[1::2]
    for start, end in zip(starts, ends, strict=True):
        yield Bar(start + shift, end + shift, top=0, bottom=MIDDLE, role="gpu", tip="computing")


def _communication(
    rank: Rank, collectives: Mapping[tuple[int, Part], Collective], shift: float
) -> Iterator[Bar]:
    for part in [*rank.earlier, *rank.parts]:
        start, end = part.start + shift, part.end + shift
        bar = Bar(start, end, top=MIDDLE, bottom=1, role="queue")
        collective = collectives.get((rank.number, part))
        if collective is None or not collective.last:
            yield bar._replace(tip=f"{part.label.kind}: {duration(part.duration)}")
            continue
        name = collective.match.name
        wait = collective.waits[rank.number]
        if wait == 0:
            yield bar._replace(role="alert", label="last", tip=f"{name}: this rank came last")
            continue
        tip = f"{name}: waits {duration(wait)} for rank {collective.last[0]}"
        yield bar._replace(end=start + wait, role="neutral", label="wait", tip=tip)
        yield bar._replace(start=start + wait, tip=tip)


def _longest_waits(job: Job, shifts: Mapping[int, float], zoom: Zoom) -> Table:
    """The table of the longest waits, with a button in each row that zooms to it."""
    table = job_sentences.waits_table(job)
    rows: list[list[str | Action]] = []
    for row, collective in zip(table.rows, job.longest_waits, strict=True):
        last = collective.last[0]
        part = collective.match.parts[last]
        around = Window(
            part.start + shifts[last] - collective.longest_wait, part.end + shifts[last]
        )
        name, *others = row
        unbroken = str(name).replace("-", "\N{NON-BREAKING HYPHEN}").replace(" ", "\xa0", 1)
        rows.append([unbroken, *others, zoom.around("Zoom", around, times=1.5)])
    return table._replace(columns=[*table.columns, "See"], rows=rows)
