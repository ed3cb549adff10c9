"""A puzzle is solved by typing, in both hosts, and stays solved after a reload."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from labcore.races.puzzles import PUZZLES
from tests.browser import moves

pytestmark = pytest.mark.slow


def type_below(panel, line, text):
    """By keyboard alone: go to the end of a line, and open a new one."""
    field = moves.editor(panel)
    for key in ["Control+Home", *["ArrowDown"] * (line - 1), "End", "Enter"]:
        field.press(key)
    field.press_sequentially(text)


def solve_the_first(panel):
    reading = panel.locator(".lab-reading")
    expect(reading).to_contain_text("RAW race between two pipes, lines 4 and 7")
    type_below(panel, 4, "set_flag(MTE2, V, 1)")
    expect(reading).to_contain_text("lines 4 and 8")
    type_below(panel, 7, "wait_flag(MTE2, V, 1)")
    expect(reading).to_contain_text("Solved")


def test_in_the_book(reader):
    reader.open("book/puzzles")
    solve_the_first(reader.panel("missing_flag"))
    lucky = reader.panel("lucky_loop")
    lucky.get_by_role("button", name="Hint 1 of 2").press("Enter")
    lucky.get_by_label("V vector").press("Home")
    expect(lucky.locator(".lab-reading")).to_contain_text("Solved")
    reader.reload()
    for name in ("missing_flag", "lucky_loop"):
        expect(reader.panel(name).locator(".lab-reading")).to_contain_text("Solved")
    expect(reader.panel("lucky_loop")).to_contain_text("Hint 1:")
    expect(reader.panel("refill").locator(".lab-reading")).to_contain_text("Not yet")


def test_the_list_ticks_what_is_solved(reader):
    page = reader.open("book/puzzles")
    expect(page.locator(".lab-solved")).to_have_count(len(PUZZLES))
    ticked = page.locator(".lab-solved[data-done]")
    expect(ticked).to_have_count(0)
    solve_the_first(reader.panel("missing_flag"))
    expect(ticked).to_have_attribute("data-solved", "missing_flag")
    reader.reload()
    expect(ticked).to_have_attribute("data-solved", "missing_flag")
    page.get_by_role("link", name="21. A cube and two vectors in a pipeline").click()
    expect(reader.panel("pipeline")).to_be_in_viewport()


def test_a_breaks_goal_comes_before_its_kernel_and_its_picture(reader):
    reader.open("book/puzzles")
    panel = reader.panel("lucky_loop")
    goal = panel.get_by_text("Goal: Choose speeds")
    expect(goal).to_be_visible()
    assert goal.bounding_box()["y"] < panel.locator(".lab-reading").bounding_box()["y"]


def test_one_barrier_in_the_first_puzzle_misses_par_and_gets_no_praise(reader):
    reader.open("book/puzzles")
    panel = reader.panel("missing_flag")
    type_below(panel, 6, "pipe_barrier(ALL)")
    expect(panel.locator(".lab-reading")).to_contain_text("Correct, but slow")
    expect(panel).to_contain_text("Line 7 stops the whole core")
    expect(panel).not_to_contain_text("Why it works")


def test_an_answer_that_depends_on_timing_fails_and_is_marked(reader):
    answer = Path(__file__).parents[1] / "races/ambiguous_answers/hand_over.txt"
    reader.open("book/puzzles")
    panel = reader.panel("hand_over")
    moves.fill(panel, answer.read_text(encoding="utf-8"))
    expect(panel.locator(".lab-reading")).to_contain_text("timing decides which set")
    expect(panel.locator(".lab-editor em")).to_have_count(2)


def test_an_error_takes_the_verdict_away_and_leaves_the_hints(reader):
    reader.open("book/puzzles")
    panel = reader.panel("missing_flag")
    solve_the_first(panel)
    type_below(panel, 4, "set_flag(")
    expect(panel.locator(".lab-reading")).to_have_attribute("data-verdict", "wrong")
    expect(panel).not_to_contain_text("Why it works")
    panel.get_by_role("button", name="Hint 1 of 3").click()
    expect(panel).to_contain_text("Hint 1:")


def test_on_a_phone_each_lines_tag_is_whole(reader):
    page = reader.open("book/puzzles")
    page.set_viewport_size({"width": 375, "height": 700})
    reader.panel("lucky_loop").get_by_label("V vector").press("Home")
    expect(reader.panel("lucky_loop").locator(".lab-line em").first).to_be_visible()
    clipped = """tags => tags.filter(tag =>
        tag.getBoundingClientRect().right > tag.parentElement.getBoundingClientRect().right
        || tag.scrollWidth > tag.clientWidth
    ).map(tag => tag.textContent)"""
    tags = page.locator(".lab-line em")
    assert tags.count() > 20
    assert tags.evaluate_all(clipped) == []
    moves.editor(reader.panel("refill"))
    expect(reader.panel("refill").locator(".cm-line em").first).to_be_visible()
    assert tags.evaluate_all(clipped) == []


def press(panel, label):
    """Press a button, and wait for the frame that it leads to."""
    button = panel.get_by_role("button", name=label)
    expect(button).to_have_attribute("aria-disabled", "false")
    sets = button.get_attribute("data-sets")
    button.press("Enter")
    expect(panel.locator(f".lab-actions button[data-sets='{sets}']")).to_have_count(0)


def schedule_the_first(panel):
    expect(panel).to_contain_text("Press Step MTE2")
    expect(panel.get_by_role("button", name="Step V")).to_have_attribute("aria-disabled", "true")
    press(panel, "Step MTE2")
    press(panel, "Land tile 0 → x")
    expect(panel.locator(".lab-picture")).to_contain_text("holds tile 0")
    press(panel, "Undo")
    expect(panel.locator(".lab-picture")).not_to_contain_text("holds tile 0")
    for label in ["Land tile 0 → x", "Step MTE2", "Step V", "Step V", "Step V"]:
        press(panel, label)
    expect(panel.locator(".lab-reading")).to_contain_text("Solved. Line 7 has read junk from y")


def watch_show_me(panel):
    play = panel.locator(".lab-player")
    expect(play).to_be_hidden()
    panel.get_by_role("button", name="Show me").click()
    expect(panel.locator(".lab-reading")).to_contain_text("Finding 1 of 1")
    play.get_by_role("button").first.click()
    expect(panel.locator(".lab-reading")).to_contain_text("line 2")
    panel.get_by_role("button", name="To the end").click()
    expect(panel.locator(".lab-reading")).to_contain_text("This is the RAW race")
    type_below(panel, 4, "pass")
    expect(panel.locator(".lab-reading")).to_contain_text("Not yet")
    expect(play).to_be_hidden()


def test_the_first_puzzle_is_won_by_buttons_and_stays_won(reader):
    page = reader.open("book/puzzles")
    schedule_the_first(reader.panel("first_move"))
    reader.reload()
    expect(page.locator(".lab-solved[data-done]")).to_have_attribute("data-solved", "first_move")


def test_show_me_plays_the_race_and_an_edit_closes_it(reader):
    reader.open("book/puzzles")
    watch_show_me(reader.panel("missing_flag"))


def test_the_scheduler_and_show_me_in_jupyterlab(student):
    student.run(
        "from labcore.races.puzzles import panels\ndisplay(panels.first_move, panels.missing_flag)"
    )
    schedule_the_first(student.panel("first_move"))
    watch_show_me(student.panel("missing_flag"))


def test_in_jupyterlab(student):
    page = student.run("from labcore.races.puzzles import panels\npanels.missing_flag")
    solve_the_first(student.panel("missing_flag"))
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")
    page.reload()
    student.run_all()
    expect(student.panel("missing_flag").locator(".lab-reading")).to_contain_text("Solved")


def test_the_playground_marks_lines_as_one_types(reader):
    reader.open("book/races")
    panel = reader.panel("playground")
    panel.get_by_role("button", name="One pipe").click()
    marks = panel.locator(".lab-editor em")
    expect(marks).to_have_text(["RAW with 3", "RAW with 2"])
    type_below(panel, 2, "pipe_barier(V)")
    expect(panel.locator(".lab-error")).to_contain_text("pipe_barrier")
    for key in ["ArrowLeft"] * 6 + ["r"]:
        moves.editor(panel).press(key)
    expect(panel.locator(".lab-reading")).to_contain_text("no data race and no deadlock")
    expect(marks).to_have_count(0)
