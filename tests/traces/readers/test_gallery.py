"""The gallery of public traces, against a stand-in. No test reaches the real host."""

import csv
import gzip
import hashlib

import pytest

from labcore.inputs import InputError
from labcore.investigation.panels import your_study
from labcore.stream import samples
from labcore.stream.panels import your_trace
from labcore.traces import gallery
from tests.traces.stand_in import stand_in


@pytest.fixture
def host(monkeypatch):
    """A stand-in whose file is what the gallery expects for `bert`."""
    content = gzip.compress(samples.inference().data)
    pinned = {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    monkeypatch.setitem(gallery.GALLERY, "bert", gallery.GALLERY["bert"]._replace(**pinned))
    with stand_in(content) as server:
        monkeypatch.setenv(gallery.MIRROR_VARIABLE, server.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def test_a_sample_is_downloaded_at_its_commit_and_only_when_named(labcore, host):
    expected = labcore("trace", "--sample", "inference", "--json").json
    assert labcore("trace", "--help").status == 0
    assert host.asked == []

    outcome = labcore("trace", "--sample", "bert", "--json")
    trace = gallery.GALLERY["bert"]
    assert outcome.json == expected
    assert host.asked == [f"/AMD-AGI/TraceLens/{trace.repository.commit}/{trace.path}"]
    assert trace.look_for in outcome.err


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda host: {"content": host.content[:-1]}, "hash differs"),
        (lambda host: {"content": host.content + b" "}, "hash differs"),
        (lambda _: {"status": 404}, "error 404"),
        (lambda _: {"hangs_up": True}, "cannot be reached.*offline"),
    ],
    ids=["cut", "longer", "gone", "offline"],
)
def test_a_failed_download_says_why(host, fault, message):
    vars(host).update(fault(host))
    with pytest.raises(InputError, match=f"^bert: .*{message}"):
        gallery.download("bert")


@pytest.mark.parametrize("panel", [your_trace, your_study])
def test_no_value_of_a_panel_names_a_download(host, panel):
    """Links, saved work, presets and known frames can only set values."""
    downloads = panel.controls["file"].downloads
    assert len(downloads) == len(gallery.GALLERY)
    for value in ["bert", downloads[0].label, downloads[0].url]:
        with pytest.raises(InputError, match="has no sample"):
            panel(file=value)
    assert host.asked == []


def test_the_pins_are_those_of_the_originals(shared):
    with (shared / "corpus/sources.tsv").open() as file:
        _header, *rows = csv.reader(file, delimiter="\t")
    originals = [pin for _name, *pin in rows]
    for trace in (gallery.GALLERY | gallery.JOBS).values():
        assert [*trace.repository, trace.path, str(trace.size), trace.sha256] in originals
