"""`labcore book` and `labcore lab` work with no checkout: from a wheel, and from a git URL."""

import shutil
import subprocess
import sys

import pytest

from labcore.course.location import cache_folder, course_root
from tests import chapters
from tests.course.installing import install, python

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A repository of the checkout as it is now."""
    folder = tmp_path_factory.mktemp("installed") / "repository"
    litter = shutil.ignore_patterns(".*", "__pycache__", "_build", "my-labs", "node_modules")
    shutil.copytree(course_root(), folder, ignore=litter)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
        subprocess.run([*git, *command], cwd=folder, check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_elsewhere(way, repository, tmp_path):
    source = f"git+{repository.as_uri()}"
    if way == "wheel":
        subprocess.run(
            [sys.executable, "-m", "build", "-w", "-o", tmp_path, repository], check=True
        )
        source = next(tmp_path.glob("*.whl"))
    environment = install(tmp_path / "prefix", "--no-deps", "--ignore-installed", source)
    # The two installs hold the same files, so the second finds the first one's book up to date.
    environment["XDG_CACHE_HOME"] = str(repository.parent / "cache")
    lite = repository.parent / "cache/labcore/lite"
    if not lite.exists():  # JupyterLite takes a minute to prepare, and is the same for any install
        (cache_folder() / "lite").mkdir(parents=True, exist_ok=True)
        lite.parent.mkdir(parents=True, exist_ok=True)
        lite.symlink_to(cache_folder() / "lite")
    where = python(environment, tmp_path, "-c", "import labcore; print(labcore.__file__)")
    assert where.startswith(str(tmp_path))

    python(environment, tmp_path, "-m", "labcore", "lab", "--no-start")
    assert {path.stem for path in (tmp_path / "my-labs").iterdir()} == {*chapters.NAMES}
    python(environment, tmp_path, "-m", "labcore", "book", "--out", "site")
    for name in chapters.NAMES:
        assert (tmp_path / f"site/lite/files/{name}.ipynb").exists()
        assert "lab-panel" in (tmp_path / f"site/book/{name}.html").read_text(encoding="utf-8")
    served = {path.name for path in tmp_path.glob("site/_static/*/*")}
    parts = {f"{part}.zip" for part in ["first", "rest", *chapters.NAMES]}
    assert served >= {"pyodide.asm.wasm", *parts}
    for name in ["stream.html", "latency-2.html", "static/slides.js"]:
        assert (tmp_path / "site/slides" / name).exists()
    [package] = (tmp_path / "prefix").rglob("site-packages/labcore")
    for for_the_pdf in ["_course/book/stills.yml", "course/editions/pdf/paper.css"]:
        assert (package / for_the_pdf).exists()
