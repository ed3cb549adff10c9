"""Lowering: each instruction becomes accesses, posts and takes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any, Literal

from labcore.inputs import whole
from labcore.races.language.budget import Budget
from labcore.races.language.interpreter import Interpreter
from labcore.races.language.pairing import BetweenCores, Topic, pair_one_to_one
from labcore.races.language.recorder import Recorder
from labcore.races.language.syntax import parse
from labcore.races.language.values import LARGEST
from labcore.races.language.warps.lowering import WarpLowering
from labcore.races.language.warps.recorder import WarpRecorder
from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import (
    ALL,
    ISSUER,
    MAX_INSTRUCTIONS,
    PIPES,
    Barrier,
    Core,
    Mode,
    Pipe,
    S,
)
from labcore.races.model.program import Channel, Lane, Program, SharedFlag, Step
from labcore.races.model.regions import Region
from labcore.text import shortened

MOST_ITEMS_NAMED = 64  # of one list
LONGEST_NAME = 24


def record(
    text: str, constants: Mapping[str, int] | None = None, *, limit: int = MAX_INSTRUCTIONS
) -> Program:
    """Run a kernel's text, and keep what it issues. `constants` replace its top-level numbers.

    >>> program = record("TRIPS = 2\\nfor i in range(TRIPS): pipe_barrier(V)", {"TRIPS": 3})
    >>> len(program.instructions), [step.kind for step in program.steps[:2]]
    (3, ['post', 'take'])
    """
    return Translation(text, limit).record(constants or {})


class Translation:
    """A kernel that is read once, and can then be recorded with one set of constants or many."""

    def __init__(self, text: str, limit: int) -> None:
        self._text = text
        self._budget = Budget(whole("the limit", limit, most=MAX_INSTRUCTIONS))
        self._recorder = WarpRecorder(self._budget)
        self._interpreter = Interpreter(self._recorder)
        self._kernel = self._interpreter.translate(parse(text))

    def record(self, constants: Mapping[str, int]) -> Program:
        """Run the kernel with these in place of its top-level numbers."""
        overrides = {
            name: whole(name, value, least=-LARGEST, most=LARGEST)
            for name, value in constants.items()
        }
        self._budget.refill()
        assigned = self._interpreter.run(self._kernel, overrides)
        if self._budget.doomed:
            # It looked set to pass the limit, so its instructions were dropped. But it did not.
            self._budget.refill(forecast=False)
            assigned = self._interpreter.run(self._kernel, overrides)
        recorder = self._recorder
        program = partial(
            Program,
            text=self._text,
            constants=assigned,
            instructions=recorder.instructions,
            limit=self._budget.limit,
            overrides=overrides,
            names=_give_names(self._interpreter.variables),
        )
        if recorder.has_warps:
            warps = WarpLowering(recorder.cores)
            warps.lower(recorder.side_by_side())
            barriers = dict(warps.barriers)
            return program(
                steps=warps.steps, lanes=warps.lanes, flags={}, signals={}, barriers=barriers
            )
        lowering = Lowering(recorder.cores)
        lowering.lower(recorder.instructions)
        return program(
            steps=lowering.steps,
            lanes=lowering.lanes,
            flags=dict(lowering.flags),
            signals=dict(lowering.signals),
            shared_flags=lowering.shared_flags,
        )


def _give_names(variables: Mapping[str, object]) -> dict[Region, str]:
    """Name each barrier after the first variable that holds it, and return the regions' names."""
    names = {}
    for name, value in reversed(list(_held_by(variables))):
        if type(value) is Barrier:
            value.name = name
        elif type(value) is Region:
            names[value] = name
    return names


def _held_by(variables: Mapping[str, object]) -> Iterator[tuple[str, object]]:
    """Each variable, and the first items of each list, with the way to write it."""
    for variable, value in variables.items():
        name = shortened(variable, LONGEST_NAME)
        if type(value) is list or type(value) is tuple:
            for index, item in enumerate(value[:MOST_ITEMS_NAMED]):
                yield f"{name}[{index}]", item
        else:
            yield name, value


def _channels() -> defaultdict[Any, Channel]:
    return defaultdict(lambda: Channel(posts=[], takes=[]))


class Lowering:
    """One method for each instruction, under its name. It gets the instruction and its operands."""

    def __init__(self, cores: Iterable[Core]) -> None:
        self.steps: list[Step] = []
        self.lanes = {core: {ISSUER: Lane(core, ISSUER)} for core in cores}
        self.flags = _channels()  # of set_flag, by core, both pipes and id
        self.signals = _channels()  # by address
        self.shared_flags: list[SharedFlag] = []
        self._hard_flags = _channels()  # of hset_flag, by core, both pipes, id and space
        self._device_flags = _channels()  # of mstx_set_cross, by device, address and flag
        self._between_cores = BetweenCores(self.lanes)
        # The hset_flags that will post after a pipe's next use of a space.
        self._armed: dict[tuple[Core, Pipe], dict[str, list[Instruction]]] = {}
        # For each core and buffer id, each pipe's latest rls_buf.
        self._releases: dict[tuple[Core, int], dict[Lane, Step]] = defaultdict(dict)
        self._length_when_drained: dict[Lane, int] = {}  # at the last pipe_barrier(ALL)

    def lower(self, instructions: Iterable[Instruction]) -> None:
        """Make the steps of a whole kernel, and pair them."""
        methods: dict[str, Callable[..., None]] = dict.fromkeys((*PIPES, "simt"), self.memory)
        for name in Recorder.INSTRUCTIONS:
            methods[name] = getattr(self, name)
        for instruction in instructions:
            methods[instruction.name](instruction, *instruction.operands)

        for channels in (self.flags, self._hard_flags, self._device_flags):
            for channel in channels.values():
                pair_one_to_one(channel)
        for channel in self._device_flags.values():
            self.shared_flags.append(SharedFlag([channel.posts], channel.takes))
        self.shared_flags += self._between_cores.pair()

    def _step(
        self, kind: Literal["access", "post", "take"], instruction: Instruction, pipe: Pipe
    ) -> Step:
        lanes = self.lanes[instruction.core]
        lane = lanes.get(pipe)
        if lane is None:
            lane = lanes[pipe] = Lane(instruction.core, pipe)
        position = len(lane.steps) + 1
        index = len(self.steps)
        step = Step(kind, instruction, lane, position, index)
        lane.steps.append(step)
        self.steps.append(step)
        return step

    def _post(self, instruction: Instruction) -> Step:
        return self._step("post", instruction, instruction.pipe)

    def _take(self, instruction: Instruction, posts: tuple[Step, ...] = ()) -> Step:
        """A take on S holds up the whole core, so it runs on the issuer."""
        pipe = ISSUER if instruction.pipe is S else instruction.pipe
        take = self._step("take", instruction, pipe)
        take.posts = posts
        return take

    # Within a core

    def memory(self, instruction: Instruction) -> None:
        self._step("access", instruction, instruction.pipe)
        if self._armed:
            self._post_armed_flags(instruction)

    def _post_armed_flags(self, instruction: Instruction) -> None:
        armed_by_space = self._armed.get((instruction.core, instruction.pipe), {})
        for access in instruction.accesses:
            for hset in armed_by_space.pop(access.region.space, []):
                self._hard_flags[hset.core, *hset.operands].posts.append(self._post(hset))

    def set_flag(self, instruction: Instruction, src: Pipe, dst: Pipe, id: int) -> None:
        post = self._step("post", instruction, src)
        self.flags[instruction.core, src, dst, id].posts.append(post)

    def wait_flag(self, instruction: Instruction, src: Pipe, dst: Pipe, id: int) -> None:
        self.flags[instruction.core, src, dst, id].takes.append(self._take(instruction))

    def hset_flag(
        self, instruction: Instruction, src: Pipe, dst: Pipe, id: int, space: str
    ) -> None:
        armed_by_space = self._armed.setdefault((instruction.core, src), {})
        armed_by_space.setdefault(space, []).append(instruction)

    def hwait_flag(
        self, instruction: Instruction, src: Pipe, dst: Pipe, id: int, space: str
    ) -> None:
        take = self._take(instruction)
        self._hard_flags[instruction.core, src, dst, id, space].takes.append(take)

    def pipe_barrier(self, instruction: Instruction, pipe: Pipe) -> None:
        if pipe is ALL:
            self._drain_every_pipe(instruction)
        elif pipe is not S:  # S finishes each access before the next, and needs no barrier
            post = self._post(instruction)
            self._take(instruction, (post,))

    def _drain_every_pipe(self, instruction: Instruction) -> None:
        """Each pipe posts, and the issuer takes all those posts."""
        posts = []
        for lane in self.lanes[instruction.core].values():
            # A pipe that has had no steps since it was last drained has nothing to tell.
            has_new_steps = len(lane.steps) > self._length_when_drained.get(lane, 0)
            if has_new_steps and lane.pipe is not ISSUER:
                posts.append(self._step("post", instruction, lane.pipe))
                self._length_when_drained[lane] = len(lane.steps)
        self._take(instruction, tuple(posts))

    def rls_buf(self, instruction: Instruction, pipe: Pipe, id: int) -> None:
        # This post knows all that the pipe's earlier releases knew, so it takes their place.
        post = self._post(instruction)
        self._releases[instruction.core, id][post.lane] = post

    def get_buf(self, instruction: Instruction, pipe: Pipe, id: int, blocking: bool) -> None:
        if blocking:
            releases = self._releases[instruction.core, id].values()
            self._take(instruction, tuple(releases))

    def set_register(self, instruction: Instruction, name: str, value: int) -> None:
        """A register orders nothing. Only the warnings look at it."""

    # Between cores

    def ffts_sync(self, instruction: Instruction, pipe: Pipe, mode: int, flag: int) -> None:
        post = self._post(instruction)
        self._between_cores.add_post(post, Topic("ffts_sync", (mode, flag)))
        if mode != Mode.ONE_TO_ONE and pipe is not S:
            self._take(instruction, (post,))  # in the other modes it is also a pipe_barrier

    def wait_flag_dev(self, instruction: Instruction, flag: int, pipe: Pipe) -> None:
        self._between_cores.add_take(self._take(instruction), Topic("wait_flag_dev", (flag,)))

    def wait_intra_block(self, instruction: Instruction, pipe: Pipe, flag: int) -> None:
        self._between_cores.add_take(self._take(instruction), Topic("wait_intra_block", (flag,)))

    def ib_set(self, instruction: Instruction, id: int) -> None:
        self._between_cores.add_post(self._post(instruction), Topic("ib_set", (id,)))

    def ib_wait(self, instruction: Instruction, peer: int, id: int) -> None:
        self._between_cores.add_take(self._take(instruction), Topic("ib_wait", (peer, id)))

    def core_barrier(self, instruction: Instruction, drain: bool) -> None:
        self._meet(instruction, drain)

    def npu_barrier(self, instruction: Instruction, drain: bool) -> None:
        self._meet(instruction, drain)

    def sync_all(self, instruction: Instruction) -> None:
        self._meet(instruction, drain=True)

    def _meet(self, instruction: Instruction, drain: bool) -> None:
        """A core says that it has arrived, and waits. `pairing` knows who else must come."""
        if drain:
            self._drain_every_pipe(instruction)
        topic = Topic(instruction.name)
        self._between_cores.add_post(self._post(instruction), topic)
        self._between_cores.add_take(self._take(instruction), topic)

    def mstx_set_cross(self, instruction: Instruction, pipe: Pipe, addr: int, flag: int) -> None:
        channel = self._device_flags[instruction.core.device, addr, flag]
        channel.posts.append(self._post(instruction))

    def mstx_wait_cross(self, instruction: Instruction, pipe: Pipe, addr: int, flag: int) -> None:
        channel = self._device_flags[instruction.core.device, addr, flag]
        channel.takes.append(self._take(instruction))

    def signal_set(self, instruction: Instruction, addr: int, value: int) -> None:
        self.signals[addr].posts.append(self._post(instruction))

    def signal_wait(self, instruction: Instruction, addr: int, op: str, value: int) -> None:
        """Its post depends on what the core knows when it waits, so the replay pairs it."""
        self.signals[addr].takes.append(self._take(instruction))
