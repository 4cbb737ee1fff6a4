"""A recipe, fitted to its table. What is worked out from it is kept until either changes."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from lmassume.api.design import diagnosis_of
from lmassume.api.display import model_title
from lmassume.api.fitting import FittedModel
from lmassume.diagnosis.diagnose import Diagnosis
from lmassume.diagnosis.findings import Finding
from lmassume.errors import InputError
from lmassume.ui.memory import latest
from lmassume.ui.pages.data.recipe import Recipe
from lmassume.ui.pages.data.source import Source
from lmassume.ui.workload import heavy_if

_Result = TypeVar("_Result")
LARGE_TABLE = 50_000


@dataclass(frozen=True)
class Analysis:
    source: Source
    recipe: Recipe
    # Two analyses on one screen keep their results apart.
    name: str = "now"

    @property
    def is_large(self) -> bool:
        return self.source.frame.size > LARGE_TABLE

    def once(self, slot: str, compute: Callable[[], _Result], *options: Hashable) -> _Result:
        key = (self.source.version, self.recipe, options)
        return latest(f"{self.name} {slot}", key, heavy_if(self.is_large, compute))

    @property
    def plain(self) -> FittedModel:
        return self.once("plain", partial(self.recipe.plain_fit, self.source))

    def _remedied(self) -> FittedModel | str:
        try:
            return self.once("remedied", partial(self.recipe.remedied, self.plain))
        except InputError as error:
            return str(error)

    @property
    def model(self) -> FittedModel:
        """The plain fit, if the remedy cannot apply."""
        return self.plain if isinstance(found := self._remedied(), str) else found

    @property
    def left_out(self) -> list[object]:
        return self.recipe.rows_left_out(self.source)

    @property
    def title(self) -> str:
        return model_title(self.model, self.left_out)

    @property
    def notes(self) -> list[str]:
        plain, model, notes = self.plain, self._remedied(), []
        if isinstance(model, str):
            notes.append(f"{model} The plain fit is shown.")
        elif model.fit.formula != plain.fit.formula:
            notes.append(f"With the remedy, the model is {model.fit.formula}.")
        if self.left_out:
            rows = self.recipe.left_out
            notes.append(
                f"Refitted without {'rows' if self.left_out[1:] else 'row'} {rows}. Leaving a row out needs a reason "
                "from outside the data."
            )
        return [*notes, *self.model.notes]

    @property
    def diagnosis(self) -> Diagnosis:
        return self.once("diagnosis", partial(diagnosis_of, self.model, self.recipe.design))

    @property
    def findings(self) -> list[Finding]:
        return self.once("findings", lambda: self.diagnosis.findings)
