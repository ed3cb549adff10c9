"""The few of Python's built-in functions that a kernel may call. Each pays for its work first."""

from collections.abc import Sequence
from typing import Any

from labcore.races.language import values
from labcore.races.language.budget import Budget, Price
from labcore.races.language.operands import integer, switch
from labcore.races.model.machine import KernelError

NAMES = ("range", "len", "min", "max", "enumerate", "zip", "reversed")


class BuiltIns:
    """Where Python would give an iterator, these give a list, which can be used more than once."""

    def __init__(self, budget: Budget) -> None:
        self._spend = budget.spend

    def names(self) -> dict[str, object]:
        """Each function, by its name."""
        return {name: getattr(self, name) for name in NAMES}

    def range(self, *bounds: object) -> Sequence[int]:
        self._spend(Price.FUNCTION)
        return values.range_of(bounds)

    def len(self, items: object) -> object:
        self._spend(Price.FUNCTION)
        return values.literal(values.length(items, line=0), line=0)

    def min(self, *numbers: Any) -> int:
        return min(self._numbers("min", numbers))

    def max(self, *numbers: Any) -> int:
        return max(self._numbers("max", numbers))

    def _numbers(self, function: str, operands: Sequence[Any]) -> Sequence[int]:
        """The operands are the numbers, or else one list of them."""
        numbers = operands[0] if len(operands) == 1 else operands
        count = values.length(numbers, line=0)
        if count == 0:
            raise KernelError(f"{function} needs at least one number")
        self._spend(Price.FUNCTION + Price.COMPARED_ITEM * count)
        for number in numbers:
            if not isinstance(number, int):
                raise values.not_numbers(0, number)
        return numbers

    def enumerate(self, items: Any, start: object = 0) -> list[tuple[Any, ...]]:
        first = integer("start", start, least=-(2**63))
        return self.zip(range(first, first + values.length(items, line=0)), items)

    def zip(self, *lists: Any, strict: object = False) -> list[tuple[Any, ...]]:
        lengths = [values.length(items, line=0) for items in lists]
        if switch("strict", strict) and len(set(lengths)) > 1:
            raise KernelError("with strict=True, the lists must be equally long")
        tuple_price = Price.MADE_ITEM * (len(lists) + 1)
        self._spend(Price.FUNCTION + tuple_price * min(lengths, default=0))
        return list(zip(*lists, strict=False))

    def reversed(self, items: Any) -> Sequence[object]:
        count = values.length(items, line=0)
        copied = 0 if type(items) is range else count
        self._spend(Price.FUNCTION + Price.MADE_ITEM * copied)
        backwards: Sequence[object] = items[::-1]
        return backwards
