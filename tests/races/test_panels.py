"""Chapter 4's panels show what their sentences promise."""

import itertools
import re

import pytest

from labcore import InputError
from labcore.course.problems import pose
from labcore.panel.palette import ROLES
from labcore.races import Replay, check, kernels, panels, problems, rare_kernels
from labcore.races.views.core_rows import SCENES
from labcore.races.views.replay_rows import frames, moments
from tests.races import generate, generate_warps


@pytest.mark.parametrize(("load", "compute"), [*itertools.product([2, 10, 11, 25], repeat=2)])
def test_with_no_flags_the_output_is_right_only_while_each_pipe_beats_the_dispatch(load, compute):
    frame = panels.no_flags(load=load, compute=compute)
    assert (frame.verdict == "right") == (max(load, compute) <= kernels.ISSUE)
    assert ("0, 1, 2, 3" in frame.reading) == (frame.verdict == "right")
    assert "6 data races" in frame.notes[0].text


@pytest.mark.parametrize("name", panels.REPLAYS)
def test_the_stepped_replay_ends_with_the_checkers_clocks(name):
    kernel = panels.REPLAYS[name][1]
    found = check(kernel)
    stepped = Replay(found.program)
    assert len(list(moments(stepped))) == len(frames(kernel)) <= panels.MOVE.high
    assert set(stepped.ran) == set(found.replay.ran)
    for step in stepped.ran:
        assert stepped.clock_of(step).entries() == found.replay.clock_of(step).entries()
    assert frames(kernel)[-1].verdict == ("right" if found.clean else "wrong")


def test_the_replays_presets_are_what_they_say():
    stall, merge, race = (panels.replay(**values) for values in panels.replay.presets.values())
    assert "V waits" in stall.reading and "merges" in merge.reading and "RAW race" in race.reading
    assert {mark.line for mark in race.listings[0].marks if mark.text == "RAW"} == {6, 7}
    assert "y: RAW" in [bar.label for bar in race.data["bars"]]


def test_each_stage_of_the_walk_adds_one_idea():
    def shown(panel):
        frames = [panel(move=move) for move in range(20)]
        words = [word.text for frame in frames for word in frame.data["words"]]
        text = " ".join(words + [frame.reading for frame in frames]).lower()
        return {idea for idea in ("queue", "clock", "race") if idea in text}

    assert shown(panels.queues) == {"queue"}
    assert shown(panels.clocks) == {"queue", "clock"}
    assert shown(panels.replay) == {"queue", "clock", "race"}


@pytest.mark.parametrize(
    ("panel", "preset", "words"),
    [
        (panels.queues, "V waits", "V waits at line 5"),
        (panels.queues, "The store starts", "MTE3 starts line 7"),
        (panels.queues, "V goes on", "V passes the wait"),
        (panels.clocks, "V learns", "V passes the wait and merges"),
        (panels.clocks, "MTE3 learns", "MTE3 passes the wait and merges"),
    ],
)
def test_the_early_stages_presets_are_what_they_say(panel, preset, words):
    assert words in panel(**panel.presets[preset]).reading


def test_a_tile_keeps_one_colour_from_pipe_to_pipe_and_its_neighbours_have_others():
    for frame in (panels.no_flags(), panels.three_ways()):
        colours = {(bar.label, bar.role) for bar in frame.data["bars"] if bar.label.isdigit()}
        colour_of_tile = dict(colours)
        assert len(colour_of_tile) == len(colours)
        assert len({ROLES[colour_of_tile[tile]] for tile in "0123"}) == 4


def test_full_and_empty_arrows_differ_in_colour_and_in_words():
    data = panels.switches(trips=3).data
    forward = [arrow.role for arrow in data["arrows"] if arrow.x < arrow.to_x]
    backward = [arrow.role for arrow in data["arrows"] if arrow.x > arrow.to_x]
    words = [word.text for word in data["words"]]
    assert (words.count("full"), words.count("empty")) == (len(forward), len(backward)) == (6, 4)
    assert set(forward).isdisjoint(backward)


@pytest.mark.parametrize(
    ("switch", "kinds"),
    [("x_full", "RAW WAW"), ("y_full", "RAW"), ("x_free", "WAR WAW"), ("y_free", "WAR")],
)
def test_each_flag_prevents_its_races(switch, kinds):
    assert {race.kind for race in panels.switched(4, **{switch: False}).races} == {*kinds.split()}
    assert panels.switches(**{switch: False}).verdict == "wrong"


def test_the_prologue_and_the_epilogue_are_on_the_lines_that_their_labels_name():
    lines = kernels.ONE_BUFFER.splitlines()
    outside = [at for at, line in enumerate(lines, 1) if line.startswith(("set_", "wait_"))]
    assert outside == [3, 4, 20, 21]
    assert "deadlock" in panels.switches(priming=False).reading
    assert "2 flags still set" in panels.switches(last_waits=False).reading


@pytest.mark.parametrize("times", [*itertools.product([1, 5, 12], repeat=3)])
def test_barriers_cost_the_sum_and_double_buffering_the_maximum(times):
    barriers, one, two = (kernels.cycles(text, *times, tiles=6) for text in panels.WAYS.values())
    assert (barriers, two) == (6 * sum(times), sum(times) + 5 * max(times))
    assert two <= one <= barriers


@pytest.mark.parametrize("scene", SCENES)
def test_across_cores_the_verdict_ignores_the_speed(scene):
    for mended in (False, True):
        seen = [panels.across_cores(scene=scene, store=n, mended=mended) for n in range(1, 25)]
        assert {frame.verdict for frame in seen} == {"right" if mended else "wrong"}
        lucky = {"luck" in frame.reading for frame in seen}
        assert lucky == ({False} if mended or scene == "sum" else {False, True})


def test_the_playground_marks_findings_and_errors_on_their_lines():
    marks = panels.playground(kernel=kernels.ONE_PIPE).controls["kernel"].marks
    assert [(mark.line, mark.text) for mark in marks] == [(2, "RAW with 3"), (3, "RAW with 2")]
    with pytest.raises(InputError) as caught:
        panels.playground(kernel="x = 1\nset_flg(V, M, 0)")
    assert list(caught.value.lines) == [2] and "set_flag" in str(caught.value)
    assert "0 instructions" in panels.playground(kernel="").reading


@pytest.mark.parametrize("example", rare_kernels.EXAMPLES.values(), ids=rare_kernels.EXAMPLES)
def test_a_rare_kernel_is_clean_until_its_edit(example):
    assert panels.rare_playground(kernel=example.text).verdict == "right"
    edited = example.kernel.replace(example.old, example.new)
    assert panels.rare_playground(kernel=edited).verdict != "right"
    assert example.finding.split()[1] in repr(check(edited))


def test_show_me_ends_with_the_wrong_read_and_goes_round_the_findings():
    opened = panels.playground(shown=1)
    end = panels.playground(shown=1, move=opened.controls["move"].high)
    assert "has read tile 1 from x, but it should have read tile 0" in end.reading
    assert "✗ holds tile 1" in [box.label for box in end.data["boxes"]]
    found = check(kernels.FORWARD_FLAGS)
    count = len(found.races) + len(found.warnings)  # both full flags may be set twice
    assert dict(panels.playground(shown=count).actions)["Another finding"] == {"shown": 1}


@pytest.mark.parametrize("seed", range(8))
def test_show_me_plays_any_finding_of_any_kernel(seed):
    for text in generate.kernel(seed), generate_warps.kernel(seed):
        for shown in range(1, 4):
            frame = panels.playground(kernel=text, shown=shown, move=5000)
            assert frame.verdict == "wrong" or check(text).clean
            assert "No schedule" not in " ".join(note.text for note in frame.notes)


def test_the_phases_presets_are_what_they_say():
    flip, goes_on, back = (panels.phases(**values) for values in panels.phases.presets.values())
    assert "phase 0 of full[0], so its parity flips to 1" in flip.reading
    assert "Warp 0 passes" in goes_on.reading and "empty[0] is 1" in goes_on.reading
    assert "phase 1 of full[0], so its parity flips to 0" in back.reading
    ringed = [box.label for box in back.data["boxes"] if box.ringed]
    assert ringed == ["holds tile 2", "phase 2: 0 of 1 arrived", "parity 0"]


@pytest.mark.parametrize(
    ("panel", "values", "ending"),
    [
        (panels.phases, {}, "every read found the right data."),
        (panels.phases, {"parity": "0"}, "should have read tile 2. This is the RAW race."),
        (panels.phases, {"parity": "i % 2"}, "should have read tile 1. This is the RAW race."),
        (panels.two_warps, {}, "every read found the right data."),
        (panels.two_warps, {"full": False}, "This is the RAW race."),
        (panels.two_warps, {"empty": False}, "This is the WAR race."),
    ],
)
def test_how_a_played_warp_kernel_ends(panel, values, ending):
    assert panel(**values, move=panels.WARP_MOVE.high).reading.endswith(ending)


@pytest.mark.parametrize(("copy", "compute"), [(10, 8), (3, 12), (12, 1)])
def test_groups_cost_the_sum_or_the_maximum(copy, compute):
    total, slower = copy + compute, max(copy, compute)
    for left, cycles in (0, 6 * total), (1, total + 5 * slower):
        assert (
            f"take {cycles} cycles" in panels.groups(left=left, copy=copy, compute=compute).reading
        )


def test_the_three_kernels_share_an_axis_that_the_slowest_run_just_fills():
    slowest = dict.fromkeys(["load", "compute", "store"], panels.SLOWEST)
    frame = panels.three_ways(**slowest)
    assert max(bar.end for bar in frame.data["bars"]) == frame.params["end"]
    assert panels.three_ways().params == frame.params


@pytest.mark.parametrize("kind", [problems.name_the_race, problems.read_a_clock])
def test_in_a_problem_loads_only_write_the_buffer_and_stores_only_read_it(kind):
    listings = "\n".join(pose(kind, seed).listing for seed in range(100))
    uses = set(re.findall(r"(\w+)\((read|write)=UB", listings))
    assert uses == {("MTE2", "write"), ("V", "read"), ("V", "write"), ("MTE3", "read")}
