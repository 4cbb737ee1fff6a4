"""From a pandas table to a `Sample`: choose the rows, tell numbers from factors, and say what was done."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from pandas.api import types

from lmassume.errors import InputError
from lmassume.formula.grammar import Node, r_name, r_number
from lmassume.formula.matrix import check_magnitude
from lmassume.formula.terms import Formula
from lmassume.formula.variables import Factor, name_rows
from lmassume.model.sample import Sample
from lmassume.stats.arrays import Array

_NUMBER_LIKE = r"\s*[-+−$€£]?\s*[\d.,' ]*\d[.,]?(?:[eE][-+]?\d+)?\s*[%€]?\s*"
_DATE_LIKE = r"\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}(?:[ T].*)?"
# Times, ranges, limits and mixed units. A few such values are likely to be meant as groups.
_NEARLY_NUMBER, _MOST_BANDS = r"\s*[<>≤≥~]?=?\s*[-+−$€£]?\s*\.?\d", 10


def _level_text(level: object) -> str:
    if isinstance(level, bool | np.bool_):
        return "TRUE" if level else "FALSE"
    return r_number(level) if isinstance(level, float) else str(level)


def _declared(values: pd.Series) -> Factor:
    return Factor(values.cat.codes.to_numpy(np.intp), tuple(map(_level_text, values.cat.categories)))


def _factor(values: pd.Series) -> Factor:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _declared(values).observed()
    codes, found = pd.factorize(values)
    texts = [_level_text(level) for level in found.tolist()]
    position = {level: place for place, level in enumerate(Factor.sorted_levels(set(texts)))}
    return Factor(np.array([position[text] for text in texts], dtype=np.intp)[codes], tuple(position))


def _refuse_disguised(name: str, factor: Factor, rows: Array) -> list[str]:
    """Text that is mostly numbers or dates would fit, as a factor, a model that nobody meant."""
    levels = pd.Series(factor.levels, dtype="str")
    dates, numbers = (levels.str.fullmatch(like).to_numpy(bool)[factor.codes] for like in (_DATE_LIKE, _NUMBER_LIKE))
    otherwise = f"To treat each value as a group, write factor({r_name(name)})."
    if dates.mean() > 0.5:
        raise InputError(f"{name} holds dates. Read the column as numbers, which gives days since 1970. {otherwise}")
    if numbers.mean() < 0.5:
        if levels.str.match(_NEARLY_NUMBER).to_numpy(bool)[factor.codes].mean() <= 0.5:
            return []
        what = f"{name} holds values such as “{factor.levels[-1][:30]}”, which are not plain numbers"
        if len(levels) > _MOST_BANDS:
            raise InputError(f"{what}. Turn them into numbers in one unit, such as minutes for a time. {otherwise}")
        return [f"{what}, so each is treated as a group."]
    stray = ~numbers if not numbers.all() else pd.to_numeric(levels, errors="coerce").isna().to_numpy()[factor.codes]
    if not stray.any():
        return [f"{name} holds numbers stored as text, so each value is treated as a group."]
    cell = factor.levels[factor.codes[stray][0]][:30]
    raise InputError(
        f"{name} is mostly numbers, but {name_rows(rows, stray)} cannot be read as one (“{cell}”). "
        f"Correct the cell or leave it empty. {otherwise}"
    )


def _variable(name: str, values: pd.Series, rows: Array) -> Array | Factor:
    kind = types.infer_dtype(values)
    if kind in {"floating", "integer", "mixed-integer-float", "decimal"}:
        numbers = values.to_numpy(dtype=float)
        if not np.isfinite(numbers).all():
            raise InputError(f"{name} is infinite in {name_rows(rows, ~np.isfinite(numbers))}.")
        check_magnitude(name, numbers)
        return numbers
    if kind in {"string", "boolean", "categorical"}:
        return _factor(values)
    if kind in {"complex", "timedelta", "timedelta64", "bytes"}:
        raise InputError(f"{name} holds {kind} values. Turn them into plain numbers or text.")
    return _factor(values.astype("str"))


def _outside_factor(nodes: Iterable[Node]) -> set[str]:
    """The columns that are not plainly meant as groups."""
    found = set()
    for node in nodes:
        is_grouping = node.kind == "call" and node.name in {"factor", "as.factor", "relevel"}
        if not (is_grouping or node.kind in {"==", "!=", "%in%"}):
            found |= {node.name} if node.kind == "name" else _outside_factor(node.parts)
    return found


def _with_gaps(name: str, values: pd.Series) -> Array | Factor:
    if isinstance(values.dtype, pd.CategoricalDtype):
        return _declared(values)
    present = values.notna().to_numpy()
    found = _variable(name, values[present], values.index[present].to_numpy())
    whole = np.full(len(values), -1 if isinstance(found, Factor) else np.nan)
    whole[present] = found.codes if isinstance(found, Factor) else found
    return Factor(whole, found.levels) if isinstance(found, Factor) else whole


def column_names(data: pd.DataFrame) -> list[str]:
    if not isinstance(data, pd.DataFrame):
        raise InputError(f"The data must be a pandas DataFrame, not {type(data).__name__}. read_table reads a file.")
    return [str(name) for name in data.columns]


def select(data: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    every = column_names(data)
    for name in names:
        if every.count(name) != 1:
            raise InputError(f"The data need exactly one column named “{name}”; they have {every.count(name)}.")
    return data.iloc[:, [every.index(name) for name in names]].set_axis(list(names), axis=1)


def complete_rows(table: pd.DataFrame) -> Array:
    return np.asarray(table.notna().to_numpy().all(1))


def to_sample(table: pd.DataFrame) -> Sample:
    """For a table without missing values."""
    rows = table.index.to_numpy()
    return Sample({str(name): _variable(str(name), values, rows) for name, values in table.items()}, rows)


def prepare(
    data: pd.DataFrame, formula: Formula, weights: str | None, cluster: str | None
) -> tuple[Sample, Array, list[str]]:
    """The sample, the positions of its rows in the data, and notes."""
    table = select(data, list(dict.fromkeys([*formula.columns, *filter(None, (weights, cluster))])))
    usable, rows, notes = complete_rows(table), data.index.to_numpy(), []
    if not usable.all():
        gaps = ", ".join(str(name) for name, values in table.items() if values.isna().any())
        notes.append(
            f"Dropped {(~usable).sum():,} of {len(rows):,} rows for a missing value in {gaps}: "
            f"{name_rows(rows, ~usable)}."
        )
    if weights:
        if not types.is_numeric_dtype(table[weights]):
            raise InputError(f"Weights must be numbers; {weights} holds text.")
        given = table[weights].to_numpy(dtype=float, na_value=np.nan)
        if (given < 0).any():
            raise InputError(f"Weights cannot be negative; {weights} is in {name_rows(rows, given < 0)}.")
        if (idle := usable & (given == 0)).any():
            usable = usable & ~idle
            notes.append(f"Dropped {name_rows(rows, idle)}, whose weight is zero.")
        table = table.assign(**{weights: given})
    if usable.sum() < 2:
        raise InputError(f"A fit needs at least two rows with every value present; there are {usable.sum()}.")
    sample = to_sample(table if usable.all() else table[usable])
    is_narrowed = not usable.all() or any(isinstance(each, pd.CategoricalDtype) for each in table.dtypes)
    if is_narrowed and any(node.kind != "name" for node in (formula.response, *formula.variables, *formula.offsets)):
        sample = replace(sample, undropped={str(name): _with_gaps(str(name), values) for name, values in table.items()})
    for name in sorted(_outside_factor([formula.response, *formula.variables])):
        if not isinstance(values := sample.variables[name], Factor):
            continue
        if not isinstance(dtype := table[name].dtype, pd.CategoricalDtype):
            notes += _refuse_disguised(name, values, sample.rows)
        elif dtype.ordered:
            notes.append(f"{name} is ordered. Each level is compared with the first; R would fit polynomial contrasts.")
    return sample, np.flatnonzero(usable), notes


def to_frame(sample: Sample) -> pd.DataFrame:
    columns = {
        name: pd.Categorical.from_codes(values.codes, pd.Index(values.levels)) if isinstance(values, Factor) else values
        for name, values in sample.variables.items()
    }
    return pd.DataFrame(columns, index=pd.Index(sample.rows, tupleize_cols=False))
