"""A job's traces in words and tables, for the panel and the command alike."""

from collections.abc import Iterator, Sequence

from labcore.overlap.ranks.arrivals import NOTABLE_DELAY, Collective
from labcore.overlap.ranks.job import Job
from labcore.overlap.ranks.matching import ranks_named
from labcore.overlap.ranks.rank import Rank
from labcore.panel import Note, Table
from labcore.text import counted, duration, figure, listed, shortened

NAME_WIDTH = 44
SIDES = {"host": "host", "gpu": "GPU", "communication": "GPU", "unexplained": "GPU"}


def verdict(job: Job) -> str:
    """Whether there is a straggler."""
    if len(job.ranks) == 1:
        return (
            f"There is only rank {job.ranks[0].number}. Give every rank's trace, to compare them."
        )
    if not job.collectives:
        return "No collectives were matched, so we cannot say who waited for whom."
    if job.suspect is None:
        return _no_straggler(job)
    times = f"{job.last_to_arrive[job.suspect]:,} of {counted(len(job.collectives), 'collective')}"
    if job.straggler is None:
        return (
            f"These traces cannot name a straggler; see the warnings. In what could be matched, "
            f"rank {job.suspect} came last to {times}."
        )
    least = min(job.ranks, key=lambda rank: rank.communication)
    also = ", and so it has the least communication time" if least.number == job.straggler else ""
    return f"Rank {job.straggler} is the straggler. It came last to {times}{also}."


def _no_straggler(job: Job) -> str:
    if max(job.unjudged.values()) >= NOTABLE_DELAY * job.length:
        opening = "We cannot tell if there is a straggler, since some of the waits are unknown."
    else:
        opening = f"There is no straggler{' among these ranks' if job.warnings else ''}."
    if not job.last_to_arrive:
        return f"{opening} No rank can be seen to come later than the others."
    most = max(job.last_to_arrive.values())
    often_last = sorted(rank for rank, times in job.last_to_arrive.items() if times == most)
    worst = max(job.collectives, key=lambda collective: collective.longest_wait)
    return (
        f"{opening} Most often last: {ranks_named(often_last)}, in {most:,} of "
        f"{counted(len(job.collectives), 'collective')}. The longest wait was "
        f"{duration(worst.longest_wait)}, for {ranks_named(worst.last)}."
    )


def cause(job: Job) -> str:
    """Where the straggler's time goes, or nothing if there is no straggler."""
    if job.straggler is None:
        return ""
    contrast = job.beside_the_others(job.straggler)
    if contrast.explains(contrast.more_compute):
        return (
            f"Look at its GPU. Its kernels compute for {duration(contrast.more_compute)} longer "
            "than the other ranks' median. Either that GPU is slower, or it is given more work."
        )
    if contrast.explains(contrast.later_start):
        return (
            f"It was late from the start: it began {duration(contrast.later_start)} after the "
            "other ranks' median. That time was lost earlier, so look at earlier steps too."
        )
    if job.idle and contrast.explains(job.idle.time):
        return (
            "Its kernels' times do not explain the delay, so look at its host. The call that "
            f"leaves its GPU idle longest is “{shortened(job.idle.call, 80)}”: "
            f"{duration(job.idle.time)}."
        )
    return "Neither its kernels' total time nor any one call on its host explains the delay."


def warnings(job: Job) -> list[Note]:
    """What makes the result doubtful. Hundreds of clocks may cross, so a long list is cut."""
    most = 5
    notes = [Note(text, warning=True) for text in job.warnings[:most]]
    if len(job.warnings) > most:
        notes.append(Note(f"There are {len(job.warnings) - most:,} more warnings.", warning=True))
    return notes


def notes(job: Job) -> Iterator[str]:
    """What was left out or assumed."""
    if job.other_files:
        yield f"Left out, as not traces: {listed(job.other_files)}."
    if by_name := [rank.number for rank in job.ranks if rank.identity.rank is None]:
        yield f"The traces of {ranks_named(by_name)} give no rank, so their names were used."
    if lost := [rank.number for rank in job.ranks if rank.lost]:
        yield f"Kernels with missing or impossible times were left out of {ranks_named(lost)}."
    if earlier := [rank.number for rank in job.ranks if rank.earlier]:
        yield (
            f"On {ranks_named(earlier)}, the first communication was launched before the "
            "recording began. It counts as communication, but is not matched."
        )
    if any(part.label.is_direct for rank in job.ranks for part in rank.parts):
        yield "Sends and receives between two ranks count as communication, but are not matched."
    if unjudged := len([collective for collective in job.collectives if not collective.waits]):
        yield (
            f"In {counted(unjudged, 'collective')}, the ranks cannot be seen to finish together. "
            "There, a kernel's length does not show who came last."
        )
    unbounded = [rank.number for rank in job.ranks if rank.number not in job.clocks.guesses]
    if unbounded and job.collectives:
        yield (
            f"Nothing bounds the clock of {ranks_named(unbounded)}. That needs an all-reduce, "
            "an all-gather or a reduce-scatter, in which every rank hears from every other."
        )


def times_table(job: Job, ranks: Sequence[Rank]) -> Table:
    """How long each rank computes and communicates."""
    rows = []
    for rank in ranks:
        times = [rank.compute, rank.communication, rank.overlap]
        rows.append([str(rank.number), *(figure(time, 0) for time in times)])
    which = "each rank" if len(ranks) == len(job.ranks) else f"{len(ranks)} of the ranks"
    return Table(
        f"The time of {which}, in µs", ["Rank", "Computing", "Communicating", "Both"], rows
    )


def clocks_table(job: Job, ranks: Sequence[Rank]) -> Table:
    """How often each rank came last, and the bound on its clock."""
    lowest = job.ranks[0].number
    rows = []
    for rank in ranks:
        offset = "0" if rank.number == lowest else _offset(job, rank.number)
        rows.append([str(rank.number), f"{job.last_to_arrive[rank.number]:,}", offset])
    columns = ["Rank", "Times last", f"Its clock minus rank {lowest}'s, in µs"]
    return Table("Arrivals and clocks", columns, rows, left=[2])


def _offset(job: Job, number: int) -> str:
    offset = job.offset(number)
    if offset is None:
        return "unknown"
    # Outwards, so that the bound that is shown holds all of the true one.
    lower, upper = offset.lower // 1, -(-offset.upper // 1)
    return f"{lower:,} to {upper:,}".replace("-", "−")


def waits_table(job: Job) -> Table:
    """The longest waits, each with what the last rank was doing."""
    rows = [
        [name_of(job, each), duration(each.mean_wait), f"rank {each.last[0]}'s {doing(job, each)}"]
        for each in job.longest_waits
    ]
    whose = "" if job.straggler is None else f" for rank {job.straggler}"
    columns = ["Collective", "Mean wait", "Meanwhile"]
    return Table(f"The longest waits{whose}", columns, rows, left=[0, 2])


def collectives_table(job: Job, collectives: Sequence[Collective]) -> Table:
    """Who came last to each collective, and how long the others waited."""
    rows = []
    for each in collectives:
        if each.last:
            waits = [duration(each.mean_wait), duration(each.longest_wait)]
            rows.append([name_of(job, each), listed(each.last), *waits])
        else:
            rows.append([name_of(job, each), "none" if each.waits else "unknown", "", ""])
    title = "Each collective"
    if len(collectives) < len(job.collectives):
        title = f"The first {len(collectives)} of {len(job.collectives):,} collectives"
    return Table(title, ["Collective", "Last rank", "Mean wait", "Longest wait"], rows, left=[0])


def name_of(job: Job, collective: Collective) -> str:
    """A collective's name, with its process group if there are several."""
    match = collective.match
    if len(job.groups) > 1 and match.group:
        return f"{match.name} of group {shortened(match.group, 12)}"
    return match.name


def doing(job: Job, collective: Collective) -> str:
    """The kernel or the call that had most of the last rank's time while the others waited."""
    activity = job.meanwhile[collective].mostly
    if activity is None:
        return "trace had not begun"
    return f"{SIDES[activity.side]}: {shortened(activity.name, NAME_WIDTH)}"
