"""All the book's pages as one page of HTML, ready to print."""

import json
import posixpath
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from bs4 import BeautifulSoup, Tag

from labcore.course.editions.built import built_page, one, parsed
from labcore.course.editions.pdf.answers import BACK, Answers, page_of
from labcore.course.editions.pdf.panels import on_paper
from labcore.panel.pictures import web_file

STILLS = "book/stills.yml"
"""The values at which a panel is printed, where those are not its start."""

FOLDED_ANSWERS = {"Answer": "Your turn", "Answers": "Exercises"}
"""The titles of the folded boxes that hold answers, and what each box answers."""

THE_LAB = """
<p><b>This chapter has a lab.</b> Open it on the book's web site, or run <code>labcore lab</code>.
</p>"""

ON_PAPER = f"""
<div class="admonition"><p class="admonition-title">This is the printed edition</p>
<p>On the web, the panels move and the code runs. Here each panel is a still picture, with its
settings above it. Where the text asks you to press a button, look under the picture: there you can
read what the panel would say. To use the panels yourself, open the book's web site, or run
<code>labcore book</code>.</p>
<p>A prediction always ends its page, because the next page gives it away. The answers to the
predictions, problems and puzzles begin on page {page_of(BACK)}</p></div>
"""


class Heading(NamedTuple):
    """A line of the contents, and a bookmark."""

    title: str
    target: str  # its section's id
    is_a_chapter: bool


class Volume(NamedTuple):
    title: str
    page: BeautifulSoup
    headings: list[Heading]


def assemble(root: Path, site: Path) -> Volume:
    """The book whose sources are at `root`, from its built site."""
    config, toc, stills = (_read_yaml(root / name) for name in ("_config.yml", "_toc.yml", STILLS))
    answers = Answers()
    articles = []
    for name in [toc["root"], *_pages_under(toc["parts"])]:
        article = _article(site, name)
        answers.chapter = one(article, "h1").get_text()
        _make_still(article, stills.get(name, {}), answers)
        articles.append(article)
    preface_title = one(articles[0], "h1")
    preface_title.string = "Preface"
    preface_title.insert_after(parsed(ON_PAPER))
    articles.append(one(parsed(f"<article>{answers.html()}</article>"), "article"))

    headings = [heading for article in articles for heading in _headings_in(article)]
    title, author = escape(config["title"]), escape(config["author"])
    page = parsed(
        f'<!doctype html><html lang="en" data-theme="light"><meta charset="utf-8">'
        f"<title>{title}</title><style>{_styles(site, articles)}</style>"
        f"<body><header><p>{title}</p><p>Time and order in accelerators</p><p>by {author}</p>"
        f"</header>{_contents(headings)}</body></html>"
    )
    one(page, "body").extend(articles)
    return Volume(config["title"], page, headings)


def _read_yaml(path: Path) -> Any:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def _pages_under(entries: list[dict[str, Any]]) -> Iterator[str]:
    """The pages of the book among these entries of `_toc.yml`. The manual is left out."""
    for entry in entries:
        if entry.get("file", "").startswith("book/"):
            yield entry["file"]
        yield from _pages_under(entry.get("chapters", []) + entry.get("sections", []))


def _article(site: Path, name: str) -> Tag:
    """One page's own text, with ids that no other page has, and links that work in the volume."""
    article = one(built_page(site, name), "article").extract()
    article.attrs = {"id": _id_for(name)}
    for unwanted in article.select(":scope > script, .headerlink"):
        unwanted.decompose()
    for invitation in article.select(".admonition.tip:has(a.lab-link)"):
        invitation.replace_with(parsed(THE_LAB))
    for element in article.find_all(id=True):
        element["id"] = _id_for(name, str(element["id"]))
    for link in article.find_all("a", href=True):
        _redirect(link, name)
    return article


def _id_for(page: str, anchor: str = "") -> str:
    return f"{posixpath.basename(page)}-{anchor}"


def _redirect(link: Tag, page: str) -> None:
    """A link to what is not in the volume becomes words that say where that is."""
    address = str(link["href"])
    if address.startswith(("http:", "https:")):
        return
    file, _, anchor = address.partition("#")
    path = posixpath.normpath(posixpath.join(posixpath.dirname(page), file)) if file else page
    if path.startswith("book/"):
        link["href"] = f"#{_id_for(path.removesuffix('.html'), anchor)}"
        return
    if path.startswith("docs/"):
        link.append(f" ({path.removesuffix('.html')}.md)")
    elif path.startswith("_downloads/"):
        link.string = f"{link.get_text()} (book/scripts/{posixpath.basename(path)})"
    link.unwrap()


def _make_still(article: Tag, stills: dict[str, dict[str, Any]], answers: Answers) -> None:
    """Replace each panel with its still, and move each folded answer to the back."""
    for element in article.select(".lab-panel, .admonition.dropdown"):
        if element.has_attr("data-panel"):
            values = stills.get(str(element["data-panel"]), {})
            element.replace_with(parsed(on_paper(element, values, answers)))
        elif one(element, ".admonition-title").get_text() in FOLDED_ANSWERS:
            question = FOLDED_ANSWERS[one(element, ".admonition-title").extract().get_text()]
            element.replace_with(parsed(answers.add(question, element.decode_contents())))


def _headings_in(article: Tag) -> Iterator[Heading]:
    for heading in article.select("section > :is(h1, h2)"):
        assert heading.parent is not None
        yield Heading(heading.get_text(), str(heading.parent["id"]), heading.name == "h1")


def _contents(headings: list[Heading]) -> str:
    lines = [
        f'<li class="{"chapter" if is_a_chapter else "section"}">'
        f'<a href="#{target}">{escape(title)}</a>{page_of(target)}</li>'
        for title, target, is_a_chapter in headings
    ]
    return f"<nav><h1>Contents</h1><ol>{''.join(lines)}</ol></nav>"


def _styles(site: Path, articles: list[Tag]) -> str:
    sheets = [
        (site / "_static" / "pygments.css").read_text(encoding="utf-8"),
        web_file("panel.css"),
        Path(__file__).with_name("paper.css").read_text(encoding="utf-8"),
    ]
    # Each chapter has a kind of page of its own, with the chapter's title at its head.
    for number, article in enumerate(articles, 1):
        title = json.dumps(one(article, "h1").get_text(), ensure_ascii=False)
        sheets.append(f"article:nth-of-type({number}) {{ page: chapter{number}; }}")
        sheets.append(f"@page chapter{number} {{ @top-right {{ content: {title}; }} }}")
    return "\n".join(sheets)
