"""Links and simulated figures in the text that an instructor can edit."""

import re
from urllib.parse import parse_qsl

from lmassume.errors import InputError
from lmassume.lab import link
from lmassume.simulation import long_run
from lmassume.simulation.measures import is_rate
from lmassume.simulation.setup import Setup
from lmassume.wording import figure, percent


def setup_of(query: str) -> Setup:
    """Unlike a visitor's link, one in course text must be right."""
    setup, notes = link.from_text(query)
    if notes:
        raise InputError(notes[0])
    return setup


def with_figures(text: str) -> str:
    """Replaces each [[measure: link]] with that measure, simulated at that link's setup."""

    def simulated(found: re.Match[str]) -> str:
        name, query = found.groups()
        if unknown := dict(parse_qsl(query)).keys() - set(link.KEYS):
            raise InputError(f"In {found[0]}, {min(unknown)} is not a key of a link.")
        measures = long_run.summary(setup_of(query)).measures
        if name not in measures:
            raise InputError(f"In {found[0]}, the measure must be one of {', '.join(measures)}.")
        value, error = measures[name]
        return percent(value, error if "miss" in name else 1) if is_rate(name) else figure(value)

    return re.sub(r"\[\[([\w.]+): *(\S*)\]\]", simulated, text)
