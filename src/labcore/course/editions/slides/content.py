"""What a slide shows: its Markdown, and the parts that it takes from its chapter."""

import textwrap
from html import escape
from typing import Any

import yaml
from bs4 import Tag
from markdown_it.token import Token
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from labcore.course.editions.built import lettered, one, panel_in, parsed, question_of
from labcore.course.editions.slides.decks import directive, panel_use
from labcore.course.notebooks import MARKDOWN
from labcore.inputs import InputError
from labcore.panel import Panel
from labcore.panel.definition import find
from labcore.panel.predictions import PREDICT
from labcore.panel.wire import encode

PANEL_OPTIONS = {"preset", "set", "hide", "controls"}
PICTURES = {"picture-1", "picture-2", "picture-3"}
PARTS = {"notes", "tables", "listings", "actions", "downloads", *PICTURES}
"""What a slide may hide of a panel, apart from its controls."""


class Content:
    """Writes one deck's slides, in order, from the built page of its chapter."""

    def __init__(self, chapter: Tag) -> None:
        self.chapter = chapter
        self.panels = {each["data-panel"]: each for each in chapter.find_all(class_="lab-panel")}
        self.looks: dict[str, dict[str, Any]] = {}  # how each panel was last laid out

    def html(self, tokens: list[Token]) -> str:
        blocks = [
            Token("html_block", "", 0, content=self._fenced(token))
            if token.type == "fence"
            else token
            for token in tokens
        ]
        html: str = MARKDOWN.renderer.render(blocks, MARKDOWN.options, {})
        return html

    def answer_to(self, name: str) -> str:
        """If this panel is a prediction, its right answer, for the speaker."""
        panel = panel_in(self._element_of(name))
        if panel.title != PREDICT:
            return ""
        for letter, option in lettered(panel).items():
            if panel(pick=option).verdict == "right":
                label = escape(question_of(panel).options[option])
                return f"<p><b>The answer is {letter}:</b> {label}</p>"
        raise InputError(f"{name} has no right answer")

    def _fenced(self, block: Token) -> str:
        name, argument = directive(block)
        match name:
            case "":
                return _highlighted(block.content, block.info or "text")
            case "sketch":
                return f"<figure>{find(argument)().svg()}</figure>"
            case "panel":
                return self._panel(*panel_use(block))
            case "listing":
                return self._listing(argument, yaml.safe_load(block.content))
            case "formula":
                return str(self._holding(argument, 'mjx-container[display="true"]'))
            case "answer":
                inner = self.html(MARKDOWN.parse(block.content))
                return f'<div class="answer fragment">{inner}</div>'
            case "steps":
                steps = parsed(self.html(MARKDOWN.parse(block.content)))
                for step in steps.select("li, tbody tr"):
                    step["class"] = "fragment"
                return str(steps)
        raise InputError(f"a slide has no directive {{{name}}}")

    def _holding(self, text: str, selector: str) -> Tag:
        found = [each for each in self.chapter.select(selector) if text in each.get_text()]
        if len(found) != 1:
            raise InputError(f"{len(found)} of the chapter's listings or formulas hold {text!r}")
        return found[0]

    def _listing(self, text: str, part: dict[str, Any] | None) -> str:
        """The chapter's listing or a part of it, with the line that says whether it was run."""
        listing = self._holding(text, "article div[class*=highlight-]")
        code = listing.get_text()
        if part:
            code = _lines_from(code, part["from"], part["lines"])
        html = _highlighted(code, language=listing["class"][0].removeprefix("highlight-"))
        below = listing.find_next_sibling()
        words = below.get_text() if below else ""
        if words.startswith(("Not ", "Compiled ", "Run ")):
            html += f'<p class="small">{escape(words)}</p>'
        return html

    def _element_of(self, name: str) -> Tag:
        if name not in self.panels:
            raise InputError(f"the chapter shows no panel named {name}")
        return self.panels[name]

    def _panel(self, name: str, options: dict[str, Any]) -> str:
        """A place for a panel. Its first place holds it, and slides.js carries it to the others."""
        if not options.keys() <= PANEL_OPTIONS:
            raise InputError(f"a panel's options are {', '.join(sorted(PANEL_OPTIONS))}")
        element = self._element_of(name)
        panel = panel_in(element)
        is_new = name not in self.looks
        look = self.looks[name] = self.looks.get(name, {}) | options
        place = {
            "class": "stage prediction" if panel.title == PREDICT else "stage",
            "data-stage": name,
            "data-values": encode(_values(panel, options)),
            "data-hide": " ".join(_hidden_parts(panel, look.get("hide", []))),
            "data-controls": look.get("controls", "above"),
        }
        attributes = "".join(f' {key}="{escape(value)}"' for key, value in place.items())
        if is_new and panel.presets:
            one(element, ".lab-presets").append(one(element, ".lab-reset"))
        return f"<div{attributes}>{element if is_new else ''}</div>"


def _lines_from(code: str, first: str, count: int) -> str:
    lines = code.splitlines()
    starts = [index for index, line in enumerate(lines) if first in line]
    if len(starts) != 1:
        raise InputError(f"{len(starts)} lines of the listing hold {first!r}")
    [start] = starts
    return textwrap.dedent("\n".join(lines[start : start + count]))


def _highlighted(code: str, language: str) -> str:
    """From a listing's rows and columns, slides.css works out how large its type can be."""
    lines = code.strip().splitlines()
    size = f"--rows: {len(lines)}; --columns: {max(map(len, lines))}"
    html = highlight(code, get_lexer_by_name(language), HtmlFormatter())
    return f'<div class="listing" style="{size}">{html}</div>'


def _values(panel: Panel, options: dict[str, Any]) -> dict[str, Any]:
    """The value of every control as the slide opens."""
    values = {name: control.value for name, control in panel.controls.items()}
    if "preset" in options:
        if options["preset"] not in panel.presets:
            raise InputError(f"{panel.name} has no preset {options['preset']!r}")
        values |= panel.presets[options["preset"]]
    values |= options.get("set", {})
    panel.at(**values)  # which checks them
    return values


def _hidden_parts(panel: Panel, names: list[str]) -> list[str]:
    for name in names:
        if name not in PARTS and name not in panel.controls:
            raise InputError(f"{panel.name} has no part or control {name!r} to hide")
    return names
