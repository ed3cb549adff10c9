"""Small seeded warp kernels: real pipelines with a slip or none, and instructions at random."""

import random


def kernel(seed):
    chance = random.Random(seed)
    return "\n".join([ring, groups, jumble, jumble][seed % 4](chance)) + "\n"


def slipped(chance, lines):
    """The same lines of a loop; or with one left out, or two exchanged."""
    at = chance.randrange(len(lines))
    match chance.randrange(6):
        case 0:
            lines[at] = "pass"
        case 1:
            lines[at], lines[at - 1] = lines[at - 1], lines[at]
    return [f"            {line}" for line in lines]


def usually(chance, right, *wrong):
    return right if chance.random() < 0.85 else chance.choice(wrong)


def ring(chance):
    stages, consumers = chance.randint(1, 2), chance.randint(1, 2)
    lap = f"i // {stages}"
    yield f"x = [SMEM[4 * s : 4 * s + 4] for s in range({stages})]"
    yield f"full = [mbarrier({usually(chance, 1, 2)}) for s in x]"
    yield f"empty = [mbarrier({usually(chance, consumers, 1, 3)}) for s in x]"
    yield f"TRIPS = {chance.randint(1, 4)}"
    producer = [
        f"wait_parity(empty[i % {stages}], ({usually(chance, lap, 'i', '0')} + 1) % 2)",
        f"copy_async(write=x[i % {stages}], bar=full[i % {stages}])",
    ]
    consumer = [
        f"wait_parity(full[i % {stages}], {usually(chance, lap, 'i', '0', '1')} % 2)",
        f"compute(read=x[i % {stages}])",
        f"arrive(empty[i % {stages}])",
    ]
    for warps, body in ("[0]", producer), (f"range(1, {consumers + 1})", consumer):
        yield from [f"for w in {warps}:", "    with warp(w):", "        for i in range(TRIPS):"]
        yield from slipped(chance, body)


def groups(chance):
    stages, warps = chance.randint(2, 3), chance.randint(1, 2)
    yield f"def part(i, w): return SMEM[4 * (i % {stages}) + w : 4 * (i % {stages}) + w + 1]"
    yield from [f"for w in range({warps}):", "    with warp(w):"]
    yield f"        for i in range({1 - stages}, {chance.randint(1, 3)}):"
    body = [
        f"if i >= 0: wait_group({usually(chance, stages - 2, stages - 1)})",
        "if i >= 0: syncthreads()",
        f"copy_async(write=part(i + {stages - 1}, w))",
        "commit_group()",
        "if i >= 0: compute(read=[part(i, 0), part(i, 1)])",
    ]
    yield from slipped(chance, body)


def jumble(chance):
    yield f"a, b = mbarrier({chance.randint(1, 2)}), mbarrier({chance.randint(1, 3)})"
    meetings = chance.choice([0, 0, 1, 2])
    for warp in range(chance.randint(1, 3)):
        lines = [_instruction(chance) for _ in range(chance.randint(1, 6))]
        for _ in range(usually(chance, meetings, meetings, 1)):
            lines.insert(chance.randint(0, len(lines)), "syncthreads()")
        yield f"with warp({warp}):"
        yield from (f"    {line}" for line in lines)


def _instruction(chance):
    start, bar = chance.randrange(6), chance.choice("aab")
    access = f"{chance.choice(['read', 'write'])}=SMEM[{start}:{start + 2}]"
    return chance.choice(
        [
            f"compute({access})",
            f"copy_async({access})",
            f"copy_async({access}, bar={bar})",
            f"copy_async({access}, bar={bar})",
            "commit_group()",
            f"commit_group(); wait_group({chance.choice([0, 0, 1])})",
            f"wait_group({chance.randint(0, 1)})",
            f"arrive({bar})",
            f"wait_parity({bar}, {chance.choice([0, 0, 1])})",
        ]
    )
