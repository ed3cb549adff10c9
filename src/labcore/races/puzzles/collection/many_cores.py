"""Puzzles across cores, ending with a cube and two vectors in a pipeline."""

from labcore.races.puzzles.breaking import Aim, Break
from labcore.races.puzzles.repairing import RESTART, Repair

early_barrier = Break(
    name="early_barrier",
    title="The barrier that came early",
    kernel="""
        with core(0):
            V(write=UB[0:512])
            set_flag(V, MTE3, 0)
            wait_flag(V, MTE3, 0)
            MTE3(read=UB[0:256], write=GM[0:256])
            MTE3(read=UB[256:512], write=GM[256:512])
            core_barrier()
        with core(1):
            MTE2(read=GM[4096:4992], write=UB[512:1408])
            core_barrier()
            MTE2(read=GM[0:256], write=UB[0:256])
            MTE2(read=GM[256:512], write=UB[256:512])
    """,
    aims=[
        Aim("let line 11 read the new first half of the message", wrong=False, line=11),
        Aim("make line 12 read the old second half", wrong=True, line=12),
    ],
    breaking={"MTE2": 8, "V": 8, "MTE3": 6},
    hints=[
        "The scalar units meet at once, while their pipes are still working. Only the long load "
        "on line 9 keeps vector 1 from reading too soon.",
        "The first store must land before the long load ends, and the second more than one short "
        "load later. So stores must be slower than loads, but not by too much.",
    ],
    lesson="Without drain=True the barrier orders only the scalar units. Vector 1 gets half "
    "of the new message and half of the old one: a value that nobody ever wrote.",
)

running_total = Repair(
    name="running_total",
    title="Clear, then add",
    room={"UB": range(768)},
    kernel="""
          # Vector 0 clears a total, and both add to it. Each UB has 768 bytes.
          x, y, zeros, total = UB[0:256], UB[256:512], UB[512:768], GM[4096:4352]
          for c in range(2):
              with core(c):
                  if c == 0:
                      V(write=zeros)
                      set_flag(V, MTE3, 1)
                      wait_flag(V, MTE3, 1)
                      MTE3(read=zeros, write=total)
        -         core_barrier()
                  MTE2(read=GM[256 * c : 256 * c + 256], write=x)
                  set_flag(MTE2, V, 0)
                  wait_flag(MTE2, V, 0)
                  V(read=x, write=y)
        +         sync_all()
        -         set_flag(V, MTE3, 0)
        -         wait_flag(V, MTE3, 0)
                  MTE3(read=y, write=total, atomic=True)
    """,
    hints=[
        "Two atomic adds do not race with each other. But the clearing is a plain write, and may "
        "land after either.",
        "The cores must meet after the clearing has finished: sync_all() and "
        "core_barrier(drain=True) both wait for the pipes first.",
        "Only the add needs the total. For par, let the load and V go before the meeting.",
    ],
    lesson="Two writes are safe together only if both are atomic. The meeting must drain the store "
    "pipe, and belongs just before the add. There it also drains V, so the flag from V to MTE3 is "
    "not needed.",
)

hand_over = Repair(
    name="hand_over",
    title="From a cube to its vectors",
    room={"L0A": range(256), "L0C": range(512), "UB": range(768), "GM": range(8192, 8704)},
    restart=RESTART,
    kernel="""
          # The cube makes a product, and each vector adds a bias to half of it.
          with core(0, "cube"):
              MTE2(read=GM[0:256], write=L0A[0:256])
              set_flag(MTE2, M, 0)
              wait_flag(MTE2, M, 0)
              M(read=L0A[0:256], write=L0C[0:512])
              set_flag(M, FIX, 0)
              wait_flag(M, FIX, 0)
              FIX(read=L0C[0:512], write=GM[8192:8704])
        -     ffts_sync(M, 2, 0)  # mode 2: tell both vectors, with flag 0
        +     ffts_sync(FIX, 2, 0)  # mode 2: tell both vectors, with flag 0
          for c in range(2):
              with core(c):
                  at, x, bias = 256 * c, UB[0:256], UB[256:512]
        -         wait_flag_dev(0, pipe=V)
                  MTE2(read=GM[2048 + at : 2304 + at], write=bias)
        +         wait_flag_dev(0, pipe=MTE2)
                  MTE2(read=GM[8192 + at : 8448 + at], write=x)
                  set_flag(MTE2, V, 0)
                  wait_flag(MTE2, V, 0)
                  V(read=[x, bias], write=x)
                  set_flag(V, MTE3, 0)
                  wait_flag(V, MTE3, 0)
                  MTE3(read=x, write=GM[4096 + at : 4352 + at])
    """,
    hints=[
        "A flag between cores still goes from one pipe to one pipe. Which pipe writes the product "
        "to GM, and which reads it from there?",
        "Signal on FIX, and wait on MTE2.",
        "The bias does not come from the cube. For par, load it before you wait.",
    ],
    lesson="Signal on the pipe that wrote the data, and wait on the pipe that reads it. That M has "
    "finished says nothing about FIX, and holding up V does not hold up a load.",
)

k_loop = Repair(
    name="k_loop",
    title="Two buffers in a row",
    room={"L1": range(512), "L0A": range(512), "L0C": range(256)},
    restart=RESTART,
    kernel="""
          # Tiles go through two halves of L1, and then two halves of L0A.
          TRIPS = 10
          x, a = [L1[0:256], L1[256:512]], [L0A[0:256], L0A[256:512]]
          with core(0, "cube"):
        -     set_flag(M, MTE1, 0)
        +     for b in range(2):
        +         set_flag(M, MTE1, b)
        +         set_flag(MTE1, MTE2, b)
              for i in range(TRIPS):
                  at, b = 256 * i, i % 2
        +         wait_flag(MTE1, MTE2, b)
                  MTE2(read=GM[at : at + 256], write=x[b])
                  set_flag(MTE2, MTE1, b)
                  wait_flag(MTE2, MTE1, b)
                  wait_flag(M, MTE1, b)
                  MTE1(read=x[b], write=a[b])
        +         set_flag(MTE1, MTE2, b)
                  set_flag(MTE1, M, b)
                  wait_flag(MTE1, M, b)
                  pipe_barrier(M)
                  M(read=a[b], write=L0C[0:256])
                  set_flag(M, MTE1, b)
        -     wait_flag(M, MTE1, 0)
        +     for b in range(2):
        +         wait_flag(M, MTE1, b)
        +         wait_flag(MTE1, MTE2, b)
    """,
    hints=[
        "There are two mistakes. For the deadlock: which halves of a does the prologue call empty?",
        "For the data race: x has a full flag, from MTE2 to MTE1. Where is its empty flag?",
        "Each half of x and of a needs an empty flag, which the prologue sets and the epilogue "
        "waits for.",
    ],
    lesson="MTE1 is the consumer of x and the producer of a, so it has a flag in each direction on "
    "both sides. The deadlock hid the data race, because the kernel never reached its third tile.",
)

pipeline = Repair(
    name="pipeline",
    title="A cube and two vectors in a pipeline",
    room={"L0C": range(1024), "UB": range(768), "GM": range(8192, 9216)},
    speeds={"M": 16, "FIX": 16, "V": 16, "MTE3": 16},
    kernel="""
          # Products go from the cube to the vectors through two slots of GM.
          TRIPS = 10
          slot = [8192, 8704]
          with core(0, "cube"):
              for i in range(TRIPS):
                  b = i % 2
                  product = L0C[512 * b : 512 * b + 512]
                  if i >= 2:
                      wait_flag(FIX, M, b)
                  M(read=GM[256 * i : 256 * i + 256], write=product)
                  set_flag(M, FIX, b)
                  wait_flag(M, FIX, b)
        +         if i >= 2:
        +             wait_flag_dev(2 + b, pipe=FIX)
                  FIX(read=product, write=GM[slot[b] : slot[b] + 512])
        +         ffts_sync(FIX, 2, b)
                  if i + 2 < TRIPS:
                      set_flag(FIX, M, b)
          for c in range(2):
              with core(c):
                  for i in range(TRIPS):
                      b, out = i % 2, 16384 + 512 * i + 256 * c
                      x, at = UB[256 * b : 256 * b + 256], slot[b] + 256 * c
                      if i >= 2:
                          wait_flag(MTE3, MTE2, b)
        +             wait_flag_dev(b, pipe=MTE2)
                      MTE2(read=GM[at : at + 256], write=x)
        +             if i + 2 < TRIPS:
        +                 ffts_sync(MTE2, 2, 2 + b)
                      set_flag(MTE2, V, b)
                      wait_flag(MTE2, V, b)
                      V(read=x, write=x)
                      set_flag(V, MTE3, b)
                      wait_flag(V, MTE3, b)
                      MTE3(read=x, write=GM[out : out + 256])
                      if i + 2 < TRIPS:
                          set_flag(MTE3, MTE2, b)
    """,
    hints=[
        "Within each core all is well. The two slots are a double buffer whose writer is the "
        "cube's FIX and whose readers are the vectors' MTE2.",
        "Full: ffts_sync(FIX, 2, b) on the cube, and wait_flag_dev(b, pipe=MTE2) on each vector.",
        "Empty: ffts_sync(MTE2, 2, 2 + b) on each vector, once it has loaded its half. One "
        "wait_flag_dev on the cube waits for both vectors.",
        "The first two iterations find their slots empty, and nobody waits for the last two.",
    ],
    lesson="It is the double buffer again, with cores for pipes: each slot has a full flag and "
    "an empty flag. A slot is empty as soon as both vectors have loaded it, before they store.",
)
