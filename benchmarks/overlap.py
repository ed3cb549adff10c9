"""Chapter 8: what `labcore ranks` costs, and how that grows with the number of ranks."""

import gzip
import json
from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.processes import Comparison, compare, labcore, script
from benchmarks.table import Row
from labcore.overlap import samples
from tests import corpus

HTA = """
import sys
from hta.trace_analysis import TraceAnalysis
analysis = TraceAnalysis(trace_dir=sys.argv[1])
analysis.get_temporal_breakdown(visualize=False)
analysis.get_comm_comp_overlap(visualize=False)
"""


def ranks(bench: Bench) -> list[Row]:
    bench = replace(bench, other=None)  # version 0.1 has no such command
    few = bench.scaled(32)
    many = 8 * few
    one, some, all_of_them = (
        labcore(f"`ranks`, {label}", "ranks", _job(bench, count), "--json")
        for count, label in [(1, "one rank"), (few, f"{few} ranks"), (many, f"{many} ranks")]
    )
    comparisons = [Comparison(all_of_them, some), Comparison(all_of_them, one)]
    if corpus.is_present() and bench.hta_python:
        folder = corpus.FOLDER / "ranks"
        ours = labcore("`ranks`, a real step of eight GPUs", "ranks", folder, "--json")
        theirs = script("Holistic Trace Analysis: its breakdown and overlap", HTA, folder)
        comparisons.insert(0, Comparison(ours, theirs._replace(python=str(bench.hta_python))))
    return compare(bench, comparisons)


def _job(bench: Bench, count: int) -> Path:
    """A folder with so many ranks. They repeat the eight of the real step, if that is present."""
    if corpus.is_present():
        files = sorted((corpus.FOLDER / "ranks").iterdir())
        originals = [gzip.decompress(file.read_bytes()) for file in files]
    else:
        originals = [file.data for file in samples.slow_gpu()]
    documents = [json.loads(original) for original in originals[:count]]
    folder = bench.folder / f"job-of-{count}"
    folder.mkdir()
    for rank in range(count):
        identity = {"distributedInfo": {"rank": rank, "world_size": count}}
        text = json.dumps(documents[rank % len(documents)] | identity)
        (folder / f"rank{rank}.json.gz").write_bytes(gzip.compress(text.encode(), compresslevel=1))
    return folder
