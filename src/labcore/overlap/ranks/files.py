"""Find the traces in files, folders and archives. None is read until it is asked for."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from labcore.inputs import MEGABYTE, STANDARD_INPUT, InputError, Source, Upload, name_of, read_bytes
from labcore.text import printable
from labcore.traces.readers import TRACE_LIMIT

MOST_FILES = 10_000
TRACE_SUFFIXES = (".json", ".gz", ".sqlite")
ZIP_OPENINGS = (b"PK\x03\x04", b"PK\x05\x06")
"""`zipfile.is_zipfile` looks at the end, and so would not know an archive that is cut short."""

DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError)
"""What the libraries raise for an archive that is cut short, damaged or encrypted."""


class File(NamedTuple):
    """A file that may be a trace."""

    name: str
    load: Callable[[], Source]
    was_found: bool  # in a folder or an archive, where other files may lie beside the traces

    @property
    def may_be_a_trace(self) -> bool:
        return not self.was_found or self.name.lower().endswith(TRACE_SUFFIXES)


@contextmanager
def files_in(sources: Sequence[Source]) -> Iterator[list[File]]:
    """Every file that was given, or is inside a folder or an archive that was given."""
    with ExitStack() as archives:
        files: list[File] = []
        for source in sources:
            before = len(files)
            for file in _files(source, archives):
                files.append(file)
                if len(files) > MOST_FILES:
                    raise InputError(
                        f"{name_of(source)}: this is past the limit of {MOST_FILES:,} files"
                    )
            if len(files) == before:
                raise InputError(f"{name_of(source)}: has no files in it")
        yield files


def _files(source: Source, archives: ExitStack) -> Iterator[File]:
    name = name_of(source)
    if _is_a_pipe(source):  # which can be read only once
        source = Upload(name, read_bytes(source, TRACE_LIMIT))
    if not isinstance(source, Upload) and Path(source).is_dir():
        yield from _in_folder(Path(source))
        return
    try:
        if _opening(source) in ZIP_OPENINGS:
            yield from _in_zip(name, archives.enter_context(zipfile.ZipFile(_as_file(source))))
        elif tarfile.is_tarfile(_as_file(source)):
            yield from _in_tar(name, archives.enter_context(_open_tar(source)))
        else:
            yield File(name, lambda: source, was_found=False)
    except DAMAGE as error:
        raise _unreadable(name, error) from None


def _is_a_pipe(source: Source) -> bool:
    if isinstance(source, Upload):
        return False
    return source == STANDARD_INPUT or Path(source).is_fifo() or Path(source).is_char_device()


def _as_file(source: Source) -> Path | IO[bytes]:
    return io.BytesIO(source.data) if isinstance(source, Upload) else Path(source)


def _opening(source: Source) -> bytes:
    if isinstance(source, Upload):
        return source.data[:4]
    with Path(source).open("rb") as file:
        return file.read(4)


def _open_tar(source: Source) -> tarfile.TarFile:
    if isinstance(source, Upload):
        return tarfile.open(fileobj=io.BytesIO(source.data))
    return tarfile.open(source)


def _in_folder(folder: Path) -> Iterator[File]:
    for path in folder.rglob("*"):
        if path.is_file() and not _is_hidden(path.relative_to(folder).as_posix()):
            yield File(str(path), partial(Path, path), was_found=True)


def _in_zip(name: str, archive: zipfile.ZipFile) -> Iterator[File]:
    for member in archive.infolist():
        if not member.is_dir() and not _is_hidden(member.filename):
            opener = partial(archive.open, member)
            yield _member(f"{name}/{member.filename}", member.file_size, opener)


def _in_tar(name: str, archive: tarfile.TarFile) -> Iterator[File]:
    for member in archive:
        opener = partial(archive.extractfile, member)
        file = _member(f"{name}/{member.name}", member.size, opener)
        if member.isfile() and not _is_hidden(member.name):
            yield file


def _member(name: str, size: int, opener: Callable[[], IO[bytes] | None]) -> File:
    """A file in an archive. It is unpacked into memory, and never onto the disk."""
    name = printable(name)
    if size > TRACE_LIMIT:
        raise InputError(f"{name}: holds more than the limit of {TRACE_LIMIT // MEGABYTE} MB")

    def load() -> Upload:
        try:
            with opener() or io.BytesIO() as content:
                return Upload(name, content.read(size))
        except DAMAGE as error:
            raise _unreadable(name, error) from None

    return File(name, load, was_found=True)


def _is_hidden(path: str) -> bool:
    """Such as .DS_Store, or what macOS adds to an archive."""
    parts = PurePosixPath(path).parts
    return any(part.startswith((".", "__MACOSX")) for part in parts if part != "..")


def _unreadable(name: str, error: Exception) -> InputError:
    if isinstance(error, OSError) and error.strerror:
        return InputError(f"{name}: {error.strerror}")
    return InputError(f"{name}: cannot be unpacked; it may be truncated or damaged ({error})")
