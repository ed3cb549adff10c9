"""Moving the controls of a panel, in either host, and seeing the panel answer."""

import time
from typing import NamedTuple

from playwright.sync_api import expect

from tests.browser import driver

# The reading, and then everything else that a control can change.
STATE = """root => [
    root.querySelector(".lab-reading").textContent,
    [...root.querySelectorAll(".lab-pictures, .lab-details, .lab-error")]
        .map((part) => part.innerHTML.replace(/clip\\d+/g, "")).join(),
]"""

PASTE = """(field, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""

# CodeMirror draws only the lines that are in sight, so it has to be asked for the rest.
TEXT = """async (box) => {
    const plain = box.querySelector("textarea");
    if (plain) return plain.value;
    const { src } = document.querySelector("script[data-pyodide]");
    const { EditorView } = await import(new URL("codemirror.js", src));
    return EditorView.findFromDOM(box).state.doc.toString();
}"""


def state(panel):
    return panel.evaluate(STATE)


def settle(panel):
    """Wait until the panel has shown the answer to all that was sent."""
    panel.evaluate(
        """async (root, patience) => {
            const pause = () => new Promise((done) => setTimeout(done, 15));
            const kernel = window.jupyterapp?.shell.currentWidget.sessionContext.session.kernel;
            // A kernel answers widgets in order, so an empty update is answered after the rest.
            const comms = [...(kernel?._comms.values() ?? [])];
            const widget = comms.findLast((comm) => comm.targetName === "jupyter.widget");
            for (let trip = 0; trip < (kernel ? 2 : 1); trip++) {
                await pause();
                await widget?.send({ method: "update", state: {}, buffer_paths: [] }).done;
            }
            const deadline = performance.now() + patience;
            do {
                if (performance.now() > deadline) throw new Error("the panel stays busy");
                await pause();
            } while (root.matches("[data-busy], :has([data-busy])"));
        }""",
        driver.PATIENCE,
    )


class Change(NamedTuple):
    """Whether the reading changed, and whether anything else did."""

    reading: bool
    rest: bool


def changes(panel, move):
    reading_before, rest_before = state(panel)
    move()
    settle(panel)
    reading, rest = state(panel)
    return Change(reading=reading != reading_before, rest=rest != rest_before)


def moves(control):
    """Things that a reader could do with this control, by keyboard where that is usual."""
    kind = control.get_attribute("class").split()
    if {"lab-slider", "lab-player", "lab-ladder"} & {*kind}:
        handle = control.locator("input[type=range], [role=slider]")
        keys = ["ArrowRight", "ArrowLeft", "End", "Home"]
        return [lambda key=key: handle.press(key) for key in keys]
    if {"lab-menu", "lab-file"} & {*kind}:
        menu = control.locator("select")
        indices = range(min(menu.locator("option").count(), 6))
        return [lambda index=index: menu.select_option(index=index) for index in indices]
    if "lab-buttons" in kind:
        return [lambda b=button: b.press("Enter") for button in control.locator("button").all()]
    if "lab-toggle" in kind:
        return [lambda: control.locator("input").press("Space")]
    if "lab-code" in kind:
        return [lambda: write(control, "x = (")]
    field = control.locator("input").first
    texts = ["7", f"{field.get_attribute('placeholder')}1"]
    return [lambda text=text: (field.fill(text), field.press("Enter")) for text in texts]


def editor(within):
    """An editor's field, with the focus. In the book, this waits until CodeMirror has come."""
    field = within.locator(".lab-editor :is(textarea, .cm-content)")
    field.first.focus()
    if within.page.locator(".lab-served").count() and within.locator(".lab-plain").count():
        expect(within.locator(".cm-content")).to_be_focused()
    return field


def fill(within, text):
    """Put this text in the place of an editor's. Returns its field."""
    field = editor(within)
    if within.locator("textarea").count():  # JupyterLab, or the first release
        field.fill(text)
        return field
    field.press("Control+a")
    if text:
        field.evaluate(PASTE, text)
    else:
        field.press("Delete")
    return field


def write(within, text):
    """Put this text in an editor, and run it if it is one that waits for that."""
    fill(within, text).press("Control+Enter")


def text_in(within):
    """An editor's whole text. Looking does not focus it."""
    return within.locator(".lab-editor").evaluate(TEXT)


def expect_text(within, text):
    deadline = time.monotonic() + driver.PATIENCE / 1000
    while text_in(within) != text and time.monotonic() < deadline:
        within.page.wait_for_timeout(50)
    assert text_in(within) == text


def reset(panel):
    panel.locator(".lab-reset").click()
    settle(panel)


def try_moves(panel, control):
    """Move a control until the reading follows, or there is nothing left to try."""
    rest_changed = False
    for move in moves(control):
        change = changes(panel, move)
        rest_changed |= change.rest
        if panel.get_attribute("data-state") == "error":
            assert "Something went wrong" not in panel.locator(".lab-error").inner_text()
            return Change(reading=True, rest=rest_changed)  # a complaint stands in for a reading
        if change.reading:
            return Change(reading=True, rest=rest_changed)
    return Change(reading=False, rest=rest_changed)


def work_once(panel):
    """Move controls until both the reading and the picture have followed; then Reset."""
    name = panel.get_attribute("data-panel")
    first_reading, _ = state(panel)
    reading_followed = False
    picture_followed = panel.locator(".lab-picture").count() == 0
    for control in panel.locator(".lab-control:visible").all():
        change = try_moves(panel, control)
        reading_followed |= change.reading
        picture_followed |= change.rest
        if reading_followed and picture_followed:
            break
    if panel.locator(".lab-control:visible").count() == 0:  # it is worked by its buttons alone
        button = panel.locator('.lab-actions button[aria-disabled="false"]').first
        change = changes(panel, button.click)
        reading_followed, picture_followed = change.reading, change.rest
    assert reading_followed, f"{name}: the reading never changes"
    assert picture_followed, f"{name}: the picture never changes"
    reset(panel)
    expect(panel.locator(".lab-reading")).to_have_text(first_reading)


def work_every_control(panel):
    """Each control changes the panel, from its start or from a preset; and Reset undoes it all."""
    name = panel.get_attribute("data-panel")
    settle(panel)
    first_reading, _ = state(panel)
    presets = panel.locator(".lab-presets button").all()
    for control in panel.locator(".lab-control:visible").all():
        for preset in [None, *presets]:
            if preset:
                preset.click()
                settle(panel)
            if any(try_moves(panel, control)):
                break
        else:
            raise AssertionError(f"{name}: nothing follows {control.inner_text()!r}")
        reset(panel)
    for preset in presets:
        preset.click()
        settle(panel)
        assert panel.get_attribute("data-state") == "live", f"{name}: {preset.inner_text()}"
    reset(panel)
    expect(panel.locator(".lab-reading")).to_have_text(first_reading)
