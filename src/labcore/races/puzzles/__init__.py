"""The puzzles of chapter 4: kernels to repair, and kernels to break by choosing moves or speeds.

>>> puzzle = PUZZLES["missing_flag"]
>>> puzzle.grade(puzzle.start).passed, puzzle.grade(puzzle.solution).solved
(False, True)
"""

# The files, in the order to read them:
#   puzzle.py       what every puzzle has, and the grade that it gives
#   scheduling.py   a puzzle whose answer is a list of moves
#   breaking.py     a puzzle whose answer is a speed for each pipe
#   repairing.py    a puzzle whose answer is a kernel, and the three rules that it must pass
#   flags.py        the rule that flags are used properly
#   dataflow.py     running a kernel on names in place of numbers
#   work.py         the rule that the answer does the same work as the solution
#   work_words.py   the words in which that rule describes work and data
#   collection/     the puzzles themselves
#   catalogue.py    all of them, by name
#   panels.py, commands.py, views/          how the reader sees them

from labcore.races.puzzles.catalogue import PUZZLES
from labcore.races.puzzles.puzzle import Grade

__all__ = ["PUZZLES", "Grade"]
