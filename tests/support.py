"""What several test files share."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
R = json.loads((ROOT / "tests" / "reference" / "r.json").read_text(encoding="utf-8"))


def r_table(name="study"):
    return pd.DataFrame(R["tables"][name])


def program(name):
    """A test that needs a missing program is skipped on a laptop, and fails in CI."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def run_r(code, folder):
    """Runs generated code, and returns the first column of its `result`."""
    ending = 'writeLines(format(as.matrix(result)[, 1], digits = 15), "result.txt")'
    (folder / "script.R").write_text(f"pdf(NULL)\n{code}\n{ending}\n", encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run([program("Rscript"), "script.R"], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [float(line) for line in (folder / "result.txt").read_text().split()]
