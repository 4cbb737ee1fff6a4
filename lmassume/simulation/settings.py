"""A setting is an example to simulate: named variables, a true line, a range and a noise."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from lmassume.entries import Range, entries
from lmassume.errors import InputError
from lmassume.paths import ASSETS
from lmassume.stats.arrays import Array
from lmassume.wording import split_unit

# The setting in which each kind has a story of its own.
STORY = "story"
# The environment variable that names an instructor's file of settings.
FILE_VARIABLE = "LMASSUME_SETTINGS"

_ANY_SIZE = Range(-1e12, 1e12)
NUMBERS = {"intercept": _ANY_SIZE, "slope": _ANY_SIZE, "xmin": _ANY_SIZE, "xmax": _ANY_SIZE, "noise": Range(1e-9, 1e12)}
NAMES, LONGEST_NAME = ("xname", "yname"), 60
# Smaller differences than this, beside the values themselves, would be lost in rounding.
_RESOLUTION = 1e-6


def check_name(key: str, name: str) -> str:
    tidied = " ".join(name.split())
    if not (0 < len(tidied) <= LONGEST_NAME and tidied.isprintable()):
        raise InputError(f"{key} must be 1 to {LONGEST_NAME} ordinary characters.")
    return tidied


def _exactly(value: float) -> str:
    """Without a comma in what may be a year."""
    return (f"{value:z,.10g}" if abs(value) >= 10_000 else f"{value:z.10g}").replace("-", "−")


def _affine(values: Array, times: float, plus: float) -> Array:
    """In place where it can be: a simulation calls this on every number that it draws."""
    result = np.asarray(values * float(times))
    if plus:
        result += plus
    return result


@dataclass(frozen=True)
class Setting:
    """A name may end with its unit in brackets, as in "Speed (km/h)"."""

    id: str
    xname: str
    yname: str
    intercept: float
    slope: float
    xmin: float
    xmax: float
    noise: float
    label: str = ""
    story: str = ""
    slope_unit: str = ""
    # How large a curve, a wild point or a hidden cause is beside the noise; 1 is as in the classic example.
    fault_size: float = 1.0

    def __post_init__(self) -> None:
        for key in NAMES:
            check_name(key, getattr(self, key))
        for key, allowed in (NUMBERS | {"fault_size": Range(0, 1e21)}).items():
            allowed.check(key, getattr(self, key))
        if not self.width > max(_RESOLUTION * abs(self.xmin), _RESOLUTION * abs(self.xmax), 1e-9):
            raise InputError(f"The highest x must be clearly above the lowest; got {self.xmin:g} to {self.xmax:g}.")
        reach = abs(self.middle) + self.half_rise
        if self.noise < _RESOLUTION * max(reach, abs(self.intercept) / 1000):
            raise InputError(f"A noise of {self.noise:g} is too small to show beside values near {reach:.3g}.")

    @property
    def width(self) -> float:
        return self.xmax - self.xmin

    @property
    def middle(self) -> float:
        """The line's height in the middle of the range."""
        return self.intercept + self.slope * (self.xmin + self.xmax) / 2

    @property
    def half_rise(self) -> float:
        return abs(self.slope) * self.width / 2

    @property
    def fault_unit(self) -> float:
        """In the units of y."""
        return self.fault_size * self.noise

    def x_at(self, position: Array) -> Array:
        return _affine(position, self.width, self.xmin)

    def position(self, x: Array) -> Array:
        """From 0 to 1 over the range."""
        return np.asarray((x - self.xmin) * (1 / self.width))

    def line(self, x: Array) -> Array:
        return _affine(x, self.slope, self.intercept)

    def overridden(self, changes: dict[str, Any]) -> "Setting":
        """More noise alone leaves a fault as large as it was. With another slope or range, the fault follows it."""
        if not changes:
            return self
        rescaled = changes.keys() & {"slope", "xmin", "xmax"}
        size = self.fault_size if rescaled else self.fault_unit / changes.get("noise", self.noise)
        words: dict[str, Any] = {"story": "", "slope_unit": ""} if changes.keys() & set(NAMES) else {}
        return replace(self, fault_size=size, **changes, **words)

    def lifted(self, lowest_middle: float) -> "Setting":
        shortfall = lowest_middle - self.middle
        return replace(self, intercept=self.intercept + shortfall) if shortfall > 0 else self

    def in_words(self) -> str:
        x, y = (split_unit(name)[0] for name in (self.xname, self.yname))
        low, high, intercept, slope, noise = (
            _exactly(value) for value in (self.xmin, self.xmax, self.intercept, abs(self.slope), self.noise)
        )
        line = (
            f"{intercept} {'−' if self.slope < 0 else '+'} {slope} × {x}" if self.slope else f"{intercept} at any {x}"
        )
        return f"Before any fault, {y} = {line}, plus noise of SD {noise}, for {x} from {low} to {high}."

    def in_y_units(self, amount: str) -> str:
        return f"{amount} {split_unit(self.yname)[1]}".strip()

    def in_slope_units(self, amount: str) -> str:
        name, unit = split_unit(self.xname)[0], split_unit(self.yname)[1]
        if self.slope_unit or not unit:
            return f"{amount} {self.slope_unit}".strip()
        return f"{amount} {unit} per unit of {name}"

    def place_in_words(self, x: float) -> str:
        name, unit = split_unit(self.xname)
        digits = 2 + max(0, int(np.log10(max(abs(x), self.width) / self.width) + 0.5))
        return (
            f"{name} = {_exactly(round(x) if abs(x) > 10 ** (digits - 1) else float(f'{x:.{digits}g}'))} {unit}".strip()
        )


CLASSIC = Setting(
    "classic",
    "x",
    "y",
    0,
    2,
    0,
    50,
    2,
    "Classic",
    "The classic example: before any fault, y = 2x plus noise, for x from 0 to 50.",
)


@cache
def stories() -> dict[str, Setting]:
    """By the slug of their kind."""
    return {each.id: each for each in entries(Setting, ASSETS / "stories.toml")}


@lru_cache(maxsize=4)
def _read(path: Path, version: int) -> dict[str, Setting]:
    found = {each.id: each for each in entries(Setting, path)}
    for slug in found:
        if slug in (CLASSIC.id, STORY) or not re.fullmatch(r"[a-z0-9-]{1,30}", slug):
            rule = "up to 30 small letters, digits and hyphens, other than classic and story"
            raise InputError(f"{path.name}, entry “{slug}”: an id must be {rule}.")
    return found


def instructors_settings() -> dict[str, Setting]:
    """Read again whenever the file changes."""
    if not (name := os.environ.get(FILE_VARIABLE)):
        return {}
    path = Path(name).expanduser()
    return _read(path, path.stat().st_mtime_ns if path.is_file() else 0)


def find_setting(slug: str, story: Setting) -> Setting:
    if slug in (CLASSIC.id, STORY):
        return story if slug == STORY else CLASSIC
    if slug not in (own := instructors_settings()):
        raise InputError(f"setting must be one of {', '.join([CLASSIC.id, STORY, *own])}; got “{str(slug)[:30]}”.")
    return own[slug]


def setting_labels() -> dict[str, str]:
    """By slug. A mistake in the instructor's file hides its settings here, and is named when one is asked for."""
    labels = {STORY: "Story", CLASSIC.id: CLASSIC.label}
    with suppress(InputError):
        labels |= {slug: each.label or slug for slug, each in instructors_settings().items()}
    return labels
