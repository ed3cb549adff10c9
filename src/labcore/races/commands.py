"""The commands `races` and `puzzle`."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace

from labcore.command import Command, Plot, Report, progress
from labcore.inputs import InputError, name_of, read_text
from labcore.panel import Frame, Table
from labcore.races.checker import report
from labcore.races.checker.findings import Findings
from labcore.races.language.syntax import MAX_TEXT
from labcore.races.model.machine import DEPTH, KernelError
from labcore.races.sweep import Sweep
from labcore.races.views import CHARTS
from labcore.text import counted, printable


def _constant(text: str) -> tuple[str, int | range]:
    """The name and the numbers in an argument such as TRIPS=8, BASE=0x100 or TRIPS=0..8."""
    name, _, value = text.partition("=")
    first, dots, last = value.partition("..")
    try:
        low = int(first, base=0)
        high = int(last, base=0) if dots else low
    except ValueError:
        raise ArgumentTypeError(
            f"{text!r:.60} is not a name and a whole number, such as TRIPS=8, "
            "or a range, such as TRIPS=0..8"
        ) from None
    if high < low:
        raise ArgumentTypeError(f"the range in {text!r:.60} is empty; put the smaller number first")
    return name.strip(), range(low, high + 1) if dots else low


def _arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a kernel, in the language of docs/races.md")
    parser.add_argument(
        "--set",
        type=_constant,
        action="append",
        default=[],
        metavar="NAME=N",
        help="replace a number that the kernel assigns at its top level; with NAME=0..8, "
        "check each number from 0 to 8",
    )
    parser.add_argument(
        "--depth",
        type=int,
        default=DEPTH,
        metavar="N",
        help=f"two accesses more than N memory instructions apart on a pipe are ordered ({DEPTH})",
    )
    parser.add_argument(
        "--all", action="store_true", help=f"explain every race, not just {report.IN_FULL}"
    )


def _races(args: Namespace) -> Report:
    name = printable(name_of(args.file))
    kernel = read_text(args.file, MAX_TEXT)
    if not kernel.strip():  # an empty file has no race, and must not pass for a correct kernel
        raise InputError(f"{name}: the file is empty")
    with progress(f"Checking {name}"):
        sweep = _sweep(name, kernel, dict(args.set), args.depth)
    findings = sweep.worst
    most_explained = None if args.all else report.IN_FULL

    def data() -> dict[str, object]:
        # Only --json needs this module, so the command starts more quickly without it.
        from labcore.races.views.findings_json import findings_json

        return findings_json(sweep)

    return Report(
        text=[] if args.json else _text(sweep, name, most_explained),
        data=data,
        plot=Plot(f"{CHARTS}:kernel", lambda: _plot_frame(findings)),
        findings=not findings.clean,
    )


def _sweep(name: str, kernel: str, values: dict[str, int | range], depth: int) -> Sweep:
    try:
        return Sweep(kernel, values, depth)
    except KernelError as error:
        separator = ", " if error.line else ": "
        raise InputError(f"{name}{separator}{printable(str(error))}") from None


def _text(sweep: Sweep, name: str, most_explained: int | None) -> list[str | Table]:
    """With a range, each size gets a row, and only the first that goes wrong gets a report."""
    in_full = report.report(sweep.worst, name, most_explained)
    if not sweep.has_ranges:
        return [in_full]
    rows = [(printable(size.name), size.summary) for size in sweep.sizes]
    text: list[str | Table] = [Table("Each size", ["With", "Findings"], rows, left=[0, 1])]
    if not sweep.worst.clean or sweep.worst.warnings:
        text += [f"With {printable(sweep.worst_size.name)}:", in_full]
    wrong = len([size for size in sweep.sizes if not size.clean])
    sizes = counted(len(sweep.sizes), "size")
    return [*text, f"{sizes} checked, and {wrong or 'none'} went wrong."]


def _plot_frame(findings: Findings) -> Frame:
    # Only --plot needs this module, so the command starts more quickly without it.
    from labcore.races.views import plot_rows

    return plot_rows.frame(findings)


races = Command(
    summary="find the races and deadlocks in a kernel",
    example="labcore races kernel.py --set TRIPS=0..8",
    arguments=_arguments,
    run=_races,
)


def __getattr__(name: str) -> Command:
    """Python calls this for a name that the module lacks.

    So `puzzle` is loaded only when it is asked for, and `races` starts quickly.
    """
    if name != "puzzle":
        raise AttributeError(name)
    from labcore.races.puzzles.commands import puzzle

    return puzzle
