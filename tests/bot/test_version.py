"""The version of the release."""

import re
import tomllib

from tests.support.process import ROOT

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


def test_version_prints_the_projects_and_starts_no_game(spiderbot):
    done = spiderbot("--version")
    assert (done.stdout, done.stderr) == (f"spiderbot {VERSION}\n", "")


def test_the_changelog_begins_with_this_version():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^#+ \W?(\d+\.\d+\.\d+)", changelog)[:1] == [VERSION]
