"""The pictures of chapter 4's panels and commands."""

from typing import Any

import altair as alt

from labcore.panel import drawing
from labcore.panel.drawing import (
    SOLID,
    Margin,
    Picture,
    across,
    by_role,
    caption,
    down,
    expr,
    rows,
    time_axis,
)
from labcore.panel.palette import INK, ON_FILL, ROLES
from labcore.races.views.board_rows import BOARD_WIDTH, Arrow, Box, Word
from labcore.races.views.pipe_rows import Link

FAULT_DASHES = [4, 3]
ARROWHEAD = "M0,0 L-0.9,2 L0.9,2 Z"  # an SVG path that points up, with its tip at the origin


def schedule() -> list[Picture]:
    """The rows of schedule_rows.py or tile_rows.py."""
    picture = Picture(
        _pipe_timeline("Time (cycles)"),
        description="When each pipe works and when it waits, in one timed run",
        height="depth * (depth > 8 ? 24 : 36)",
        margin=Margin(left=80),
    )
    return [picture]


def scene() -> list[Picture]:
    """The rows of moves/machine_rows.py."""
    description = "Who can move, the copies in flight, and what the buffers and barriers hold"
    return [_board(description, row_height=24, left_margin=86)]


def schedule_or_scene() -> list[Picture]:
    """A timed run; or, after Show me, a scene. A frame has rows for only one of them."""
    return [*schedule(), *scene()]


def kernel() -> list[Picture]:
    """The rows of plot_rows.py. A saved picture has no page around it, so it has captions."""
    key = "Bars are accesses, by line. Solid lines join signals to waits. Dashes are findings."
    overhang = 42  # pixels by which the captions reach into the left margin
    left = {"x": -overhang, "align": "left"}
    chart = _pipe_timeline(
        "Logical time (one access lasts 1)",
        caption(expr("caption"), y=-51, fontWeight=600, **left),
        caption(expr("listed"), y=-34, limit=expr(f"width + {overhang}"), **left),
        caption(key, y=-17, **left),
    )
    picture = Picture(
        chart,
        description="Each pipe's accesses, the synchronisation between them, and the races",
        height="depth * 40",
        margin=Margin(left=54, top=65),
    )
    return [picture]


def machine() -> list[Picture]:
    """The rows of replay_rows.py."""
    description = "The scalar unit, and a column for each pipe, with its queue and its flags"
    return [_board(description, row_height=21, left_margin=48)]


def replay() -> list[Picture]:
    """The rows of replay_rows.py, and those of buffer_rows.py."""
    buffer = Picture(
        drawing.timeline(title="UB (bytes)"),
        description="A map of the buffer: which pipe reads and writes which bytes, and the races",
        height="depth * 24",
        margin=Margin(left=80),
    )
    return [*machine(), buffer]


def switches() -> list[Picture]:
    """The rows of order_rows.py."""
    description = "Each iteration's load, compute and store, with flags and races between"
    return [_board(description, row_height=23, left_margin=30)]


def _pipe_timeline(title: str, *over: alt.Chart) -> Any:
    """The rows of a PipeStack: its lanes, with solid and dashed lines between them."""

    def lines(name: str) -> alt.Chart:
        return rows(name, Link).encode(
            time_axis("time", title), down("at"), x2="to_time:Q", y2="to_at:Q"
        )

    ends_of_syncs = rows("syncs", Link).encode(time_axis("to_time", title), down("to_at"))
    return drawing.timeline(
        lines("syncs").mark_rule(color=ROLES["queue"], strokeWidth=1.5),
        ends_of_syncs.mark_circle(color=ROLES["queue"], opacity=1, size=30),
        lines("faults").mark_rule(color=ROLES["alert"], strokeWidth=2, strokeDash=FAULT_DASHES),
        *over,
        title=title,
    )


# The boards


def _board(description: str, *, row_height: int, left_margin: int) -> Picture:
    """The rows of board_rows.py. The frame's param `rows` says how deep the board is."""
    return Picture(
        alt.layer(*_arrows(), *_boxes(), _words()),
        description,
        height=f"rows * {row_height}",
        margin=Margin(left=left_margin, top=4, right=2, bottom=6),
        half=True,
    )


def _on_board(x_field: str, y_field: str) -> tuple[alt.X, alt.Y]:
    return across(x_field, BOARD_WIDTH), down(y_field, "rows")


def _arrows() -> list[alt.Chart]:
    lines = rows("arrows", Arrow).mark_rule(
        strokeWidth=2, strokeDash=expr(f"datum.role == 'alert' ? {FAULT_DASHES} : {SOLID}")
    )
    pixels_across = "scale('x', datum.to_x) - scale('x', datum.x)"
    pixels_down = "scale('y', datum.to_y) - scale('y', datum.y)"
    heads = (
        rows("arrows", Arrow)
        .transform_filter("datum.role != 'alert'")
        .mark_point(
            shape=ARROWHEAD,
            filled=True,
            opacity=1,
            size=70,
            angle=expr(f"90 + atan2({pixels_down}, {pixels_across}) * 180 / PI"),
        )
    )
    return [
        lines.encode(*_on_board("x", "y"), by_role(), x2="to_x:Q", y2="to_y:Q"),
        heads.encode(*_on_board("to_x", "to_y"), by_role()),
    ]


def _boxes() -> list[alt.Chart]:
    boxes = rows("boxes", Box).mark_rect(
        cornerRadius=3,
        fillOpacity=expr("datum.faint ? 0.25 : 1"),
        stroke=INK,
        strokeWidth=expr("datum.ringed ? 2 : 0"),
    )
    labels = (
        rows("boxes", Box)
        .transform_calculate(x="(datum.left + datum.right) / 2", y="(datum.top + datum.bottom) / 2")
        .mark_text(fontSize=11, color=expr(f"datum.faint ? '{INK}' : '{ON_FILL}'"))
    )
    return [
        boxes.encode(
            *_on_board("left", "top"), by_role(), x2="right:Q", y2="bottom:Q", tooltip="tip:N"
        ),
        labels.encode(*_on_board("x", "y"), text="label:N", tooltip="tip:N"),
    ]


def _words() -> Any:
    """A word with no `x` goes in the left margin."""
    words = (
        rows("words", Word)
        .transform_calculate(middle="datum.x || 0")
        .mark_text(
            align=expr("datum.x ? 'center' : 'right'"),
            dx=expr("datum.x ? 0 : -2"),
            fontSize=11,
            fontWeight=expr("datum.bold ? 700 : 400"),
        )
    )
    return words.encode(*_on_board("middle", "y"), text="text:N")
