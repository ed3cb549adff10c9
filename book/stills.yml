# The values at which the PDF shows a panel. A panel that is not listed is shown as it starts.
book/index:
  timeline: {now: 35}
book/stream:
  timeline: {now: 35}
book/causality:
  chat_clocks: {events: 6}
  stepping: {step: 10}
  lamport_pair: {a: "copy:1", b: "compute:1"}
  concurrent_triple: {a: "host:2", b: "copy:1", c: "compute:1"}
  your_run: {a: "copy:1", b: "compute:2"}
  your_log: {find: write}
book/races:
  queues: {move: 8}
  clocks: {move: 17}
  replay: {move: 11}
book/warps:
  two_warps: {empty: false, move: 16}
  groups: {left: 1}
  phases: {move: 10}
book/offsets:
  narrowing: {exchanges: 32}
book/records:
  filling: {requests: 6}
  anatomy: {byte: 56}
book/investigation:
  cures: {prefetch: true, fused: true, gpu: 2}
