"""The model's controls. They write its recipe to the tab's storage."""

from collections.abc import Sequence
from contextlib import suppress

from lmassume.api.code import LINE
from lmassume.diagnosis.subject import SAMPLING
from lmassume.errors import InputError
from lmassume.model.families import FAMILIES
from lmassume.model.remedies import REMEDIES
from lmassume.ui import controls, state
from lmassume.ui.pages.data import recipe as recipes
from lmassume.ui.pages.data.recipe import Recipe
from lmassume.ui.pages.data.source import Source, label_place
from lmassume.ui.text import notify


def recipe_place(source: Source, *field: str) -> tuple[str, ...]:
    return "models", "recipes", source.name, *field


def pin_place(source: Source) -> tuple[str, ...]:
    return "models", "pins", source.name


def _for_new_formula(source: Source) -> state.Change:
    pickers = state.forget(recipe_place(source, "response"), recipe_place(source, "predictors"))
    return pickers + state.put(recipe_place(source, "columns"), recipes.columns_mark(source))


def keep_formula(source: Source, recipe: Recipe) -> state.Change:
    """Any choice adopts the model on show: the first guess at a formula, and the loss of what no longer applies."""
    dropped = recipes.resolve(state.read(recipe_place(source), {}), source)[1]
    stale = [*dropped, "columns"] if "formula" in dropped else dropped
    formula = state.forget(*(recipe_place(source, field) for field in stale))
    formula += state.put_once(recipe_place(source, "formula"), recipe.formula)
    return formula + state.put_once(recipe_place(source, "columns"), recipes.columns_mark(source))


def new_formula(source: Source, formula: str) -> state.Change:
    return _for_new_formula(source) + state.put(recipe_place(source, "formula"), formula)


def pin(source: Source, recipe: Recipe) -> state.Change:
    return (
        keep_formula(source, recipe)
        + state.gather(pin_place(source), recipe_place(source))
        + state.put("view", "compare")
    )


def leave_out(source: Source, rows: Sequence[object]) -> state.Change:
    marks = state.put(recipe_place(source, "rows"), recipes.row_marks(source, rows))
    return marks + state.put(recipe_place(source, "left out"), recipes.rows_as_text(rows))


def _row_controls(row: controls.Row, source: Source, recipe: Recipe) -> None:
    kept, marks = keep_formula(source, recipe), recipe_place(source, "rows")
    names = {name: name for name in source.frame.columns}
    row.menu("Weights", recipe_place(source, "weights"), {"": "None"} | names, also=kept)
    row.menu("Name the rows by", label_place(source.name), {"": "Automatic", LINE: "Their place in the table"} | names)
    example = {"placeholder": recipes.rows_as_text(source.frame.index[:2])}
    place, also = recipe_place(source, "left out"), kept + state.forget(marks)
    row.text("Refit without these rows", place, recipe.left_out, attributes=example, also=also)
    if recipe.left_out and not state.read(marks, {}):
        with suppress(InputError):
            controls.settle("rows", state.put(marks, recipes.row_marks(source, recipe.rows_left_out(source))))


def model_controls(source: Source) -> Recipe:
    def at(field: str) -> state.Place:
        return recipe_place(source, field)

    recipe, dropped = recipes.resolve(state.read(recipe_place(source), {}), source)
    formula, names = recipes.parsed(recipe.formula, source), {name: name for name in source.frame.columns}
    columns, kept = {"": "None"} | names, keep_formula(source, recipe)
    with controls.row(f"model {source.name}") as row:
        response, predictors = recipes.named_in(recipe.formula, source)
        row.menu("Response", at("response"), names, value=response, default="", also=kept)
        row.checks("Predictors", at("predictors"), names, predictors, also=kept)
        hint = "As in R, such as log(y) ~ x * group + I(x^2)"
        row.text("Formula", at("formula"), recipe.formula, also=_for_new_formula(source), help=hint, wide=True)
        if len(families := recipes.families_for(formula, source)) > 1:
            labels = {slug: FAMILIES[slug].label for slug in families}
            row.menu("Kind of model", at("family"), labels, also=kept, help="The response has two values.")
        labels = {"": "None"} | {slug: remedy.label for slug, remedy in REMEDIES.items() if not remedy.redesign}
        row.menu("Remedy", at("remedy"), labels, also=kept + state.forget(at("column")))
        if recipe.remedy and (label := REMEDIES[recipe.remedy].asks_for):
            row.menu(label, at("column"), columns | {"": "Choose…"})
        with row.popover("Study design") as design:
            labels = {slug: label for slug, (label, _) in SAMPLING.items()}
            design.menu("How were the rows chosen?", at("sampling"), labels, also=kept)
            design.toggle("The rows are in the order of collection", at("in order"), recipe.design.in_order, also=kept)
            group = recipe.design.group or ""
            design.menu("Do rows come in groups (patient, class, site)?", at("group"), columns, value=group, also=kept)
        with row.popover("Weights and rows") as rows:
            _row_controls(rows, source, recipe)
    if dropped:
        notify(dict.fromkeys(dropped.values()))
        with controls.row("dropped") as row:
            row.button("Dismiss", state.forget(*map(at, dropped)))
    return recipe


def alternatives(row: controls.Row, source: Source, recipe: Recipe) -> None:
    """One click to each of an example's other models."""
    if not source.example:
        return
    offered = {other.formula: other.label for other in source.example.alternatives}
    offered.setdefault(source.example.formula, "Back to the first model")
    afresh = state.forget(recipe_place(source, "remedy"), recipe_place(source, "column"))
    for formula, label in offered.items():
        if formula != recipe.formula:
            row.button(label, afresh + new_formula(source, formula))
