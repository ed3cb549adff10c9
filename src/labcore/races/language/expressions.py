"""Each expression of a kernel becomes a small function of ours, which computes its value.

A node is looked at once, when it is translated. Its function may then be called a million times.
"""

import ast
import operator
from collections.abc import Callable
from functools import partial
from types import MethodType
from typing import Any

from labcore.races.language import values
from labcore.races.language.budget import Price
from labcore.races.language.functions import Function, Scope, names_assigned
from labcore.races.language.operands import check_call, described, suggestion
from labcore.races.language.recorder import WITH_FUNCTIONS, Recorder
from labcore.races.language.syntax import Nesting, refusal
from labcore.races.model.machine import ALL, PIPES, KernelError, Pipe

Expression = Callable[[], Any]
"""A translated expression. Call it to get the value."""

Store = Callable[[Any], None]
"""A translated left side of an assignment. Call it with the value to assign."""

NOT_IN_KERNELS = {
    "list": "; leave it out, since zip, enumerate and reversed give lists here",
    "sum": "; add the numbers up in a loop",
    "syncwarp": "; leave it out, since a warp is one worker here",
    "__syncwarp": "; leave it out, since a warp is one worker here",
}
"""Names that people try, and for which a similar spelling would be no help."""


class Expressions:
    """Translates expressions, and adds the price of computing them to `steps`."""

    def __init__(self, recorder: Recorder, scope: Scope, nesting: Nesting) -> None:
        self.steps = 0
        self.scope = scope  # of the code that is being translated
        self._recorder = recorder
        self._nesting = nesting
        self._spend = recorder.budget.spend

    def translate(self, node: ast.expr) -> Expression:
        method = _METHODS.get(type(node))
        if method is None:
            raise refusal(node, node.lineno)
        self.steps += Price.NODE
        self._nesting.enter(node.lineno)
        expression = method(self, node)
        self._nesting.leave()
        return expression

    # Constants, names, lists and regions

    def _constant(self, node: ast.Constant) -> Expression:
        value = values.literal(node.value, node.lineno)
        return lambda: value

    def _name(self, node: ast.Name) -> Expression:
        scope = self.scope
        name = node.id
        variables = scope.holding(name)
        line = node.lineno

        def look_up() -> Any:
            try:
                return variables[name]
            except KeyError:
                if name in WITH_FUNCTIONS:
                    raise KernelError(f"write `with {name}(…):`", line) from None
                if variables is not scope.outermost.variables:
                    cause = f"{name:.40} is a local variable here, and has no value yet"
                    raise KernelError(cause, line) from None
                hint = NOT_IN_KERNELS.get(name) or suggestion(name, scope.visible())
                raise KernelError(f"the name {name:.40} is not defined{hint}", line) from None

        return look_up

    def _list_or_tuple(self, node: ast.List | ast.Tuple) -> Expression:
        items = [self.translate(item) for item in node.elts]
        list_or_tuple = list if isinstance(node, ast.List) else tuple
        line = node.lineno
        self.steps += Price.LIST + Price.ITEM * len(items)
        return lambda: list_or_tuple([self.paid_to_keep(item(), line) for item in items])

    def _comprehension(self, node: ast.ListComp) -> Expression:
        """As in Python, its variables are its own, and its first source is computed outside it."""
        line = node.lineno
        first_source = self.translate(node.generators[0].iter)
        targets = [clause.target for clause in node.generators]
        outer = self.scope
        self.scope = scope = Scope(names_assigned(targets), outer)
        fill = self._clauses(node, 0, first_source)
        self.scope = outer
        self.steps += Price.LIST

        def comprehend() -> list[Any]:
            items: list[Any] = []
            scope.variables.clear()
            self._spend(Price.FUNCTION, line)
            fill(items)
            return items

        return comprehend

    def _clauses(
        self, node: ast.ListComp, number: int, source: Expression
    ) -> Callable[[list[Any]], None]:
        """One `for` of a comprehension, with all that follows it. It adds items to a list."""
        clause = node.generators[number]
        line = node.lineno
        if clause.is_async:
            raise KernelError("`async` is not in the kernel language", line)
        outer_steps = self.steps
        self.steps = Price.ITERATION
        self._nesting.enter(line)
        store = self.store(clause.target)
        tests = [self.translate(test) for test in clause.ifs]
        if number + 1 < len(node.generators):
            next_source = self.translate(node.generators[number + 1].iter)
            go_on = self._clauses(node, number + 1, next_source)
        else:
            go_on = self._new_item(node)
        self._nesting.leave()
        iteration_steps = self.steps
        self.steps = outer_steps

        def loop(made: list[Any]) -> None:
            items = source()
            self._spend(values.length(items, line) * iteration_steps, line)
            for item in items:
                store(item)
                if all(test() for test in tests):
                    go_on(made)

        return loop

    def _new_item(self, node: ast.ListComp) -> Callable[[list[Any]], None]:
        item = self.translate(node.elt)
        self.steps += Price.MADE_ITEM
        return lambda made: made.append(self.paid_to_keep(item(), node.lineno))

    def paid_to_keep(self, item: Any, line: int) -> Any:
        """The same item, which is about to go into a list.

        A list inside a list can make memory grow without any instruction, so it costs extra.
        """
        if type(item) is list or type(item) is tuple:
            self._spend(Price.NESTED_ITEM * (len(item) + 1), line)
        return item

    def _subscript(self, node: ast.Subscript) -> Expression:
        container = self.translate(node.value)
        line = node.lineno
        self.steps += Price.SUBSCRIPT
        if isinstance(node.slice, ast.Slice):
            return self._region(container, node.slice, line)
        index = self.translate(node.slice)
        return lambda: values.item(container(), index(), line)

    def _region(self, space: Expression, bounds: ast.Slice, line: int) -> Expression:
        if bounds.step is not None or bounds.upper is None:
            raise KernelError(
                "write a region as UB[start:end], or use strided(…). A list cannot be sliced", line
            )
        start = _zero if bounds.lower is None else self.translate(bounds.lower)
        end = self.translate(bounds.upper)
        return lambda: values.region(space(), start(), end(), line)

    # The left side of an assignment

    def store(self, target: ast.expr) -> Store:
        """What assigns to a variable, to a list's item, or to several of those."""
        self.steps += Price.STORE
        if isinstance(target, ast.Name):
            # This is `variables[name] = value`, without the time of a call to a function of ours.
            return partial(operator.setitem, self.scope.variables, target.id)
        if isinstance(target, ast.Subscript):
            return self._store_in_list(target)
        if isinstance(target, ast.Tuple | ast.List):
            return self._store_in_several(target)
        raise refusal(target, target.lineno)

    def _store_in_list(self, target: ast.Subscript) -> Store:
        items = self.translate(target.value)
        index = self.translate(target.slice)
        line = target.lineno
        return lambda value: values.replace(items(), index(), self.paid_to_keep(value, line), line)

    def _store_in_several(self, target: ast.Tuple | ast.List) -> Store:
        line = target.lineno
        self._nesting.enter(line)
        stores = [self.store(part) for part in target.elts]
        self._nesting.leave()

        def unpack(value: Any) -> None:
            items = values.unpacked(value, len(stores), line)
            for store, item in zip(stores, items, strict=True):
                store(item)

        return unpack

    # Arithmetic and logic

    def _arithmetic(self, node: ast.BinOp, largest: int = values.LARGEST) -> Expression:
        line = node.lineno
        operation = values.ARITHMETIC.get(type(node.op))
        if operation is None:
            raise refusal(node.op, line)
        left_operand = self._left_operand(node, largest)
        right_operand = self.translate(node.right)
        self.steps += Price.ARITHMETIC

        def calculate() -> int:
            left = left_operand()
            right = right_operand()
            if not (isinstance(left, int) and isinstance(right, int)):
                raise values.not_numbers(line, left, right)
            try:
                result = operation(left, right)
            except (ArithmeticError, ValueError) as error:
                raise KernelError(str(error), line) from None
            if abs(result) > largest:
                raise KernelError(values.TOO_LARGE, line)
            return result

        return calculate

    def _left_operand(self, node: ast.BinOp, largest: int) -> Expression:
        """A full mask is written 2**128 - 1, so a power before a minus may be one too large."""
        left = node.left
        if (
            isinstance(node.op, ast.Sub)
            and isinstance(left, ast.BinOp)
            and isinstance(left.op, ast.Pow | ast.LShift)
        ):
            self._nesting.enter(node.lineno)
            power = self._arithmetic(left, largest + 1)
            self._nesting.leave()
            return power
        return self.translate(left)

    def _unary(self, node: ast.UnaryOp) -> Expression:
        operand = self.translate(node.operand)
        if isinstance(node.op, ast.Not):
            return lambda: not operand()
        sign = type(node.op)
        line = node.lineno
        self.steps += Price.SIGN
        return lambda: values.signed(sign, operand(), line)

    def _and_or(self, node: ast.BoolOp) -> Expression:
        operands = [self.translate(value) for value in node.values]

        def first_true_or_last() -> Any:
            for operand in operands:
                value = operand()
                if value:
                    break
            return value

        def first_false_or_last() -> Any:
            for operand in operands:
                value = operand()
                if not value:
                    break
            return value

        return first_true_or_last if isinstance(node.op, ast.Or) else first_false_or_last

    def _conditional(self, node: ast.IfExp) -> Expression:
        test = self.translate(node.test)
        if_true = self.translate(node.body)
        if_false = self.translate(node.orelse)
        return lambda: if_true() if test() else if_false()

    def _comparison(self, node: ast.Compare) -> Expression:
        """A chain such as `0 <= i < n` has a first operand, and then one link for each sign."""
        line = node.lineno
        first_operand = self.translate(node.left)
        links = [
            (type(sign), self.translate(operand))
            for sign, operand in zip(node.ops, node.comparators, strict=True)
        ]
        if any(isinstance(sign, ast.Is | ast.IsNot) for sign in node.ops):
            raise KernelError("`is` is not in the kernel language; use == or !=", line)
        self.steps += Price.COMPARISON * len(links)

        def compare() -> bool:
            left = first_operand()
            for sign, operand in links:
                right = operand()
                if type(right) is list or type(right) is tuple:
                    self._spend(Price.COMPARED_ITEM * len(right), line)
                if not values.compared(sign, left, right, line):
                    return False
                left = right
            return True

        return compare

    # Calls

    def _call(self, node: ast.Call) -> Expression:
        return self.call_of(self.translate(node.func), node)

    def call_of(self, callee: Expression, node: ast.Call) -> Expression:
        """A call of whatever `callee` gives, with this node's operands."""
        recorder = self._recorder
        line = node.lineno
        unnamed = [self.translate(operand) for operand in node.args]
        named = self._named_operands(node)
        scope = self.scope
        self.steps += Price.CALL

        def call() -> Any:
            # Every instruction passes through here, and loops are quicker than comprehensions.
            function = callee()
            operands = []
            for operand in unnamed:
                operands.append(operand())
            keywords = {}
            for name, operand in named:
                keywords[name] = operand()
            recorder.line = line
            try:
                if type(function) is MethodType:  # the only methods in reach are the kernel's own
                    return function(*operands, **keywords) if named else function(*operands)
                if type(function) is Pipe and function is not ALL:
                    return recorder.memory(function, *operands, **keywords)
                if type(function) is not Function:
                    cause = f"{described(function)} is not an instruction or a pipe to call"
                    raise KernelError(cause)
            except TypeError:
                check_call(function, operands, keywords)
                raise  # the operands fit, so the error is ours and not the kernel's
            except KernelError as error:
                if "pipe" in error.cause:
                    error.cause += _hidden_pipe(node, scope)
                raise
            return function.call(operands, keywords, line)

        return call

    def _named_operands(self, node: ast.Call) -> list[tuple[str, Expression]]:
        named = {}
        for keyword in node.keywords:
            operand = self.translate(keyword.value)
            if keyword.arg is not None:  # `**operands` has no name
                named[keyword.arg] = operand
        if len(named) < len(node.keywords):
            raise KernelError("give each named operand once, as name=value", node.lineno)
        return list(named.items())


def _hidden_pipe(call: ast.Call, scope: Scope) -> str:
    """The end of a message about a call, if it names a pipe whose name now means something else."""
    for part in (call.func, *call.args, *(keyword.value for keyword in call.keywords)):
        if isinstance(part, ast.Name) and part.id in (*PIPES, ALL):
            name = part.id
            if type(scope.holding(name).get(name)) is not Pipe:
                return f"; your variable {name} hides the pipe {name}, so give it another name"
    return ""


def _zero() -> int:
    return 0


_METHODS: dict[type[ast.expr], Callable[[Expressions, Any], Expression]] = {
    ast.Constant: Expressions._constant,
    ast.Name: Expressions._name,
    ast.Tuple: Expressions._list_or_tuple,
    ast.List: Expressions._list_or_tuple,
    ast.ListComp: Expressions._comprehension,
    ast.Subscript: Expressions._subscript,
    ast.BinOp: Expressions._arithmetic,
    ast.UnaryOp: Expressions._unary,
    ast.BoolOp: Expressions._and_or,
    ast.IfExp: Expressions._conditional,
    ast.Compare: Expressions._comparison,
    ast.Call: Expressions._call,
}
"""Every kind of expression that a kernel may hold."""
