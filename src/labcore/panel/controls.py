"""The controls that a panel can have. Each host draws them in its own way.

A control's `value` is where it starts. Its `clean` turns whatever a host sends, which may
have come from a stranger's link, into the argument that the panel's function receives.
"""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

from labcore.inputs import InputError, Source, Upload, number, read_bytes
from labcore.panel.downloads import Download

GROUPED_NUMBER = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
"""A number as our tables print it, such as 1,753."""


@dataclass(frozen=True)
class Control(ABC):
    """What every control has."""

    label: str
    _: KW_ONLY
    value: Any
    resets: tuple[str, ...] = ()  # controls that go back to their start when this one moves
    wide: bool = False  # take a whole row
    hidden: bool = False  # not drawn, unless a frame reveals it; the frame's actions can move it

    @abstractmethod
    def clean(self, value: Any) -> Any:
        """The function's argument for this value, or an InputError."""

    def starting_at(self, value: Any) -> Self:
        """The same control with another starting value."""
        self.clean(value)
        return replace(self, value=value)


@dataclass(frozen=True)
class Slider(Control):
    """A number from `low` to `high`."""

    low: float
    high: float
    step: float = 1
    unit: str = ""

    @property
    def suffix(self) -> str:
        """What follows the number where the value is shown."""
        return self.unit if self.unit in ("", "%", "×") else f" {self.unit}"

    def clean(self, value: Any) -> float:
        checked = number(self.label, value)
        if not self.low <= checked <= self.high:
            raise InputError(f"{self.label} must be from {self.low} to {self.high}, not {checked}")
        return self.nearest(checked)

    def nearest(self, value: float) -> float:
        """The closest value that the slider can stand at."""
        within_limits = min(max(value, self.low), self.high)
        steps = round((within_limits - self.low) / self.step)
        return round(self.low + steps * self.step, 10)  # or 3 steps of 0.1 would not be 0.3


@dataclass(frozen=True)
class Player(Slider):
    """A slider with a play button, which moves it one step every `interval` milliseconds."""

    interval: int = 100


@dataclass(frozen=True)
class Choice(Control):
    """One of `options`, which maps each value (a string, a number or None) to its label."""

    options: Mapping[Any, str]
    look: Literal["menu", "buttons", "slider"] = "menu"
    open: bool = False  # the frames supply the options, so the function must check the text itself

    def clean(self, value: Any) -> Any:
        if self.open and isinstance(value, str):
            return value
        for option in (*self.options, self.value):
            if option == value:
                return option
        raise InputError(f"{self.label} has no option {value!r:.60}")


@dataclass(frozen=True)
class Toggle(Control):
    """On or off."""

    _: KW_ONLY
    value: bool = False

    def clean(self, value: Any) -> bool:
        if not isinstance(value, bool):
            raise InputError(f"{self.label} is on or off, not {value!r:.60}")
        return value


@dataclass(frozen=True)
class Span(Control):
    """A start and an end, typed or dragged out on a picture. An empty field arrives as None."""

    unit: str = ""
    hints: tuple[str, str] = ("start", "end")  # what the empty fields show
    _: KW_ONLY
    value: tuple[float | None, float | None] = (None, None)

    def clean(self, value: Any) -> tuple[float | None, float | None]:
        if not isinstance(value, list | tuple) or len(value) != 2:
            raise InputError(f"{self.label} needs a start and an end, not {value!r:.60}")
        start, end = value
        return self._number_or_none(start), self._number_or_none(end)

    def _number_or_none(self, typed: Any) -> float | None:
        if typed is None or not str(typed).strip():
            return None
        if isinstance(typed, str) and GROUPED_NUMBER.fullmatch(typed.strip()):
            typed = typed.replace(",", "")
        try:
            return number(self.label, float(typed))
        except (TypeError, ValueError, OverflowError):
            raise InputError(
                f"{self.label}: {typed!r:.60} is not a plain number, such as 1250.5"
            ) from None


@dataclass(frozen=True)
class Text(Control):
    """One line of text, taken when the reader presses Enter or leaves the field."""

    hint: str = ""  # what the empty field shows
    _: KW_ONLY
    value: str = ""
    limit: int = 2_000  # characters
    remembered: bool = False  # the text comes back when the controls that reset it come back

    def clean(self, value: Any) -> str:
        if not isinstance(value, str):
            raise InputError(f"{self.label} is text, not {value!r:.60}")
        if len(value) > self.limit:
            raise InputError(f"{self.label} is past the limit of {self.limit:,} characters")
        return value


class LineMark(NamedTuple):
    """A line of a Code control or a Listing, tinted by a palette role, with a few words."""

    line: int  # counted from 1
    text: str = ""
    role: str = "alert"


@dataclass(frozen=True)
class Code(Text):
    """An editor with line numbers and highlighting, taken at every keystroke.

    Text that will be `executed` as Python is taken only when the reader presses Run, and
    never travels in a link.
    """

    _: KW_ONLY
    limit: int = 50_000
    keywords: Sequence[str] = ()  # highlighted, as well as Python's own
    marks: Sequence[LineMark] = ()
    executed: bool = False


@dataclass(frozen=True)
class File(Control):
    """The reader's own file, of at most `limit` bytes, or one of `samples`, by its label.

    It starts at the first sample, unless `value` names another. A click on one of `downloads`
    fetches it, and opens it as the reader's own file.
    """

    samples: Mapping[str, Callable[[], Upload | Sequence[Upload]]]
    limit: int
    _: KW_ONLY
    value: Any = None
    downloads: Sequence[Download] = ()

    def __post_init__(self) -> None:
        if self.value is None:
            object.__setattr__(self, "value", next(iter(self.samples), None))  # it is frozen

    def clean(self, value: Any) -> Any:
        uploads = self._uploads(value)
        if len(uploads) > 1:
            raise InputError(f"{self.label} takes one file at a time, not {len(uploads)}")
        return uploads[0]

    def starting_at(self, value: Any) -> Self:
        """In a notebook, the start may also be a path, or a list of paths."""
        if isinstance(value, list):
            value = tuple(map(self._read, value))
        elif isinstance(value, str | os.PathLike) and value not in self.samples:
            value = self._read(value)
        return super().starting_at(value)

    def _read(self, source: Source) -> Upload:
        if isinstance(source, Upload):
            return source
        return Upload(Path(source).name, read_bytes(source, self.limit))

    def _uploads(self, value: Any) -> tuple[Upload, ...]:
        if isinstance(value, str) and value in self.samples:
            value = self.samples[value]()
        if isinstance(value, Upload):
            return (value,)
        is_a_list = isinstance(value, list | tuple) and len(value) > 0
        if is_a_list and all(isinstance(file, Upload) for file in value):
            return tuple(value)
        raise InputError(f"{self.label} has no sample {value!r:.60}")


@dataclass(frozen=True)
class Files(File):
    """One file or several. The function receives a tuple of them."""

    def clean(self, value: Any) -> tuple[Upload, ...]:
        return self._uploads(value)
