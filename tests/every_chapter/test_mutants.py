"""A check must fail a solution that has one slip in it, unless the slip changes nothing.

Each function's two solutions, the lab's and that in tests/mutation, are mutated in every way that
`mutants` knows. A mutant that passes the check must also agree with the solution on seeded random
arguments. If it does not, the failure gives arguments to add to the exercise's cases.
"""

import ast
import functools
import inspect
import itertools
import math
import re
import struct
import warnings
from random import Random

import numpy as np
import pytest

from labcore.course.exercise import Exercise
from labcore.course.location import course_root
from labcore.course.notebooks import Code, pieces
from labcore.marking import fresh_cases
from labcore.races.exercises import KernelExercise
from tests import chapters
from tests.mutation import solutions
from tests.mutation.mutants import mutants

RANDOM_CASES = 200
CASES_FOR_THE_MODEL = 20  # fewer, since some models are slow
KERNEL_MUTANTS = 40  # a sample, since the race checker runs several times on each

IMPORTED = {"math": math, "struct": struct, "np": np, "combinations": itertools.combinations}


HARMLESS_IN_A_KERNEL = {
    "TRIPS = 10 → TRIPS = 9": "the check sets TRIPS itself",
    "TRIPS = 10 → TRIPS = 11": "the check sets TRIPS itself",
}


@functools.cache
def lab_solutions(chapter):
    """The source of each function that the solved lab checks, by its exercise's name."""
    lab = course_root() / f"labs/solutions/{chapter}.ipynb"
    code = "\n".join(piece.source for piece in pieces(lab) if isinstance(piece, Code))
    definitions = {
        node.name: ast.unparse(node)
        for node in ast.parse(code).body
        if isinstance(node, ast.FunctionDef)
    }
    checks = re.findall(r"exercises\.(\w+)\.check\((\w+)\)", code)
    return {exercise: definitions[function] for exercise, function in checks}


def defined_by(source):
    """The function in this source. It may call the right solution to another exercise."""
    # A mutant must end. It might add to the list that it loops over, so each loop gets a copy.
    assert "while " not in source, "write the solution with `for`"
    source = re.sub(r"(?m)^( +for .+? in )(.+):$", r"\1list(\2):", source)
    names = vars(solutions) | IMPORTED
    with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
        exec(source, names)
    return names[re.match(r"def (\w+)", source)[1]]


def one_check_for_each(cases, expected):
    """The model runs only once in each case, and a mutant only until its first failure."""
    checks = []
    for case in cases:
        answer = expected(*case)
        checks.append(Exercise(lambda *_, answer=answer: answer, [case]))
    return checks


def first_failure(checks, function):
    for check in checks:
        verdict = check.judge(function)
        if not verdict.passed:
            return verdict.message
    return None


def wrong_mutants_that_pass(exercise, name, lab_solution):
    dice = Random(name)
    random_cases = [getattr(fresh_cases, name)(dice) for _ in range(RANDOM_CASES)]
    second_solution = getattr(solutions, name)
    own_checks = one_check_for_each(exercise.cases, exercise.expected)
    model_checks = one_check_for_each(random_cases[:CASES_FOR_THE_MODEL], exercise.expected)
    random_checks = one_check_for_each(random_cases, second_solution)

    for source in [lab_solution, inspect.getsource(second_solution)]:
        assert exercise.judge(defined_by(source)).passed
        assert first_failure(model_checks + random_checks, defined_by(source)) is None
        for mutant in mutants(source):
            function = defined_by(mutant.source)
            if first_failure(own_checks, function) is None:
                failure = first_failure(random_checks, function)
                if failure:
                    yield f"{mutant.change}\n{failure}"


def wrong_kernels_that_pass(exercise, lab_solution):
    assert exercise.judge(defined_by(lab_solution)).passed
    kernel = defined_by(lab_solution)()
    for mutant in Random(0).sample(mutants(kernel, swap_names=False), KERNEL_MUTANTS):
        passes = exercise.judge(lambda text=mutant.source: text).passed
        if passes and mutant.change not in HARMLESS_IN_A_KERNEL:
            yield mutant.change


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # from NumPy, in mutants
def test_a_solution_with_a_slip_fails(chapter):
    holes = []
    for address, exercise in chapters.lab_exercises(chapter).items():
        _, _, name = address.partition(":")
        lab_solution = lab_solutions(chapter)[name]
        if isinstance(exercise, KernelExercise):
            holes += wrong_kernels_that_pass(exercise, lab_solution)
        else:
            holes += wrong_mutants_that_pass(exercise, name, lab_solution)
    assert not holes, "These pass the check, and are wrong:\n" + "\n".join(holes)


def test_a_missing_case_is_found():
    lenient = Exercise(solutions.happens_before, [("p", {"p": 1}, {"p": 2}), ("p", {"p": 1}, {})])
    source = "def happens_before(process, a, b):\n    return b.get(process, 0) >= a[process]"
    holes = "\n".join(wrong_mutants_that_pass(lenient, "happens_before", source))
    assert "→ return (b.get(process, 0) > a[process])" in holes
