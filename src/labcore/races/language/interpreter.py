"""The kernel language: a subset of Python that can do nothing but issue instructions.

Python's parser reads the text, and that is all Python does with it. Each node of the tree that we
recognise becomes a small function of ours, and any other node is refused. So there is no `exec` to
escape from, and every step is paid for out of a budget.

This module has the statements. Their expressions are in `expressions`.
"""

import ast
import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from labcore.races.language import nests, values
from labcore.races.language.budget import Price
from labcore.races.language.built_ins import BuiltIns
from labcore.races.language.expressions import Expressions
from labcore.races.language.functions import (
    Body,
    Function,
    Returned,
    Scope,
    names_assigned,
    parameters,
)
from labcore.races.language.operands import suggestion
from labcore.races.language.recorder import WITH_FUNCTIONS, Recorder
from labcore.races.language.syntax import Nesting, refusal
from labcore.races.model.instructions import Trip
from labcore.races.model.machine import KernelError

Statement = Callable[[], object]
"""A translated statement. Call it to run it."""


class Block(NamedTuple):
    """The body of a loop, or one branch of an `if`."""

    statements: list[Statement]
    steps: int  # the price of running it once; the blocks inside it pay for themselves


class TopLevel(NamedTuple):
    """A statement that is inside no other."""

    statement: Statement
    names: list[str]  # that it assigns to, if it is an assignment


class Interpreter:
    """Translates one kernel, and runs it into one recorder as often as is wanted."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self.variables: dict[str, Any] = {}  # of the top level
        self._top_level = Scope(variables=self.variables)
        self._spend = recorder.budget.spend
        self._nesting = Nesting()
        self._calls = Nesting()  # how deep the bodies of the running functions go, all together
        self._expressions = Expressions(recorder, self._top_level, self._nesting)
        self._assigned_in_loops: set[str] = set()
        # How many of the loops around the block being translated are sure to run it every time.
        self._sure_loops = 0

    def translate(self, tree: ast.Module) -> list[TopLevel]:
        """Translate the whole kernel, so that even a branch not taken is checked."""
        self._assigned_in_loops = nests.assigned_in_loops(tree)
        return [TopLevel(self._translate(node), plain_names_assigned(node)) for node in tree.body]

    def run(self, kernel: list[TopLevel], overrides: Mapping[str, int]) -> dict[str, int]:
        """Run it, and return the whole numbers that its top level assigned.

        `overrides` replace what those assignments give.
        """
        self._recorder.reset()
        self._calls = Nesting()
        variables = self.variables
        variables.clear()
        variables.update(self._recorder.names() | BuiltIns(self._recorder.budget).names())
        constants = {}
        for statement, names in kernel:
            try:
                statement()
            except KernelError as error:
                if error.line == 0:
                    error.line = self._recorder.line
                raise
            for name in names:
                if isinstance(variables[name], int):
                    variables[name] = overrides.get(name, variables[name])
                    constants[name] = variables[name]
        for name in overrides:
            if name not in constants:
                hint = suggestion(name, constants)
                raise KernelError(f"the kernel's top level gives no whole number to {name!r}{hint}")
        return constants

    # Translating

    def _translate(self, node: ast.stmt) -> Statement:
        method = _METHODS.get(type(node))
        if method is None:
            raise refusal(node, node.lineno)
        self._charge(Price.NODE)
        self._nesting.enter(node.lineno)
        statement = method(self, node)
        self._nesting.leave()
        return statement

    def _charge(self, steps: int) -> None:
        """Add to the price of the block that is being translated."""
        self._expressions.steps += steps

    def _block(self, nodes: Sequence[ast.stmt], sure_loops: int) -> Block:
        outer_steps = self._expressions.steps
        outer_sure_loops = self._sure_loops
        self._expressions.steps = 0
        self._sure_loops = sure_loops
        statements = [self._translate(node) for node in nodes]
        block = Block(statements, self._expressions.steps)
        self._expressions.steps = outer_steps
        self._sure_loops = outer_sure_loops
        return block

    # Simple statements

    def _pass(self, node: ast.Pass) -> Statement:
        return lambda: None

    def _expression(self, node: ast.Expr) -> Statement:
        if isinstance(node.value, ast.Name):  # such as `sync_all`, which would quietly do nothing
            name = node.value.id
            raise KernelError(f"{name:.40} alone does nothing; a call needs brackets", node.lineno)
        return self._expressions.translate(node.value)

    def _assignment(self, node: ast.Assign) -> Statement:
        expression = self._expressions.translate(node.value)
        stores = [self._expressions.store(target) for target in node.targets]  # `a = b = 0` has two
        if len(stores) == 1:
            [only_store] = stores
            return lambda: only_store(expression())

        def assign() -> None:
            value = expression()
            for store in stores:
                store(value)

        return assign

    def _annotated_assignment(self, node: ast.AnnAssign) -> Statement:
        """`n: int = 4` is run as `n = 4`. The annotation is never looked at."""
        if node.value is None:
            return lambda: None
        return self._assignment(ast.Assign([node.target], node.value, lineno=node.lineno))

    def _augmented_assignment(self, node: ast.AugAssign) -> Statement:
        """`x += 1` is run as `x = x + 1`."""
        right_side = ast.copy_location(ast.BinOp(node.target, node.op, node.value), node)
        expression = self._expressions.translate(right_side)
        store = self._expressions.store(node.target)
        return lambda: store(expression())

    # Statements that hold others

    def _if(self, node: ast.If) -> Statement:
        line = node.lineno
        test = self._expressions.translate(node.test)
        # A branch may be skipped, so no loop around it is sure to run it.
        if_true = self._block(node.body, sure_loops=0)
        if_false = self._block(node.orelse, sure_loops=0)

        def choose() -> None:
            statements, steps = if_true if test() else if_false
            self._spend(Price.BRANCH + steps, line)
            for statement in statements:
                statement()

        return choose

    def _for(self, node: ast.For) -> Statement:
        line = node.lineno
        if node.orelse:
            raise KernelError("`else` after `for` is not in the kernel language", line)
        recorder = self._recorder
        source = self._expressions.translate(node.iter)
        steps_before_store = self._expressions.steps
        store = self._expressions.store(node.target)
        store_steps = self._expressions.steps - steps_before_store
        # The loops around this one can be counted on only if it has the same length every time.
        sure_loops = self._sure_loops if nests.is_fixed(node.iter, self._assigned_in_loops) else 0
        statements, body_steps = self._block(node.body, sure_loops + 1)
        iteration_steps = Price.ITERATION + store_steps + body_steps
        name = _counter_of(node)

        def loop() -> None:
            items = source()
            outer = recorder.trip
            trips = values.length(items, line)
            # Paid in advance, so that a plainly endless loop or nest of loops never starts.
            self._spend(trips * iteration_steps, line, nests.repeats(outer, sure_loops))
            for number, item in enumerate(items):
                value = item if type(item) is int else number
                recorder.trip = values.from_fields(Trip, (name, value, number, trips, outer))
                store(item)
                for statement in statements:
                    statement()
            recorder.trip = outer

        return loop

    def _with(self, node: ast.With) -> Statement:
        line = node.lineno
        recorder = self._recorder
        entries = [self._entry(item, line) for item in node.items]
        self._charge(Price.WITH)
        statements = [self._translate(statement) for statement in node.body]

        def within() -> None:
            for enter in entries:
                enter()
            try:
                for statement in statements:
                    statement()
            except Returned:
                leave()
                raise
            leave()

        def leave() -> None:
            recorder.line = line
            for _ in entries:
                recorder.leave()

        return within

    def _entry(self, item: ast.withitem, line: int) -> Statement:
        """The call after `with`."""
        call = item.context_expr
        has_as = item.optional_vars is not None
        if (
            isinstance(call, ast.Call)
            and isinstance(call.func, ast.Name)
            and call.func.id in WITH_FUNCTIONS
            and not has_as
        ):
            function = getattr(self._recorder, call.func.id)
            return self._expressions.call_of(lambda: function, call)
        raise KernelError("write `with core(…):`, `with warp(…):` or `with simt():`", line)

    # The kernel's own functions

    def _def(self, node: ast.FunctionDef) -> Statement:
        line = node.lineno
        expressions = self._expressions
        if expressions.scope is not self._top_level:
            raise KernelError("a `def` inside another is not in the kernel language", line)
        if node.decorator_list:
            raise KernelError("a decorator is not in the kernel language", line)
        declared = parameters(node)
        defaults = {name: expressions.translate(value) for name, _, value in declared if value}
        self._charge(Price.MADE_ITEM * (len(declared) + 1))

        local_names = {name for name, _, _ in declared} | names_assigned(node.body)
        expressions.scope = scope = Scope(local_names, self._top_level)
        self._nesting.deepest = 0
        statements, steps = self._block(node.body, sure_loops=0)
        expressions.scope = self._top_level
        body = Body(node.name, statements, steps, self._nesting.deepest, scope.variables)

        def define() -> None:
            signature = []
            for name, kind, _ in declared:
                default = defaults[name]() if name in defaults else inspect.Parameter.empty
                signature.append(inspect.Parameter(name, kind, default=default))
            function = Function(body, inspect.Signature(signature), self._recorder, self._calls)
            self.variables[node.name] = function

        return define

    def _return(self, node: ast.Return) -> Statement:
        if self._expressions.scope is self._top_level:
            raise KernelError("`return` belongs inside a `def`", node.lineno)
        result = self._expressions.translate(node.value) if node.value else lambda: None
        self._charge(Price.FUNCTION)

        def give_back() -> None:
            raise Returned(result())

        return give_back


def _counter_of(loop: ast.For) -> str:
    """The name by which a report tells this loop's iterations apart."""
    match loop.target, loop.iter:
        case ast.Name(name), _:
            return name
        case ast.Tuple([ast.Name(name), _]), ast.Call(ast.Name("enumerate"), [_], []):
            return name
    return f"trip of line {loop.lineno}"


def plain_names_assigned(node: ast.stmt) -> list[str]:
    """The plain names on the left of an assignment, such as `a, b = 1, 2`."""
    if isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name) and node.value:
        return [node.target.id]
    if not isinstance(node, ast.Assign):
        return []
    names = []
    for target in node.targets:
        parts = target.elts if isinstance(target, ast.Tuple | ast.List) else [target]
        names += [part.id for part in parts if isinstance(part, ast.Name)]
    return names


_METHODS: dict[type[ast.stmt], Callable[[Interpreter, Any], Statement]] = {
    ast.Pass: Interpreter._pass,
    ast.Expr: Interpreter._expression,
    ast.Assign: Interpreter._assignment,
    ast.AnnAssign: Interpreter._annotated_assignment,
    ast.AugAssign: Interpreter._augmented_assignment,
    ast.If: Interpreter._if,
    ast.For: Interpreter._for,
    ast.With: Interpreter._with,
    ast.FunctionDef: Interpreter._def,
    ast.Return: Interpreter._return,
}
"""Every kind of statement that a kernel may hold."""
