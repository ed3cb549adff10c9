"""Simulated traces of small jobs, in the profiler's own format. No GPU took part in any of them."""

from functools import cache

from labcore.inputs import Upload
from labcore.overlap.cases import Case
from labcore.overlap.training import Training

__all__ = ["Case", "jitter_only", "slow_gpu", "slow_loader"]

SLOW_LOADER = Training(seed=1, ranks=4, steps=2, odd_rank=2, odd_loading=9)
SLOW_GPU = Training(seed=2, ranks=8, steps=2, odd_rank=5, odd_gpu=1.25)
JITTER_ONLY = Training(seed=3, ranks=8, steps=6, layers=8, jitter=0.05)


@cache
def slow_loader() -> tuple[Upload, ...]:
    """Four ranks. One takes far longer than the others to load its batches."""
    return SLOW_LOADER.traces("simulated-loader")


@cache
def slow_gpu() -> tuple[Upload, ...]:
    """Eight ranks. One GPU takes a quarter longer over every kernel."""
    return SLOW_GPU.traces("simulated-gpu")


@cache
def jitter_only() -> tuple[Upload, ...]:
    """Eight ranks that are equally fast on average. A different one is last in each step."""
    return JITTER_ONLY.traces("simulated-jitter")
