import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import patience

CALLEE = """
from patience.solver.machinery.compiling import {kind}
@{kind}
def answer():
    return {value}
"""
CALLER = """
from patience.solver.callee import answer
from patience.solver.machinery.compiling import {kind}
@{kind}
def ask():
    return answer()
print(ask(), len(ask.stats.cache_hits))
"""


@pytest.mark.slow
@pytest.mark.parametrize(("caller", "callee"), [("entry", "inner"), ("compiled", "compiled")])
def test_compiled_code_is_cached_until_a_file_that_it_uses_changes(tmp_path, caller, callee):
    package = tmp_path / "patience"
    shutil.copytree(Path(patience.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "solver" / "caller.py").write_text(CALLER.format(kind=caller))

    def answer_and_cache_hits(value):
        (package / "solver" / "callee.py").write_text(CALLEE.format(kind=callee, value=value))
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        command = [sys.executable, "-B", "-m", "patience.solver.caller"]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert answer_and_cache_hits(1) == ["1", "0"]
    assert answer_and_cache_hits(1) == ["1", "1"]
    assert answer_and_cache_hits(2) == ["2", "0"]
    for unused in ("solver/pyramid.py", "rules.py"):
        with (package / unused).open("a") as file:
            file.write("\nCHANGED = True\n")
    assert answer_and_cache_hits(2) == ["2", "1"]
