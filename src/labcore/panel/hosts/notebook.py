"""The host in JupyterLab and JupyterLite: ipywidgets for controls, and Vega views that get rows."""

import functools
from collections.abc import Mapping
from html import escape
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import display

from labcore.inputs import InputError
from labcore.panel import markup
from labcore.panel.controls import File, Text
from labcore.panel.definition import Panel
from labcore.panel.frame import Frame
from labcore.panel.hosts.widgets import INPUTS, CodeInput
from labcore.panel.pictures import figure, web_file
from labcore.panel.wire import encode
from labcore.recordings import IN_A_BROWSER

if IN_A_BROWSER:
    from labcore.panel.hosts.prebuilt import compile_chart, vega_bundle
else:
    from labcore.panel.render import compile_chart, vega_bundle

HIDE_LOST_WIDGET = """<style>
.jp-OutputArea-child:has(+ .jp-OutputArea-child .lab-not-run):not(:has(.lab-panel, .lab-plot)) {
  display: none;
}
</style>"""
"""A widget lasts only as long as its kernel, and then JupyterLab shows "model not found"."""

RUN_IT = "run this cell and those above it."


class Library(anywidget.AnyWidget):
    """Carries Vega and the shared view to the browser once, however many panels there are."""

    _esm = "export default {};"
    _css = web_file("panel.css") + web_file("notebook.css")
    vega = traitlets.Unicode().tag(sync=True)
    view = traitlets.Unicode(web_file("view.js")).tag(sync=True)


@functools.cache
def _library() -> Library:
    return Library(vega=vega_bundle())


class View(anywidget.AnyWidget):
    """A panel's pictures and words. web/notebook.js is its other half."""

    _esm = web_file("notebook-library.js") + web_file("notebook.js")
    library = traitlets.Unicode().tag(sync=True)  # the id of the Library's model
    setup = traitlets.Unicode().tag(sync=True)
    frame = traitlets.Unicode().tag(sync=True)
    error = traitlets.Unicode().tag(sync=True)


class Plot(anywidget.AnyWidget):
    """A Vega-Lite chart with its data in it. web/notebook-plot.js is its other half."""

    _esm = web_file("notebook-library.js") + web_file("notebook-plot.js")
    library = traitlets.Unicode().tag(sync=True)
    spec = traitlets.Unicode().tag(sync=True)


class LivePanel:
    """One showing of a panel, with its own values."""

    def __init__(self, panel: Panel) -> None:
        self.panel = panel
        self.start = {name: control.value for name, control in panel.controls.items()}
        self.values = dict(self.start)
        self._is_updating_widgets = False  # if so, their changes are ours, not the reader's
        self.inputs = {
            name: INPUTS[type(control)](control, functools.partial(self._changed, name))
            for name, control in panel.controls.items()
        }
        for name, widgets in self.inputs.items():
            if isinstance(widgets, CodeInput):
                widgets.belong_to(panel, name)
        self._answers: dict[tuple[str, str], str] = {}  # by control and question
        frame = panel()
        pictures = compile_chart(panel.chart, frame)
        html = markup.view(frame, map(figure, pictures))
        setup = encode({"name": panel.name, "html": html, "pictures": pictures})
        self.view = View(library=_library().model_id, setup=setup)
        self.view.on_msg(lambda _view, message, _buffers: self._steered(**message))
        self._boxes = {
            name: _box(widgets.parts(), *markup.classes(widgets.control))
            for name, widgets in self.inputs.items()
        }
        self._controls = _box([], "lab-controls")  # a frame may hide a control, or reveal one
        self._show(frame)
        self.widget = self._layout()

    def set(self, values: Mapping[str, Any]) -> None:
        """Move some controls, and show the frame or the complaint that follows."""
        moved = [name for name in values if values[name] != self.values[name]]
        self.values |= values
        for name in moved:
            control = self.panel.controls[name]
            if isinstance(control, Text) and control.remembered and values[name]:
                self._answers[name, self._question_of(name)] = values[name]
            for dependent in control.resets:
                if dependent not in values:
                    answer = self._answers.get((dependent, self._question_of(dependent)))
                    self.values[dependent] = answer or self.start[dependent]
        try:
            self._show(self.panel(**self.values))
        except InputError as error:
            self._show(error)

    def _question_of(self, name: str) -> str:
        """The values of the controls that reset this one, as a problem's seed resets its answer."""
        controls = self.panel.controls
        return repr([self.values[owner] for owner in controls if name in controls[owner].resets])

    def _steered(self, values: dict[str, Any], dragged: bool = False) -> None:
        """The reader has clicked a button or a mark, or dragged across a picture."""
        for name, value in values.items():
            self.inputs[name].take_over(value)
            if dragged:
                values[name] = self.inputs[name].control.nearest(value)
        self.set(values)

    def press_preset(self, preset: Mapping[str, Any]) -> None:
        """A preset leaves the reader's file open, unless it names another."""
        values = dict(self.start)
        for name, control in self.panel.controls.items():
            is_own_file = isinstance(control, File) and not isinstance(self.values[name], str)
            if is_own_file and name not in preset:
                for tied in (name, *control.resets):
                    values[tied] = self.values[tied]
        self._steered({**values, **preset})

    def _changed(self, name: str, value: Any) -> None:
        if not self._is_updating_widgets:
            self.set({name: value})

    def _show(self, outcome: Frame | InputError) -> None:
        controls = self.panel.controls_after(outcome)
        self._is_updating_widgets = True
        try:
            for name, widgets in self.inputs.items():
                if name in controls:
                    widgets.update(controls[name])
                widgets.set(self.values[name])
            self._controls.children = [
                box for name, box in self._boxes.items() if not self.inputs[name].control.hidden
            ]
        finally:
            self._is_updating_widgets = False
        with self.view.hold_sync():
            self.view.error = "" if isinstance(outcome, Frame) else str(outcome)
            if isinstance(outcome, Frame):
                self.view.frame = encode(markup.message(outcome))

    def _preset_button(self, label: str) -> ipywidgets.Button:
        button = ipywidgets.Button(description=label)
        button.on_click(lambda _: self.press_preset(self.panel.presets[label]))
        return button

    def _layout(self) -> ipywidgets.Widget:
        title = ipywidgets.Label(self.panel.title, _dom_classes=["lab-title"])
        reset = ipywidgets.Button(description="Reset", _dom_classes=["lab-reset"])
        reset.on_click(lambda _: self._steered(dict(self.start)))
        presets = [self._preset_button(label) for label in self.panel.presets]
        return _box(
            [
                _box([title, _box([reset], "lab-tools")], "lab-head"),
                self._controls,
                _box(presets, "lab-presets"),
                self.view,
            ],
            "lab-panel",
        )


def _box(children: list[ipywidgets.Widget], *classes: str) -> ipywidgets.Box:
    return ipywidgets.Box(children, _dom_classes=classes)


def show(panel: Panel) -> None:
    """Display a fresh, live copy of the panel, and a line for when the notebook is next opened."""
    display(LivePanel(panel).widget)
    display(_stand_in(f"To see the panel “{escape(panel.title)}”, {RUN_IT}"), raw=True)


def show_plot(vega_lite: Mapping[str, Any]) -> None:
    """Display a chart. The browser sends back a picture of it, which is saved with the notebook."""
    plot = Plot(library=_library().model_id, spec=encode(vega_lite))
    display(plot)
    saved = display(_stand_in(f"To see the plot, {RUN_IT}"), raw=True, display_id=True)

    def keep(_plot: Plot, picture: dict[str, Any], _buffers: Any) -> None:
        image = f'<img src="{picture["address"]}" width="{picture["width"]}" alt="A plot">'
        saved.update(_stand_in(image), raw=True)

    plot.on_msg(keep)


def _stand_in(html: str) -> dict[str, str]:
    """An output that shows only while the widget above it does not."""
    return {"text/html": f'{HIDE_LOST_WIDGET}<p class="lab-not-run">{html}</p>'}
