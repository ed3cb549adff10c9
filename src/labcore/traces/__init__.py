"""Profiler traces, for chapters 1, 7 and 8. All times are in microseconds.

One graph and one window give every figure. Read these in order:

- `trace`: a measured run, as the host's calls and the GPU's operations. `distributed` adds what
  a trace says of the other ranks in its job.
- `readers`: how a profiler's file becomes a trace. `gallery` lists public files to try.
- `clocks`: whether the host's clock and the GPU's agree.
- `graph`: the dependency graph, which says what waited for what.
- `window`: the part of the graph that a whole trace, a step or a range covers.
- `rerun`: a window's tasks, run again at any speeds.
- `critical_path`: the chain of tasks that sets the length, and so the verdict.
- `speedup`: a predicted speed-up, with its range. `faster` finds the kernels and calls to change.

The report also needs these:

- `phases`: what the host was doing at each time.
- `summary`: how busy the GPU was, and where the time went.
- `advice`: what to try first.
- `replay`: the model's start times, beside the measured ones.
- `analysis`: all of that for one trace, kept together.

`views` turns the results into pictures and sentences.
"""
