"""What holds for every chapter's exercises, problems and lab."""

import os
import re
import subprocess
import sys
import zipfile

import nbformat
import pytest

from labcore.course import labs
from labcore.course.location import course_root
from labcore.course.nodejs import packing
from labcore.course.problems import pose
from labcore.races.exercises import KernelExercise
from tests import chapters
from tests.labs import run_lab


def test_an_exercise_fails_each_mistake_and_names_it(exercise):
    assert exercise.mistakes or isinstance(exercise, KernelExercise)  # the checker explains those
    for hint, mistaken in exercise.mistakes.items():
        verdict = exercise.judge(mistaken)
        assert not verdict.passed
        assert hint in verdict.message


def test_problems_are_seeded_varied_and_accept_their_own_answers(chapter, labcore):
    kinds = chapters.part(chapter, "problems").KINDS
    assert len(kinds) >= 3
    for kind in kinds:
        problems = [pose(kind, seed) for seed in range(25)]
        assert problems[7] == pose(kind, 7)
        assert len({(each.question, each.listing) for each in problems}) > 10
        assert len({each.answer for each in problems}) > 1
        for problem in problems:
            answer = problem.solution.removesuffix(f". {problem.working}")
            assert problem.accepts(answer)
            is_rounded_unasked = not problem.choices and not problem.decimals and problem.answer % 1
            assert not is_rounded_unasked, problem.prompt
    asked, answered = (labcore("problems", chapter, "--seed", 7, *f) for f in ([], ["--answers"]))
    assert (asked.out.count("Answer:"), answered.out.count("Answer:")) == (0, len(kinds))


def test_the_chapter_ends_with_an_exercise_and_the_problems(chapter):
    text = (course_root() / f"book/{chapter}.md").read_text(encoding="utf-8")
    [typed] = [
        panel
        for panel in chapters.panels(chapter)
        if any(getattr(control, "executed", False) for control in panel.controls.values())
    ]
    assert f"exercises.{typed.name}" in text
    assert "problems.practice" in text
    assert typed(code=typed.controls["code"].value + "\n").verdict == "wrong"


def test_what_runs_in_the_browser_needs_only_the_standard_library(chapter, tmp_path):
    imports = "; ".join(f"import labcore.{chapter}.{part}" for part in chapters.PARTS)
    with zipfile.ZipFile(tmp_path / "labcore.zip", "w") as archive:
        for path, content in packing.sources().items():
            archive.writestr(path, content)
    only_ours = os.environ | {"PYTHONPATH": str(tmp_path / "labcore.zip")}
    subprocess.run([sys.executable, "-S", "-c", imports], env=only_ours, check=True)


def test_the_handed_out_lab_is_in_step_with_its_solution(chapter):
    solved, handed_out = (course_root() / f"labs/{f}{chapter}.ipynb" for f in ("solutions/", ""))
    advice = "run: python -m labcore.course.labs"
    assert solved.read_text(encoding="utf-8") == labs.graded(solved), advice
    assert handed_out.read_text(encoding="utf-8") == labs.unsolved(solved), advice
    nbformat.validate(nbformat.read(handed_out, 4))


def solved_cells(chapter):
    return nbformat.read(course_root() / f"labs/solutions/{chapter}.ipynb", 4).cells


def test_a_table_of_the_visible_answers_fails_the_hidden_tests(chapter, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    for address, exercise in chapters.lab_exercises(chapter).items():
        if isinstance(exercise, KernelExercise):
            continue  # it takes no arguments, and is checked with every number of iterations
        check = rf"exercises\.{address.partition(':')[2]}\.check\((\w+)\)"
        [cell] = [cell for cell in solved_cells(chapter) if re.search(check, cell.source)]
        answers = {repr(case): exercise.expected(*case) for case in exercise.cases}

        def table(*case, answers=answers):
            return answers.get(repr(case), next(iter(answers.values())))

        function = re.search(check, cell.source)[1]
        names = {"exercises": chapters.part(chapter, "exercises"), function: table}
        exec(labs.HIDDEN_TESTS.sub("", cell.source), names)
        with pytest.raises(AssertionError, match="✗ table"):
            exec(cell.source, names)


def test_each_written_answer_has_a_rubric_and_two_samples(chapter):
    cells = [cell.source for cell in solved_cells(chapter) if cell.cell_type == "markdown"]
    answers = [source for source in cells if "BEGIN SOLUTION" in source]
    assert answers
    for answer in answers:
        assert re.findall(r"(?m)^\*\*(.+)\*\*", answer) == [
            "Rubric",
            "A strong answer",
            "A weak answer",
        ]
        assert answer.count("- Half a point for") == 2 * labs.POINTS_FOR_WORDS
        assert "Neither is a student's work" in answer


def test_the_unsolved_lab_runs_to_its_end_and_passes_nothing(chapter, tmp_path):
    printed = run_lab(course_root() / f"labs/{chapter}.ipynb", tmp_path)
    assert "is not written yet" in printed
    assert "✓" not in printed
