"""The shape of a kernel's text: which lines make up each call, loop, branch and `with` block."""

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from labcore.races.language.syntax import parse
from labcore.races.model.program import Program


@dataclass(eq=False)
class Statement:
    """A statement that starts a line, so that new lines can go before it and after it."""

    node: ast.stmt
    first: int  # its first line
    last: int
    indent: str
    body: list["Statement"] = field(default_factory=list)  # of an `if`, that of every branch
    shares_its_line: bool = False  # with a statement after a semicolon

    @property
    def call(self) -> ast.Call | None:
        """The call that it is, if it is one call and nothing else."""
        match self.node:
            case ast.Expr(ast.Call() as call) if not self.shares_its_line:
                return call
        return None

    @property
    def is_loop(self) -> bool:
        """Whether it is a `for`."""
        return isinstance(self.node, ast.For)


class Siblings(NamedTuple):
    """The statements that hold two lines, as far out as they can be while still apart."""

    one: Statement
    other: Statement
    loop: Statement | None  # the outermost loop of one core that is around them both


class Outline:
    """A kernel's statements, as a tree."""

    def __init__(self, program: Program) -> None:
        self.source = program.source
        self._top = self._statements(parse(program.text).body)

    def _statements(self, nodes: list[ast.stmt]) -> list[Statement]:
        statements: list[Statement] = []
        for node in nodes:
            last = node.end_lineno or node.lineno
            lead, rest = self.split_at(node)
            if lead.strip():  # it follows a semicolon, or the colon of a block on one line
                if statements:
                    statements[-1].last = last
                    statements[-1].shares_its_line = True
                continue
            body = []
            if isinstance(node, ast.For | ast.If | ast.With | ast.FunctionDef):
                body += self._statements(node.body)
            if isinstance(node, ast.If):
                body += self._statements(node.orelse)
            if isinstance(node, ast.If) and rest.startswith("elif"):  # only a branch of the `if`
                statements += body
            else:
                statements.append(Statement(node, node.lineno, last, lead, body))
        return statements

    def split_at(self, node: ast.stmt) -> tuple[str, str]:
        """The node's first line in two parts: what comes before the node, and the rest."""
        line = self.source[node.lineno - 1].encode()  # a column counts bytes
        lead, rest = line[: node.col_offset], line[node.col_offset :]
        return lead.decode(errors="replace"), rest.decode(errors="replace")

    def path(self, line: int) -> list[Statement]:
        """The statements that hold this line, outermost first."""
        path = []
        block = self._top
        while holder := next((each for each in block if each.first <= line <= each.last), None):
            path.append(holder)
            block = holder.body
        return path

    def at(self, line: int) -> Statement:
        """The innermost statement that holds this line."""
        return self.path(line)[-1]

    def outermost_loop(self, line: int) -> Statement | None:
        """The outermost loop around this line that stays on the line's core."""
        return _first_loop(_on_one_core(self.path(line)))

    def end_of_core(self, line: int) -> Statement:
        """The last statement of the `with core(…)` block around this line, or of the kernel."""
        blocks = [each for each in self.path(line) if isinstance(each.node, ast.With) and each.body]
        return blocks[0].body[-1] if blocks else self._top[-1]

    def siblings(self, line: int, other_line: int) -> Siblings:
        """If only one of the lines is in a loop or a branch, its sibling is that whole block."""
        path, other_path = self.path(line), self.path(other_line)
        around_both = [statement for statement in path if statement in other_path]
        loop = _first_loop(_on_one_core(around_both))

        def sibling(path: list[Statement]) -> Statement:
            apart = [statement for statement in _on_one_core(path) if statement not in around_both]
            return apart[0] if apart else path[-1]

        return Siblings(sibling(path), sibling(other_path), loop)


def _on_one_core(path: list[Statement]) -> list[Statement]:
    """The part of a path that is inside its `with core(…)`, since outside is another core.

    Likewise for a function, since what is outside it runs at another time.
    """
    for depth, statement in enumerate(path[:-1]):
        if isinstance(statement.node, ast.FunctionDef):
            return _on_one_core(path[depth + 1 :])
        if isinstance(statement.node, ast.With):
            return path[depth + 1 :]
    return path


def _first_loop(path: list[Statement]) -> Statement | None:
    return next((statement for statement in path if statement.is_loop), None)
