"""From the volume to a PDF, with its page numbers and bookmarks."""

import re
import tempfile
from pathlib import Path

from pypdf import PdfReader, PdfWriter
from pypdf.generic import Fit

from labcore.course import location, site
from labcore.course.editions.pdf import chromium
from labcore.course.editions.pdf.volume import Volume, assemble
from labcore.inputs import InputError

OLDEST_CHROMIUM = 131
"""An older one prints nothing in a page's margins, where its number goes."""

MOST_PRINTS = 4


def write_pdf(file: Path) -> int:
    """Write the whole book to this file, and return its number of pages."""
    if file.suffix.lower() != ".pdf" or file.is_dir():
        raise InputError(f"--pdf needs the name of a file that ends in .pdf, not {file}")
    if not file.parent.is_dir():
        raise InputError(f"{file} cannot be written: there is no folder {file.parent}")
    browser = chromium.program()
    # Work beside the file and rename, so that an older PDF is replaced only by a whole one.
    with tempfile.TemporaryDirectory(prefix="labcore-", dir=file.resolve().parent) as scratch:
        volume = assemble(location.course_root(), site.build())
        printed = _print_with_numbers(volume, browser, Path(scratch, "volume.html"))
        finished = Path(scratch, "finished.pdf")
        _with_bookmarks(printed, volume).write(finished)
        finished.replace(file)
    return len(printed.pages)


def _print_with_numbers(volume: Volume, browser: str, page: Path) -> PdfReader:
    """Only a print shows on which page a thing falls. So print until the numbers are all true."""
    links = volume.page.find_all("a", class_="page")
    for _ in range(MOST_PRINTS):
        page.write_text(str(volume.page), encoding="utf-8")
        printed = PdfReader(chromium.print_page(browser, page))
        _check_version(printed, browser)
        places = printed.named_destinations
        were_true = True
        for link in links:
            index = printed.get_destination_page_number(places[_name_of(str(link["href"]))])
            assert index is not None
            were_true &= link.string == str(index + 1)
            link.string = str(index + 1)
        if were_true:
            return printed
    raise InputError(f"the page numbers still moved after {MOST_PRINTS} prints")


def _name_of(target: str) -> str:
    """What the PDF calls the place that has this id."""
    return f"/{target.removeprefix('#')}"


def _check_version(printed: PdfReader, browser: str) -> None:
    version = re.search(r"Skia/PDF m(\d+)", str(printed.metadata))
    if version and int(version[1]) < OLDEST_CHROMIUM:
        raise InputError(
            f"{browser} is version {version[1]}, and page numbers need {OLDEST_CHROMIUM} or later"
        )


def _with_bookmarks(printed: PdfReader, volume: Volume) -> PdfWriter:
    writer = PdfWriter(clone_from=printed)
    writer.add_outline_item(title="Contents", page_number=1)
    places = printed.named_destinations
    chapter = None
    for title, target, is_a_chapter in volume.headings:
        place = places[_name_of(target)]
        index = printed.get_destination_page_number(place)
        bookmark = writer.add_outline_item(
            title=title,
            page_number=index,
            parent=None if is_a_chapter else chapter,
            fit=Fit.xyz(top=place.top),
            is_open=False,
        )
        if is_a_chapter:
            chapter = bookmark
    writer.page_mode = "/UseOutlines"
    return writer
