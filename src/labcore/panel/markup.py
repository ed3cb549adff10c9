"""A frame as the browser gets it. This is the only place where a frame's text becomes HTML."""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from labcore.panel.controls import Choice, Code, Control, File, Files, Player, Slider, Span, Text
from labcore.panel.definition import Panel
from labcore.panel.downloads import Download
from labcore.panel.frame import Action, Frame, Listing, Note, Table
from labcore.panel.palette import ROLES
from labcore.panel.wire import encode


def message(frame: Frame) -> dict[str, Any]:
    """What `View.show` in view.js takes."""
    return {
        "reading": frame.reading,
        "verdict": frame.verdict,
        "data": frame.data,
        "params": frame.params,
        "actions": buttons(frame.actions),
        "listings": listings(frame),
        "details": details(frame),
    }


def describe(control: Control) -> dict[str, Any]:
    """What controls.js needs to know about a control, apart from its value."""
    spec: dict[str, Any] = {
        "kind": _kind(control),
        "label": control.label,
        "resets": control.resets,
        "hidden": control.hidden,
    }
    match control:
        case Slider():
            spec |= {"low": control.low, "high": control.high, "suffix": control.suffix}
            if isinstance(control, Player):
                spec["interval"] = control.interval
        case Choice():
            spec["options"] = list(control.options.items())
        case Span():
            spec["hints"] = control.hints
        case Code():
            marks = [(line, text, ROLES[role]) for line, text, role in control.marks]
            spec |= {"keywords": control.keywords, "marks": marks, "executed": control.executed}
        case Text():
            spec |= {"hint": control.hint, "remembered": control.remembered}
        case File():
            spec |= {"limit": control.limit, "several": isinstance(control, Files)}
    return spec


def given_texts(panel: Panel, editor: str) -> dict[str, Any]:
    """The texts that come with one of a panel's editors, by which editor.js knows the reader's."""
    presets = [values[editor] for values in panel.presets.values() if editor in values]
    return {"start": panel.controls[editor].value, "presets": presets}


def _kind(control: Control) -> str:
    """The name of the control's binding in controls.js. A ladder is a slider over options."""
    if isinstance(control, Choice):
        return "ladder" if control.look == "slider" else control.look
    if isinstance(control, File):
        return "file"
    return type(control).__name__.lower()


def classes(control: Control) -> list[str]:
    """The classes of the element around a control."""
    names = ["lab-control", f"lab-{_kind(control)}"]
    if control.wide:
        names.append("lab-wide")
    return names


def view(frame: Frame, pictures: Iterable[str]) -> str:
    """The part of a panel that both hosts share, around the markup of its pictures."""
    return (
        '<div class="lab-view">'
        '<p class="lab-error" role="alert" hidden></p>'
        f'<div class="lab-actions">{buttons(frame.actions)}</div>'
        f'<div class="lab-pictures"><div class="lab-listings">{listings(frame)}</div>'
        f"{''.join(pictures)}</div>"
        f'<p class="lab-reading" aria-live="polite" data-verdict="{frame.verdict}">'
        f"{escape(frame.reading)}</p>"
        f'<div class="lab-details">{details(frame)}</div>'
        "</div>"
    )


def buttons(actions: Iterable[Action]) -> str:
    """A button for each action. Disabled ones can keep the keyboard's focus."""
    return "".join(
        f'<button type="button" data-sets="{escape(encode(sets))}"'
        f' aria-disabled="{encode(sets is None)}">{escape(label)}</button>'
        for label, sets in actions
    )


def details(frame: Frame) -> str:
    """The frame's notes and tables."""
    return "".join([*map(_note, frame.notes), *map(_table, frame.tables)])


def listings(frame: Frame) -> str:
    """The frame's source listings."""
    return "".join(map(_listing, frame.listings))


def _listing(listing: Listing) -> str:
    sources = listing.text.splitlines()
    lines = "".join(_line(listing, number, source) for number, source in enumerate(sources, 1))
    class_names = "lab-listing lab-half" if listing.half else "lab-listing"
    if listing.small:
        class_names += " lab-small"
    return f'<div class="{class_names}"><b>{escape(listing.title)}</b><div>{lines}</div></div>'


def _line(listing: Listing, number: int, source: str) -> str:
    """One line of a listing, tinted by its first mark, with its marks' words and its button."""
    marks = [mark for mark in listing.marks if mark.line == number]
    tint = f' style="--lab-mark:{ROLES[marks[0].role]}"' if marks else ""
    content = f"<code>{escape(source)}</code>"
    remarks = "; ".join(mark.text for mark in marks if mark.text)
    if remarks:
        content += f"<em>{escape(remarks)}</em>"
    if listing.actions and listing.actions.get(number):
        content += buttons([listing.actions[number]])
    return f'<div class="lab-line" data-line="{number}"{tint}>{content}</div>'


def _note(note: Note) -> str:
    class_names = "lab-note"
    if note.warning:
        class_names += " lab-warning"
    if note.verbatim:
        class_names += " lab-verbatim"
    return f'<p class="{class_names}">{escape(note.text)}</p>'


def _table(table: Table) -> str:
    head = _table_row(table, "th", table.columns)
    body = "".join(_table_row(table, "td", row) for row in table.rows)
    return (
        f'<table class="lab-table"><caption>{escape(table.title)}</caption>'
        f"<thead>{head}</thead><tbody>{body}</tbody></table>"
    )


def _table_row(table: Table, tag: str, row: Iterable[str | Action]) -> str:
    cells = []
    for column, cell in enumerate(row):
        class_name = "lab-words" if column in table.left else "lab-figures"
        content = buttons([cell]) if isinstance(cell, Action) else escape(cell)
        cells.append(f'<{tag} class="{class_name}">{content}</{tag}>')
    return f"<tr>{''.join(cells)}</tr>"


def download_list(downloads: Sequence[Download]) -> str:
    """A folded list, with a button and a note for each file. It is the same in both hosts."""
    if not downloads:
        return ""
    hosts = " and ".join(dict.fromkeys(download.host for download in downloads))
    return (
        '<details class="lab-downloads"><summary>Or download a real one</summary>'
        f"<p>A click downloads the file from its owner, at {escape(hosts)}.</p>"
        f"<ul>{''.join(map(_download_item, downloads))}</ul></details>"
    )


def _download_item(download: Download) -> str:
    megabytes = max(download.size / 1e6, 0.1)
    return (
        f'<li><button type="button" data-url="{escape(download.url)}"'
        f' data-name="{escape(download.name)}" data-sha256="{escape(download.sha256)}">'
        f"{escape(download.label)}</button> {escape(download.note)} "
        f"<small>{escape(download.owner)}, {megabytes:.1f}&nbsp;MB</small>"
        '<p role="status"></p></li>'
    )
