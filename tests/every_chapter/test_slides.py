"""A chapter's decks say what its models give, and follow its class plans."""

import pytest

from labcore.course import claims
from labcore.course.editions.built import parsed
from labcore.course.editions.slides.decks import decks_in
from labcore.course.editions.slides.plans import MORE, read_plan
from labcore.course.location import course_root
from tests import chapters, corpus


@pytest.fixture
def decks(chapter):
    return [deck for deck in decks_in(course_root()) if deck.plan == f"docs/labs/{chapter}"]


def plan_of(deck):
    return read_plan(course_root() / f"{deck.plan}.md", deck.heading)


def test_the_slides_numbers_are_true(decks):
    names = corpus.NAMES if corpus.is_present() else None
    faults = [fault for deck in decks for fault in claims.check(deck.path, names)]
    assert not faults, "\n".join(map(str, faults))


def test_each_class_has_one_deck(chapter, decks):
    plans = (course_root() / f"docs/labs/{chapter}.md").read_text(encoding="utf-8")
    classes = [section for section in plans.split("\n## ") if "| Minutes | Show | Ask |" in section]
    assert len(decks) == len(classes) > 0
    for section in classes:
        assert sum(section.startswith(deck.heading) for deck in decks) == 1


def test_a_deck_goes_through_its_plans_minutes_in_order(decks):
    for deck in decks:
        title_slide, *others = deck.slides
        minutes = dict.fromkeys(slide.minutes for slide in others if slide.minutes != MORE)
        assert title_slide.minutes == ""
        assert list(minutes) == list(plan_of(deck).rows), deck.path.name


def test_each_preset_that_the_plan_names_has_a_slide_in_those_minutes(chapter, decks):
    presets = {name for panel in chapters.panels(chapter) for name in panel.presets}
    for deck in decks:
        for minutes, rows in plan_of(deck).rows.items():
            bold = {each.get_text() for row in rows for each in parsed(row.show).select("strong")}
            slides = [slide for slide in deck.slides if slide.minutes == minutes and slide.panel]
            shown = {slide.panel.options.get("preset") for slide in slides}
            assert bold & presets <= shown, f"{deck.path.name}, minutes {minutes}"
