"""One rank's program: the tasks of its host and of its streams, and what each one waits for."""

from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum

from labcore.inputs import InputError, not_negative

HOST = "host"
"""The lane of the host's own tasks. Every other lane is a stream."""


class Kind(StrEnum):
    """What a task does."""

    # On the host.
    WORK = "work"
    LAUNCH = "launch"
    RECORD = "record"
    WAIT = "wait"
    SYNC = "sync"
    # On a stream.
    KERNEL = "kernel"
    ALL_REDUCE = "all-reduce"


@dataclass(frozen=True, eq=False, repr=False)
class Task:
    """Something that one lane does. It starts when all the tasks in `after` have finished."""

    name: str
    kind: Kind
    lane: str
    after: tuple["Task", ...]
    time: float = 0  # an all-reduce has none of its own
    megabytes: float = 0  # of an all-reduce
    reads: str | None = None  # the name of a buffer
    writes: str | None = None

    def __repr__(self) -> str:
        return f"<{self.name}, on {self.lane}>"


Event = tuple[Task, ...]
"""A CUDA event: the tasks that a stream must finish to reach it."""


class Program:
    """Write down what one host asks of its GPU. Each call costs the host `call_time`.

    A stream is known by any name that you give it.

    >>> program = Program()
    >>> program.launch("copy", 4, stream="copy", writes="batch")
    >>> copied = program.record("copy")
    >>> program.wait("compute", copied)
    >>> program.launch("compute", 6, stream="compute", reads="batch")
    >>> program.tasks[-1].after
    (<copy, on copy>, <launch compute, on host>)
    """

    def __init__(self, call_time: float = 0) -> None:
        self.call_time = not_negative("call_time", call_time)
        self.tasks: list[Task] = []  # each comes after all that it waits for
        # For each lane, what the next task there will have to wait for.
        self._ahead: dict[str, tuple[Task, ...]] = defaultdict(tuple)

    def work(self, name: str, time: float) -> None:
        """The host does something else, such as loading a batch."""
        self._on_host(name, Kind.WORK, not_negative("time", time))

    def launch(
        self,
        name: str,
        time: float,
        stream: str = "compute",
        *,
        reads: str | None = None,
        writes: str | None = None,
    ) -> None:
        """Put a kernel or a copy into a stream. It may read one buffer, and write one."""
        time = not_negative("time", time)
        after = self._launched(name, stream)
        self._add(Task(name, Kind.KERNEL, stream, after, time, reads=reads, writes=writes))

    def all_reduce(self, name: str, megabytes: float, stream: str = "compute") -> None:
        """Put an all-reduce into a stream. Every rank's nth all-reduce is the same collective."""
        megabytes = not_negative("megabytes", megabytes)
        after = self._launched(name, stream)
        self._add(Task(name, Kind.ALL_REDUCE, stream, after, megabytes=megabytes))

    def record(self, stream: str) -> Event:
        """An event, which is reached when all that is now in this stream has finished."""
        event = self._ahead[_stream(stream)]
        self._on_host("record", Kind.RECORD, self.call_time)
        return event

    def wait(self, stream: str, event: Event) -> None:
        """From here on, this stream's tasks wait for the event. The host does not wait."""
        self._ahead[_stream(stream)] += event
        self._on_host("wait", Kind.WAIT, self.call_time)

    def sync(self) -> None:
        """The host waits until every stream has finished."""
        everything = tuple(task for tasks in self._ahead.values() for task in tasks)
        self._add(Task("sync", Kind.SYNC, HOST, everything))

    def _launched(self, name: str, stream: str) -> tuple[Task, ...]:
        """Add a launch, and return all that its kernel has to wait for."""
        ahead = self._ahead[_stream(stream)]
        self._on_host(f"launch {name}", Kind.LAUNCH, self.call_time)
        return (*ahead, self.tasks[-1])

    def _on_host(self, name: str, kind: Kind, time: float) -> None:
        self._add(Task(name, kind, HOST, self._ahead[HOST], time))

    def _add(self, task: Task) -> None:
        self.tasks.append(task)
        self._ahead[task.lane] = (task,)


def _stream(name: str) -> str:
    if name == HOST:
        raise InputError(f"a stream cannot be named {HOST!r}")
    return name
