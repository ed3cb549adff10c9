"""What each task planted is what the book's own tools find in the file that is handed out."""

import csv
import io
import json
import math
import re
import struct
from collections import Counter, defaultdict
from itertools import accumulate, combinations, pairwise

import pytest

from labcore.causality import read_log
from labcore.inputs import Upload
from labcore.investigation import investigate
from labcore.marking.tasks.races import judge
from labcore.offsets import read_exchanges
from labcore.overlap import read_ranks
from labcore.races import kernels, panels
from labcore.records import read_records
from labcore.stream import read_trace
from labcore.stream.speedup import what_if
from tests.marking.classes import tasks
from tests.mutation import solutions


def file_of(task):
    [(name, data)] = task.files.items()
    return Upload(name, data)


def assert_right(task, answers):
    for part, answer in zip(task.parts, answers, strict=True):
        typed = f"{answer:.6f}" if isinstance(answer, float) else str(answer)
        assert part.problem.accepts(typed), (part.problem, typed)


def number_in(part, pattern):
    return int(re.search(pattern, part.problem.question)[1].replace(",", ""))


def test_the_two_pauses_are_in_the_trace():
    for task in tasks("stream", 8):
        trace = read_trace(file_of(task))
        pairs = list(pairwise(trace.kernels))
        before, after = max(pairs, key=lambda pair: pair[1].start - pair[0].end)
        others = [pair for pair in pairs if pair[1] is not after]
        last, first = max(others, key=lambda pair: pair[1].enqueue - pair[0].enqueue)
        assert max(b.start - a.end for a, b in others) < 0.2 * (after.start - before.end)

        events = json.loads(file_of(task).data)["traceEvents"]
        chores = [event for event in events if event["cat"] == "python_function"]
        in_gap = [event for event in chores if before.end <= event["ts"] < after.start]
        cause = max(in_gap, key=lambda event: event["dur"])
        assert cause is not max(chores, key=lambda event: event["dur"])
        answers = [
            trace.kernels.index(after) // 8 + 1,
            cause["name"],
            after.start - before.end,
            trace.kernels.index(first) // 8 + 1,
            sum(kernel.enqueue <= last.enqueue < kernel.end for kernel in trace.kernels),
            last.end - first.enqueue,
        ]
        assert_right(task, answers)


def test_the_kind_that_makes_the_tail_is_not_the_slowest_on_average():
    for task in tasks("latency", 6):
        rows = list(csv.reader(io.StringIO(file_of(task).data.decode())))[1:]
        times = [float(time) for _, time in rows]
        p99 = solutions.percentile(times, 99)
        [culprit] = {kind for kind, time in rows if float(time) >= p99}
        totals = Counter()
        for kind, time in rows:
            totals[kind] += float(time)
        assert max(totals, key=totals.get) != culprit

        limit = number_in(task.parts[3], r"over (\d+)")
        quick_share = sum(time <= limit for time in times) / len(times)
        every = number_in(task.parts[4], r"every (\d+)")
        answers = [
            p99,
            culprit,
            solutions.percentile([float(time) for kind, time in rows if kind != culprit], 99),
            100 * (1 - quick_share ** number_in(task.parts[3], r"for (\d+)")),
            solutions.percentile(solutions.open_latencies(times, every), 99),
        ]
        assert_right(task, answers)


def test_the_log_has_one_race_among_many_harmless_pairs():
    for task in tasks("causality", 6):
        run = read_log(file_of(task))
        by_file = defaultdict(list)
        for event in run:
            for file in re.findall(r"(?:read|write) (\w+)", event.text):
                by_file[file].append(event)
        concurrent = [
            (file, *sorted(pair, key=lambda event: "write" not in event.text))
            for file, events in by_file.items()
            for pair in combinations(events, 2)
            if solutions.compare(pair[0].clock, pair[1].clock) == "concurrent"
        ]
        [(file, write, read)] = [each for each in concurrent if "write" in each[1].text]
        assert len({file for file, _, _ in concurrent}) > 4
        window = [event for event in run.concurrent(write) if event.process == read.process]
        both = set(run.past(write)) & set(run.past(read))
        assert_right(task, [file, write.name, read.name, len(both), len(window)])


def test_the_jump_can_be_in_only_one_place():
    for task in tasks("offsets", 8):
        assert len(read_exchanges(file_of(task)).exchanges) == 80
        lines = file_of(task).data.decode().split()[1:]
        rows = [tuple(map(int, line.split(","))) for line in lines]
        splits = {
            count: (solutions.offset_bound(rows[:count]), solutions.offset_bound(rows[count:]))
            for count in range(1, len(rows))
        }
        [count] = [n for n, bounds in splits.items() if all(low <= high for low, high in bounds)]
        old, new = splits[count]
        write = number_in(task.parts[4], r"write at ([\d,]+)")
        read = task.parts[4].problem.answer
        assert solutions.which_first(write, read, *new) == "before"
        assert solutions.which_first(write, read - 1, *new) == "unknown"
        assert_right(task, [count + 1, *old, new[0] - old[1], read])


def test_the_damage_is_what_the_reader_skips():
    for task in tasks("records", 8):
        timeline = read_records(file_of(task))

        def ticks(slot, task=task):
            data = file_of(task).data
            return [struct.unpack_from("<QQ", data, 1104 * slot + 16 + 16 * w) for w in range(16)]

        [spoilt] = [skip.slot for skip in timeline.skips if skip.warp is None]
        [cut] = [skip for skip in timeline.skips if "its end" in skip.reason]
        answers = [
            len(timeline.warps),
            spoilt,
            max(end - start for start, end in ticks(spoilt)),
            max(map(max, ticks(cut.slot))) - ticks(cut.slot)[cut.warp][0],
            sorted(warp.ticks for warp in timeline.warps)[math.ceil(0.9 * 256) - 1],
        ]
        assert_right(task, answers)


def test_a_study_of_the_slow_step_agrees_with_running_the_program_again():
    for task in tasks("investigation", 6):
        whole = investigate(file_of(task))
        [lossy] = [name for name, census in whole.steps.items() if census.lost]
        step = whole.step(f"ProfilerStep#{number_in(task.parts[3], 'step ([0-9]+)')}")
        idle = step.pace.idle_by_phase
        cause = max(idle, key=idle.get)
        cured = what_if(step.trace, faster={cause: math.inf})
        factor = number_in(task.parts[5], r"GPU (\d+)")
        answers = [
            lossy,
            whole.alignment.least_shift,
            max(
                whole.tail(0.9).culprits, key=lambda c: max(k.duration for k in c.slow) / c.usual
            ).name,
            cause,
            cured.replayed - cured.predicted,
            step.forecast.by_replay(gpu=factor).speedup,
        ]
        assert_right(task, answers)
        assert not task.parts[5].problem.accepts(f"{step.forecast.by_amdahl(gpu=factor):.2f}")


def test_the_jobs_gains_follow_from_its_traces():
    for task in tasks("overlap", 6):
        files = [Upload(*file) for file in task.files.items()]
        job = read_ranks(files)
        traces = [read_trace(file) for file in files]
        steps = [trace.step("ProfilerStep#2").kernels for trace in traces]
        first = [next(k.duration for k in kernels if k.communicates) / 1000 for kernels in steps]
        backward = [[k.duration / 1000 for k in ks if "backward" in k.name] for ks in steps]
        healthy = backward[job.straggler - 1]
        is_slow = sum(backward[job.straggler]) > 1.1 * sum(healthy)
        size, latency = map(float, re.search(r"(\d+) MB.* of (\S+) ms", task.story[0]).groups())

        def finish(count, healthy=healthy, size=size, latency=latency):
            ready = list(accumulate(healthy))[count - 1 :: count]
            return solutions.last_bucket_done(ready, [count * size] * len(ready), latency, 25)

        late = list(accumulate(backward[job.straggler]))
        by_latency = [
            solutions.last_bucket_done(late, [size] * len(late), each, 25)
            for each in (latency, latency / 2)
        ]
        rank = number_in(task.parts[2], r"rank (\d)'s clock")
        ends = [
            trace.origin + next(k.end for k in trace.kernels if k.communicates) for trace in traces
        ]
        offset = ends[rank] - ends[0]
        assert task.parts[2].problem.answer in job.offset(rank)
        answers = [
            job.straggler,
            "slow GPU" if is_slow else "slow loader",
            offset,
            solutions.waits(first)[job.straggler - 1],
            finish(1) - finish(round(number_in(task.parts[4], r"(\d+) MB") / size)),
            by_latency[0] - by_latency[1],
        ]
        assert_right(task, answers)


@pytest.fixture(scope="module")
def kernel_tasks():
    return tasks("races", 4)


def with_the_flag_moved(kernel):
    """The start, changed as the first sentence of the working says."""
    flag, side, instruction = re.match(
        r"In the loop, (.+) must come (before|after) (.+)\. That", kernel.working
    ).groups()
    lines = kernel.start.splitlines()
    loop = lines.index("for i in range(TRIPS):")
    del lines[lines.index(f"    {flag}", loop)]
    lines.insert(lines.index(f"    {instruction}") + (side == "after"), f"    {flag}")
    return "\n".join(lines)


def test_a_kernel_earns_more_at_each_stage_of_its_repair(kernel_tasks):
    for task in kernel_tasks:
        kernel = task.kernel
        without_flags = re.sub(r"\w+_flag\(.*", "pipe_barrier(ALL)", kernel.start)
        barriers = re.sub(r"(?m)^(    (MTE2|V|MTE3)\(.*)", r"\1; pipe_barrier(ALL)", without_flags)
        stages = [kernel.start, barriers, with_the_flag_moved(kernel), kernel.solution]
        assert [judge(kernel, stage)[0] for stage in stages] == [0, 3, 7, 15]


def test_a_kernel_that_does_other_work_earns_nothing(kernel_tasks):
    kernel = kernel_tasks[0].kernel
    no_stores = re.sub(r"MTE3\(read.*", "pass", kernel.solution)
    only_when_timed = kernel.solution.replace("range(TRIPS)", "range(10)")
    for answer in ["TRIPS = 10", no_stores, only_when_timed, kernels.DOUBLE_BUFFER]:
        assert judge(kernel, answer)[0] == 0


def test_the_playground_shows_the_times_that_the_sheet_asks_for(kernel_tasks):
    for task in kernel_tasks:
        story = " ".join(task.story)
        sliders = re.search(r"(\d+) cycles for MTE2, (\d+) for V and (\d+)", story).groups()
        load, compute, store = map(int, sliders)
        answers = [with_the_flag_moved(task.kernel), task.kernel.solution]
        for answer, cycles in zip(answers, re.findall(r"at most (\S+) cycles", story), strict=True):
            frame = panels.playground(kernel=answer, load=load, compute=compute, store=store)
            assert frame.verdict == "right"
            assert f"it takes {cycles} cycles" in frame.notes[-1].text
