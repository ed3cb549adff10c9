"""What holds for every chapter's assignment and exam questions.

`python -m benchmarks --only assign` holds 200 students to the same three rules.
"""

import re
import shutil
from random import Random

from labcore.marking import work
from labcore.panel.definition import find
from tests import chapters
from tests.marking.classes import SECRET, assign, files_in, table

IDS = ["007", "008", "009", "010"]


def test_the_key_earns_all_the_blank_nothing_and_a_classmates_key_under_half(
    chapter, labcore, tmp_path
):
    course = assign(labcore, tmp_path, chapter, IDS)
    for student, classmate in zip(IDS, IDS[1:] + IDS[:1], strict=True):
        shutil.copytree(course / "key" / classmate, tmp_path / "copied" / student)

    def shares(handed_in):
        labcore("grade", course, handed_in, "--out", tmp_path / "marks.csv")
        rows = table(tmp_path / "marks.csv")
        assert list(rows) == IDS
        return [int(row["points"]) / int(row["possible"]) for row in rows.values()]

    assert shares(course / "key") == [1] * len(IDS)
    assert shares(course / "students") == [0] * len(IDS)
    assert max(shares(tmp_path / "copied")) < 0.5

    handed_out = files_in(course / "students")
    assert handed_out.keys() == files_in(course / "key").keys()
    for content in handed_out.values():
        assert SECRET.encode() not in content
        assert b"Answer:" not in content and b"seed" not in content


def test_the_secret_decides_the_work_and_everyone_gets_the_same_kinds(chapter):
    ours, again = (work.draw(chapter, SECRET, "007") for _ in range(2))
    elsewhere = work.draw(chapter, SECRET[::-1], "007")
    assert ours == again
    assert ours.task != elsewhere.task

    def kinds(drawn):
        marks = [part.marks for part in work.parts_of(drawn.scheme).values()]
        return marks, [question.title for question in drawn.scheme], list(drawn.task.files)

    assert kinds(ours) == kinds(elsewhere)
    *problems, task = ours.scheme
    assert task.possible == work.TASK_MARKS > work.possible(problems)


def test_the_task_names_a_panel_that_its_chapter_has(chapter):
    story = " ".join(work.draw(chapter, SECRET, "007").task.story)
    [title] = re.findall(r'the panel "(.+?)"', story)
    assert title in [panel.title for panel in chapters.panels(chapter)]


def test_each_long_question_is_worth_ten_and_asks_to_explain_draw_and_design(chapter):
    kinds = find(f"labcore.marking.questions.{chapter}:KINDS")
    assert len(kinds) >= 2
    for kind in kinds:
        questions = [kind(Random(seed)) for seed in range(30)]
        assert questions[7] == kind(Random(7))
        assert len({repr(question) for question in questions}) > 10
        for question in questions:
            assert question.marks == 10
            asked = " ".join(part.question for part in question.parts)
            assert {"Explain", "Draw", "Design"} <= set(re.findall(r"\w+", asked))
            assert not re.search(r"\.\d{5}", repr(question)), "a figure is not rounded"
