"""Functions, comprehensions and built-ins mean what they mean in Python, within the limits."""

import pytest

from labcore.races import KernelError, check, record
from labcore.races.checker.report import diagnostics

PROGRAMS = [
    "def f(a, b=2, *, c=3): return a * 100 + b * 10 + c\nx = f(1) + f(4, c=5) + f(b=6, a=7)",
    "n = 1\ndef f(a=n): return a + n\nn = 10\nx = f()",
    "i = 7\ndef f():\n for i in range(9):\n  if i == 3: return i\nx = f() * 10 + i",
    "def f(items): items[0] += 1\nlist_ = [5]\nf(list_); f(list_)\nx = list_[0]",
    "def f(): return g() + 1\ndef g(): return 2\nx = f() + f()",
    "def f(a): return a + 1\nx = f(f(f(0)))",
    "def two(f, a): return f(f(a))\ndef g(a: int) -> int:\n 'Doc.'\n return 3 * a\nx = two(g, 2)",
    "def f(): pass\nx = 1 if f() == None else 2",
    "i = 9\nsquares = [i * i for i in range(5) if i % 2 if i > 1]\nx = squares[0] * 10 + i",
    "i = 3\nx = len([j for i in range(i) for j in range(i + 1)])",
    "x = [[i * j for j in range(3)] for i in range(4)][3][2]",
    "def f(n): return [n + i for i in range(n)]\nx = f(3)[-1] + len(f(4))",
    "x: int = 4\ny: list[int]\nx += 1",
    "x = min(3, 1, 2) * 100 + max([4, 9]) * 10 + min(range(5, 8))",
    "x = len(range(2, 20, 3)) + len((1, 2)) + len([])",
    "x = 0\nfor i, (a, b) in enumerate(zip([1, 2, 3], range(10**9)), 2): x = 9 * x + i * a + b",
    "x = 0\nfor i in reversed(range(1, 9, 3)): x = 9 * x + i\nfor i in reversed([1, 2]): x //= i",
]


@pytest.mark.parametrize("text", PROGRAMS, ids=range(len(PROGRAMS)))
def test_it_is_pythons(text):
    variables = {}
    exec(text, variables)
    assert record(f"{text}\nresult = x").constants["result"] == variables["x"]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("def f(): f()\nf()", 1, "f calls itself"),
        ("def f(): g()\ndef g(): f()\nf()", 2, "recursion"),
        ("def f():\n def g(): pass", 2, "a `def` inside another"),
        ("def f(*rest): pass", 1, "*args"),
        ("def f(a, a): pass", 1, "a name of its own"),
        ("@range\ndef f(): pass", 2, "a decorator"),
        ("return 1", 1, "inside a `def`"),
        ("def f():\n global n", 2, "`global`"),
        ("n = 0\ndef f(): n += 1\nf()", 2, "n is a local variable here"),
        ("def f(a): pass\nf()", 2, "write f(a)"),
        ("def f(tile): pass\nf(tlie=1)", 2, "did you mean tile?"),
        ("def f(): y = 1\nf()\nx = y", 3, "y is not defined"),
        ("def f(): pass\nx = f + 1", 2, "not a function"),
        ("def f(): V(read=1)\nf()", 1, "takes a region"),
        ("x = min(i for i in range(3))", 1, "square brackets"),
        ("x = [i for i in range(10**12)]", 1, "too long"),
        ("x = [0 for i in range(10**4) for j in range(10**9)]", 1, "too long"),
        ("x = max(range(10**12))", 1, "too long"),
        ("x = enumerate(range(10**12))", 1, "too long"),
        ("x = zip(range(10**12), range(10**12))", 1, "too long"),
        ("x = zip([1], [], strict=True)", 1, "equally long"),
        ("x = len(range(-2**127, 2**127))", 1, "128 bits"),
        ("x = min([])", 1, "at least one number"),
        ("x = max(1, V)", 1, "not the pipe V"),
        ("x = len(4)", 1, "a list or a range"),
        ("pipe_barrier(PIPE_ALL)", 1, "did you mean ALL?"),
        ("set_flag(PIPE_MTE2, V, 0)", 1, "did you mean MTE2?"),
        ("M, N = 64, 8\nM(read=UB[0:8])", 2, "your variable M hides the pipe M"),
        ("def f(S): set_flag(V, S, 0)\nf(2)", 1, "your variable S hides the pipe S"),
    ],
)
def test_a_refusal(text, line, cause):
    with pytest.raises(KernelError) as caught:
        check(text)
    assert cause in caught.value.cause and caught.value.line == line


@pytest.mark.parametrize(
    ("calls", "cause"), [("f{0}()", "nested more"), ("f{0}(); f{0}()", "long")]
)
def test_a_chain_of_calls_can_be_neither_too_deep_nor_too_wide(calls, cause):
    depth = 500 if cause == "nested more" else 15
    lines = [f"def f{n}(): {calls.format(n + 1)}" for n in range(depth)]
    with pytest.raises(KernelError, match=cause):
        check("\n".join([*lines, f"def f{depth}(): pass", "f0()"]), limit=1000)


def test_a_return_leaves_its_core_and_its_loop():
    text = "def f():\n with core(1):\n  for i in range(3):\n   V()\n   return\nf()\nM()"
    seen = [(str(it.core), it.iteration) for it in record(text).instructions]
    assert seen == [("vector 1", {"i": 0}), ("vector 0", {})]


def test_a_loop_over_what_a_function_gives_is_not_priced_in_advance():
    text = "n = [300]\ndef f():\n k = n[0]\n n[0] = 0\n return k\n"
    record(text + "for i in range(20):\n for j in range(f()): pass", limit=100)


def test_an_annotated_constant_can_be_set():
    assert len(record("TRIPS: int = 1\nfor i in range(TRIPS): V()", {"TRIPS": 3}).instructions) == 3


IN_FUNCTIONS = """\
def load(x):
    MTE2(write=x)
def step(x):
    load(x)
    V(read=x)
for i, x in enumerate([UB[0:8], UB[8:16]]):
    step(x)
"""


def test_a_finding_inside_a_function_shows_its_callers(labcore, tmp_path):
    [finding] = diagnostics(check(IN_FUNCTIONS))
    assert [label.line for label in finding.labels] == [2, 4, 7, 5, 7]
    assert finding.labels[0].text.endswith("i = 0")
    assert finding.labels[1].text == "makes that call of load"
    assert finding.help.endswith("before line 5.")
    (tmp_path / "kernel.py").write_text(IN_FUNCTIONS)
    [race] = labcore("races", tmp_path / "kernel.py", "--json").json["races"]
    assert (race["first"]["callers"], race["second"]["callers"]) == ([4, 7], [7])


@pytest.mark.parametrize("body", ["wait_flag(V, M, 0)", "set_flag(V, M, 0)"])
def test_so_does_a_deadlock_or_a_warning(body):
    [finding] = diagnostics(check(f"def f():\n    {body}\nf()"))
    assert finding.lines == (2, 3)
