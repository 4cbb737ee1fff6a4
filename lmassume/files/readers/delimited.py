"""Text files and pasted cells to a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import charset_normalizer

from lmassume.errors import InputError
from lmassume.files.readers.grid import Grid, and_more, gather, plain_text
from lmassume.files.readers.limits import MARGIN, MAX_LINES, at_most
from lmassume.files.readers.numbers import NUMBER_LIKE
from lmassume.files.readers.options import SEPARATORS

_SAMPLE_CHARACTERS = 100_000


def text_grid(data: bytes, separator: str | None) -> Grid:
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None or re.search(r"\A%PDF|[\x01-\x08\x10-\x19]", str(match)[:_SAMPLE_CHARACTERS]):
        raise InputError("This file is not readable text or a workbook. Save the table as “CSV UTF-8” or as .xlsx.")
    text = plain_text(str(match))
    notes = []
    if declared := re.match(r"sep=([\t;|,])(?=[\r\n])", text):
        separator, text = separator or declared[1], text[declared.end() :]
        notes.append("Skipped line 1, which only names the separator.")
    separator = separator or _likeliest_separator(text[:_SAMPLE_CHARACTERS])
    # A strict reader catches a lost quotation mark, but would also refuse mere padding after one.
    if separator != " ":
        text = re.sub(rf'" +(?=[{separator or ","}\r\n]|\Z)', '"', text)
    joined: list[int] = []
    cells, widths = gather(_rows(text, separator or "\0", joined))
    if joined:
        notes.append(
            f"A cell in quotation marks on line {joined[0]}{and_more(len(joined))} runs on to the next line. "
            "If those lines are separate rows, remove the quotation marks."
        )
    return Grid(cells, widths, tuple(notes), separator=separator, has_tall_rows=bool(joined))


def _rows(text: str, separator: str, joined: list[int]) -> Iterator[tuple[int, list[str]]]:
    """Each row with its first line. Rows of several lines are listed in `joined`."""
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for row in reader:
            yield line, row
            if reader.line_num > line:
                joined.append(line)
            line = reader.line_num + 1
            at_most(reader.line_num, MAX_LINES, "lines")
    except csv.Error as error:
        raise InputError(
            f'Line {line} has a quotation mark (") that does not close at the end of its cell, or a cell too long '
            "to read. Remove the mark, or save the file again from your spreadsheet."
        ) from error


def _likeliest_separator(sample: str) -> str | None:
    """None for a single column."""
    lines = list(islice(filter(str.strip, sample.splitlines()), MARGIN))
    scores = {separator: _score(lines, separator) for separator in SEPARATORS}
    spaces = scores.pop(" ")
    return max(scores, key=scores.__getitem__) if any(scores.values()) else " " if spaces > 1 else None


def _score(lines: list[str], separator: str) -> float:
    """The right separator cuts the lines evenly and leaves numbers whole."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in lines]
    split = [row for row in rows if len(row) > 1]
    lower = rows[len(rows) // 2 :]
    if not split or 2 * sum(len(row) > 1 for row in lower) < len(lower):
        return 0
    if separator in ", " and len(rows[0]) == 1 and all(re.fullmatch(NUMBER_LIKE, line) for line in lines[1:]):
        return 0  # one name above numbers such as 12,5
    cells = [cell.strip() for row in split for cell in row]
    evenness = max(Counter(map(len, split)).values()) / len(rows)
    return evenness + sum(bool(re.fullmatch(NUMBER_LIKE, cell)) for cell in cells) / len(cells)
