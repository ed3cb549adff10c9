"""The picture that `labcore grade --plot` saves."""

import altair as alt

from labcore.panel.drawing import Margin, Picture, between, rows
from labcore.panel.palette import ROLES


def points() -> list[Picture]:
    """How many students earned each total."""
    whole_numbers = alt.Axis(format="d", tickMinStep=1)
    x = alt.X("left:Q", title="Points", scale=between(-0.5, "possible + 0.5"), axis=whole_numbers)
    y = alt.Y("students:Q", title="Students", axis=whole_numbers)
    bars = rows("totals").mark_rect(color=ROLES["gpu"]).encode(x, y, x2="right:Q", y2=alt.datum(0))
    return [Picture(bars, "How many students earned each total", 220, Margin(left=48))]
