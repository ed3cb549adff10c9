"""The first five puzzles, from a guided schedule to a double buffer."""

from labcore.races.puzzles.breaking import Aim, Break
from labcore.races.puzzles.repairing import RESTART, Repair
from labcore.races.puzzles.scheduling import Lead, Scheduling

first_move = Scheduling(
    name="first_move",
    title="You are the scheduler",
    kernel="""
        x, y = UB[0:256], UB[256:512]
        MTE2(read=GM[0:256], write=x)
        set_flag(MTE2, V, 0)
        MTE2(read=GM[256:512], write=y)
        wait_flag(MTE2, V, 0)
        V(read=x)
        V(read=y)
    """,
    goal="wrong read",
    guide=[
        Lead("step MTE2", "V must wait for a flag, but the load pipe can move. Press Step MTE2."),
        Lead("land 1", "The copy is in flight, and x still holds junk. Press Land."),
        Lead("step MTE2", "Now x holds tile 0, so the flag can be set. Press Step MTE2."),
    ],
    after_guide="Now both pipes can move, and you choose. Can you make V read junk?",
    winning="step MTE2, land 1, step MTE2, step V, step V, step V",
    hints=[
        "The flag makes V wait for the load into x. What makes V wait for the load into y?",
        "You do not have to be fair. Leave MTE2 alone, and step only V.",
    ],
    lesson="The flag was set before the second load, so it says nothing about y. A real chip may "
    "choose any order that you can choose here. One bad order is enough to make a kernel wrong.",
)

missing_flag = Repair(
    name="missing_flag",
    title="One missing flag",
    room={"UB": range(1024)},
    restart=RESTART,
    kernel="""
          # Load two tiles, compute on each, and store both. UB has 1024 bytes.
          MTE2(read=GM[0:256], write=UB[0:256])
          set_flag(MTE2, V, 0)
          MTE2(read=GM[256:512], write=UB[256:512])
        + set_flag(MTE2, V, 1)
          wait_flag(MTE2, V, 0)
          V(read=UB[0:256], write=UB[512:768])
        + wait_flag(MTE2, V, 1)
          V(read=UB[256:512], write=UB[768:1024])
          set_flag(V, MTE3, 0)
          wait_flag(V, MTE3, 0)
          MTE3(read=UB[512:1024], write=GM[4096:4608])
    """,
    hints=[
        "A set guarantees only the instructions that come before it on its pipe. Which load "
        "comes after the set of flag 0?",
        "The second load needs a set_flag(MTE2, V, …) after it, and a wait_flag with the same "
        "arguments. Flag 0 may still be set by then, so use another id.",
        "For par, wait as late as you can: V can work on the first tile while the second loads.",
    ],
    lesson="Set as early as you can, and wait as late as you can. A flag after each load holds up "
    "only the one instruction that needs that load.",
)

lucky_loop = Break(
    name="lucky_loop",
    title="A lucky loop",
    kernel="""
        TRIPS = 10
        x, y = UB[0:256], UB[256:512]
        for i in range(TRIPS):
            at = 256 * i
            MTE2(read=GM[at : at + 256], write=x)
            set_flag(MTE2, V, 0)
            wait_flag(MTE2, V, 0)
            V(read=x, write=y)
            set_flag(V, MTE3, 0)
            wait_flag(V, MTE3, 0)
            MTE3(read=y, write=GM[4096 + at : 4352 + at])
    """,
    aims=[Aim("make V compute on the wrong tile, on line 8", wrong=True, line=8)],
    breaking={"MTE2": 8, "V": 6, "MTE3": 8},
    hints=[
        "V always waits for its load, so it can never read x too early. Could it read too late?",
        "Nothing makes the load pipe wait for anyone. Let it get a whole tile ahead of V.",
    ],
    lesson="If V is slower than the loads, it falls further behind in every iteration. In the end, "
    "a later load overwrites x before V has read it. That is a WAR race. The race was there at the "
    "first speeds too, and only luck hid it.",
)

refill = Repair(
    name="refill",
    title="Refill the buffer",
    room={"UB": range(512)},
    restart=RESTART,
    kernel="""
          # Each trip reuses x and y. UB has 512 bytes.
          TRIPS = 10
          x, y = UB[0:256], UB[256:512]
        + set_flag(V, MTE2, 0)  # x starts free
          set_flag(MTE3, V, 0)  # y starts free
          for i in range(TRIPS):
              at = 256 * i
        +     wait_flag(V, MTE2, 0)
              MTE2(read=GM[at : at + 256], write=x)
              set_flag(MTE2, V, 0)
              wait_flag(MTE2, V, 0)
              wait_flag(MTE3, V, 0)
              V(read=x, write=y)
        +     set_flag(V, MTE2, 0)
              set_flag(V, MTE3, 0)
              wait_flag(V, MTE3, 0)
              MTE3(read=y, write=GM[4096 + at : 4352 + at])
              set_flag(MTE3, V, 0)
        + wait_flag(V, MTE2, 0)
          wait_flag(MTE3, V, 0)
    """,
    hints=[
        "A buffer needs two flags. The full flag goes from its producer to its consumer, and the "
        "empty flag goes back. y has both. Which one is missing for x?",
        "Set a flag from V to MTE2 when V has read x, and wait for it before the load.",
        "No earlier iteration sets that flag for the first load, so set it in the prologue, before "
        "the loop. The last iteration leaves it set, so wait for it in the epilogue.",
    ],
    lesson="The flag from V to MTE2 says that x is empty. The prologue sets it once and the "
    "epilogue waits for it once, so there are as many sets as waits for any number of iterations.",
)

double_buffer = Repair(
    name="double_buffer",
    title="Double buffering",
    room={"UB": range(1024)},
    kernel="""
          # Trips take turns with two halves of x and of y. UB has 1024 bytes.
          TRIPS = 10
          x = [UB[0:256], UB[256:512]]
          y = [UB[512:768], UB[768:1024]]
        + for b in range(2):
        +     set_flag(V, MTE2, b)
        +     set_flag(MTE3, V, b)
          for i in range(TRIPS):
              at, b = 256 * i, i % 2
        +     wait_flag(V, MTE2, b)
              MTE2(read=GM[at : at + 256], write=x[b])
        +     set_flag(MTE2, V, b)
        +     wait_flag(MTE2, V, b)
        +     wait_flag(MTE3, V, b)
              V(read=x[b], write=y[b])
        +     set_flag(V, MTE2, b)
        +     set_flag(V, MTE3, b)
        +     wait_flag(V, MTE3, b)
              MTE3(read=y[b], write=GM[4096 + at : 4352 + at])
        +     set_flag(MTE3, V, b)
        + for b in range(2):
        +     wait_flag(V, MTE2, b)
        +     wait_flag(MTE3, V, b)
    """,
    hints=[
        "First make it correct: put pipe_barrier(ALL) after each of the three instructions, and "
        "look at how the pipes take turns.",
        "Now replace the barriers. Each buffer needs a full flag and an empty flag, as in "
        "puzzle 4.",
        "Each half is a buffer of its own, so it needs flags of its own: use b as the id.",
        "The prologue must set all four empty flags, and the epilogue must wait for all four.",
    ],
    lesson="There are four buffers, and each has a full flag and an empty flag. A pipe waits only "
    "for the half that it is about to use, so all three pipes work at the same time.",
)
