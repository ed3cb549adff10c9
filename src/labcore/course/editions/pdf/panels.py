"""A panel on paper: one telling frame, with its settings in words and no controls."""

from collections.abc import Iterable
from dataclasses import replace
from html import escape
from typing import Any

from bs4 import Tag

from labcore.course.editions.built import lettered, panel_in, question_of, setup_in
from labcore.course.editions.pdf.answers import Answers
from labcore.panel import (
    Action,
    Choice,
    Code,
    Frame,
    Listing,
    Panel,
    Player,
    Slider,
    Span,
    Table,
    Toggle,
    markup,
    render,
)
from labcore.panel.controls import Control
from labcore.panel.pictures import Compiled
from labcore.panel.predictions import PREDICT
from labcore.text import figure

ROOM_FOR_WORKING = (
    '<div class="working"><p>Before you turn the page, write down your answer and your reason.</p>'
    "<div></div></div>"
)
"""It takes the rest of a prediction's page, since what follows would give the answer away."""


def on_paper(element: Tag, values: dict[str, Any], answers: Answers) -> str:
    """A page's panel as HTML, at these values. What it should not give away goes to `answers`."""
    panel = panel_in(element)
    if panel.title == PREDICT:
        return _box("Predict", _prediction(panel, answers), "whole") + ROOM_FOR_WORKING
    if panel.name == "practice":
        return _box("Practice", _problems(panel, answers))
    if any(isinstance(each, Code) and each.executed for each in panel.controls.values()):
        return _box(panel.title, _lines(_editors(panel, panel(), values)), "whole")
    if values:
        pictures = render.compile_chart(panel.chart, panel(**values))
    else:
        pictures = setup_in(element)["pictures"]  # the build has compiled them for the start
    content = _still(panel, values, pictures) + _presets(panel, values)
    if "hints" in panel.controls:
        content += answers.add(panel.title, _hints_and_solution(panel))
        return _box(panel.title, content, "puzzle")
    return _box(panel.title, content)


def _box(title: str, content: str, kind: str = "") -> str:
    return f'<div class="lab-panel {kind}"><p class="lab-title">{escape(title)}</p>{content}</div>'


def _prediction(panel: Panel, answers: Answers) -> str:
    question = question_of(panel)
    options = []
    right: list[str] = []
    wrong: list[str] = []
    for letter, option in lettered(panel).items():
        label = escape(question.options[option])
        options.append(f"<li>{label}</li>")
        frame = panel(pick=option)
        verdicts = right if frame.verdict == "right" else wrong
        verdicts.append(f"<li><b>({letter}) {label}:</b> {escape(frame.reading)}</li>")
    asked = f"<p>{escape(question.label)}</p>"
    see = answers.add("Prediction", f'{asked}<ul class="verdicts">{"".join(right + wrong)}</ul>')
    return f'{asked}<ol class="options">{"".join(options)}</ol>{see}'


def _problems(panel: Panel, answers: Answers) -> str:
    """One problem of each kind, where the panel shows one at a time."""
    kinds = panel.controls["kind"]
    assert isinstance(kinds, Choice)
    problems = []
    for kind, title in kinds.options.items():
        frame = panel(kind=kind, working=True)
        question = f"<p><b>{escape(title)}.</b> {escape(frame.controls['answer'].label)}</p>"
        see = answers.add(title, markup.details(frame))
        problems.append(f'<div class="whole">{question}{markup.listings(frame)}{see}</div>')
    return "".join(problems)


def _hints_and_solution(puzzle: Panel) -> str:
    """What a puzzle's panel adds when all its help has been asked for."""
    hints = puzzle.controls["hints"]
    assert isinstance(hints, Slider)
    start, helped = puzzle(), puzzle(hints=hints.high)
    notes = [note for note in helped.notes if note not in start.notes]
    listings = [listing for listing in helped.listings if listing not in start.listings]
    words = markup.details(Frame("", notes=notes))
    return f'<div class="lab-panel">{words}{_lines(listings)}</div>'


def _still(panel: Panel, values: dict[str, Any], pictures: list[Compiled]) -> str:
    frame = panel(**values)
    settings = [
        _setting(control, values.get(name, control.value))
        for name, control in panel.controls_after(frame).items()
        if not control.hidden
    ]
    line = " ".join(setting for setting in settings if setting)
    listings = [*_editors(panel, frame, values), *frame.listings]
    frame = replace(
        frame,
        actions=[],
        listings=[listing._replace(actions=None) for listing in listings],
        tables=[_without_buttons(table) for table in frame.tables],
    )
    return f'<p class="settings">{line}</p>{render.still(pictures, frame)}'


def _without_buttons(table: Table) -> Table:
    """A column of like buttons, such as "Zoom", is left out. Other buttons become their words."""
    kept = [column for column in range(len(table.columns)) if not _is_one_button(table, column)]
    words = [
        [cell.label if isinstance(cell, Action) else cell for cell in row] for row in table.rows
    ]
    return Table(
        table.title,
        columns=[table.columns[column] for column in kept],
        rows=[[row[column] for column in kept] for row in words],
        left=[place for place, column in enumerate(kept) if column in table.left],
    )


def _is_one_button(table: Table, column: int) -> bool:
    cells = [row[column] for row in table.rows]
    return len({cell.label for cell in cells if isinstance(cell, Action)}) == 1


def _setting(control: Control, value: Any) -> str:
    """A control's label and value, or nothing if the value says nothing."""
    label = control.label
    if isinstance(control, Player):
        label, _, _how_to_play_it = label.partition(":")
    match control:
        case Slider():
            words = figure(control.nearest(value), 6) + control.suffix
        case Toggle():
            words = "on" if value else "off"
        case Choice() if value != "":
            words = control.options.get(value, str(value))
        case Code() | Span():  # a listing shows the one, and the picture's axis the other
            words = ""
        case _:
            words = value
    return f"<span>{escape(label)} <b>{escape(words)}</b></span>" if words else ""


def _editors(panel: Panel, frame: Frame, values: dict[str, Any]) -> list[Listing]:
    return [
        Listing(control.label, values.get(name, panel.controls[name].value), control.marks)
        for name, control in panel.controls_after(frame).items()
        if isinstance(control, Code)
    ]


def _lines(listings: Iterable[Listing]) -> str:
    return markup.listings(Frame("", listings=list(listings)))


def _presets(panel: Panel, shown: dict[str, Any]) -> str:
    """The chapter tells its reader to press the presets, so here is what each would say."""
    # A preset that does not say how far to play is played as far as the picture.
    played = {name: shown[name] for name in shown if isinstance(panel.controls[name], Player)}
    rows = []
    for name, values in panel.presets.items():
        loads_a_text = any(isinstance(panel.controls[control], Code) for control in values)
        if not loads_a_text:  # without the text, its reading would mean nothing
            reading = panel(**{**played, **values}).reading
            rows.append(f"<p><b>{escape(name)}.</b> {escape(reading)}</p>")
    if not rows:
        return ""
    return f'<div class="presets"><p><i>At other settings:</i></p>{"".join(rows)}</div>'
