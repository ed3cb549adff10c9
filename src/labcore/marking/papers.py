"""What students are handed: a problem sheet, an exam, or the sheet of an assignment."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from random import Random
from string import ascii_lowercase

from labcore.course.location import course_root
from labcore.course.problems import Problem, pose, title
from labcore.marking import work
from labcore.marking.answer_files import answer_files
from labcore.marking.questions import LongQuestion
from labcore.marking.sheets import Aside, Ask, Block, Item, Listing, Room, Sheet, marks
from labcore.panel.definition import find

LINES_FOR_A_PROBLEM = 4
MINUTES_FOR_A_MARK = 1.5

LongKind = Callable[[Random], LongQuestion]


@cache
def chapter_title(chapter: str) -> str:
    """The heading of the chapter's page."""
    page = (course_root() / f"book/{chapter}.md").read_text(encoding="utf-8")
    return str(re.findall(r"(?m)^# (.+)", page)[0])


def posed(problem: Problem) -> list[Block]:
    """A problem's question and its listing."""
    return _with_listing(problem.prompt, problem.listing)


def _with_listing(question: str, listing: str) -> list[Block]:
    if not listing:
        return [question]
    names_a_line = re.search(r"\bline \d", question) is not None
    return [question, Listing(listing, numbered=names_a_line)]


def problem_sheet(chapter: str, seed: int, *, long: bool, solved: bool) -> Sheet:
    """One problem of each kind. With `long`, also the questions of several parts."""
    items = []
    total = 0
    for kind in find(f"labcore.{chapter}.problems:KINDS"):
        problem = pose(kind, seed)
        ending = Aside("Answer", problem.solution) if solved else Room(LINES_FOR_A_PROBLEM)
        items.append(Item(title(kind), marks(work.PROBLEM_MARKS), [*posed(problem), ending]))
        total += work.PROBLEM_MARKS
    if long:
        for kind in _long_kinds(chapter):
            question = _pose_long(kind, seed)
            items.append(_long_item(question, solved))
            total += question.marks
    return Sheet(
        title=f"{'Answers' if solved else 'Problems'}: {chapter_title(chapter)}",
        subtitle=f"Seed {seed} · {marks(total)}",
        instructions=["Each short problem has one mark for the method, and one for the answer."],
        items=items,
        asks_for_a_name=not solved,
    )


def exam(chapters: Sequence[str], seed: int, *, solved: bool) -> Sheet:
    """One question of several parts from each chapter. The paper does not show its seed."""
    questions = []
    for chapter in chapters:
        kind = Random(f"exam {chapter} {seed}").choice(_long_kinds(chapter))
        questions.append(_pose_long(kind, seed))
    total = sum(question.marks for question in questions)
    subtitle = f"{round(total * MINUTES_FOR_A_MARK)} minutes · {marks(total)}"
    if solved:
        subtitle += f" · seed {seed}"
        instruction = (
            "Each number in square brackets is the marks for the point before it. Accept any "
            "answer that makes the same point. Take marks off only once for a wrong figure that "
            "is carried into later parts."
        )
    else:
        instruction = "Answer every question, and show your working. You may use a calculator."
    return Sheet(
        title=f"{'Marking notes' if solved else 'Exam'}: Queues, Clocks and Races",
        subtitle=subtitle,
        instructions=[instruction],
        items=[_long_item(question, solved) for question in questions],
        asks_for_a_name=not solved,
    )


def _long_kinds(chapter: str) -> Sequence[LongKind]:
    kinds: Sequence[LongKind] = find(f"labcore.marking.questions.{chapter}:KINDS")
    return kinds


def _pose_long(kind: LongKind, seed: int) -> LongQuestion:
    return kind(Random(f"{kind.__name__} {seed}"))


def _long_item(question: LongQuestion, solved: bool) -> Item:
    blocks = _with_listing(question.setting, question.listing)
    for letter, part in zip(ascii_lowercase, question.parts, strict=False):
        blocks.append(Ask(f"({letter})", part.question, marks(part.marks)))
        blocks.append(Aside("Marking notes", part.notes) if solved else Room(part.lines))
    return Item(question.title, marks(question.marks), blocks)


def assignment(chapter: str, student_id: str, drawn: work.Work, *, solved: bool) -> Sheet:
    """One student's problems and task."""
    *problems, task = drawn.scheme
    items = []
    for question in problems:
        [part] = question.parts.values()
        blocks = posed(part.problem)
        if solved:
            blocks.append(Aside("Answer", part.problem.solution))
        items.append(Item(question.title, marks(question.possible), blocks))

    blocks = list(drawn.task.story)
    for label, part in task.parts.items():
        blocks.append(Ask(f"({label[-1]})", part.problem.prompt, marks(part.marks)))
        if solved:
            blocks.append(Aside("Answer", part.problem.solution))
    if solved and task.kernel:
        blocks.append(Aside("Answer", task.kernel.working))
    items.append(Item(task.title, marks(task.possible), blocks))

    to_hand_in = " and ".join(answer_files(student_id, drawn.scheme, solved=False))
    return Sheet(
        title=f"{'Key' if solved else 'Assignment'}: {chapter_title(chapter)}",
        subtitle=f"Student {student_id} · {marks(work.possible(drawn.scheme))}",
        instructions=[
            "This assignment was made for you alone. Your classmates have the same kinds of "
            "question, with other answers. You may use the book, its panels and its labs.",
            f"Write your answers into {to_hand_in}, which came with this sheet. Use a plain text "
            "editor, or drag a file into a lab's list of files and open it there. Keep each "
            f"file's name and its first line. Hand in only {to_hand_in}.",
        ],
        items=items,
    )
