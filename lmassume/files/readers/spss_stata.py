"""SPSS and Stata files, through pyreadstat."""

import io
import re
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from lmassume.files.readers.grid import and_more, quoted
from lmassume.files.readers.limits import (
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_SHEET_CELLS,
    MAX_UNPACKED_BYTES,
    at_most,
    check_unpacked,
)
from lmassume.files.readers.stored import DAY, Stored, Variable, assemble, check_table, declared_missing, iso_dates

_SPSS_EPOCH = -141_428 * DAY  # 14 October 1582
_STATA_EPOCH = -3_653 * DAY  # 1 January 1960
_SPSS_VARIABLE = re.compile(rb"\x02\0\0\0[^\xff]\0\0\0[\0\1]\0\0\0")  # in either byte order


def read_spss(data: bytes) -> Stored:
    # Listing the columns takes pyreadstat quadratic time. Other records can look like a variable's, hence the slack.
    at_most(sum(1 for _ in _SPSS_VARIABLE.finditer(data)) // 4, MAX_COLUMNS, "columns")
    if data.startswith(b"$FL3"):
        check_unpacked(_zsav_size(data), "The file")
    frame, about = _read(pyreadstat.read_sav, data)

    def variable(name: str) -> Variable:
        values, style = _typed(frame[name], about), about.original_variable_types[name] or ""
        missing = [(span["lo"], span["hi"]) for span in about.missing_ranges.get(name, ())]
        if re.match("[AEJS]?DATE|YMDHMS|QYR|MOYR|WKYR", style) and values.dtype != "str":
            codes = {code for span in missing for code in values[values.between(*span)]}
            dates = iso_dates(pd.Series(sorted(codes), dtype=float) + _SPSS_EPOCH).dropna()
            return Variable(name, iso_dates(values + _SPSS_EPOCH), missing=[(date, date) for date in dates])
        notes = ["holds times, which are read as seconds."] if re.match("[DM]?TIME", style) else []
        return Variable(name, values, about.variable_value_labels.get(name, {}), missing, notes)

    return assemble(map(variable, frame))


def read_stata(data: bytes) -> Stored:
    if header := re.search(rb"<byteorder>(LSF|MSF)</byteorder><K>(.{2,4}?)</K>", data[:100], re.DOTALL):
        columns = int.from_bytes(header[2], "little" if header[1] == b"LSF" else "big")
    else:
        columns = int.from_bytes(data[4:6], "little" if data[1] == 2 else "big")
    at_most(columns, MAX_COLUMNS, "columns")
    # A strL is stored once, however many cells use it, and pyreadstat copies it into each.
    long_texts = re.findall(rb"[^\0]{64,}", data.partition(b"<strls>")[2])
    frame, about = _read(pyreadstat.read_dta, data, max(map(len, long_texts), default=64))

    def variable(name: str) -> Variable:
        values, notes = frame[name], []
        if tags := about.missing_user_values.get(name):
            tagged = values.isin(tags)
            notes.append(declared_missing(int(tagged.sum()), quoted(f".{min(tags)}") + and_more(len(tags))))
            values = values.mask(tagged)
        values = _typed(values, about)
        unit = re.match("%-?(?:t([cCdwmqh])|d)", about.original_variable_types[name] or "")
        if unit and values.dtype != "str":
            return Variable(name, iso_dates(_stata_seconds(values, unit[1] or "d")), notes=notes)
        return Variable(name, values, about.variable_value_labels.get(name, {}), notes=notes)

    return assemble(map(variable, frame))


def _read(reader: Callable[..., Any], data: bytes, longest_text: int = 8) -> tuple[Any, Any]:
    _, about = reader(io.BytesIO(data), metadataonly=True)
    columns = len(about.column_names)
    row_bytes = sum(width or longest_text for width in about.variable_storage_width.values())

    def check(rows: int) -> None:
        check_table(rows, columns)
        check_unpacked(rows * row_bytes, "The table, with each text column as wide as its longest text,")

    check(about.number_rows or 0)
    # A file need not say how many rows it has, so stop at the first that is too many.
    most = min(MAX_ROWS, MAX_SHEET_CELLS // columns, MAX_UNPACKED_BYTES // row_bytes)
    frame, about = reader(io.BytesIO(data), row_limit=most + 1, user_missing=True, disable_datetime_conversion=True)
    check(len(frame))
    return frame, about


def _typed(values: pd.Series, about: Any) -> pd.Series:
    return values.astype("str") if about.readstat_variable_types[values.name] == "string" else values.astype(float)


def _zsav_size(data: bytes) -> int:
    """The sum of the sizes that the blocks declare, each of which ReadStat allocates on trust."""
    order, size = "<" if data[64] else ">", 0
    for end_of_dictionary in re.finditer(re.escape(struct.pack(f"{order}ii", 999, 0)), data):
        own_place, trailer, length = struct.unpack_from(f"{order}3Q", data, end_of_dictionary.end())
        if own_place == end_of_dictionary.end():
            blocks = np.frombuffer(data, f"{order}u4", length // 4, trailer).reshape(-1, 6)[1:]
            size += int(blocks[:, 4].sum(dtype="int64"))
    return size


def _stata_seconds(values: pd.Series, unit: str) -> pd.Series:
    """Weeks, months, quarters and half-years become their first day. The leap seconds of %tC are not taken out."""
    if unit in "cCd":
        return values * (DAY if unit == "d" else 0.001) + _STATA_EPOCH
    periods = values[values.abs() < 1e6].astype("int64")
    months = periods // 52 * 12 if unit == "w" else periods * {"m": 1, "q": 3, "h": 6}[unit]
    starts = (months.to_numpy() - 120).astype("datetime64[M]").astype("datetime64[s]").astype("int64")
    seconds = pd.Series(starts, periods.index) + (periods % 52 * 7 * DAY if unit == "w" else 0)
    return seconds.astype(float).reindex(values.index)
