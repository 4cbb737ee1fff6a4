"""Measures a workbook before calamine opens it.

Calamine allocates the whole rectangle around a sheet's cells and copies shared text into each, so a tiny file can
ask for gigabytes. The range that a sheet declares is often wrong, so the cells themselves are counted.
"""

import io
import re
import struct
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate
from string import digits
from xml.parsers import expat
from zipfile import ZipFile, ZipInfo

from lmassume.errors import InputError
from lmassume.files.readers.grid import quoted
from lmassume.files.readers.limits import MAX_CHARACTERS, MAX_SHEET_CELLS, MEGABYTE, at_most, check_shape

Attributes = dict[str, str]
TextHandler = Callable[[str], None] | None
LOCKED = "This file is locked with a password. Open it in your spreadsheet and save a copy without one."
_PERCENT_FORMATS = frozenset({9, 10})  # Excel's built-in 0% and 0.00%


@dataclass
class Extent:
    """What a sheet holds, up to its farthest values."""

    place: str
    height: int = 0
    width: int = 0
    has_numbers: bool = False
    has_percentages: bool = False
    first_tall_merge: int | None = None  # only for .ods, where calamine does not tell

    @property
    def looks_like_data(self) -> bool:
        return self.has_numbers and self.height > 1 and self.width > 1

    def reach(self, row: int, column: int) -> None:
        if row > self.height or column > self.width:
            self.height, self.width = max(self.height, row), max(self.width, column)
            place = f"{self.place}, with a value in row {row}, column {column},"
            check_shape(self.height, self.width, MAX_SHEET_CELLS, place)


class Survey:
    """An .xlsx, whose sheets calamine loads one at a time."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._shared_lengths: list[int] = []
        self._percent_styles: set[str] = set()
        self._targets: dict[str, str] = {}
        self.sheets: dict[str, str] = {}  # name: the part that holds it
        self.hidden: set[str] = set()
        self._walk("workbook.xml.rels", self._list_sheets)
        self._walk("workbook.xml", self._list_sheets)
        if not self.sheets:
            raise LookupError("no worksheets")

    def check_shared_text(self) -> None:
        def count(text: str) -> None:
            self._shared_lengths[-1] += len(text)

        def visit(tag: str, attributes: Attributes) -> TextHandler:
            if tag == "si":
                self._shared_lengths.append(0)
            texts = max(len(self._shared_lengths), int(attributes.get("uniqueCount", 0)))
            at_most(texts, MAX_SHEET_CELLS, "pieces of text", "The workbook")
            return count if tag == "t" else None

        self._walk("sharedStrings.xml", visit)

    def find_percent_styles(self) -> None:
        formats, styles, section = set(_PERCENT_FORMATS), list[int](), ""

        def visit(tag: str, attributes: Attributes) -> None:
            nonlocal section
            if tag in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
                section = tag
            elif (section, tag) == ("numFmts", "numFmt") and _is_percent(attributes.get("formatCode", "")):
                formats.add(int(attributes["numFmtId"]))
            elif (section, tag) == ("cellXfs", "xf"):
                styles.append(int(attributes.get("numFmtId", 0)))

        self._walk("styles.xml", visit)
        self._percent_styles = {str(style) for style, number in enumerate(styles) if number in formats}

    def measure(self, name: str) -> Extent:
        """Refuses a sheet that is too large."""
        row = column = values = characters = 0
        cell_type = style = ""
        sheet = Extent(f"The sheet {quoted(name)}")

        def count(index: str) -> None:
            nonlocal characters
            characters += self._shared_lengths[int(index)] if index.strip() else 0
            at_most(characters, MAX_CHARACTERS, "characters of text", sheet.place)

        def visit(tag: str, attributes: Attributes) -> TextHandler:
            nonlocal row, column, values, cell_type, style
            if tag == "c":
                cell_type, address, style = attributes.get("t", "n"), attributes.get("r", ""), attributes.get("s", "0")
                letters = address.rstrip(digits)
                row, column = (int(address[len(letters) :]), _column_number(letters)) if address else (row, column + 1)
            elif tag == "v" or tag == "is":
                values += 1
                if cell_type == "n":
                    sheet.has_numbers = True
                    sheet.has_percentages |= style in self._percent_styles
                sheet.reach(row, column)
                at_most(values, MAX_SHEET_CELLS, "cells", sheet.place)
                return count if cell_type == "s" else None
            elif tag == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            return None

        self._walk(self.sheets[name], visit)
        return sheet

    def _list_sheets(self, tag: str, attributes: Attributes) -> None:
        if tag == "Relationship" and attributes["Type"].endswith("/worksheet"):
            self._targets[attributes["Id"]] = attributes["Target"].rpartition("/")[2]
        elif tag == "sheet":
            link = next(value for key, value in attributes.items() if key.endswith(":id"))
            if link in self._targets:
                self.sheets.setdefault(attributes["name"], self._targets[link])
                if attributes.get("state", "visible") != "visible":
                    self.hidden.add(attributes["name"])

    def _walk(self, file_name: str, visit: Callable[[str, Attributes], TextHandler]) -> None:
        """Stream a part's tags to `visit`, which may return a function to take the text that follows."""

        def start(tag: str, attributes: Attributes) -> None:
            parser.CharacterDataHandler = visit(tag.rpartition(":")[2] if ":" in tag else tag, attributes)

        for part in self._archive.infolist():
            if part.filename.replace("\\", "/").rpartition("/")[2].lower() == file_name.lower():
                parser = expat.ParserCreate()
                parser.buffer_text, parser.StartElementHandler = True, start
                _feed(parser, self._archive, part)


class OdsSurvey:
    """An .ods. Calamine loads all its sheets at once, so they share the limits."""

    def __init__(self, archive: ZipFile) -> None:
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise InputError(LOCKED)
        self.sheets: list[Extent] = []
        self._in_sheet = False
        self._row = self._column = self._rows = self._copies = self._cells = self._gaps = self._gap = 0
        self._characters = 0
        parser = expat.ParserCreate()
        parser.buffer_text, parser.StartElementHandler, parser.EndElementHandler = True, self._start, self._end
        parser.CharacterDataHandler = lambda text: self._count(len(text))
        _feed(parser, archive, archive.getinfo("content.xml"))

    def _start(self, tag: str, attributes: Attributes) -> None:
        if tag == "table:table" and self._in_sheet:
            raise LookupError("a table in a table")
        if tag == "table:table" and "table:name" in attributes:
            self.sheets.append(Extent(f"The sheet {quoted(attributes['table:name'])}"))
            self._in_sheet, self._row = True, 0
        elif not self._in_sheet:
            return
        elif tag == "table:table-row":
            self._rows = _repeats(attributes, "table:number-rows-repeated")
            self._row, self._column, self._gap = self._row + self._rows, 0, 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes, self.sheets[-1])
        elif tag == "text:s":
            self._count(_repeats(attributes, "text:c"))

    def _cell(self, attributes: Attributes, sheet: Extent) -> None:
        columns = _repeats(attributes, "table:number-columns-repeated")
        self._column += columns
        # Calamine stores a run of empty cells as soon as another cell follows it, even an empty one.
        self._gaps += self._gap
        at_most(self._gaps, MAX_SHEET_CELLS, "formatted empty cells", "The workbook")
        contents = [text for key, text in attributes.items() if key.startswith("office:") or key == "table:formula"]
        self._gap, self._copies = (0, self._rows * columns) if contents else (columns, 0)
        if contents:
            sheet.reach(self._row, self._column)
            self._count(len(attributes.get("office:string-value", "")) + len(attributes.get("table:formula", "")))
            self._count(max(max(map(len, contents)) - 30, 0))  # calamine keeps a date as text, of any length
            sheet.has_numbers |= "office:value" in attributes or "office:date-value" in attributes
            sheet.has_percentages |= attributes.get("office:value-type") == "percentage"
        if sheet.first_tall_merge is None and _repeats(attributes, "table:number-rows-spanned") > 1:
            sheet.first_tall_merge = self._row - self._rows + 1

    def _count(self, characters: int) -> None:
        self._characters += characters * self._copies
        at_most(self._characters, MAX_CHARACTERS, "characters of text", "The workbook")

    def _end(self, tag: str) -> None:
        if tag == "table:table" and self._in_sheet:
            self._in_sheet, self._copies = False, 0
            self._cells = _add_cells(self._cells, self.sheets[-1])


class XlsSurvey:
    """An .xls, whose sheets calamine also loads at once. The records' numbers and fields are those of [MS-XLS]."""

    def __init__(self, data: bytes) -> None:
        self._stream = _workbook_stream(data)
        self._unread = 2 * len(self._stream)  # sheets could all point at the same records
        self._characters = cells = 0
        formats, styles, starts, shared = set(_PERCENT_FORMATS), [], [], list[bytes]()
        previous, text_at = 0, 5
        for kind, body in self._records(0):
            previous = previous if kind == 0x3C else kind  # Continue
            if kind == 0x2F:  # FilePass
                raise InputError(LOCKED)
            if kind == 0x809 and body[:2] == b"\0\5":  # BOF of Excel 95
                text_at = 3
            elif kind == 0x85:  # BoundSheet
                starts.append(int.from_bytes(body[:4], "little"))
            elif kind == 0x41E and _is_percent(body[text_at:].replace(b"\0", b"").decode("latin-1")):  # Format
                formats.add(int.from_bytes(body[:2], "little"))
            elif kind == 0xE0:  # XF
                styles.append(int.from_bytes(body[2:4], "little"))
            elif previous == 0xFC:  # SST
                if kind == 0xFC and shared:
                    raise LookupError("two tables of shared text")
                shared.append(body)
        self._percent_styles = {style for style, number in enumerate(styles) if number in formats}
        self._shared_lengths = _shared_lengths(shared)
        self.sheets: list[Extent] = []
        for number, start in enumerate(starts, start=1):
            self.sheets.append(self._measure(start, Extent(f"Sheet {number}")))
            cells = _add_cells(cells, self.sheets[-1])

    def _measure(self, start: int, sheet: Extent) -> Extent:
        for kind, body in self._records(start):
            if kind == 0x200:  # Dimensions, for which calamine reserves room
                top, bottom, _, right = struct.unpack_from("<4H" if len(body) == 10 else "<2I2H", body)
                if bottom and right and not 0 <= (bottom - top) * right <= 2**16 * 257:
                    raise LookupError("a range that no .xls can have")
            elif kind in (0x06, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E):  # the cells with values
                row, column, style = struct.unpack_from("<3H", body)
                run = (len(body) - 6) // 6 if kind == 0xBD else 1  # MulRk
                sheet.reach(row + 1, column + run)
                if kind in (0x06, 0xBD, 0x203, 0x27E):
                    sheet.has_numbers = True
                    styles = struct.unpack_from("<" + "H4x" * run, body, 4) if run > 1 else (style,)
                    sheet.has_percentages |= not self._percent_styles.isdisjoint(styles)
                elif kind == 0xFD:  # LabelSst
                    self._characters += self._shared_lengths[int.from_bytes(body[6:10], "little")]
                    at_most(self._characters, MAX_CHARACTERS, "characters of text", "The workbook")
        return sheet

    def _records(self, at: int) -> Iterator[tuple[int, bytes]]:
        """From a BOF to its EOF, with those of any chart inside."""
        depth = 0
        while at + 4 <= len(self._stream):
            kind, size = struct.unpack_from("<2H", self._stream, at)
            at, self._unread = at + 4 + size, self._unread - 4 - size
            depth += (kind == 0x809) - (kind == 0x0A)
            if self._unread < 0:
                raise LookupError("sheets that overlap")
            if kind == 0x0A and depth <= 0:
                return
            yield kind, self._stream[at - size : at]


def _workbook_stream(data: bytes) -> bytes:
    import olefile

    # olefile follows the sizes that it is told, round in circles if need be.
    shift, small_shift, tables, small_tables = struct.unpack_from("<30x2H10xI16xI", data)
    if shift not in (9, 12) or small_shift != 6 or max(tables, small_tables) > 109 + len(data) // 2**13:
        raise LookupError("an impossible header")
    with olefile.OleFileIO(io.BytesIO(data)) as file:
        if file.exists("EncryptedPackage"):
            raise InputError(LOCKED)
        name = "Workbook" if file.exists("Workbook") else "Book"
        if max(file.get_size(name), file.root.size) > len(data):
            raise LookupError("a stream longer than its file")
        stream: bytes = file.openstream(name).read()
    # If calamine fails with it as an .xls, it goes on to look for a zip inside, which nothing has measured.
    if b"PK\5\6" in data and re.search(rb"(?i)workbook\.(xml|bin)|content\.xml", data):
        raise InputError("This .xls has another document embedded in it. Save it as .xlsx or CSV.")
    return stream


def _shared_lengths(records: list[bytes]) -> list[int]:
    """A text may run on into the next record, which then begins by saying how wide its characters are."""
    joined, ends = b"".join(records), list(accumulate(map(len, records)))
    at_most(int.from_bytes(joined[4:8], "little"), MAX_SHEET_CELLS, "pieces of text", "The workbook")
    lengths, at = [], 8
    while at + 3 <= len(joined):
        left, flags = struct.unpack_from("<HB", joined, at)
        lengths.append(left)
        at, extras = at + 3, 0
        for flag, size, unit in ((8, 2, 4), (4, 4, 1)):  # formatting and phonetics follow the characters
            if flags & flag:
                at, extras = at + size, extras + unit * int.from_bytes(joined[at : at + size], "little")
        while (end := ends[bisect_left(ends, at)]) < at + (left << (flags & 1)):
            left, flags, at = left - ((end - at) >> (flags & 1)), joined[end], end + 1
        at += (left << (flags & 1)) + extras
    return lengths


def _add_cells(cells: int, sheet: Extent) -> int:
    cells += sheet.height * sheet.width
    at_most(cells, MAX_SHEET_CELLS, "cells in all its sheets (counting empty ones)", "The workbook")
    return cells


def _repeats(attributes: Attributes, key: str) -> int:
    return max(int(attributes.get(key, 1)), 1)


def _is_percent(number_format: str) -> bool:
    """A % that is quoted or escaped is only shown, and does not scale the number."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].', "", number_format)


def _feed(parser: expat.XMLParserType, archive: ZipFile, part: ZipInfo) -> None:
    with archive.open(part) as stream:
        while chunk := stream.read(MEGABYTE):
            parser.Parse(chunk)
    parser.Parse(b"", True)


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))
