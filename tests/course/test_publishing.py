"""The workflow that publishes the book runs only on GitHub, so nothing else sees it go stale."""

import re

from labcore.course.location import course_root


def test_the_workflow_runs_tests_that_exist():
    workflow = (course_root() / ".github/workflows/pages.yml").read_text(encoding="utf-8")
    named = re.findall(r"tests/\S+", workflow)
    assert named
    assert [path for path in named if not (course_root() / path).exists()] == []
