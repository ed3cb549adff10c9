"""Jobs whose truth is known, because the test wrote their traces."""

from random import Random

import pytest

from labcore import InputError
from labcore.overlap import read_ranks, samples
from labcore.overlap.views import job_sentences
from tests.overlap.jobs import (
    GENERIC,
    RANK_2_IS_LATE,
    SEND_RECV,
    collective,
    events_of,
    file_of,
    files_of,
    in_group,
)
from tests.traces.trace_files import event, kernel, launch


def test_the_waits_and_the_times_are_those_that_were_written():
    job = read_ranks(files_of(events_of(RANK_2_IS_LATE)))
    assert [each.waits for each in job.collectives] == [
        {0: 300, 1: 280, 2: 0},
        {0: 240, 1: 250, 2: 0},
        {0: 400, 1: 395, 2: 0},
    ]
    assert (job.straggler, job.last_to_arrive) == (2, {2: 3})
    times = [(rank.compute, rank.communication, rank.overlap) for rank in job.ranks]
    assert times == [(310, 1090, 0), (325, 1075, 0), (1250, 150, 0)]


@pytest.mark.parametrize("seed", range(15))
def test_any_clocks_give_the_same_waits_and_bounds_that_hold_them(seed):
    dice = Random(seed)
    size = dice.randint(2, 6)
    events = events_of([[dice.randint(10, 900) for _ in range(size)] for _ in range(5)])
    shifts = [dice.choice([0, 7, 10**6, 10**15]) + dice.randint(0, 5000) for _ in range(size)]
    files = files_of(events, shifts)
    dice.shuffle(files)
    plain, moved = read_ranks(files_of(events)), read_ranks(files)
    assert [each.waits for each in moved.collectives] == [each.waits for each in plain.collectives]
    assert moved.straggler == plain.straggler
    for rank in range(1, size):
        true = shifts[rank] - shifts[0]
        shortest = [min(event["dur"] for event in events[r][1::2]) for r in (rank, 0)]
        bound = moved.offset(rank)
        assert (bound.lower, bound.upper) == (true - shortest[0], true + shortest[1])
        assert moved.clocks.guesses[rank] == true


def test_a_files_base_time_is_part_of_its_clock():
    first, second = events_of([[100, 100]])
    files = [
        file_of(0, first, 2, shift=5_000_000, baseTimeNanoseconds=10**18),
        file_of(1, second, 2, baseTimeNanoseconds=10**18 + 5 * 10**9),
    ]
    assert str(read_ranks(files).offset(1)) == "-50 to 50"


@pytest.mark.parametrize(
    "arrivals",
    [
        [[100, 100]] * 3,
        [[400, 100, 100], [100, 400, 100], [100, 100, 400]] * 2,
        [[100, 400, 400]] * 3,
        [[10_000, 10_002]] * 3,
        [[100, 100], [100, 900], [100, 100]],
        [[100, 101], [100, 9000], [101, 100], [100, 101], [102, 100]],
    ],
    ids=[
        "equal",
        "taking turns",
        "two slow ranks",
        "a tiny delay",
        "one hiccup",
        "a hiccup amid jitter",
    ],
)
def test_somebody_may_be_last_and_be_no_straggler(arrivals):
    job = read_ranks(files_of(events_of(arrivals)))
    assert (job.straggler, job.warnings) == (None, [])
    assert job_sentences.verdict(job).startswith("There is no straggler.")


def two_by_two(slow_rank):
    """Pairs {0, 1} and {2, 3} meet, and then {0, 2} and {1, 3}. Each uses a stream of its own."""
    events = [[] for _ in range(4)]
    now = [1000] * 4
    for _ in range(3):
        for groups, stream in [([(0, 1), (2, 3)], 20), ([(0, 2), (1, 3)], 24)]:
            for members in groups:
                arrivals = {
                    rank: now[rank] + (600 if (rank, stream) == (slow_rank, 20) else 100)
                    for rank in members
                }
                end = max(arrivals.values()) + 50
                for rank in members:
                    label = in_group(f"g{members}", members)
                    events[rank].append(kernel(now[rank], arrivals[rank] - now[rank]))
                    events[rank].append(collective(arrivals[rank], end, GENERIC, stream, **label))
                    now[rank] = end
    return events


@pytest.mark.parametrize("slow_rank", range(4))
def test_groups_are_matched_apart_and_a_delay_that_is_passed_on_is_not_blamed(slow_rank):
    shifts = [0, 3000, -700, 90_000]
    job = read_ranks(files_of(two_by_two(slow_rank), shifts))
    assert (len(job.collectives), job.warnings, job.straggler) == (12, [], slow_rank)
    assert len(job.last_to_arrive) == 2, "its partner is last in the other group"
    assert all(shifts[rank] in job.offset(rank) for rank in range(4))  # 3 never meets 0


def test_groups_that_the_traces_do_not_name_are_not_guessed():
    events = two_by_two(slow_rank=1)
    for event_of_a_rank in (each for own in events for each in own):
        event_of_a_rank["args"].pop("Process Group Name", None)
    job = read_ranks(files_of(events))
    assert (job.collectives, job.straggler, job.offset(1)) == ([], None, None)
    assert "--one-group" in job.warnings[0]
    assert len(read_ranks(files_of(events), one_group=True).collectives) == 6


def test_a_long_list_of_ranks_is_cut_short_by_pytorch():
    label = in_group("0", range(40)) | {"Process Group Ranks": "[0, 1, 2, ..., 39]"}
    events = [[collective(100 + rank, 500, GENERIC, **label)] for rank in range(40)]
    job = read_ranks(files_of(events))
    assert (job.warnings, job.last_to_arrive) == ([], {39: 1})


@pytest.mark.parametrize(
    "around",
    [
        event("cpu_op", "record_param_comms", 90, 20, **in_group("0", [0, 1], "_allgather_base")),
        event("user_annotation", "nccl:all_gather", 90, 20),
    ],
)
def test_a_generic_kernel_takes_its_kind_from_the_call_around_its_launch(around):
    events = [around, launch(95, 5, 1), collective(120, 200, GENERIC, correlation=1)]
    job = read_ranks(files_of([events, events]))
    assert (job.collectives[0].match.kind, str(job.offset(1))) == ("all-gather", "-80 to 80")
    assert read_ranks(files_of([events[1:], events[1:]])).offset(1) is None


def test_sends_that_do_not_overlap_bound_nothing_and_blame_nobody():
    sender = [collective(100, 110, SEND_RECV), collective(1000, 1010, SEND_RECV)]
    receiver = [collective(500, 530, SEND_RECV), collective(1900, 1930, SEND_RECV)]
    job = read_ranks(files_of([sender, receiver]))
    assert (len(job.collectives), job.warnings, job.offset(1)) == (2, [], None)
    assert (job.last_to_arrive, job.straggler) == ({}, None)
    assert job_sentences.verdict(job).startswith("We cannot tell")

    meeting = collective(3000, 3100)
    job = read_ranks(files_of([[*sender, meeting], [*receiver, meeting]]))
    assert (job.warnings, job.last_to_arrive, str(job.offset(1))) == ([], {}, "-100 to 100")


def test_all_to_alls_that_end_together_show_the_straggler_but_bound_no_clock():
    job = read_ranks(files_of(events_of(RANK_2_IS_LATE, SEND_RECV), shifts=[0, 5000, 90]))
    assert (job.straggler, job.offset(1), job.offset(2)) == (2, None, None)


def test_a_pipelines_sends_are_left_out_of_its_groups_collectives():
    events = events_of(RANK_2_IS_LATE)
    events[0].append(collective(5000, 5010, SEND_RECV, **{"Collective name": "send"}))
    job = read_ranks(files_of(events))
    assert (len(job.collectives), job.straggler, job.ranks[0].communication) == (3, 2, 1100)


def test_a_rank_that_waited_in_a_receive_is_not_blamed():
    events = events_of(RANK_2_IS_LATE)
    for computing in events[2][::2]:
        computing["name"] = SEND_RECV
        computing["args"]["Collective name"] = "recv"
    job = read_ranks(files_of(events))
    assert (job.suspect, job.straggler) == (2, None)
    assert "only because it waited there" in job.warnings[0]


def test_all_reduces_of_different_sizes_are_not_the_same_collective():
    events = events_of(RANK_2_IS_LATE)
    for own, sizes in zip(events, [[8, 64, 8], [8, 64, 8], [64, 8, 64]], strict=True):
        for each, size in zip(own[1::2], sizes, strict=True):
            each["args"] |= {"Collective name": "allreduce", "In msg nelems": size}
    job = read_ranks(files_of(events))
    assert (job.collectives, job.offset(2)) == ([], None)
    assert "8 elements on rank 0, but 64 on rank 2" in job.contradictions[0]


def test_a_cause_is_named_only_if_it_explains_the_delay():
    events = events_of([[100, 100, 900], [100, 100, 200], [100, 100, 200]])
    for computing in events[2][::2]:
        computing["dur"] = 100
    assert job_sentences.cause(read_ranks(files_of(events))).startswith("Neither")
    events[2][0]["ts"] += 800
    assert "began 800 µs after" in job_sentences.cause(read_ranks(files_of(events)))


def test_kernels_from_before_the_recording_are_not_matched():
    recorded = [launch(900, 5, 1), collective(1000, 1100, correlation=1)]
    job = read_ranks(files_of([[collective(10, 20), *recorded], recorded]))
    assert (len(job.collectives), job.warnings) == (1, [])
    assert "before the recording" in next(job_sentences.notes(job))


@pytest.mark.parametrize("absent", [0, 1, 2])
def test_a_missing_rank_is_named_and_leaves_no_straggler(absent):
    files = files_of(events_of([[100, 300, 600]] * 3))
    del files[absent]
    job = read_ranks(files)
    assert (job.missing, job.straggler, len(job.collectives)) == ([absent], None, 3)
    assert f"Missing: rank {absent}." in job.warnings[0]
    assert 0 in job.offset(job.ranks[1].number)


def test_repeated_ranks_and_different_jobs_are_refused():
    events = events_of(RANK_2_IS_LATE)
    files = files_of(events)
    with pytest.raises(InputError, match=r"rank 1 is repeated, in trace-1.json and in again.json"):
        read_ranks([*files, file_of(1, events[1], 3, name="again.json")])
    with pytest.raises(InputError, match="different jobs"):
        read_ranks([*files, file_of(3, events[1], 4)])
    with pytest.raises(InputError, match="past the limit"):
        read_ranks(file_of(10**12, events[1]))


def with_steps(events, names):
    return [*events, *(event("user_annotation", name, 900, 5000) for name in names)]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda own: own[:-1], "unequal counts of collectives (3 on ranks 0 and 2; 2 on rank 1)"),
        (lambda own: own[::2], "0 on rank 1"),
        (lambda own: [*own[:-1], own[-1] | {"name": SEND_RECV}], "collective 3 is all-reduce"),
        (lambda own: with_steps(own, ["ProfilerStep#3"]), "Choose a step"),
    ],
)
def test_traces_that_do_not_fit_are_not_matched(spoil, message):
    events = events_of(RANK_2_IS_LATE)
    events[1] = spoil(events[1])
    events[0] = with_steps(events[0], ["ProfilerStep#2"])
    job = read_ranks(files_of(events))
    assert (job.collectives, job.straggler, job.offset(2)) == ([], None, None)
    assert message in job.contradictions[0]


def test_sequence_numbers_match_what_every_rank_has():
    events = events_of(RANK_2_IS_LATE)
    for own in events:
        for number, each in enumerate(own[1::2], 17):
            each["args"] |= in_group("0", [0, 1, 2], Seq=number)
    job = read_ranks(files_of([events[0][2:], events[1][:-2], events[2]]))
    assert [each.waits for each in job.collectives] == [{0: 240, 1: 250, 2: 0}]
    assert "Seq 17 and 19" in job.contradictions[0]


def test_a_clock_that_jumps_gives_bounds_that_cross():
    events = events_of(RANK_2_IS_LATE)
    events[1][-1]["ts"] += 2000
    job = read_ranks(files_of(events))
    assert (job.offset(1), job.straggler, job.suspect) == (None, None, 2)
    assert 0 in job.offset(2)
    assert "rank 1's clock" in job.contradictions[0]
    assert "all-reduce 3 and all-reduce 2" in job.contradictions[0]


def test_two_clocks_may_fit_the_lowest_ranks_and_not_each_other():
    events = events_of([[10, 900, 900]] * 3)
    events[1][-1]["ts"] -= 300
    job = read_ranks(files_of(events))
    assert "rank 2's clock, against rank 1's" in job.contradictions[0]
    assert (job.offset(1), job.offset(2)) == (None, None)


def test_the_last_ranks_host_or_kernel_is_named():
    early = [launch(10, 5, 1), collective(20, 1100, correlation=1)]
    ending = [launch(990, 5, 2), collective(1000, 1100, correlation=2)]
    start = event("user_annotation", "ProfilerStep#1", 5, 1200)
    loading = [start, event("python_function", "load", 10, 975), *ending]
    computing = [launch(8, 2, 1), kernel(12, 987, 1, name="gemm"), launch(12, 5, 2), ending[1]]
    for late, expected in [(loading, ("host", "load")), (computing, ("gpu", "gemm"))]:
        job = read_ranks(files_of([early, late]))
        activity = job.meanwhile[job.collectives[0]].mostly
        assert (activity.side, activity.name) == expected
        assert activity.share > 0.95


def test_the_samples_show_what_was_put_into_them():
    loader, gpu = read_ranks(samples.slow_loader()), read_ranks(samples.slow_gpu())
    assert (loader.straggler, gpu.straggler) == (2, 5)
    assert "“load batch”" in job_sentences.cause(loader)
    assert job_sentences.cause(gpu).startswith("Look at its GPU")
    assert read_ranks(samples.jitter_only()).straggler is None
    assert all(samples.SLOW_GPU.clock_offset(rank) in gpu.offset(rank) for rank in range(8))
    assert len(read_ranks(samples.slow_loader(), step="ProfilerStep#2").collectives) == 6
