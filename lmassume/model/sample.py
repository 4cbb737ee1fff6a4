"""Data ready for a model: simulated or read from a table, one sample or a batch."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from lmassume.stats.arrays import Array, pick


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


@dataclass(frozen=True)
class Truth:
    """What only a simulation knows."""

    mean: Callable[[Mapping[str, Array]], Array]
    slope: Callable[[], float]
    # Where the other predictors stand when the slope in x is read; at zero unless named.
    slope_at: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Sample:
    variables: Variables
    # The label of each row, as shown to the reader.
    rows: Array
    truth: Truth | None = None

    @property
    def n(self) -> int:
        return int(self.rows.shape[-1])

    def __getitem__(self, name: str) -> Array:
        """A variable's numbers; for a factor, its codes."""
        values = self.variables[name]
        return values.codes if isinstance(values, Factor) else values

    def with_values(self, **values: Array) -> "Sample":
        return replace(self, variables={**self.variables, **values})

    def take(self, index: Array) -> "Sample":
        """Only the rows at these positions."""
        variables = {
            name: Factor(values.codes[index], values.levels).observed()
            if isinstance(values, Factor)
            else pick(values, index)
            for name, values in self.variables.items()
        }
        return Sample(variables, pick(self.rows, index), self.truth)


def name_rows(rows: Array, chosen: Array) -> str:
    """Such as "rows 3, 8 and 21", for a message."""
    labels = [str(label) for label in rows[chosen][:5]]
    if (more := int(chosen.sum()) - len(labels)) > 0:
        labels.append(f"{more:,} more")
    return f"row {labels[0]}" if len(labels) == 1 else f"rows {', '.join(labels[:-1])} and {labels[-1]}"
