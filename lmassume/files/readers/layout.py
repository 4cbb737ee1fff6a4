"""Where the table is in a grid: its names, its rows, and what surrounds them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lmassume.errors import InputError
from lmassume.files.readers.grid import Grid, and_more, quoted
from lmassume.files.readers.limits import MARGIN, MAX_ROWS, at_most
from lmassume.files.readers.numbers import NO_VALUE, NUMBER_LIKE, OTHER_NO_VALUE
from lmassume.files.readers.options import ReadOptions

_TOTAL = r"(?i)(?:grand |sub-?)?totals?(?:[ :].*)?"
SUMMARY = _TOTAL + r"|(?:sum|summe|gesamt|mean|average|avg|median):?"
_BELOW_SUMMARY = r"(?i)(?:sd|se|st[a-z. ]+dev[a-z.]*|variance|min|max|count|n):?"  # alone, "Max" or "SD" may be data
_MOST_FOOTER_ROWS, _MOST_EXTRA_HEADERS = 10, 2
# What R, pandas and the Rdatasets collection write above row names.
ROW_NAME_HEADINGS = ("", "Unnamed: 0", "rownames")
_UNIT = r"[(\[].*|.*/.*|[µmck]?[gmlsL]|[%$€£-]|°.|y(?:ea)?rs?|days?|min|hrs?|lbs?|in|ft|mph"
# What survey tools write under a question.
_SURVEY_FILLER = r'Response|Open-Ended Response|\{"ImportId".*'


@dataclass(frozen=True)
class Layout:
    header_line: int
    names: dict[int, str]  # by position in the grid
    body: pd.DataFrame
    notes: list[str]
    row_names: pd.Index | None


class _Top:
    """The first rows, each summed up by what it holds in the columns that are numeric further down."""

    def __init__(self, cells: pd.DataFrame) -> None:
        self.cells = cells.head(MARGIN).to_numpy()
        self.lines = cells.index[:MARGIN].to_numpy()
        flat = pd.Series(self.cells.ravel(), dtype="str")
        number = flat.str.fullmatch(NUMBER_LIKE).to_numpy().reshape(self.cells.shape)
        word = ~flat.isin(NO_VALUE + OTHER_NO_VALUE).to_numpy().reshape(self.cells.shape) & ~number
        lower = slice(len(self.lines) // 2, None)
        self.numeric = number[lower].sum(axis=0) > word[lower].sum(axis=0)
        self.numbers, self.labels = number[:, self.numeric].sum(axis=1), word[:, self.numeric].sum(axis=1)
        self.words, self.filled = word.sum(axis=1), (self.cells != "").sum(axis=1)
        filler = flat.str.fullmatch(_SURVEY_FILLER).to_numpy().reshape(self.cells.shape)
        self.is_filler = filler.sum(axis=1) > 1
        self.usual = np.median(self.filled[lower])

    def header_line(self, is_spaced: bool) -> int:
        if self.is_filler[1:3].any():
            return int(self.lines[0])
        # R and pandas leave the corner above row names empty.
        wide = 2 * (self.filled + (self.cells[:, 0] == "")) > self.usual
        is_data = (self.filled >= self.usual) & (self.numbers > self.labels)
        before_data = (is_data.cumsum() == 0) & is_data.any()
        if len(rows := np.flatnonzero(wide & before_data & (self.labels > 0))):
            # A blank line ends a title; of the rows after it, the names are the fullest.
            rows = np.split(rows, np.flatnonzero(np.diff(self.lines[rows]) > 1) + 1)[-1]
            # Where spaces separate cells, a title's words look like cells too, so the names are the last row but units.
            named = [row for row in rows if not all(re.fullmatch(_UNIT, cell) for cell in self.cells[row] if cell)]
            if is_spaced and named:
                return int(self.lines[named[-1]])
            return int(self.lines[rows[self.words[rows].argmax()]])
        first = wide.argmax()
        years = all(re.fullmatch(r"(19|20)\d\d", cell) for cell in self.cells[first, self.numeric])
        return 0 if self.numbers[first] and not self.labels[first] and not years else int(self.lines[first])

    def starts_with_units(self) -> bool:
        """A lone word beside ordinary text is a stray cell, not a unit."""
        labels = self.labels[0]
        return bool(self.is_filler[:2].any()) or bool(
            labels and not self.numbers[0] and (labels > 1 or labels == self.filled[0])
        )


def find_layout(grid: Grid, options: ReadOptions) -> Layout:
    cells = grid.cells
    header_line = _Top(cells).header_line(grid.separator == " ") if options.header_line is None else options.header_line
    if header_line != 0 and header_line not in cells.index:
        raise InputError(f"Line {header_line} is empty, so it cannot hold the column names. Set another header line.")
    notes, body = [], cells.loc[header_line + 1 :]
    if len(titles := cells.loc[: header_line - 1]):
        notes.append(f"Skipped {_describe(titles)} above the column names. If that is wrong, set the header line.")
    if body.empty:
        raise InputError(f"There are no rows of data below the column names on line {header_line}. Add the data.")
    extra: list[list[str]] = []
    if not options.keep_rows:
        fix = "If it is data, turn on “keep skipped rows”."
        while header_line and len(extra) < _MOST_EXTRA_HEADERS and len(body) > 1 and _Top(body).starts_with_units():
            notes.append(f"Skipped {_describe(body.head(1))}, which looks like units or more names. {fix}")
            extra, body = [*extra, body.iloc[0].tolist()], body.iloc[1:]
        if footer := _footer_rows(body, grid.widths):
            notes.append(f"Skipped {_describe(body.tail(footer))}, which looks like a total or a footnote. {fix}")
            body = body.iloc[:-footer]
    at_most(len(body), MAX_ROWS, "rows")
    if len(gaps := np.flatnonzero(np.diff(body.index) > 1)) and not grid.has_tall_rows:
        notes.append(f"Skipped the empty line {body.index[gaps[0]] + 1}{and_more(len(gaps))}.")

    header = cells.loc[header_line:].iloc[0].tolist() if header_line else [""] * cells.shape[1]
    expected = int(grid.widths[header_line] if header_line else grid.widths[body.index].mode().iloc[0])
    if header_line and _lacks_the_corner(grid, body, header_line):
        notes.append("The first line has one name fewer than the rows have cells, so the first cells are row names.")
        header, expected = ["", *header[:-1]], expected + 1
    # A survey gives a question of several parts once, and each part below it.
    header = [next(filter(None, own), "") if at else own[0] for at, own in enumerate(zip(header, *extra, strict=True))]
    used = [at for at, name in enumerate(header) if name or body[at].ne("").any()]
    notes += _check_widths(grid, body, header_line, header, expected)
    if len(totals := body[body[used[0]].str.fullmatch(_TOTAL)]) and not options.keep_rows:
        notes.append(f"Kept {_describe(totals)}, which may be a total of other rows. If it is, delete it.")
    row_names = _row_names(body[used[0]], header[used[0]]) if header_line and len(used) > 1 else None
    used = used if row_names is None else used[1:]
    names, renamed = _name_columns(header, used)
    if header_line:
        notes += renamed
    elif options.header_line is None:
        notes.append("The first line looks like data, so the columns are named V1, V2… If not, set the header line.")
    return Layout(header_line, names, body, notes, row_names)


def _lacks_the_corner(grid: Grid, body: pd.DataFrame, header_line: int) -> bool:
    """As R's write.table leaves it. With commas, numbers split at a decimal comma could look the same."""
    width, first = int(grid.widths[header_line]), body[0]
    if not ((grid.widths[body.index] == width + 1).all() and body[width].ne("").any() and first.is_unique):
        return False
    is_counted = first.tolist() == list(map(str, range(1, len(first) + 1)))
    return grid.separator != "," or is_counted or not first.str.fullmatch(NUMBER_LIKE).any()


def _row_names(cells: pd.Series, heading: str) -> pd.Index | None:
    """A first column without a name may instead hold measurements or groups."""
    if heading not in ROW_NAME_HEADINGS or cells.eq("").any():
        return None
    if cells.str.fullmatch("0|[1-9][0-9]{0,17}").all():
        return pd.Index(cells.astype("int64").to_numpy(), name=heading or None)
    is_measured = cells.str.fullmatch(r"-?[0-9]*[.,]?[0-9]+").all() and not cells.str.startswith("0").all()
    return pd.Index(cells.array, name=heading or None) if cells.is_unique and not is_measured else None


def _describe(rows: pd.DataFrame) -> str:
    return f"line {rows.index[0]}, {quoted(', '.join(filter(None, rows.iloc[0])))}{and_more(len(rows))}"


def _footer_rows(body: pd.DataFrame, widths: pd.Series) -> int:
    tail = body.tail(_MOST_FOOTER_ROWS + 1)
    rows, count = tail.to_numpy(), 0
    for back in range(1, len(tail)):
        label, *others = filter(None, rows[-back])
        line, position = tail.index[-back], list(rows[-back]).index(label)
        if re.fullmatch(SUMMARY, label) and body[position].eq(label).sum() == 1:  # a repeated "Average" is a group
            count = back
        elif re.fullmatch(_BELOW_SUMMARY, label):
            continue
        elif others or re.fullmatch(NUMBER_LIKE, label) or body.shape[1] == 1:
            break
        elif line > tail.index[-back - 1] + 1 or widths[line] == 1 or re.match(r"[#*]|\w+: ", label):
            count = back
    return count


def _check_widths(grid: Grid, body: pd.DataFrame, header_line: int, header: list[str], expected: int) -> list[str]:
    """A line with too many or too few cells has its values under the wrong names."""
    widths = grid.widths[body.index]
    named = max((at + 1 for at, name in enumerate(header) if name), default=expected)
    if grid.separator == " " and (widths != expected).any():
        line = widths.index[widths != widths.mode().iloc[0]][:1].tolist() or [header_line]
        raise InputError(
            f"Spaces separate the cells, and line {line[0]} has {grid.widths[line[0]]} where most have "
            f"{widths.mode().iloc[0]}, so its values cannot be placed. Put quotation marks around any name with a "
            "space in it, and NA in any gap, or save the table as CSV."
        )
    long = body[widths > expected]
    if len(long := long[long.iloc[:, named:].ne("").any(axis=1)]):
        raise InputError(
            f"There are {widths[long.index[0]]} cells on {_describe(long)}, where {expected} were expected. Give every "
            f"column a name, and put quotation marks around any value that contains {quoted(grid.separator)}."
        )
    if len(short := body[widths < named]):
        return [f"There are too few cells on {_describe(short)}. The last columns were left missing there: check them."]
    return []


def _name_columns(header: list[str], used: list[int]) -> tuple[dict[int, str], list[str]]:
    given = [" ".join(name.split()) for name in header]
    names: dict[int, str] = {}
    taken, notes = set(given), []
    for number, at in enumerate(used, start=1):
        name = given[at]
        if not name or name in names.values():
            name, copy = name or f"V{number}", 0
            while (candidate := f"{name}.{copy}" if copy else name) in taken:
                copy += 1
            taken.add(name := candidate)
            notes.append(f"Column {number} has no name of its own, so it is called {quoted(name)}.")
        names[at] = name
    return names, notes
