"""Which posts each take waits for. The rule is always that the k-th wait takes the k-th post."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from labcore.races.model.instructions import Instruction
from labcore.races.model.machine import FLAGS_PER_VECTOR, Core, KernelError, Mode
from labcore.races.model.program import Channel, SharedFlag, Step


def pair_one_to_one(channel: Channel) -> None:
    """Pair a flag whose every wait takes a single set."""
    for take, post in zip(channel.takes, channel.posts, strict=False):
        take.posts = (post,)
    left_over = channel.takes[len(channel.posts) :]
    if left_over:
        missing = _shortfall(_set_awaited_by(left_over[0].instruction), len(channel.posts))
        for take in left_over:
            take.missing = missing


def _set_awaited_by(wait: Instruction) -> str:
    if wait.name == "mstx_wait_cross":
        _pipe, address, flag = wait.operands
        return f"mstx_set_cross(…, {address}, {flag})"
    name = "hset_flag" if wait.name == "hwait_flag" else "set_flag"
    return f"{name}({_with_commas(wait.operands)})"


class Topic(NamedTuple):
    """An instruction's name, and those of its operands that say which flag it means."""

    name: str
    operands: tuple[int, ...] = ()

    def __str__(self) -> str:
        any_pipe = "…, " if self.name == "ffts_sync" else ""
        return f"{self.name}({any_pipe}{_with_commas(self.operands)})"


class Source(NamedTuple):
    """What a wait listens to. It needs one post on this topic from each sender."""

    senders: tuple[Core, ...]
    topic: Topic


class Rounds(NamedTuple):
    """A source's posts. Round k holds the k-th post of each sender."""

    posts_by_sender: list[list[Step]]
    complete: list[tuple[Step, ...]]
    missing: str  # what a wait lacks, if it comes after the last complete round


class BetweenCores:
    """The posts and takes whose pairing depends on which cores the kernel has."""

    def __init__(self, cores: Iterable[Core]) -> None:
        self._cores = dict.fromkeys(cores)  # a set that keeps its order
        self._posts: dict[tuple[Core, Topic], list[Step]] = defaultdict(list)
        self._takes: dict[tuple[Core, Topic], list[Step]] = defaultdict(list)
        self._partners_of: dict[tuple[Core, int], tuple[Core, ...]] = {}

    def add_post(self, post: Step, topic: Topic) -> None:
        self._posts[post.lane.core, topic].append(post)

    def add_take(self, take: Step, topic: Topic) -> None:
        self._takes[take.lane.core, topic].append(take)

    def pair(self) -> list[SharedFlag]:
        """Give every take its posts, and return the flags that more than one pipe could use."""
        modes = self._modes()
        shared_flags = []
        rounds_of: dict[Source, Rounds] = {}  # so that all the cores at a barrier share its rounds
        for (core, wait), takes in self._takes.items():
            source = self._source(core, wait, modes)
            if source is None:
                [flag] = wait.operands
                for take in takes:
                    take.missing = f"an ffts_sync of flag {flag}, but none reaches this core"
                continue
            if source not in rounds_of:
                rounds_of[source] = self._rounds(source)
            rounds = rounds_of[source]
            for take, posts in zip(takes, rounds.complete, strict=False):
                take.posts = posts
            for take in takes[len(rounds.complete) :]:
                take.missing = rounds.missing
            if source.topic.name == "ffts_sync":
                shared_flags.append(SharedFlag(rounds.posts_by_sender, takes))
        return shared_flags

    def _rounds(self, source: Source) -> Rounds:
        posts_of = {core: self._posts.get((core, source.topic), []) for core in source.senders}
        complete = list(zip(*posts_of.values(), strict=False))
        # The senders with the fewest posts are those that the next round would wait for.
        late = [core for core, posts in posts_of.items() if len(posts) == len(complete)]
        missing = _shortfall(f"{source.topic} on {_listed(late)}", len(complete))
        return Rounds(list(posts_of.values()), complete, missing)

    def _source(self, core: Core, wait: Topic, modes: dict[tuple[Core, int], int]) -> Source | None:
        """What this wait of this core listens to, or None if no ffts_sync sends it that flag."""
        match wait.name:
            case "wait_flag_dev":
                [flag] = wait.operands
                mode = modes.get((core, flag))
                if mode is None:
                    return None
                return Source(self._partners(core, mode), Topic("ffts_sync", (mode, flag)))
            case "wait_intra_block":
                [flag] = wait.operands
                return _one_to_one_source(core, flag)
            case "ib_wait":
                peer, id = wait.operands
                return Source((Core(peer, core.kind, core.device),), Topic("ib_set", (id,)))
            case "sync_all":
                return Source(self._partners(core, Mode.SAME_KIND), wait)
            case "core_barrier":
                on_same_device = [other for other in self._cores if other.device == core.device]
                return Source(tuple(on_same_device), wait)
            case _:  # npu_barrier, or syncthreads
                return Source(tuple(self._cores), wait)

    def _partners(self, core: Core, mode: int) -> tuple[Core, ...]:
        """The cores that this core's ffts_sync reaches, which are also those that it hears."""
        if (core, mode) not in self._partners_of:
            reached: Sequence[Core]
            if mode == Mode.SAME_KIND:
                reached = [
                    other
                    for other in self._cores
                    if other.kind == core.kind and other.device == core.device
                ]
            elif mode == Mode.BOTH_VECTORS:
                reached = core.vectors if core.kind == "vector" else []
            else:
                reached = core.vectors if core.kind == "cube" else [core.cube]
            present = [other for other in reached if other in self._cores]
            self._partners_of[core, mode] = tuple(present)
        return self._partners_of[core, mode]

    def _modes(self) -> dict[tuple[Core, int], int]:
        """For a core and a flag, the mode of its senders. wait_flag_dev does not name one."""
        modes: dict[tuple[Core, int], int] = {}
        for (sender, topic), posts in self._posts.items():
            if topic.name != "ffts_sync":
                continue
            mode, flag = topic.operands
            if mode == Mode.ONE_TO_ONE:  # it has a wait of its own, and flags of its own
                continue
            for core in self._partners(sender, mode):
                first_mode = modes.setdefault((core, flag), mode)
                if first_mode != mode:
                    raise KernelError(
                        f"flag {flag} reaches {core} in both mode {first_mode} and mode {mode}; "
                        "give each mode its own flag",
                        posts[0].instruction.line,
                    )
        return modes


def _one_to_one_source(core: Core, flag: int) -> Source:
    """A cube's flags 0 to 15 are its first vector's 0 to 15, and its 16 to 31 are the second's."""
    if core.kind == "cube":
        which_vector, senders_flag = divmod(flag, FLAGS_PER_VECTOR)
        sender = core.vectors[which_vector]
    else:
        which_vector = core.vectors.index(core)
        senders_flag = which_vector * FLAGS_PER_VECTOR + flag
        sender = core.cube
    return Source((sender,), Topic("ffts_sync", (Mode.ONE_TO_ONE, senders_flag)))


def _shortfall(setter: str, posted: int) -> str:
    if posted == 0:
        return f"{setter}, which never signals"
    if posted == 1:
        return f"{setter}, which signals only once"
    return f"{setter}, which signals only {posted:,} times"


def _listed(cores: Sequence[Core]) -> str:
    if len(cores) <= 2:
        return " and ".join(str(core) for core in cores)
    noun = "warps" if cores[0].kind == "warp" else "cores"
    return f"{cores[0]} and {len(cores) - 1} other {noun}"


def _with_commas(operands: Iterable[object]) -> str:
    return ", ".join(str(operand) for operand in operands)
