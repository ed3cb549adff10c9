"""Making the students' labs from the solved ones, and handing out copies.

After editing a notebook in `labs/solutions/`, run `python -m labcore.course.labs`.
"""

import json
import re
from pathlib import Path
from typing import Any

from labcore.course.location import course_root
from labcore.inputs import InputError

SOLUTION = re.compile(r"^([ \t]*)### BEGIN SOLUTION\n.*?^[ \t]*### END SOLUTION$", re.M | re.S)
BLANKS = {
    "code": r"\1# Your code here, in place of the next line.\n\1raise NotImplementedError",
    "markdown": r"*Your answer here.*",
}
CHECK = re.compile(r"(\w+)\.check\(")
HIDDEN_TESTS = re.compile(r"\n*### BEGIN HIDDEN TESTS\n.*?### END HIDDEN TESTS", re.S)
POINTS_FOR_CODE = 2  # nbgrader gives these for a check that passes
POINTS_FOR_WORDS = 1  # and offers the instructor these for a written answer
NBGRADER: dict[str, Any] = {"schema_version": 3, "task": False}


def graded(solved: Path) -> str:
    """The text of a solved lab, with nbgrader's metadata on each answer and each first check.

    Metadata that a cell already has stays, so points can be changed by hand.
    """
    notebook = json.loads(solved.read_text(encoding="utf-8"))
    already_checked: set[str] = set()
    for cell in notebook["cells"]:
        source = "".join(cell["source"])
        is_answer = "### BEGIN SOLUTION" in source
        new_checks = set()
        if cell["cell_type"] == "code":
            new_checks = set(CHECK.findall(source)) - already_checked
            already_checked |= new_checks
        if is_answer and new_checks:
            raise InputError(f"{solved}: check {min(new_checks)} in a cell after its solution's")
        if is_answer:
            cell["metadata"].setdefault("nbgrader", _answer_metadata(cell))
        elif new_checks:
            cell["metadata"].setdefault("nbgrader", _check_metadata(min(new_checks)))
    return _text(notebook)


def _answer_metadata(cell: dict[str, Any]) -> dict[str, Any]:
    """A written answer carries its own points. Code gets its points from the check after it."""
    metadata = NBGRADER | {"grade_id": cell["id"], "solution": True, "locked": False}
    if cell["cell_type"] == "markdown":
        return metadata | {"grade": True, "points": POINTS_FOR_WORDS}
    return metadata | {"grade": False}


def _check_metadata(exercise: str) -> dict[str, Any]:
    metadata = NBGRADER | {"grade_id": exercise, "solution": False, "locked": True}
    return metadata | {"grade": True, "points": POINTS_FOR_CODE}


def unsolved(solved: Path) -> str:
    """The text of the students' notebook: no solutions, and no hidden tests."""
    notebook = json.loads(solved.read_text(encoding="utf-8"))
    for number, cell in enumerate(notebook["cells"], 1):
        source = SOLUTION.sub(BLANKS[cell["cell_type"]], "".join(cell["source"]))
        source = HIDDEN_TESTS.sub("", source)
        if re.search("### (BEGIN|END) (SOLUTION|HIDDEN TESTS)", source):
            raise InputError(f"{solved}: cell {number} has a marker without its partner")
        cell["source"] = source.splitlines(keepends=True)
    return _text(notebook)


def _text(notebook: dict[str, Any]) -> str:
    """As Jupyter would save it, but without outputs."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell |= {"outputs": [], "execution_count": None}
    return json.dumps(notebook, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def hand_out(folder: Path, *, solutions: bool = False) -> dict[Path, bool]:
    """Copy the labs into `folder`, never over a file that is there. Says which copies are new.

    The solved labs go into a `solutions` folder inside it.
    """
    labs = course_root() / "labs"
    notebooks = list(labs.glob("*.ipynb"))
    if solutions:
        notebooks += labs.glob("solutions/*.ipynb")
    copied = {}
    for notebook in sorted(notebooks):
        copy = folder / notebook.relative_to(labs)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copied[copy] = not copy.exists()
        if copied[copy]:
            write_whole(copy, notebook.read_bytes())
    return copied


def write_whole(path: Path, content: bytes) -> None:
    """Write beside `path` and rename, so that a full disk never leaves half a file."""
    unfinished = path.with_name(f".{path.name}.unfinished")
    try:
        unfinished.write_bytes(content)
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"{path} was not written: {error.strerror}") from None
    finally:
        unfinished.unlink(missing_ok=True)


def remake(solved: Path) -> None:
    """Bring a solved lab's metadata, and the students' copy of it, up to date."""
    solved.write_text(graded(solved), encoding="utf-8", newline="\n")
    handed_out = solved.parent.parent / solved.name
    handed_out.write_text(unsolved(solved), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    for lab in sorted(course_root().glob("labs/solutions/*.ipynb")):
        remake(lab)
