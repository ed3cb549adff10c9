"""The lab's open cases: a simulated job of eight ranks, with one hidden cause of slowness.

If you are doing the lab, you will enjoy it more without reading on.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

from labcore.inputs import InputError, Upload, positive, whole
from labcore.overlap.model.schedule import Link
from labcore.overlap.model.workloads import Layer
from labcore.overlap.training import USUAL_LOADING, Training

CAUSES = ("slow loader", "slow GPU", "stray sync", "poor bucket size")
RANKS = 8

Diagnosis = tuple[str, Mapping[str, Any], float]
"""A cause, the arguments for `Case.rerun`, and the predicted length of a step in ms."""


class Case:
    """A job whose fault is picked by a seed. `rerun` tries a cure.

    >>> case = Case(seed=1)
    >>> len(case.traces), case.rerun() == case.step_time
    (8, True)
    """

    def __init__(self, seed: int) -> None:
        self.seed = whole("seed", seed, least=0)
        chance = Random(f"case {self.seed}")
        # Seeds 0 to 3 have all four causes, in some order, and so do seeds 4 to 7, and so on.
        four, place = divmod(self.seed, len(CAUSES))
        self._cause = Random(f"causes {four}").sample(CAUSES, len(CAUSES))[place]
        self._job = _with_fault(_healthy(self.seed, chance), self._cause, chance)

    def __repr__(self) -> str:
        """What the job's owners know about it."""
        job = self._job
        return (
            f"Case {self.seed} (simulated): {job.ranks} ranks, {job.steps} steps of "
            f"{self.step_time:.1f} ms.\n"
            f"It has {job.layers} layers, each with {job.layer.megabytes} MB of gradients.\n"
            f"The link has a latency of {job.link.latency} ms, and a bandwidth of "
            f"{job.link.bandwidth} GB/s."
        )

    @cached_property
    def traces(self) -> list[Upload]:
        """One profiler trace for each rank."""
        return list(self._job.traces(f"case{self.seed}"))

    @cached_property
    def step_time(self) -> float:
        """The mean length of a step, in ms."""
        return self._job.step_time()

    def rerun(
        self,
        *,
        new_loader: int | None = None,
        new_gpu: int | None = None,
        remove_syncs: bool = False,
        bucket: float | None = None,
    ) -> float:
        """The mean length of a step, in ms, after these changes.

        - `new_loader`: this rank gets a loader that is as fast as the others'.
        - `new_gpu`: this rank gets a GPU that is as fast as the others'.
        - `remove_syncs`: take every sync out of the backward pass.
        - `bucket`: send the gradients in buckets of so many MB.
        """
        job = self._job
        if _is_rank("new_loader", new_loader, job.odd_rank):
            job = replace(job, odd_loading=USUAL_LOADING)
        if _is_rank("new_gpu", new_gpu, job.odd_rank):
            job = replace(job, odd_gpu=1)
        if remove_syncs:
            job = replace(job, stray_sync=False)
        if bucket is not None:
            job = replace(job, bucket=positive("bucket", bucket))
        return job.step_time()

    def try_out(self, diagnosis: Callable[[], Diagnosis]) -> float | None:
        """Run a student's cure, and print how it went. Gives the new time, if there is a cure."""
        try:
            answer = diagnosis()
        except NotImplementedError:
            print(f"… {diagnosis.__name__} is not written yet.")
            return None
        if not (isinstance(answer, tuple) and len(answer) == 3):
            raise InputError('return three things, such as: "slow GPU", {"new_gpu": 3}, 30.0')
        cause, cure, predicted = answer
        predicted = positive("the predicted time", predicted)
        is_right = self.is_caused_by(cause)
        after = self.rerun(**cure)
        print("✓ That is the cause." if is_right else "✗ That is not the cause. Look again.")
        print(f"A step took {self.step_time:.1f} ms. With your cure it takes {after:.1f} ms.")
        print(f"You predicted {predicted:.1f} ms, which is off by {predicted / after - 1:+.1%}.")
        return after

    def is_caused_by(self, cause: str) -> bool:
        """Whether this is the hidden cause."""
        causes = {known.casefold(): known for known in CAUSES}
        named = " ".join(str(cause).split()).casefold()
        if named not in causes:
            raise InputError(f"the cause must be one of: {', '.join(CAUSES)}")
        return causes[named] == self._cause


def _is_rank(name: str, given: int | None, rank: int) -> bool:
    return given is not None and whole(name, given, least=0, most=RANKS - 1) == rank


def _healthy(seed: int, chance: Random) -> Training:
    """A job whose buckets hold four layers each, which suits its link."""
    layer = Layer(time=chance.choice([0.8, 0.9, 1.0]), megabytes=chance.choice([10, 12]))
    return Training(
        seed=seed,
        ranks=RANKS,
        steps=2,
        layers=chance.choice([20, 24, 28]),
        layer=layer,
        link=Link(latency=chance.choice([1.0, 1.2]), bandwidth=25),
        bucket=4 * layer.megabytes,
        odd_rank=chance.randrange(RANKS),
    )


def _with_fault(job: Training, cause: str, chance: Random) -> Training:
    if cause == "slow loader":
        return replace(job, odd_loading=chance.uniform(7, 14))
    if cause == "slow GPU":
        return replace(job, odd_gpu=chance.uniform(1.2, 1.4))
    if cause == "stray sync":
        return replace(job, stray_sync=True)
    one_layer, all_layers = job.layer.megabytes, job.layers * job.layer.megabytes
    return replace(job, bucket=chance.choice([one_layer, all_layers]))
