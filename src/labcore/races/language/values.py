"""What a kernel's expressions do with its values: numbers, names, regions and lists of them.

Each operation takes a bounded time, whatever the kernel hands it.
"""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

from labcore.races.language.operands import described
from labcore.races.model.machine import KernelError, Space
from labcore.races.model.regions import ADDRESSES, Region

BITS = 128
LARGEST = 2**BITS - 1
TOO_LARGE = f"this number needs more than the limit of {BITS} bits"
LONGEST_TEXT = 100  # that can be compared

from_fields = tuple.__new__
"""`from_fields(Trip, fields)` gives what `Trip(*fields)` does, in a third of the time.

It checks nothing, so it is only for the NamedTuples that a kernel makes by the million.
"""


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise ValueError("a negative power is not a whole number")
    if base in (-1, 0, 1) and exponent > 2:
        # The powers of these repeat, so all that matters is whether the exponent is odd or even.
        exponent = 1 if exponent % 2 == 1 else 2
    fewest_bits = (base.bit_length() - 1) * exponent
    if fewest_bits > BITS:
        raise OverflowError(TOO_LARGE)
    return int(base**exponent)


def _shift(value: int, bits: int) -> int:
    # One bit past the limit is already too large, so a longer shift need not be carried out.
    return value << min(bits, BITS + 1)


ARITHMETIC: dict[type[ast.operator], Callable[[int, int], int]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: _power,
    ast.LShift: _shift,
    ast.RShift: operator.rshift,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.BitXor: operator.xor,
}
_SIGNS: dict[type[ast.unaryop], Callable[[int], int]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_ORDERS: dict[type[ast.cmpop], Callable[[int, int], bool]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def not_numbers(line: int, *operands: object) -> KernelError:
    """The error for arithmetic on these operands."""
    culprit = next(value for value in operands if not isinstance(value, int))
    return KernelError(f"this needs whole numbers, not {described(culprit)}", line)


def literal(value: object, line: int) -> object:
    """A constant in the text."""
    if isinstance(value, int) and abs(value) > LARGEST:
        raise KernelError(TOO_LARGE, line)
    if isinstance(value, int | str | None):
        return value
    raise KernelError(f"{value!r:.30} is not a whole number", line)


def signed(sign: type[ast.unaryop], value: object, line: int) -> object:
    """-value, +value or ~value."""
    if not isinstance(value, int):
        raise not_numbers(line, value)
    return literal(_SIGNS[sign](value), line)


def compared(sign: type[ast.cmpop], left: Any, right: Any, line: int) -> bool:
    """One comparison. Lists can be searched or compared, but not the lists inside them."""
    if sign is ast.In:
        return _is_in(left, right, line)
    if sign is ast.NotIn:
        return not _is_in(left, right, line)
    if isinstance(left, int) and isinstance(right, int):
        return _ORDERS[sign](left, right)
    if sign is ast.Eq:
        return _equal(left, right, line)
    if sign is ast.NotEq:
        return not _equal(left, right, line)
    raise not_numbers(line, left, right)


def _is_in(value: object, items: Any, line: int) -> bool:
    if type(items) is range:
        # For anything but a number, Python would search the whole range.
        return isinstance(value, int) and value in items
    length(items, line)  # refuses anything that is not a list
    return any(_equal_items(value, item, line) for item in items)


def _equal(left: Any, right: Any, line: int) -> bool:
    if type(left) is not type(right) or type(left) not in (list, tuple):
        return _equal_items(left, right, line)
    if len(left) != len(right):
        return False
    return all(_equal_items(one, other, line) for one, other in zip(left, right, strict=True))


def _equal_items(left: object, right: object, line: int) -> bool:
    for value in (left, right):
        is_short_text = isinstance(value, str) and len(value) <= LONGEST_TEXT
        if not (is_short_text or isinstance(value, int) or value is None):
            raise KernelError(f"{described(value)} cannot be compared here", line)
    return left == right


def range_of(bounds: Sequence[Any]) -> range:
    """range(*bounds)."""
    step = bounds[-1] if len(bounds) == 3 else 1
    if not 1 <= len(bounds) <= 3 or step == 0:
        raise KernelError("write range(stop), range(start, stop) or range(start, stop, step ≠ 0)")
    for bound in bounds:
        if not isinstance(bound, int):
            raise not_numbers(0, bound)
    return range(*bounds)


def length(items: Any, line: int) -> int:
    """How many items a list, a tuple or a range has."""
    if type(items) is range:
        # len() fails past 63 bits, so we divide the distance by the step, and round up.
        whole_steps, remainder = divmod(items.stop - items.start, items.step)
        return max(0, whole_steps if remainder == 0 else whole_steps + 1)
    if type(items) is list or type(items) is tuple:
        return len(items)
    raise KernelError(f"this needs a list or a range, not {described(items)}", line)


def unpacked(items: Any, count: int, line: int) -> Sequence[object]:
    """The values for `a, b = items`."""
    found = length(items, line)
    if found != count:
        raise KernelError(f"there are {found:,} values for {count} names", line)
    return tuple(items)


def item(items: Any, index: object, line: int) -> object:
    """items[index]."""
    if type(items) is list and type(index) is int and 0 <= index < len(items):  # the usual case
        return items[index]
    if type(items) is Space:
        raise KernelError(f"a region needs a start and an end, as in {items}[0:256]", line)
    size = length(items, line)
    if not isinstance(index, int) or not -size <= index < size:
        raise KernelError(f"a list of {size:,} has no item at {described(index)}", line)
    return items[index]


def replace(items: Any, index: Any, value: object, line: int) -> None:
    """items[index] = value."""
    if type(items) is not list:
        raise KernelError(f"only a list's items can be assigned to, not {described(items)}", line)
    item(items, index, line)  # refuses an index that is out of range
    items[index] = value


def region(space: object, start: object, end: object, line: int) -> Region:
    """space[start:end]."""
    if type(space) is not Space:
        raise KernelError(f"only a space such as UB can be sliced, not {described(space)}", line)
    if not (isinstance(start, int) and isinstance(end, int)):
        raise not_numbers(line, start, end)
    if not 0 <= start <= end <= ADDRESSES:
        cause = "ends before it starts" if end < start else "is outside the 64-bit addresses"
        raise KernelError(f"{space}[{start}:{end}] {cause}", line)
    if start == end:
        return Region(space, spans=())
    span = (+start, +end)  # the plus signs turn True and False into 1 and 0
    return from_fields(Region, (space, (span,), None))
