"""Chapter 8's figures."""

from labcore.figures.lanes import LANE_HEIGHT
from labcore.figures.sketch import Sketch


def an_event() -> Sketch:
    sketch = Sketch(
        176,
        "The copy stream copies batch 1 and then batch 2. An event after the first copy lets the "
        "compute stream start its kernel on batch 1. That kernel overlaps with the second copy.",
    )
    sketch.region(4, 4, 472, 62, "")
    sketch.region(4, 110, 472, 62, "", role="gpu")
    sketch.text(12, 35, "Copy\nstream", align="start", bold=True)
    sketch.text(12, 141, "Compute\nstream", align="start", bold=True)
    first = sketch.box(90, 17, 130, 36, "copy batch 1", role="neutral")
    sketch.box(228, 17, 130, 36, "copy batch 2", role="neutral")
    sketch.box(90, 123, 130, 36, "waits", dashed=True)
    kernel = sketch.box(228, 123, 230, 36, "compute on batch 1", role="gpu")
    sketch.arrow((224, first.y), (224, kernel.y), role="queue")
    sketch.text(216, 88, "the event is reached", align="end", small=True)
    sketch.text(236, 88, "from here, both streams work", align="start", small=True)
    return sketch


def all_reduce() -> Sketch:
    sketch = Sketch(
        196,
        "Three ranks hold the gradients 1 and 4, 2 and 0, and 6 and 2. After an all-reduce, each "
        "of them holds the sums, 9 and 6.",
    )
    gradients = [(1, 4), (2, 0), (6, 2)]
    sums = [sum(column) for column in zip(*gradients, strict=True)]
    sketch.text(4, 44, "Before", align="start")
    sketch.text(4, 174, "After", align="start")
    middle = sketch.box(
        76, 92, 390, 34, "all-reduce: add up, and give everyone the sums", role="queue"
    )
    for rank, own in enumerate(gradients):
        left = 76 + 140 * rank
        sketch.text(left + 55, 12, f"Rank {rank}", bold=True)
        before = sketch.box(left, 28, 110, 32, str(list(own)), role="gpu")
        after = sketch.box(left, 158, 110, 32, str(sums), role="gpu")
        sketch.arrow(before.bottom(), (left + 55, middle.y))
        sketch.arrow((left + 55, middle.y + middle.height), after.top())
    return sketch


def a_meeting() -> Sketch:
    sketch = Sketch(
        150,
        "Two ranks are in the same all-reduce. Rank 0 starts before rank 1 finishes, and rank 1 "
        "starts before rank 0 finishes.",
    )
    upper_y, lower_y = 26, 96
    sketch.text(4, upper_y + LANE_HEIGHT / 2, "Rank 0", align="start")
    sketch.text(4, lower_y + LANE_HEIGHT / 2, "Rank 1", align="start")
    early = sketch.box(80, upper_y, 370, LANE_HEIGHT, "all-reduce", role="queue")
    late = sketch.box(290, lower_y, 160, LANE_HEIGHT, "all-reduce", role="queue")
    sketch.arrow(early.bottom(0), late.top(1))
    sketch.arrow(late.top(0), early.bottom(1))
    sketch.text(80, 14, "starts at 100", align="start", small=True)
    sketch.text(450, 14, "ends at 400", align="end", small=True)
    sketch.text(290, 136, "starts at 1,270", align="middle", small=True)
    sketch.text(450, 136, "ends at 1,400", align="end", small=True)
    return sketch
