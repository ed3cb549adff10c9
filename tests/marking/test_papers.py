"""Problem sheets and exams."""

import re

import pytest

from labcore.course.location import course_root
from tests import chapters


def test_a_sheet_has_a_title_a_seed_and_marks_that_add_up(labcore):
    sheet = labcore("problems", "stream", "--seed", 7, "--long").out
    assert sheet.startswith("Problems: The host and the GPU stream\nSeed 7 · 28 marks\n")
    assert sum(map(int, re.findall(r"(?m)^\d\. .*\[(\d+) marks\]", sheet))) == 28
    assert "Marking notes" not in sheet


def test_a_listing_has_numbers_if_the_question_names_a_line(labcore):
    sheet = labcore("problems", "races", "--seed", 1).out
    line = re.search(r"As line (\d+) starts", sheet)[1]
    assert re.search(rf"{line} \| \w+\(\w+=UB\[0:64\]\)\n\n", sheet)


def test_an_exam_keeps_its_seed_off_the_paper_and_its_notes_match(labcore):
    done = labcore("exam")
    seed = re.search(r"--seed (\d+) --answers", done.err)[1]
    assert seed not in done.out and "Marking notes" not in done.out
    assert f"{10 * len(chapters.NAMES)} marks" in done.out
    assert labcore("exam").out != done.out == labcore("exam", "--seed", seed).out

    notes = labcore("exam", "--seed", seed, "--answers").out
    questions = done.out.split("\n\n")[2:]
    assert all(paragraph.strip() in notes for paragraph in questions)
    assert notes.count("Marking notes:") == 1 + done.out.count("\n   (")


def test_a_page_has_room_to_write_and_needs_no_other_file(labcore, tmp_path):
    labcore("exam", "Races", "--seed", 1, "--out", tmp_path / "exam.html")
    page = (tmp_path / "exam.html").read_text(encoding="utf-8")
    assert page.count('class="room"') == page.count('class="ask"') == 4
    assert not re.search("src=|href=|<script", page)


def test_what_cannot_be_done_is_refused(labcore, tmp_path):
    assert "needs the --seed" in labcore("exam", "--answers").err
    assert "no chapter 'steam'" in labcore("exam", "steam").err
    assert "must end in .html" in labcore("problems", "races", "--out", tmp_path / "a.pdf").err


@pytest.mark.parametrize(("name", "flags"), [("paper", []), ("notes", ["--answers"])])
def test_the_manuals_sample_exam_is_up_to_date(labcore, tmp_path, name, flags):
    sample = f"docs/sample-exam/{name}.html"
    labcore("exam", "--seed", 1, *flags, "--out", tmp_path / "new.html")
    new, saved = (p.read_text("utf-8") for p in (tmp_path / "new.html", course_root() / sample))
    assert new == saved, f"run: labcore exam --seed 1 {' '.join(flags)} --out {sample}"
