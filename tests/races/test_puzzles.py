"""The puzzles' judge passes what is right, and none of the ways round it."""

import dataclasses
import io
import itertools
import re
import sys
from pathlib import Path

import pytest

from labcore import InputError
from labcore.course.location import course_root
from labcore.races import check, exercises, kernels, record
from labcore.races import panels as chapter_panels
from labcore.races.language.lowering import Translation
from labcore.races.puzzles import PUZZLES, panels
from labcore.races.puzzles.breaking import FASTEST, SLOWEST, Break
from labcore.races.puzzles.repairing import Repair

REPAIRS = [each for each in PUZZLES.values() if isinstance(each, Repair)]
WARP_REPAIRS = [each for each in REPAIRS if "with warp" in each.start]
PIPE_REPAIRS = [each for each in REPAIRS if each not in WARP_REPAIRS]
BREAKS = [each for each in PUZZLES.values() if isinstance(each, Break)]
WORK = re.compile(r" *(S|V|M|MTE[123]|FIX|compute|copy_async)\(")
BARRIER = re.compile(r" *(pipe_barrier|sync_all|core_barrier)\(")
WARP_SYNC = re.compile(r" *(wait_parity|arrive|commit_group|wait_group|syncthreads)\(")

# The longest chain of instructions in each solution. At the usual speed, 256 bytes take 32 cycles.
PARS = {
    "missing_flag": 2 * 32 + 32 + 64,  # both loads, the second compute, one double store
    "refill": 32 + 10 * (32 + 32),  # a load, then each compute and its store
    "double_buffer": (10 + 2) * 32,
    "same_pipe": 2 * 64 + 64 + 32,  # two slow loads, the compute that reads two tiles, the store
    "no_trips": 2 * 32 + 10 * 64 + 32 + 32,  # two loads, the sums, the scaling, the store
    "primed_twice": (10 + 1) * 32,
    "every_other": 32 + 5 * (3 * 32 + 64),  # for each pair: compute, load, compute, double store
    "tight_fit": 10 * 32 + 32 + 16,  # the loads, the last compute, its half store
    "prefetch": 32 + 10 * 64 + 32,
    "scalar_lane": 32 + 32 + 4 + 36 + 32,  # load, peak, scale, the compute of 288 bytes, store
    "running_total": 32 + 32 + 32,
    "hand_over": (32 + 64 + 64) + (32 + 64 + 32),  # the cube, then a vector
    "pipeline": (3 * 32 + 2 * 16) + 9 * 32,  # the first product, then one every 32 cycles
    "lifted_flags": 32 + 7 * (32 + 32),  # a load, then each of seven computes and its store
    "k_loop": (10 + 2) * 32,
    # A warp's tile has 128 bytes, and takes 16 cycles.
    "late_wait": 10 * (2 * 16 + 32),  # two copies, and then a compute that reads both
    "whose_copy": (10 + 1) * 16,
    "last_tiles": (10 + 1) * 16,
    "store_in_flight": 2 * 10 * 16,  # one warp's copies take turns
    "wrong_parity": 2 * 10 * 16,
    "ring": 2 * 16 + 10 * 32,
}


def each(puzzles):
    return pytest.mark.parametrize("puzzle", puzzles, ids=lambda puzzle: puzzle.name)


def deleted(text, numbers):
    """With `pass` on those lines, so that a block that held only them still parses."""
    lines = enumerate(text.splitlines())
    return "\n".join(re.sub(r"\S.*", "pass", line) if at in numbers else line for at, line in lines)


def matching(pattern, text):
    return [at for at, line in enumerate(text.splitlines()) if pattern.match(line)]


def flag_groups(puzzle):
    """The lines of each matched set and wait, and of each flag with its priming and last wait."""
    pairs = set()
    for trips in puzzle.trip_counts:
        steps = check(puzzle.solution, {} if trips is None else {"TRIPS": trips}).program.steps
        lines = ((s.instruction.line - 1, p.instruction.line - 1) for s in steps for p in s.posts)
        pairs |= {frozenset(pair) for pair in lines}
    groups = {pair.union(*(other for other in pairs if other & pair)) for pair in pairs}
    return pairs | groups


def test_there_are_enough_and_the_book_shows_them_in_order():
    page = (course_root() / "book/puzzles.md").read_text(encoding="utf-8")
    assert re.findall(r"^panels\.(\w+)", page, re.M) == list(PUZZLES)
    listed = re.findall(r'\[\d+\. (.*)\]\(#(.*)\).*data-solved="(\w+)"', page)
    targets = re.findall(r"^\((.*)\)=$", page, re.M)
    titles = [puzzle.title for puzzle in PUZZLES.values()]
    assert listed == list(zip(titles, targets, PUZZLES, strict=True))
    assert len(PUZZLES) >= 12 and len(REPAIRS) > len(BREAKS) > 1


def kernels_in_the_chapter():
    """Each kernel that the chapter prints, or that one of its panels lists."""
    page = (course_root() / "book/races.md").read_text(encoding="utf-8")
    shown = re.findall(r"^```python\n(.*?)^```", page, re.M | re.S)
    shown += [getattr(kernels, name) for name in re.findall(r"{kernels\.(\w+)}", page)]
    shown += [option.kernel for option in chapter_panels.REPLAYS.values()]
    return [*shown, *chapter_panels.PLAYGROUND_KERNELS.values()]


def solves_the_double_buffer(listing):
    """Whether a listing solves the puzzle, once its addresses are changed to the puzzle's."""
    listing = re.sub(r"read=src", "read=GM[256 * i : 256 * i + 256]", listing)
    listing = re.sub(r"write=dst", "write=GM[4096 + 256 * i : 4352 + 256 * i]", listing)
    try:
        return PUZZLES["double_buffer"].grade(listing).solved
    except InputError:  # it is only a part of a kernel
        return False


def test_pasting_a_kernel_from_the_chapter_does_not_solve_the_double_buffer():
    assert solves_the_double_buffer(kernels.DOUBLE_BUFFER)
    shown = kernels_in_the_chapter()
    assert kernels.DOUBLE_INPUT in shown
    assert [listing for listing in shown if solves_the_double_buffer(listing)] == []


@each(PUZZLES.values())
def test_the_start_fails_and_the_solution_makes_par(puzzle):
    start, solved = puzzle.grade(puzzle.start), puzzle.grade(puzzle.solution)
    assert not start.passed and start.verdict.startswith("Not yet")
    assert solved.solved
    if isinstance(puzzle, Repair):
        assert solved.length == solved.par == PARS[puzzle.name]
    assert len(puzzle.hints) >= 2 and puzzle.lesson


@each(REPAIRS)
def test_deleting_the_work_fails(puzzle):
    lines = matching(WORK, puzzle.solution)
    for gone in [lines, *([line] for line in lines)]:
        assert not puzzle.grade(deleted(puzzle.solution, gone)).passed, gone
    assert not puzzle.grade("TRIPS = 10").passed and not puzzle.grade("").passed


@each([*PIPE_REPAIRS, exercises.vector_add.puzzle])
def test_deleting_a_pair_of_flags_or_a_barrier_fails(puzzle):
    groups = [*flag_groups(puzzle), *([line] for line in matching(BARRIER, puzzle.solution))]
    assert len(groups) >= 2
    for gone in groups:
        assert not puzzle.grade(deleted(puzzle.solution, gone)).passed, sorted(gone)


@each([each for each in REPAIRS if re.search(r"_flag\(.*, b\)", each.solution)])
def test_one_id_for_both_halves_fails(puzzle):
    flags = set(re.findall(r"_flag(\(\w+, \w+), b\)", puzzle.solution))
    for flag in [*map(re.escape, flags), r"\(\w+, \w+"]:
        shared = re.sub(rf"(_flag{flag}), (1 - )?b\)", r"\1, 0)", puzzle.solution)
        assert not puzzle.grade(shared).passed, flag


def test_one_id_for_both_slots_between_cores_fails():
    puzzle = PUZZLES["pipeline"]
    full = puzzle.solution.replace("(FIX, 2, b)", "(FIX, 2, 0)").replace("dev(b,", "dev(0,")
    for shared in [full, puzzle.solution.replace("2 + b", "2")]:
        assert "set twice" in puzzle.grade(shared).verdict


@pytest.mark.parametrize(
    ("name", "wait_line", "set_line"),
    [("hand_over", 16, 25), ("running_total", 17, 15), ("pipeline", 13, 28)],
)
def test_an_answer_fails_if_timing_decides_which_set_a_wait_takes(name, wait_line, set_line):
    answer = Path(__file__).with_name("ambiguous_answers") / f"{name}.txt"
    grade = PUZZLES[name].grade(answer.read_text(encoding="utf-8"))
    assert not grade.passed
    assert f"timing decides which set ends the wait on line {wait_line}" in grade.verdict
    assert [mark.line for mark in grade.marks] == [wait_line, set_line]


def test_a_signal_with_one_setter_is_a_fair_answer():
    answer = Path(__file__).with_name("ambiguous_answers") / "hand_over.txt"
    without_the_rival, _ = answer.read_text(encoding="utf-8").split("with core(2):")
    assert PUZZLES["hand_over"].grade(without_the_rival).passed


@each(WARP_REPAIRS)
def test_a_warp_repair_needs_each_of_its_waits_and_signals(puzzle):
    lines = matching(WARP_SYNC, puzzle.solution)
    assert len(lines) >= 2
    for gone in lines:
        assert not puzzle.grade(deleted(puzzle.solution, [gone])).passed, gone


def test_waiting_for_every_group_is_correct_but_slow():
    puzzle = PUZZLES["last_tiles"]
    grade = puzzle.grade(puzzle.start.replace("wait_group(2)", "wait_group(0)"))
    assert (grade.passed, grade.solved) == (True, False) and "Which warp waits" in grade.verdict


def test_a_warp_repair_may_not_change_the_work_or_leave_a_phase_in_doubt():
    puzzle = PUZZLES["ring"]
    stale = puzzle.solution.replace("GM[at + 128 : at + 256]", "GM[at : at + 128]")
    assert "it should read GM[128:256]" in puzzle.grade(stale).verdict
    one_arrival = puzzle.solution.replace("empty = [mbarrier(2)", "empty = [mbarrier(1)")
    assert "timing decides in which phase of empty[0]" in puzzle.grade(one_arrival).verdict


@each(REPAIRS)
def test_show_me_plays_a_failed_repair_until_it_goes_wrong(puzzle):
    panel = getattr(panels, puzzle.name)
    assert panel().actions[0] == ("Show me", {"shown": 1}) and panel().controls["move"].hidden
    player = panel(shown=1).controls["move"]
    assert not player.hidden and not panel(shown=1).data["bars"]
    verdicts = [panel(shown=1, move=move).verdict for move in (player.high - 1, player.high)]
    assert verdicts == ["", "wrong"]
    solved = panel(kernel=puzzle.solution, shown=1)
    assert solved.verdict == "right" and "Show me" not in dict(solved.actions)


@each(PIPE_REPAIRS)
def test_one_barrier_anywhere_does_not_solve_it(puzzle):
    lines = puzzle.start.splitlines()
    for at, line in enumerate(lines):
        barrier = re.sub(r"\S.*", "pipe_barrier(ALL)", line)
        kernel = "\n".join([*lines[:at], barrier, *lines[at:]])
        assert not puzzle.grade(kernel).solved, kernel


@pytest.mark.parametrize(
    ("name", "edits"),
    [
        (
            "missing_flag",
            {r"set_flag\(MTE2, V, 1\)": "", r"wait_flag\(MTE2, V, 1\)": "pipe_barrier(ALL)"},
        ),
        (
            "missing_flag",
            {r"set_flag\(MTE2, V, 1\)": "", r"wait_flag\(MTE2, V, 1\)": "sync_all()"},
        ),
        ("same_pipe", {r"pipe_barrier\(V\)\nwait": "pipe_barrier(ALL)\nwait"}),
        (
            "every_other",
            {r" {8}wait_flag\(MTE3.*": " " * 8 + "pipe_barrier(ALL)", r"\w+_flag\(MTE3.*": "pass"},
        ),
        ("hand_over", {r"ffts_sync\(FIX": "pipe_barrier(ALL); ffts_sync(M"}),
        ("hand_over", {r", pipe=MTE2": ""}),
    ],
)
def test_stopping_the_whole_core_in_place_of_a_flag_misses_par(name, edits):
    puzzle = PUZZLES[name]
    kernel = puzzle.solution
    for old, new in edits.items():
        kernel = re.sub(old, new, kernel)
    grade = puzzle.grade(kernel)
    assert (grade.passed, grade.solved) == (True, False)
    assert "stops the whole core" in grade.details[0]
    notes = getattr(panels, name)(kernel=kernel).notes
    assert not any(puzzle.lesson in note.text for note in notes)


def test_barriers_everywhere_pass_but_miss_par():
    puzzle = PUZZLES["double_buffer"]
    grade = puzzle.grade(puzzle.start.replace("])\n", "])\n    pipe_barrier(ALL)\n"))
    assert (grade.passed, grade.solved) == (True, False)
    assert (grade.length, grade.par) == (10 * 3 * 32, (10 + 2) * 32)


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("x = [UB[0:256], UB[256:512]]", "x = [UB[256:512], UB[0:256]]", "Solved"),
        ("TRIPS = 10", "TRIPS = 1", "Solved"),  # the judge sets it
        ("UB[768:1024]", "UB[1024:1280]", "buffers must lie within UB[0:1024]"),
        ("read=GM[at : at + 256]", "read=GM[0:256]", "it should read GM[256:512]"),
        ("GM[4096 + at : 4352 + at]", "GM[8192 + at : 8448 + at]", "belongs in GM[4096:4352]"),
        ("MTE3(read=y[b]", "MTE3(read=y[b], atomic=True", "atomically adds"),
        ("i in range(TRIPS)", "i in range(TRIPS % 9)", "with 9 iterations, work is missing"),
        ("i in range(TRIPS)", "i in range(10)", "with 0 iterations"),
        ("TRIPS", "N", "Keep the line TRIPS"),
    ],
)
def test_buffers_may_move_but_the_work_may_not_change(old, new, verdict):
    puzzle = PUZZLES["double_buffer"]
    assert old in puzzle.solution
    grade = puzzle.grade(puzzle.solution.replace(old, new))
    assert verdict in grade.verdict and grade.passed == (verdict == "Solved")


def test_a_race_free_kernel_that_reads_the_wrong_write_fails():
    puzzle = PUZZLES["double_buffer"]
    stale = puzzle.start.replace("])\n", "])\n    pipe_barrier(ALL)\n").replace("d=x[b]", "d=x[0]")
    assert check(stale).clean
    assert "should read MTE2's copy of GM[256:512]" in puzzle.grade(stale).verdict


def test_a_leftover_flag_fails():
    puzzle = PUZZLES["refill"]
    assert "left set" in puzzle.grade(kernels.without(puzzle.solution, "^wait_flag")).verdict


@each(BREAKS)
def test_a_break_is_a_race_that_only_some_speeds_show(puzzle):
    assert check(puzzle.listing).races
    grid = itertools.product(range(SLOWEST, FASTEST + 1, 2), repeat=len(puzzle.breaking))
    solved = [puzzle.run_at(dict(zip(puzzle.breaking, at, strict=True))).solved for at in grid]
    assert 0 < sum(solved) < 0.6 * len(solved)


@pytest.mark.parametrize("answer", ["V = 3", "V = 17", "FIX = 8", "V(write=UB[0:1])", "", "V = x"])
def test_a_break_refuses_what_is_not_a_speed(answer):
    with pytest.raises(InputError):
        PUZZLES["lucky_loop"].grade(answer)


@each(PUZZLES.values())
def test_hints_come_one_at_a_time_and_then_the_solution(puzzle):
    panel = getattr(panels, puzzle.name)
    for shown in range(len(puzzle.hints) + 2):
        frame = panel(hints=shown)
        text = " ".join(note.text for note in frame.notes)
        assert [hint in text for hint in puzzle.hints].count(True) == min(shown, len(puzzle.hints))
        assert (puzzle.lesson in text) == (shown > len(puzzle.hints))
        assert frame.verdict == ("" if puzzle.kind == "schedule" else "wrong")


def test_a_kernel_with_an_error_is_wrong_and_still_gets_its_hint():
    puzzle = PUZZLES["refill"]
    frame = panels.refill(kernel=puzzle.solution.replace("range", "rnge"), hints=1)
    assert frame.verdict == "wrong" and "line 6" in frame.reading and "rnge" in frame.reading
    assert [mark.line for mark in frame.controls["kernel"].marks] == [6]
    assert [note.text for note in frame.notes] == [f"Hint 1: {puzzle.hints[0]}"]
    assert not frame.data["bars"]


@each(BREAKS)
def test_a_breaks_goal_stands_over_its_kernel(puzzle):
    [listing] = getattr(panels, puzzle.name)().listings
    assert all(aim.text in listing.title for aim in puzzle.aims)


def test_the_picture_crosses_both_sides_of_the_race():
    crossed = [bar.label for bar in panels.missing_flag().data["bars"] if bar.role == "alert"]
    assert sorted(crossed) == ["✗ 4", "✗ 7"]


def test_the_command_from_start_to_solution(labcore, tmp_path):
    puzzle, file = PUZZLES["refill"], tmp_path / "refill.py"
    assert [each["name"] for each in labcore("puzzle", "--json").json["puzzles"]] == list(PUZZLES)
    file.write_text(labcore("puzzle", "refill", "--start").out)
    failed = labcore("puzzle", "refill", file, "--json")
    assert (failed.status, failed.json["trips"], failed.json["lines"]) == (1, 2, [7, 11])
    assert labcore("puzzle", "refill", "--hint", 2).out.startswith("Hint 2 of 3")
    file.write_bytes(puzzle.solution.replace("\n", "\r\n").encode("utf-8-sig"))
    solved = labcore("puzzle", "refill", file, "--plot", tmp_path / "run.svg")
    assert (solved.status, solved.out[:6]) == (0, "Solved")
    assert "par" in (tmp_path / "run.svg").read_text(encoding="utf-8")
    (tmp_path / "no_trips.py").write_text("import os")
    (tmp_path / "lucky_loop.py").write_text("V = 6")
    folder = labcore("puzzle", "--answers", tmp_path, "--json")
    assert (folder.status, folder.json["solved"], len(folder.json["answers"])) == (1, 2, 3)


def test_every_printed_solution_grades_even_as_windows_powershell_saves_it(labcore, tmp_path):
    for name in PUZZLES:
        printed = labcore("puzzle", name, "--solution").out
        (tmp_path / f"{name}.py").write_bytes(printed.replace("\n", "\r\n").encode("utf-16"))
    assert labcore("puzzle", "--answers", tmp_path, "--json").json["solved"] == len(PUZZLES)


def test_a_start_as_windows_powershell_saves_it_is_graded_from_standard_input(labcore, monkeypatch):
    saved = labcore("puzzle", "refill", "--start").out.replace("\n", "\r\n").encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(saved)))
    outcome = labcore("puzzle", "refill", "-")
    assert outcome.status == 1
    assert outcome.out.startswith("Not yet: with 2 iterations, there is a WAR race")


def test_answers_are_found_however_spelt_and_other_files_are_named(labcore, tmp_path):
    (tmp_path / "Refill.py").write_text(PUZZLES["refill"].solution)
    (tmp_path / "Lucky-Loop.PY").write_text("V = 6")
    for name in ["no_trips.py.txt", "prefech.py", ".DS_Store"]:
        (tmp_path / name).write_text("pass")
    figures = labcore("puzzle", "--answers", tmp_path, "--json").json
    assert (figures["solved"], figures["skipped"]) == (2, ["no_trips.py.txt", "prefech.py"])
    assert "skipped no_trips.py.txt, prefech.py" in labcore("puzzle", "--answers", tmp_path).out


def test_an_empty_answer_is_called_empty(labcore, tmp_path):
    (tmp_path / "refill.py").write_text("\n")
    outcome = labcore("puzzle", "refill", tmp_path / "refill.py")
    assert outcome.status == 2 and "refill.py: the file is empty" in outcome.err


def test_two_answers_to_one_puzzle_are_refused(labcore, tmp_path):
    for name in ["lucky-loop.py", "lucky_loop.py"]:
        (tmp_path / name).write_text("V = 6")
    outcome = labcore("puzzle", "--answers", tmp_path)
    assert outcome.status == 2 and "lucky-loop.py and lucky_loop.py" in outcome.err


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["refil"], "refill"),
        (["refill", "--hint", 4], "hints 1 to 3"),
        (["refill", "absent.py"], "absent.py"),
        (["--start"], "a puzzle's name"),
        (["--answers", "absent"], "absent"),
    ],
)
def test_the_command_names_what_is_wrong(labcore, arguments, complaint):
    outcome = labcore("puzzle", *arguments)
    assert outcome.status == 2 and complaint in outcome.err


@each(REPAIRS)
def test_a_grade_does_not_depend_on_what_was_graded_before(puzzle):
    def seen(grade):
        # Each recording has barriers of its own, which only their names can match.
        slots = [(repr(step.instruction), slot) for step, slot in grade.schedule.slots.items()]
        return grade.verdict, list(grade.details), list(grade.marks), slots

    # The second differs from the first only in layout, so its lines move but nothing else does.
    answers = [puzzle.solution, f"# Mine\n\n{puzzle.solution}", puzzle.start, puzzle.start]
    in_turn = [seen(puzzle.grade(answer)) for answer in answers]
    assert in_turn[1] == seen(dataclasses.replace(puzzle).grade(answers[1]))
    assert in_turn[1] != in_turn[0]
    assert in_turn[2] == in_turn[3] == seen(dataclasses.replace(puzzle).grade(puzzle.start))


def test_one_translation_records_what_a_new_one_would():
    text = (
        "TRIPS = 1\nx = [0]\nfor i in range(TRIPS):\n with core(i): x[0] += 1; ib_set(x[0])\ny = i"
    )
    kernel = Translation(text, limit=20)
    first = kernel.record({"TRIPS": 3})
    with pytest.raises(InputError, match="the name i is not defined"):
        kernel.record({"TRIPS": 0})
    with pytest.raises(InputError, match="too long"):
        kernel.record({"TRIPS": 50})
    second = kernel.record({"TRIPS": 2})
    for program, trips in (first, 3), (second, 2):
        new = record(text, {"TRIPS": trips})
        assert program.instructions == new.instructions
        assert (program.cores, program.constants) == (new.cores, new.constants)
