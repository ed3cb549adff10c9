"""Running a kernel one move at a time, in an order that someone chooses. Read it in this order:

1. `machine`: a move, and what every machine can do.
2. `pipes` and `warps`: which moves are legal on a core, and in a thread block.
3. `contents`: what each buffer holds after some moves.
4. `showing`: for a finding, a schedule in which it really goes wrong.

The checker's replay speaks for all schedules at once. These machines run just one.
"""
