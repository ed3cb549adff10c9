"""The kernels of the page about GPUs. A tile is 128 bytes: one number for each thread of a warp."""

TILE = 128

TWO_WARPS = """\
x = [SMEM[0:128], SMEM[128:256]]
for w in range(2):
    with warp(w):
        for i in range(2):
            at = 256 * i + 128 * w
            src = GM[at : at + 128]
            compute(read=src, write=x[w])
            syncthreads()  # x is full
            compute(read=x[1 - w])
            syncthreads()  # x is empty
"""

GROUPS = """\
TRIPS = 6
x = [SMEM[0:128], SMEM[128:256]]
def load(i):
    if i < TRIPS:
        src = GM[128 * i : 128 * i + 128]
        copy_async(read=src, write=x[i % 2])
    commit_group()
with warp(0):
    load(0)
    for i in range(TRIPS):
        load(i + 1)
        wait_group(1)
        compute(read=x[i % 2])
"""

RING = """\
TRIPS = 4
x = [SMEM[0:128], SMEM[128:256]]
full = [mbarrier(1), mbarrier(1)]
empty = [mbarrier(1), mbarrier(1)]
with warp(0):  # the producer
    for i in range(TRIPS):
        s, lap = i % 2, i // 2
        src = GM[128 * i : 128 * i + 128]
        wait_parity(empty[s], (lap + 1) % 2)
        copy_async(read=src, write=x[s],
                   bar=full[s])
with warp(1):  # the consumer
    for i in range(TRIPS):
        s, lap = i % 2, i // 2
        wait_parity(full[s], lap % 2)
        compute(read=x[s])
        arrive(empty[s])
"""

ANY_RING = """\
STAGES, TRIPS, CONSUMERS = 3, 7, 2
x = [SMEM[128 * s : 128 * s + 128] for s in range(STAGES)]
full = [mbarrier(1) for s in range(STAGES)]
empty = [mbarrier(CONSUMERS) for s in range(STAGES)]
with warp(0):
    for i in range(TRIPS):
        s, lap = i % STAGES, i // STAGES
        wait_parity(empty[s], (lap + 1) % 2)
        copy_async(read=GM[128 * i : 128 * i + 128], write=x[s], bar=full[s])
for w in range(1, CONSUMERS + 1):
    with warp(w):
        for i in range(TRIPS):
            s, lap = i % STAGES, i // STAGES
            wait_parity(full[s], lap % 2)
            compute(read=x[s])
            arrive(empty[s])
"""


def with_groups_left(groups: int) -> str:
    """GROUPS, with a wait that leaves so many groups in flight."""
    return GROUPS.replace("wait_group(1)", f"wait_group({groups})")


def with_parity(parity: str) -> str:
    """RING, with this expression as the parity of the consumer's wait."""
    return RING.replace("(full[s], lap % 2)", f"(full[s], {parity})")


def speeds(copy: float, compute: float) -> dict[str, float]:
    """The speeds at which a tile takes so many cycles to copy, and so many to compute on."""
    return {"copy": TILE / copy, "warp": TILE / compute}
