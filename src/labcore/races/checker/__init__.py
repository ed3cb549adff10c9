"""The checker's stages. Each uses only those above it.

- plain.py: the idea on one screen, as the book shows it
- clocks.py, signals.py, phases.py, replay.py: run the recorded steps, and give each its clock
- cells.py, conflicts.py: find the accesses that overlap and that no clock orders
- deadlocks.py: find the waits that never end
- ambiguity.py, cautions.py: the warnings
- doubts.py: the proof that a warp kernel's barriers pair the same way in every schedule
- results.py: all of those, run on one program
- advice/, report.py: the findings in words, with fixes that have been tried
- findings.py: `check`, from a kernel's text to its findings
"""
