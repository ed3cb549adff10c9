"""From a kernel's text to its syntax tree, and the messages for syntax that we do not allow."""

import ast
import re
import warnings

from labcore.inputs import MEGABYTE
from labcore.races.model.machine import KernelError
from labcore.races.model.program import source_lines

MAX_TEXT = 2 * MEGABYTE
MAX_NESTING = 100

# A zero byte, or half of a UTF-16 pair. Python's parser refuses these without naming a line.
_UNREADABLE = re.compile("[\0\ud800-\udfff]")

_WORDS_FOR_REFUSED = {
    ast.Import: "`import`",
    ast.ImportFrom: "`import`",
    ast.Attribute: "an attribute (a name after a dot)",
    ast.While: "`while` (use `for` over a range)",
    ast.ClassDef: "`class`",
    ast.GeneratorExp: "a generator (put it in square brackets, to make a list)",
    ast.SetComp: "a set",
    ast.DictComp: "a dict",
    ast.JoinedStr: "an f-string",
    ast.Dict: "a dict",
    ast.Starred: "unpacking with *",
    ast.Div: "/ (use //, which gives a whole number)",
}


def parse(text: str) -> ast.Module:
    """The kernel's syntax tree."""
    if len(text) > MAX_TEXT:
        raise KernelError(f"the text is longer than the limit of {MAX_TEXT // MEGABYTE} MB")
    unreadable = _UNREADABLE.search(text)
    if unreadable:
        line = len(source_lines(text[: unreadable.start()]))
        raise KernelError(f"the character {unreadable.group()!r} cannot be part of a kernel", line)
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except SyntaxError as error:
        # For a very long number, Python goes on to suggest hexadecimal, which would not help.
        cause, _, _suggestion = error.msg.partition(" - Consider")
        raise KernelError(cause, error.lineno or 1) from None
    except (RecursionError, MemoryError):
        # The parser does not say where. Deep nesting takes a long line, so we blame the longest.
        raise KernelError("this is nested too deeply", _longest_line(text)) from None


def _longest_line(text: str) -> int:
    lengths = [len(line) for line in source_lines(text)]
    return lengths.index(max(lengths)) + 1


def refusal(node: ast.AST, line: int) -> KernelError:
    """The error for a kind of node that is not in the language."""
    kind = type(node)
    words = _WORDS_FOR_REFUSED.get(kind, f"`{kind.__name__.lower()}`")
    return KernelError(f"{words} is not in the kernel language", line)


class Nesting:
    """How deep a walk through the tree is. The limit keeps Python's own stack from overflowing."""

    def __init__(self) -> None:
        self._depth = 0
        self.deepest = 0  # that it has been, since this was last set to 0

    def enter(self, line: int, levels: int = 1) -> None:
        self._depth += levels
        self.deepest = max(self.deepest, self._depth)
        if self._depth > MAX_NESTING:
            raise KernelError(f"this is nested more than {MAX_NESTING} deep", line)

    def leave(self, levels: int = 1) -> None:
        self._depth -= levels
