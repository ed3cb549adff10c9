"""A simulated job of data-parallel training, which may have something wrong with it."""

from dataclasses import dataclass
from random import Random

from labcore.inputs import Upload
from labcore.overlap.model.program import Program
from labcore.overlap.model.schedule import Link, Run, simulate
from labcore.overlap.model.workloads import Layer, add_backward_pass
from labcore.overlap.simulated_trace import Profiled, Section, trace_files

CALL_TIME = 0.02
USUAL_LOADING = 0.5
UPDATE = 2
"""ms for each of the host's calls, for fetching a batch that is ready, and for the update."""

USUAL_LAYER = Layer(time=1, megabytes=10)
USUAL_LINK = Link(latency=1, bandwidth=25)

NOISE = 0.01
"""Each kernel's time is off by up to this share."""
MOST_CLOCK_OFFSET = 20_000
"""µs."""


@dataclass(frozen=True, kw_only=True)
class Training:
    """Times are in ms, and sizes in MB. A layer's forward kernel takes half its backward time."""

    seed: int
    ranks: int = 8
    steps: int = 3
    layers: int = 24
    layer: Layer = USUAL_LAYER
    link: Link = USUAL_LINK
    bucket: float = 40
    # What may be wrong.
    odd_rank: int = 0
    odd_loading: float = USUAL_LOADING  # how long that rank takes to load a batch
    odd_gpu: float = 1  # its kernels take so many times as long as the others'
    stray_sync: bool = False  # every host syncs after it has launched a bucket
    jitter: float = 0  # in each step, a rank's kernels are all off by about this share

    def step_time(self) -> float:
        """The mean length of a step."""
        return self._run(self._profiled()).finish / self.steps

    def traces(self, name: str) -> tuple[Upload, ...]:
        """One profiler trace for each rank. Each has a clock of its own."""
        ranks = self._profiled()
        return trace_files(name, ranks, self._run(ranks))

    def clock_offset(self, rank: int) -> int:
        """How many µs this rank's clock is ahead of rank 0's."""
        if rank == 0:
            return 0
        return Random(f"{self.seed} clock {rank}").randint(-MOST_CLOCK_OFFSET, MOST_CLOCK_OFFSET)

    def _run(self, ranks: list[Profiled]) -> Run:
        return simulate([rank.program for rank in ranks], self.link)

    def _profiled(self) -> list[Profiled]:
        ranks = []
        for rank in range(self.ranks):
            chance = Random(f"{self.seed} rank {rank}")
            program = Program(CALL_TIME)
            sections = []
            for step in range(1, self.steps + 1):
                first = len(program.tasks)
                self._add_step(program, rank, chance)
                name = f"ProfilerStep#{step}"
                sections.append(Section(name, program.tasks[first], program.tasks[-1]))
            ranks.append(Profiled(program, sections, self.clock_offset(rank)))
        return ranks

    def _add_step(self, program: Program, rank: int, chance: Random) -> None:
        is_odd = rank == self.odd_rank
        pace = (self.odd_gpu if is_odd else 1) * (1 + chance.gauss(0, self.jitter))

        def kernel_time(usual: float) -> float:
            return usual * pace * chance.uniform(1 - NOISE, 1 + NOISE)

        program.work("load batch", self.odd_loading if is_odd else USUAL_LOADING)
        for _ in range(self.layers):
            program.launch("forward", kernel_time(self.layer.time / 2))
        layers = [
            self.layer._replace(time=kernel_time(self.layer.time)) for _ in range(self.layers)
        ]
        add_backward_pass(program, layers, self.bucket, sync_each_bucket=self.stray_sync)
        program.launch("update", kernel_time(UPDATE))
        program.sync()  # to read the loss
