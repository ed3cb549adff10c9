"""The files in which a student answers: writing them, blank or solved, and reading them back."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from labcore.marking.work import Scheme, kernel_of

ANSWERS = "answers.txt"
KERNEL = "kernel.txt"

HEADING = re.compile(rf"(?m)^# ({ANSWERS}|{KERNEL}) for student (.{{1,100}}?)[ \t]*$")
"""The first line, by which a file is known even after it has been renamed."""

ANSWER_LINE = re.compile(
    r"""
    (?: q | question | problem )? \s*
    (?P<number> \d{1,2} ) \s* \(? (?P<letter> [a-z]? )
    \s* (?: \)? \s* [:=] | \) | \. (?!\d) )      # "1.5" alone is an answer, not a label
    (?P<answer> .* )
    """,
    re.VERBOSE | re.IGNORECASE,
)
REMARK = re.compile(r"(^|\s)#.*")


class Typed(NamedTuple):
    """What a file of answers holds."""

    answers: dict[str, list[str]]  # by label; there should be only one for each
    unread: list[int]  # the lines that hold something else


def answer_files(student_id: str, scheme: Scheme, *, solved: bool) -> dict[str, str]:
    """The text of each file to hand in, by its name."""
    lines = ["# Write each answer after its colon, with a point for decimals, as in   1: 12.5"]
    for question in scheme:
        if question.parts:
            lines += ["", f"# {question.title}"]
        for label, part in question.parts.items():
            lines.append(f"{label}: {part.problem.written_answer if solved else ''}")
    texts = {ANSWERS: "\n".join(lines) + "\n"}
    kernel = kernel_of(scheme)
    if kernel:
        texts[KERNEL] = kernel.solution if solved else kernel.start
    return {name: f"# {name} for student {student_id}\n{text}" for name, text in texts.items()}


def read_answers(text: str, labels: Collection[str]) -> Typed:
    """The answers to the questions that have these labels.

    >>> read_answers("1: 35 us\\nQ2) 1.5x # a guess\\n3 (a):\\nyes\\nthanks", ["1", "2", "3a"])
    Typed(answers={'1': ['35 us'], '2': ['1.5x'], '3a': ['yes']}, unread=[5])
    """
    answers: dict[str, list[str]] = defaultdict(list)
    unread = []
    waiting = None  # a label with nothing after it, whose answer may be on the next line
    for number, line in enumerate(text.splitlines(), start=1):
        answer = REMARK.sub("", " ".join(_in_usual_forms(line).split())).strip()
        if not answer:
            continue
        labelled = ANSWER_LINE.fullmatch(answer)
        if labelled:
            label = f"{int(labelled['number'])}{labelled['letter'].lower()}"
            answer = labelled["answer"].strip()
        else:
            label = waiting or ""
        waiting = None if answer else label
        if label not in labels:
            unread.append(number)
        elif answer and answer not in answers[label]:
            answers[label].append(answer)
    return Typed(dict(answers), unread)


def added_remarks(text: str, blank: str) -> list[int]:
    """The lines on which the student has written something after a #.

    >>> added_remarks("# Race: WAR\\n1:\\n2: # 7", blank="# Race\\n1:\\n2:")
    [1, 3]
    """
    ours = {" ".join(line.split()) for line in blank.splitlines()}
    lines = [" ".join(line.split()) for line in text.splitlines()]
    return [
        number
        for number, line in enumerate(lines, start=1)
        if REMARK.search(line) and line not in ours and not HEADING.match(line)
    ]


def _in_usual_forms(line: str) -> str:
    """East Asian keyboards type wide digits and colons. Other signs stay: 10² is not 102."""
    return "".join(
        unicodedata.normalize("NFKC", sign) if unicodedata.east_asian_width(sign) == "F" else sign
        for sign in line
    )
