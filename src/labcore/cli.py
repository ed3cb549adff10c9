"""The `labcore` command line."""

import gc
import io
import json
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from labcore.chapters import CHAPTERS
from labcore.command import Command, Report, progress
from labcore.inputs import InputError
from labcore.panel.definition import find
from labcore.text import printable, printable_lines

DONE = 0
FINDINGS = 1  # such as a race
BAD_INPUT = 2
INTERRUPTED = 130  # as shells report Ctrl+C


def _command_addresses() -> dict[str, str]:
    """Where each command is defined. It is imported only when it is needed."""
    addresses = {name: f"labcore.course.commands:{name}" for name in ("book", "lab")}
    for name in ("problems", "exam", "assign", "grade"):
        addresses[name] = f"labcore.marking.commands:{name}"
    for chapter in CHAPTERS:
        for name in chapter.commands:
            addresses[name] = f"labcore.{chapter.name}.commands:{name}"
    return addresses


COMMANDS = _command_addresses()


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command. The status is 0, 1 for findings, or 2 for bad input."""
    is_whole_process = argv is None
    if argv is None:
        argv = sys.argv[1:]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    names_a_command = len(argv) > 0 and argv[0] in COMMANDS
    parser = _parser([argv[0]] if names_a_command else list(COMMANDS))
    args = parser.parse_args(argv or ["--help"])
    try:
        return _run(find(COMMANDS[args.command]), args)
    except InputError as error:
        return _refuse(args.command, str(error))
    except MemoryError:
        return _refuse(args.command, "there is not enough memory for this input")
    except BrokenPipeError:
        _stop_printing()
        return DONE
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        return _refuse(args.command, f"{place}{error.strerror}")
    except KeyboardInterrupt:
        return INTERRUPTED
    finally:
        if is_whole_process:
            gc.freeze()  # or Python would walk the analysis's objects once more on its way out
        gc.enable()


def _run(command: Command, args: Namespace) -> int:
    if command.analysis:
        gc.disable()  # an analysis makes many small objects and no cycles, and then exits
    report = command.run(args)
    if report is None:
        return DONE
    if args.plot:
        _save(report, args.plot)
    if args.json:
        output = json.dumps(report.data(), allow_nan=False)
    else:
        output = printable_lines(str(report))
    try:
        print(output, flush=True)
    except BrokenPipeError:
        _stop_printing()
    return FINDINGS if report.findings else DONE


def _refuse(command: str, message: str) -> int:
    print(f"labcore {command}: {printable_lines(message)}", file=sys.stderr)
    return BAD_INPUT


def _stop_printing() -> None:
    """Nobody is reading, as after `labcore … | head`. Python would try again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # it may quote a file's name


def _parser(names: Sequence[str]) -> ArgumentParser:
    parser = _Parser(
        prog="labcore",
        description="Queues, Clocks and Races: the book, its labs, and the tools behind them.",
        epilog="example: labcore book",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in names:
        command: Command = find(COMMANDS[name])
        subparser = commands.add_parser(
            name,
            help=command.summary,
            description=f"{command.summary[0].upper()}{command.summary[1:]}.",
            epilog=f"example:\n  {command.example}",
            formatter_class=RawDescriptionHelpFormatter,
        )
        command.arguments(subparser)
        if command.analysis:
            subparser.add_argument("--json", action="store_true", help="print one JSON object")
            subparser.add_argument(
                "--plot", type=_picture, metavar="FILE", help="save a .png, .svg or .html picture"
            )
    return parser


def _picture(text: str) -> Path:
    if Path(text).suffix.lower() not in (".png", ".svg", ".html"):
        raise ArgumentTypeError(f"{text!r} must end in .png, .svg or .html")
    return Path(text)


def _save(report: Report, path: Path) -> None:
    if _memory_is_capped() and not _renderer_starts():
        raise InputError(
            "--plot cannot start under this memory cap, because its JavaScript engine reserves "
            "many gigabytes of address space. Lift the cap (ulimit -v), or leave out --plot"
        )
    from labcore.panel import render  # Altair takes a second to import, so only --plot pays

    with progress(f"Drawing {printable(str(path))}"):
        try:
            render.save(report.plot.chart, report.plot.frame(), path)
        except OSError as error:  # a full disk names no file
            raise InputError(f"{path}: {error.strerror}") from None


def _memory_is_capped() -> bool:
    if sys.platform == "win32":
        return False
    import resource  # Windows has no such module

    caps = [resource.getrlimit(kind) for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return any(soft != resource.RLIM_INFINITY for soft, _hard in caps)


def _renderer_starts() -> bool:
    """Try it in another process, because a renderer that cannot start ends its whole process."""
    import subprocess  # here, so that a command without --plot starts sooner

    trial = "import altair, vl_convert; vl_convert.vega_to_svg({})"
    return subprocess.run([sys.executable, "-c", trial], capture_output=True).returncode == 0
