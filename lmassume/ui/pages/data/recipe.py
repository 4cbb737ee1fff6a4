"""A student's model, as the tab's storage holds it, set against the table that is here now."""

import csv
import re
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from pandas.api.types import is_numeric_dtype

from lmassume.api.fitting import FittedModel, fit_quietly, remedy_quietly
from lmassume.diagnosis.subject import SAMPLING, StudyDesign
from lmassume.errors import InputError
from lmassume.formula.grammar import TESTS, variable
from lmassume.formula.terms import Formula, additive, parse
from lmassume.model.remedies import GROUPS, REMEDIES
from lmassume.ui.pages.data.source import Source

_ROLES = {"weights": "the weights", "group": "the groups", "column": "the remedy's column"}


@dataclass(frozen=True)
class Recipe:
    formula: str
    family: str
    weights: str
    left_out: str
    remedy: str
    column: str
    design: StudyDesign

    def rows_left_out(self, source: Source) -> list[object]:
        if not self.left_out.strip():
            return []
        index = source.frame.index
        labels = dict(zip(index.astype(str), index.tolist(), strict=True))
        typed = next(csv.reader([" ".join(self.left_out.splitlines())], skipinitialspace=True))
        if is_numeric_dtype(index):
            typed = re.split(r"[\s,;]+", self.left_out)
        wanted = [text.strip() for text in typed if text.strip()]
        if unknown := [text for text in wanted if text not in labels]:
            raise InputError(
                f"There is no row “{unknown[0][:40]}” to leave out. Put commas between rows; they run from "
                f"{index[0]} to {index[-1]}. {source.labelling}"
            )
        return [labels[text] for text in dict.fromkeys(wanted)]

    def plain_fit(self, source: Source) -> FittedModel:
        frame, rows = source.frame, self.rows_left_out(source)
        return fit_quietly(self.formula, frame.drop(index=rows) if rows else frame, self.weights or None, self.family)

    def remedied(self, plain: FittedModel) -> FittedModel:
        if not self.remedy:
            return plain
        usual = self.design.group if REMEDIES[self.remedy].asks_for == GROUPS else None
        return remedy_quietly(plain, self.remedy, self.column or usual)


def columns_mark(source: Source) -> str:
    """Tells a formula with a typing error from one that was written for other columns."""
    return f"{zlib.crc32(repr(list(source.frame)).encode()):x}"


def rows_as_text(rows: Iterable[object]) -> str:
    texts = map(str, rows)
    return ", ".join('"{}"'.format(text.replace('"', '""')) if re.search('[,"]', text) else text for text in texts)


def row_marks(source: Source, rows: Iterable[object]) -> dict[str, str]:
    """By label, a short checksum of each of the row's first cells, which gives little of the data away."""

    def mark(cell: object) -> str:
        text = f"{cell:g}" if isinstance(cell, int | float) else str(cell)
        return f"{zlib.crc32(text.encode()) % 4096:x}"

    cells = source.frame.iloc[:, :12].loc[list(rows)].astype(object)
    return {str(label): " ".join(map(mark, own)) for label, own in zip(cells.index, cells.to_numpy(), strict=True)}


def _are_the_same_rows(marks: object, source: Source) -> bool:
    """A corrected cell leaves most of a row as it was; another table, or a new order, does not."""
    if not isinstance(marks, dict):
        return marks is None
    now = row_marks(source, source.frame.index[source.frame.index.astype(str).isin(list(marks))])
    pairs = [(set(str(mark).split()), set(now.get(label, "").split())) for label, mark in marks.items()]
    return all(2 * len(before & after) > len(before) for before, after in pairs)


def parsed(text: str, source: Source) -> Formula | None:
    with suppress(InputError):
        return parse(text, list(source.frame.columns))
    return None


def named_in(text: str, source: Source) -> tuple[str, list[str]]:
    """The response and the predictors. In a formula with a typing error, the columns that can still be made out."""
    if formula := parsed(text, source):
        return formula.response.names()[0], formula.predictors
    left, right = (
        [word.strip("`") for word in re.findall(r"`[^`]*`|[\w.]+", side) if word.strip("`") in source.frame]
        for side in text.partition("~")[::2]
    )
    return next(iter(left), ""), list(dict.fromkeys(right))


def _first_formula(source: Source) -> str:
    if source.example:
        return source.example.formula
    frame = source.frame
    numeric = [name for name in frame.columns if is_numeric_dtype(frame[name]) and name != frame.index.name]
    numeric = numeric or list(frame.columns)
    response = next((name for name in numeric if name.casefold() == "y"), numeric[-1])
    predictor = next((name for name in [*numeric[::-1], *frame.columns] if name != response), None)
    return f"{variable(response).text} ~ {variable(predictor).text if predictor else 1}"


def _as_picked(text: str, picked: Mapping[str, Any], source: Source) -> str:
    """The pickers act on the typed formula. A term such as log(x) survives as long as its columns stay chosen."""
    names, (response, predictors) = list(source.frame), named_in(text, source)
    formula = parsed(text, source) or (
        additive(response, *predictors) if response else parsed(_first_formula(source), source)
    )
    if not formula or not picked.keys() & {"response", "predictors"}:
        return text
    if picked.get("response") in names and picked["response"] != formula.response.names()[0]:
        formula = replace(formula, response=variable(picked["response"]))
    wanted = picked["predictors"] if isinstance(picked.get("predictors"), list) else formula.predictors
    chosen = [name for name in wanted if name in names and name not in formula.response.names()]
    terms = [term for term in formula.terms if {name for node in term for name in node.names()} <= set(chosen)]
    formula = replace(formula, terms=tuple(terms))
    for name in chosen:
        if name not in formula.predictors:
            formula = formula.plus(variable(name))
    return str(formula)


def families_for(formula: Formula | None, source: Source) -> list[str]:
    """Those that suit its response, the likeliest first."""
    response = formula and formula.response
    if formula and formula.family:
        return [formula.family]
    if response and response.kind in TESTS:
        return ["binomial", "gaussian"]
    if response and response.kind == "call" and response.name in {"cbind", "factor", "as.factor", "relevel"}:
        return ["binomial"]
    if not response or response.kind != "name" or (values := source.frame[response.name]).nunique() != 2:
        return ["gaussian"]
    return (
        ["gaussian"]
        if is_numeric_dtype(values) and not values.dropna().isin([0, 1]).all()
        else ["binomial", "gaussian"]
    )


def resolve(stored: Mapping[str, Any], source: Source) -> tuple[Recipe, dict[str, str]]:
    """The recipe, and a note for each stored field that no longer applies and was left out of it."""
    example, names, dropped = source.example, list(source.frame), {}
    fields = {"formula": _first_formula(source), "group": (example and example.group) or ""}
    fields |= {"in order": "1" if example and example.in_collection_order else ""}
    fields |= {key: value for key, value in stored.items() if isinstance(value, str)}

    def drop(key: str, note: str) -> None:
        dropped[key], fields[key] = note, ""

    if fields.get("columns", columns_mark(source)) != columns_mark(source) and not parsed(fields["formula"], source):
        drop("formula", f"Your formula, {fields['formula']}, does not fit this table's columns, so it was dropped.")
    picked = stored["predictors"] if isinstance(stored.get("predictors"), list) else []
    if gone := [str(name) for name in (fields.get("response"), *picked) if name and name not in names]:
        dropped["predictors"] = dropped["response"] = f"This table has no column {', '.join(gone)}, so it was dropped."
    for key, role in _ROLES.items():
        if fields.get(key) and fields[key] not in names:
            drop(key, f"This table has no column {fields[key]} for {role}, so that choice was dropped.")
    if fields.get("left out", "").strip() and not _are_the_same_rows(stored.get("rows"), source):
        drop("left out", f"Rows {fields['left out']} were left out of a table with other rows. Here every row is used.")
    formula = _as_picked(_first_formula(source) if "formula" in dropped else fields["formula"], stored, source)
    families, remedy = families_for(parsed(formula, source), source), fields.get("remedy", "")
    sampling = fields.get("sampling", "")
    return Recipe(
        formula,
        fields["family"] if fields.get("family") in families else families[0],
        fields.get("weights", ""),
        fields.get("left out", ""),
        remedy if remedy in REMEDIES else "",
        fields.get("column", ""),
        StudyDesign(
            sampling if sampling in SAMPLING else "unknown", fields["in order"] == "1", fields["group"] or None
        ),
    ), dropped
