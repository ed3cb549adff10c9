"""The pictures of chapter 8's panels, each under its panel's name."""

from typing import Any

import altair as alt

from labcore.overlap.views.bucket_rows import Size
from labcore.overlap.views.job_rows import Last
from labcore.overlap.views.straggler_rows import Growth
from labcore.overlap.views.stream_rows import Arrow
from labcore.panel import drawing
from labcore.panel.drawing import (
    DASHED,
    Margin,
    Picture,
    beside,
    between,
    by_role,
    down,
    expr,
    rows,
    time_axis,
)
from labcore.panel.palette import INK, ROLES

TIME = "Time (ms)"

# These axes hold still, and end a little past the most that the sliders can give.
MOST_EXPOSED = 48
LONGEST_STEP = 22

ANGLE = (
    "90 + 180 / PI * atan2(scale('y', datum.to_level) - scale('y', datum.from_level),"
    " scale('x', datum.to_time) - scale('x', datum.from_time))"
)
"""Of an arrow on the screen, in degrees, clockwise from straight up."""
HEAD = "M0,0L0.8,1.8L-0.8,1.8Z"
"""An arrow's head, with its tip at the arrow's end."""


def _lines(name: str, **look: Any) -> Any:
    lines = rows(name, Arrow).mark_rule(strokeWidth=2, **look)
    return lines.encode(
        time_axis("time", TIME), down("level"), by_role(), x2="to_time:Q", y2="to_level:Q"
    )


def _arrows() -> list[Any]:
    heads = (
        rows("arrows", Arrow)
        .transform_calculate(from_time="datum.time", from_level="datum.level")
        .mark_point(shape=HEAD, angle=expr(ANGLE), filled=True, opacity=1, size=110)
        .encode(time_axis("to_time", TIME), down("to_level"), by_role())
    )
    return [_lines("arrows"), heads]


def _streams(description: str, *over: Any) -> Picture:
    chart = drawing.timeline(*over, title=TIME)
    return Picture(chart, description, height="depth * 34", margin=Margin(left=62))


def copy_and_compute() -> list[Picture]:
    description = "Timeline of a copy stream and a compute stream, and of the critical path"
    return [_streams(description, *_arrows())]


def missing_event() -> list[Picture]:
    description = "Timeline of two streams, with arrows for events and dashed lines for data races"
    return [_streams(description, _lines("races", strokeDash=DASHED), *_arrows())]


def buckets() -> list[Picture]:
    size = alt.X("bucket:O", title="Bucket size (MB)", axis=alt.Axis(labelAngle=0))
    exposed = alt.Y(
        "exposed:Q", scale=between(0, MOST_EXPOSED), title="Exposed (ms)", axis={"tickCount": 4}
    )
    sizes = rows("sizes", Size).encode(size, exposed)
    columns = sizes.mark_bar(cursor="pointer").encode(by_role())
    labels = sizes.mark_text(dy=-8).encode(text="label:N")
    by_size = Picture(
        alt.layer(columns, labels),
        description="The exposed communication for each bucket size",
        height=130,
        margin=Margin(left=62),
    )
    return [_streams("Timeline of the backward pass and of the all-reduces"), by_size]


def straggler() -> list[Picture]:
    step = Picture(
        drawing.timeline(title=TIME),
        description="Timeline of one step: each rank computes, waits and sends",
        height=200,
        margin=Margin(left=62),
        half=True,
    )
    ranks = alt.X(
        "ranks:Q",
        scale=between(1, 256, type="log", base=2),
        axis=alt.Axis(title="Ranks", values=[1, 4, 16, 64, 256]),
    )
    length = alt.Y(
        "step:Q", scale=between(10, LONGEST_STEP), title="Median step (ms)", axis={"tickCount": 5}
    )
    curve = rows("growth", Growth).mark_line(color=ROLES["model"], strokeWidth=2.5)
    chosen = rows("chosen", Growth)
    point = chosen.mark_circle(color=INK, opacity=1, size=90)
    label = chosen.mark_text(**beside(left_if="datum.ranks > 32"), dy=-14, fontWeight=600)
    growth = Picture(
        alt.layer(curve, point, label.encode(text="label:N")).encode(ranks, length),
        description="The median step against the number of ranks",
        height=200,
        margin=Margin(left=44),
        half=True,
    )
    return [step, growth]


def your_ranks() -> list[Picture]:
    triangles = rows("lasts", Last).mark_point(
        shape="triangle-right", filled=True, opacity=1, size=100, xOffset=-6, color=INK
    )
    picture = Picture(
        drawing.timeline(triangles.encode(time_axis("time"), down("level"), tooltip="tip:N")),
        description="Timeline of each rank's computation, waits and communication",
        height="depth * 27",
        margin=Margin(left=62),
        brush="span",
    )
    return [picture]
