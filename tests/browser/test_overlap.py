"""A reader's own ranks open in the page, as several files or as one archive."""

import io
import tarfile

import pytest
from playwright.sync_api import expect

from labcore.overlap import samples
from tests.browser import moves

pytestmark = pytest.mark.slow


def as_upload(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def test_several_files_and_an_archive_name_their_straggler(reader):
    reader.open("book/overlap")
    panel = reader.panel("your_ranks")
    chooser = panel.locator("input[type=file]")
    chooser.set_input_files([as_upload(*file) for file in samples.slow_gpu()[:7]])
    expect(panel).to_contain_text("Missing: rank 7")

    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for name, data in samples.slow_gpu():
            member = tarfile.TarInfo(f"job/{name}")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    chooser.set_input_files(as_upload("job.tar.gz", packed.getvalue()))
    expect(panel.locator(".lab-reading")).to_contain_text("Rank 5 is the straggler")

    expect(panel.get_by_role("button", name="Show all")).to_be_disabled()
    panel.locator(".lab-table").get_by_role("button", name="Zoom").first.click()
    moves.settle(panel)
    expect(panel.get_by_role("button", name="Show all")).to_be_enabled()
