"""Reading the pages of the built book."""

import json
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag

from labcore.panel import Choice, Panel
from labcore.panel.definition import find


def parsed(html: str) -> BeautifulSoup:
    return BeautifulSoup(html, "html.parser")


def built_page(site: Path, name: str) -> BeautifulSoup:
    """The page of this name, such as "book/stream"."""
    return parsed((site / f"{name}.html").read_text(encoding="utf-8"))


def one(within: Tag, selector: str) -> Tag:
    """The first element that matches. There must be one."""
    found = within.select_one(selector)
    if found is None:
        raise LookupError(f"the built page has no {selector}")
    return found


def setup_in(element: Tag) -> Any:
    """The JSON that `hosts.page` wrote into a `.lab-panel` element."""
    return json.loads(one(element, ":scope > script").get_text())


def panel_in(element: Tag) -> Panel:
    """The panel that a `.lab-panel` element shows, starting where it starts on the page."""
    setup = setup_in(element)
    panel: Panel = find(setup["address"])
    return panel.at(**setup["start"])


def question_of(prediction: Panel) -> Choice:
    """A prediction's one control, whose label is the question."""
    question = prediction.controls["pick"]
    assert isinstance(question, Choice)
    return question


def lettered(prediction: Panel) -> dict[str, str]:
    """A prediction's options by the letters that stand for them, in a vote or on paper."""
    options = question_of(prediction).options
    return {chr(ord("A") + index): option for index, option in enumerate(options)}
