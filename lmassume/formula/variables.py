"""The columns that a formula reads: numbers and factors."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from lmassume.stats.arrays import Array
from lmassume.wording import listed


@dataclass(frozen=True)
class Factor:
    """A categorical variable. The first level is the baseline, and a code of -1 is a gap."""

    codes: Array
    levels: tuple[str, ...]

    @classmethod
    def of_test(cls, passed: Array, is_missing: Array) -> "Factor":
        return cls(np.where(is_missing, -1, passed), ("FALSE", "TRUE"))

    @staticmethod
    def sorted_levels(texts: Iterable[str]) -> list[str]:
        """As R sorts them in an English locale."""

        def key(level: str) -> tuple[str, str]:
            letters = unicodedata.normalize("NFD", level)
            return "".join(each for each in letters if not unicodedata.combining(each)).casefold(), level.swapcase()

        return sorted(texts, key=key)

    @property
    def is_logical(self) -> bool:
        return set(self.levels) <= {"FALSE", "TRUE"}

    def with_levels(self, levels: Sequence[str]) -> "Factor":
        """A row whose level is not among them becomes a gap."""
        position = {level: code for code, level in enumerate(levels)}
        return Factor(np.array([*(position.get(level, -1) for level in self.levels), -1])[self.codes], tuple(levels))

    def observed(self) -> "Factor":
        """Without the levels that no row has."""
        return self.with_levels(
            list(compress(self.levels, np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))))
        )


Variables = Mapping[str, Array | Factor]


def name_rows(rows: Array, chosen: Array | Sequence[int]) -> str:
    """Such as "rows 3, 8 and 21", for a message."""
    labels = [str(label) for label in rows[chosen][:5]]
    if (more := len(rows[chosen]) - len(labels)) > 0:
        labels.append(f"{more:,} more")
    return f"{'row' if len(labels) == 1 else 'rows'} {listed(labels)}"
