"""`labcore book --pdf`, read back from the file's own text."""

import os
import re
import shutil
import subprocess
import unicodedata

import pytest
from pypdf import PdfReader

from labcore.cli import main
from labcore.course.editions.built import lettered, question_of
from labcore.course.location import course_root
from labcore.panel.predictions import PREDICT
from tests import chapters

pytestmark = pytest.mark.slow


def squeezed(text):
    """Without spaces, which a PDF does not keep, and with ligatures as their letters."""
    return "".join(unicodedata.normalize("NFKC", text).split()).replace("-", "")


@pytest.fixture(scope="module")
def file(book, tmp_path_factory):
    if not shutil.which("pdftotext"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("install poppler-utils")
    file = tmp_path_factory.mktemp("pdf") / "book.pdf"
    assert main(["book", "--pdf", str(file)]) == 0
    assert list(file.parent.iterdir()) == [file]
    return file


@pytest.fixture(scope="module")
def text_of(file):
    """Each page's text from the top down, by the page's number."""
    text = subprocess.check_output(["pdftotext", "-layout", file, "-"], encoding="utf-8")
    return {number: squeezed(page) for number, page in enumerate(text.split("\f"), 1)}


@pytest.fixture(scope="module")
def bookmarks(file):
    """Each bookmark's title and page."""
    pdf = PdfReader(file)
    flat = [
        each for entry in pdf.outline for each in (entry if isinstance(entry, list) else [entry])
    ]
    return [(squeezed(each.title), pdf.get_destination_page_number(each) + 1) for each in flat]


def test_every_page_of_the_book_is_there_in_order(bookmarks):
    titles = iter(title for title, _ in bookmarks)
    for name in chapters.pages("book")[1:]:
        source = (course_root() / f"{name}.md").read_text(encoding="utf-8")
        wanted = squeezed(re.search(r"(?m)^# (.+)", source)[1]).replace("'", "’")
        assert any(title.replace("'", "’").endswith(wanted) for title in titles), name


def test_the_contents_and_the_bookmarks_give_the_page_that_has_the_heading(text_of, bookmarks):
    contents = "".join(text_of[number] for number in range(2, dict(bookmarks)["Preface"]))
    for title, number in bookmarks[1:]:
        assert title in text_of[number]
        assert f"{title}{number}" in contents
        assert text_of[number].endswith(str(number)), "the page shows its number"


def test_a_prediction_ends_its_page_and_its_answer_is_at_the_back(text_of, bookmarks):
    back = dict(bookmarks)["Answers"]
    front = {number: text for number, text in text_of.items() if number < back}
    everywhere = [panel for name in chapters.PACKAGES for panel in chapters.panels(name)]
    checked = 0
    for panel in everywhere:
        if panel.title != PREDICT:
            continue
        question = squeezed(question_of(panel).label)
        for text in [text for text in front.values() if question in text]:  # some are a lab's
            _, _, after = text.partition(question)
            there = int(re.search(r"Answer\d+isonpage(\d+)Beforeyouturn", after)[1])
            assert there >= back and question in text_of[there]
            for option in lettered(panel).values():
                reading = squeezed(panel(pick=option).reading)
                assert reading in text_of[there] and reading not in text
            assert re.search(r"Beforeyouturnthepage,[a-z]+\.\d+$", after)
            checked += 1
    sources = [course_root() / f"{name}.md" for name in chapters.pages("book")]
    shown = [re.findall(r"(?m)^\w*predictions\.\w+$", each.read_text("utf-8")) for each in sources]
    assert checked == sum(map(len, shown))


def test_panels_are_stills_that_tell_something(text_of):
    whole = "".join(text_of.values())
    assert squeezed("the work took 35 µs, but the stopwatch read 12 µs") in whole
    assert squeezed("MTE3 starts line 7, which reads y.") in whole
    for of_the_screen in ["Copy link", "Pick an answer", "then press Run.", "queues are empty"]:
        assert squeezed(of_the_screen) not in whole
