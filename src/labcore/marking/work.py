"""One student's assignment: the chapter's problems and its task, drawn from the course's secret."""

import hmac
from collections.abc import Iterable, Mapping, Sequence
from random import Random
from string import ascii_lowercase
from typing import Any, NamedTuple

from labcore.course.problems import Problem, title
from labcore.panel.definition import find

PROBLEM_MARKS = 2
TASK_MARKS = 15
"""More than any chapter's problems have together, since the task is the real work."""


class Part(NamedTuple):
    """A question with one short answer."""

    problem: Problem
    marks: int


class Kernel(NamedTuple):
    """A kernel to repair, and all that is needed to judge a repair."""

    start: str
    solution: str
    room: int  # the bytes of UB that it may use
    speeds: Mapping[str, int]
    unhurried: int  # the cycles that it takes with its bug fixed and nothing else changed
    working: str


class Task(NamedTuple):
    """A chapter's real task. It has parts or a kernel, which are worth TASK_MARKS in all."""

    title: str
    story: Sequence[str]
    files: Mapping[str, bytes]
    parts: Sequence[Part] = ()
    kernel: Kernel | None = None


class Question(NamedTuple):
    """A problem or the task, as it is marked. Each has a column in the table of marks."""

    column: str
    title: str
    parts: Mapping[str, Part]  # by the label of its answer, such as "2" or "5a"
    kernel: Kernel | None = None

    @property
    def possible(self) -> int:
        """The most marks that it can earn."""
        return TASK_MARKS if self.kernel else sum(part.marks for part in self.parts.values())


Scheme = Sequence[Question]
"""All that is needed to mark one student."""


class Work(NamedTuple):
    """What one student is set."""

    scheme: Scheme
    task: Task


def draw(chapter: str, secret: str, student: str, attempt: int = 0) -> Work:
    """This student's work. Without the secret, nobody can make it again."""

    def dice_for(purpose: str) -> Random:
        # Each question has dice of its own, so that one shows nothing about another.
        message = "\n".join([chapter, purpose, str(attempt), student])
        return Random(hmac.digest(secret.encode(), message.encode(), "sha256"))

    scheme = []
    for number, kind in enumerate(find(f"labcore.{chapter}.problems:KINDS"), start=1):
        part = Part(kind(dice_for(kind.__name__)), PROBLEM_MARKS)
        scheme.append(Question(f"problem_{number}", title(kind), {str(number): part}))

    task: Task = find(f"labcore.marking.tasks.{chapter}:task")(dice_for("task"))
    number = len(scheme) + 1
    parts = {f"{number}{ascii_lowercase[place]}": part for place, part in enumerate(task.parts)}
    scheme.append(Question("task", task.title, parts, task.kernel))
    return Work(scheme, task)


def possible(scheme: Scheme) -> int:
    """The most marks that a student can earn."""
    return sum(question.possible for question in scheme)


def parts_of(scheme: Scheme) -> dict[str, Part]:
    """Every part with a short answer, by its label."""
    return {label: part for question in scheme for label, part in question.parts.items()}


def kernel_of(scheme: Scheme) -> Kernel | None:
    """The kernel to repair, in a chapter that has one. The task comes last."""
    return scheme[-1].kernel


def is_too_like_any(scheme: Scheme, others: Iterable[Scheme]) -> bool:
    """Whether the right answers to one of the others might earn half of this one's marks."""
    half = possible(scheme) / 2
    for other in others:
        shared = 0
        for ours, theirs in zip(scheme, other, strict=False):
            for our_part, their_part in zip(
                ours.parts.values(), theirs.parts.values(), strict=False
            ):
                if _may_share_an_answer(our_part.problem, their_part.problem):
                    shared += our_part.marks
        if shared >= half:
            return True
    return False


def _may_share_an_answer(ours: Problem, theirs: Problem) -> bool:
    if isinstance(ours.answer, str) or isinstance(theirs.answer, str):
        return ours.answer == theirs.answer
    rounding = 10.0**-ours.decimals if ours.decimals or ours.within else 0
    return abs(ours.answer - theirs.answer) <= max(ours.within, theirs.within) + rounding


def as_json(scheme: Scheme) -> list[dict[str, Any]]:
    """A scheme in a form that can be saved, so that a later edition marks what this one set."""
    return [
        {
            "column": question.column,
            "title": question.title,
            "parts": {
                label: {"marks": part.marks, "problem": part.problem._asdict()}
                for label, part in question.parts.items()
            },
            "kernel": question.kernel._asdict() if question.kernel else None,
        }
        for question in scheme
    ]


def from_json(saved: Sequence[Mapping[str, Any]]) -> Scheme:
    """The scheme that `as_json` was given."""
    scheme = []
    for question in saved:
        parts = {
            label: Part(Problem(**part["problem"]), part["marks"])
            for label, part in question["parts"].items()
        }
        kernel = Kernel(**question["kernel"]) if question["kernel"] else None
        scheme.append(Question(question["column"], question["title"], parts, kernel))
    return scheme
