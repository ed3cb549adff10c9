"""Driving the book and JupyterLab in Chromium, for the tests and the benchmarks."""

import contextlib
import itertools
import os
import re
import shutil
import subprocess
import sys
import threading
import time
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect, sync_playwright

from labcore.course import site
from labcore.course.editions.pdf.chromium import PROGRAMS, SETTING

PATIENCE = int(os.environ.get("LABCORE_PATIENCE", 120_000))
"""Milliseconds. Nothing here is timed, so this only has to outlast a slow, busy machine."""
expect.set_options(timeout=PATIENCE)

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # blocks all but loopback
]


def chromium_path():
    return os.environ.get(SETTING) or next(filter(None, map(shutil.which, PROGRAMS)), None)


@contextlib.contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)
        yield browser
        browser.close()


@contextlib.contextmanager
def served(html):
    """Serve the folder above the site, so that the site is under a sub-path."""
    with site.server(html.parent, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{html.name}/"
        server.shutdown()


class Visitor:
    """A browser profile that writes down every script error and every outside request."""

    def __init__(self, browser, **options):
        options = {"viewport": {"width": 1280, "height": 900}, **options}
        self.context = browser.new_context(**options)
        self.context.set_default_timeout(PATIENCE)
        self.context.on("request", self._requested)
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.faults = []
        self.page = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.context.close()

    def _requested(self, request):
        address = urlsplit(request.url)
        if address.scheme in ("http", "https") and address.hostname != "127.0.0.1":
            self.faults.append(f"requested {request.url}")

    def panel(self, name):
        return self.page.locator(f'.lab-panel[data-panel="{name}"]')

    def leave(self):
        """Close the pages, forget what they saved, and fail if anything went wrong."""
        for page in self.context.pages:
            page.evaluate("() => { try { localStorage.clear() } catch {} }")
            page.close()
        faults, self.faults, self.page = self.faults, [], None
        assert not faults, "\n".join(faults)


class Reader(Visitor):
    """A visitor to the built book at `base`."""

    base = ""

    def __init__(self, browser, **options):
        super().__init__(browser, **options)
        self.context.on("console", self._logged)

    def _logged(self, message):
        if message.type == "error" and not message.location["url"].endswith("favicon.ico"):
            self.faults.append(f"{message.text} ({message.location['url']})")

    def open(self, name, *, live=True):
        """Go to a page such as "book/stream", and wait until its panels are live."""
        self.page = self.page or self.context.new_page()
        self.page.goto(f"{self.base}{name}.html")
        if live:
            self.wait_until_live()
        return self.page

    def wait_until_live(self):
        starting = '.lab-panel:is([data-state="static"], [data-state="loading"])'
        expect(self.page.locator(starting)).to_have_count(0)
        expect(self.page.locator(".lab-served:not(.lab-drawn)")).to_have_count(0)

    def reload(self):
        self.page.reload()
        self.wait_until_live()


class Jupyter(NamedTuple):
    address: str
    token: str
    folder: Path


@contextlib.contextmanager
def jupyterlab(home):
    """Run `labcore lab`, with its settings and its copies of the labs under `home`."""
    (home / "jupyter_server_config.py").write_text(
        "c.ServerApp.ip = '127.0.0.1'\n"
        "c.ServerApp.open_browser = c.LabApp.open_browser = False\n"
        "c.LabApp.expose_app_in_browser = True\n"
        "c.LabApp.news_url = None\n"
        "c.LabApp.extension_manager = 'readonly'\n"
        "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
    )
    for plugin, settings in [
        ("notebook-extension/tracker", '{"windowingMode": "none"}'),  # draw the cells out of sight
        ("apputils-extension/notification", '{"fetchNews": "false"}'),
    ]:
        file = home / f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True)
        file.write_text(settings)
    places = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR"], str(home))
    log = home / "log.txt"
    with log.open("w") as output:
        command = [sys.executable, "-m", "labcore", "lab", home / "labs", "--solutions"]
        server = subprocess.Popen(command, env=os.environ | places, stdout=output, stderr=output)
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while not (found := re.search(r"(http://127.0.0.1:\d+)/lab\?token=(\w+)", log.read_text())):
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.2)
        yield Jupyter(found[1], found[2], home / "labs")
    finally:
        server.terminate()
        server.wait()


class Student(Visitor):
    """A visitor to JupyterLab."""

    numbers = itertools.count()

    def __init__(self, browser, server, **options):
        super().__init__(browser, **options)
        self.server = server

    def run(self, *cells):
        """Make a notebook of these cells, open it and run them all."""
        name = f"scratch-{next(self.numbers)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.server.folder / name)
        return self.open(name)

    def open(self, name, *, run=True):
        """Open a notebook, run all its cells, and wait for their panels."""
        address, token, _ = self.server
        page = self.page = self.context.new_page()
        page.goto(f"{address}/lab/workspaces/{next(self.numbers)}/tree/{name}?token={token}")
        if run:
            self.run_all()
        return page

    def run_all(self):
        page = self.page
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        page.wait_for_function(f"{kernel}?.status == 'idle'")
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator('[data-mime-type="application/vnd.jupyter.error"]')).to_have_count(0)
        assert not page.locator(".jp-OutputArea", has_text="Traceback").all_inner_texts()
        expect(
            page.locator(".jp-OutputArea-output:has(.lab-panel:not([data-state]))")
        ).to_have_count(0)

    def leave(self):
        if self.page:
            self.page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
        super().leave()
