"""`labcore assign` and `labcore grade` for a class of 200, in every chapter.

It stops unless every key earns full marks, no untouched folder earns any, and no classmate's key
earns half. The seconds, which docs/assignments.md quotes, go to standard error.
"""

import csv
import shutil
import sys
from pathlib import Path

from benchmarks.bench import OURS, Bench
from benchmarks.processes import labcore, run
from benchmarks.table import Cost, Row
from labcore.chapters import CHAPTERS

STUDENTS = 200


def assign(bench: Bench) -> list[Row]:
    students = bench.scaled(STUDENTS)
    rows = []
    for chapter in CHAPTERS:
        one = Class(bench, chapter.name, students=1)
        alone = _together(one.assign(), one.grade(one.course / "key"))

        whole = Class(bench, chapter.name, students)
        assigning = whole.assign()
        grading = whole.grade(whole.course / "key")
        least_for_a_key = min(whole.shares())
        whole.grade(whole.course / "students")
        most_for_a_blank = max(whole.shares())
        whole.grade(whole.each_with_the_next_key(), status=1)  # it points out whose files they are
        most_for_a_copy = max(whole.shares())

        print(
            f"{chapter.name}: assign {assigning.seconds:.1f} s, grade {grading.seconds:.1f} s; "
            f"a classmate's key earns at most {most_for_a_copy:.0%}",
            file=sys.stderr,
        )
        if least_for_a_key < 1 or most_for_a_blank > 0 or most_for_a_copy >= 0.5:
            sys.exit(f"A key earned {least_for_a_key:.0%}, and a blank {most_for_a_blank:.0%}")
        label = f"`assign {chapter.name}` and `grade`, {students} students"
        rows.append(Row(label, "One student", _together(assigning, grading), alone, None))
        shutil.rmtree(whole.folder)
    return rows


def _together(first: Cost, second: Cost) -> Cost:
    return Cost(first.seconds + second.seconds, max(first.size, second.size))


class Class:
    """So many generated students, with a new secret."""

    def __init__(self, bench: Bench, chapter: str, students: int) -> None:
        self.chapter = chapter
        self.ids = [f"{number:04}" for number in range(students)]
        self.folder = bench.folder / f"{chapter}-{students}"
        self.course = self.folder / "course"
        self.folder.mkdir()

    def assign(self) -> Cost:
        (self.folder / "roster.csv").write_text("\n".join(["id", *self.ids]))
        job = labcore("assign", "assign", self.chapter, "roster.csv", "--out", self.course)
        return run(job, OURS, self.folder)

    def grade(self, handed_in: Path, status: int = 0) -> Cost:
        job = labcore("grade", "grade", self.course, handed_in, "--out", "marks.csv", status=status)
        return run(job, OURS, self.folder)

    def shares(self) -> list[float]:
        """Each student's share of the marks, in the last grading."""
        with (self.folder / "marks.csv").open(encoding="utf-8-sig", newline="") as file:
            return [int(row["points"]) / int(row["possible"]) for row in csv.DictReader(file)]

    def each_with_the_next_key(self) -> Path:
        """A folder in which every student has handed in a classmate's key."""
        copied = self.folder / "copied"
        for student, classmate in zip(self.ids, self.ids[1:] + self.ids[:1], strict=True):
            shutil.copytree(self.course / "key" / classmate, copied / student)
        return copied
