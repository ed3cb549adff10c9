"""A twin for warp kernels that runs every schedule. It shares no code with the checker.

Python itself runs the kernel. There are no clocks and no pairings: a barrier is a counter, and two
accesses race if some reachable state has both of them ready to happen.
"""

from collections import defaultdict, namedtuple
from contextlib import contextmanager
from itertools import combinations

from tests.races.twin import Space, kernel_line

Op = namedtuple("Op", "number warp name line reads writes bar n")
State = namedtuple("State", "places flying arrivals")  # the last is a count for each barrier
Verdict = namedtuple("Verdict", "races deadlock ambiguous missed")


class WarpTwin:
    def __init__(self, text):
        self.code, self.ops, self.counts, self.now = {}, [], [], None
        names = {"SMEM": Space("SMEM"), "GM": Space("GM"), "warp": self.warp}
        names |= {
            "mbarrier": self.mbarrier,
            "compute": lambda read=(), write=(): self.add("compute", read, write),
            "copy_async": lambda read=(), write=(), bar=None: self.add("copy", read, write, bar),
            "commit_group": lambda: self.add("commit"),
            "wait_group": lambda n: self.add("wait_group", n=n),
            "syncthreads": lambda: self.add("sync"),
            "arrive": lambda bar: self.add("arrive", bar=bar),
            "wait_parity": lambda bar, p: self.add("wait_parity", bar=bar, n=p),
        }
        exec(compile(text, "<kernel>", "exec"), names)
        self.warps = list(self.code)
        self.start = State((0,) * len(self.warps), frozenset(), (0,) * len(self.counts))

    @contextmanager
    def warp(self, number):
        self.now = number
        self.code.setdefault(number, [])
        yield

    def mbarrier(self, count):
        self.counts.append(count)
        return len(self.counts) - 1

    def add(self, name, read=(), write=(), bar=None, n=None):
        reads, writes = (
            frozenset().union(*side) if isinstance(side, list | tuple) else side
            for side in (read, write)
        )
        op = Op(len(self.ops), self.now, name, kernel_line(), reads, writes, bar, n)
        self.ops.append(op)
        self.code[self.now].append(op)

    def count(self, warp, name, place):
        return [op.name for op in self.code[warp][:place]].count(name)

    def phase(self, state, bar):
        return state.arrivals[bar] // self.counts[bar]

    def can_run(self, state, op, place):
        if op.name == "wait_parity":
            return self.phase(state, op.bar) % 2 != op.n
        if op.name == "wait_group":
            covered = self.count(op.warp, "commit", place) - op.n
            return not any(
                self.count(op.warp, "commit", at) < covered
                for at, copy in enumerate(self.code[op.warp])
                if copy.number in state.flying
            )
        if op.name == "sync":
            return all(
                self.count(warp, "sync", at + 1) > self.count(op.warp, "sync", place)
                for warp, at in zip(self.warps, state.places, strict=True)
            )
        return True

    def arrived(self, state, op):
        if op.bar is None:
            return state
        arrivals = list(state.arrivals)
        arrivals[op.bar] += 1
        return state._replace(arrivals=tuple(arrivals))

    def upcoming(self, state):
        for index, (warp, place) in enumerate(zip(self.warps, state.places, strict=True)):
            if place < len(self.code[warp]):
                yield index, place, self.code[warp][place]

    def moves(self, state):
        """The state after each move, by the op's number and whether the move lands a copy."""
        after = {}
        for index, place, op in self.upcoming(state):
            if self.can_run(state, op, place):
                places = (*state.places[:index], place + 1, *state.places[index + 1 :])
                new = state._replace(places=places)
                if op.name == "copy":
                    new = new._replace(flying=state.flying | {op.number})
                after[op.number, False] = self.arrived(new, op) if op.name == "arrive" else new
        for number in state.flying:
            landed = state._replace(flying=state.flying - {number})
            after[number, True] = self.arrived(landed, self.ops[number])
        return after

    def every_schedule(self):
        races, deadlock, missed = set(), False, False
        phases = defaultdict(set)  # in which each wait has passed, or each arrival has counted
        seen, to_visit = {self.start}, [self.start]
        while to_visit:
            state = to_visit.pop()
            moves = self.moves(state)
            deadlock |= not moves and any(self.upcoming(state))
            ready = []
            for (number, lands), new in moves.items():
                op = self.ops[number]
                if lands or op.name != "copy":
                    ready.append(op)
                    if op.bar is not None:
                        phases[number].add(self.phase(state, op.bar))
                if op.name == "wait_parity":  # it could pass now; can another move stop it?
                    missed |= any(
                        self.phase(other, op.bar) != self.phase(state, op.bar)
                        for other in moves.values()
                    )
                if new not in seen:
                    seen.add(new)
                    to_visit.append(new)
            for one, other in combinations(ready, 2):
                if one.writes & (other.reads | other.writes) or one.reads & other.writes:
                    races.add(frozenset([one.line, other.line]))
        ambiguous = any(len(each) > 1 for each in phases.values())
        return Verdict(races, deadlock, ambiguous, missed)
