"""A deck as one page of the built book, on reveal.js."""

import shutil
from html import escape
from pathlib import Path

from labcore.course.editions.built import built_page, one
from labcore.course.editions.slides.content import Content
from labcore.course.editions.slides.decks import FOLDER, Deck, Slide, decks_in
from labcore.course.editions.slides.plans import ClassPlan, read_plan, seconds_in
from labcore.course.nodejs import npm
from labcore.inputs import InputError

REVEAL = {
    "reveal.css": "dist/reveal.css",
    "reveal.js": "dist/reveal.js",
    "notes.js": "dist/plugin/notes.js",
    "reveal.js-LICENSE.txt": "LICENSE",
}

# What a chapter's page loads for its panels and listings. A deck is as deep in the site as it is.
FROM_THE_CHAPTER = """
    script[src$="/python.js"], script[src$="/start.js"],
    link[href*="/panel.css"], link[href*="/pygments.css"]
"""

PAGE = """<!doctype html>
<html lang="en" data-theme="light">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} (slides)</title>
<link rel="icon" href="data:,">
{from_the_chapter}
<link rel="stylesheet" href="static/reveal.css">
<link rel="stylesheet" href="static/slides.css">
</head>
<body>
<main class="reveal"><div class="slides">
{slides}
</div></main>
<script src="static/reveal.js"></script>
<script src="static/notes.js"></script>
<script src="static/slides.js"></script>
</body>
</html>
"""

TITLE_FOOTER = """<footer>
<a href="../{chapter}.html">Read the chapter</a> <a href="../{plan}.html">The class plan</a>
<span><kbd>→</kbd> next</span> <span><kbd>S</kbd> speaker's notes</span>
<span><kbd>F</kbd> full screen</span></footer>"""


def write_decks(root: Path, site: Path) -> None:
    """Put the decks of the course at `root` into its built site, whose chapters must be there."""
    shutil.rmtree(site / FOLDER, ignore_errors=True)
    static = site / FOLDER / "static"
    static.mkdir(parents=True)
    for name, path in REVEAL.items():
        shutil.copyfile(npm.node_modules() / "reveal.js" / path, static / name)
    for name in ("slides.css", "slides.js"):
        shutil.copyfile(Path(__file__).with_name(name), static / name)
    for deck in decks_in(root):
        try:
            html = _deck(deck, root, site)
        except InputError as error:
            raise InputError(f"{deck.path.relative_to(root).as_posix()}: {error}") from None
        (site / deck.page).write_text(html, encoding="utf-8")


def _deck(deck: Deck, root: Path, site: Path) -> str:
    chapter = built_page(site, deck.chapter)
    plan = read_plan(root / f"{deck.plan}.md", deck.heading)
    content = Content(chapter)
    needed = one(chapter, "head").select(FROM_THE_CHAPTER)
    return PAGE.format(
        title=escape(deck.slides[0].title),
        from_the_chapter="\n".join(map(str, needed)),
        slides="\n".join(_slide(slide, deck, plan, content) for slide in deck.slides),
    )


def _slide(slide: Slide, deck: Deck, plan: ClassPlan, content: Content) -> str:
    shown = content.html(slide.tokens)
    if slide.panel:
        notes = plan.notes(slide.minutes, preset=slide.panel.options.get("preset", ""))
        notes += content.answer_to(slide.panel.name)
    else:
        notes = plan.notes(slide.minutes)
    if slide is deck.slides[0]:
        shown += TITLE_FOOTER.format(chapter=deck.chapter, plan=deck.plan)
    return (
        f'<section data-timing="{_seconds_for(slide, deck, plan)}">'
        f'<div class="slide">{shown}</div><aside class="notes">{notes}</aside></section>'
    )


def _seconds_for(slide: Slide, deck: Deck, plan: ClassPlan) -> int:
    """Its share of its minutes. From these, the speaker's view says if the class is on time."""
    if slide.minutes not in plan.rows:
        return 0
    sharing = [other for other in deck.slides if other.minutes == slide.minutes]
    return seconds_in(slide.minutes) // len(sharing)
