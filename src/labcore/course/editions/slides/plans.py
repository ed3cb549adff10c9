"""The speaker's notes, which are the rows of a class plan in `docs/labs`."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bs4 import Tag

from labcore.course.editions.built import parsed
from labcore.course.notebooks import MARKDOWN
from labcore.inputs import InputError

MORE = "more"
"""The minutes of the slides for what a plan suggests below its table."""


class Row(NamedTuple):
    """One row of a plan's table, as HTML."""

    show: str
    ask: str


@dataclass(frozen=True)
class ClassPlan:
    aims: str  # the HTML above the page's first class
    rows: dict[str, list[Row]]  # by their minutes, such as "6–16"
    more: str  # the HTML below the table

    def notes(self, minutes: str, preset: str = "") -> str:
        """The notes for a slide in these minutes. The row that names its preset is marked."""
        if not minutes:
            return self.aims + "".join(map(self.notes, self.rows))
        if minutes == MORE:
            return self.more
        if minutes not in self.rows:
            known = ", ".join(self.rows)
            raise InputError(f"the class plan has no minutes {minutes}. It has {known}")
        items = []
        for row in self.rows[minutes]:
            show = f"<mark>{row.show}</mark>" if f"<strong>{preset}<" in row.show else row.show
            items.append(f"<li>{show}<br><b>Ask:</b> {row.ask}</li>")
        return f"<p><b>Minutes {minutes}</b></p><ul>{''.join(items)}</ul>"


def seconds_in(minutes: str) -> int:
    """How long a part of the class lasts.

    >>> seconds_in("6–16")
    600
    """
    start, end = minutes.split("–")
    return 60 * (int(end) - int(start))


def read_plan(path: Path, heading: str) -> ClassPlan:
    """The class whose heading begins with these words."""
    page = parsed(MARKDOWN.render(path.read_text(encoding="utf-8")))
    for link in page.select("a"):
        link.unwrap()  # its address is for the plan's own page
    sections: dict[str, list[Tag]] = {"": []}
    title = ""
    for block in page.find_all(recursive=False):
        if block.name == "h2":
            title = block.get_text()
            sections[title] = []
        elif block.name != "h1":
            sections[title].append(block)
    matching = [blocks for title, blocks in sections.items() if title.startswith(heading)]
    if len(matching) != 1:
        raise InputError(f"{path.name} must have one heading that begins {heading!r}")
    [blocks] = matching
    table = [block.name for block in blocks].index("table")
    return ClassPlan(
        aims="".join(map(str, sections[""] + blocks[:table])),
        rows=_rows_by_minutes(blocks[table]),
        more="".join(map(str, blocks[table + 1 :])),
    )


def _rows_by_minutes(table: Tag) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {}
    minutes = ""
    for row in table.select("tbody tr"):
        when, show, ask = (cell.decode_contents() for cell in row.select("td"))
        minutes = when or minutes  # an empty cell continues the row above
        rows.setdefault(minutes, []).append(Row(show, ask))
    return rows
