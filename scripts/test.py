"""python scripts/test.py [--all] [pytest arguments]: set everything up, then run the tests.

Slow tests run only with --all, or when tests are chosen by path, -k or -m.
"""

import os
import subprocess
import sys

from environment import PYTHON, ROOT, become, prepare

if __name__ == "__main__":
    prepare(with_tests=True)
    os.chdir(ROOT)
    # Containers often set this, and each process that a test starts would then compile all its imports.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    # Once and first, so that no test pays for compiling, and no two compile the same code.
    subprocess.run([PYTHON, "-m", "bot", "compile"], check=True)
    become("-m", "pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *sys.argv[1:])
