"""Chapter 6's questions of several parts."""

from random import Random

from labcore.marking.questions import LongPart, LongQuestion
from labcore.percentiles import rank
from labcore.records.model.buffer import OVERFLOW, filled
from labcore.records.model.warps import TICKS, microseconds
from labcore.text import figure


def a_buffer_fills(dice: Random) -> LongQuestion:
    size = dice.choice([24, 48, 56, 72])
    requests = 100 * dice.randint(4, 9)
    fitting = requests - dice.randint(20, 60)
    room = fitting * size + dice.randint(1, size - 1)
    header = filled([size] * requests, room).header
    above_p99 = requests - rank(0.99, requests)
    return LongQuestion(
        "A buffer that fills",
        f"A profiler's buffer has room for {room:,} bytes of entries, and it stops when it is "
        f"full. A kernel makes {requests} transfers, and each needs an entry of {size} bytes. The "
        "buffer's header has two numbers, count and length.",
        [
            LongPart(
                "What does the header hold after the kernel? Explain how the host works out the "
                "number of dropped entries from it.",
                f"The count is {header.count} [1], and the length is 2⁶³ + "
                f"{header.length - OVERFLOW} [1]. With bit 63 set, the other bits count all "
                f"requests. Subtracting the count leaves {header.dropped} dropped [1].",
            ),
            LongPart(
                "Draw a possible run, as each transfer's duration against its number, in which the "
                "kept entries give a p99 that is far too low. Mark where the buffer fills.",
                f"The buffer fills after transfer {header.count} [1]. The transfers before that "
                f"are quick, and more than {above_p99} of those after it are slow [1].",
            ),
            LongPart(
                "Explain whether the kept entries give any upper limit on the p99 of all the "
                "transfers.",
                f"Only {above_p99} of the {requests} durations lie above the p99's rank [1]. More "
                "than that were dropped, so the p99 may be a dropped one, and has no upper limit "
                "[1].",
            ),
            LongPart(
                "Design another use of the same memory, which gives a fair estimate of the p99 "
                "however many transfers there are. Say why it is fair, and what it gives up.",
                "Keep a random sample, in which a new entry may replace an old one. Or keep a "
                "histogram of the durations [1]. Late transfers then count as much as early ones, "
                "which is not so in a ring buffer [1]. A sample may miss the rarest transfers, and "
                "a histogram loses their order and their exact times [1].",
            ),
        ],
    )


def trusting_the_bytes(dice: Random) -> LongQuestion:
    start = dice.randrange(300, 20_000)
    end = start + dice.randrange(2_000, 30_000)
    mhz = dice.choice([1000, 1250, 2000])
    flipped_byte = dice.choice([2, 3])
    return LongQuestion(
        "Trusting the bytes",
        "These 16 bytes, in hexadecimal, are one warp's start tick and then its end tick. Each "
        f"number is little-endian. The counter runs at {mhz:,} MHz.",
        [
            LongPart(
                "Draw the bytes as two fields, and mark the lowest byte of each. Work out both "
                "ticks, and the warp's duration in µs.",
                "Each field has 8 bytes, and its lowest byte comes first [1]. The ticks are "
                f"{start:,} and {end:,} [1]. The warp ran for "
                f"{figure(microseconds(end - start, mhz))} µs [1].",
            ),
            LongPart(
                f"A fault changes byte {8 + flipped_byte}, counted from 0, to 01. What happens to "
                "the duration? Explain why a reader that checks the magic word, and that the end "
                "is after the start, does not notice.",
                f"The duration grows by {256**flipped_byte:,} ticks [1]. The magic word is "
                "elsewhere, and a real warp could have this end. So the file looks like a correct "
                "file from another run [1].",
            ),
            LongPart(
                "A kernel is stopped early, so some warps never write their ends. A reader skips "
                "them and says nothing. Explain how its report misleads.",
                "The warps that had not finished tend to be the slowest [1]. So the report loses "
                "just the tail, which decides when the kernel ends [1].",
            ),
            LongPart(
                "Design a better slot. A reader must be able to notice the changed byte, to notice "
                "a slot that was never finished, and to turn ticks into time without being told "
                "anything else.",
                "A checksum of the slot's bytes shows the changed byte [1]. A mark that is written "
                "last, which may be the checksum itself, shows that the slot is finished [1]. The "
                "header holds the counter's frequency [1].",
            ),
        ],
        listing=TICKS.pack(start, end).hex(" ").upper(),
    )


KINDS = (a_buffer_fills, trusting_the_bytes)
