"""Chapter 5's task: one core's counter was set forward, somewhere in a file of exchanges."""

from random import Random

from labcore.course.problems import Problem
from labcore.marking.work import Part, Task
from labcore.offsets.model.exchanges import Exchange, intersect
from labcore.offsets.model.simulator import World, simulate
from labcore.offsets.reader import as_table

EXCHANGES = 80


def _set_forward(exchange: Exchange, jump: int) -> Exchange:
    return exchange._replace(g0_core1=exchange.g0_core1 + jump, g1_core1=exchange.g1_core1 + jump)


def task(dice: Random) -> Task:
    world = World(
        offset=dice.randint(-9000, 9000),
        out=dice.randint(200, 600),
        back=dice.randint(200, 600),
        jitter=120,
        stagger=200,
        start=dice.randint(1_000_000, 2_000_000),
    )
    steady = simulate(world, EXCHANGES, seed=dice.getrandbits(48))
    # After so large a jump no exchange fits both offsets, so the file shows just where it is.
    widest = max(intersect([exchange]).width for exchange in steady)
    jump = int(widest) + dice.randint(100, 900)
    count_before = dice.randint(10, EXCHANGES - 10)
    before = steady[:count_before]
    after = [_set_forward(exchange, jump) for exchange in steady[count_before:]]
    old, new = intersect(before), intersect(after)
    written_at = int(after[-1].g1_core0) + dice.randint(1000, 9000)

    where = Problem(
        "Which exchange is the first after the jump? Count the exchanges from 1.",
        count_before + 1,
        f"Exchanges 1 to {count_before} have offsets in common, and this one allows none of them.",
    )
    least_before = Problem(
        "What is the least that the offset can have been, before the jump?",
        int(old.lower),
        f"Take the greatest g0_core1 − g1_core0 before the jump. Exchange {old.lower_from} has it.",
        unit="counts",
    )
    most_before = Problem(
        "What is the most that it can have been, before the jump?",
        int(old.upper),
        f"Take the least g1_core1 − g0_core0 before the jump. Exchange {old.upper_from} has it.",
        unit="counts",
    )
    least_jump = Problem(
        "What is the smallest jump that fits all the exchanges?",
        int(new.lower - old.upper),
        f"After the jump, the offset is from {new}. Subtract the most that it was before from the "
        "least that it is now.",
        unit="counts",
    )
    safe_read = Problem(
        f"After the last exchange, core 0 stamps a write at {written_at:,}. Core 1 then stamps a "
        "read. What is the smallest whole timestamp which proves that the read came after the "
        "write, and not at the same moment?",
        int(written_at + new.upper + 1),
        f"The offset is now at most {new.upper:,}. So at the moment of the write, core 1's counter "
        f"read at most {written_at + new.upper:,}. One count more is certainly later.",
        unit="counts",
    )
    return Task(
        title="A counter that jumped",
        story=[
            f"The file exchanges.csv has {EXCHANGES} simulated exchanges between two cores. In its "
            "columns' names, g0 is the reading before, and g1 is the reading after. The offset is "
            "core 1's counter minus core 0's.",
            "Once, between two exchanges, someone set core 1's counter forward. Apart from that "
            "jump, the two counters run at exactly the same rate. Take the resolution to be 0.",
            'Open the file in the panel "Your own exchanges", in chapter 5. To study a part of the '
            "file, delete the other rows from a copy. Or drag the file into lab 5, and use the "
            "functions that you wrote there.",
        ],
        files={"exchanges.csv": as_table(before + after).encode()},
        parts=[
            Part(where, marks=3),
            Part(least_before, marks=2),
            Part(most_before, marks=2),
            Part(least_jump, marks=4),
            Part(safe_read, marks=4),
        ],
    )
