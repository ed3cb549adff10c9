"""Words for the operations and the data of dataflow.py, for a verdict that the work differs."""

from labcore.races.model.machine import GM
from labcore.races.model.regions import Span, joined
from labcore.races.puzzles.dataflow import Content, Operand, Operation, Part, Reads, Room, Shape

MOST_PARTS_NAMED = 3


def of_room(room: Room, space: str) -> str:
    """Where buffers may lie in one memory space."""
    if space not in room:
        return f"this puzzle has no room in {space}"
    return f"buffers must lie within {space}[{room[space].start}:{room[space].stop}]"


def of_shape(shape: Shape) -> str:
    """Such as "reads 256 bytes of GM and writes 256 bytes to UB"."""
    if not shape.operands:
        return "touches nothing"
    return " and ".join(_of_operand(operand) for operand in shape.operands)


def _of_operand(operand: Operand) -> str:
    if not operand.write:
        return f"reads {operand.size:,} bytes of {operand.space}"
    verb = "atomically adds" if operand.atomic else "writes"
    return f"{verb} {operand.size:,} bytes to {operand.space}"


def of_operation(operation: Operation) -> str:
    """Such as "on vector 0's MTE2 reads GM[0:256]"."""
    shape = operation.shape
    does = f"reads {of_reads(operation.reads)}" if operation.reads else of_shape(shape)
    for region in operation.outputs:
        does += f" and writes {region}"
    return f"on {shape.core}'s {shape.name} {does}"


def of_reads(reads: Reads) -> str:
    """The data of each read."""
    if not reads:
        return "nothing else"
    return " and ".join(sorted(of_content(space, content) for space, content in reads))


def of_content(space: str, content: Content) -> str:
    """Such as "MTE2's copy of GM[0:256] mixed with V's result"."""
    parts = sorted(content, key=lambda part: part.start)
    different_names = list(dict.fromkeys(_of_part(space, part) for part in parts))
    return " mixed with ".join(different_names[:MOST_PARTS_NAMED])


def _of_part(space: str, part: Part) -> str:
    """Data is described by the pipe that made it, and the input that it was made from."""
    if part.source is None:
        region = f"{space}[{part.start + part.shift}:{part.end + part.shift}]"
        return region if space == GM else f"{region}, which nothing has written"
    pipe = part.source.shape.name
    inputs = ", ".join(f"{start}:{end}" for start, end in _inputs(part.source))
    if not inputs:
        return f"{pipe}'s result"
    if pipe == "copy_async":
        return f"a copy of GM[{inputs}]"
    if pipe.startswith("MTE"):
        return f"{pipe}'s copy of GM[{inputs}]"
    return f"{pipe}'s result from GM[{inputs}]"


def _inputs(operation: Operation) -> list[Span]:
    """The bytes of global memory that an operation's result depends on."""
    spans: list[Span] = []
    for _space, content in operation.reads:
        for part in content:
            if part.source is None:
                spans.append((part.start + part.shift, part.end + part.shift))
            else:
                spans += _inputs(part.source)
    return joined(spans)
