"""Chapter 2's questions of several parts."""

from random import Random

from labcore.latency import amdahl, amdahl_parts, any_slow, ceiling, open_loop
from labcore.marking.questions import LongPart, LongQuestion
from labcore.percentiles import nearest_rank
from labcore.text import figure, percent


def a_dashboard(dice: Random) -> LongQuestion:
    quick = dice.randint(2, 9)
    slow = 10 * dice.randint(10, 40)
    slow_count = dice.choice([12, 14, 16, 18])
    fan_out = dice.choice([20, 30, 40, 50])
    server_a = [quick] * (1000 - slow_count) + [slow] * slow_count
    server_b = [quick] * 1000
    p99_a, p99_b = nearest_rank(server_a, 0.99), nearest_rank(server_b, 0.99)
    slow_share = slow_count / 2000
    return LongQuestion(
        "A dashboard's p99",
        f"Two servers each answer 1,000 requests. On server A, {slow_count} requests take "
        f"{slow} ms. All other requests, on both servers, take {quick} ms. A dashboard shows the "
        "mean of the two servers' p99s.",
        [
            LongPart(
                "What does the dashboard show, and what is the nearest-rank p99 of all 2,000 "
                "requests? Explain why they differ.",
                f"The p99s are {p99_a} and {p99_b} ms, so it shows {figure((p99_a + p99_b) / 2)} "
                f"ms [1]. The p99 of all is {nearest_rank(server_a + server_b, 0.99)} ms [1]. A "
                "percentile is a place in the sorted samples. The slow requests are over 1% of "
                "A's, but under 1% of all, and a mean of two places cannot know that [1].",
            ),
            LongPart(
                "Draw the tail curve of all 2,000 requests: for each latency, the share of "
                "requests that are slower than that. Show how to read the p99 from it.",
                f"The curve is at 100% up to {quick} ms, at {percent(slow_share, 1)} up to {slow} "
                "ms, and then at 0 [1]. The p99 is where the curve first reaches 1% or less [1].",
            ),
            LongPart(
                f"A page waits for {fan_out} of these requests, chosen independently. What share "
                "of pages is slow? Explain what that says about watching only the p99.",
                f"It is 1 − {1 - slow_share:g} to the power {fan_out}, which is "
                f"{percent(any_slow(slow_share, fan_out), 1)} [1]. A page is as slow as its "
                "slowest request, so requests beyond the p99 decide what many users see [1].",
            ),
            LongPart(
                "There will soon be too many requests to keep every latency. Design what each "
                "server should send to the dashboard. Say how the dashboard gets a p99 from it, "
                "and what is lost.",
                "Each server sends a histogram: its counts in ranges that all servers share [1]. "
                "The dashboard adds the counts, and finds the range that holds the rank [1]. The "
                "p99 is then known only to the width of a range [1]. Accept a random sample, taken "
                "at the same rate on each server and pooled, which has a sampling error.",
            ),
        ],
    )


def a_load_test(dice: Random) -> LongQuestion:
    every = dice.choice([10, 20])
    service = dice.randint(1, 4)
    stall = every * dice.randint(30, 60)
    services = [stall] + [service] * 199
    requests = open_loop(services, every)
    latencies = [request.latency for request in requests]
    first_three = ", ".join(f"{request.sent} to {request.finish}" for request in requests[:3])
    return LongQuestion(
        "A load test that saw nothing",
        f"One server handles requests in order. It needs {stall:,} ms for the first request, and "
        f"{service} ms for each of the next 199. A load test should send one request every "
        f"{every} ms. But it is a closed loop, so it never sends before the last reply has come.",
        [
            LongPart(
                "What nearest-rank p99 does the test report? Explain what it has left out.",
                f"It reports {nearest_rank(services, 0.99)} ms, the latency at rank 198 [1]. It "
                "sends nothing during the stall, so it leaves out the very requests that would "
                "have been slow. This is coordinated omission [1].",
            ),
            LongPart(
                "Draw the first three requests of an open loop on a timeline, each in a lane of "
                "its own. Show when each is sent, waits and is served.",
                f"They are sent at 0, {every} and {2 * every} ms, whatever the server is doing "
                "[1]. The second and third wait, and are served in turn after the stall. So the "
                f"three last from {first_three} ms [1].",
            ),
            LongPart(
                "What p99 does the open loop see? Explain which request has that latency.",
                f"Each request waits {every - service} ms less than the one before it, until the "
                "queue is empty [1]. Rank 198 of 200 is the third slowest, so it is the third "
                f"request [1]. Its latency is {nearest_rank(latencies, 0.99):,} ms [1].",
            ),
            LongPart(
                "Design a test that could show whether a change to the server has lowered the p99 "
                "that its users see.",
                "Send on a schedule, and time each request from when it was due [1]. Take "
                "thousands of samples, since a p99 rests on the slowest 1% of them [1]. Run each "
                "version several times, and compare the difference with the variation between "
                "runs [1].",
            ),
        ],
    )


def two_offers(dice: Random) -> LongQuestion:
    small = dice.choice([10, 15, 20])
    large = dice.choice([50, 60, 70])
    huge_factor = dice.choice([10, 20, 50])
    small_gain = amdahl(small / 100, huge_factor)
    large_gain = amdahl(large / 100, 2)
    both = amdahl_parts([(small / 100, huge_factor), (large / 100, 2)])
    return LongQuestion(
        "Two offers",
        f"A request takes 100 ms. Part A takes {small} ms of that, and part B takes {large} ms. "
        f"Nothing overlaps. One team offers to make A {huge_factor} times as fast. Another offers "
        "to make B twice as fast.",
        [
            LongPart(
                "Which offer gives the larger speed-up? Explain why, to someone who looks only at "
                "the two factors.",
                f"A gives {figure(small_gain)}× [1], and B gives {figure(large_gain)}× [1]. No "
                f"factor can save more time than the part takes, which for A is {small} ms [1].",
            ),
            LongPart(
                "Draw the request's speed-up against B's factor, for factors from 1 to 20. Mark "
                "the ceiling.",
                "The curve starts at 1, rises steeply and then flattens [1]. It stays below the "
                f"ceiling of {figure(ceiling(large / 100))}× [1].",
            ),
            LongPart(
                "Both offers are accepted. Work out the speed-up. Explain why it is more than the "
                "two separate speed-ups multiplied together.",
                f"It is {figure(both, 3)}×, against a product of "
                f"{figure(small_gain * large_gain, 3)}× [1]. The second change saves the same time "
                "as before, but from a total that is already smaller [1].",
            ),
            LongPart(
                "You now suspect that B runs on a GPU, while the host does some of the other work. "
                "Design a cheap experiment that shows what speeding up B would give, before anyone "
                "does that work.",
                "Change B's time artificially: give it less to do, or add a known delay. Replaying "
                "a trace with a shorter B is as good [1]. Time the whole request, with a sync at "
                "its end [1]. If the total changes by less than B did, then B overlaps other work, "
                "and Amdahl's law promises too much [1].",
            ),
        ],
    )


KINDS = (a_dashboard, a_load_test, two_offers)
