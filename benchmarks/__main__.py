"""Run the benchmarks. Every figure is a ratio to a baseline that is measured in the same run."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import (
    build,
    causality,
    latency,
    marking,
    offsets,
    overlap,
    paint,
    races,
    records,
    stream,
    table,
    visit,
)
from benchmarks.bench import OURS, Bench, Checkout

COMMANDS = {
    "simulate": stream.simulate,
    "trace": stream.trace,
    "tails": latency.tails,
    "order": causality.order,
    "races": races.races,
    "offsets": offsets.offsets,
    "records": records.records,
    "assign": marking.assign,
    "ranks": overlap.ranks,
}
BOOK = {"paint": paint.paint, "visit": visit.visit, "rebuild": build.rebuild}
BENCHMARKS = COMMANDS | BOOK
GROUPS = {"commands": COMMANDS, "book": BOOK}

PAGE = OURS.root / "docs" / "benchmarks.md"


def main(argv: list[str] | None = None) -> None:
    options = _parse(argv)
    names = []
    for name in options.only or BENCHMARKS:
        names += GROUPS.get(name, [name])
    other = Checkout(options.against) if options.against else None

    rows = []
    print(f"{table.machine()}\n\n{table.heading(with_other=other is not None)}", flush=True)
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            Path(folder), other, scale=options.scale, rounds=options.rounds, hta_python=options.hta
        )
        for name in names:
            for row in BENCHMARKS[name](bench):
                print(table.line(row, with_other=other is not None), flush=True)
                rows.append(row)
    if options.write:
        table.write(rows, PAGE)


def _parse(argv: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    names = [*BENCHMARKS, *GROUPS]
    parser.add_argument(
        "--only", nargs="+", choices=names, metavar="NAME", help=f"any of: {', '.join(names)}"
    )
    parser.add_argument(
        "--against",
        type=lambda folder: Path(folder).resolve(),
        metavar="DIR",
        help="also run each workload on this checkout, in turns, and divide by its figures",
    )
    parser.add_argument("--write", action="store_true", help="put the table in docs/benchmarks.md")
    parser.add_argument(
        "--rounds", type=int, default=Bench.rounds, metavar="N", help="default: %(default)s"
    )
    parser.add_argument(
        "--scale", type=float, default=1, metavar="SHARE", help="0.01 to 1: shrink the inputs"
    )
    parser.add_argument(
        "--hta",
        type=lambda path: Path(path).absolute(),  # resolving its link would leave its environment
        metavar="PYTHON",
        help="also time Holistic Trace Analysis, which this Python has installed",
    )
    options = parser.parse_args(argv)

    # Python would fall back on the installed `labcore`, and compare that with itself.
    if options.against and not (options.against / "src/labcore/__init__.py").exists():
        parser.error(f"{options.against} is not a checkout: it has no src/labcore")
    if options.against == OURS.root:
        parser.error("--against names this checkout; to see the noise, name a copy of it")
    if options.hta and not options.hta.is_file():
        parser.error(f"--hta takes the path of a Python, and {options.hta} is not a file")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    if not 0.01 <= options.scale <= 1:
        parser.error("--scale must be from 0.01 to 1")
    if options.write and (options.only or options.scale != 1):
        parser.error("--write records one whole run, so it cannot go with --only or --scale")
    return options


if __name__ == "__main__":
    main()
