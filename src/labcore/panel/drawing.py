"""What a chapter's `charts` module builds its pictures from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import altair as alt

from labcore.panel.lanes import Bar, Lane, Mark
from labcore.panel.palette import INK, ON_FILL, ROLES

SOLID = [1, 0]
DASHED = [6, 4]
DOTTED = [2, 3]


class Margin(NamedTuple):
    """Pixels around the plot, for axes and labels. They are fixed, so that axes hold still."""

    left: int = 12
    top: int = 8
    right: int = 14
    bottom: int = 40


@dataclass(frozen=True)
class Picture:
    """One chart, single or layered. It takes the width that its host has to give."""

    chart: Any
    description: str  # what is drawn, for those who cannot see it; the reading says what it shows
    height: int | str  # pixels, or an expression over the frame's params
    margin: Margin = field(default_factory=Margin)
    half: bool = False  # share a row with another picture, where there is room
    drag: Mapping[str, str] = field(default_factory=dict)  # "x" or "y" -> the slider it moves
    brush: str | None = None  # the Span that a drag along x sets


def rows(name: str, row_type: type[Any] | None = None) -> alt.Chart:
    """A chart of the frame's rows of this name.

    With the rows' type, a NamedTuple, it is an error to read a field that they do not have.
    """
    if row_type is None:
        return alt.Chart(alt.NamedData(name))
    fields: Any = {"parse": dict.fromkeys(row_type._fields)}  # for fields.py to check
    return alt.Chart(alt.NamedData(name, format=fields))


def once() -> alt.Chart:
    """A chart of one empty row, for a mark that is drawn once and needs no data."""
    return alt.Chart({"values": [{}]})


def caption(text: Any, **look: Any) -> Any:
    """Words at a fixed place, which `look` gives in pixels. They may be an `expr`."""
    return once().mark_text(text=text, **look)


def expr(source: str) -> Any:
    """A Vega expression, which may use `datum`, `width`, `height` and the frame's params."""
    return alt.ExprRef(source)


def by_role(field: str = "role") -> alt.Color:
    """Colour each mark by the role that its row names."""
    scale = alt.Scale(domain=list(ROLES), range=list(ROLES.values()))
    return alt.Color(f"{field}:N", scale=scale, legend=None)


def between(low: float | str, high: float | str, **options: Any) -> alt.Scale:
    """A scale from exactly `low` to `high`. Each is a number, or an expression over the params."""
    follows_the_frame = isinstance(low, str) or isinstance(high, str)
    domain = expr(f"[{low}, {high}]") if follows_the_frame else [low, high]
    return alt.Scale(domain=domain, nice=False, zero=False, **options)


def across(field: str, width: float | str) -> alt.X:
    """A place from 0 at the left to `width` at the right, with no axis."""
    return alt.X(f"{field}:Q", scale=between(0, width), axis=None)


def down(field: str, depth: float | str = "depth") -> alt.Y:
    """A place from 0 at the top to `depth` at the bottom, with no axis."""
    return alt.Y(f"{field}:Q", scale=between(0, depth, reverse=True), axis=None)


def time_axis(field: str, title: str = "Time (µs)") -> alt.X:
    """Time along x, from the frame's param `start` to its param `end`."""
    # Large times have long labels, so they get fewer ticks.
    ticks = expr("max(width / (end > 1e4 ? 120 : 60), 2)")
    # A label within this many pixels of an end moves inwards, or the edge could cut it off.
    axis = alt.Axis(title=title, tickCount=ticks, labelFlush=12)
    return alt.X(f"{field}:Q", scale=between("start", "end"), axis=axis)


def beside(*, left_if: str, gap: int = 4) -> dict[str, Any]:
    """A label's look: to the right of its point, or to the left where this expression is true."""
    return {
        "align": expr(f"{left_if} ? 'right' : 'left'"),
        "dx": expr(f"{left_if} ? {-gap} : {gap}"),
    }


def legend_above(x: int = 0, y: int = -20, **options: Any) -> alt.Legend:
    """A legend in one row, in the margin over the plot."""
    return alt.Legend(
        title=None, orient="none", direction="horizontal", legendX=x, legendY=y, **options
    )


class LineStyle(NamedTuple):
    """A curve's colour, by its role, and its dashes, so that colour is never the only sign."""

    role: str
    dashes: list[int]


def by_style(
    field: str, styles: Mapping[str, LineStyle], legend: alt.Legend | None
) -> tuple[alt.Color, alt.StrokeDash]:
    """Colour and dash each curve by the style that this field names."""
    names = list(styles)
    colours = [ROLES[style.role] for style in styles.values()]
    dashes = [style.dashes for style in styles.values()]
    return (
        alt.Color(f"{field}:N", legend=legend).scale(domain=names, range=colours),
        alt.StrokeDash(f"{field}:N", legend=legend).scale(domain=names, range=dashes),
    )


def timeline(*over: alt.Chart, title: str = "Time (µs)") -> Any:
    """The rows `bars`, `lanes` and `marks` (see lanes.py), `depth` lanes deep, under any others."""
    return alt.layer(*_bars(title), _lane_names(), *_moments(title), *over)


def _bars(title: str) -> list[alt.Chart]:
    pixels_wide = "(scale('x', min(datum.end, end)) - scale('x', max(datum.start, start)))"
    boxes = rows("bars", Bar).mark_rect(
        clip=True,
        cursor=expr("datum.sets ? 'pointer' : null"),
        opacity=expr("datum.faint ? 0.22 : 1"),
        # Wide bars get a sliver of space between them. Narrow ones stay visible.
        x2Offset=expr(f"{pixels_wide} > 6 ? -1 : max(0.8 - {pixels_wide}, 0)"),
    )
    label_fits = f"{pixels_wide} > 6.5 * length(datum.label) + 1"
    labels = (
        rows("bars", Bar)
        .transform_filter("datum.label")
        .transform_calculate(
            middle="(max(datum.start, start) + min(datum.end, end)) / 2",
            level="(datum.top + datum.bottom) / 2",
        )
        .mark_text(color=ON_FILL, fontSize=11, opacity=expr(f"{label_fits} ? 1 : 0"))
    )
    return [
        boxes.encode(
            time_axis("start", title),
            down("top"),
            by_role(),
            x2="end:Q",
            y2="bottom:Q",
            tooltip="tip:N",
        ),
        labels.encode(time_axis("middle", title), down("level"), text="label:N", tooltip="tip:N"),
    ]


def _lane_names() -> Any:
    names = rows("lanes", Lane).mark_text(
        x=expr("datum.heading ? 0 : -8"),
        align=expr("datum.heading ? 'left' : 'right'"),
        fontWeight=expr("datum.heading ? 600 : 400"),
        limit=expr("width"),
        lineBreak="\n",
        dy=expr("indexof(datum.label, '\\n') < 0 ? 0 : -7"),  # so that two lines are centred
    )
    return names.encode(down("at"), text="label:N")


def _moments(title: str) -> list[alt.Chart]:
    marks = rows("marks", Mark).encode(time_axis("time", title), down("at"))
    no_room = "scale('x', datum.time) + 7 * length(datum.label) > width"
    return [
        marks.mark_rule(strokeWidth=1.5).encode(y2="reach:Q"),
        marks.mark_text(**beside(left_if=no_room), fontWeight=600).encode(text="label:N"),
    ]


FONT = "Helvetica, Arial, Liberation Sans, sans-serif"

THEME = {
    "font": FONT,
    "background": "transparent",
    "aria": False,  # a picture is one image, and its reading is the text alternative
    "view": {"stroke": None},
    "axis": {
        **dict.fromkeys(["domainColor", "gridColor", "labelColor", "tickColor", "titleColor"], INK),
        "domainOpacity": 0.5,
        "tickOpacity": 0.5,
        "gridOpacity": 0.1,
        "labelFontSize": 12,
        "labelSeparation": 6,
        "titleFontSize": 12,
        "titleFontWeight": "normal",
    },
    "text": {"color": INK, "fontSize": 12},
    "legend": {"labelColor": INK, "labelFontSize": 12, "symbolStrokeWidth": 2, "symbolSize": 300},
    "rule": {"color": INK},
}
