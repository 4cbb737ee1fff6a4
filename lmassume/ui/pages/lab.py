"""What does this violation look like, and what does it break?"""

from dataclasses import replace

from lmassume.lab import link
from lmassume.lab.catalogue import catalogue
from lmassume.lab.view import DETAILS, view_from_query
from lmassume.ui import controls, state
from lmassume.ui.component import mount
from lmassume.ui.text import TONES


def show() -> None:
    mount("lab", "lab", catalogue() | {"tones": TONES})
    with controls.row("lab details") as row:
        row.note("For this sample:")
        details = row.buttons("Tables, data and code", "details", DETAILS, default="", optional=True)
    if details:
        from lmassume.ui.model_views import show_sample  # It needs pandas, which the first plot should not wait for.

        setup, view = link.from_query(query := state.visit().query)[0], view_from_query(query)[0]
        show_sample(replace(setup, remedy="") if view.before else setup, details)
