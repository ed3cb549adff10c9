"""What a trace says about the job that it is a part of: its rank, its groups, its collectives."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple


class CollectiveKind(StrEnum):
    """What a communication kernel does, whatever its vendor calls it."""

    ALL_REDUCE = "all-reduce"
    ALL_GATHER = "all-gather"
    REDUCE_SCATTER = "reduce-scatter"
    ALL_TO_ALL = "all-to-all"
    ROOTED = "broadcast or gather"  # one rank sends to all the others, or hears from them all
    POINT_TO_POINT = "send or receive"  # only two ranks of the group take part
    SEND_RECEIVE = "SendRecv"  # NCCL's one kernel for sends, receives and all-to-alls
    UNKNOWN = "collective"

    @property
    def is_a_meeting(self) -> bool:
        """Whether no rank can finish until it has heard from every other.

        An all-to-all is not certain to be one: a rank may have nothing to send to another.
        """
        return self in (self.ALL_REDUCE, self.ALL_GATHER, self.REDUCE_SCATTER)


class Group(NamedTuple):
    """A process group: some ranks that do collectives together."""

    name: str
    size: int | None = None
    members: tuple[int, ...] | None = None  # None where the file does not list them all


class Label(NamedTuple):
    """Which collective a communication kernel is."""

    kind: CollectiveKind
    group: Group | None = None
    number: int | None = None  # the group's own count of its collectives
    elements: int | None = None  # how many numbers this rank puts in

    @property
    def is_direct(self) -> bool:
        """Whether this is a send or a receive between two ranks, and so no collective at all."""
        return self.kind is CollectiveKind.POINT_TO_POINT


class Identity(NamedTuple):
    """Which process of which job wrote a trace."""

    rank: int | None = None
    world_size: int | None = None  # how many ranks the job has
    groups: Mapping[str, Group] = {}  # by name
