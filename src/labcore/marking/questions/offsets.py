"""Chapter 5's questions of several parts."""

from random import Random

from labcore.marking.questions import LongPart, LongQuestion
from labcore.offsets.model.counts import written
from labcore.offsets.model.drift import PPM
from labcore.offsets.model.exchanges import Interval, intersect, order
from labcore.offsets.problems import HEADINGS
from labcore.text import aligned, figure


def two_exchanges(dice: Random) -> LongQuestion:
    offset = 10 * dice.randint(20, 60)
    quick_out, quick_back = (10 * tens for tens in dice.sample(range(4, 12), 2))
    slow = 10 * dice.randint(15, 25)
    # Both cores signal at the same moment. Each exchange has one quick signal and one slow one.
    rows = [
        (1000, 1000 + slow, 1000 + offset, 1000 + offset + quick_out),
        (2000, 2000 + quick_back, 2000 + offset, 2000 + offset + slow),
    ]
    first, second = (intersect([row]) for row in rows)
    bound = intersect(rows)
    on_core1 = 3000 + int(bound.midpoint) - 15
    verdict = order(3000, on_core1, bound)
    return LongQuestion(
        "Two exchanges",
        "In an exchange, each core reads its counter, signals the other core, waits for the "
        "other's signal, and reads its counter again. The offset is core 1's counter minus core "
        "0's, and it does not change. Here are two exchanges, in counts.",
        [
            LongPart(
                "Draw the first exchange, with a line for each core and an arrow for each signal. "
                "Beside each arrow, write the limit that it puts on the offset.",
                "Each arrow goes from one core's “before” to the other core's “after” [1]. Core "
                f"0's signal shows that the offset is at most {first.upper} [1]. Core 1's shows "
                f"that it is at least {first.lower} [1].",
            ),
            LongPart(
                "Which offsets do both exchanges allow? Explain how that bound can be narrower "
                "than each exchange's own interval.",
                f"The second allows {second}, so the bound is {bound} [1]. Each end needs only one "
                "quick signal, and here the two ends come from different exchanges [1].",
            ),
            LongPart(
                f"Core 0 stamps a write at 3,000, and core 1 stamps a read at {on_core1:,}. A "
                "colleague corrects the read by the bound's midpoint, and reports that it came "
                "before the write. Explain whether that is proved.",
                f"By core 0's counter, the read is anywhere from {on_core1 - bound.upper:,} to "
                f"{on_core1 - bound.lower:,} [1]. That range holds 3,000, so the order is "
                f"{verdict} [1]. The midpoint, {written(bound.midpoint)}, is right only if signals "
                "take equally long each way, and the readings cannot show that [1].",
            ),
            LongPart(
                "Design a way to be certain of that order in future runs. Explain why more "
                "exchanges may not be enough.",
                "Let core 0 signal after the write, and core 1 wait for that before the read. No "
                "clock is then needed [1]. The bound never gets narrower than the quickest round "
                "trip, however many exchanges there are [1].",
            ),
        ],
        listing=aligned([*HEADINGS, *([str(count) for count in row] for row in rows)]),
    )


def a_bound_grows_old(dice: Random) -> LongQuestion:
    lower = 10 * dice.randint(10, 50)
    width = 100 * dice.randint(2, 6)
    drift = dice.choice([20, 25, 40, 50])
    millions = dice.choice([40, 60, 80])
    early = Interval(lower, lower + width)
    late = Interval(early.lower + drift * millions, early.upper + drift * millions)
    least_drift = int(late.lower - early.upper) / millions
    most_drift = int(late.upper - early.lower) / millions
    allowance = 10 * dice.randint(5, 20)
    return LongQuestion(
        "A bound grows old",
        f"At the start of a trace, exchanges put the offset between two counters from {early} "
        f"counts. At its end, {millions} million counts later, they put it from {late}.",
        [
            LongPart(
                "Explain what the two results prove together. Give two different causes that "
                "could produce them.",
                "The intervals have no offset in common, so the offset has changed [1]. The "
                "counters may run at different rates, or one of them may have been set to a new "
                "value. Both causes are needed for this mark [1].",
            ),
            LongPart(
                "Draw the offset against time, with both intervals. Suppose that the drift is "
                "steady. Add the flattest and the steepest lines that fit, with their drifts in "
                "parts per million (ppm).",
                "The flattest line joins the first interval's top to the second's bottom, and the "
                "steepest joins the other two ends [1]. The flattest has a drift of "
                f"{figure(least_drift, 1)} ppm [1], and the steepest {figure(most_drift, 1)} ppm "
                "[1].",
            ),
            LongPart(
                "A tool corrects every timestamp by the first interval's midpoint. Explain what a "
                "reader may see near the end of the trace, and why it is misleading.",
                f"By then the correction is wrong by about {drift * millions:,} counts [1]. A "
                "message can seem to arrive before it was sent, or a correct program to have a "
                "race [1].",
            ),
            LongPart(
                f"Another machine's counters drift by at most {drift} ppm. Design its exchanges, "
                f"so that drift never moves the offset more than {allowance} counts from where it "
                "was last measured. Say how you would notice a counter being set.",
                "Repeat the exchanges all through the trace [1], at least once in "
                f"{allowance * PPM // drift:,} counts [1]. If two neighbouring intervals are "
                "further apart than the drift allows, then a counter has been set [1].",
            ),
        ],
    )


KINDS = (two_exchanges, a_bound_grows_old)
