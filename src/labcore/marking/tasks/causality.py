"""Chapter 3's task: a log with many concurrent accesses, of which one pair is a data race."""

from random import Random
from typing import NamedTuple

from labcore.causality.model.events import Event
from labcore.causality.model.run import Run
from labcore.causality.model.script import parse_run
from labcore.causality.samples import log_text, random_script
from labcore.course.problems import Problem
from labcore.marking.work import Part, Task

PROCESSES = ("ant", "bee", "cat", "dog", "elk")
FILES = ("config", "index", "labels", "metrics", "queue", "stats", "vocab", "weights")
EVENTS = 400
SHARE_OF_WRITES = 0.35


class Access(NamedTuple):
    verb: str
    file: str


Accesses = dict[Event, Access]


def _races_with(event: Event, access: Access, accesses: Accesses) -> list[Event]:
    """The accesses with which this one would be a data race."""
    return [
        other
        for other, its_access in accesses.items()
        if its_access.file == access.file
        and "write" in (access.verb, its_access.verb)
        and not other.happens_before(event)
        and not event.happens_before(other)
    ]


def _safe_accesses(run: Run, dice: Random) -> Accesses:
    """Let events read and write at random, wherever that makes no data race."""
    accesses: Accesses = {}
    for event in dice.sample(run.events, EVENTS // 2):
        verb = "write" if dice.random() < SHARE_OF_WRITES else "read"
        access = Access(verb, dice.choice(FILES))
        if not _races_with(event, access, accesses):
            accesses[event] = access
    return accesses


def _add_a_race(run: Run, accesses: Accesses, dice: Random) -> tuple[Event, Event]:
    """Add one read that races with exactly one write. Returns the write and the read."""
    middle = run.events[EVENTS // 5 : -EVENTS // 5]  # near either end, there is less to count
    while True:
        read = dice.choice([event for event in middle if event not in accesses])
        access = Access("read", dice.choice(FILES))
        writes = _races_with(read, access, accesses)
        if len(writes) == 1:
            accesses[read] = access
            return writes[0], read


def _log(script: str, run: Run, accesses: Accesses) -> str:
    """The run's log, with each access in its event's text. It is grouped by process."""
    lines = script.splitlines()
    for event, access in accesses.items():
        line = lines[event.line - 1].removesuffix(" work")
        separator = " " if line.endswith(":") else ", "
        lines[event.line - 1] = f"{line}{separator}{access.verb} {access.file}"
    return log_text(parse_run("\n".join(lines)).by_process())


def task(dice: Random) -> Task:
    script = random_script(dice.getrandbits(64), PROCESSES, EVENTS)
    run = parse_run(script)
    accesses = _safe_accesses(run, dice)
    write, read = _add_a_race(run, accesses, dice)
    shared_past = [min(write.clock[process], read.clock[process]) for process in PROCESSES]
    readers_events = run.processes[read.process]
    unordered = [event for event in run.concurrent(write) if event in readers_events]

    the_file = Problem(
        "Which file has the data race?",
        accesses[read].file,
        "Other files have concurrent pairs too, but each of those is two reads.",
        choices=FILES,
    )
    the_write = Problem(
        "Which event is the write in that race? Give its name, such as ant:1.",
        write.name,
        f"Its entry for {read.process} is {write.clock[read.process]}, so it has not heard of "
        "the read.",
    )
    the_read = Problem(
        "Which event is the read in that race?",
        read.name,
        f"Its entry for {write.process} is {read.clock[write.process]}, so it has not heard of "
        "the write.",
    )
    known_to_both = Problem(
        "How many events happen before both the write and the read?",
        sum(shared_past),
        "For each process, take the smaller of the two clocks' entries. Then add them up: "
        f"{' + '.join(map(str, shared_past))}.",
    )
    window = Problem(
        "The read might have been moved to another place in its process. How many of that "
        "process's events are concurrent with the write? Count the read too.",
        len(unordered),
        f"They are {unordered[0].name} to {unordered[-1].name}. The write has heard of any before "
        "those, and any after them have heard of the write.",
    )
    return Task(
        title="Find the race",
        story=[
            f"The file job.log is a simulated log of {len(PROCESSES)} processes, with a vector "
            f"clock for each of its {EVENTS} events. The processes send messages, and they read "
            f"and write {len(FILES)} shared files.",
            "Two accesses are a data race if they are to the same file, at least one of them is a "
            "write, and they are concurrent. This log has exactly one data race.",
            'Open the file in the panel "Your own log", in chapter 3. You can also drag it into '
            'lab 3, and read it with read_log("job.log").',
        ],
        files={"job.log": _log(script, run, accesses).encode()},
        parts=[
            Part(the_file, marks=2),
            Part(the_write, marks=3),
            Part(the_read, marks=3),
            Part(known_to_both, marks=4),
            Part(window, marks=3),
        ],
    )
