"""Puzzles for a GPU's warps. The book's page credits the reports that they draw on."""

from labcore.races.puzzles.repairing import Repair
from labcore.races.puzzles.scheduling import Scheduling

overtaken = Scheduling(
    name="overtaken",
    title="Two copies, one barrier",
    kernel="""
        x, y = SMEM[0:128], SMEM[128:256]
        a, b = GM[0:128], GM[128:256]
        full = mbarrier(1)
        with warp(0):
            copy_async(read=a, write=x, bar=full)
            copy_async(read=b, write=y, bar=full)
        with warp(1):
            wait_parity(full, 0)
            compute(read=x)
            wait_parity(full, 1)
            compute(read=y)
    """,
    goal="wrong read",
    winning="step warp 0, step warp 0, land 2, step warp 1, step warp 1",
    hints=[
        "The barrier counts arrivals. Does it know which copy has arrived?",
        "Start both copies. They may land in any order.",
    ],
    lesson="The copy into y completed the phase that was meant for x. Copies that are in flight "
    "together need a barrier each, or one phase whose count covers them all.",
)

late_wait = Repair(
    name="late_wait",
    title="The wait that came late",
    room={"SMEM": range(256)},
    kernel="""
          # Warp 1 multiplies a tile in a by a tile in b. SMEM has 256 bytes.
          TRIPS = 10
          a, b = SMEM[0:128], SMEM[128:256]
          a_full, b_full, empty = mbarrier(1), mbarrier(1), mbarrier(1)
          with warp(0):
              for i in range(TRIPS):
                  at = 256 * i
                  wait_parity(empty, (i + 1) % 2)
                  copy_async(read=GM[at : at + 128], write=a, bar=a_full)
                  copy_async(read=GM[at + 128 : at + 256], write=b, bar=b_full)
          with warp(1):
              for i in range(TRIPS):
                  out = 4096 + 128 * i
        +         wait_parity(a_full, i % 2)
                  wait_parity(b_full, i % 2)
                  compute(read=[a, b], write=GM[out : out + 128])
        -         wait_parity(a_full, i % 2)
                  arrive(empty)
    """,
    hints=[
        "The copy into a starts before the copy into b. Must it also land first?",
        "Both waits are there, with the right parities. Which buffers does the compute read, and "
        "which wait comes before it?",
    ],
    lesson="A wait protects only what comes after it. The copy into a starts first, so it usually "
    "lands first, and a test will rarely fail. But nothing makes it land first.",
)

whose_copy = Repair(
    name="whose_copy",
    title="Whose copy is it?",
    room={"SMEM": range(512)},
    kernel="""
          # Each warp reads the tile that the other copied. SMEM has 512 bytes.
          TRIPS = 10
          def slot(i, w):
              at = 256 * (i % 2) + 128 * w
              return SMEM[at : at + 128]
          def load(i, w):
              if i < TRIPS:
                  at = 256 * i + 128 * w
                  copy_async(read=GM[at : at + 128], write=slot(i, w))
              commit_group()
          for w in range(2):
              with warp(w):
                  load(0, w)
                  for i in range(TRIPS):
        -             syncthreads()
                      wait_group(0)
        +             syncthreads()
                      load(i + 1, w)
                      compute(read=slot(i, 1 - w))
    """,
    hints=[
        "wait_group waits only for the warp's own copies. Whose copy does each warp read?",
        "At syncthreads(), a warp can tell the others only what it already knows.",
    ],
    lesson="First each warp waits for its own copy, and then the warps meet. That one meeting also "
    "says that the last iteration's reads are over, so it serves as the empty signal too.",
)

last_tiles = Repair(
    name="last_tiles",
    title="The last two tiles",
    room={"SMEM": range(384)},
    kernel="""
          # The copies run two tiles ahead of the computes. SMEM has 384 bytes.
          TRIPS = 10
          x = [SMEM[128 * s : 128 * s + 128] for s in range(3)]
          with warp(0):
              for i in range(-2, TRIPS):
                  ahead = i + 2
                  if ahead < TRIPS:
                      src = GM[128 * ahead : 128 * ahead + 128]
                      copy_async(read=src, write=x[ahead % 3])
        -             commit_group()
        +         commit_group()
                  if i >= 0:
                      wait_group(2)
                      compute(read=x[i % 3])
    """,
    hints=[
        "wait_group(2) is right if two groups are newer than the group of tile i. How many are "
        "newer in the last iteration?",
        "wait_group(0) is correct, but slow. Remember that an empty group counts.",
    ],
    lesson="Every iteration commits, even if it has no copy to start. Then exactly two groups are "
    "always newer than the one that is needed, and the same wait is right to the end.",
)

store_in_flight = Repair(
    name="store_in_flight",
    title="The store is still reading",
    room={"SMEM": range(256)},
    kernel="""
          # Copy an array through two stages. SMEM has 256 bytes.
          STAGES, TRIPS = 2, 10
          x = [SMEM[0:128], SMEM[128:256]]
          full = [mbarrier(1), mbarrier(1)]
          def load(i):
              if i < TRIPS:
                  src, s = GM[128 * i : 128 * i + 128], i % STAGES
                  copy_async(read=src, write=x[s], bar=full[s])
          with warp(0):
              for i in range(STAGES):
                  load(i)
              for i in range(TRIPS):
                  s, out = i % STAGES, 4096 + 128 * i
                  wait_parity(full[s], i // STAGES % 2)
                  copy_async(read=x[s], write=GM[out : out + 128])  # the store
                  commit_group()
        -         wait_group(STAGES - 1)
        +         wait_group(0)
                  load(i + STAGES)
    """,
    hints=[
        "Which stage does load(i + STAGES) overwrite? Which copy read that stage last?",
        "That store is in the newest group. How many groups may stay in flight?",
    ],
    lesson="The next load reuses the stage of the newest store, so no group may stay in flight. "
    "The number in a wait_group comes from counting groups, and not from the number of stages.",
)

missed_phase = Scheduling(
    name="missed_phase",
    title="Blink, and you miss it",
    kernel="""
        x = [SMEM[0:128], SMEM[128:256]]
        full = mbarrier(1)
        with warp(0):
            for i in range(2):
                src = GM[128 * i : 128 * i + 128]
                compute(read=src, write=x[i])
                arrive(full)
        with warp(1):
            for i in range(2):
                wait_parity(full, i % 2)
                compute(read=x[i])
    """,
    goal="deadlock",
    winning="step warp 0, step warp 0, step warp 0, step warp 0",
    hints=[
        "Warp 1 waits while the parity is 0. What is the parity after two arrivals?",
        "Nothing ever makes warp 0 wait. You do not have to step warp 1 when it is able to move.",
    ],
    lesson="The parity flipped twice before warp 1 looked, so warp 1 saw no change. No buffer is "
    "used twice here, and yet the producer needs an empty barrier, to stay at most a phase ahead.",
)

wrong_parity = Repair(
    name="wrong_parity",
    title="One bit is wrong",
    room={"SMEM": range(384)},
    kernel="""
          # The multiply runs by itself, as a copy does. SMEM has 384 bytes.
          STAGES, TRIPS = 3, 10
          x = [SMEM[128 * s : 128 * s + 128] for s in range(STAGES)]
          full = [mbarrier(1) for s in range(STAGES)]
          done = mbarrier(1)
          def load(i):
              if i < TRIPS:
                  src, s = GM[128 * i : 128 * i + 128], i % STAGES
                  copy_async(read=src, write=x[s], bar=full[s])
          with warp(0):
              for i in range(STAGES - 1):
                  load(i)
              for i in range(TRIPS):
                  s, lap = i % STAGES, i // STAGES
                  product = GM[4096 + 128 * i : 4224 + 128 * i]
                  load(i + STAGES - 1)
                  wait_parity(full[s], lap % 2)
                  copy_async(read=x[s], write=product, bar=done)  # multiply
        -         wait_parity(done, lap % 2)
        +         wait_parity(done, i % 2)
    """,
    hints=[
        "Each full barrier completes one phase in each lap. How often does done complete a phase?",
        "The multiply of iteration i completes phase i of done.",
    ],
    lesson="A parity belongs to one barrier: it counts the uses of that barrier. There is only one "
    "done, and every iteration uses it, so its parity follows i and not the lap.",
)

one_for_two = Scheduling(
    name="one_for_two",
    title="One arrival for two readers",
    kernel="""
        x = SMEM[0:128]
        full, empty = mbarrier(1), mbarrier(1)
        with warp(0):
            for i in range(2):
                src = GM[128 * i : 128 * i + 128]
                wait_parity(empty, (i + 1) % 2)
                copy_async(read=src, write=x,
                           bar=full)
        for w in [1, 2]:
            with warp(w):
                for i in range(2):
                    wait_parity(full, i % 2)
                    compute(read=x)
                    arrive(empty)
    """,
    goal="wrong read",
    winning="step warp 0, step warp 0, land 1, step warp 2, step warp 1, step warp 1, step warp 1, "
    "step warp 0, step warp 0, land 1, step warp 2",
    hints=[
        "Two warps read x, but how many arrivals tell the producer that x is empty?",
        "Let one consumer do all of its first iteration, and hold the other one back.",
        "The slow consumer must pass its wait before the second copy lands, and read after that. "
        "If you hold it before its wait, it misses the phase.",
    ],
    lesson="The fast consumer's arrival completed the phase alone, so the producer overwrote a "
    "tile that the slow one still needed. An empty barrier's count must be the number of readers.",
)

ring = Repair(
    name="ring",
    title="A producer and two consumers",
    room={"SMEM": range(768)},
    kernel="""
          # Both consumers need both tiles of a stage. SMEM has 768 bytes.
          STAGES, TRIPS = 3, 10
          a = [SMEM[256 * s : 256 * s + 128] for s in range(STAGES)]
          b = [SMEM[256 * s + 128 : 256 * s + 256] for s in range(STAGES)]
        + full = [mbarrier(2) for s in range(STAGES)]
        + empty = [mbarrier(2) for s in range(STAGES)]
          with warp(0):
              for i in range(TRIPS):
                  s, at = i % STAGES, 256 * i
        -         copy_async(read=GM[at : at + 128], write=a[s])
        -         copy_async(read=GM[at + 128 : at + 256], write=b[s])
        +         wait_parity(empty[s], (i // STAGES + 1) % 2)
        +         copy_async(read=GM[at : at + 128], write=a[s], bar=full[s])
        +         copy_async(read=GM[at + 128 : at + 256], write=b[s], bar=full[s])
          for w in [1, 2]:
              with warp(w):
                  for i in range(TRIPS):
                      s, out = i % STAGES, 4096 + 256 * i + 128 * w
        +             wait_parity(full[s], i // STAGES % 2)
                      compute(read=[a[s], b[s]], write=GM[out : out + 128])
        +             arrive(empty[s])
    """,
    hints=[
        "Give each stage a full barrier and an empty barrier. Who arrives at each, and so what are "
        "their counts?",
        "Two copies arrive at a full barrier, and two consumers arrive at an empty one.",
        "The lap is i // STAGES. The consumers wait with the parity of the lap, and the producer "
        "waits with the other parity.",
    ],
    lesson="A barrier's count is the number of arrivals in one lap. The two copies of a stage "
    "share a phase, so it does not matter which of them lands first.",
)
