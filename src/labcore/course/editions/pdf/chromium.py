"""Finding a Chromium on this computer, and having it print a page."""

import os
import shutil
import subprocess
from pathlib import Path

from labcore.inputs import InputError

SETTING = "LABCORE_CHROMIUM"
PROGRAMS = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
]
FLAGS = [
    "--headless",
    "--no-sandbox",  # a container has none to offer, and the page is our own, with no script
    "--no-first-run",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-pdf-header-footer",
]
LONGEST_PRINT = 600  # seconds


def program() -> str:
    """The browser that the setting names, or else the first that is installed."""
    named = os.environ.get(SETTING)
    for candidate in [named] if named else PROGRAMS:
        found = shutil.which(candidate)
        if found:
            return found
    if named:
        raise InputError(f"{SETTING} is {named!r}, which is not a program")
    raise InputError(
        f"making the PDF needs Chromium or Chrome. Install one, or set {SETTING} to its path"
    )


def print_page(browser: str, page: Path) -> Path:
    """Print an HTML file to a PDF beside it. The browser's profile goes there too."""
    pdf = page.with_suffix(".pdf")
    pdf.unlink(missing_ok=True)
    places = [f"--user-data-dir={page.with_name('profile')}", f"--print-to-pdf={pdf}"]
    try:
        done = subprocess.run(
            [browser, *FLAGS, *places, page.as_uri()],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=LONGEST_PRINT,
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"{browser} had not printed the book after {LONGEST_PRINT} s") from None
    if not pdf.exists():
        raise InputError(f"{browser} did not print the book. {done.stderr[-500:]}".strip())
    return pdf
