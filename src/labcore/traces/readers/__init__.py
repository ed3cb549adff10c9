"""Turn a profiler's file into a `Trace`. Only this package knows what vendors call things.

- `formats` looks at a file, and chooses its reader. `unread` names the formats that have none.
- `kineto` (PyTorch), `ascend` and `nsight` each turn one format into `events`. The first two
  formats are JSON, which `trace_json` parses.
- `kinds` says what a call or a kernel does, from its name. `labels` reads what PyTorch says of
  a rank, its process groups and its collectives.
- `assembly` makes a trace of the events. On the way, `joins` finds each kernel's launch, and
  `suspects` sets aside what cannot have happened.
"""

from labcore.traces.readers.formats import TRACE_LIMIT, read_outline, read_trace

__all__ = ["TRACE_LIMIT", "read_outline", "read_trace"]
