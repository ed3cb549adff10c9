"""Chapter 3's questions of several parts."""

from collections.abc import Sequence
from random import Random

from labcore.causality.model.clocks import written
from labcore.causality.model.events import Event
from labcore.causality.model.script import parse_run
from labcore.causality.problems import PROCESSES, small_run
from labcore.marking.questions import LongPart, LongQuestion


def _clock(event: Event, processes: Sequence[str] = PROCESSES) -> str:
    return f"({written(event.clock, processes)})"


def clocks_for_a_run(dice: Random) -> LongQuestion:
    pairs: list[tuple[Event, Event]] = []
    while not pairs:
        run, script = small_run(dice)
        pairs = [(a, b) for a in run for b in run.concurrent(a) if a.lamport < b.lamport]
    a, b = dice.choice(pairs)
    process = max(PROCESSES, key=lambda process: len(run.past(run.processes[process][-1])))
    clocks = ", ".join(_clock(event) for event in run.processes[process])
    arrows = ", ".join(f"{send.name} to {receive.name}" for send, receive in run.messages())
    return LongQuestion(
        "Clocks for a run",
        "Here are the events of three processes. Each process's events are in order, and A:2 means "
        "the second event of A. A message that nobody receives is still on its way.",
        [
            LongPart(
                "Draw the run, with a line for each process and an arrow for each message that is "
                "received.",
                f"Each process has its own events, in order [1]. The arrows go from {arrows} [1].",
            ),
            LongPart(
                f"Give the vector clock of each event of {process}, with entries for A, B and C.",
                f"They are {clocks}. The own entry rises by 1 at every event [1]. A receive takes "
                "the larger number in each entry [1].",
            ),
            LongPart(
                f"The Lamport times of {a.name} and {b.name} are {a.lamport} and {b.lamport}. A "
                f"colleague concludes that {a.name} happens before {b.name}. Explain the mistake, "
                "and show how the two events are really related.",
                "Happening before gives a smaller Lamport time, but the reverse does not follow "
                f"[1]. The vector clocks are {_clock(a)} and {_clock(b)} [1]. Each has an entry "
                "that is larger, so the events are concurrent [1].",
            ),
            LongPart(
                f"Both events write one file, and {a.name} must go first. Design a change to the "
                "processes that guarantees this. Explain why a sleep would not.",
                f"{a.process} sends a new message after {a.name} [1], and {b.process} receives it "
                f"before {b.name} [1]. Accept any other path between the two. A sleep makes no "
                f"path, so a long enough delay of {a.process} still reverses the writes [1].",
            ),
        ],
        listing=script,
    )


def two_streams(dice: Random) -> LongQuestion:
    copy_ends = 10 * dice.randint(10, 40)
    margin = 10 * dice.randint(2, 9)
    host_steps = dice.randint(1, 3)
    lines = [
        "host: launch the copy, send job1",
        *["host: work"] * host_steps,
        "host: launch the sum, send job2",
        "copy: receive job1, write x",
        "compute: receive job2, read x",
    ]
    run = parse_run("\n".join(lines))
    order = ["host", "copy", "compute"]
    write, read = (_clock(run[name], order) for name in ("copy:1", "compute:1"))
    return LongQuestion(
        "Two streams and one buffer",
        "The host launches a copy into one stream, and later a sum into another. The copy writes "
        f"x, and the sum reads x. In a trace, the copy ends at {copy_ends} µs and the sum starts "
        f"at {copy_ends + margin} µs. Here are the events.",
        [
            LongPart(
                "Draw the run, with a line for the host and one for each stream. Write the vector "
                "clocks of the write and of the read beside them.",
                "An arrow goes from each launch to its stream, and none joins the streams [1]. "
                f"With entries for host, copy and compute, the write has {write} [1], and the read "
                f"has {read} [1].",
            ),
            LongPart(
                "The host launched the copy first, and the trace shows the copy ending first. "
                "Explain why neither fact makes the program correct.",
                "A launch returns before its work is done, and separate streams do not wait for "
                "each other. So the write and the read are concurrent [1]. The trace shows one "
                f"timing only: a copy that takes over {margin} µs longer ends too late [1].",
            ),
            LongPart(
                "Design a fix in which the host never waits. Show the new message in your drawing, "
                "and say what it changes in the read's clock.",
                "Record a CUDA event in the copy stream, after the write [1]. Make the compute "
                "stream wait for it, before the read [1]. The read's entry for copy is then at "
                "least 1, which counts the write [1].",
            ),
            LongPart(
                "The program now does this in a loop, with the same x. Explain what new data race "
                "appears, and how to prevent it.",
                "The next copy may overwrite x while the sum is still reading it [1]. The copy "
                "stream must wait for a second CUDA event, recorded after the sum [1].",
            ),
        ],
        listing="\n".join(lines),
    )


KINDS = (clocks_for_a_run, two_streams)
