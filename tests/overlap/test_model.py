"""The model against closed forms, chapter 1, and a search of every path."""

import itertools
from random import Random
from statistics import NormalDist, median

import pytest

from labcore import InputError, stream
from labcore.overlap import Link, Program, data_races, simulate
from labcore.overlap.model import jitter, workloads
from labcore.overlap.model.workloads import Layer

LINK = Link(latency=1, bandwidth=4)


@pytest.mark.parametrize("seed", range(20))
def test_one_stream_is_chapter_1s_model(seed):
    dice = Random(seed)
    host, sync_every = dice.randint(1, 9), dice.choice([None, 1, 2, 3])
    durations = [dice.randint(1, 12) for _ in range(dice.randint(1, 9))]
    program = Program(call_time=host)
    for count, duration in enumerate(durations, 1):
        program.launch("k", duration)
        if sync_every and count % sync_every == 0:
            program.sync()
    theirs = stream.simulate(host, durations, sync_every=sync_every).rows
    ours = simulate([program]).on_gpu()
    assert [(t.start, t.finish) for t in ours] == [(row.start, row.finish) for row in theirs]


def test_the_pipelines_match_their_closed_forms():
    for copy, compute, count in itertools.product([1, 3, 5], [2, 3, 7], [1, 4, 9]):
        piped = copy + compute + (count - 1) * max(copy, compute)
        assert simulate([workloads.two_streams(copy, compute, count)]).finish == piped
        assert simulate([workloads.one_stream(copy, compute, count)]).finish == count * (
            copy + compute
        )
        if count == workloads.BATCHES:
            assert simulate([workloads.two_buffers(copy, compute)]).finish == piped


def test_equal_buckets_match_their_closed_form():
    for every, size, count in itertools.product([1, 3, 6], [2, 8, 20], [1, 2, 7]):
        cost = 1 + size / 4
        run = workloads.backward_pass([Layer(every, size)] * count, size, LINK)
        assert workloads.exposed(run) == cost + (count - 1) * max(cost - every, 0)


@pytest.mark.parametrize("ranks", [1, 2, 64])
def test_the_median_step_matches_a_closed_form_and_a_simulation(ranks):
    # The slowest of n is below t with chance F(t) ** n, and each time is log-normal.
    deviations = NormalDist().inv_cdf(0.5 ** (1 / ranks))
    closed_form = 10 * 2.718281828 ** (0.1 * deviations) + 2
    assert jitter.median_step(ranks, 0.1) == pytest.approx(closed_form, rel=1e-4)
    slowest = []
    for seed in range(301):
        first, *others = jitter.compute_times(ranks, 0.1, seed)
        slowest.append(max([1.2 * first, *others]))
    assert jitter.median_step(ranks, 0.1, slow=1.2) == pytest.approx(median(slowest) + 2, rel=0.02)


def random_script(dice, all_reduces):
    """Instructions as plain tuples, which the twin reads without the model's help."""
    streams = "abc"
    script = []
    for _ in range(dice.randint(2, 6)):
        reads, writes = dice.choice([None, "x", "y"]), dice.choice([None, "x", "y"])
        launch = ("launch", dice.choice(streams), dice.randint(1, 9), reads, writes)
        wait = ("wait", *dice.sample(streams, 2))
        script.append(dice.choice([launch, launch, launch, wait, wait, ("sync",), ("work", 3)]))
    for _ in range(all_reduces):
        script.insert(dice.randint(0, len(script)), ("reduce", dice.choice(streams)))
    return script


def program_of(script):
    program = Program()
    for place, (kind, *rest) in enumerate(script):
        if kind == "launch":
            program.launch(str(place), rest[1], rest[0], reads=rest[2], writes=rest[3])
        elif kind == "wait":
            program.wait(rest[0], program.record(rest[1]))
        elif kind == "reduce":
            program.all_reduce(str(place), 8, rest[0])
        elif kind == "work":
            program.work(str(place), rest[0])
        else:
            program.sync()
    return program


def graph_of(scripts):
    """Each node's time, and the nodes that it comes after. One node is a whole all-reduce."""
    times, after = {}, {}
    for rank, script in enumerate(scripts):
        lanes = {"host": [], "a": [], "b": [], "c": []}
        collectives = itertools.count()
        for place, (kind, *rest) in enumerate(script):
            node, lane, time = (rank, place), "host", 0
            if kind == "sync":
                earlier = [node for nodes in lanes.values() for node in nodes]
            elif kind == "work":
                time, earlier = rest[0], lanes["host"]
            elif kind == "wait":
                lane, earlier = rest[0], lanes[rest[0]] + lanes[rest[1]]
            else:
                lane, earlier = rest[0], lanes[rest[0]] + lanes["host"]
                node, time = (node, rest[1]) if kind == "launch" else (next(collectives), 3)
            times[node] = time
            after[node] = after.get(node, []) + earlier
            lanes[lane] = [node]
    return times, after


def paths_to(node, after):
    yield [node]
    for earlier in after[node]:
        for path in paths_to(earlier, after):
            yield [*path, node]


@pytest.mark.parametrize("seed", range(10))
def test_the_finish_is_the_longest_of_all_paths(seed):
    dice = Random(seed)
    for _ in range(30):
        all_reduces = dice.randint(0, 2)
        scripts = [random_script(dice, all_reduces) for _ in range(dice.randint(1, 3))]
        times, after = graph_of(scripts)
        paths = [path for node in times for path in paths_to(node, after)]
        run = simulate([program_of(script) for script in scripts], LINK)
        assert run.finish == max(sum(times[node] for node in path) for path in paths)
        path = run.critical_path()
        assert sum(timing.time for timing in path) == run.finish
        assert all(one.finish == next_one.start for one, next_one in itertools.pairwise(path))


def test_the_races_are_the_conflicts_with_no_path():
    dice = Random(0)
    racy = 0
    for _ in range(300):
        script = random_script(dice, all_reduces=0)
        _times, after = graph_of([script])
        launches = [(place, *each[3:]) for place, each in enumerate(script) if each[0] == "launch"]
        expected = set()
        for (one, reads, writes), (two, reads_2, writes_2) in itertools.combinations(launches, 2):
            conflict = (writes and writes in (reads_2, writes_2)) or (reads and reads == writes_2)
            if conflict and not any((0, one) in path for path in paths_to((0, two), after)):
                expected.add((one, two))
        found = {(int(r.first.name), int(r.second.name)) for r in data_races(program_of(script))}
        assert found == expected
        racy += bool(found)
    assert 30 < racy < 270


def test_only_a_program_with_a_race_ever_gets_wrong_data():
    for full, empty in itertools.product([True, False], repeat=2):
        programs = [
            workloads.two_buffers(copy, compute, full=full, empty=empty)
            for copy, compute in itertools.product(range(1, 7), repeat=2)
        ]
        goes_wrong = any(workloads.given_wrong_data(simulate([each])) for each in programs)
        assert {bool(data_races(each)) for each in programs} == {goes_wrong}
        assert goes_wrong == (not full or not empty)


def test_programs_that_cannot_run_are_refused():
    sender, silent, stranger = Program(), Program(), Program()
    sender.all_reduce("gradients", 1)
    stranger.wait("compute", sender.record("compute"))
    stranger.launch("k", 1)
    for programs, link, message in [
        ([sender, silent], LINK, "would hang"),
        ([sender], None, "needs a link"),
        ([sender, sender], LINK, "of its own"),
        (sender, LINK, "a list"),
        ([stranger], LINK, "another program"),
    ]:
        with pytest.raises(InputError, match=message):
            simulate(programs, link)
