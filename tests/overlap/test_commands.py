"""`labcore ranks`: the real step, the ways to hand it over, and the aligned trace."""

import gzip
import io
import json
import shutil
import tarfile
import weakref
import zipfile
from collections import defaultdict
from functools import partial
from pathlib import Path

import pytest

from labcore.inputs import Upload
from labcore.overlap import panels, read_ranks
from labcore.overlap.ranks import reader
from tests.overlap.jobs import RANK_2_IS_LATE, events_of, file_of, files_of
from tests.traces.trace_files import event

PUBLISHED = {
    "compute_us": [1034, 1246, 1068, 1240, 1126, 1041, 1051, 1059],
    "communication_us": [5798, 11336, 3492, 9774, 6587, 6251, 3558, 1746],
    "overlap_us": [261, 280, 275, 324, 37, 40, 269, 166],
    "last_to_arrive": [0, 0, 0, 0, 1, 2, 0, 5],
}
LOWERS = [0, -310, -203, -295, -67, -19, -214, -87]
UPPERS = [0, 243, 241, 242, 245, 243, 245, 245]
SHIFTS = [10**12, 10**12 + 40_000, 10**12 - 300]


@pytest.mark.parametrize(
    ("moved", "shift"), [(0, 0), (7, -5000), (0, 123_456_789), (1, 10**15), (4, -(10**15) + 1)]
)
def test_the_real_step_with_any_clock_moved(labcore, shared, tmp_path, moved, shift):
    for rank in range(8):
        shutil.copyfile(shared / f"corpus/ranks/dlrm_rank{rank}.json.gz", tmp_path / f"{rank}.gz")
    document = json.loads(gzip.decompress((tmp_path / f"{moved}.gz").read_bytes()))
    for each in document["traceEvents"]:
        each["ts"] += shift
    (tmp_path / f"{moved}.gz").write_text(json.dumps(document))

    outcome = labcore("ranks", tmp_path, "--json")
    report = outcome.json
    assert (outcome.status, report["collectives"], report["straggler"]) == (0, 8, 7)
    assert {key: [rank[key] for rank in report["ranks"]] for key in PUBLISHED} == PUBLISHED
    for rank, found in enumerate(report["ranks"]):
        true = shift * ((rank == moved) - (moved == 0))
        assert found["offset_us"] == [LOWERS[rank] + true, UPPERS[rank] + true]
    assert report["each_collective"][0]["meanwhile"]["name"] == "## forward ##"


def test_the_real_straggler_lost_its_time_before_its_trace_began(labcore, shared):
    assert "It was late from the start" in labcore("ranks", shared / "corpus/ranks").out.replace(
        "\n", " "
    )


def test_a_real_trace_with_generic_kernels_and_older_work(shared):
    job = read_ranks(shared / "corpus/more-traces/mi300_resnet_nccl.json.gz")
    (rank,) = job.ranks
    assert (len(rank.earlier), job.missing) == (5, [1, 2, 3, 4, 5, 6, 7])
    kinds = sorted(part.label.kind for part in rank.parts)
    assert kinds == 6 * ["all-reduce"] + 6 * ["broadcast or gather"]
    assert {part.label.group.members for part in rank.parts} == {tuple(range(8))}


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "traces"
    folder.mkdir()
    events = events_of(RANK_2_IS_LATE)
    events[2].append(event("cpu_op", "begins before any kernel", 300, 50))
    for name, data in files_of(events, SHIFTS):
        (folder / name).write_bytes(data)
    return folder


def figures(outcome):
    report = outcome.json
    return report["straggler"], [rank | {"file": ""} for rank in report["ranks"]]


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "bztar"])
def test_files_a_folder_and_an_archive_agree_whatever_lies_beside_the_traces(labcore, folder, form):
    expected = figures(labcore("ranks", *sorted(folder.iterdir(), reverse=True), "--json"))
    assert expected[0] == 2
    (folder / "node 1").mkdir()
    packed = gzip.compress((folder / "trace-1.json").read_bytes())
    (folder / "node 1/TRACE.JSON.GZ").write_bytes(packed)
    (folder / "trace-1.json").unlink()
    (folder / "._trace-0.json").write_bytes(b"\0\5\26\7")
    (folder / "README.txt").write_text("A slow run")
    (folder / "config.json").write_text('{"batch": 32}')
    archive = Path(shutil.make_archive(folder.parent / "job", form, folder))
    for given in (folder, archive):
        outcome = labcore("ranks", given, "--json")
        assert figures(outcome) == expected
        assert "README.txt and" in outcome.json["notes"][0]
    frame = panels.your_ranks(files=Upload("job", archive.read_bytes()))
    assert frame.reading.startswith("Rank 2 is the straggler")


def test_a_rank_may_be_in_the_path_and_the_file_outranks_it(labcore, tmp_path):
    for rank, events in enumerate(events_of(RANK_2_IS_LATE)):
        path = tmp_path / f"rank9-run/Rank_{rank}/trace.json"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(events))
    assert labcore("ranks", tmp_path, "--json").json["straggler"] == 2
    misnamed = file_of(0, events, name="rank5.json")
    assert read_ranks(misnamed).ranks[0].number == 0
    assert [read_ranks(file_of(rank, events)).ranks[0].number for rank in ("2", 2.0)] == [2, 2]


def cut_short(folder, form):
    archive = folder.parent / "cut"
    whole = Path(shutil.make_archive(archive, form, folder)).read_bytes()
    archive.write_bytes(whole[: len(whole) // 2 if form != "tar" else 3500])
    return archive


def written(path, text):
    path.write_text(text)
    return path


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda folder: folder / "absent", "No such file"),
        (lambda folder: cut_short(folder, "gztar"), "truncated"),
        (lambda folder: cut_short(folder, "tar"), "truncated"),
        (lambda folder: cut_short(folder, "zip"), "truncated"),
        (lambda folder: written(folder / "trace-1.json", '{"traceEvents": [{').parent, "truncated"),
        (lambda folder: written(folder / "config.json", "{}"), "not a profiler trace"),
        (lambda folder: written(folder / "a.json", '{"traceEvents": []}'), "has no kernels"),
        (
            lambda folder: written(folder / "a.json", json.dumps(events_of([[5]])[0])),
            "does not say which rank",
        ),
    ],
)
def test_bad_input_is_named(labcore, folder, make, message, monkeypatch):
    monkeypatch.chdir(folder.parent)  # the temporary folder's own name may hold a rank
    outcome = labcore("ranks", make(folder).relative_to(folder.parent))
    assert (outcome.status, outcome.out) == (2, "")
    assert message in outcome.err


def test_an_archives_member_past_the_limit_is_refused_unread(labcore, tmp_path):
    member = tarfile.TarInfo("rank0.json")
    member.size = 10**10
    (tmp_path / "job.tar").write_bytes(member.tobuf() + bytes(1024))
    assert "limit of 500 MB" in labcore("ranks", tmp_path / "job.tar").err
    with zipfile.ZipFile(tmp_path / "empty.zip", "w"):
        pass
    assert "has no files" in labcore("ranks", tmp_path / "empty.zip").err


def test_a_contradiction_is_a_finding_and_a_missing_rank_is_not(labcore, folder):
    events = events_of(RANK_2_IS_LATE)
    (folder / "trace-1.json").write_bytes(file_of(1, events[1][:-1], 3).data)
    unequal = labcore("ranks", folder)
    assert (unequal.status, "Warning: The job could not be matched" in unequal.out) == (1, True)
    (folder / "trace-1.json").unlink()
    missing = labcore("ranks", folder)
    assert (missing.status, "Warning: Missing: rank 1." in missing.out) == (0, True)


def test_in_the_aligned_trace_every_rank_leaves_each_collective_together(labcore, folder):
    out = folder.parent / "aligned.json.gz"
    assert labcore("ranks", folder, "--chrome-trace", out).status == 0
    events = json.load(io.BytesIO(gzip.decompress(out.read_bytes())))["traceEvents"]
    names = {e["pid"]: e["args"]["name"] for e in events if e["name"] == "process_name"}
    ends = defaultdict(list)
    for each in events:
        assert each.get("ts", 0) >= 0
        if each.get("cat") == "communication":
            ends[names[each["pid"]]].append(each["ts"] + each["dur"])
    assert list(ends) == ["Rank 0: GPU", "Rank 1: GPU", "Rank 2: GPU"]
    assert len({tuple(own) for own in ends.values()}) == 1

    out.rename(folder / out.name)
    assert labcore("ranks", folder, "--json").json["straggler"] == 2, "an export is left out"

    before = (folder / "trace-0.json").read_bytes()
    assert labcore("ranks", folder, "--chrome-trace", folder / "trace-0.json").status == 2
    assert (folder / "trace-0.json").read_bytes() == before


def test_no_trace_is_kept_while_the_next_is_read(labcore, tmp_path, monkeypatch):
    read = []

    def watched(real, source):
        assert [each for each in read if each()] == []
        trace = real(source)
        read.append(weakref.ref(trace))
        return trace

    for name in ("read_trace", "read_outline"):
        monkeypatch.setattr(reader, name, partial(watched, getattr(reader, name)))
    for name, data in files_of(events_of([[100, 300, 110], [400, 100, 100], [100, 100, 900]])):
        (tmp_path / name).write_bytes(data)
    assert labcore("ranks", tmp_path).status == 0
    assert len(read) == 6, "each once, and each late rank again"


def test_a_sample_is_reported_and_plotted(labcore, tmp_path):
    outcome = labcore("ranks", "--sample", "slow-gpu", "--plot", tmp_path / "ranks.svg")
    assert "Rank 5 is the straggler" in outcome.out
    assert "Rank 7" in (tmp_path / "ranks.svg").read_text()
