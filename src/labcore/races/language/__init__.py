"""From the text of a kernel to its steps. Read it in this order:

1. `syntax`: Python's parser turns the text into a tree.
2. `interpreter` and `expressions`: the tree is run, by our own code and never by Python.
   `values` has the arithmetic, the comparisons and the lists. `functions` has `def` and its
   variables, and `built_ins` has `range`, `zip` and their like.
3. `recorder` and `region_functions`: the functions that a kernel calls. They write instructions
   down, once `operands` has checked what they were given.
4. `lowering`: each instruction becomes accesses, posts and takes. `record` is here, and runs
   all these stages.
5. `pairing`: each take is given the posts that it waits for.

`warps/` has stages 3 and 4 for a GPU's instructions.

Throughout, `budget` and `nests` stop a kernel that would use too much time or memory.
"""
