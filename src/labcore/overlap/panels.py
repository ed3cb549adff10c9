"""Chapter 8's panels: each one's controls, and the function that turns them into a frame."""

from dataclasses import replace
from functools import cache, lru_cache

from labcore.inputs import Upload
from labcore.overlap import samples
from labcore.overlap.model import jitter as noisy
from labcore.overlap.model import workloads
from labcore.overlap.model.hazards import data_races, stamped
from labcore.overlap.model.schedule import Link, Run, simulate
from labcore.overlap.ranks.job import Job
from labcore.overlap.ranks.reader import read_ranks
from labcore.overlap.views import (
    CHARTS,
    bucket_rows,
    job_rows,
    sentences,
    straggler_rows,
    stream_rows,
)
from labcore.panel import Action, Choice, Files, Frame, Slider, Span, Toggle, panel
from labcore.traces.gallery import JOBS, offer
from labcore.traces.readers import TRACE_LIMIT

COPY = Slider("Time to copy a batch", 1, 6, step=0.5, unit="ms", value=3)
COMPUTE = Slider("Time to compute on it", 1, 6, step=0.5, unit="ms", value=5)


@panel(
    "Copy and compute",
    streams=Choice("Streams", {1: "One", 2: "Two"}, look="buttons", value=2),
    copy=COPY,
    compute=COMPUTE,
    presets={
        "One stream": {"streams": 1},
        "Faster copies": {"copy": 1.5},
        "Faster kernels": {"compute": 1.5},
    },
    drawn_by=f"{CHARTS}:copy_and_compute",
)
def copy_and_compute(streams: int, copy: float, compute: float) -> Frame:
    """Four batches, and the critical path through them."""
    alone = simulate([workloads.one_stream(copy, compute)])
    run = alone if streams == 1 else simulate([workloads.two_streams(copy, compute)])
    reading = sentences.overlap(run, in_one_stream=alone.finish)
    return stream_rows.with_critical_path(run, end=49, reading=reading)


@panel(
    "Take an event away",
    full=Toggle("A kernel waits until its buffer is full", value=True, wide=True),
    empty=Toggle("A copy waits until its buffer is empty", value=True, wide=True),
    copy=COPY,
    compute=COMPUTE,
    presets={
        "No wait for the copy": {"full": False},
        "No wait for the kernel": {"empty": False},
        "A lucky run": {"empty": False, "copy": 5, "compute": 3},
    },
    drawn_by=f"{CHARTS}:missing_event",
)
def missing_event(full: bool, empty: bool, copy: float, compute: float) -> Frame:
    """Four batches in two buffers, with or without each kind of event."""
    program = workloads.two_buffers(copy, compute, full=full, empty=empty)
    run = simulate([program])
    safe = simulate([workloads.two_buffers(copy, compute)])
    races = data_races(program)
    spoiled = workloads.given_wrong_data(run)
    reading = sentences.safety(run, safe.finish, races, spoiled)
    frame = stream_rows.with_races(run, races, spoiled, end=31, reading=reading)
    return replace(frame, notes=[sentences.evidence(race, stamped(program)) for race in races[:1]])


BUCKET_SIZES = (5, 10, 25, 50, 100, 200, 400)


@cache
def _backward_pass(bucket: float, bandwidth: float) -> Run:
    return workloads.backward_pass(workloads.NETWORK, bucket, Link(workloads.LATENCY, bandwidth))


@panel(
    "Gradients in buckets",
    bucket=Choice(
        "Bucket size", {size: f"{size} MB" for size in BUCKET_SIZES}, look="slider", value=100
    ),
    bandwidth=Slider("Bandwidth", 10, 50, step=5, unit="GB/s", value=20),
    presets={
        "One bucket": {"bucket": 400},
        "Tiny buckets": {"bucket": 5},
        "PyTorch's size": {"bucket": 25},
        "A slow link": {"bucket": 25, "bandwidth": 10},
    },
    drawn_by=f"{CHARTS}:buckets",
)
def buckets(bucket: float, bandwidth: float) -> Frame:
    """A backward pass whose gradients are sent while it runs."""
    exposed: dict[float, float] = {
        size: workloads.exposed(_backward_pass(size, bandwidth)) for size in BUCKET_SIZES
    }
    run = _backward_pass(bucket, bandwidth)
    reading = sentences.buckets(run, exposed[bucket])
    return bucket_rows.bucket_frame(run, bucket, exposed, end=84, reading=reading)


JOB_SIZES = (1, 2, 4, 8, 16, 32, 64, 128, 256)
SLOW_RANK = 0
DRAWS = 20
"""So many different steps can be shown."""


@panel(
    "Waiting for the slowest rank",
    ranks=Choice("Ranks", {size: str(size) for size in JOB_SIZES}, look="slider", value=4),
    jitter=Slider("Jitter of every rank", 0, 15, unit="%", value=0),
    slow=Slider(f"Rank {SLOW_RANK} is slower by", 0, 50, step=5, unit="%", value=40),
    draw=Slider("Step", 1, DRAWS, value=1, hidden=True),
    presets={
        "Only jitter": {"jitter": 10, "slow": 0},
        "Jitter, 256 ranks": {"jitter": 10, "slow": 0, "ranks": 256},
        "No jitter, 256 ranks": {"slow": 0, "ranks": 256},
    },
    drawn_by=f"{CHARTS}:straggler",
)
def straggler(ranks: int, jitter: float, slow: float, draw: int) -> Frame:
    """One step, and the median step for every number of ranks."""
    share, slowness = jitter / 100, 1 + slow / 100
    times = noisy.compute_times(ranks, share, seed=draw)
    times[SLOW_RANK] *= slowness
    run = workloads.one_step(times, noisy.MEGABYTES, noisy.LINK)
    last = times.index(max(times))
    medians = {size: noisy.median_step(size, share, slowness) for size in JOB_SIZES}
    reading = sentences.straggler(run, ranks, last)
    frame = straggler_rows.straggler_frame(run, ranks, last, medians, end=25, reading=reading)
    another = {"draw": draw % DRAWS + 1} if jitter > 0 else None
    return replace(frame, actions=[Action("Another step", another)])


SAMPLES = {
    "Simulated: a slow loader": samples.slow_loader,
    "Simulated: a slow GPU": samples.slow_gpu,
    "Simulated: only jitter": samples.jitter_only,
}
STEP = Choice("Step", {"": "All steps"}, open=True, value="", resets=("span",))


@lru_cache(maxsize=1)
def _read_once(files: tuple[Upload, ...], step: str) -> Job:
    """Reading is slow, so we keep the last job."""
    return read_ranks(files, step=step or None)


@panel(
    "Your own ranks",
    files=Files(
        "One trace for each rank, or an archive",
        SAMPLES,
        TRACE_LIMIT,
        resets=("step", "span"),
        downloads=[offer(name) for name in JOBS],
    ),
    step=STEP,
    span=Span("Range (or drag the picture)", "µs"),
    aligned=Toggle("Align the clocks", value=True, resets=("span",)),
    presets={"Clocks as recorded": {"aligned": False}},
    seconds=300,
    drawn_by=f"{CHARTS}:your_ranks",
)
def your_ranks(
    files: tuple[Upload, ...], step: str, span: tuple[float | None, float | None], aligned: bool
) -> Frame:
    """A job's traces on one timeline: who waited for whom, and each clock's bound."""
    job = _read_once(files, step)
    start, end = span
    frame = job_rows.job_frame(job, aligned=aligned, start=start, end=end)
    menu = replace(STEP, options={**STEP.options, **{name: name for name in job.steps}})
    return replace(frame, controls={"step": menu})
