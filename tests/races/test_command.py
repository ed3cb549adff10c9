"""`labcore races`, as a user runs it."""

import io
import sys

import pytest

from benchmarks.races import KERNEL, PAIRS, without
from tests.races.test_report import REFILL


@pytest.fixture
def races(labcore, tmp_path):
    def run(content, *options):
        path = tmp_path / "kernel.py"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return labcore("races", path, *options)

    return run


def test_a_correct_double_buffer_is_clean(races):
    done = races(KERNEL, "--set", "TRIPS=7", "--set", "CORES=3", "--json")
    assert (done.status, done.json["instructions"]) == (0, 3 * (11 * 7 + 8))
    assert done.json["races"] == done.json["deadlock"] == done.json["warnings"] == []


@pytest.mark.parametrize("pair", PAIRS)
def test_it_needs_every_pair_of_flags(races, pair):
    done = races(without(pair), "--set", "TRIPS=7", "--json")
    pipes = {(race["first"]["pipe"], race["second"]["pipe"]) for race in done.json["races"]}
    assert done.status == 1
    assert tuple(pair.split(", ")) in pipes


def test_a_range_checks_each_size_and_explains_the_first_that_goes_wrong(races):
    racy = without("V, MTE2")  # a half is refilled in the third iteration
    done = races(racy, "--set", "TRIPS=0..8", "--set", "CORES=1..2", "--json")
    assert (done.status, done.json["set"]) == (1, {"TRIPS": 3, "CORES": 1})
    assert [size["clean"] for size in done.json["sizes"]] == 6 * [True] + 12 * [False]
    assert done.json["races"] == races(racy, "--set", "TRIPS=3", "--json").json["races"]
    text = races(racy, "--set", "TRIPS=0..8").out
    assert "With TRIPS=3:" in text and text.endswith("9 sizes checked, and 6 went wrong.\n")
    clean = races(KERNEL, "--set", "TRIPS=0..8")
    assert clean.status == 0 and clean.out.endswith("9 sizes checked, and none went wrong.\n")


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("N=3..1", "smaller number first"),
        ("N=1..", "such as TRIPS=0..8"),
        ("N=1...4", "such as TRIPS=0..8"),
        (f"N=0..{10**30}", "limit of 1,000 sizes"),
        ("N=-1..1", "by zero (with N=0)"),
    ],
)
def test_a_bad_range_gets_one_message(races, setting, message):
    done = races("N = 1\nx = 8 // N", "--set", setting)
    assert (done.status, done.out) == (2, "") and message in done.err


def test_the_json_holds_the_witness(races):
    [race] = races(REFILL, "--json").json["races"]
    assert (race["scope"], race["lines"], race["kind"]) == ("core", [6, 3], "WAR")
    assert race["bytes"] == {"space": "UB", "spans": [[128, 256]]}
    assert (race["second"]["iteration"], race["second"]["clock"]) == ({"i": 1}, {"MTE2": 3})


def test_a_deadlock_changes_the_status_and_a_warning_does_not(races):
    stuck, warned = (races(f"\n{name}_flag(V, M, 0)", "--json") for name in ("wait", "set"))
    assert (stuck.status, [stall["line"] for stall in stuck.json["deadlock"]]) == (1, [2])
    assert (warned.status, warned.json["warnings"]) == (0, [{"name": "unmatched", "line": 2}])


@pytest.mark.parametrize("ending", ["\r\n", "\r"])
def test_a_file_as_other_editors_save_it(races, ending):
    saved = "\ufeff" + REFILL.replace("    ", "\t").replace("\n", ending)
    assert races(saved).out == races(REFILL).out


def test_a_file_as_windows_powershell_saves_it(races):
    assert races(REFILL.replace("\n", "\r\n").encode("utf-16")).out == races(REFILL).out


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("pass\nimport os", [], "kernel.py, line 2: `import` is not in the kernel language"),
        (REFILL.encode("utf-16-le"), [], "save it again as UTF-8"),
        ("\n", [], "kernel.py: the file is empty"),
        ("#" * 2_000_001, [], "limit of 2 MB"),
        (
            REFILL,
            ["--set", "N=1"],
            "kernel.py: the kernel's top level gives no whole number to 'N'",
        ),
        (REFILL, ["--set", "N"], "such as TRIPS=8"),
        (REFILL, ["--depth", "-1"], "the depth must be a whole number, 0 or more"),
    ],
    ids=["import", "encoding", "empty", "size", "constant", "set", "depth"],
)
def test_bad_input_gets_one_message(races, content, options, message):
    done = races(content, *options)
    assert (done.status, done.out) == (2, "")
    assert message in done.err


@pytest.mark.parametrize("value", ["9" * 400, "9" * 5000, "nan", "inf"], ids=len)
@pytest.mark.parametrize("option", ["--depth=", "--set=TRIPS="])
def test_an_absurd_number_is_refused(races, option, value):
    done = races(KERNEL, option + value)
    assert (done.status, done.out) == (2, "")
    assert "depth" in done.err or "TRIPS" in done.err


def test_a_dash_reads_standard_input(labcore, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(REFILL.encode())))
    done = labcore("races", "-")
    assert done.status == 1
    assert done.out.startswith("standard input:3: error: WAR race")


@pytest.mark.parametrize(
    ("kernel", "words"),
    [
        (REFILL, "WAR on lines 6 and 3"),
        ("wait_flag(V, M, 0)", "1: blocked"),
        ("pass", "0 instructions"),
    ],
    ids=["race", "deadlock", "empty"],
)
def test_the_plot(races, tmp_path, kernel, words):
    races(kernel, "--plot", tmp_path / "kernel.svg")
    assert words in (tmp_path / "kernel.svg").read_text("utf-8")
