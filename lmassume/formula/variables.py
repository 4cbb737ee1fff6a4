"""The columns that a formula reads: numbers and factors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lmassume.stats.arrays import Array
from lmassume.wording import listed


@dataclass(frozen=True)
class Factor:
    """A categorical variable. The first level is the baseline."""

    codes: Array
    levels: tuple[str, ...]

    def observed(self) -> "Factor":
        """Without the levels that no row has."""
        present = np.bincount(self.codes, minlength=len(self.levels)) > 0
        levels = tuple(level for level, there in zip(self.levels, present, strict=True) if there)
        return Factor((np.cumsum(present) - 1)[self.codes], levels)


Variables = Mapping[str, Array | Factor]


def name_rows(rows: Array, chosen: Array | Sequence[int]) -> str:
    """Such as "rows 3, 8 and 21", for a message."""
    labels = [str(label) for label in rows[chosen][:5]]
    if (more := len(rows[chosen]) - len(labels)) > 0:
        labels.append(f"{more:,} more")
    return f"{'row' if len(labels) == 1 else 'rows'} {listed(labels)}"
