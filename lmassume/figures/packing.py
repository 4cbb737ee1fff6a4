"""Plots as bytes for the browser's player: a length, a JSON header, then every array as float32."""

import json
from collections.abc import Sequence
from typing import Any

import numpy as np

from lmassume.figures.plot import Mark, Plot
from lmassume.stats.arrays import Array


class _Buffer:
    def __init__(self) -> None:
        self.parts: list[Array] = []
        self.places: dict[int, list[float]] = {}
        self.size = 0
        # Rows whose labels are not numbers are sent as positions in this.
        self.row_names: dict[str, int] = {}
        self.numbered: dict[int, Array] = {}

    def place(self, values: Array) -> list[float]:
        """Start, frames, length and an offset to add back. An array that several marks share is sent once."""
        if id(values) not in self.places:
            # Counting from a nearby origin keeps the digits of values like timestamps.
            first, last = (float(values.flat[0]), float(values.flat[-1])) if values.size else (0.0, 0.0)
            origin = first if 100 * abs(last - first) < abs(first) < np.inf or 1e4 < abs(first) < np.inf else 0.0
            self.places[id(values)] = [self.size, len(values) if values.ndim > 1 else 1, values.shape[-1], origin]
            self.parts.append(values - origin if origin else values)
            self.size += values.size
        return self.places[id(values)]

    def describe(self, mark: Mark) -> dict[str, Any]:
        style = {name: value for name, value in vars(mark).items() if not isinstance(value, np.ndarray) and value}
        arrays = mark.arrays()
        if mark.rows is not None and mark.rows.dtype.kind not in "iuf":
            arrays["rows"] = self.numbered.setdefault(
                id(mark.rows), np.array([self.row_names.setdefault(str(row), len(self.row_names)) for row in mark.rows])
            )
        return style | {"arrays": {name: self.place(values) for name, values in arrays.items()}}

    def numbers(self) -> bytes:
        with np.errstate(over="ignore"):
            return np.concatenate([np.zeros(0), *self.parts], axis=None, dtype="<f4", casting="unsafe").tobytes()


def pack(plots: Sequence[Plot], **extra: Any) -> bytes:
    buffer = _Buffer()
    described = [vars(plot) | {"marks": [buffer.describe(mark) for mark in plot.marks]} for plot in plots]
    extra |= {"rowNames": list(buffer.row_names)} if buffer.row_names else {}
    header = json.dumps({"plots": described, **extra}, separators=(",", ":"), allow_nan=False, default=vars).encode()
    header += b" " * (-len(header) % 4)
    return len(header).to_bytes(4, "little") + header + buffer.numbers()
