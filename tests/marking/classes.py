"""A class of generated students, with a fixed secret so that every run sets the same work."""

import csv

from labcore.marking import work

SECRET = "0123456789abcdef" * 4


def assign(labcore, folder, chapter, ids):
    """Run `assign` for these ids. The course is `folder`/course."""
    course = folder / "course"
    course.mkdir(exist_ok=True)
    (course / "secret.txt").write_text(SECRET)
    roster = folder / "roster.csv"
    roster.write_text("id,name\n" + "".join(f"{id},Student {id}\n" for id in ids))
    done = labcore("assign", chapter, roster, "--out", course)
    assert done.status == 0, done.err
    return course


def table(path):
    """A table of marks, by id."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file()
    }


def tasks(chapter, count):
    """So many students' tasks."""
    return [work.draw(chapter, SECRET, str(student)).task for student in range(count)]
