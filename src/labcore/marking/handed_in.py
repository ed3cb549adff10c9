"""Finding each student's files among those that were handed in, whatever they are now called."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from labcore.inputs import InputError, Source, Upload, read_text
from labcore.marking.answer_files import HEADING
from labcore.marking.course_folder import loosely
from labcore.marking.roster import Student
from labcore.text import listed

FILE_LIMIT = 100_000  # bytes
MOST_FILES = 500  # in one submission

DOCUMENTS = (".doc", ".docx", ".odt", ".pages", ".rtf", ".pdf")
"""What word processors save. A person can read the answers in these, but we cannot."""
LITTER = re.compile(r"\..*|__MACOSX|~\$.*|.*~|Thumbs\.db|desktop\.ini")
"""What systems and editors leave beside people's files."""


class File(NamedTuple):
    """A file that was handed in. It has its text, or else the reason why it has none."""

    path: PurePosixPath  # from the folder of all submissions
    text: str = ""
    fault: str = ""

    @property
    def heading(self) -> tuple[str, str] | None:
        """The name under which it was handed out, and to whom, if it still says so."""
        found = HEADING.search(self.text)
        return (found[1], found[2]) if found else None

    def may_be(self, name: str) -> bool:
        """Whether this could be the file that was handed out under this name."""
        if self.heading:
            return self.heading[0] == name
        stem = PurePosixPath(name).stem.removesuffix("s")
        return stem in self.path.name.casefold()


@dataclass
class Submission:
    """One student's files, with sentences about anything unusual in how they were found."""

    files: list[File] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class Pile(NamedTuple):
    """All that was handed in."""

    submissions: Mapping[str, Submission]  # by id
    strays: Sequence[str]  # the names of what belongs to no student


def sort_out(folder: Path, students: Sequence[Student]) -> Pile:
    """Give each folder, zip or loose file to the student that its name or its first line names."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. If it is a zip of everyone's work, unpack it first")
    by_folder = {student.folder: student for student in students}
    ids = {student.id for student in students}
    by_loose_id = defaultdict(list)
    for student in students:
        by_loose_id[loosely(student.id)].append(student)

    submissions: dict[str, Submission] = defaultdict(Submission)
    strays = []
    unnamed = []
    for entry in sorted(folder.iterdir()):
        if LITTER.fullmatch(entry.name):
            continue
        files = list(islice(_files(entry, PurePosixPath(entry.name)), MOST_FILES + 1))
        if len(files) > MOST_FILES:
            files = [File(PurePosixPath(entry.name), fault=f"it holds over {MOST_FILES} files")]
        name = re.sub(r"(?i)\.zip$", "", entry.name)
        owners = [by_folder[name]] if name in by_folder else by_loose_id.get(loosely(name), [])
        if len(owners) != 1:
            unnamed.append((entry.name, files))
            continue
        [owner] = owners
        submissions[owner.id].files += files
        if name != owner.folder:
            submissions[owner.id].notes.append(f"{entry.name} was taken for {owner.folder}.")

    # Anyone can type a classmate's id into a file, so that never replaces a folder of their own.
    with_a_folder = {id for id, submission in submissions.items() if submission.files}
    for name, files in unnamed:
        claimed = {file.heading[1] for file in files if file.heading}
        if len(claimed) == 1 and claimed <= ids - with_a_folder:
            submission = submissions[claimed.pop()]
            submission.files += files
            submission.notes.append(f"{name} was known by the id inside it.")
        else:
            strays.append(name)
    return Pile(dict(submissions), strays)


def _files(place: Path, path: PurePosixPath) -> Iterator[File]:
    """Every file at this place, in its folders and in its zips."""
    try:
        if place.is_symlink():  # it might lead to the key
            yield File(path, fault="it is a link, and links are not followed")
        elif place.is_dir():
            for inner in sorted(place.iterdir()):
                if not LITTER.fullmatch(inner.name):
                    yield from _files(inner, path / inner.name)
        elif not place.is_file():
            yield File(path, fault="it is not a plain file")
        elif place.suffix.casefold() == ".zip":
            yield from _files_in_zip(place, path)
        else:
            yield _read(place, path)
    except OSError as error:
        yield File(path, fault=str(error.strerror).lower())


def _files_in_zip(place: Path, path: PurePosixPath) -> Iterator[File]:
    """Nothing is unpacked onto the disk, so a member's name can do no harm."""
    try:
        with zipfile.ZipFile(place) as archive:
            for member in archive.infolist():
                parts = re.split(r"[/\\]", member.filename)
                if member.is_dir() or any(LITTER.fullmatch(part) for part in parts if part != "."):
                    continue
                with archive.open(member) as content:
                    upload = Upload(member.filename, content.read(FILE_LIMIT + 1))
                yield _read(upload, path.joinpath(*parts))
    except Exception:  # each way of compressing has errors of its own, and none may stop the rest
        yield File(path, fault="the zip is damaged, or has a password")


def _read(source: Source, path: PurePosixPath) -> File:
    not_text = "it is a document, not plain text"
    if path.suffix.casefold() in DOCUMENTS:
        return File(path, fault=not_text)
    try:
        text = read_text(source, FILE_LIMIT)
    except InputError:
        return File(path, fault=f"it is not plain text of at most {FILE_LIMIT // 1000} kB")
    if text.startswith("{\\rtf"):  # as TextEdit saves, whatever the file's name
        return File(path, fault=not_text)
    if not text.strip():
        return File(path, fault="it is empty")
    return File(path, "\n".join(text.splitlines()))


class Choice(NamedTuple):
    """The file to mark, if there is one, and what a person should know about that choice."""

    file: File | None
    notes: Sequence[str] = ()
    doubts: Sequence[str] = ()  # the marks may be wrong until someone has looked into these
    is_blank: bool = False


def choose(files: Sequence[File], name: str, blank: str, student_id: str) -> Choice:
    """The student's version of the file that was handed out with this name and this text."""
    candidates = [file for file in files if file.may_be(name)]
    readable = [file for file in candidates if not file.fault]
    changed = [file for file in readable if file.text.split() != blank.split()]
    unreadable = [file for file in candidates if file.fault]
    if not changed:
        # The answers may be in a document, a photograph or a zip that has some other name.
        unreadable += [file for file in files if _may_hide_answers(file) and file not in unreadable]
    doubts = [f"{file.path} cannot be read: {file.fault}." for file in unreadable]

    if not changed and readable:
        doubts += [
            f"{name} is as it was handed out, but there is also {file.path}."
            for file in files
            if file not in candidates and _may_be_renamed_work(file)
        ]

    if not changed and doubts:
        return Choice(None, doubts=doubts)
    if not readable:
        others = f", only {listed([file.path.name for file in files])}" if files else ""
        return Choice(None, doubts=[f"There is no {name}{others}."])
    if not changed:
        return Choice(readable[0], notes=[f"{name} is as it was handed out."], is_blank=True)

    chosen = min(changed, key=lambda file: (file.path.name != name, len(file.path.parts)))
    notes = []
    rivals = [file.path for file in changed if file.text != chosen.text]
    if rivals:
        doubts.append(f"{chosen.path} was marked, but there is also {listed(rivals)}.")
    elif chosen.path.parts[1:] != (name,) and len(chosen.path.parts) > 1:
        notes.append(f"{chosen.path} was taken for {name}.")
    if chosen.heading and chosen.heading[1] != student_id:
        doubts.append(f"{chosen.path} says that it was set for student {chosen.heading[1]:.60}.")
    return Choice(chosen, notes, doubts)


def _may_be_renamed_work(file: File) -> bool:
    """Text that has lost the first line by which we would know it."""
    is_typed = file.path.suffix.casefold() in (".txt", ".py", ".md")
    return is_typed and not file.fault and file.heading is None


def _may_hide_answers(file: File) -> bool:
    kinds = (*DOCUMENTS, ".zip", ".7z", ".rar", ".png", ".jpg", ".jpeg", ".heic", "")
    return bool(file.fault) and file.path.suffix.casefold() in kinds
