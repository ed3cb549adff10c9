"""The readings of the panels that simulate."""

from collections.abc import Collection, Mapping, Sequence

from labcore.causality.model.clocks import written
from labcore.causality.model.events import Event
from labcore.overlap.model.hazards import Race
from labcore.overlap.model.program import Kind, Task
from labcore.overlap.model.schedule import Run
from labcore.panel import Note
from labcore.text import counted, figure, listed


def overlap(run: Run, in_one_stream: float) -> str:
    """How long the batches take, and what is on the critical path."""
    path = run.critical_path()
    copies = len([timing for timing in path if timing.task.writes])
    made_of = f"{counted(copies, 'copy', 'copies')} and {counted(len(path) - copies, 'kernel')}"
    if run.finish == in_one_stream:
        return (
            f"In one stream nothing overlaps, so the run takes {figure(run.finish)} ms. "
            f"The critical path has all {made_of}."
        )
    return (
        f"The run takes {figure(run.finish)} ms, in place of {figure(in_one_stream)} ms in one "
        f"stream. The critical path has {made_of}."
    )


def safety(run: Run, safe_time: float, races: Sequence[Race], spoiled: Collection[Task]) -> str:
    """Whether the run is faster without its events, and whether it is right."""
    if not races:
        return f"The run takes {figure(run.finish)} ms. It has no data race, at any speed."
    if run.finish < safe_time:
        speed = f"The run takes only {figure(run.finish)} ms, in place of {figure(safe_time)} ms."
    else:
        speed = f"The run still takes {figure(run.finish)} ms."
    if spoiled:
        batches = sorted(task.name.split()[-1] for task in spoiled)
        who = "kernel" if len(batches) == 1 else "kernels"
        outcome = f"and {who} {listed(batches)} got the wrong data"
    else:
        outcome = "though at these speeds it is lucky, and every kernel gets the right data"
    return f"{speed} It has {counted(len(races), 'data race')}, {outcome}."


def evidence(race: Race, events: Mapping[Task, Event]) -> Note:
    """The two vector clocks of a race."""
    first, second = (events[task].clock for task in (race.first, race.second))
    streams = ["copy", "compute"]
    return Note(
        f"The first race is on buffer {race.buffer}. The vector clock of {race.first.name} is "
        f"({written(first, streams)}), and that of {race.second.name} is "
        f"({written(second, streams)}). The entries are for the copy stream and the compute "
        "stream. Each clock is ahead in one entry, so the two are concurrent."
    )


def buckets(run: Run, exposed: float) -> str:
    """How much is sent, and how much of that time is exposed."""
    times = [timing.time for timing in run.on_gpu() if timing.task.kind is Kind.ALL_REDUCE]
    communication = sum(times)
    takes = "takes" if len(times) == 1 else "take"
    opening = f"{counted(len(times), 'all-reduce')} {takes} {figure(communication)} ms"
    if len(times) == 1:
        return (
            f"{opening}. It cannot start until the backward pass is over, so all of it is exposed."
        )
    keeps_up = round(exposed, 6) <= round(times[-1], 6)
    why = "That is just the last bucket." if keeps_up else "The link cannot keep up."
    return f"{opening} in all, and {figure(exposed)} ms of that is exposed. {why}"


def straggler(run: Run, ranks: int, last: int) -> str:
    """Who came last to one all-reduce, and whose all-reduce was the longest."""
    opening = f"This step takes {figure(run.finish, 1)} ms."
    times = {
        timing.rank: timing.time
        for timing in run.timings.values()
        if timing.task.kind is Kind.ALL_REDUCE
    }
    longest = max(times, key=times.__getitem__)
    if ranks == 1:
        return f"{opening} One rank has nobody to wait for."
    if times[longest] == times[last]:
        return f"{opening} All ranks arrive together, so nobody waits."
    return (
        f"{opening} Rank {last} arrives last, and has the shortest all-reduce: "
        f"{figure(times[last], 1)} ms. Rank {longest} arrives first, and has the longest: "
        f"{figure(times[longest], 1)} ms."
    )
