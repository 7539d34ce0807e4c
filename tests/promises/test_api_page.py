"""docs/api.md is true: its names exist, and its examples print what it says."""

import doctest
import re
from importlib import import_module
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "api.md").read_text("utf-8")
NAMES = PAGE.partition("\n## ")[0]


@pytest.mark.parametrize(("module", "names"), re.findall(r"^\| `([\w.]+)` \| (.*) \|$", NAMES, re.MULTILINE))
def test_a_public_name_exists(module, names):
    assert [name for name in re.findall(r"`(\w+)`", names) if not hasattr(import_module(module), name)] == []


def test_the_examples_run_as_shown():
    names = {}
    for source in re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL):
        exec(source, names)
    examples = doctest.DocTestParser().get_doctest(PAGE, names, "api.md", "api.md", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert (failed, attempted) == (0, PAGE.count("\n>>> "))
