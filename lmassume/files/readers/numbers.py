"""How numbers are spelled, and which decimal mark a column uses."""

import re
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pandas as pd

from lmassume.errors import InputError
from lmassume.files.readers.grid import quoted

NUMBER_LIKE = r"[-+−$€£¥]{0,2} ?[.,]?[0-9][0-9.,'’ ]*(?:[eE][-+]?[0-9]+)?[%$€£¥]?"
NO_VALUE = ("", "NA")
# These mean nothing among words either.
MARKS = (".", "..", "...", "*", "?", "#NULL!", "<NA>")
OTHER_NO_VALUE = (
    *MARKS,
    "N/A",
    "n/a",
    "na",
    "NaN",
    "nan",
    "NULL",
    "null",
    "#N/A",
    "#DIV/0!",
    "#NUM!",
    "#VALUE!",
    "#REF!",
)
# A number, and then a unit such as "kg", "°C" or "m/s2".
_WITH_UNIT = r"[-+−]?[.,]?[0-9][0-9.,' ]*?\s*((?![eE][-+0-9])(?:[^\W\d_]|°)[^\s0-9,]{0,11}[23]?)"
_Cells = TypeVar("_Cells", pd.Series, pd.Index)
_THOUSANDS = {".": "[, '’]", ",": "[. '’]"}


def _pattern(decimal: str) -> str:
    whole = f"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:{_THOUSANDS[decimal]}[0-9]{{3}})+)"
    return f"[-+−]?(?:{whole}(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


def _without(cells: _Cells, unit: str) -> _Cells:
    """A cell that lacks the unit is emptied, and so is no number."""
    return cells.str.removesuffix(unit).str.rstrip().where(cells.str.endswith(unit), "")


@dataclass(frozen=True)
class Spelling:
    """Which of a column's cells are numbers, under each decimal mark."""

    cells: pd.Series  # those with a value, without the symbol
    symbol: str  # a currency sign, percent sign or unit that they all carry
    stored: pd.Series
    valid: dict[str, pd.Series]
    decimal: str | None  # if the column's own cells settle it

    @classmethod
    def of(cls, column: pd.Series, stored: pd.Series | None) -> "Spelling":
        codes, uniques = column.factorize()  # values repeat, and each needs matching only once
        distinct = pd.Index(uniques)
        present = ~distinct.isin(NO_VALUE + OTHER_NO_VALUE)[codes]
        cells = column if present.all() else column[present]
        symbol = next((sign for sign in "$€£¥%" if len(cells) and sign in cells.iloc[0]), "")
        unit = re.fullmatch(_WITH_UNIT, cells.iloc[0]) if len(cells) else None
        # Labels such as 3A and 2XL look the same.
        unit = None if unit and re.search(r"[0-9][A-Z]+$", unit[0]) else unit
        if symbol and cells.str.fullmatch(f"[-+−]?[{symbol}][^{symbol}]+|[^{symbol}]+[{symbol}]").all():
            cells = cells.str.replace(f" ?[{symbol}] ?", "", regex=True)
            distinct = distinct.str.replace(f" ?[{symbol}] ?", "", regex=True)
        elif unit and (bare := _without(cells, unit[1])).str.fullmatch(NUMBER_LIKE).all():
            cells, symbol, distinct = bare, unit[1], _without(distinct, unit[1])
        else:
            symbol = ""
        stored = pd.Series(False, cells.index) if stored is None else stored[cells.index]
        valid = {mark: stored | distinct.str.fullmatch(_pattern(mark))[codes[present]] for mark in _THOUSANDS}
        points, commas = int(valid["."].sum()), int(valid[","].sum())
        settled = 2 * max(points, commas) >= len(cells) and not valid["."].equals(valid[","])
        return cls(cells, symbol, stored, valid, ("." if points >= commas else ",") if settled else None)

    def settle(self, name: str, elsewhere: str | None, separator: str | None) -> tuple[str, list[str]]:
        """The decimal mark, from this column, or else the others, or else the custom of such a file."""
        if decimal := self.decimal or elsewhere:
            return decimal, []
        numbers = self.cells[self.valid["."] & ~self.stored]
        doubtful = numbers[numbers.str.contains("," if separator == "," else "[.,]")]
        if doubtful.empty or 2 * self.valid["."].sum() < len(self.cells):
            return ".", []
        commas = doubtful[doubtful.str.contains(",")]
        line, cell = next((commas if len(commas) else doubtful).items())
        doubt = (
            f"{quoted(cell)} on line {line} of column {quoted(name)} could mean {cell.replace(',', '.')} "
            f"or {cell.replace(',', '').replace('.', '')}"
        )
        if len(commas) or separator == ";":
            raise InputError(f"{doubt}, and nothing else in the file says which. Set the decimal mark: point or comma.")
        return ".", [
            f"{doubt}. Read the point as a decimal mark; if it marks thousands, set the decimal mark to comma."
        ]

    def parse(self, decimal: str) -> tuple[pd.Series, pd.Series]:
        """The finite numbers, and those cells in which a mark was taken for thousands."""
        text = self.cells[self.valid[decimal]]
        grouped = text.iloc[:0]
        if text.str.contains("[,+− '’]" if decimal == "." else "[^-0-9]").any():
            stored = self.stored[self.valid[decimal]]
            bare = text.str.replace(_THOUSANDS[decimal], "", regex=True)
            grouped = text[bare.ne(text) & ~stored]
            text = text.where(stored, bare.str.replace(",", ".").str.replace("−", "-").str.lstrip("+"))
        whole = "." not in "".join(text.iloc[:5]) and text.str.fullmatch("-?[0-9]{1,18}").all()
        # Arrow's cast rounds correctly, which pandas.to_numeric does not.
        numbers = text.astype("int64[pyarrow]" if whole else "float64[pyarrow]").astype("int64" if whole else "float64")
        return numbers[np.isfinite(numbers)], grouped
