"""A package that arrives only as another's dependency may leave with that one's next release."""

import ast
import re
import sys
from importlib.metadata import packages_distributions

from tests.support import ROOT


def normalised(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def imported_by(path):
    """Top-level modules, including those imported inside a function."""
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_imported_package_is_required():
    names = re.findall(r"^\w[\w.-]*", (ROOT / "requirements.txt").read_text(encoding="utf-8"), re.MULTILINE)
    required = set(map(normalised, names))
    provided = {
        module for module, owners in packages_distributions().items() if required & set(map(normalised, owners))
    }
    paths = [ROOT / "app.py", *(ROOT / "lmassume").rglob("*.py")]
    imported = {module: path.relative_to(ROOT).as_posix() for path in paths for module in imported_by(path)}
    assert "streamlit" in imported
    known = {"lmassume", *sys.stdlib_module_names, *provided}
    assert {module: path for module, path in imported.items() if module not in known} == {}
