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
# R's packages name these columns differently, but agree on their order.
COEFFICIENTS = ["estimate", "std.error", "statistic", "p.value"]


def r_table(name="study"):
    return pd.DataFrame(R["tables"][name])


def program(name):
    """A test that needs a missing program is skipped on a laptop, and fails in CI."""
    if not (path := shutil.which(name)):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
    return path


def run_r(code, folder):
    """Runs generated code, and returns as many of the `COEFFICIENTS` columns as its `result` has."""
    ending = 'write.table(unclass(as.matrix(result)), "result.txt", row.names = FALSE, col.names = FALSE)'
    (folder / "script.R").write_text(f"pdf(NULL)\n{code}\n{ending}\n", encoding="utf-8")
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    done = subprocess.run([program("Rscript"), "script.R"], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    table = pd.read_csv(folder / "result.txt", sep=" ", header=None)
    return table.set_axis(COEFFICIENTS[: table.shape[1]], axis="columns")
