"""The instructor's folder: a secret, each student's work and key, and a record of what was set."""

import json
import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from labcore.course.labs import write_whole
from labcore.inputs import MEGABYTE, InputError, read_text
from labcore.marking import papers, work
from labcore.marking.answer_files import answer_files
from labcore.marking.roster import Student
from labcore.marking.sheets import as_page

SECRET = "secret.txt"
RECORD = "course.json"
HANDED_OUT = "students"
KEY = "key"
SHEET = "assignment.html"

FORMAT = 1
RECORD_LIMIT = 100 * MEGABYTE
SECRET_BYTES = 32


class Entry(NamedTuple):
    """What one student was set."""

    student: Student
    attempt: int  # how many draws were thrown away, for being too like a classmate's
    scheme: work.Scheme


class Course:
    """One chapter's assignment for one class."""

    def __init__(self, folder: Path, chapter: str, entries: Iterable[Entry] = ()) -> None:
        self.folder = folder
        self.chapter = chapter
        self.entries = {entry.student.id: entry for entry in entries}

    @classmethod
    def open(cls, folder: Path) -> "Course":
        """The course that `assign` left in this folder."""
        record = folder / RECORD
        if not record.exists():
            raise InputError(f"{folder} has no {RECORD}. Name the folder that `assign` made")
        text = read_text(record, RECORD_LIMIT)
        try:
            saved = json.loads(text)
            is_from_a_later_edition = saved["format"] > FORMAT
            if not is_from_a_later_edition:
                return cls(folder, saved["chapter"], map(_entry_from_json, saved["students"]))
        except (ValueError, KeyError, TypeError):
            raise InputError(
                f"{record} is damaged. Restore it; or delete it, and run `assign` again with the "
                "same roster and the same edition of labcore"
            ) from None
        raise InputError(f"{record} is from a later edition of labcore. Update this one")

    @classmethod
    def open_or_begin(cls, folder: Path, chapter: str) -> "Course":
        """The course in this folder. A new one gets its secret now."""
        if not (folder / SECRET).exists():
            if any((folder / name).exists() for name in (RECORD, HANDED_OUT, KEY)):
                raise InputError(
                    f"{folder} holds students' work, but no {SECRET}. "
                    "Restore that file, or choose another folder"
                )
            folder.mkdir(parents=True, exist_ok=True)
            (folder / SECRET).touch(mode=0o600)
            (folder / SECRET).write_text(secrets.token_hex(SECRET_BYTES) + "\n", encoding="utf-8")
        if not (folder / RECORD).exists():
            return cls(folder, chapter)
        course = cls.open(folder)
        if course.chapter != chapter:
            raise InputError(
                f"{folder} holds the assignment for {course.chapter}. Give {chapter} another folder"
            )
        return course

    def refuse_changed_ids(self, roster: Sequence[Student]) -> None:
        """A spreadsheet turns 007 into 7, and that must not make a new student."""
        on_the_roster = {student.id for student in roster}
        folders = {entry.student.folder.casefold(): id for id, entry in self.entries.items()}
        absent = {loosely(id): id for id in self.entries if id not in on_the_roster}
        for student in roster:
            earlier = folders.get(student.folder.casefold()) or absent.get(loosely(student.id))
            if earlier and student.id not in self.entries:
                raise InputError(
                    f"the roster has the id {student.id}, but {self.folder} has work for "
                    f"{earlier}. If that is the same student, spell the id as before"
                )

    def assign(self, students: Iterable[Student]) -> list[Student]:
        """Set work for those who have none, and return them. Nobody's work changes."""
        secret = self._secret()
        added = []
        try:
            for student in students:
                if student.id in self.entries:
                    self._keep(student, secret)
                else:
                    self._add(student, secret)
                    added.append(student)
        finally:  # even after Ctrl+C, the record has everyone whose work was written
            self._save()
        return added

    def _secret(self) -> str:
        secret = read_text(self.folder / SECRET, MEGABYTE).strip()
        if len(secret) < SECRET_BYTES:
            raise InputError(f"{self.folder / SECRET} is too short to be the secret. Restore it")
        return secret

    def _add(self, student: Student, secret: str) -> None:
        classmates = [entry.scheme for entry in self.entries.values()]
        for attempt in count():
            drawn = work.draw(self.chapter, secret, student.id, attempt)
            if not work.is_too_like_any(drawn.scheme, classmates):
                break
        for side in (HANDED_OUT, KEY):
            self._write(side, student, drawn)
        self.entries[student.id] = Entry(student, attempt, drawn.scheme)

    def _keep(self, student: Student, secret: str) -> None:
        """Take up a corrected name, and write again a folder that has been deleted."""
        entry = self.entries[student.id]
        if student.name:
            self.entries[student.id] = entry._replace(student=student)
        for side in (HANDED_OUT, KEY):
            if (self.folder / side / student.folder).exists():
                continue
            drawn = work.draw(self.chapter, secret, student.id, entry.attempt)
            if json.dumps(work.as_json(drawn.scheme)) != json.dumps(work.as_json(entry.scheme)):
                raise InputError(
                    f"{self.folder / side / student.folder} is gone, and cannot be made again as "
                    "it was, for the secret or labcore has changed. Restore it, or make it empty"
                )
            self._write(side, student, drawn)

    def _write(self, side: str, student: Student, drawn: work.Work) -> None:
        solved = side == KEY
        sheet = papers.assignment(self.chapter, student.id, drawn, solved=solved)
        texts = {SHEET: as_page(sheet)} | answer_files(student.id, drawn.scheme, solved=solved)
        folder = self.folder / side / student.folder
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode())
        for name, content in drawn.task.files.items():
            (folder / name).write_bytes(content)

    def _save(self) -> None:
        students = [
            entry.student._asdict() | {"attempt": entry.attempt, "set": work.as_json(entry.scheme)}
            for entry in self.entries.values()
        ]
        saved = {"format": FORMAT, "chapter": self.chapter, "students": students}
        write_whole(self.folder / RECORD, json.dumps(saved).encode())


def _entry_from_json(saved: Mapping[str, Any]) -> Entry:
    student = Student(saved["id"], saved["name"])
    return Entry(student, saved["attempt"], work.from_json(saved["set"]))


def loosely(student_id: str) -> str:
    """An id without what gets lost on the way: capitals, punctuation and leading zeros.

    >>> loosely("007"), loosely("2021/CS/42") == loosely("2021_cs_42")
    ('7', True)
    """
    return re.sub(r"[\W_]", "", student_id.casefold()).lstrip("0")
