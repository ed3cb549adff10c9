"""Marking one student's files. Nothing in them is ever run as Python."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from labcore.inputs import InputError
from labcore.marking.answer_files import ANSWERS, KERNEL, added_remarks, answer_files, read_answers
from labcore.marking.course_folder import Entry
from labcore.marking.handed_in import Submission, choose
from labcore.marking.work import Kernel, Part, Question, kernel_of, parts_of
from labcore.panel.definition import find
from labcore.tables.table import named_lines
from labcore.text import shortened

LONGEST_QUOTE = 60


class Mark(NamedTuple):
    """What one answer earned. With no answer that could be read, that is None rather than 0."""

    points: int | None
    remark: str
    is_final: bool = False  # if not, the file may be handed in again, so its answers stay hidden


NOT_READ = Mark(None, "No answer could be read, so this has not been marked.")


class Result(NamedTuple):
    """One student's marks."""

    entry: Entry
    marks: Mapping[str, Mark]  # by the answer's label; the kernel's is KERNEL
    notes: Sequence[str]
    doubts: Sequence[str]  # the marks may be wrong until someone has looked into these

    def points_for(self, question: Question) -> int | None:
        """The points for one question, or None if none of it could be marked."""
        labels = [KERNEL] if question.kernel else list(question.parts)
        return _total([self.marks[label].points for label in labels])

    @property
    def points(self) -> int | None:
        """The points for everything, or None if nothing could be marked."""
        return _total([mark.points for mark in self.marks.values()])

    @property
    def remarks(self) -> str:
        """All that the instructor should know, with the doubts first."""
        return " ".join(dict.fromkeys([*self.doubts, *self.notes]))


def _total(points: Sequence[int | None]) -> int | None:
    marked = [each for each in points if each is not None]
    return sum(marked) if marked else None


def mark(entry: Entry, submission: Submission) -> Result:
    """Mark all that can be read, and say what cannot."""
    parts = parts_of(entry.scheme)
    kernel = kernel_of(entry.scheme)
    marks = dict.fromkeys([*parts, KERNEL] if kernel else parts, NOT_READ)
    if not submission.files:
        return Result(entry, marks, submission.notes, doubts=["Nothing was handed in."])

    notes = list(submission.notes)
    doubts: list[str] = []
    for name, blank in answer_files(entry.student.id, entry.scheme, solved=False).items():
        choice = choose(submission.files, name, blank, entry.student.id)
        notes += choice.notes
        doubts += choice.doubts
        if choice.file is None:
            continue
        if kernel and name == KERNEL:
            given = {KERNEL: _mark_kernel(kernel, choice.file.text, doubts)}
        else:
            given = _mark_answers(parts, choice.file.text, blank, doubts)
        is_the_right_file = not choice.doubts and not choice.is_blank
        for label, each in given.items():
            marks[label] = each._replace(is_final=is_the_right_file and each.points is not None)
    return Result(entry, marks, notes, doubts)


def _mark_answers(
    parts: Mapping[str, Part], text: str, blank: str, doubts: list[str]
) -> dict[str, Mark]:
    typed = read_answers(text, parts)
    if typed.unread:
        doubts.append(f"In {ANSWERS}, no question's number begins {named_lines(typed.unread)}.")
        if not typed.answers:
            return {}
    remarks = added_remarks(text, blank)
    marks = {}
    for label, part in parts.items():
        answers = typed.answers.get(label, [])
        if remarks and not answers:
            doubts.append(f"In {ANSWERS}, an answer may follow the # on {named_lines(remarks)}.")
            continue
        quoted = shortened(" and ".join(answers), LONGEST_QUOTE)
        try:
            marks[label] = _mark_answer(part, answers, quoted)
        except InputError as error:
            marks[label] = Mark(None, f'"{quoted}" cannot be marked. {error}.')
            doubts.append(f'Answer {label}, "{quoted}", cannot be marked: {error}.')
    return marks


def _mark_answer(part: Part, answers: Sequence[str], quoted: str) -> Mark:
    if not answers:
        return Mark(0, "There is none.")
    if len(answers) > 1:
        raise InputError("Give only one answer")
    if part.problem.accepts(answers[0]):
        return Mark(part.marks, f'"{quoted}" is right.')
    return Mark(0, f'"{quoted}" is not right.')


def _mark_kernel(kernel: Kernel, text: str, doubts: list[str]) -> Mark:
    judge = find("labcore.marking.tasks.races:judge")  # no other chapter needs the race checker
    try:
        return Mark(*judge(kernel, text))
    except InputError as error:
        doubts.append(f"{KERNEL} cannot run: {error}.")
        return Mark(None, f"The kernel cannot run, so it has not been marked: {error}.")
