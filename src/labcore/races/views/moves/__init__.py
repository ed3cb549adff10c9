"""A kernel that runs one move at a time, for the scheduler's puzzles, the phases and Show me.

- scene.py: the machine and its buffers after some moves
- machine_rows.py: a board that shows such a scene
- narration.py: a move in words
- playback.py: a whole schedule, as the frames of a player
- show_me.py: the schedule of a finding, in a panel that has an editor
"""
