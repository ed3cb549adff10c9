"""How chapter 4 shows its results: as rows, as charts of those rows, and as sentences.

Timelines, with a lane for each pipe:

- pipe_rows.py: the lanes, and the lines between them, that all these timelines share
- schedule_rows.py: any timed run
- tile_rows.py: the run with no flags, and which tile each pipe really handled
- core_rows.py: the three mistakes between cores
- playground_rows.py: the reader's own kernel
- plot_rows.py: the picture of `labcore races --plot`, in logical time

Boards, with a column for each of load, compute and store:

- board_rows.py: the boxes, words and arrows that both boards share
- order_rows.py: a loop's accesses, with the flags and races between them
- moments.py: the checker's replay, cut into single moves
- replay_rows.py: the queues, flags and clocks after each move
- buffer_rows.py: the map of the buffer after each move

A kernel that runs one move at a time has the folder moves/.

For all of them:

- findings_json.py: what `labcore races --json` prints
- sentences.py: the words beside the pictures
- charts.py: how the rows are drawn
"""

CHARTS = "labcore.races.views.charts"
"""Panels name their charts by address, since charts need Altair and panels run without it."""
