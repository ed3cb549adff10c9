"""Finding what the chapters define, for the tests that hold for all of them."""

import functools
import importlib

from labcore.chapters import CHAPTERS, PACKAGES
from labcore.course.exercise import Exercise
from labcore.course.location import PACKAGE, course_root
from labcore.panel import Panel

NAMES = [chapter.name for chapter in CHAPTERS]
"""The chapters that have a lab. `PACKAGES` has chapter 0 too."""

PARTS = ("panels", "predictions", "exercises", "problems")


def chosen(config):
    """The chapters that this run of pytest is about."""
    only = config.getoption("--chapter")
    return [only] if only else PACKAGES


def part(chapter, name):
    return importlib.import_module(f"labcore.{chapter}.{name}")


@functools.cache
def defined(chapter, kind):
    """Each object of this class that the chapter's modules for the browser bind, by name."""
    files = [file for name in PARTS for file in (PACKAGE / chapter).rglob(f"{name}.py")]
    modules = [".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts) for file in files]
    return {
        f"{module}:{name}": value
        for module in modules
        for name, value in vars(importlib.import_module(module)).items()
        if isinstance(value, kind)
    }


ONLY_IN_RELEASED_LABS = {"labcore.races.exercises:refill"}  # tests/promises runs those labs


def lab_exercises(chapter):
    """The exercises that the chapter's lab sets, by address."""
    exercises = defined(chapter, Exercise)
    return {name: each for name, each in exercises.items() if name not in ONLY_IN_RELEASED_LABS}


def panels(chapter):
    return list({panel.address: panel for panel in defined(chapter, Panel).values()}.values())


def pages(folder):
    """The built pages from "book" or "docs", such as "book/stream"."""
    listed = (course_root() / "_toc.yml").read_text().split()
    return [word for word in listed if word.startswith(f"{folder}/")]


def pages_with_panels():
    return [
        page
        for page in pages("book") + pages("docs")
        if "```{code-cell}" in (course_root() / f"{page}.md").read_text(encoding="utf-8")
    ]


def chapter_of(page):
    """The chapter whose tests cover this page of the book. Chapter 1 takes those of no chapter."""
    name = page.removeprefix("book/")
    if name in ("puzzles", "warps"):
        return "races"
    return name if name in PACKAGES else NAMES[0]
