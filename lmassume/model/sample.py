"""Data ready for a model: simulated or read from a table, one sample or a batch."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from lmassume.formula.evaluation import Evaluator
from lmassume.formula.variables import Factor, Variables
from lmassume.stats.arrays import Array, pick


@dataclass(frozen=True)
class Sample:
    variables: Variables
    # The label of each row, as shown to the reader.
    rows: Array
    # What to call a variable on an axis, where that is not its name.
    titles: Mapping[str, str] = field(default_factory=dict)
    # The variables before rows with a gap were dropped, if any were: R's `scale` and `poly` learn from those.
    undropped: Variables | None = None

    def evaluator(self) -> Evaluator:
        return Evaluator(self.variables, self.rows, undropped=self.undropped)

    @property
    def n(self) -> int:
        return int(self.rows.shape[-1])

    def __getitem__(self, name: str) -> Array:
        """A variable's numbers; for a factor, its codes."""
        values = self.variables[name]
        return values.codes if isinstance(values, Factor) else values

    def title(self, name: str) -> str:
        return self.titles.get(name, name)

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
        return Sample(variables, pick(self.rows, index), self.titles, self.undropped)
