"""The instructor's folder: late students, lost files, and ids that change on the way."""

import json
import shutil

import pytest

from labcore.course.problems import Problem
from labcore.marking import work
from tests.marking.classes import SECRET, assign, files_in, table


def test_a_late_student_changes_nobody_elses_work(labcore, tmp_path):
    course = assign(labcore, tmp_path, "offsets", ["2", "3"])
    (course / "students/2/answers.txt").write_text("the instructor's own edit")
    before = files_in(course)
    assign(labcore, tmp_path, "offsets", ["1", "3"])
    after = files_in(course)
    assert {path for path in before if before[path] != after[path]} == {"course.json"}
    assert labcore("grade", course, course / "key", "--out", tmp_path / "m.csv").status == 0
    assert [row["points"] for row in table(tmp_path / "m.csv").values()] == ["25"] * 3


def test_each_course_has_its_own_secret(labcore, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("id\n2021/CS/42\n")
    for name in ("a", "b"):
        done = labcore("assign", "offsets", roster, "--out", tmp_path / name, "--json")
    assert done.json["students"] == [
        {"id": "2021/CS/42", "name": "", "folder": "2021_CS_42", "new": True}
    ]
    ours, theirs = (files_in(tmp_path / name) for name in ("a", "b"))
    for path in ("secret.txt", "students/2021_CS_42/exchanges.csv"):
        assert ours[path] != theirs[path]


def test_deleted_work_and_a_deleted_record_come_back_the_same(labcore, tmp_path):
    course = assign(labcore, tmp_path, "records", ["1", "2"])
    before = files_in(course)
    shutil.rmtree(course / "students/2")
    assert files_in(assign(labcore, tmp_path, "records", ["1", "2"])) == before
    (course / "course.json").unlink()
    assert files_in(assign(labcore, tmp_path, "records", ["1", "2"])) == before


def test_what_would_spoil_a_course_is_refused_and_changes_nothing(labcore, tmp_path):
    course = assign(labcore, tmp_path, "offsets", ["007", "ab"])
    roster = tmp_path / "roster.csv"

    def refusal(chapter, ids):
        before = files_in(course)
        roster.write_text("\n".join(["id", *ids]))
        done = labcore("assign", chapter, roster, "--out", course)
        assert (done.status, files_in(course)) == (2, before)
        return done.err

    assert "holds the assignment for offsets" in refusal("stream", ["007"])
    assert "has work for 007" in refusal("offsets", ["7"])
    assert "has work for ab" in refusal("offsets", ["AB"])
    shutil.rmtree(course / "key/ab")
    (course / "secret.txt").write_text(SECRET[::-1])
    assert "cannot be made again" in refusal("offsets", ["ab"])
    (course / "course.json").write_text(json.dumps({"format": 2}))
    assert "later edition" in refusal("offsets", ["9"])
    (course / "course.json").write_text('{"format": 1, "chap')
    assert "damaged" in refusal("offsets", ["9"])
    (course / "secret.txt").unlink()
    assert "no secret.txt" in refusal("offsets", ["9"])


def test_work_that_is_too_like_a_classmates_is_drawn_again(labcore, tmp_path, monkeypatch):
    draw = work.draw

    def same_at_first(chapter, secret, student, attempt):
        return draw(chapter, secret, student if attempt else "everyone", attempt)

    monkeypatch.setattr(work, "draw", same_at_first)
    course = assign(labcore, tmp_path, "offsets", ["1", "2"])
    files = files_in(course / "students")
    assert files["1/exchanges.csv"] != files["2/exchanges.csv"]


@pytest.mark.parametrize(("theirs", "alike"), [(100, True), (110.4, True), (112, False)])
def test_an_answer_within_the_tolerance_counts_as_shared(theirs, alike):
    def scheme(answer):
        parts = {
            "1a": work.Part(Problem("?", answer, "", within=10), 2),
            "1b": work.Part(Problem("?", str(id(answer)), ""), 2),
        }
        return [work.Question("task", "", parts)]

    assert work.is_too_like_any(scheme(100.0), [scheme(theirs)]) == alike


def test_long_work_shows_its_progress(labcore, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("\n".join(["id", *map(str, range(26))]))
    course = tmp_path / "course"
    assert "Assigning… 25 of 26" in labcore("assign", "offsets", roster, "--out", course).err
    done = labcore("grade", course, course / "key", "--out", tmp_path / "m.csv")
    assert "Grading… 25 of 26" in done.err
