"""Text files and pasted cells to a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from lmassume.errors import InputError
from lmassume.files.readers.grid import Grid, and_more, gather, plain_text
from lmassume.files.readers.limits import MARGIN, MAX_LINES, at_most
from lmassume.files.readers.numbers import NUMBER_LIKE
from lmassume.files.readers.options import SEPARATORS

_SAMPLE_CHARACTERS = 100_000
_WIDE_GAP = r"[ \t]{2,}|\t"


def text_grid(data: bytes, separator: str | None) -> Grid:
    from bs4 import UnicodeDammit  # A clean file needs none of this module's work, nor this import's time.

    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if re.search(r"\A%PDF|[\x01-\x08\x10-\x19]", text[:_SAMPLE_CHARACTERS]):
        raise InputError("This file is not readable text or a workbook. Save the table as “CSV UTF-8” or as .xlsx.")
    text = plain_text(text)
    notes = []
    if declared := re.match(r"sep=([\t;|,])(?=[\r\n])", text):
        separator, text = separator or declared[1], text[declared.end() :]
        notes.append("Skipped line 1, which only names the separator.")
    separator = separator or _likeliest_separator(text[:_SAMPLE_CHARACTERS])
    # A strict reader catches a lost quotation mark, but would also refuse mere padding after one.
    if separator == " " and _has_wide_gaps(text[:_SAMPLE_CHARACTERS]):
        text, separator = re.sub(r"(?m)^[ \t]+", "", text), "\t"
        text = re.sub(_WIDE_GAP, "\t", text)
    text = _spaced(text) if separator == " " else re.sub(rf'" +(?=[{separator or ","}\r\n]|\Z)', '"', text)
    joined: list[int] = []
    cells, widths = gather(_rows(text, separator or "\0", joined))
    if joined:
        notes.append(
            f"A cell in quotation marks on line {joined[0]}{and_more(len(joined))} runs on to the next line. "
            "If those lines are separate rows, remove the quotation marks."
        )
    return Grid(cells, widths, tuple(notes), separator=separator, has_tall_rows=bool(joined))


def _has_wide_gaps(sample: str) -> bool:
    """Whether wider gaps cut every line alike, and a single space only joins words, as in "Ann Lee  25"."""
    rows = [re.split(_WIDE_GAP, line.strip()) for line in islice(filter(str.strip, sample.splitlines()), MARGIN)]
    joined = [cell for row in rows for cell in row if " " in cell]
    has_numbers = any(re.fullmatch(NUMBER_LIKE, word) for cell in joined for word in cell.split())
    return bool(joined) and not has_numbers and _evenness(rows) == 1


def _spaced(text: str) -> str:
    """Where spaces separate cells, so do tabs, and those at the end of a line separate nothing."""
    return re.sub(r"(?<! ) +(?=[\r\n]|\Z)", "", text.replace("\t", " "))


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
    if not any(scores.values()):
        return " " if spaces > 1 else None
    best = max(scores, key=scores.__getitem__)
    # Tabs that only line columns up leave several numbers in one cell, or some lines with more cells than others.
    is_mixed = best == "\t" and spaces > scores[best] and _evenness(_cut(lines, " ")) >= _evenness(_cut(lines, best))
    return " " if is_mixed else best


def _cut(lines: list[str], separator: str) -> list[list[str]]:
    with suppress(csv.Error):
        tidied = map(_spaced, lines) if separator == " " else lines
        return [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in tidied]
    return []


def _evenness(rows: list[list[str]]) -> float:
    return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0) / max(1, len(rows))


def _score(lines: list[str], separator: str) -> float:
    """The right separator cuts the lines evenly and leaves numbers whole."""
    rows = _cut(lines, separator)
    split = [row for row in rows if len(row) > 1]
    lower = rows[len(rows) // 2 :]
    if not split or 2 * sum(len(row) > 1 for row in lower) < len(lower):
        return 0
    if separator in ", " and len(rows[0]) == 1 and all(re.fullmatch(NUMBER_LIKE, line) for line in lines[1:]):
        return 0  # one name above numbers such as 12,5
    cells = [cell.strip() for row in split for cell in row]
    # A space within one number can only mark thousands.
    numbers = [
        cell
        for cell in cells
        if re.fullmatch(NUMBER_LIKE, cell) and not re.search(r" (?![0-9]{3}\b)|[.,][0-9]* ", cell)
    ]
    return _evenness(rows) + len(numbers) / len(cells)
