"""The `lmassume` command."""

import sys

from streamlit.web import cli

from lmassume.paths import APP_ROOT


def main() -> None:
    cli.main(["run", str(APP_ROOT / "app.py"), *sys.argv[1:]], prog_name="lmassume")
