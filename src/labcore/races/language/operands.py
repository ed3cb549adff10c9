"""Checks on the values that a kernel passes around, and their words for what is wrong."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from types import MethodType

from labcore.races.model.machine import (
    ALL,
    CORES_PER_DEVICE,
    PIPES,
    Barrier,
    KernelError,
    Pipe,
    Space,
)
from labcore.races.model.regions import Region

LARGEST_ID = 2**64 - 1


def described(value: object) -> str:
    """A kernel's value in a few words, however large it is."""
    match value:
        case Pipe():
            return value if value is ALL else f"the pipe {value}"
        case Space():
            return f"the whole space {value}"
        case Region():
            return f"the region {value}"
        case Barrier():
            return "an mbarrier"
        case str():
            return f"the text {value[:30]!r}"
        case int() | None:
            return str(value)
        case MethodType():
            return f"the function {value.__name__}"
    return f"a {type(value).__name__.lower()}"


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about a name that may be misspelt.

    >>> suggestion("mte2", ["MTE1", "MTE2"]), suggestion("x", ["MTE1"])
    ('; did you mean MTE2?', '')
    >>> suggestion("PIPE_ALL", ["ALL", "pipe_barrier"])  # as Ascend C spells it
    '; did you mean ALL?'
    """
    by_lower_case = {name.lower(): name for name in known}
    for prefix in ("PIPE_", "__"):  # Ascend C has PIPE_V, and CUDA has __syncthreads
        if word.startswith(prefix) and word.removeprefix(prefix).lower() in by_lower_case:
            word = word.removeprefix(prefix)
    closest = get_close_matches(word[:40].lower(), by_lower_case, n=1)
    if not closest:
        return ""
    return f"; did you mean {by_lower_case[closest[0]]}?"


def integer(what: str, value: object, most: int = LARGEST_ID, least: int = 0) -> int:
    """`value`, if it is a whole number from `least` to `most`."""
    if isinstance(value, int) and least <= value <= most:
        return +value  # the plus sign turns True and False into 1 and 0
    if most < LARGEST_ID:
        allowed = f"from {least} to {most}"
    elif least < 0:
        allowed = f"of up to {most.bit_length()} bits"
    else:
        allowed = f"of up to {most.bit_length()} bits, {least} or more"
    raise KernelError(f"{what} must be a whole number {allowed}, not {described(value)}")


def a_core_number(what: str, value: object) -> int:
    """`value`, if a core could have this number."""
    return integer(what, value, most=CORES_PER_DEVICE - 1)


def switch(what: str, value: object) -> bool:
    """`value`, if it is True or False, or 1 or 0."""
    if isinstance(value, int) and 0 <= value <= 1:
        return bool(value)
    raise KernelError(f"{what} must be True or False, not {described(value)}")


def a_pipe(what: str, value: object) -> Pipe:
    """`value`, if it is one pipe."""
    if type(value) is Pipe and value is not ALL:
        return value
    raise KernelError(f"{what} must be a pipe ({', '.join(PIPES)}), not {described(value)}")


def a_space(value: object) -> Space:
    """`value`, if it is a memory space."""
    if type(value) is Space:
        return value
    raise KernelError(f"the space must be one such as UB or GM, not {described(value)}")


def one_of(what: str, value: object, options: Iterable[str]) -> str:
    """`value`, if it is one of these texts."""
    if type(value) is str and value in options:
        return value
    listed = ", ".join(f'"{option}"' for option in options)
    hint = suggestion(value, options) if isinstance(value, str) else ""
    raise KernelError(f"{what} must be one of {listed}, not {described(value)}{hint}")


def check_call(
    function: Pipe | MethodType, operands: Sequence[object], keywords: Mapping[str, object]
) -> None:
    """Say what is wrong with a call, if it has the wrong operands for its function."""
    if isinstance(function, Pipe):
        name = str(function)
        signature = inspect.signature(_operands_of_a_pipe)
    else:
        name = function.__name__
        signature = inspect.signature(function)
    bound(name, signature, operands, keywords)


def bound(
    name: str,
    signature: inspect.Signature,
    operands: Sequence[object],
    keywords: Mapping[str, object],
) -> Mapping[str, object]:
    """The value that a call gives to each parameter, if its operands fit the signature."""
    try:
        call = signature.bind(*operands, **keywords)
    except TypeError as error:
        raise _misfit(name, signature, keywords, str(error)) from None
    call.apply_defaults()
    return call.arguments


def _misfit(
    name: str, signature: inspect.Signature, keywords: Iterable[str], complaint: str
) -> KernelError:
    parameters = [
        parameter.name if parameter.default is parameter.empty else f"{parameter.name}=…"
        for parameter in signature.parameters.values()
    ]
    usage = f"{name}({', '.join(parameters)})"
    for keyword in keywords:
        if keyword not in signature.parameters:
            hint = suggestion(keyword, signature.parameters)
            return KernelError(f"{usage} has no operand called {keyword:.40}{hint}")
    return KernelError(f"{complaint.replace('argument', 'operand')}; write {usage}")


def _operands_of_a_pipe(*, read: object = (), write: object = (), atomic: object = False) -> None:
    """Only the signature of this function is used."""
