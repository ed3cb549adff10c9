"""Import all that the book's panels need, and write each module's bytecode under /out.

This runs in Pyodide, since bytecode suits only the version of Python that compiled it.
"""

import marshal
import os
import sys
from importlib import import_module
from importlib.machinery import SourceFileLoader
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

IMPORTED_LATE = [
    "_ast_unparse",
    "_strptime",
    "encodings.cp437",
    "encodings.utf_16_be",
    "encodings.utf_16_le",
    "encodings.utf_8_sig",
    "importlib.readers",
    "importlib.resources._adapters",
    "labcore.course.cells.session",
    "labcore.offsets.formats.chrony",
    "labcore.offsets.formats.ntpd",
    "labcore.offsets.formats.table",
    "labcore.overlap.ranks.archives",
    "labcore.panel.hosts.parts",
    "traceback",
]
"""Modules that are wanted while a panel runs. Without them, it would fetch the whole library."""

NO_SOURCE_TO_CHECK = (1).to_bytes(4, "little") + bytes(8)
"""The rest of a .pyc file's header, by PEP 552."""


def bytecode_of(loader: SourceFileLoader) -> bytes:
    """A module's code. The standard library's comes without docstrings, which makes it smaller."""
    top_package = loader.name.partition(".")[0]
    if top_package not in sys.stdlib_module_names:
        return marshal.dumps(loader.get_code(loader.name))
    cached = Path(cache_from_source(loader.path, optimization="nodocs"))
    if not cached.exists():
        code = compile(loader.get_data(loader.path), loader.path, "exec", optimize=2)
        cached.parent.mkdir(parents=True, exist_ok=True)
        unfinished = cached.with_suffix(f".{os.urandom(8).hex()}")  # two builds may run at once
        unfinished.write_bytes(marshal.dumps(code))
        unfinished.replace(cached)
    return cached.read_bytes()


if __name__ == "__main__":
    sys.dont_write_bytecode = False  # so that the next build compiles only what has changed
    for wanted in ["labcore.browser", *IMPORTED_LATE]:
        import_module(wanted)
    for module in list(sys.modules.values()):
        loader = getattr(module, "__loader__", None)
        if isinstance(loader, SourceFileLoader):
            _root, _mounted_folder, *path = Path(loader.path).with_suffix(".pyc").parts
            file = Path("/out", *path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(MAGIC_NUMBER + NO_SOURCE_TO_CHECK + bytecode_of(loader))
