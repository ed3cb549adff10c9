"""Questions of several parts, which ask the student to explain, draw or design.

Each chapter has a module here, with `KINDS`. A kind is a function from a seeded `Random` to a
`LongQuestion`, and the figures in its marking notes come from the chapter's model.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

LINES_FOR_A_DRAWING = 9
LINES_FOR_A_MARK = 2


class LongPart(NamedTuple):
    """One part of a question. In its notes, each point ends with its marks, such as [1]."""

    question: str
    notes: str

    @property
    def marks(self) -> int:
        """The marks for all the points in the notes."""
        return sum(int(marks) for marks in re.findall(r" \[(\d)\]", self.notes))

    @property
    def lines(self) -> int:
        """How much paper the answer needs."""
        if self.question.startswith("Draw"):
            return LINES_FOR_A_DRAWING
        return LINES_FOR_A_MARK * self.marks


class LongQuestion(NamedTuple):
    """A situation, and what is asked about it."""

    title: str
    setting: str
    parts: Sequence[LongPart]
    listing: str = ""

    @property
    def marks(self) -> int:
        """The marks for all its parts."""
        return sum(part.marks for part in self.parts)
