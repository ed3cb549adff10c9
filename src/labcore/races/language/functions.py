"""The kernel's own functions, and the scopes that hold their variables.

A function may not call itself, so it is never running twice at once. That is why one dict for each
function is enough, and why each name can be tied to its dict before the kernel runs.
"""

import ast
import inspect
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from labcore.races.language.budget import Price
from labcore.races.language.operands import bound
from labcore.races.language.recorder import Recorder
from labcore.races.language.syntax import Nesting
from labcore.races.model.instructions import Call
from labcore.races.model.machine import KernelError


@dataclass
class Scope:
    """The variables of the top level, of one function, or of one comprehension."""

    names: Collection[str] = ()  # that belong to it; all the others belong to the top level
    outer: "Scope | None" = None
    variables: dict[str, Any] = field(default_factory=dict)

    @property
    def outermost(self) -> "Scope":
        """The top level."""
        return self.outer.outermost if self.outer else self

    def holding(self, name: str) -> dict[str, Any]:
        """The variables among which this name is looked up."""
        if name in self.names or self.outer is None:
            return self.variables
        return self.outer.holding(name)

    def visible(self) -> list[str]:
        """Every name that has a value here."""
        outer_names = self.outer.visible() if self.outer else []
        return [*outer_names, *self.variables]


def names_assigned(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that this code assigns to, apart from those of its comprehensions.

    >>> sorted(names_assigned(ast.parse("for i in x: y = [j for j in x]").body))
    ['i', 'y']
    """
    names = set()
    to_visit = list(nodes)
    while to_visit:
        node = to_visit.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif not isinstance(node, ast.ListComp):
            to_visit += ast.iter_child_nodes(node)
    return names


class Declared(NamedTuple):
    """A parameter, as the `def` has it."""

    name: str
    kind: Any  # one of inspect.Parameter's
    default: ast.expr | None


def parameters(node: ast.FunctionDef) -> list[Declared]:
    """A function's parameters, in order."""
    written = node.args
    if written.vararg or written.kwarg or written.posonlyargs:
        cause = "a parameter such as *args, **kwargs or / is not in the kernel language"
        raise KernelError(cause, node.lineno)
    defaults: list[ast.expr | None] = [None] * (len(written.args) - len(written.defaults))
    defaults += written.defaults
    declared = []
    for parameter, default in zip(written.args, defaults, strict=True):
        declared.append(Declared(parameter.arg, inspect.Parameter.POSITIONAL_OR_KEYWORD, default))
    for parameter, default in zip(written.kwonlyargs, written.kw_defaults, strict=True):
        declared.append(Declared(parameter.arg, inspect.Parameter.KEYWORD_ONLY, default))
    if len({each.name for each in declared}) < len(declared):
        raise KernelError("give each parameter a name of its own", node.lineno)
    return declared


class Returned(Exception):
    """A `return`, on its way out of the loops and branches around it."""

    def __init__(self, value: object) -> None:
        self.value = value


class Body(NamedTuple):
    """The translated body of a `def`."""

    name: str
    statements: Sequence[Callable[[], object]]
    steps: int  # the price of running it once
    depth: int  # of its deepest statement or expression
    variables: dict[str, Any]  # empty, unless it is running


@dataclass(eq=False)
class Function:
    """The value that a `def` gives to its name."""

    body: Body
    signature: inspect.Signature
    recorder: Recorder
    running: Nesting  # how deep the bodies of all the running functions go

    def call(self, operands: Sequence[object], keywords: Mapping[str, object], line: int) -> object:
        """Run the body. What it records will know the line of this call."""
        name, statements, steps, depth, variables = self.body
        recorder = self.recorder
        outer = recorder.trip
        if variables:
            cause = f"{name:.40} calls itself, and recursion is not in the kernel language"
            raise KernelError(cause, line)
        arguments = bound(name, self.signature, operands, keywords)
        recorder.budget.spend(Price.FUNCTION * (len(arguments) + 2) + steps, line)
        self.running.enter(line, depth)
        variables.update(arguments)
        variables[RUNNING] = True
        recorder.trip = Call(name, value=line, number=0, trips=1, outer=outer)
        try:
            for statement in statements:
                statement()
        except Returned as returned:
            return returned.value
        finally:
            variables.clear()
            recorder.trip = outer
            self.running.leave(depth)
        return None


RUNNING = "(running)"
"""A running function has this variable, even if it has no others. No kernel can write its name."""
