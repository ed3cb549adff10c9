"""Every panel's function, at the ends of all its controls, with no browser."""

import functools
import itertools
import json
from dataclasses import replace

from labcore import InputError
from labcore.panel import Choice, Code, File, Slider, Span, Text, Toggle, markup
from labcore.panel.definition import find
from labcore.panel.fields import check_fields, take_declared_fields
from labcore.panel.hosts import worker
from labcore.panel.hosts.notebook import LivePanel
from labcore.panel.wire import encode

MOST_SLIDERS_AT_ONCE = 4
RACY = "TRIPS = 1\nV(write=UB[0:8])\nM(read=UB[0:8])"


def extremes(control):
    match control:
        case Slider():
            return [control.low, control.high]
        case Choice():
            return list(control.options)
        case Toggle():
            return [False, True]
        case File():
            return list(control.samples)
    return []


def settings(panel):
    """Each preset, each control at each of its ends, and the sliders in every corner."""
    yield from panel.presets.values()
    for name, control in panel.controls.items():
        for value in extremes(control):
            yield {name: value}
    sliders = [name for name, control in panel.controls.items() if isinstance(control, Slider)]
    sliders = sliders[:MOST_SLIDERS_AT_ONCE]
    if len(sliders) > 1:
        for corner in itertools.product(*(extremes(panel.controls[name]) for name in sliders)):
            yield dict(zip(sliders, corner, strict=True))


@functools.cache
def fields_by_rows(chart):
    """The fields of each set of rows that a chart draws. It may read no others."""
    declared = {}
    for picture in find(chart)():
        spec = picture.chart.to_dict(validate=False)
        # Altair names the rows that a chart carries with it too, such as a caption's one row.
        names = set(named_data(spec)) - spec.get("datasets", {}).keys()
        its_own = take_declared_fields(spec)
        assert names == its_own.keys(), f"{chart} must give each `rows` its type"
        check_fields(spec, its_own)
        declared |= its_own
    return declared


def named_data(spec):
    if "name" in spec.get("data", {}):
        yield spec["data"]["name"]
    for layer in spec.get("layer", []):
        yield from named_data(layer)


def shown(frame):
    return encode(markup.message(frame))


def test_a_panel_answers_at_every_extreme_with_rows_that_its_chart_draws(panel):
    assert find(panel.address).function is panel.function
    first = panel()
    fields = fields_by_rows(panel.chart) if panel.chart else {}
    for frame in [first, *(panel(**values) for values in settings(panel))]:
        assert frame.reading
        assert frame.params.keys() <= first.params.keys()
        assert json.loads(shown(frame))["reading"] == frame.reading
        for name, rows in frame.data.items():
            for row_type in {type(row) for row in rows}:
                assert name in fields, f"the chart draws no rows named {name!r}"
                assert list(getattr(row_type, "_fields", ())) == fields[name], name


def moves(control):
    """Values that a reader might give a control. Typed ones may well be refused."""
    match control:
        case Code():
            return ["x = ("]
        case Text():
            return ["7"]
        case Span():
            return [(7, None)]
    return extremes(control)


def outcome(panel, values):
    try:
        return shown(panel(**values))
    except InputError as error:
        return str(error)


def matters(panel, name):
    """Whether moving this control changes the panel, from its start, a preset or a sample."""
    files = {key: control for key, control in panel.controls.items() if isinstance(control, File)}
    samples = [{key: sample} for key, control in files.items() for sample in control.samples]
    starts = [{}, *panel.presets.values(), *samples]
    if "shown" in panel.controls:  # Show me needs a kernel with a finding, and then a press
        starts += [{"kernel": RACY}, {"kernel": RACY, "shown": 1}]
    for start in starts:
        frame = panel(**start)
        before = shown(frame)
        for value in moves(panel.controls_after(frame)[name]):  # a frame may supply the options
            if outcome(panel, {**start, name: value}) != before:
                return True
    return False


def test_every_control_changes_something(panel):
    assert [name for name in panel.controls if not matters(panel, name)] == []


def test_a_notebooks_widgets_follow_every_preset(panel):
    live = LivePanel(replace(panel, drawn_by=None))
    for values in panel.presets.values():
        live.set({**live.start, **values})
        assert (live.view.error, live.view.frame) == ("", shown(panel(**values)))
    assert live.inputs.keys() == panel.controls.keys()


def test_a_strangers_link_gets_a_complaint_and_no_crash(panel):
    for name in panel.controls:
        for value in [{"a": 1}, [[]], "<b>\0", 10**400, -1e308, None]:
            reply = json.loads(worker.respond(panel.address, json.dumps({name: value})))
            if isinstance(value, dict | list):  # no control holds such a value
                assert reply["error"].startswith(panel.controls[name].label)
            else:
                assert reply.get("error") or reply["reading"]


def test_a_prediction_has_one_right_answer_and_a_reason_for_each(prediction):
    frames = [prediction(pick=label) for label in prediction.controls["pick"].options]
    assert [frame.verdict for frame in frames].count("right") == 1
    assert len({frame.reading for frame in frames}) == len(frames) > 1
