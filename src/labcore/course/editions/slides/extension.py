"""The Sphinx extension that builds the decks, and links to each from its class plan."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.errors import ExtensionError

from labcore.course.editions.slides.decks import Deck, decks_in
from labcore.course.editions.slides.page import write_decks
from labcore.inputs import InputError


def setup(app: Sphinx) -> dict[str, Any]:
    """Sphinx's entry point."""
    decks = decks_in(Path(app.srcdir))
    # A plan is written again in every build, since its decks may have come or gone.
    app.connect("env-updated", lambda *_: [deck.plan for deck in decks])
    app.connect("doctree-resolved", lambda _app, page, name: _link_to(decks, page, name))
    app.connect("build-finished", _write)
    return {"parallel_read_safe": True, "parallel_write_safe": True}


def _link_to(decks: list[Deck], page: nodes.document, name: str) -> None:
    for section in page.findall(nodes.section):
        for deck in decks:
            if deck.plan == name and section[0].astext().startswith(deck.heading):
                address = "../" * name.count("/") + deck.page
                link = nodes.reference("", "Open the slides for this class", refuri=address)
                line = nodes.paragraph("", "", nodes.strong("", "", link))
                line += nodes.Text(". Press S there to see this plan as speaker's notes.")
                section.insert(1, line)


def _write(app: Sphinx, error: Exception | None) -> None:
    if error is None and app.builder.format == "html":
        try:
            write_decks(Path(app.srcdir), Path(app.outdir))
        except InputError as fault:
            raise ExtensionError(str(fault)) from None
