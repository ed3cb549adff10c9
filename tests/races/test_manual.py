"""The checker's manual: its kernels give what it says, and it names all that a kernel can use."""

import doctest
import re
from pathlib import Path

import pytest

from labcore.races import check
from labcore.races.language import built_ins
from labcore.races.language.budget import Budget
from labcore.races.language.warps.recorder import WarpRecorder

PAGE = (Path(__file__).parents[2] / "docs" / "races.md").read_text("utf-8")
WARPS = (Path(__file__).parents[2] / "docs" / "warps.md").read_text("utf-8")


def blocks(language, page=PAGE):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize(
    "kernel", blocks("python", PAGE + WARPS), ids=lambda kernel: kernel.split("\n")[0]
)
def test_a_kernel_has_the_findings_in_its_first_line(kernel):
    found = check(kernel)
    parts = [f"ambiguous ({doubt.line})" for doubt in found.ambiguous]
    parts += [f"{race.kind} {race.scope} {race.lines}" for race in found.races]
    if found.deadlock:
        parts.append(f"deadlock ({', '.join(str(stall.line) for stall in found.deadlock)})")
    parts += [f"{warning.name} ({warning.line})" for warning in found.warnings]
    assert kernel.split("\n")[0] == (f"# Finds: {'; '.join(parts)}" if parts else "# Finds nothing")


@pytest.fixture
def refill(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("refill.py").write_text(blocks("python")[0], "utf-8")


def test_the_report_is_the_commands(labcore, refill):
    [session] = blocks("console")
    assert session == "$ labcore races refill.py\n" + labcore("races", "refill.py").out


def test_the_table_of_sizes_is_the_commands(labcore, refill):
    Path("ring.py").write_text(blocks("python", WARPS)[0], "utf-8")
    [session] = blocks("console", WARPS)
    command, _, output = session.partition("\n")
    assert output == labcore(*command.split()[2:]).out


def test_the_python_session():
    [session] = blocks("pycon")
    test = doctest.DocTestParser().get_doctest(session, {}, "races.md", None, 0)
    assert doctest.DocTestRunner().run(test) == (0, 4)


def test_every_name_and_json_key_is_explained(labcore, refill):
    data = labcore("races", "refill.py", "--set", "TRIPS=4..4", "--json").json
    [race] = data["races"]
    Path("parity.py").write_text(blocks("python", WARPS)[-1], "utf-8")
    doubt, _ = labcore("races", "parity.py", "--json").json["ambiguous"]
    names = {*WarpRecorder(Budget(1)).names(), *built_ins.NAMES, *data, *data["sizes"][0], *doubt}
    names |= {*race, *race["first"], *race["bytes"], *race["schedule"][0]}
    code = " ".join(re.findall(r"`([^`\n]+)`", PAGE + WARPS))
    assert names - set(re.findall(r"\w+", code)) == set()
