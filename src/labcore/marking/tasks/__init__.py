"""Each chapter's real task: a function `task`, from a student's own dice to a `Task`.

A task plants a cause in simulated data. Three rules keep it fair and keep its answers hidden:

- Every student gets the same amount of data and the same questions, and only the dice differ.
- Each answer comes from what was planted. So no function here reads a file and solves it.
- Nothing but the evidence marks the cause. Names are shuffled, and every suspect is in every file.
"""
