"""What a panel's function returns: rows for its pictures, and words for its reader."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from labcore.panel.controls import Control, LineMark


class Action(NamedTuple):
    """A button that sets some of the panel's controls. With nothing to set, it is disabled."""

    label: str
    sets: Mapping[str, Any] | None


class Note(NamedTuple):
    """A sentence or two under the reading."""

    text: str
    warning: bool = False
    verbatim: bool = False  # keep its lines and spaces, as for a compiler's report


class Listing(NamedTuple):
    """Numbered lines of source, before the pictures. A line may carry a button."""

    title: str
    text: str
    marks: Sequence[LineMark] = ()
    half: bool = False  # share a row with a picture or another listing, where there is room
    actions: Mapping[int, Action] | None = None  # by line
    small: bool = False  # in smaller type, so that longer lines fit in half a row


class Table(NamedTuple):
    """A small table. The columns numbered in `left` hold words; the others hold figures."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | Action]]
    left: Sequence[int] = ()


@dataclass(frozen=True)
class Frame:
    """One state of a panel. All its text is plain text, never markup.

    `data` names the sets of rows that the pictures draw, each row a dict or a NamedTuple;
    a picture with no rows is hidden. A click on the mark of a row that has `sets` sets
    those controls. `params` names single values for the pictures' expressions.
    `controls` holds new versions of controls whose label, options, limits or marks change.
    """

    reading: str
    data: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    params: Mapping[str, Any] = field(default_factory=dict)
    notes: Sequence[Note] = ()
    tables: Sequence[Table] = ()
    actions: Sequence[Action] = ()
    controls: Mapping[str, Control] = field(default_factory=dict)
    verdict: Literal["right", "wrong", ""] = ""
    listings: Sequence[Listing] = ()
