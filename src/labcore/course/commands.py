"""The commands `book` and `lab`."""

import contextlib
import shutil
import threading
import webbrowser
from argparse import ArgumentParser, Namespace
from pathlib import Path

from labcore.command import Command, progress
from labcore.course import labs, site
from labcore.inputs import MEGABYTE, InputError, whole
from labcore.text import printable

USUAL_PORT = 8000
"""Browsers keep saved answers by port, so the book comes back to the same one when it can."""

LAB_CONNECTION = "labcore.course.lab_connection.UndelayedConnection"


def _book_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--port", type=int, metavar="N", help=f"serve here (default: {USUAL_PORT}, or a free one)")
    add("--no-open", action="store_true", help="do not open a browser")
    add("--out", type=Path, metavar="DIR", help="only build, and copy the site into DIR")
    add("--pdf", type=Path, metavar="FILE", help="only build, and write the book as one PDF")


def _book(args: Namespace) -> None:
    port = USUAL_PORT if args.port is None else whole("--port", args.port, least=0, most=65535)
    if args.pdf:
        _write_pdf(args.pdf)
        if not args.out:
            return
    with progress("Still building"):
        html = site.build()
    if args.out:
        if args.out.resolve() != html:
            shutil.copytree(html, args.out, dirs_exist_ok=True)
        print(f"The book is in {args.out}. Any web server can host that folder.")
        return
    try:
        server = site.server(html, port)
    except OSError as error:
        if args.port is not None:
            raise InputError(f"cannot serve on port {port}: {error.strerror}") from None
        server = site.server(html, 0)
    with server, contextlib.suppress(KeyboardInterrupt):
        address = f"http://127.0.0.1:{server.server_port}/"
        print(f"The book is at {address} (Ctrl+C stops it)", flush=True)
        if not args.no_open:
            # With no desktop this may start a text browser, which returns only when it is closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()


def _write_pdf(file: Path) -> None:
    from labcore.course.editions.pdf.printing import write_pdf  # slow to import

    with progress("Still making the PDF"):
        pages = write_pdf(file)
    print(f"The book is in {printable(str(file))}, on {pages} pages.")


def _lab_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default="my-labs", metavar="DIR", help="default: my-labs")
    add("--solutions", action="store_true", help="also copy the solved labs, into DIR/solutions")
    add("--no-start", action="store_true", help="only copy; do not start JupyterLab")


def _lab(args: Namespace) -> None:
    for copy, is_new in labs.hand_out(args.folder, solutions=args.solutions).items():
        print(f"{'Copied' if is_new else 'Kept your'} {printable(str(copy))}", flush=True)
    if args.no_start:
        return
    from jupyterlab.labapp import LabApp  # slow to import, and `--help` does not need it

    LabApp.launch_instance(  # type: ignore[no-untyped-call]
        [
            f"--ServerApp.root_dir={args.folder.resolve()}",
            "--ServerApp.allow_root=True",  # as in most containers
            f"--ServerApp.kernel_websocket_connection_class={LAB_CONNECTION}",
            # A panel's upload travels as one message, and the default stops at 10 MB.
            f"--ServerApp.tornado_settings={{'websocket_max_message_size': {600 * MEGABYTE}}}",
        ]
    )


book = Command(
    "build the book if it is stale, serve it on this machine and open it",
    "labcore book --port 8080 --no-open",
    _book_arguments,
    _book,
    analysis=False,
)
lab = Command(
    "copy the labs, never over a file that is there, and start JupyterLab",
    "labcore lab my-labs --solutions",
    _lab_arguments,
    _lab,
    analysis=False,
)
