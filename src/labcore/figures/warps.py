"""The figures of chapter 4's page about GPUs."""

from labcore.figures.sketch import Sketch


def block() -> Sketch:
    sketch = Sketch(
        300,
        "One block on a GPU. Two warps both read and write shared memory. A copying unit moves "
        "tiles from global memory into shared memory, when a warp tells it to.",
    )
    sketch.region(4, 4, 472, 228, "One block, on one core")
    copier = sketch.box(16, 48, 126, 46, "Copying unit", role="queue")
    first = sketch.box(214, 48, 116, 46, "Warp 0\n32 threads", role="gpu")
    second = sketch.box(348, 48, 116, 46, "Warp 1\n32 threads", role="gpu")
    sketch.arrow(first.left(), copier.right(), dashed=True)
    sketch.text(179, 58, "starts", small=True)

    shared = sketch.box(96, 142, 368, 78, dashed=True)
    sketch.box(190, 152, 86, 32, "x[0]", role="neutral")
    sketch.box(284, 152, 86, 32, "x[1]", role="neutral")
    sketch.text(280, 202, "Shared memory (SMEM): small, fast")
    memory = sketch.box(4, 258, 472, 38, "Global memory (GM): large, slow", role="neutral")

    for warp in first, second:
        middle, _ = warp.bottom()
        sketch.arrow(warp.bottom(), (middle, shared.y), both=True)
    sketch.text(339, 118, "read and write", small=True)
    sketch.arrow((44, memory.y), (44, 94))
    sketch.arrow((120, 94), (120, shared.y))
    sketch.text(128, 118, "one tile", align="start", small=True)
    return sketch


def groups() -> Sketch:
    sketch = Sketch(
        176,
        "Three groups, from the oldest to the newest. After wait_group(1), the two older groups "
        "have landed, and only the newest may still be in flight.",
    )
    sketch.text(4, 12, "After wait_group(1)", align="start", bold=True)
    sketch.region(4, 30, 306, 96, "Sure to have landed", role="model")
    sketch.region(320, 30, 156, 96, "May be in flight", role="queue")
    for tile, left in enumerate([18, 164, 332]):
        sketch.box(left, 64, 132, 50, f"Group {tile}\ncopy of tile {tile}", role=f"tile{tile}")
    sketch.arrow((18, 146), (464, 146))
    sketch.text(18, 163, "committed first", align="start", small=True)
    sketch.text(464, 163, "committed last", align="end", small=True)
    return sketch


def phases() -> Sketch:
    sketch = Sketch(
        222,
        "A barrier with a count of 1 goes through phases 0, 1, 2 and 3, one for each arrival. Its "
        "parity is 0, 1, 0, 1. A wait with parity 0 blocks in phases 0 and 2, and a wait with "
        "parity 1 blocks in phases 1 and 3.",
    )
    left, width = 136, 85
    sketch.text(4, 69, "The barrier is in", align="start")
    sketch.text(4, 105, "It remembers only", align="start")
    for phase in range(4):
        x = left + width * phase
        sketch.box(x, 54, width - 4, 30, f"phase {phase}")
        role = "before" if phase % 2 == 1 else "after"
        sketch.box(x, 90, width - 4, 30, f"parity {phase % 2}", role=role)
        if phase > 0:
            sketch.text(x - 2, 12, "arrival", small=True)
            sketch.arrow((x - 2, 22), (x - 2, 52), role="queue")
        for parity in range(2):
            blocks = phase % 2 == parity
            top = 146 + 38 * parity
            label = "blocks" if blocks else "passes"
            sketch.box(x, top, width - 4, 30, label, role="neutral" if blocks else "model")
    for parity in range(2):
        sketch.text(4, 161 + 38 * parity, f"wait_parity(bar, {parity})", align="start")
    return sketch


def ring() -> Sketch:
    sketch = Sketch(
        250,
        "A producer warp and a consumer warp share two stages. Each stage has a buffer, a full "
        "barrier and an empty barrier. The producer's copy arrives at full, where the consumer "
        "waits. The consumer arrives at empty, where the producer waits.",
    )
    producer = sketch.box(4, 30, 92, 212, "Warp 0\n\nproducer", role="gpu")
    consumer = sketch.box(384, 30, 92, 212, "Warp 1\n\nconsumer", role="gpu")
    start, end = producer.x + producer.width, consumer.x
    for stage in range(2):
        top = 30 + 112 * stage
        sketch.box(190, top - 4, 100, 108, dashed=True)
        buffer = sketch.box(198, top + 2, 84, 28, f"x[{stage}]", role=f"tile{stage}")
        full = sketch.box(198, top + 36, 84, 28, f"full[{stage}]", role="queue")
        empty = sketch.box(198, top + 70, 84, 28, f"empty[{stage}]", role="neutral")
        for box, role in (buffer, None), (full, "queue"):
            _, y = box.left()
            sketch.arrow((start, y), box.left(), role=role)
            sketch.arrow(box.right(), (end, y), role=role)
        _, y = empty.left()
        sketch.arrow((end, y), empty.right(), role="neutral")
        sketch.arrow(empty.left(), (start, y), role="neutral")
    sketch.text(240, 12, "Two stages", bold=True)
    words = [("copies", "reads"), ("copy arrives", "waits"), ("waits", "arrives")]
    for row, (producer_does, consumer_does) in enumerate(words):
        sketch.text(143, 36 + 34 * row, producer_does, small=True)
        sketch.text(337, 36 + 34 * row, consumer_does, small=True)
    return sketch
