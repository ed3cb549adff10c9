"""A sheet of numbered questions, as plain text or as a page that prints well.

Every string in a sheet is plain text, so a student's name or answer can never become markup.
"""

import textwrap
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from typing import NamedTuple

from labcore.text import counted

WIDTH = 96
INDENT = "   "


class Listing(NamedTuple):
    """A kernel, a log or a table, whose lines and spaces stay as they are."""

    text: str
    numbered: bool = False


class Ask(NamedTuple):
    """One part of a question, such as "(a)", with its marks in words."""

    label: str
    text: str
    marks: str


class Aside(NamedTuple):
    """What the student does not see at first: an answer, marking notes or feedback."""

    heading: str
    text: str


class Room(NamedTuple):
    """Blank paper to write or draw on."""

    lines: int


Block = str | Listing | Ask | Aside | Room


class Item(NamedTuple):
    """One numbered question."""

    title: str
    marks: str
    blocks: Sequence[Block]


class Sheet(NamedTuple):
    """A problem sheet, an exam, an assignment, or the feedback on one."""

    title: str
    subtitle: str
    instructions: Sequence[str]
    items: Sequence[Item]
    asks_for_a_name: bool = False


def marks(count: int) -> str:
    """So many marks, in words."""
    return counted(count, "mark")


def as_text(sheet: Sheet) -> str:
    """The sheet for a terminal."""
    paragraphs = [f"{sheet.title}\n{sheet.subtitle}"]
    paragraphs += [_wrapped(paragraph) for paragraph in sheet.instructions]
    for number, item in enumerate(sheet.items, start=1):
        blocks = [_block_as_text(block) for block in item.blocks if not isinstance(block, Room)]
        body = textwrap.indent("\n\n".join(blocks), INDENT)
        paragraphs.append(f"{number}. {item.title} [{item.marks}]\n{body}")
    return "\n\n".join(paragraphs) + "\n"


def _block_as_text(block: str | Listing | Ask | Aside) -> str:
    match block:
        case Listing():
            return _lines_of(block)
        case Ask():
            return _wrapped(f"{block.label} {block.text} [{block.marks}]")
        case Aside():
            return _wrapped(f"{block.heading}: {block.text}")
        case _:
            return _wrapped(block)


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(paragraph, WIDTH, break_on_hyphens=False)


def _lines_of(listing: Listing) -> str:
    lines = listing.text.rstrip().splitlines()
    if listing.numbered:
        lines = [f"{number:>2} | {line}" for number, line in enumerate(lines, start=1)]
    return "\n".join(lines)


def as_page(sheet: Sheet) -> str:
    """The sheet as one HTML file, which needs no other file and no script."""
    style = (files(__package__) / "sheet.css").read_text(encoding="utf-8")
    lines = [
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{escape(sheet.title)}</title>\n<style>\n{style}</style>",
        f"<header><h1>{escape(sheet.title)}</h1><p>{escape(sheet.subtitle)}</p></header>",
    ]
    if sheet.asks_for_a_name:
        lines.append('<p class="name">Name and id</p>')
    lines += [_block_as_html(paragraph) for paragraph in sheet.instructions]
    for number, item in enumerate(sheet.items, start=1):
        lines.append(f"<section><h2>{_with_marks(f'{number}. {item.title}', item.marks)}</h2>")
        lines += [_block_as_html(block) for block in item.blocks]
        lines.append("</section>")
    return "\n".join([*lines, "</html>\n"])


def _block_as_html(block: Block) -> str:
    match block:
        case Listing():
            return f"<pre>{escape(_lines_of(block))}</pre>"
        case Ask():
            return f'<p class="ask">{_with_marks(f"{block.label} {block.text}", block.marks)}</p>'
        case Aside():
            return f"<aside><b>{escape(block.heading)}:</b> {escape(block.text)}</aside>"
        case Room():
            return f'<div class="room" style="--lines: {block.lines}"></div>'
        case _:
            return f"<p>{escape(block)}</p>"


def _with_marks(text: str, marks_in_words: str) -> str:
    return f'<span>{escape(text)}</span> <span class="marks">[{escape(marks_in_words)}]</span>'
