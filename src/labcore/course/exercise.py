"""Checking a student's function, and saying something useful when it is wrong."""

import copy
import math
import os
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from labcore.text import shortened

Function = Callable[..., Any]

READERS_FILE = "<your code>"
"""The file name of code that was typed into a page."""

LONGEST_SHOWN = 200
"""A message shows at most this many characters of a value."""

FRESH_CASES = 100

LARGEST_EXACT_FLOAT = 2**53
FLOAT_HINT = (
    "A float keeps only about 16 digits, and has lost the rest. Stay with whole numbers: "
    "write 2**63 and //, not math.pow(2, 63) and /."
)


class Verdict(NamedTuple):
    """Whether a function passed, and what to tell its author."""

    passed: bool
    message: str
    line: int | None = None  # where typed code raised


class Answer(NamedTuple):
    """What a student's function returned in one case."""

    case: tuple[Any, ...]
    result: Any


@dataclass(frozen=True)
class Exercise:
    """A function to write. `mistakes` maps each misconception to the function that it leads to."""

    expected: Function
    cases: Sequence[tuple[Any, ...]]
    mistakes: Mapping[str, Function] = field(default_factory=dict)
    keeps_arguments: bool = False  # whether it is wrong to change them

    def check(self, function: Function) -> bool:
        """Print the verdict, so that an unsolved lab runs to its end.

        Only under nbgrader, which gives marks to cells that do not raise, does a failure raise.
        """
        verdict = self.judge(function)
        print(verdict.message)
        if not verdict.passed and os.environ.get("NBGRADER_EXECUTION"):
            raise AssertionError(verdict.message)
        return verdict.passed

    def check_afresh(self, function: Function, case: Callable[[Random], tuple[Any, ...]]) -> None:
        """A lab's hidden test: `check`, on new cases each time, so that no table can pass."""
        dice = Random()
        replace(self, cases=[case(dice) for _ in range(FRESH_CASES)]).check(function)

    def judge(self, function: Function) -> Verdict:
        """Try every case, and describe the first that fails."""
        name = function.__name__
        results = [_outcome(function, case) for case in self.cases]
        for case, result in zip(self.cases, results, strict=True):
            if isinstance(result, NotImplementedError):
                return Verdict(False, f"… {name} is not written yet.")
            expected = self.expected(*case)
            if not _agree(result, expected):
                lines = _difference(name, case, expected, result)
                hint = FLOAT_HINT if _lost_digits(result, expected) else self._hint(results)
                if hint is not None:
                    lines.append(f"  {hint}")
                return Verdict(False, "\n".join(lines), line_of(result))
        if self.keeps_arguments and any(_changes(function, case) for case in self.cases):
            return Verdict(False, f"✗ {name} changes its arguments. Work on a copy.")
        return Verdict(True, f"✓ {name} is right on all {len(self.cases)} cases.")

    def _hint(self, results: Sequence[Any]) -> str | None:
        """The first misconception that gives the same answers, wherever the student gave one."""
        if all(result is None for result in results):
            return "Your function returns nothing. Is a `return` missing?"
        answers = [
            Answer(case, result)
            for case, result in zip(self.cases, results, strict=True)
            if not isinstance(result, Exception)
        ]
        if _gives_these_answers(self.expected, answers):
            return None  # the student's only fault is an exception
        for hint, mistaken in self.mistakes.items():
            if _gives_these_answers(mistaken, answers):
                return hint
        return None


def _gives_these_answers(function: Function, answers: Sequence[Answer]) -> bool:
    """Whether the function agrees with each answer. A case in which it raises does not count."""
    for answer in answers:
        its_result = _outcome(function, answer.case)
        if not isinstance(its_result, Exception) and not _agree(answer.result, its_result):
            return False
    return True


def _difference(name: str, case: tuple[Any, ...], expected: Any, result: Any) -> list[str]:
    arguments = ", ".join(repr(argument) for argument in case)
    verb = "raised" if isinstance(result, Exception) else "returned"
    return [
        f"✗ {name}({shortened(arguments, LONGEST_SHOWN)})",
        f"  expected: {shortened(repr(expected), LONGEST_SHOWN)}",
        f"  {verb}: {shortened(repr(result), LONGEST_SHOWN)}",
    ]


def line_of(result: object) -> int | None:
    """The last line of typed code that an exception passed through."""
    steps = traceback.walk_tb(getattr(result, "__traceback__", None))
    lines = [line for frame, line in steps if frame.f_code.co_filename == READERS_FILE]
    return lines[-1] if lines else None


def _outcome(function: Function, case: tuple[Any, ...]) -> Any:
    """What the function returns, or the exception that it raises."""
    try:
        return function(*copy.deepcopy(case))
    except Exception as error:
        return error


def _changes(function: Function, case: tuple[Any, ...]) -> bool:
    """Whether a call leaves its arguments different from how it got them."""
    arguments = copy.deepcopy(case)
    function(*arguments)
    return arguments != case


def _lost_digits(result: Any, expected: Any) -> bool:
    """Whether a float stands for a whole number that is too large for it."""
    if isinstance(expected, list | tuple) and isinstance(result, list | tuple):
        return any(map(_lost_digits, result, expected))
    if isinstance(expected, int) and isinstance(result, float):
        is_too_large = abs(expected) > LARGEST_EXACT_FLOAT
        return is_too_large and result != expected and _close(result, expected)
    return False


def _close(result: Any, expected: float) -> bool:
    try:
        return math.isclose(result, expected, rel_tol=1e-9, abs_tol=1e-9)
    except OverflowError:  # an int with more digits than any float
        return False


def _agree(result: Any, expected: Any) -> bool:
    """Whether they are equal. A float may be rounded, and a NumPy array will do for a list."""
    if hasattr(result, "tolist"):
        result = result.tolist()
    if isinstance(expected, list | tuple):
        return (
            isinstance(result, list | tuple)
            and len(result) == len(expected)
            and all(map(_agree, result, expected))
        )
    if isinstance(expected, Mapping):
        return (
            isinstance(result, Mapping)
            and result.keys() == expected.keys()
            and all(_agree(result[key], expected[key]) for key in expected)
        )
    if isinstance(expected, int) and isinstance(result, Real):
        # Python compares an int with a float exactly. A tolerance would hide a count's low bits.
        return bool(result == expected)
    if isinstance(expected, float) and isinstance(result, Real):
        return _close(result, expected)
    return type(result) is type(expected) and bool(result == expected)
