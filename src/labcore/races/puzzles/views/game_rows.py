"""A game of a scheduling puzzle, as a frame for the chart `scene`. Its control is named `moves`."""

from labcore.panel import Action, Frame
from labcore.races.puzzles.scheduling import Game, Lead, Scheduling, name_of
from labcore.races.stepping.contents import is_copy
from labcore.races.views.moves import narration
from labcore.races.views.moves.machine_rows import SceneBoard
from labcore.races.views.moves.scene import Scene


def game_frame(puzzle: Scheduling, game: Game) -> Frame:
    """The kernel and the machine after the game's moves, with a button for each next move."""
    scene = Scene(puzzle.machine(), game.machine.history)
    misread = game.wrong.real.access if game.wrong and game.is_won else None
    board = SceneBoard(scene, scene.machine.movers, misread)
    reading = narration.of_last_move(scene)
    if game.is_won:
        reading = game.verdict()
    elif game.is_over:
        reading = f"{game.verdict()} The last move: {reading}"
    marks = narration.line_marks(scene, scene.machine.movers, game.wrong_lines())
    lead = _next_lead(puzzle, game)
    title = f"Goal: {puzzle.task}"
    if lead:
        title = lead.text
    elif puzzle.guide and game.made == [each.move for each in puzzle.guide]:
        title = puzzle.after_guide
    return Frame(
        reading,
        board.data(),
        {"rows": board.depth},
        actions=_buttons(scene, game, lead),
        listings=[narration.listing(scene, title, marks)],
        verdict="right" if game.is_won else "wrong" if game.is_over else "",
    )


def _next_lead(puzzle: Scheduling, game: Game) -> Lead | None:
    """The guide goes on for as long as its moves are made."""
    count = len(game.made)
    if count < len(puzzle.guide) and game.made == [lead.move for lead in puzzle.guide[:count]]:
        return puzzle.guide[count]
    return None


def _buttons(scene: Scene, game: Game, lead: Lead | None) -> list[Action]:
    """A move that cannot be made keeps its button, so that the buttons stay in their places."""
    options = game.options()
    allowed = [lead.move] if lead else list(options)

    def button(label: str, name: str) -> Action:
        if game.is_won or name not in allowed:
            return Action(label, None)
        return Action(label, {"moves": ", ".join([*game.made, name])})

    buttons = [Action("Undo", {"moves": ", ".join(game.made[:-1])} if game.made else None)]
    for mover in game.machine.movers:
        buttons.append(button(f"Step {name_of(mover)}", f"step {name_of(mover)}"))
    for name, move in options.items():
        if move.action == "finish":
            buttons.append(button(f"Land {narration.cargo(scene, move.instruction)}", name))
    has_copies = any(is_copy(instruction) for instruction in scene.program.instructions)
    if has_copies and not game.machine.in_flight:
        buttons.append(Action("Land a copy", None))
    return buttons
