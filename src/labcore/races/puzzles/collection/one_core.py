"""Further puzzles within one core. The book's page credits the reports that they draw on."""

from labcore.races.puzzles.breaking import Aim, Break
from labcore.races.puzzles.repairing import RESTART, Repair
from labcore.races.puzzles.scheduling import Scheduling

too_soon = Scheduling(
    name="too_soon",
    title="Empty too soon",
    kernel="""
        x = UB[0:256]
        set_flag(V, MTE2, 0)
        for i in range(2):
            src = GM[256 * i : 256 * i + 256]
            wait_flag(V, MTE2, 0)
            MTE2(read=src, write=x)
            set_flag(MTE2, V, 0)
            wait_flag(MTE2, V, 0)
            set_flag(V, MTE2, 0)
            V(read=x)
        wait_flag(V, MTE2, 0)
    """,
    goal="wrong read",
    winning="step V, step MTE2, step MTE2, land 1, step MTE2, step V, step V, step MTE2, "
    "step MTE2, land 1, step V",
    hints=[
        "Line 9 tells MTE2 that x is empty. Has V read x by then?",
        "Step V until it is about to run line 10, and leave it there. What can MTE2 do now?",
    ],
    lesson="V said that x was empty before it had read x, so the next load could land in between. "
    "That is a WAR race. The empty flag belongs after the last read.",
)

short_test = Break(
    name="short_test",
    title="The test was too short",
    kernel="""
        TRIPS = 10
        y = [UB[0:256], UB[256:512]]
        for i in range(TRIPS):
            at, b = 256 * i, i % 2
            V(write=y[b])  # make a tile of random numbers
            set_flag(V, MTE3, b)
            wait_flag(V, MTE3, b)
            MTE3(read=y[b], write=GM[at : at + 256])
    """,
    aims=[
        Aim("keep every read right in the test, with 8 iterations", wrong=False, trips=8),
        Aim("make a read go wrong in real use, with 10 iterations", wrong=True, trips=10),
    ],
    breaking={"V": 8, "MTE3": 6},
    hints=[
        "A slower store falls a little further behind V in every iteration. How far behind can "
        "it be before V overwrites the half that it has yet to read?",
        "It goes wrong once it is two tiles behind. That must happen by the store of i = 7, but "
        "not by that of i = 5: so make a store take about a third longer than V does.",
    ],
    lesson="A second half only delays the race: the store must now fall two tiles behind. The "
    "closer the speeds are, the more iterations that takes, so any test can be too short.",
)

same_pipe = Repair(
    name="same_pipe",
    title="A pipe against itself",
    room={"UB": range(1024)},
    speeds={"MTE2": 4},
    restart=RESTART,
    kernel="""
          # V takes three steps, while w is loading. UB has 1024 bytes.
          x, y, z, w = UB[0:256], UB[256:512], UB[512:768], UB[768:1024]
          MTE2(read=GM[0:256], write=x)
          set_flag(MTE2, V, 0)
          MTE2(read=GM[256:512], write=w)
          set_flag(MTE2, V, 1)
          wait_flag(MTE2, V, 0)
          V(read=x, write=y)
        + pipe_barrier(V)
          V(read=y, write=z)
        + pipe_barrier(V)
          wait_flag(MTE2, V, 1)
          V(read=[z, w], write=x)
          set_flag(V, MTE3, 0)
          wait_flag(V, MTE3, 0)
          MTE3(read=x, write=GM[4096:4352])
    """,
    hints=[
        "A pipe starts its instructions in order, but it does not wait for one to finish before "
        "it starts the next.",
        "pipe_barrier(V) makes V finish all that it has started, and holds up no other pipe.",
        "A wait for MTE2 tells V nothing about V's own instructions, so you need two barriers.",
    ],
    lesson="Each compute reads what the one before wrote, so it needs a barrier before it. "
    "pipe_barrier(ALL) would also be correct, but V would wait for a load it does not need yet.",
)

no_trips = Repair(
    name="no_trips",
    title="The loop that never ran",
    room={"UB": range(1024)},
    restart=RESTART,
    kernel="""
          # Add each tile to a total, then scale the total. UB has 1024 bytes.
          TRIPS = 10
          x, total, y = [UB[0:256], UB[256:512]], UB[512:768], UB[768:1024]
          MTE2(read=GM[4096:4352], write=total)
        + set_flag(MTE2, V, 2)
        + wait_flag(MTE2, V, 2)
          for b in range(2):
              set_flag(V, MTE2, b)
          for i in range(TRIPS):
              at, b = 256 * i, i % 2
              wait_flag(V, MTE2, b)
              MTE2(read=GM[at : at + 256], write=x[b])
              set_flag(MTE2, V, b)
              wait_flag(MTE2, V, b)
              V(read=[total, x[b]], write=total)
              set_flag(V, MTE2, b)
              pipe_barrier(V)
          for b in range(2):
              wait_flag(V, MTE2, b)
          V(read=total, write=y)
          set_flag(V, MTE3, 0)
          wait_flag(V, MTE3, 0)
          MTE3(read=y, write=GM[8192:8448])
    """,
    hints=[
        "With one iteration or more, which flag tells V that the total has been loaded?",
        "That flag is inside the loop. The load of the total needs one that is always there.",
    ],
    lesson="A set guarantees everything earlier on its pipe, so the first iteration's flag "
    "covered the total by accident. A load outside the loop needs a flag outside the loop.",
)

lost_signal = Scheduling(
    name="lost_signal",
    title="The lost signal",
    kernel="""
        x = [UB[0:256], UB[256:512]]
        for i in range(2):
            src = GM[256 * i : 256 * i + 256]
            MTE2(read=src, write=x[i])
            set_flag(MTE2, V, 0)
            wait_flag(MTE2, V, 0)
            V(read=x[i])
    """,
    goal="deadlock",
    one_bit_flags=True,
    winning="step MTE2, land 1, step MTE2, step MTE2, land 1, step MTE2, step V, step V",
    hints=[
        "A flag is one bit. What does a set_flag change, if the flag is set already?",
        "Let MTE2 run to its end before V moves at all.",
    ],
    lesson="The second set found the flag still set, so two sets ended only one wait. There are as "
    "many sets as waits, and yet V waits for ever. Each tile in flight needs an id of its own.",
)

primed_twice = Repair(
    name="primed_twice",
    title="A flag cannot count",
    room={"UB": range(512)},
    kernel="""
          # Copy tiles through two halves of x. UB has 512 bytes.
          TRIPS = 10
          x = [UB[0:256], UB[256:512]]
          for b in range(2):
        -     set_flag(MTE3, MTE2, 0)  # two halves are free
        +     set_flag(MTE3, MTE2, b)
          for i in range(TRIPS):
              at, b = 256 * i, i % 2
        -     wait_flag(MTE3, MTE2, 0)
        +     wait_flag(MTE3, MTE2, b)
              MTE2(read=GM[at : at + 256], write=x[b])
        -     set_flag(MTE2, MTE3, 0)
        -     wait_flag(MTE2, MTE3, 0)
        +     set_flag(MTE2, MTE3, b)
        +     wait_flag(MTE2, MTE3, b)
              MTE3(read=x[b], write=GM[4096 + at : 4352 + at])
        -     set_flag(MTE3, MTE2, 0)
        +     set_flag(MTE3, MTE2, b)
          for b in range(2):
        -     wait_flag(MTE3, MTE2, 0)
        +     wait_flag(MTE3, MTE2, b)
    """,
    hints=[
        "A flag is either set or clear. If it is set twice before a wait, one set may be lost.",
        "One set in the prologue is correct, but then the halves cannot be used at the same time. "
        "Give each half its own id.",
        "The flag that says a half is full can be set twice as well, once loads run ahead.",
    ],
    lesson="A pipe may set a flag again only when it knows that a wait has cleared the flag. With "
    "an id for each half, each empty flag guarantees that for its full flag, and the reverse.",
)

every_other = Repair(
    name="every_other",
    title="Every other iteration",
    room={"UB": range(768)},
    restart=RESTART,
    kernel="""
          # Store the results two at a time. UB has 768 bytes.
          TRIPS = 10
          x, y = UB[0:256], [UB[256:512], UB[512:768]]
          set_flag(V, MTE2, 0)
          set_flag(MTE3, V, 0)
          for i in range(TRIPS):
              at, b = 256 * i, i % 2
              wait_flag(V, MTE2, 0)
              MTE2(read=GM[at : at + 256], write=x)
              set_flag(MTE2, V, 0)
              wait_flag(MTE2, V, 0)
        -     wait_flag(MTE3, V, 0)
        +     if b == 0:
        +         wait_flag(MTE3, V, 0)
              V(read=x, write=y[b])
              set_flag(V, MTE2, 0)
              if b == 1 or i == TRIPS - 1:
                  set_flag(V, MTE3, 0)
                  wait_flag(V, MTE3, 0)
                  out = GM[4096 + at - 256 * b : 4352 + at]
                  MTE3(read=UB[256 : 512 + 256 * b], write=out)
                  set_flag(MTE3, V, 0)
          wait_flag(V, MTE2, 0)
          wait_flag(MTE3, V, 0)
    """,
    hints=[
        "Count the sets of the flag from MTE3 to V in two iterations, and then count its waits.",
        "One store empties both halves of y, so V needs to wait only once. Before which half?",
    ],
    lesson="Sets and waits must balance on every path through the kernel. The set happens once "
    "for each pair of iterations, so the wait must too, before the first write of the pair.",
)

lifted_flags = Repair(
    name="lifted_flags",
    title="Lifted out of the if",
    room={"UB": range(512)},
    restart=RESTART,
    kernel="""
          # Every third tile is padding, and is skipped. UB has 512 bytes.
          TRIPS = 10
          x, y = UB[0:256], UB[256:512]
          set_flag(V, MTE2, 0)
          set_flag(MTE3, V, 0)
          for i in range(TRIPS):
              at = 256 * i
        -     wait_flag(V, MTE2, 0)
              if i % 3 != 2:
        +         wait_flag(V, MTE2, 0)
                  MTE2(read=GM[at : at + 256], write=x)
                  set_flag(MTE2, V, 0)
                  wait_flag(MTE2, V, 0)
                  wait_flag(MTE3, V, 0)
                  V(read=x, write=y)
                  set_flag(V, MTE2, 0)
                  set_flag(V, MTE3, 0)
                  wait_flag(V, MTE3, 0)
                  MTE3(read=y, write=GM[4096 + at : 4352 + at])
        +         set_flag(MTE3, V, 0)
        -     set_flag(MTE3, V, 0)
          wait_flag(V, MTE2, 0)
          wait_flag(MTE3, V, 0)
    """,
    hints=[
        "Go through an iteration that skips its tile. Which sets and waits still run?",
        "That iteration clears the empty flag of x, and nothing sets it again. It also sets the "
        "empty flag of y, which nothing has cleared.",
    ],
    lesson="A set and its wait must run equally often, so they belong under the same condition. "
    "An iteration that does no work should leave every flag as it found it.",
)

tight_fit = Repair(
    name="tight_fit",
    title="A tight fit",
    room={"UB": range(768)},
    kernel="""
          # V shrinks each tile to half its size. UB has 768 bytes.
          TRIPS = 10
          for b in range(2):
              set_flag(V, MTE2, b)
              set_flag(MTE3, V, b)
          for i in range(TRIPS):
              b = i % 2
              x = UB[256 * b : 256 * b + 256]
        -     y = UB[256 * b + 256 : 256 * b + 384]  # just after x
        +     y = UB[128 * b + 512 : 128 * b + 640]  # after both halves of x
              wait_flag(V, MTE2, b)
              MTE2(read=GM[256 * i : 256 * i + 256], write=x)
              set_flag(MTE2, V, b)
              wait_flag(MTE2, V, b)
              wait_flag(MTE3, V, b)
              V(read=x, write=y)
              set_flag(V, MTE2, b)
              set_flag(V, MTE3, b)
              wait_flag(V, MTE3, b)
              MTE3(read=y, write=GM[4096 + 128 * i : 4224 + 128 * i])
              set_flag(MTE3, V, b)
          for b in range(2):
              wait_flag(V, MTE2, b)
              wait_flag(MTE3, V, b)
    """,
    hints=[
        "These are the flags of the double buffer, and none is missing. Look at the race's bytes.",
        "Write out x and y for b = 0 and for b = 1. All four fit in UB, with nothing to spare.",
    ],
    lesson="A race is between bytes, not names. The first half of y lay inside the second half of "
    "x, which its flags say nothing about. Moving it costs no time; more flags would.",
)

prefetch = Repair(
    name="prefetch",
    title="Load one tile ahead",
    room={"UB": range(768)},
    restart=RESTART,
    kernel="""
          # Each trip loads the next tile, and adds up this one. UB has 768 bytes.
          TRIPS = 10
          x, total = [UB[0:256], UB[256:512]], UB[512:768]
          V(write=total)  # zero it
          if TRIPS > 0:
              MTE2(read=GM[0:256], write=x[0])
              set_flag(MTE2, V, 0)
          for i in range(TRIPS):
              at, b = 256 * i, i % 2
              if i + 1 < TRIPS:
        +         if i > 0:
        +             wait_flag(V, MTE2, 1 - b)
                  MTE2(read=GM[at + 256 : at + 512], write=x[1 - b])
                  set_flag(MTE2, V, 1 - b)
              wait_flag(MTE2, V, b)
              pipe_barrier(V)
              V(read=[total, x[b]], write=total)
        +     if i + 2 < TRIPS:
        +         set_flag(V, MTE2, b)
          set_flag(V, MTE3, 0)
          wait_flag(V, MTE3, 0)
          MTE3(read=total, write=GM[4096:4352])
    """,
    hints=[
        "Each iteration uses both halves. The load fills x[1 - b]. Who read it last, and when?",
        "V empties half b, but the load must wait for half 1 - b.",
        "The first load in the loop has nothing to wait for, and the last two iterations empty a "
        "half that nobody will fill. Add a prologue and an epilogue, or use `if`, so that there "
        "are as many sets as waits.",
    ],
    lesson="A flag belongs to a buffer, not to an iteration. Iteration i empties the half that "
    "tile i + 2 will fill, so it sets the flag only if there is such a tile.",
)

scalar_lane = Repair(
    name="scalar_lane",
    title="The scalar unit waits too",
    room={"UB": range(1024)},
    kernel="""
          # S turns the peak of x into a scale for w. UB has 1024 bytes.
          x, w, peak, scale = UB[0:256], UB[256:512], UB[512:544], UB[544:576]
          MTE2(read=GM[0:256], write=x)
          set_flag(MTE2, V, 0)
        + MTE2(read=GM[256:512], write=w)
          wait_flag(MTE2, V, 0)
          V(read=x, write=peak)
        + set_flag(V, S, 0)
        + wait_flag(V, S, 0)
          S(read=peak, write=scale)
        + set_flag(S, V, 0)
        + wait_flag(S, V, 0)
        - MTE2(read=GM[256:512], write=w)
          set_flag(MTE2, V, 1)
          wait_flag(MTE2, V, 1)
          V(read=[w, scale], write=x)
          set_flag(V, MTE3, 0)
          wait_flag(V, MTE3, 0)
          MTE3(read=x, write=GM[4096:4352])
    """,
    hints=[
        "The scalar pipe S is a pipe like the others: data needs a flag on its way there, and "
        "another on its way back.",
        "A wait on S stops the scalar unit, so no later line can start, on any pipe.",
        "For par, move the load of w above that wait.",
    ],
    lesson="A wait on S holds up the whole core, so dispatch all that can run before you wait "
    "there. The load of w then overlaps the search for the peak.",
)
