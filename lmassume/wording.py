"""Numbers as a reader should see them."""

import math
import re
from collections.abc import Iterable


def figure(value: float, digits: int = 2, *, sign: bool = False) -> str:
    """To this many significant digits, without scientific notation at everyday sizes."""
    if not math.isfinite(value):
        return "NA" if math.isnan(value) else "−∞" if value < 0 else "∞"
    size, plus = math.floor(math.log10(abs(value))) if value else 0, "+" if sign else ""
    text = f"{value:{plus},.{max(0, digits - 1 - size)}f}" if -5 < size < 9 else f"{value:{plus}.{digits - 1}e}"
    return text.replace("-", "−")


def to_error(value: float, error: float) -> str:
    """Rounded to the first digit that its error leaves uncertain."""
    place = math.floor(math.log10(2 * error)) if error > 0 else -2
    if not (rounded := round(value, -place)):
        return "0"
    return figure(rounded, math.floor(math.log10(abs(rounded))) - place + 1)


def split_unit(title: str) -> tuple[str, str]:
    """Such as "Speed" and "km/h", from "Speed (km/h)". The unit is empty if there is none."""
    found = re.fullmatch(r"(.+?) +\((.+)\)", title)
    return (found[1], found[2]) if found else (title, "")


def percent(share: float, error: float = 1.0) -> str:
    """In whole percents, or in tenths where the error allows; never 0% or 100% unless it is."""
    if not 0 < share < 1:
        return f"{share:.0%}"
    if not 0.0005 <= share < 0.9995:
        return "under 0.1%" if share < 0.5 else "over 99.9%"
    return f"{share:.1%}" if error < 0.004 or not 0.01 <= share < 0.985 else f"{share:.0%}"


def level_percent(level: float) -> str:
    return f"{100 * level:.4g}%"


def p_value(p: float) -> str:
    return ("p < 0.001" if p < 0.001 else f"p = {p:.{3 if p < 0.1 else 2}f}").replace(" ", "\N{NO-BREAK SPACE}")


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def listed(names: Iterable[str]) -> str:
    """Such as "a, b and c"."""
    *first, last = list(names) or ["none"]
    return f"{', '.join(first)} and {last}" if first else last
