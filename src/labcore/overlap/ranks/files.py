"""Find the traces in files, folders and archives. None is read until it is asked for."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from labcore.inputs import STANDARD_INPUT, InputError, Source, Upload, name_of, read_bytes
from labcore.traces.readers import TRACE_LIMIT

MOST_FILES = 10_000
TRACE_SUFFIXES = (".json", ".gz", ".sqlite")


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
    if not isinstance(source, Upload):
        if Path(source).is_dir():
            yield from _in_folder(Path(source))
            return
        if source == STANDARD_INPUT or not Path(source).is_file():
            source = Upload(name, read_bytes(source, TRACE_LIMIT))  # a pipe can be read only once

    from labcore.overlap.ranks.archives import (
        members,
    )  # slow to import, and a folder can do without

    found = members(source, archives)
    if found is None:
        yield File(name, lambda: source, was_found=False)
        return
    for path, unpack in found:
        if not _is_hidden(path):
            yield File(f"{name}/{path}", unpack, was_found=True)


def _in_folder(folder: Path) -> Iterator[File]:
    for path in folder.rglob("*"):
        if path.is_file() and not _is_hidden(path.relative_to(folder).as_posix()):
            yield File(str(path), partial(Path, path), was_found=True)


def _is_hidden(path: str) -> bool:
    """Such as .DS_Store, or what macOS adds to an archive."""
    parts = PurePosixPath(path).parts
    return any(part.startswith((".", "__MACOSX")) for part in parts if part != "..")
