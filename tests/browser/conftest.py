"""One built book for all the browser tests, and one Chromium and JupyterLab for each process."""

import os

import pytest
from filelock import FileLock

from labcore.course import site
from labcore.course.location import course_root
from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if not driver.chromium_path():
        advice = "install Chromium or Chrome, or set LABCORE_CHROMIUM to its path"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"no browser: {advice}")
    with driver.chromium() as running:
        yield running


@pytest.fixture(scope="session")
def book(browser):
    """The address of the built book, served under a sub-path."""
    with FileLock(course_root() / "_build" / "tests.lock"):  # the first process builds it
        html = site.build()
    with driver.served(html) as address:
        yield address


@pytest.fixture(scope="session")
def returning(browser, book):
    """A reader who has been here before, so that Python starts from its snapshot."""
    with driver.Reader(browser) as reader:
        reader.base = book
        assert reader.open("book/index").evaluate("labcorePython.snapshot") == {}
        restored = reader.page.evaluate("labcorePython.replaceWorker('restore')")
        assert restored == {}  # or every test would quietly wait for a start from nothing
        reader.leave()
        yield reader


@pytest.fixture
def reader(returning):
    """A reader with nothing saved. Script errors and outside requests fail the test."""
    yield returning
    returning.leave()


@pytest.fixture(scope="session")
def jupyter(browser, tmp_path_factory):
    """JupyterLab, as `labcore lab` starts it."""
    with driver.jupyterlab(tmp_path_factory.mktemp("lab")) as server:
        yield server


@pytest.fixture
def student(browser, jupyter):
    """Someone in JupyterLab: `student.run(*cells)` runs a new notebook."""
    with driver.Student(browser, jupyter) as student:
        yield student
        student.leave()
