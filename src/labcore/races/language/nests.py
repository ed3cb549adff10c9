"""Which loops have the same length every time, so that a whole nest can be priced at its start."""

import ast

from labcore.races.model.instructions import Trip

# Apart from names, these are the nodes of an expression such as `range(2 * N)`.
_ARITHMETIC = (ast.BinOp, ast.operator, ast.UnaryOp, ast.unaryop, ast.Constant, ast.Load)

# What these give has a length that the items of a list cannot change.
_STEADY_FUNCTIONS = ("range", "len", "enumerate", "zip", "reversed")


def assigned_in_loops(tree: ast.Module) -> set[str]:
    """The names that are assigned inside some loop, and those of the kernel's own functions.

    >>> sorted(assigned_in_loops(ast.parse("n = 3\\nfor i in range(n): x = i")))
    ['i', 'x']
    """
    names = set()
    to_visit = list(tree.body)
    while to_visit:
        statement = to_visit.pop()
        if isinstance(statement, ast.For):
            for node in ast.walk(statement):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                    names.add(node.id)
                elif isinstance(node, ast.FunctionDef):
                    names.add(node.name)
        elif isinstance(statement, ast.FunctionDef):
            names.add(statement.name)
            to_visit += statement.body
        elif isinstance(statement, ast.If):
            to_visit += statement.body + statement.orelse
        elif isinstance(statement, ast.With):
            to_visit += statement.body
    return names


def is_fixed(source: ast.expr, changing_names: set[str]) -> bool:
    """Whether what a loop runs over is made of arithmetic on names that do not change."""
    for node in ast.walk(source):
        if isinstance(node, ast.Name):
            if node.id in changing_names:
                return False
        elif isinstance(node, ast.Call):
            if not (isinstance(node.func, ast.Name) and node.func.id in _STEADY_FUNCTIONS):
                return False
        elif not isinstance(node, _ARITHMETIC):
            return False
    return True


def repeats(trip: Trip | None, loops: int) -> int:
    """How many more iterations are to come, in so many of the innermost loops taken together."""
    to_come = 0
    per_iteration = 1  # how many of the innermost loop's iterations one of this loop's holds
    for _ in range(loops):
        if trip is None:
            break
        iterations_left = trip.trips - trip.number - 1
        to_come += per_iteration * iterations_left
        per_iteration *= trip.trips
        trip = trip.outer
    return to_come
