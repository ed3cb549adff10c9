"""The files in a zip or tar archive. Each is unpacked into memory, and never onto the disk."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO

from labcore.inputs import MEGABYTE, InputError, Source, Upload, name_of
from labcore.text import printable
from labcore.traces.readers import TRACE_LIMIT

DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, OSError, RuntimeError)
"""What the libraries raise for an archive that is cut short, damaged or encrypted."""

Member = tuple[str, Callable[[], Upload]]
"""A file's path in its archive, and a function that unpacks it."""


def members(source: Source, to_close: ExitStack) -> Iterator[Member] | None:
    """The files in an archive; or None, if this is no archive."""
    name = name_of(source)
    file: IO[bytes]
    if isinstance(source, Upload):
        file = io.BytesIO(source.data)
    else:
        file = to_close.enter_context(Path(source).open("rb"))  # noqa: SIM115
    opening = file.read(2)
    file.seek(0)
    try:
        # `is_zipfile` looks at the end, and so would not know an archive that is cut short.
        if opening == b"PK":
            return _in_zip(name, zipfile.ZipFile(file))
        if tarfile.is_tarfile(file):
            return _in_tar(name, file)
    except DAMAGE as error:
        raise _damaged(name, error) from None
    file.close()  # hundreds of traces may be given, and a process can hold only so many files open
    return None


def _in_zip(name: str, archive: zipfile.ZipFile) -> Iterator[Member]:
    for member in archive.infolist():
        if not member.is_dir():
            yield _member(name, member.filename, member.file_size, partial(archive.open, member))


def _in_tar(name: str, file: IO[bytes]) -> Iterator[Member]:
    try:
        archive = tarfile.TarFile.open(fileobj=file)
        for member in archive:
            found = _member(name, member.name, member.size, partial(archive.extractfile, member))
            if member.isfile():
                yield found
    except DAMAGE as error:
        raise _damaged(name, error) from None


def _member(archive: str, path: str, size: int, opener: Callable[[], IO[bytes] | None]) -> Member:
    name = printable(f"{archive}/{path}")
    if size > TRACE_LIMIT:
        raise InputError(f"{name}: holds more than the limit of {TRACE_LIMIT // MEGABYTE} MB")

    def unpack() -> Upload:
        try:
            with opener() or io.BytesIO() as content:
                return Upload(name, content.read(size))
        except DAMAGE as error:
            raise _damaged(name, error) from None

    return printable(path), unpack


def _damaged(name: str, error: Exception) -> InputError:
    return InputError(f"{name}: cannot be unpacked; it may be truncated or damaged ({error})")
