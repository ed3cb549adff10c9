"""The puzzles themselves, in the order of the book: first, one_core, many_cores and gpu."""
