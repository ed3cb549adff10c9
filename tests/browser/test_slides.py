"""The decks, as an instructor projects them at 1280 × 720."""

import pytest
from playwright.sync_api import expect

from labcore.course.editions.slides.decks import decks_in
from labcore.course.location import course_root
from tests.browser import driver, moves

pytestmark = pytest.mark.slow

DECKS = decks_in(course_root())

# Shows each slide whole, and presses each preset, option and button. Returns what is wrong.
WALK = """async (patience) => {
    const LEAST_ZOOM = 1.25;  // a chart's 12-pixel labels are then 15 pixels high
    const LEAST_TYPE = 20;  // pixels
    const paint = () => new Promise(requestAnimationFrame);
    const faults = [];
    const pressed = new Set();
    const zoomOf = (stage) => Number(stage.style.getPropertyValue("--zoom"));

    // What the panel has yet to do, if anything.
    function workLeft(stage, panel) {
        if (panel.hasAttribute("data-busy")) return "it is busy";
        for (const picture of panel.querySelectorAll(".lab-picture")) {
            const room = picture.clientWidth;
            const drawn = picture.querySelector("svg")?.clientWidth;
            if (room > 0 && drawn !== room) return `a picture is ${drawn} px wide, and not ${room}`;
        }
        const zoom = zoomOf(stage);
        if (zoom > 1 && panel.offsetHeight * zoom > stage.clientHeight) return "it is too tall";
    }

    // A new zoom gives a picture a new width, and the new drawing may call for another zoom.
    async function comeToRest(stage, panel) {
        const deadline = performance.now() + patience;
        let quietFrames = 0;
        while (quietFrames < 3) {
            const zoomBefore = zoomOf(stage);
            await paint();
            const work = zoomOf(stage) === zoomBefore ? workLeft(stage, panel) : "its zoom moves";
            quietFrames = work ? 0 : quietFrames + 1;
            if (work && performance.now() > deadline) throw new Error(`${panel.id}: ${work}`);
        }
    }

    async function inspect(slide, when) {
        const complain = (what) => faults.push(`${slide.firstChild.textContent}, ${when}: ${what}`);
        const stage = slide.querySelector(".stage");
        const panel = slide.querySelector(".lab-panel");
        if (stage) {
            await comeToRest(stage, panel);
            const zoom = zoomOf(stage);
            if (zoom < LEAST_ZOOM - 0.001) complain(`the panel fits only at a zoom of ${zoom}`);
            if (panel.dataset.state !== "live") complain(`the panel is ${panel.dataset.state}`);
        }
        const boxes = slide.querySelectorAll(":not(svg *, mjx-container *, .lab-editor *)");
        for (const element of boxes) {
            const { left, top, right, bottom, width } = element.getBoundingClientRect();
            if (width === 0) continue;
            if (left < 0 || top < 0 || right > 1280 || bottom > 700) {
                return complain(`${element.cloneNode().outerHTML.slice(0, 80)} is off the slide`);
            }
            if (element.matches("pre, h2") && element.scrollWidth > element.clientWidth) {
                complain("a line is too long");
            }
            const type = parseFloat(getComputedStyle(element).fontSize);
            if (!panel?.contains(element) && type < LEAST_TYPE) return complain(`${type}px type`);
        }
        if (slide.querySelector("figure")?.offsetHeight < 300) complain("its figure is small");
    }

    for (let index = 0; index < Reveal.getTotalSlides(); index++) {
        Reveal.slide(index, 0, 99);
        const slide = Reveal.getCurrentSlide().querySelector(".slide");
        await inspect(slide, "as it opens");
        const { stage, hide, controls } = slide.querySelector(".stage")?.dataset ?? {};
        const layout = `${stage} ${hide} ${controls}`;
        if (pressed.has(layout)) continue;
        pressed.add(layout);
        const BUTTONS = "[data-preset], .prediction .lab-buttons button, .lab-actions button";
        const buttons = () => [...slide.querySelectorAll(BUTTONS)].filter((b) => b.offsetWidth);
        for (let place = 0; place < buttons().length; place++) {  // a frame may replace them
            const button = buttons()[place];
            button.dispatchEvent(new Event("pointerdown", { bubbles: true }));
            button.click();
            await inspect(slide, `after ${button.textContent}`);
        }
    }
    return faults;
}"""


def project(reader, name):
    page = reader.page = reader.context.new_page()
    page.set_viewport_size({"width": 1280, "height": 720})
    return reader.open(f"slides/{name}")


def show(page, name, preset=None):
    """Go to the first slide of the open deck that has this panel, at this preset."""
    [deck] = [deck for deck in DECKS if deck.page in page.url]
    uses = [
        slide.panel and (slide.panel.name, slide.panel.options.get("preset"))
        for slide in deck.slides
    ]
    page.evaluate("index => Reveal.slide(index)", uses.index((name, preset)))
    panel = page.locator(".present .lab-panel")
    moves.settle(panel)
    return panel


def place(page):
    return page.evaluate("Reveal.getIndices().h")


@pytest.mark.parametrize("deck", DECKS, ids=lambda deck: deck.path.stem)
def test_every_slide_fits_and_every_panel_is_live(reader, deck):
    page = project(reader, deck.path.stem)
    assert page.evaluate("Reveal.getTotalSlides()") == len(deck.slides)
    faults = page.evaluate(WALK, driver.PATIENCE)
    assert not faults, "\n".join(faults)

    first_uses = {slide.panel.name: slide.panel for slide in reversed(deck.slides) if slide.panel}
    for name, options in first_uses.values():
        panel = show(page, name, options.get("preset"))
        controls = panel.locator(".lab-control:visible").all()
        assert any(any(moves.try_moves(panel, control)) for control in controls), name


def test_each_plan_links_to_its_decks(reader):
    for plan in {deck.plan for deck in DECKS}:
        links = reader.open(plan).get_by_role("link", name="Open the slides")
        addresses = links.evaluate_all("links => links.map((link) => link.href)")
        assert {*addresses} == {reader.base + deck.page for deck in DECKS if deck.plan == plan}


def test_a_control_keeps_its_arrows_and_a_clicker_always_turns_the_slide(reader):
    page = project(reader, "stream")
    panel = show(page, "regimes", "Host-bound")
    here = place(page)
    slider = panel.get_by_label("Host time per launch")
    slider.press("ArrowRight")
    expect(panel.locator(".lab-reading")).to_contain_text("Host-bound at 17 µs")
    assert place(page) == here
    page.keyboard.press("PageDown")
    assert place(page) == here + 1
    expect(panel.locator(".lab-reading")).to_contain_text("at 10 µs a launch")

    slider.press("Escape")
    page.keyboard.press("ArrowLeft")
    assert (place(page), page.evaluate("Reveal.isOverview()")) == (here, False)
    expect(panel.locator(".lab-reading")).to_contain_text("Host-bound at 16 µs")

    panel.get_by_role("button", name="Balanced").press("Space")
    expect(panel.locator(".lab-reading")).to_contain_text("Balanced")
    panel.get_by_role("button", name="Reset").click()
    expect(panel.locator(".lab-reading")).to_contain_text("Host-bound at 16 µs")
    assert place(page) == here
    page.keyboard.press("ArrowRight")
    assert place(page) == here + 1


def test_typing_stays_in_an_editor_and_a_picture_survives_a_new_width(reader):
    page = project(reader, "causality")
    panel = show(page, "your_run", "Ping-pong")
    here = place(page)
    field = moves.fill(panel, "")
    field.press_sequentially("host: snap b.f")  # reveal.js has a use for most of these
    field.press("ArrowLeft")
    moves.expect_text(panel, "host: snap b.f")
    assert (place(page), len(reader.context.pages)) == (here, 1)

    # This one was first drawn out of sight, with no width.
    panel = show(page, "chat_clocks")
    expect(panel.locator("svg text", has_text="asks")).to_be_in_viewport()


def test_a_picture_can_be_dragged_on_a_larger_screen(reader):
    page = project(reader, "stream")
    page.set_viewport_size({"width": 1920, "height": 1080})
    panel = show(page, "timeline", "The GPU finishes")
    page.wait_for_function("Reveal.getScale() === 1.5")
    panel.locator("svg text", has_text="20").click(force=True)
    expect(panel.locator(".lab-reading")).to_contain_text("At 20 µs")


def test_a_rehearsal_leaves_no_answer_on_the_slide(reader):
    page = project(reader, "stream")
    panel = show(page, "stopwatch")
    panel.get_by_role("button", name="12 µs").click()
    expect(panel.locator(".lab-reading")).to_contain_text("Right.")
    page.wait_for_url(f"**#/{place(page)}")  # reveal.js writes the address a moment later
    reader.reload()
    expect(panel.get_by_role("button", name="12 µs")).to_have_attribute("aria-pressed", "false")
    expect(panel.locator(".lab-reading")).to_be_hidden()


def test_the_speaker_sees_the_plan_and_the_right_answer(reader):
    page = project(reader, "stream")
    show(page, "stopwatch")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    notes = opened.value.locator(".speaker-controls-notes")
    expect(notes).to_contain_text("The answer is A: 12 µs")
    show(page, "timeline", "The GPU finishes")
    expect(notes).to_contain_text("Which kernel waited longest, and why?")
    expect(notes.locator("mark")).to_have_text("The GPU finishes")
