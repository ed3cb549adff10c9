"""Seeded practice problems: the same ones from the command line and at the end of a chapter."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import NamedTuple

from labcore.course.quantities import quantity
from labcore.inputs import InputError
from labcore.panel import Action, Choice, Frame, Listing, Note, Panel, Text, Toggle
from labcore.text import counted

EVENT_NAME = re.compile(r"[^\W\d]+:?\d+")
"""Such as ant:1, which people also type as "ant 1"."""


class Problem(NamedTuple):
    """A question, the answer that the model gives, and how to reach it by hand."""

    question: str
    answer: float | str  # a number, one of `choices`, or a name
    working: str
    unit: str = ""
    decimals: int = 0  # a typed number must agree this far; with 0, a whole answer exactly
    choices: Sequence[str] = ()
    listing: str = ""  # a kernel, a log or a table that the question is about
    within: float = 0  # for an estimate or a reading, how far from the answer it may be

    @property
    def _exact(self) -> Decimal:
        ratio = Fraction(str(self.answer))  # as a float, a 64-bit count would lose its low digits
        return Decimal(ratio.numerator) / ratio.denominator

    @property
    def prompt(self) -> str:
        """The question, with the form that the answer should take."""
        if self.choices:
            return f"{self.question} ({' / '.join(self.choices)})"
        form = []
        if self.unit not in ("", "×"):
            form.append(f"in {self.unit}")
        if self.within:
            form.append(f"to within {self.within:,}")
        elif self.decimals > 0:
            form.append(f"to {counted(self.decimals, 'decimal place')}")
        if not form:
            return self.question
        return f"{self.question} Answer {', '.join(form)}."

    @property
    def written_answer(self) -> str:
        """The answer, with its unit."""
        shown = self.answer if isinstance(self.answer, str) else f"{self._exact:,.{self.decimals}f}"
        space = "" if self.unit in ("", "%", "×") else " "
        return f"{shown}{space}{self.unit}"

    @property
    def solution(self) -> str:
        """The answer, and then the working."""
        return f"{self.written_answer}. {self.working}"

    def accepts(self, typed: str) -> bool:
        """Whether this is the answer. What cannot be read as one is an InputError."""
        if isinstance(self.answer, str):
            chosen = _plainly(typed)
            if self.choices and chosen not in [_plainly(choice) for choice in self.choices]:
                raise InputError(f"Answer with one of: {', '.join(self.choices)}")
            names_an_event = not self.choices and EVENT_NAME.fullmatch(self.answer)
            if names_an_event and not EVENT_NAME.fullmatch(chosen):
                raise InputError("Answer with a process and a number, such as ant:1")
            return chosen == _plainly(self.answer)
        value = self._number_in(typed)
        answer = Fraction(str(self.answer))
        if self.within:
            return abs(value - answer) <= Fraction(str(self.within))
        if self.decimals == 0 and answer.denominator == 1:
            return value == answer
        half_the_last_digit = Fraction(1, 2 * 10**self.decimals)
        return abs(value - answer) <= half_the_last_digit

    def _number_in(self, typed: str) -> Fraction:
        """The number that was typed, in this problem's unit."""
        given = quantity(self._without_its_noun(typed))
        if self.unit:
            value = given.converted_to(self.unit)
            if value is None:
                raise InputError(f"Answer in {self.unit}, not in {given.unit!r:.40}")
            return value
        # A count has no unit, but may name what the question counts, as "5 events" does.
        if given.unit and not self._mentions(given.unit):
            raise InputError(f"Answer with the number alone, without {given.unit!r:.40}")
        return given.number

    def _without_its_noun(self, typed: str) -> str:
        """To "which step?", people answer "step 5" or "ProfilerStep#5". Both mean 5."""
        named = re.fullmatch(r"\s*(?:profiler)?([a-z]+)\s*#?\s*(\d+)\.?\s*", typed, re.IGNORECASE)
        if named and f"which {named[1].lower()} " in self.question.lower():
            return named[2]
        return typed

    def _mentions(self, noun: str) -> bool:
        return _stem(noun) in map(_stem, self.question.split())


def _plainly(text: str) -> str:
    """A choice without capitals, spaces, quotes, colons, hyphens or a full stop at its end."""
    return re.sub(r"[\s'\":]|(?<=\w)-|\.\s*$", "", text.casefold())


def _stem(word: str) -> str:
    """A noun without the ending that tells its singular from its plural."""
    return re.sub(r"(ies|y|s)$", "", word.casefold().strip(".,?"))


Kind = Callable[[Random], Problem]
"""Makes one problem. Its docstring, or else its name, is its title."""


def title(kind: Kind) -> str:
    """What readers see a kind of problem called."""
    if kind.__doc__:
        return kind.__doc__.splitlines()[0].rstrip(".")
    return kind.__name__.replace("_", " ").capitalize()


def pose(kind: Kind, seed: int) -> Problem:
    """This seed's problem of this kind. Adding another kind to the chapter does not change it."""
    return kind(Random(f"{kind.__name__} {seed}"))


def practice_panel(
    module: str, kinds: Sequence[Kind], saved_as: Mapping[Kind, str] | None = None
) -> Panel:
    """The panel that a chapter's `problems` module binds to the name `practice`.

    Links and saved answers name a kind by its first title. If that has changed, `saved_as` has it.
    """
    first_titles = saved_as or {}
    kind_by_name = {first_titles.get(kind, title(kind)): kind for kind in kinds}
    cleared_by_a_new_problem = ("answer", "working")
    answer_field = Text(
        "Your answer", "Type your answer, then press Enter", wide=True, remembered=True
    )

    def practice(kind: str, seed: str, answer: str, working: bool) -> Frame:
        if not re.fullmatch(r"\s*\d{1,18}\s*", seed):
            raise InputError(f"the seed must be a whole number, not {seed!r:.40}")
        problem = pose(kind_by_name[kind], int(seed))
        frame = Frame(
            f"{title(kind_by_name[kind])}, seed {int(seed)}: work it out on paper first.",
            actions=[Action("Another like it", {"seed": str(int(seed) + 1)})],
            listings=[Listing("", problem.listing)] if problem.listing else [],
            controls={"answer": replace(answer_field, label=problem.prompt)},
            notes=[Note(f"The answer is {problem.solution}")] if working else [],
        )
        return _marked(frame, problem, answer) if answer.strip() else frame

    controls = {
        "kind": Choice(
            "Problem",
            {name: title(kind) for name, kind in kind_by_name.items()},
            value=next(iter(kind_by_name)),
            resets=cleared_by_a_new_problem,
        ),
        "seed": Text("Seed", value="1", resets=cleared_by_a_new_problem),
        "working": Toggle("Show the working"),
        "answer": answer_field,
    }
    return Panel(f"{module}:practice", "Practice", controls, practice)


def _marked(frame: Frame, problem: Problem, answer: str) -> Frame:
    """The problem's frame, with a verdict on the reader's answer."""
    try:
        is_right = problem.accepts(answer)
    except InputError as error:
        return replace(frame, reading=f"{error}.")
    if is_right:
        return replace(frame, reading=f"Right: {problem.solution}", verdict="right", notes=[])
    reading = f"Not {answer.strip()}. Try again, or show the working."
    return replace(frame, reading=reading, verdict="wrong")
