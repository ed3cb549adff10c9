"""Chapter 3's practice problems."""

from random import Random

from labcore.causality.model.clocks import written
from labcore.causality.model.events import Event
from labcore.causality.model.run import Run
from labcore.causality.model.script import parse_run
from labcore.causality.samples import random_script
from labcore.course.problems import Problem, practice_panel
from labcore.text import counted

PROCESSES = "ABC"


def small_run(dice: Random) -> tuple[Run, str]:
    """A small run with a few messages, and its script, grouped by process."""
    while True:
        lines = random_script(dice.getrandbits(32), PROCESSES, 10).splitlines()
        lines.sort(key=lambda line: line.partition(":")[0])
        script = "\n".join(lines)
        run = parse_run(script)
        if len(run.messages()) >= 3:
            return run, script


def _clock(event: Event) -> str:
    return written(event.clock, PROCESSES)


def _on_line(event: Event) -> str:
    return f"{event.name} (line {event.line})"


def _one_that_has_heard(run: Run, dice: Random) -> Event:
    """An event that knows of some other process."""
    return dice.choice([event for event in run if len(event.clock) > 1])


def _longest_path(run: Run, last: Event) -> list[Event]:
    """A longest path that ends at this event. Each step back goes to its latest direct cause."""
    if last.lamport == 1:
        return [last]
    causes = list(last.senders)
    previous = run.previous(last)
    if previous:
        causes.append(previous)
    latest = max(causes, key=lambda cause: cause.lamport)
    return [*_longest_path(run, latest), last]


def order_of_two_events(dice: Random) -> Problem:
    """Before, after or concurrent"""
    run, script = small_run(dice)
    pairs = [(a, b) for a in run for b in run if a.process != b.process]
    order = dice.choice(sorted({a.compare(b) for a, b in pairs}))
    a, b = dice.choice([(a, b) for a, b in pairs if a.compare(b) is order])
    chain = run.chain(a, b) or run.chain(b, a) or []
    hops = ", then ".join(f"{send.name} to {receive.name}" for send, receive in chain)
    why = f"The chain of messages is {hops}." if chain else "Each has an entry that is larger."
    return Problem(
        f"Is {_on_line(a)} before, after or concurrent with {_on_line(b)}?",
        order.value,
        f"With entries for A, B and C, their clocks are {_clock(a)} and {_clock(b)}. {why}",
        choices=["before", "after", "concurrent"],
        listing=script,
    )


def size_of_a_past(dice: Random) -> Problem:
    """The size of an event's past"""
    run, script = small_run(dice)
    event = _one_that_has_heard(run, dice)
    past = run.past(event)
    return Problem(
        f"How many events happen before {_on_line(event)}?",
        len(past),
        f"They are {', '.join(sorted(e.name for e in past))}. Its clock is {_clock(event)}, which "
        f"adds up to {sum(event.clock.values())} and counts the event itself.",
        listing=script,
    )


def lamport_time(dice: Random) -> Problem:
    """Lamport time"""
    run, script = small_run(dice)
    event = _one_that_has_heard(run, dice)
    path = _longest_path(run, event)
    return Problem(
        f"Every Lamport clock starts at 0. What is the Lamport time of {_on_line(event)}?",
        event.lamport,
        "It counts the events of the longest path that ends there: "
        f"{', '.join(step.name for step in path)}.",
        listing=script,
    )


def count_concurrent_pairs(dice: Random) -> Problem:
    """Concurrent pairs from a log"""
    run = parse_run(random_script(dice.getrandbits(32), PROCESSES, dice.randint(6, 8)))
    events = run.by_process()
    pasts = [len(run.past(event)) for event in events]
    return Problem(
        "Here is a whole log, with entries for A, B and C. How many pairs of its events are "
        "concurrent?",
        run.concurrent_pairs(),
        f"{len(run)} events make {len(run) * (len(run) - 1) // 2} pairs. A clock's sum minus 1 "
        f"is the size of its event's past, so {' + '.join(map(str, pasts))} = {sum(pasts)} pairs "
        "are ordered. The rest are concurrent.",
        listing="\n".join(f"{event.process}  {_clock(event)}" for event in events),
    )


def consistent_cut(dice: Random) -> Problem:
    """Is this cut consistent?"""
    run, script = small_run(dice)
    wanted = dice.random() < 0.5
    for _ in range(50):
        cut = {process: dice.randint(1, len(own)) for process, own in run.processes.items()}
        if run.consistent(cut) == wanted:
            break
    working = "Every message that is received inside the cut is also sent inside it."
    orphans = run.orphans(cut)
    if orphans:
        send, receive = orphans[0]
        working = f"{_on_line(receive)} is inside the cut, but its sender {_on_line(send)} is not."
    parts = [f"{counted(count, 'event')} of {process}" for process, count in cut.items()]
    return Problem(
        f"A cut holds the first {parts[0]}, {parts[1]} and {parts[2]}. Is it consistent?",
        "yes" if run.consistent(cut) else "no",
        working,
        choices=["yes", "no"],
        listing=script,
    )


KINDS = (order_of_two_events, size_of_a_past, lamport_time, count_concurrent_pairs, consistent_cut)
practice = practice_panel(__name__, KINDS)
