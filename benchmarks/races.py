"""Chapter 4: how `labcore races` grows on a double buffer and a ring, and how soon it refuses."""

from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.processes import Comparison, Job, compare, labcore, script
from benchmarks.table import Row

KERNEL = """\
# A correct double-buffered loop: 11 instructions a trip, 8 more a core.
CORES = 1
TRIPS = 9090
for c in range(CORES):
    with core(c):
        for b in range(2):
            set_flag(V, MTE2, b)
            set_flag(MTE3, V, b)
        for i in range(TRIPS):
            b = i % 2
            g = (c * TRIPS + i) * 256
            x = UB[b * 256 : b * 256 + 256]
            y = UB[512 + b * 256 : 768 + b * 256]
            wait_flag(V, MTE2, b)
            MTE2(read=GM[g : g + 256], write=x)
            set_flag(MTE2, V, b)
            wait_flag(MTE2, V, b)
            wait_flag(MTE3, V, b)
            V(read=x, write=y)
            set_flag(V, MTE2, b)
            set_flag(V, MTE3, b)
            wait_flag(V, MTE3, b)
            MTE3(read=y, write=GM[1073741824 + g : 1073741824 + g + 256])
            set_flag(MTE3, V, b)
        for b in range(2):
            wait_flag(V, MTE2, b)
            wait_flag(MTE3, V, b)
"""
INSTRUCTIONS_PER_TRIP = 11
PAIRS = "MTE2, V", "V, MTE2", "V, MTE3", "MTE3, V"

RING = """\
# A correct ring of four stages, with a producer and a consumer: 5 instructions a trip.
STAGES = 4
TRIPS = 20000
x = [SMEM[256 * s : 256 * s + 256] for s in range(STAGES)]
full = [mbarrier(1) for s in range(STAGES)]
empty = [mbarrier(1) for s in range(STAGES)]
with warp(0):
    for i in range(TRIPS):
        s = i % STAGES
        wait_parity(empty[s], (i // STAGES + 1) % 2)
        copy_async(read=GM[256 * i : 256 * i + 256], write=x[s], bar=full[s])
with warp(1):
    for i in range(TRIPS):
        s = i % STAGES
        wait_parity(full[s], i // STAGES % 2)
        compute(read=x[s])
        arrive(empty[s])
"""
INSTRUCTIONS_PER_RING_TRIP = 5

PLAINLY_TOO_LONG = {
    "a loop of 10¹² iterations": "for i in range(10**12): pipe_barrier(V)",
    "nested loops of fixed length": (
        "for i in range(10**5):\n for j in range(10**5): V(read=UB[j:j+8])"
    ),
    "a region of 10¹⁸ pieces": "V(read=strided(GM, 0, 1, 10**9, 2, 10**9, 3 * 10**9))",
}
"""These can be refused before they run."""

OF_VARYING_LENGTH = {
    "varying loops of reads": "for i in range(10**5):\n for j in range(i): V(read=UB[j:j+8])",
    "varying loops of arithmetic": "for i in range(10**5):\n for j in range(i): x = i * j % 7",
}
"""These must be run until they reach the limit."""

REFUSE = """
import sys
from labcore.races import KernelError, check
try:
    check(sys.argv[1], limit=int(sys.argv[2]))
except KernelError:
    sys.exit(2)
"""


def races(bench: Bench) -> list[Row]:
    size = bench.scaled(100_000)
    kernel = bench.file("clean.py", KERNEL)
    clean = _check(f"`races`, {size:,} instructions", kernel, size)
    comparisons = [
        Comparison(clean, _check("A tenth of the instructions", kernel, size // 10)),
        Comparison(_check(f"{clean.label}, on 48 cores", kernel, size, cores=48), clean),
    ]
    for number, pair in enumerate(PAIRS):
        path = bench.file(f"racy-{number}.py", without(pair))
        racy = _check(f"{clean.label}, without the flags `{pair}`", path, size, status=1)
        comparisons.append(Comparison(racy, clean))

    empty = labcore("An empty kernel", "races", bench.file("empty.py", "pass"))
    for number, (name, text) in enumerate(PLAINLY_TOO_LONG.items()):
        path = bench.file(f"too-long-{number}.py", text)
        refusal = labcore(f"`races` refuses {name}", "races", path, status=2)
        comparisons.append(Comparison(refusal, empty))
    for name, text in OF_VARYING_LENGTH.items():
        label = f"`check` refuses {name}, at a limit of {size:,}"
        comparisons.append(Comparison(script(label, REFUSE, text, size, status=2), clean))
    return compare(bench, comparisons) + _ring(bench, clean, size)


def _ring(bench: Bench, double_buffer: Job, size: int) -> list[Row]:
    bench = replace(bench, other=None)  # version 0.1 has no warps
    path = bench.file("ring.py", RING)
    ring = _check_ring(f"{double_buffer.label}, in a ring of four stages", path, size)
    short_ring = _check_ring("A tenth of the ring", path, size // 10)
    return compare(bench, [Comparison(ring, double_buffer), Comparison(ring, short_ring)])


def without(pair: str) -> str:
    """The loop with every set and wait between these two pipes removed."""
    return "\n".join(line for line in KERNEL.split("\n") if f"_flag({pair}," not in line)


def _check(label: str, path: Path, instructions: int, cores: int = 1, status: int = 0) -> Job:
    """Check the loop, with as many iterations as make about so many instructions."""
    trips = instructions // (INSTRUCTIONS_PER_TRIP * cores)
    settings = ["--set", f"TRIPS={trips}", "--set", f"CORES={cores}"]
    return labcore(label, "races", path, *settings, status=status)


def _check_ring(label: str, path: Path, instructions: int) -> Job:
    trips = instructions // INSTRUCTIONS_PER_RING_TRIP
    return labcore(label, "races", path, "--set", f"TRIPS={trips}")
