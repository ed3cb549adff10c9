"""The model of chapter 8. Times are in milliseconds, and sizes in megabytes. Read these in order:

- `program`: one rank's tasks, and what each has to wait for.
- `schedule`: when every task starts and finishes, and the critical path.
- `hazards`: the data races between streams, found by chapter 3's vector clocks.
- `workloads`: the chapter's programs, which copy batches and exchange gradients.
- `jitter`: how long a step takes when it waits for the slowest of many ranks.
"""
