"""The model's controls. The formula is the one truth: the column pickers rewrite it, and follow it."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import streamlit as st
from pandas.api.types import is_numeric_dtype

from lmassume.api.fitting import FittedModel, fit_quietly, remedy_quietly
from lmassume.diagnosis.findings import SAMPLING, StudyDesign
from lmassume.errors import InputError
from lmassume.formula.grammar import variable
from lmassume.formula.terms import Formula, parse
from lmassume.model.remedies import GROUPS, REMEDIES
from lmassume.ui import choices
from lmassume.ui.data.source import Source

_FAMILIES = {"binomial": "Logistic", "gaussian": "Linear"}


@dataclass(frozen=True)
class Request:
    formula: str
    family: str
    weights: str | None
    left_out: str
    remedy: str
    column: str | None
    design: StudyDesign

    def plain_fit(self, source: Source) -> FittedModel:
        frame = source.frame
        if not re.fullmatch(r"[\s,;]*(?:[0-9]{1,9}(?:[\s,;]+|$))*", self.left_out):
            raise InputError("Give the rows to leave out as numbers with commas between, such as 3, 17.")
        rows = [int(row) for row in re.findall("[0-9]+", self.left_out)]
        if unknown := [row for row in rows if row not in frame.index]:
            raise InputError(f"There is no row {unknown[0]} to leave out; the rows run from 1 to {len(frame):,}.")
        return fit_quietly(self.formula, frame.drop(index=rows) if rows else frame, self.weights, self.family)

    def remedied(self, plain: FittedModel) -> FittedModel:
        return remedy_quietly(plain, self.remedy, self.column) if self.remedy else plain


def _parsed(source: Source) -> Formula | None:
    with suppress(InputError):
        return parse(st.session_state["formula"], list(source.frame.columns))
    return None


def _start_afresh(source: Source) -> None:
    frame, example = source.frame, source.example
    numeric = [name for name in frame.columns if is_numeric_dtype(frame[name])] or list(frame.columns)
    response = next((name for name in numeric if name.casefold() == "y"), numeric[-1])
    predictor = next((name for name in [*numeric[::-1], *frame.columns] if name != response), None)
    guess = f"{variable(response).text} ~ {variable(predictor).text if predictor else 1}"
    st.session_state.update(
        {
            "modelled": source.identity,
            "formula": example.formula if example else guess,
            "in order": bool(example and example.in_collection_order),
            "group": example and example.group,
            **dict.fromkeys(["weights", "pinned", "remedy column"]),
            **{"left out": "", "data remedy": "", "sampling": "unknown", "family": "binomial"},
        }
    )


def _rewrite_from_pickers(source: Source) -> None:
    """Terms that the pickers cannot express, such as log(x), survive as long as their columns stay chosen."""
    if (response := st.session_state["response"]) is None:
        return
    chosen = [name for name in st.session_state["predictors"] if name != response]
    formula = _parsed(source) or Formula(variable(response), ())
    if formula.response.names()[0] != response:
        formula = replace(formula, response=variable(response))
    terms = [term for term in formula.terms if {name for node in term for name in node.names()} <= set(chosen)]
    formula = replace(formula, terms=tuple(terms))
    for name in chosen:
        if name not in formula.predictors:
            formula = formula.plus(variable(name))
    st.session_state["formula"] = str(formula)


def _family(source: Source, formula: Formula | None) -> str:
    response = formula and formula.response
    if response and response.kind == "call" and response.name == "cbind":
        return "binomial"
    if not response or response.kind != "name" or source.frame[response.name].nunique() != 2:
        return "gaussian"
    values = source.frame[response.name]
    if is_numeric_dtype(values) and not values.dropna().isin([0, 1]).all():
        return "gaussian"
    family: str = choices.menu("Kind of model", _FAMILIES, "family", width=130, help="The response has two values.")
    return family


def _remedy(columns: dict[str | None, str]) -> tuple[str, str | None]:
    labels = {"": "None"} | {slug: remedy.label for slug, remedy in REMEDIES.items() if not remedy.redesign}
    slug = choices.menu("Remedy", labels, "data remedy", width=220, persist_state="session")
    if slug and (label := REMEDIES[slug].asks_for):
        return slug, choices.menu(
            label, columns | {None: "Choose…"}, "remedy column", width=160, persist_state="session"
        )
    return slug, None


def model_controls(source: Source) -> Request:
    if st.session_state.get("modelled") != source.identity:
        _start_afresh(source)
    names = list(source.frame.columns)
    columns: dict[str | None, str] = {None: "None", **{name: name for name in names}}
    formula = _parsed(source)
    st.session_state["response"] = formula and formula.response.names()[0]
    st.session_state["predictors"] = formula.predictors if formula else []
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "Response", names, None, key="response", on_change=_rewrite_from_pickers, args=(source,), width=170
        )
        st.multiselect(
            "Predictors", names, key="predictors", wrap=True, on_change=_rewrite_from_pickers, args=(source,)
        )
        text = st.text_input(
            "Formula", key="formula", persist_state="session", help="As in R, such as `log(y) ~ x * group + I(x^2)`."
        )
        family = _family(source, formula)
        remedy, column = _remedy(columns)
        with st.popover("Study design"):
            labels = {slug: label for slug, (label, _) in SAMPLING.items()}
            sampling = choices.menu("How were the rows chosen?", labels, "sampling", persist_state="session")
            in_order = st.checkbox("The rows are in the order of collection", key="in order", persist_state="session")
            group = choices.menu(
                "Do rows come in groups (patient, class, site)?", columns, "group", persist_state="session"
            )
            weights = choices.menu("Weights", columns, "weights", persist_state="session")
            left_out = st.text_input(
                "Refit without these rows", key="left out", placeholder="3, 17", max_chars=500, persist_state="session"
            )
    if remedy and REMEDIES[remedy].asks_for == GROUPS:
        column = column or group
    return Request(text, family, weights, left_out, remedy, column, StudyDesign(sampling, in_order, group))


def alternatives(source: Source, request: Request) -> None:
    """One click to each of an example's other models."""
    if not source.example:
        return
    offered = {other.formula: other.label for other in source.example.alternatives}
    offered.setdefault(source.example.formula, "Back to the first model")
    for formula, label in offered.items():
        if formula != request.formula:
            st.button(
                label, on_click=st.session_state.update, args=({"formula": formula, "data remedy": ""},), type="primary"
            )
