"""A kernel can do nothing but issue instructions, and whatever else it tries gets a message."""

import ast
import contextlib
import random
import subprocess
import sys

import numpy as np
import pytest

from labcore.races import KernelError, check, record
from labcore.races.language import budget
from tests.races import generate

REFUSED = [
    ("import os", "`import` is not in the kernel language"),
    ("from os import system", "`import`"),
    ("if False: V.__class__", "an attribute"),
    ("__import__('os')", "__import__ is not defined"),
    ("print(1)", "print is not defined"),
    ("x = {i for i in range(3)}", "a set"),
    ("x = lambda: 1", "`lambda`"),
    ("class C: pass", "`class`"),
    ("while True: pass", "`while`"),
    ("x = f'{V}'", "f-string"),
    ("x = (y := 1)", "not in the kernel language"),
    ("V(**{'read': 1})", "a dict"),
    ("x = 9**9**9", "128 bits"),
    ("x = 1 << 128", "128 bits"),
    ("x = 1 << 10**30", "128 bits"),
    ("x = 2**100 * 2**100", "128 bits"),
    ("x = 0x1" + "0" * 5000, "128 bits"),
    ("x = " + "9" * 5000, "limit"),
    ("x = [0] * 10**9", "whole numbers, not a list"),
    ("x = 'a' * 10**9", "whole numbers, not the text 'a'"),
    ("x = 2**-1", "negative power"),
    ("x = 1 // 0", "by zero"),
    ("x = 4 / 2", "use //"),
    ("x = 1.5", "1.5 is not a whole number"),
    ("x = " + "(" * 5000 + "1" + ")" * 5000, "nested"),
    ("x = " + "-" * 50_000 + "1", "nested"),
    ("x = " + "1 + " * 20_000 + "1", "nested"),
    ("x = " + "1 + " * 200 + "1", "nested more than 100 deep"),
    ("(" * 150 + "x" + ",)" * 150 + " = 1", "nested"),
    ("for i in range(10**12): pass", "would run for too long"),
    ("for i in range(-(2**127), 2**127): pass", "would run for too long"),
    ("V(read=strided(UB, 0, 1, 10**9, 2, 10**9, 3))", "1,000,000,000 separate pieces"),
    ("x = strided(GM, 2**63, 2**40, 2**40)", "past the last 64-bit address"),
    ("x = strided(UB, 0, 32, mask=1)", "mask= needs element_bytes="),
    ("x = strided(UB, 0, 32, mask=1, element_bytes=5)", "whole elements"),
    ("x = UB[8:4]", "UB[8:4] ends before it starts"),
    ("x = UB[-1:4]", "outside the 64-bit addresses"),
    ("x = UB[4]", "needs a start and an end"),
    ("x = UB[0:8][0:4]", "only a space"),
    ("x = remote(GM[0:8], vector=1)", "one core's memory"),
    ("x = [1, 2][2]", "a list of 2 has no item at 2"),
    ("x, y = 1, 2, 3", "3 values for 2 names"),
    ("x = [[1]] == [[1]]", "cannot be compared"),
    ("set_falg(V, M, 0)", "did you mean set_flag?"),
    ("mte2(read=UB[0:8])", "did you mean MTE2?"),
    ("V(raed=UB[0:8])", "did you mean read?"),
    ("V(UB[0:8])", "write V(read=…, write=…, atomic=…)"),
    ("V(read=UB)", "not the whole space UB"),
    ("M = 64; M(read=UB[0:8])", "64 is not an instruction"),
    ("sync_all", "a call needs brackets"),
    ("set_flag(V, M)", "write set_flag(src, dst, id)"),
    ("set_flag(V, M, 8)", "from 0 to 7, not 8"),
    ("set_flag(V, ALL, 0)", "dst must be a pipe"),
    ("set_flag('V', M, 0)", "not the text 'V'"),
    ("ffts_sync(V, 3, 0)", "0, 1, 2 or 4, not 3"),
    ("wait_flag_dev(32)", "from 0 to 31"),
    ("wait_intra_block(V, 16)", "from 0 to 15"),
    ("rls_buf(V, 2**64)", "64 bits"),
    ("signal_wait(0, '=', 1)", "op must be one of"),
    ("set_register('CTLR', 0)", "did you mean CTRL?"),
    ("core(0)", "write `with core(…):`"),
    ("with core(108): pass", "from 0 to 107"),
    ("with core(0, 'cub'): pass", "did you mean cube?"),
    ("with core(0), core(1): pass", "cannot be inside"),
    ("with core(0) as c: pass", "write `with core(…):`"),
    ("with simt(): V(read=UB[0:8])", "only thread(…) calls"),
    ("thread(0, read=UB[0:8])", "inside `with simt():`"),
    ("x = (1", "never closed"),
    ("x = 1\0", "cannot be part of a kernel"),
]


@pytest.mark.parametrize(
    ("line", "cause"), REFUSED, ids=[line[:30].strip("\0") for line, _ in REFUSED]
)
def test_a_refusal_has_its_line_and_its_cause(line, cause):
    with pytest.raises(KernelError) as caught:
        check(f"# A kernel\npass\n{line}\npass\n")
    assert cause in caught.value.cause
    assert caught.value.line == 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs a cap on memory")
def test_refusals_come_under_a_memory_cap():
    script = """
import ast, resource, sys
from labcore.races import KernelError, check
resource.setrlimit(resource.RLIMIT_AS, (200 * 2**20,) * 2)
for text in ast.literal_eval(sys.stdin.read()):
    try:
        check(text)
    except KernelError as error:
        print(ascii(error.cause))
"""
    texts = ascii([line for line, _ in REFUSED])
    done = subprocess.run(
        [sys.executable, "-c", script], input=texts, capture_output=True, text=True
    )
    causes = map(ast.literal_eval, done.stdout.splitlines())
    assert all(part in cause for cause, (_, part) in zip(causes, REFUSED, strict=True))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("for i in range(101): pipe_barrier(V)", "limit of 100 instructions"),
        ("for i in range(50):\n for j in range(50):\n  pass", "too long"),
        ("x = [0]\nfor i in range(100): x = [x, x]", "too long"),
        (f"x = [{'0,' * 99}]\nfor i in range(99): 1 in x", "too long"),
        (f"x = [{'UB[0:1],' * 99}]\nfor i in range(9): V(read=x)", "300 reads and writes"),
        ("for i in range(30): strided(UB, i, 1, 5, 2)", "pieces"),
        ("x = strided(UB, 0, 1, 50, 2)\nfor c in range(9):\n with core(c): V(read=x)", "pieces"),
    ],
)
def test_every_limit_follows_the_one_on_instructions(text, cause):
    check(text)
    with pytest.raises(KernelError, match=cause):
        check(text, limit=100)


def test_the_limit_itself_is_allowed():
    text = "for i in range(100): MTE2(read=GM[i * 8 : i * 8 + 8], write=UB[0:8])"
    assert len(record(text, limit=100).instructions) == 100


def test_a_device_has_108_cores():
    vectors = "for c in range(72):\n with core(c): pass\n"
    assert len(record(vectors + "for c in range(36):\n with core(c, 'cube'): pass").cores) == 108
    with pytest.raises(KernelError, match="at most 108 cores"):
        record(vectors + "for c in range(37):\n with core(c, 'cube'): pass")


def test_a_kernel_that_only_looks_set_to_pass_the_limit_is_recorded_whole(monkeypatch):
    monkeypatch.setattr(budget, "REVIEW_EVERY", 10)
    text = "for i in range(100):\n if i < 2:\n  for j in range(40): rls_buf(V, j)"
    program = record(text, limit=500)
    assert [it.operands[1] for it in program.instructions] == 2 * list(range(40))


@pytest.mark.parametrize(
    "expression",
    [
        "-7 // 2 * 3 + -7 % 3 + 2**5",
        "(1 << 9 | 5) & ~1 ^ 300 >> 2",
        "(2**128 - 1) % 1000 + (-1) ** (10**30 + 1) + 0**0",
        "1 < 2 <= 2 != 3 and 7 or 9",
        "(0 or not 3) + (4 if 3 in (1, 3) else 5) + (2 not in range(0, 9, 2))",
        "[[1, 2], (3, 4)][-1][0] + ((1, 2) == (1, 2)) + range(3, 30, 4)[2]",
    ],
)
def test_arithmetic_is_pythons(expression):
    assert record(f"x = {expression}").constants == {"x": eval(expression)}


def test_statements():
    program = record(
        '''"""Pipes and regions are values."""
at, halves = 0, [UB[:8], UB[8:16]]
halves[1] = UB[32:40]
for pipe, half in [(V, 0), (M, 1)]:
    at += 4
    if pipe == V:
        pipe(read=halves[half])
    elif at > 4:
        with core(1, "cube", device=2):
            for k in range(6, 0, -3):
                pipe(write=halves, read=GM[at : at + k])
'''
    )
    assert [(it.line, str(it.core), str(it)) for it in program.instructions] == [
        (7, "vector 0", "V(read=UB[0:8])"),
        (11, "cube 1 of device 2", "M(read=GM[8:14], write=[UB[0:8], UB[32:40]])"),
        (11, "cube 1 of device 2", "M(read=GM[8:11], write=[UB[0:8], UB[32:40]])"),
    ]
    assert program.instructions[-1].iteration == {"trip of line 4": 1, "k": 3}


def test_constants_can_be_replaced():
    text = "TRIPS, SIZE = 2, 8\nALL_TRIPS = 2 * TRIPS\nfor i in range(ALL_TRIPS): V()"
    program = record(text, {"TRIPS": np.int64(7)})
    assert len(program.instructions) == 14
    assert program.constants == {"TRIPS": 7, "SIZE": 8, "ALL_TRIPS": 14}
    with pytest.raises(KernelError, match=r"'trips'; did you mean TRIPS\?"):
        record(text, {"trips": 7})


def mutant(seed):
    """A generated kernel with one of its expressions or names replaced by something odd."""
    rng = random.Random(seed)
    tree = ast.parse(generate.kernel(seed % 50))
    slots = [
        (node.args, index)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call)
        for index in range(len(node.args))
    ]
    odd = [
        "None",
        "True",
        "-1",
        "2**64",
        "'x'",
        "[]",
        "[V]",
        "ALL",
        "UB",
        "UB[0:1]",
        "range",
        "range(2)",
    ]
    operands, index = rng.choice(slots)
    operands[index] = ast.parse(rng.choice(odd)).body[0].value
    words = ast.unparse(tree).split(" ")
    if seed % 2:
        words[rng.randrange(len(words))] = rng.choice(odd + words)
    return " ".join(words)


def test_a_damaged_kernel_gets_findings_or_a_message_and_never_a_crash():
    answered = 0
    for seed in range(150):
        with contextlib.suppress(KernelError):
            answered += bool(repr(check(mutant(seed), limit=2000)))
    assert 5 < answered < 145
