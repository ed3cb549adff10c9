"""A scene on a board: who can move, what is in flight, and the buffers, barriers and flags."""

from collections.abc import Collection

from labcore.races.model.instructions import Access, Instruction
from labcore.races.model.machine import ISSUER, WARP, Barrier, Core
from labcore.races.model.program import Lane
from labcore.races.stepping.contents import JUNK, is_copy
from labcore.races.stepping.pipes import PipeMachine
from labcore.races.stepping.warps import WarpMachine, is_arrival
from labcore.races.views.board_rows import BOARD_WIDTH, Board, Box, Word
from labcore.races.views.moves.narration import cargo
from labcore.races.views.moves.scene import Scene
from labcore.races.views.pipe_rows import by_core, tile_role
from labcore.text import shortened

MOST_MOVERS = 8
MOST_IN_FLIGHT = 4
MOST_BARRIERS = 8
MOST_FLAGS = 4
LONGEST_NAME = 13  # in the left margin
LONGEST_LABEL = 40

# A row is 1 deep.
SECTION_GAP = 0.35
ROW_GAP = 0.07
SIDE_GAP = 0.04
PARITY_WIDTH = 0.8
PARITY_ROLES = ("after", "before")


class SceneBoard(Board):
    """Drawn from the top down. What has just changed has a ring.

    Of many pipes or warps, those in `busy` are drawn. The buffer that `misread` read has a cross.
    """

    def __init__(self, scene: Scene, busy: Collection[Lane], misread: Access | None = None) -> None:
        super().__init__()
        self.depth = 0.0
        self._scene = scene
        machine = scene.machine
        self._add_movers([lane for lane in machine.movers if lane in busy][:MOST_MOVERS])
        if any(step.lane.pipe is not WARP for step in scene.program.steps):
            self._add_flights()
        self.depth += SECTION_GAP
        for buffer in scene.buffers:
            self._add_buffer(buffer, misread)
        self.depth += SECTION_GAP
        if isinstance(machine, WarpMachine):
            for barrier in sorted(scene.program.barriers, key=str)[:MOST_BARRIERS]:
                self._add_barrier(machine, barrier)
        elif isinstance(machine, PipeMachine) and scene.program.flags:
            self._add_flags(machine)

    def _box(
        self, label: str, role: str, *, left: float = SIDE_GAP, right: float = BOARD_WIDTH
    ) -> Box:
        """A box in the current row."""
        return Box(
            left=left,
            right=right,
            top=self.depth + ROW_GAP,
            bottom=self.depth + 1 - ROW_GAP,
            role=role,
            label=shortened(label, LONGEST_LABEL),
            tip=label,
        )

    def _add_row(self, name: str, *boxes: Box) -> None:
        if name:
            self.words.append(Word(shortened(name, LONGEST_NAME), y=self.depth + 0.5))
        self.boxes += boxes
        self.depth += 1

    def _add_movers(self, movers: list[Lane]) -> None:
        has_headings = len(self._scene.program.cores) > 1 and not self._scene.program.has_warps
        for core, lanes in by_core(movers).items():
            if has_headings:
                self.words.append(Word(str(core), x=BOARD_WIDTH / 2, y=self.depth + 0.5, bold=True))
                self.depth += 1
            for lane in lanes:
                name = {WARP: str(core), ISSUER: "scalar unit"}.get(lane.pipe, lane.pipe)
                self._add_row(name, self._mover_box(lane))

    def _mover_box(self, lane: Lane) -> Box:
        machine, last = self._scene.machine, self._scene.last
        instruction = machine.upcoming(lane)
        if instruction is None:
            box = self._box("has no more lines", "neutral")._replace(faint=True)
        elif machine.step_in_turn(lane):
            verb = "can leave" if instruction.name == "syncthreads" else "can run"
            box = self._box(f"{verb} {_line(instruction)}", "gpu")
        else:
            box = self._box(f"waits at {_line(instruction)}", "queue")._replace(faint=True)
        has_moved = last is not None and last.lane is lane and last.action != "finish"
        return box._replace(ringed=has_moved)

    def _add_flights(self) -> None:
        self.depth += SECTION_GAP
        flights = list(self._scene.machine.in_flight.values())
        if not flights:
            self._add_row("in flight", self._box("nothing", "neutral")._replace(faint=True))
        for number, move in enumerate(flights[:MOST_IN_FLIGHT]):
            label = _line(move.instruction)
            if is_copy(move.instruction):
                label = cargo(self._scene, move.instruction)
            if number == MOST_IN_FLIGHT - 1 and len(flights) > MOST_IN_FLIGHT:
                label = f"and {len(flights) - number} more"
            self._add_row("" if number > 0 else "in flight", self._box(label, "queue"))

    def _add_buffer(self, buffer: Access, misread: Access | None) -> None:
        scene = self._scene
        data = scene.contents.held_in(buffer)
        label = f"holds {data.name}"
        if isinstance(buffer.owner, Core) and len(scene.program.cores) > 1:
            label = f"on {buffer.owner}, {label}"
        just_written = False
        if scene.last and scene.last.touches_memory:
            writes = [each for each in scene.last.instruction.accesses if each.write]
            just_written = any(_same_place(each, buffer) for each in writes)
        if misread and _same_place(misread, buffer):
            when = ", but too late" if just_written else ""
            box = self._box(f"✗ {label}{when}", "alert")
        elif data.tile is None:
            box = self._box(label, "neutral")._replace(faint=data == JUNK)
        else:
            box = self._box(label, tile_role(data.tile))
        self._add_row(scene.name_of(buffer.region), box._replace(ringed=just_written))

    def _add_barrier(self, machine: WarpMachine, barrier: Barrier) -> None:
        phase, arrived = divmod(machine.arrivals[barrier], barrier.count)
        last = self._scene.last
        is_news = last is not None and is_arrival(last) and last.instruction.operands[0] is barrier
        split = BOARD_WIDTH - PARITY_WIDTH
        label = f"phase {phase}: {arrived} of {barrier.count} arrived"
        progress = self._box(label, "neutral", right=split - SIDE_GAP)
        parity = self._box(f"parity {phase % 2}", PARITY_ROLES[phase % 2], left=split)
        self._add_row(
            barrier.name,
            progress._replace(faint=True, ringed=is_news),
            parity._replace(ringed=is_news and arrived == 0),
        )

    def _add_flags(self, machine: PipeMachine) -> None:
        raised = [(flag, count) for flag, count in machine.raised.items() if count > 0]
        if not raised:
            self._add_row("flags", self._box("none is set", "neutral")._replace(faint=True))
        for number, (flag, count) in enumerate(raised[:MOST_FLAGS]):
            _core, sender, receiver, id = flag
            times = f", {count} times" if count > 1 else ""
            label = f"▲ {sender} to {receiver}, id {id}{times}"
            self._add_row("" if number > 0 else "flags", self._box(label, "queue"))


def _same_place(one: Access, other: Access) -> bool:
    return one.region == other.region and one.owner == other.owner


def _line(instruction: Instruction) -> str:
    """Its line, and the iteration of its innermost loop."""
    for name, value in reversed(instruction.iteration.items()):
        return f"line {instruction.line} ({shortened(name, LONGEST_NAME)} = {value})"
    return f"line {instruction.line}"
