"""Warp kernels: against every schedule of small ones, and in the words of their reports."""

import json
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.races import RING
from labcore.races import KernelError, Replay, check, record, timed
from labcore.races.checker.report import diagnostics
from tests.races import generate_warps
from tests.races.warp_twin import WarpTwin

CASES = (Path(__file__).parent / "cases" / "warp_kernels.jsonl").read_text("utf-8").splitlines()


@pytest.mark.parametrize("number", range(120))
def test_a_case_that_was_run_in_every_schedule(number):
    case = json.loads(CASES[number])
    found, turned_up = check(case["kernel"]), case["some_schedule"]
    assert found.clean == (turned_up == [])
    if "ambiguous" in turned_up:
        assert found.ambiguous
    elif "deadlock" in turned_up:
        assert found.deadlock or found.ambiguous
    else:
        assert not found.deadlock and not found.ambiguous
        assert bool(found.races) == ("race" in turned_up)


def compare(seed):
    text = generate_warps.kernel(seed)
    found, twin = check(text), WarpTwin(text).every_schedule()
    assert bool(found.ambiguous) == (twin.ambiguous or twin.missed), text
    if found.ambiguous:
        assert twin.ambiguous or twin.deadlock, text
        return "ambiguous"
    assert {frozenset(race.lines) for race in found.races} == twin.races, text
    assert bool(found.deadlock) == twin.deadlock, text
    return "deadlock" if found.deadlock else "race" if found.races else "clean"


def test_the_same_findings_as_every_schedule():
    seen = Counter(compare(seed) for seed in range(300))
    assert min(seen[verdict] for verdict in ("ambiguous", "deadlock", "race", "clean")) > 25


@pytest.mark.slow
def test_the_same_findings_as_every_schedule_of_many_more():
    for seed in range(300, 3000):
        compare(seed)


def test_a_replay_one_move_at_a_time_gives_the_same_clocks():
    found = check(RING, {"TRIPS": 9})
    stepped = Replay(found.program)
    while stepped.step():
        pass
    assert stepped.ran != found.replay.ran and set(stepped.ran) == set(found.replay.ran)
    for step in stepped.ran:
        assert stepped.clock_of(step).entries() == found.replay.clock_of(step).entries()


@pytest.mark.parametrize(
    ("left_out", "kinds"),
    [("wait_parity(full", {"RAW"}), ("wait_parity(empty", {"WAR"})],
)
def test_a_race_is_named_as_if_the_warps_ran_side_by_side(left_out, kinds):
    broken = "\n".join(line for line in RING.split("\n") if left_out not in line)
    found = check(broken, {"TRIPS": 9})
    assert {race.kind for race in found.races if race.scope == "cross_warp"} == kinds


def test_copies_finish_in_any_order_however_far_apart():
    text = "with warp(0):\n for i in range(41):\n  copy_async(write=SMEM[i % 40 : i % 40 + 1])"
    assert [(race.kind, race.scope) for race in check(text).races] == [("WAW", "warp")]


def test_a_timed_ring_takes_one_copy_and_then_the_slower_side_for_each_tile():
    program = record(RING, {"TRIPS": 10})
    assert timed(program, {"copy": 256 / 7, "warp": 256 / 3}).length == 10 * 7 + 3
    assert timed(program, {"copy": 256 / 3, "warp": 256 / 7}).length == 3 + 10 * 7


def test_a_clean_kernel_reads_the_same_at_all_speeds():
    clean = [found for seed in range(80) if (found := check(generate_warps.kernel(seed))).clean]
    assert len(clean) > 15
    for found in clean:
        runs = [timed(found, {"copy": copy, "warp": 1}) for copy in (0.01, 100)]
        assert runs[0].finished and runs[0].outcome == runs[1].outcome


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        ("(i // STAGES + 1) % 2", "i // STAGES % 2", "1 - i // STAGES % 2"),
        ("[s], i // STAGES % 2", "[s], 0", "to wait_parity(full[s], i // 4 % 2)"),
        ("empty = [mbarrier(1)", "empty = [mbarrier(2)", "Compare the barrier's count"),
    ],
)
def test_advice_for_a_ring(old, new, advice):
    assert old in RING
    assert advice in diagnostics(check(RING.replace(old, new), {"TRIPS": 13}))[0].help


ONE_LOAD = """\
x, bar = SMEM[0:128], mbarrier(1)
with warp(0):
    copy_async(read=GM[0:128], write=x, bar=bar)
    compute(read=x)
"""
EARLY_RELEASE = """\
x, empty = SMEM[0:128], mbarrier(1)
with warp(1):
    copy_async(read=x)
    commit_group()
    wait_group(1)
    arrive(empty)
with warp(0):
    wait_parity(empty, 0)
    compute(write=x)
"""


@pytest.mark.parametrize(
    ("kernel", "advice"),
    [
        (ONE_LOAD, "Put wait_parity(bar, 0) before line 4."),
        (EARLY_RELEASE, "Change line 5 to wait_group(0)."),
        (
            EARLY_RELEASE.replace("(1)\n    arrive", "(0)\n    arrive").replace("y, 0", "y, 1"),
            "y, 0)",
        ),
    ],
)
def test_advice_is_what_would_work_on_a_real_gpu(kernel, advice):
    assert advice in diagnostics(check(kernel))[0].help


def test_every_finding_of_a_generated_kernel_has_its_words():
    for seed in range(60):
        for finding in diagnostics(check(generate_warps.kernel(seed)), most=1):
            assert finding.why and finding.help and "pipe" not in str(finding)


def test_an_ambiguous_line_alone_is_an_error(labcore, tmp_path):
    path = tmp_path / "kernel.py"
    path.write_text("bar = mbarrier(1)\nwith warp(0): arrive(bar)\nwith warp(1): arrive(bar)")
    done = labcore("races", path, "--plot", tmp_path / "kernel.svg")
    assert done.status == 1 and "[ambiguous]" in done.out
    assert done.out.endswith("2 instructions on 2 warps: 1 ambiguous line.\n")
    [doubt] = labcore("races", path, "--json").json["ambiguous"]
    assert (doubt["line"], doubt["rival"]["line"], doubt["barrier"]) == (3, 2, "bar")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("V()\nwith warp(0): pass", "either warps, or cores"),
        ("with warp(0): pass\nwith core(0): pass", "either warps, or cores"),
        ("with warp(0): set_flag(V, M, 0)", "either warps, or cores"),
        ("with warp(0), warp(1): pass", "cannot be inside another"),
        ("with warp(32): pass", "from 0 to 31"),
        ("warp(0)", "write `with warp(…):`"),
        ("syncthreads()", "belongs inside `with warp(…):`"),
        ("with warp(0): __syncthreads()", "did you mean syncthreads?"),
        ("with warp(0): compute(read=UB[0:8])", "SMEM and GM, but not UB"),
        ("with warp(0): compute(read=8)", "such as SMEM[0:256]"),
        ("V(read=SMEM[0:8])", "SMEM is for warps"),
        ("mbarrier(0)", "from 1 to 1048575"),
        ("x = [mbarrier(1) for i in range(1025)]", "at most 1,024 barriers"),
        ("with warp(0): arrive([mbarrier(1)])", "one barrier, made by mbarrier(count), not a list"),
        ("with warp(0): wait_parity(mbarrier(1), 2)", "from 0 to 1, not 2"),
        ("with warp(0): wait_group(-1)", "0 or more"),
        ("with warp(0): arrive(mbarrier(1) + 1)", "not an mbarrier"),
    ],
)
def test_a_refusal(text, cause):
    with pytest.raises(KernelError) as caught:
        check(text)
    assert cause in caught.value.cause and caught.value.line == text.count("\n") + 1
