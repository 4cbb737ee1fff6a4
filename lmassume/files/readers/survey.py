"""Measures a workbook before calamine opens it.

Calamine allocates the whole rectangle around a sheet's cells and copies shared text into each, so a tiny file can
ask for gigabytes. The range that a sheet declares is often wrong, so the cells themselves are counted.
"""

from collections.abc import Callable
from functools import lru_cache
from string import digits
from xml.parsers import expat
from zipfile import ZipFile

from lmassume.files.readers.grid import quoted
from lmassume.files.readers.limits import MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, MEGABYTE, at_most, check_shape

Attributes = dict[str, str]
TextHandler = Callable[[str], None] | None


class Survey:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._shared_lengths: list[int] = []
        self._targets: dict[str, str] = {}
        self.sheets: dict[str, str] = {}  # name: the part that holds it
        unpacked = sum(part.file_size for part in archive.infolist())
        at_most(
            -(-unpacked // MEGABYTE), MAX_UNPACKED_BYTES // MEGABYTE, "MB of contents when unpacked", "The workbook"
        )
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

    def check_sheet(self, name: str) -> bool:
        """Refuse a sheet that is too large, and tell whether it looks like data rather than notes."""
        row = column = height = width = values = characters = 0
        cell_type, has_numbers = "", False
        place = f"The sheet {quoted(name)}"

        def count(index: str) -> None:
            nonlocal characters
            characters += self._shared_lengths[int(index)] if index.strip() else 0
            at_most(characters, MAX_UNPACKED_BYTES // 4, "characters of text", place)

        def visit(tag: str, attributes: Attributes) -> TextHandler:
            nonlocal row, column, height, width, values, cell_type, has_numbers
            if tag == "c":
                cell_type, address = attributes.get("t", "n"), attributes.get("r", "")
                letters = address.rstrip(digits)
                row, column = (int(address[len(letters) :]), _column_number(letters)) if address else (row, column + 1)
            elif tag == "v" or tag == "is":
                values += 1
                has_numbers = has_numbers or cell_type == "n"
                if row > height or column > width or values > MAX_SHEET_CELLS:
                    height, width = max(height, row), max(width, column)
                    check_shape(height, width, MAX_SHEET_CELLS, f"{place}, with a value in row {row}, column {column},")
                    at_most(values, MAX_SHEET_CELLS, "cells", place)
                return count if cell_type == "s" else None
            elif tag == "row":
                row, column = int(attributes.get("r", row + 1)), 0
            return None

        self._walk(self.sheets[name], visit)
        return has_numbers and height > 1 and width > 1

    def _list_sheets(self, tag: str, attributes: Attributes) -> None:
        if tag == "Relationship" and attributes["Type"].endswith("/worksheet"):
            self._targets[attributes["Id"]] = attributes["Target"].rpartition("/")[2]
        elif tag == "sheet":
            link = next(value for key, value in attributes.items() if key.endswith(":id"))
            if link in self._targets:
                self.sheets.setdefault(attributes["name"], self._targets[link])

    def _walk(self, file_name: str, visit: Callable[[str, Attributes], TextHandler]) -> None:
        """Stream a part's tags to `visit`, which may return a function to take the text that follows."""

        def start(tag: str, attributes: Attributes) -> None:
            parser.CharacterDataHandler = visit(tag.rpartition(":")[2] if ":" in tag else tag, attributes)

        for part in self._archive.infolist():
            if part.filename.replace("\\", "/").rpartition("/")[2].lower() == file_name.lower():
                parser = expat.ParserCreate()
                parser.buffer_text, parser.StartElementHandler = True, start
                with self._archive.open(part) as stream:
                    while chunk := stream.read(MEGABYTE):
                        parser.Parse(chunk)
                parser.Parse(b"", True)


@lru_cache(maxsize=1024)
def _column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**power for power, letter in enumerate(letters.upper()[:-9:-1]))
