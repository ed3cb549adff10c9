"""The traces of a real job, one for each rank. Times are in microseconds. Read these in order:

- `rank`: the little that we keep of one trace, so that hundreds fit into memory.
- `matching`: which kernels of different ranks are the same collective.
- `arrivals`: who came last to each collective, and whether one rank is a straggler.
- `clocks`: what the collectives prove about the offsets between the ranks' clocks.
- `meanwhile`: what a late rank was doing while the others waited.
- `job`: all of those results, kept together. `reader` makes one from `files`, which may
  be in `archives`.
- `export`: every rank in one trace, for Perfetto.
"""
