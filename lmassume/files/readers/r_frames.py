"""The data frames among R's objects.

rdata's converter is not used: it converts every object in a file, fails with any of them, and leaves dates as numbers.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from rdata.parser import CharFlags, RObject, RObjectType

from lmassume.errors import InputError
from lmassume.files.readers.grid import quoted
from lmassume.files.readers.r_objects import SAVE_ALONE, parse_r
from lmassume.files.readers.stored import DAY, Stored, Variable, assemble, check_table, iso_dates

_ATOMIC = (RObjectType.LGL, RObjectType.INT, RObjectType.REAL, RObjectType.STR)


def frame_names(data: bytes) -> tuple[str, ...]:
    file = _File(data)
    return tuple(file.frames) if file.has_names else ()


def read_r(data: bytes, wanted: str | None) -> Stored:
    file = _File(data)
    if not file.frames:
        raise InputError(f"This R file holds no data frame. Make one with as.data.frame(). {SAVE_ALONE}")
    if not file.has_names:
        return file.table("")
    names = tuple(file.frames)
    listing = ", ".join(map(quoted, names[:20]))
    if wanted is not None and wanted not in names:
        raise InputError(f"The file has no data frame called {quoted(wanted)}. Choose from {listing}.")
    name = wanted or next((name for name in names if file.frames[name].value), names[0])
    stored = file.table(name)
    if wanted is None and len(names) > 1:
        note = f"Read only the data frame {quoted(name)}, out of {listing}. Choose it as the sheet to read another."
        stored = replace(stored, notes=(note, *stored.notes))
    return replace(stored, name=name, names=names)


class _File:
    def __init__(self, data: bytes) -> None:
        parsed, self.has_names = parse_r(data)
        self._native = parsed.extra.encoding or "utf-8"
        objects = dict(self._pairs(parsed.object)) if self.has_names else {"": parsed.object}
        self.frames = {
            name: item
            for name, item in objects.items()
            if item.info.type is RObjectType.VEC and "data.frame" in self._attribute(item, "class")
        }

    def table(self, name: str) -> Stored:
        item = self.frames[name]
        row_names = self._attribute(item, "row.names")
        # Rows that are only numbered are stored as c(NA, -n).
        is_numbered = len(row_names) == 2 and pd.isna(row_names[0]) and isinstance(row_names[1], float)
        rows = abs(int(row_names[1])) if is_numbered else len(row_names)
        check_table(rows, len(item.value))
        names = self._attribute(item, "names") or [""] * len(item.value)
        columns, skipped = [], []
        for title, column in zip(names, item.value, strict=True):
            if column.info.type in _ATOMIC and len(column.value) == rows:
                columns.append((title or "", column))
            else:
                skipped.append(f"Skipped column {quoted(title)}, which is not one number or text for each row.")
        stored = assemble(self._variable(title, column) for title, column in columns)
        if not is_numbered and row_names != list(range(1, rows + 1)):
            stored.frame.index = pd.Index(row_names, dtype="int64" if isinstance(row_names[0], float) else "str")
        return replace(stored, notes=(*skipped, *stored.notes))

    def _variable(self, name: str, column: RObject) -> Variable:
        classes, values = self._attribute(column, "class"), self._values(column)
        if "factor" in classes:
            levels = self._attribute(column, "levels")
            labels = {code: level for code, level in enumerate(levels, start=1) if level and level.strip()}
            return Variable(name, values.where(values.isin(labels)), labels)
        if "Date" in classes:
            return Variable(name, iso_dates(values // 1 * DAY))
        if "POSIXct" in classes:
            if zone := next(iter(self._attribute(column, "tzone")), None):
                with suppress(KeyError, ValueError):
                    return Variable(name, iso_dates(values, zone))
            return Variable(name, iso_dates(values), notes=["names no known time zone, so its times are in UTC."])
        if "integer64" in classes:  # bit64 keeps integers in the bits of doubles
            whole = pd.Series(column.value.view("int64"))
            return Variable(name, whole.mask(whole == np.iinfo("int64").min))
        if column.info.type is RObjectType.LGL:
            words = values.map({0: "FALSE", 1: "TRUE"}).astype("str")
            return Variable(name, words if values.hasnans else values.astype(bool))
        # What haven keeps of an SPSS or Stata file.
        missing = [(code, code) for code in self._attribute(column, "na_values")]
        missing += [(span[0], span[1])] if (span := self._attribute(column, "na_range")) else []
        coded = dict(self._pairs(column.attributes)).get("labels")
        words_by_code = zip(self._values(coded), self._attribute(coded, "names"), strict=False) if coded else ()
        return Variable(name, values, {code: word or "" for code, word in words_by_code}, missing)

    def _values(self, vector: RObject) -> pd.Series:
        if vector.info.type is RObjectType.STR:
            return pd.Series([self._text(item) for item in vector.value], dtype="str")
        numbers = np.ma.filled(vector.value.astype(float), np.nan)
        return pd.Series(np.where(np.isnan(numbers), np.nan, numbers))  # NA is a signalling NaN, which NumPy warns of

    def _attribute(self, item: RObject, name: str) -> list[Any]:
        found = dict(self._pairs(item.attributes)).get(name)
        if found is None or found.info.type not in _ATOMIC:
            return []
        if found.info.type is RObjectType.STR:
            return [self._text(text) for text in found.value]
        return self._values(found).tolist()

    def _pairs(self, pairs: RObject | None) -> Iterator[tuple[str, RObject]]:
        while pairs is not None and pairs.info.type is RObjectType.LIST and pairs.tag is not None:
            symbol = pairs.tag.referenced_object or pairs.tag
            item, pairs = pairs.value
            yield self._text(symbol.value) or "", item

    def _text(self, item: RObject) -> str | None:
        raw: bytes | None = item.value
        if raw is None:
            return None
        if not item.info.gp & CharFlags.LATIN1.value:
            for encoding in ("utf-8", self._native):
                with suppress(UnicodeError, LookupError):
                    return raw.decode(encoding)
        return raw.decode("cp1252", errors="replace")  # as R reads latin1
