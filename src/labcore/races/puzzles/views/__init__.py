"""How a puzzle is shown: puzzle_rows.py has a timed run, and game_rows.py a game of moves."""
