"""Every schedule that is shown is legal and goes wrong. The twins judge that, from the JSON."""

import json
from collections import Counter, defaultdict, deque

import pytest

from labcore.races import check
from labcore.races.stepping.showing import Schedules
from labcore.races.sweep import Sweep
from labcore.races.views.findings_json import findings_json
from tests.races import generate, generate_warps
from tests.races.test_warps import CASES
from tests.races.twin import Twin
from tests.races.warp_twin import WarpTwin

KINDS = {"start": "access", "run": "access", "signal": "post", "wait": "take"}


@pytest.fixture(autouse=True)
def no_advice(monkeypatch):
    """Trying out fixes would take most of the time."""
    monkeypatch.setattr(
        "labcore.races.checker.report.help_for_races", lambda found: [""] * len(found.races)
    )


def printed(text, depth=16):
    return json.loads(json.dumps(findings_json(Sweep(text, {}, depth))))


def assert_ends_in_the_wrong_order(race):
    *earlier, second, first = race["schedule"]
    for move, side in (second, race["second"]), (first, race["first"]):
        assert move["instruction"] == side["instruction"] and move["action"] in ("run", "finish")
        if race["scope"] == "threads":
            assert move["thread"] == side["thread"]
        for other in earlier:
            assert other["instruction"] != move["instruction"] or other["action"] == "start"


class PipeJudge(Twin):
    """Replays moves on the twin's graph."""

    def __init__(self, text, depth):
        self.idle_posts = set()  # that have nothing new to tell, and so need no move
        self.drains = set()
        super().__init__(text, depth)

    def do_pipe_barrier(self, pipe):
        super().do_pipe_barrier(pipe)
        if pipe == "ALL":
            for post in self.nodes[-1].after:
                own = [node for node in post.after if (node.kind, node.pipe) != ("take", "S")]
                self.drains.add(post)
                if not own or own[-1] in self.drains:
                    self.idle_posts.add(post)

    def do_ffts_sync(self, pipe, mode, flag):
        super().do_ffts_sync(pipe, mode, flag)
        if mode != 4 and pipe != "S":  # one signal serves for the flag and for the barrier
            self.idle_posts.add(self.nodes[-2])

    def replay(self, moves):
        queues = defaultdict(deque)
        for node in self.nodes:
            device, kind, number = node.core
            core = f"{kind} {number}" + (f" of device {device}" if device else "")
            pipe = "issuer" if (node.kind, node.pipe) == ("take", "S") else node.pipe
            if node not in self.idle_posts:
                queues[core, pipe].append(node)
        done, flying = set(), {}

        def is_done(node):
            if node in self.idle_posts:
                return all(map(is_done, node.gates + node.after))
            return node in done

        for move in moves:
            if move["action"] == "finish":
                if move["thread"] is None:
                    done.add(flying.pop(move["instruction"]))
                else:
                    assert move["instruction"] in flying
                continue
            queue = queues[move["core"], move["pipe"]]
            # A signal holds nothing up, so the steps behind it may go first.
            node = next(it for it in queue if it.kind != "post" or move["action"] == "signal")
            queue.remove(node)
            assert node.kind == KINDS[move["action"]]
            assert all(map(is_done, node.gates + node.after))
            if node.kind == "access":
                depth = 0 if node.pipe == "S" else self.depth
                before = self.lists["memory", node.core, node.pipe][: max(node.nth - depth, 0)]
                assert done.issuperset(before)
            if move["action"] == "start":
                flying[move["instruction"]] = node
            else:
                done.add(node)


@pytest.mark.slow
def test_every_race_on_pipes_has_a_legal_schedule():
    scopes = Counter()
    for seed in range(40):
        text, depth = generate.kernel(seed), [16, 16, 3, 0][seed % 4]
        judge = PipeJudge(text, depth)
        for race in printed(text, depth)["races"]:
            judge.replay(race["schedule"])
            assert_ends_in_the_wrong_order(race)
            scopes[race["scope"]] += 1
    assert len(scopes) == 5 and min(scopes.values()) > 2


def test_the_judge_refuses_a_wait_before_its_set():
    judge = PipeJudge("set_flag(V, M, 0)\nwait_flag(V, M, 0)", 16)
    signal = {"action": "signal", "core": "vector 0", "pipe": "V"}
    wait = {"action": "wait", "core": "vector 0", "pipe": "M"}
    judge.replay([signal, wait])
    with pytest.raises(AssertionError):
        judge.replay([wait, signal])


def state_after(twin, moves):
    """A move that is not legal raises a KeyError."""
    state = twin.start
    for move in moves:
        state = twin.moves(state)[move["instruction"], move["action"] == "finish"]
    return state


def warp_kernels():
    return [json.loads(case)["kernel"] for case in CASES] + [
        generate_warps.kernel(seed) for seed in range(200)
    ]


def test_every_race_between_warps_has_a_legal_schedule():
    shown = 0
    for text in warp_kernels():
        data, twin = printed(text), WarpTwin(text)
        for race in data["races"]:
            if race["schedule"] is None:
                assert data["ambiguous"], text
            else:
                state_after(twin, race["schedule"])
                assert_ends_in_the_wrong_order(race)
                shown += 1
    assert shown > 200


def test_the_first_ambiguous_line_has_a_schedule_that_pairs_it_otherwise():
    kinds = Counter()
    for text in warp_kernels():
        twin = WarpTwin(text)
        doubts = printed(text)["ambiguous"]
        assert not doubts or doubts[0]["schedule"], text
        for doubt in filter(lambda doubt: doubt["schedule"], doubts):
            state = state_after(twin, doubt["schedule"])
            last = twin.ops[doubt["schedule"][-1]["instruction"]]
            kinds[doubt["kind"]] += 1
            if doubt["kind"] == "arrival":
                assert last.line == doubt["line"]
                assert (state.arrivals[last.bar] - 1) // twin.counts[last.bar] < doubt["phase"]
                continue
            at = {f"warp {op.warp}": op for _, _, op in twin.upcoming(state)}[doubt["core"]]
            assert at.line == doubt["line"] and (at.number, False) not in twin.moves(state)
            assert twin.phase(state, at.bar) > doubt["phase"]
    assert min(kinds["wait"], kinds["arrival"]) > 20


def test_a_deadlocks_schedule_ends_with_no_move():
    shown = 0
    for text in warp_kernels():
        found, twin = check(text), WarpTwin(text)
        if found.deadlock and not found.ambiguous:
            moves = Schedules(found).deadlock()
            as_json = [{"instruction": m.instruction.order, "action": m.action} for m in moves]
            state = state_after(twin, as_json)
            assert not twin.moves(state) and any(twin.upcoming(state))
            shown += 1
    assert shown > 20


def test_a_schedule_past_the_limit_is_left_out():
    found = check("for i in range(50): pipe_barrier(V)\nV(write=UB[0:8])\nM(read=UB[0:8])")
    assert len(Schedules(found).race(found.races[0])) == 2 * 50 + 4
    assert Schedules(found, most_work=100).race(found.races[0]) is None
