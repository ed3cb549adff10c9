"""Reading the list of students, as a registrar or a learning platform exports it.

An id is text, so 007 stays 007. `labcore.tables` would take a row of ids for numbers, and a student
called Max for a summary, so only its splitting into cells is used here.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from labcore.inputs import MEGABYTE, InputError, Source, name_of, read_text
from labcore.tables.rows import FIRST_ROWS, Row, stripped_rows
from labcore.text import listed

LIMIT = 5 * MEGABYTE
MOST_STUDENTS = 2_000
LONGEST_ID = 60
SEPARATORS = (",", ";", "\t", "|")
UNDECODED = "\ufffd"

# Columns' names, as `_spelling` gives them. If a roster has several, the earliest here is taken.
IDS = (
    *("id", "studentid", "studentidnumber", "studentnumber", "studentno", "idnumber"),
    *("sisuserid", "orgdefinedid", "matriculationnumber", "registrationnumber", "rollnumber"),
    *("rollno", "userid", "username", "netid", "login", "email", "emailaddress"),
)
FULL_NAMES = ("name", "fullname", "studentname", "student")
FIRST_NAMES = ("firstname", "givenname", "givennames", "forename", "forenames", "first")
LAST_NAMES = ("lastname", "surname", "familyname", "last")

FOOTER = re.compile(r"(sub|grand )?total\b.*|count:?|page \d.*|\d+ (students|rows)\b.*", re.I)
ROUNDED_NUMBER = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)


class Student(NamedTuple):
    """One row of the roster."""

    id: str
    name: str

    @property
    def folder(self) -> str:
        """The id, as a name that is safe for a folder on any system.

        >>> [Student(id, "").folder for id in ("007", "2021/CS/42", "../up", "CON")]
        ['007', '2021_CS_42', '_._up', '_CON']
        """
        safe = re.sub(r"[^\w.@+-]|^[.-]|\.$", "_", self.id)
        return f"_{safe}" if WINDOWS_DEVICE.fullmatch(safe) else safe

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name else self.id


class Roster(NamedTuple):
    """The students in their order, and sentences about what was left out."""

    students: list[Student]
    notes: list[str]


class _Header(NamedTuple):
    separator: str
    row: Row
    id_column: int
    name_columns: list[int]


def read_roster(source: Source, id_column: str | None = None) -> Roster:
    """The students in a table that has a column of ids, and perhaps their names."""
    file = name_of(source)
    text = unicodedata.normalize("NFC", read_text(source, LIMIT))
    lines = re.split(r"\r\n|\r|\n", text)
    header = _find_header(file, lines, [_spelling(id_column)] if id_column else IDS)
    body = "\n".join(lines[header.row.line :])

    notes = []
    heading = header.row.cells[header.id_column]
    if _spelling(heading) != "id":
        notes.append(f"The ids are from the column {heading!r:.40}.")
    students: dict[str, tuple[int, Student]] = {}  # with its line, by its folder in lower case
    for row in stripped_rows(file, body, header.separator, header.row.line + 1):
        if row.is_rule or row.cells[: row.width] == header.row.cells[: header.row.width]:
            continue
        reason = _why_it_is_no_student(row, header)
        if reason:
            words = " ".join(cell for cell in row.cells if cell)
            notes.append(f"Left out line {row.line}, which {reason}: {words!r:.60}.")
            continue
        student = _student(f"{file}: line {row.line}", row, header)
        first_line, first = students.setdefault(student.folder.casefold(), (row.line, student))
        if first != student:
            raise InputError(
                f"{file}: lines {first_line} and {row.line}: {first} and {student} would share "
                "a folder. Give each student an id of their own"
            )
        if first_line != row.line:
            notes.append(f"Left out line {row.line}, which repeats line {first_line}.")
        if len(students) > MOST_STUDENTS:
            raise InputError(f"{file}: has more than the limit of {MOST_STUDENTS:,} students")

    if not students:
        raise InputError(f"{file}: has no students under its header, on line {header.row.line}")
    spoilt = [line for line, student in students.values() if UNDECODED in student.name]
    if spoilt:
        notes.append(
            f"Some letters could not be read, in the names on these lines: {listed(spoilt)}. "
            "Save the roster as CSV UTF-8, and run this again."
        )
    return Roster([student for _, student in students.values()], notes)


def _spelling(heading: str) -> str:
    """A column's name without capitals, spaces or punctuation."""
    return re.sub(r"[\W_]", "", heading.casefold())


def _find_header(file: str, lines: Sequence[str], id_names: Sequence[str]) -> _Header:
    """The first row that names ids and names. Failing that, the first that names ids."""
    headers = []
    for number, line in enumerate(lines[:FIRST_ROWS], start=1):
        for separator in SEPARATORS:
            try:
                rows = list(stripped_rows(file, line, separator, number))
            except InputError:
                continue  # a title may hold any punctuation
            for row in rows:
                id_column = _column(row, id_names)
                if id_column is not None:
                    headers.append(_Header(separator, row, id_column, _name_columns(row)))
    if not headers:
        raise InputError(
            f"{file}: no row names a column of ids. Begin the table with a row such as "
            "id,name or choose the column with --id-column"
        )
    header = max(headers, key=lambda header: bool(header.name_columns))
    heading = header.row.cells[header.id_column]
    if [_spelling(cell) for cell in header.row.cells].count(_spelling(heading)) > 1:
        raise InputError(f"{file}: line {header.row.line}: two columns are called {heading!r:.40}")
    return header


def _column(row: Row, names: Iterable[str]) -> int | None:
    spellings = [_spelling(cell) for cell in row.cells]
    for name in names:
        if name in spellings:
            return spellings.index(name)
    return None


def _name_columns(row: Row) -> list[int]:
    full = _column(row, FULL_NAMES)
    first = _column(row, FIRST_NAMES)
    last = _column(row, LAST_NAMES)
    wanted: list[int | None]
    if first is not None and last is not None:
        wanted = [first, last]
    elif first is not None:
        wanted = [first, full]  # beside "First name", "Name" is the surname
    else:
        wanted = [full, last]
    return [column for column in wanted if column is not None]


def _cell(row: Row, column: int) -> str:
    """A cell on one line. A spreadsheet is told to keep zeros by ="007" or '007, which mean 007."""
    cell = " ".join(row.cells[column].split()) if column < len(row.cells) else ""
    is_protected = re.fullmatch(r"""="\w*"|'\d+""", cell)
    return cell.strip("='\"") if is_protected else cell


def _why_it_is_no_student(row: Row, header: _Header) -> str | None:
    student_id = _cell(row, header.id_column)
    is_a_sentence = row.width == 1 and header.row.width > 1 and " " in row.cells[0]
    if row.cells[0].startswith("# ") or is_a_sentence:
        return "is a remark"
    if FOOTER.fullmatch(student_id) or FOOTER.fullmatch(row.cells[0]):
        return "is a footer"
    return None if student_id else "has no id"


def _student(place: str, row: Row, header: _Header) -> Student:
    if row.width > header.row.width:
        raise InputError(
            f"{place}: has {row.width} cells where the header has {header.row.width}. "
            f"Put a name that holds {header.separator!r} between quotation marks"
        )
    student_id = _cell(row, header.id_column)
    if ROUNDED_NUMBER.fullmatch(student_id):
        raise InputError(
            f"{place}: a spreadsheet has rounded the id {student_id!r:.40}. "
            "Export the roster again, with the ids as text"
        )
    if UNDECODED in student_id or not student_id.isprintable():
        raise InputError(f"{place}: the id {student_id!r:.40} cannot be read. Save it as CSV UTF-8")
    if len(student_id) > LONGEST_ID:
        raise InputError(f"{place}: the id has more than the limit of {LONGEST_ID} characters")
    if any(separator in row.cells[header.id_column] for separator in SEPARATORS):
        raise InputError(f"{place}: {student_id!r:.40} has another separator than the header has")
    names = [_cell(row, column) for column in header.name_columns]
    return Student(student_id, " ".join(name for name in names if name))
