"""The puzzles in which the reader is the scheduler."""

import itertools
import random

import pytest

from labcore.races import KernelError
from labcore.races.puzzles import PUZZLES, panels
from tests.races.test_schedules import state_after
from tests.races.warp_twin import WarpTwin

GAMES = [puzzle for puzzle in PUZZLES.values() if puzzle.kind == "schedule"]
each_game = pytest.mark.parametrize("puzzle", GAMES, ids=lambda puzzle: puzzle.name)


def played(puzzle, choose):
    game = puzzle.play("")
    while not game.is_over:
        game.make(choose(list(game.options())), line=1)
    return game


def test_the_first_puzzle_is_one_and_leads_the_reader_by_its_buttons():
    assert next(iter(PUZZLES.values())) is GAMES[0] and len(GAMES) >= 5
    moves = ""
    for lead in GAMES[0].guide:
        frame = panels.first_move(moves=moves)
        [(label, sets)] = [it for it in frame.actions if it.sets and it.label[:4] in "Step Land"]
        assert frame.listings[0].title == lead.text and f"Press {label[:4]}" in lead.text
        moves = sets["moves"]
    frame = panels.first_move(moves=moves)
    assert frame.listings[0].title == GAMES[0].after_guide
    assert dict(frame.actions)["Step V"] and dict(frame.actions)["Step MTE2"]


@each_game
def test_a_fair_scheduler_loses(puzzle):
    """It lands each copy at once, and steps the movers in turn."""
    turns = itertools.count()

    def fairly(options):
        return "land 1" if "land 1" in options else options[next(turns) % len(options)]

    assert not played(puzzle, fairly).is_won


@each_game
def test_the_checker_finds_what_the_reader_can_cause(puzzle):
    found = puzzle.findings
    if puzzle.goal == "wrong read":
        wrong_line = puzzle.play(puzzle.solution).wrong.real.access.line
        assert any(wrong_line in race.lines for race in found.races) or found.ambiguous
    else:
        assert found.ambiguous or "double_set" in [warning.name for warning in found.warnings]


@pytest.mark.parametrize("name", ["overtaken", "missed_phase", "one_for_two"])
def test_a_game_offers_exactly_the_moves_that_the_twin_allows(name):
    puzzle, chance = PUZZLES[name], random.Random(1)
    twin = WarpTwin(puzzle.listing)
    for _ in range(10):
        game = puzzle.play("")
        while not game.is_won:
            made = [
                {"instruction": m.instruction.order, "action": m.action}
                for m in game.machine.history
            ]
            offered = {(m.instruction.order, m.action == "finish") for m in game.options().values()}
            assert offered == twin.moves(state_after(twin, made)).keys()
            if not offered:
                break
            game.make(chance.choice(list(game.options())), line=1)


@each_game
def test_undo_takes_back_the_winning_move(puzzle):
    panel = getattr(panels, puzzle.name)
    won = panel(moves=puzzle.winning)
    assert won.verdict == "right" and puzzle.lesson in won.notes[-1].text
    before = panel(**dict(won.actions)["Undo"])
    assert before.verdict == "" and {"moves": puzzle.winning} in dict(before.actions).values()


def test_moves_are_read_as_people_type_them():
    typed = "# mine\r\nStep MTE2 ;LAND  1\r\n\r\n  step mte2,step v, # fine\nstep V\nstep V,\n"
    assert PUZZLES["first_move"].grade(typed).solved


@pytest.mark.parametrize("move", ["step V", "land 2", "step MTE2", "V", "land"])
def test_a_move_that_is_not_legal_names_those_that_are(move):
    with pytest.raises(KernelError, match=r"line 2: move 2 cannot be .*; it can be: land 1$"):
        PUZZLES["first_move"].grade(f"step MTE2\n{move}")


def test_a_game_in_a_terminal(labcore, tmp_path):
    file = tmp_path / "overtaken.py"
    file.write_text(labcore("puzzle", "overtaken", "--start").out + "step warp 0\n")
    done = labcore("puzzle", "overtaken", file, "--plot", tmp_path / "game.svg")
    assert done.status == 1 and "can be: step warp 0, land 1." in done.out
    assert "tile 0 → x" in (tmp_path / "game.svg").read_text("utf-8")
    assert "wait_parity(full, 1)" in labcore("puzzle", "overtaken").out
