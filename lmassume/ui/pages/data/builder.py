"""The model's controls. They write its recipe to the tab's storage."""

from lmassume.diagnosis.findings import SAMPLING
from lmassume.model.families import FAMILIES
from lmassume.model.remedies import REMEDIES
from lmassume.ui import controls, state
from lmassume.ui.pages.data import recipe as recipes
from lmassume.ui.pages.data.recipe import Recipe
from lmassume.ui.pages.data.source import Source
from lmassume.ui.text import notify


def recipe_place(source: Source, *field: str) -> tuple[str, ...]:
    return "models", "recipes", source.name, *field


def pin_place(source: Source) -> tuple[str, ...]:
    return "models", "pins", source.name


def _for_new_formula(source: Source) -> state.Change:
    pickers = state.forget(recipe_place(source, "response"), recipe_place(source, "predictors"))
    return pickers + state.put(recipe_place(source, "columns"), recipes.columns_mark(source))


def keep_formula(source: Source, recipe: Recipe) -> state.Change:
    """Any choice adopts the first guess at a formula, which another upload might not repeat."""
    formula = state.put_once(recipe_place(source, "formula"), recipe.formula)
    return formula + state.put_once(recipe_place(source, "columns"), recipes.columns_mark(source))


def model_controls(source: Source) -> Recipe:
    def at(field: str) -> state.Place:
        return recipe_place(source, field)

    recipe, dropped = recipes.resolve(state.read(recipe_place(source), {}), source)
    formula, names = recipes.parsed(recipe.formula, source), {name: name for name in source.frame.columns}
    columns, kept = {"": "None"} | names, keep_formula(source, recipe)
    with controls.row(f"model {source.name}") as row:
        row.menu(
            "Response", at("response"), names, value=formula and formula.response.names()[0], default="", also=kept
        )
        row.checks("Predictors", at("predictors"), names, formula.predictors if formula else [], also=kept)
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
            design.menu("Weights", at("weights"), columns, also=kept)
            rows = kept + state.put(at("rows"), recipes.rows_mark(source))
            design.text(
                "Refit without these rows",
                at("left out"),
                recipe.left_out,
                attributes={"placeholder": "3, 17"},
                also=rows,
            )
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
    afresh = _for_new_formula(source) + state.forget(recipe_place(source, "remedy"), recipe_place(source, "column"))
    for formula, label in offered.items():
        if formula != recipe.formula:
            row.button(label, afresh + state.put(recipe_place(source, "formula"), formula), primary=True)
