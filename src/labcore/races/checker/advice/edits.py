"""Edits of a kernel's text. Each is both a change to its lines and the words that ask for it."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from labcore.races.checker.advice.outline import Outline, Statement
from labcore.races.model.instructions import Instruction

LONGEST_OPERAND = 40  # that advice will quote
NEW = 0  # the number of a line that the kernel did not have


class Line(NamedTuple):
    """A line of the edited kernel, with the number that it had before."""

    number: int
    text: str


class Gap(NamedTuple):
    """A place between two lines."""

    lines_above: int
    indent: str  # of a statement that goes there
    words: str


class Edit(NamedTuple):
    """`lines` take the place of the kernel's `source[start:end]`, which may be empty."""

    start: int
    end: int
    lines: list[Line]
    words: str


class Fix(NamedTuple):
    """Edits that belong together, from the top of the kernel down, and the reason for them."""

    edits: list[Edit]
    reason: str = ""

    def applied_to(self, source: list[str]) -> list[Line]:
        """The edited kernel."""
        lines = [Line(number, text) for number, text in enumerate(source, start=1)]
        for edit in self._bottom_up():
            lines[edit.start : edit.end] = edit.lines
        return lines

    def _bottom_up(self) -> list[Edit]:
        """In this order, no edit moves a line that a later edit names. That helps a reader too."""
        return sorted(self.edits, key=lambda edit: edit.start)[::-1]

    def __str__(self) -> str:
        steps = [edit.words for edit in self._bottom_up() if edit.words]
        if len(steps) > 2:
            request = f"from the bottom up: {'; '.join(steps)}"
        else:
            request = ", then ".join(steps)
        return f"{self.reason} {request[0].upper()}{request[1:]}.".lstrip()


def call(name: str, operands: Iterable[object]) -> str:
    """A call as it is written in a kernel.

    >>> call("set_flag", ["V", "M", 0])
    'set_flag(V, M, 0)'
    """
    return f"{name}({', '.join(map(str, operands))})"


def operands_as_written(statement: Statement, instruction: Instruction) -> list[str]:
    """An instruction's operands, with variables such as `i % 2` where its call has them."""
    values = [str(operand) for operand in instruction.operands]
    if statement.call is None or len(statement.call.args) != len(values):
        return values
    written = [ast.unparse(operand) for operand in statement.call.args]
    return written if all(len(text) <= LONGEST_OPERAND for text in written) else values


def before(statement: Statement) -> Gap:
    """The gap before a statement."""
    words = f"before line {statement.first}"
    if statement.is_loop:
        words = f"before the loop on line {statement.first}"
    return Gap(statement.first - 1, statement.indent, words)


def after(statement: Statement) -> Gap:
    """The gap after the whole of a statement."""
    words = f"after {_named(statement)}"
    if _block_name(statement):
        words += f" (indented like line {statement.first})"
    return Gap(statement.last, statement.indent, words)


def put(gap: Gap, *calls: str) -> Edit:
    """New calls, each on a line of its own."""
    lines = [Line(NEW, gap.indent + text) for text in calls]
    return Edit(gap.lines_above, gap.lines_above, lines, f"put {' and '.join(calls)} {gap.words}")


def inside_one_line_block(outline: Outline, statement: Statement, text: str) -> Edit | None:
    """A new first call in a block such as `for i in range(4): V(write=x)`, if it is one."""
    node = statement.node
    if statement.body or not isinstance(node, ast.For | ast.If | ast.With):
        return None
    number = node.body[0].lineno
    lead, rest = outline.split_at(node.body[0])
    words = f"put {text} and a semicolon at the start of the block on line {number}"
    return Edit(number - 1, number, [Line(number, f"{lead}{text}; {rest}")], words)


def removed(statement: Statement) -> Edit:
    """The kernel without this statement."""
    return Edit(statement.first - 1, statement.last, [], f"remove {_named(statement)}")


def moved(outline: Outline, statement: Statement, gap: Gap) -> list[Edit]:
    """A statement leaves its place, and goes into the gap."""
    _indent, first_line = outline.split_at(statement.node)
    texts = [gap.indent + first_line, *outline.source[statement.first : statement.last]]
    lines = [Line(number, text) for number, text in enumerate(texts, start=statement.first)]
    words = f"move {_named(statement)} to {gap.words}"
    arrival = Edit(gap.lines_above, gap.lines_above, lines, words)
    return [arrival, removed(statement)._replace(words="")]


def replaced(statement: Statement, text: str, words: str = "") -> Edit:
    """Another call in the place of this one."""
    lines = [Line(statement.first, statement.indent + text)]
    words = words or f"change {_named(statement)} to {text}"
    return Edit(statement.first - 1, statement.last, lines, words)


def _named(statement: Statement) -> str:
    lines = f"lines {statement.first} to {statement.last}"
    if statement.first == statement.last:
        lines = f"line {statement.first}"
    if block := _block_name(statement):
        return f"the {block} on {lines}"
    return lines if statement.first == statement.last else f"the call on {lines}"


def _block_name(statement: Statement) -> str:
    names = {ast.For: "loop", ast.If: "`if`", ast.With: "`with`", ast.FunctionDef: "function"}
    return names.get(type(statement.node), "")
