"""A deck's source: one Markdown file in `book/slides`, with a heading for each slide."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from markdown_it.token import Token

from labcore.course.notebooks import MARKDOWN

SOURCES = "book/slides"
FOLDER = "slides"
"""Where the decks are in the built book."""


class PanelUse(NamedTuple):
    """A `{panel}` block."""

    name: str
    options: dict[str, Any]


@dataclass(frozen=True)
class Slide:
    minutes: str  # its place in the class plan, such as "6–16"; the title slide has none
    tokens: list[Token]  # the first three are its heading

    @property
    def title(self) -> str:
        return self.tokens[1].content

    @property
    def panel(self) -> PanelUse | None:
        """The panel that it shows, if any."""
        blocks = [token for token in self.tokens if directive(token)[0] == "panel"]
        return panel_use(blocks[0]) if blocks else None


@dataclass(frozen=True)
class Deck:
    path: Path
    chapter: str  # the page whose panels and listings it shows, such as "book/stream"
    plan: str  # the page that has its class plan
    heading: str  # how the class's heading on that page begins
    slides: list[Slide]

    @property
    def page(self) -> str:
        """Its address in the built book."""
        return f"{FOLDER}/{self.path.stem}.html"


def decks_in(root: Path) -> list[Deck]:
    """Every deck of the course whose `_config.yml` is in this folder."""
    return [read_deck(path) for path in sorted((root / SOURCES).glob("*.md"))]


def read_deck(path: Path) -> Deck:
    front_matter, *tokens = MARKDOWN.parse(path.read_text(encoding="utf-8"))
    about = yaml.safe_load(front_matter.content)
    slides: list[Slide] = []
    minutes = ""
    for token in tokens:
        name, argument = directive(token)
        if name == "minutes":
            minutes = argument
        elif token.type == "heading_open":
            slides.append(Slide(minutes, [token]))
        elif name != "code-cell":  # a cell only gives names to the claims
            slides[-1].tokens.append(token)
    return Deck(path, about["chapter"], about["plan"], about["class"], slides)


def directive(token: Token) -> tuple[str, str]:
    """For a block that begins ```{name} argument, those two. For anything else, nothing."""
    if token.type != "fence" or not token.info.startswith("{"):
        return "", ""
    name, _, argument = token.info.removeprefix("{").partition("}")
    return name, argument.strip()


def panel_use(block: Token) -> PanelUse:
    _, name = directive(block)
    return PanelUse(name, yaml.safe_load(block.content) or {})
