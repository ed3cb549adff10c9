"""nbgrader's own commands work on the labs. It is installed aside, being optional."""

import json
import shutil
import tomllib

import pytest

from labcore.course.location import course_root
from labcore.stream.exercises import busy_time
from tests import chapters
from tests.course.installing import install, python

pytestmark = pytest.mark.slow

MARKS = """
import json
from nbgrader.api import Gradebook
with Gradebook("sqlite:///gradebook.db") as book:
    print(json.dumps({
        f"{sent.student.id} {lab.name}": [lab.code_score, lab.max_code_score]
        for sent in book.assignment_submissions("labs") for lab in sent.notebooks
    }))
"""


def test_solved_labs_get_full_marks_a_blank_one_none_and_a_slip_costs_its_own(tmp_path):
    project = tomllib.loads((course_root() / "pyproject.toml").read_text(encoding="utf-8"))
    environment = install(
        tmp_path / "prefix", *project["project"]["optional-dependencies"]["grading"]
    )
    course = tmp_path / "course"
    shutil.copytree(course_root() / "labs/solutions", course / "source/labs")
    python(environment, course, "-m", "nbgrader", "generate_assignment", "labs")
    released = [path.read_text(encoding="utf-8") for path in course.glob("release/labs/*.ipynb")]
    assert len(released) == len(chapters.NAMES)
    assert not any("SOLUTION" in text or "Rubric" in text or "afresh" in text for text in released)

    shutil.copytree(course / "source/labs", course / "submitted/solved/labs")
    # One blank lab is enough: test_course.py shows that no unsolved lab passes any check.
    (course / "submitted/blank/labs").mkdir(parents=True)
    shutil.copy(course / "release/labs/stream.ipynb", course / "submitted/blank/labs")
    # The third student worked in the copy that `labcore lab` hands out, and got one answer right.
    # Their last function is a table of the visible cases' answers.
    lab = (course_root() / "labs/stream.ipynb").read_text(encoding="utf-8")
    table = {str(*case): busy_time.expected(*case) for case in busy_time.cases}
    for answer in [
        "return host + gpu + (kernels - 1) * max(host, gpu)",
        "return enqueues",
        f"return {table}.get(str(intervals), 0)",
    ]:
        lab = lab.replace("raise NotImplementedError", answer, 1)
    lab = lab.replace('"name": "python3"', '"name": "python"')  # as JupyterLite names its kernel
    (course / "submitted/partly/labs").mkdir(parents=True)
    (course / "submitted/partly/labs/stream.ipynb").write_text(lab, encoding="utf-8")

    python(environment, course, "-m", "nbgrader", "autograde", "labs")
    marks = json.loads(python(environment, course, "-c", MARKS))
    for name in chapters.NAMES:
        score, most = marks[f"solved {name}"]
        assert score == most >= 4
    assert marks["blank stream"] == [0, 6]
    assert marks["partly stream"] == [2, 6]
    graded = (course / "autograded/partly/labs/stream.ipynb").read_text(encoding="utf-8")
    assert f"busy_time is right on all {len(table)} cases" in graded
