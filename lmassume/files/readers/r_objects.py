"""An .rds or .rda file to rdata's tree of objects, within limits.

rdata's own entrance unpacks and allocates whatever a file asks for, so its parser is used directly.
"""

import bz2
import lzma
import re
import struct
import zlib
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, RData, RObject, RObjectInfo, RObjectType
from rdata.parser._xdr import ParserXDR

from lmassume.errors import InputError
from lmassume.files.readers.limits import MAX_R_OBJECTS, MAX_SHEET_CELLS, MAX_UNPACKED_BYTES, at_most, check_unpacked

SAVE_ALONE = 'In R, save the data frame alone with saveRDS(data, "data.rds").'


def parse_r(data: bytes) -> tuple[RData, bool]:
    """Also tells whether the file is an .rda, whose object is a list of named ones."""
    data = _unpacked(data)
    start = re.match(rb"(RDX[23]\n)?X\n(?=\0\0\0)", data)
    if not start:
        if re.match(rb"RD[AB][23]\r?\n|A\r?\n[23]\r?\n|B\n[\2\3]\0", data):
            raise InputError(f"This R file was saved with ascii = TRUE or xdr = FALSE. {SAVE_ALONE}")
        raise InputError("This is a compressed file, but not one of R's. Unpack it and use the file inside.")
    try:
        return _Parser(data, start.end()).parse_all(), bool(start[1])
    except (NotImplementedError, RecursionError, KeyError) as error:
        raise InputError(
            f"This R file holds an object of a kind that cannot be read, or too many objects. {SAVE_ALONE}"
        ) from error


def _unpacked(data: bytes) -> bytes:
    unpacker: Any
    if data.startswith(b"\x1f\x8b"):
        unpacker = zlib.decompressobj(wbits=31)
    elif data.startswith(b"BZh"):
        unpacker = bz2.BZ2Decompressor()
    elif data.startswith(b"\xfd7zXZ"):
        unpacker = lzma.LZMADecompressor(memlimit=MAX_UNPACKED_BYTES)
    elif data.startswith(b"\x28\xb5\x2f\xfd"):
        raise InputError(f"This file is compressed with zstd, which cannot be read. {SAVE_ALONE}")
    else:
        return data
    unpacked: bytes = unpacker.decompress(data, MAX_UNPACKED_BYTES + 1)
    check_unpacked(len(unpacked), "The file")
    if not unpacker.eof:
        raise EOFError
    return unpacked


class _Parser(ParserXDR):
    def __init__(self, data: bytes, start: int) -> None:
        own = {
            b"compact_intseq": self._sequence,
            b"compact_realseq": self._sequence,
            b"deferred_string": self._numbers_as_text,
        }
        # Given bytes, the parser's BytesIO shares them. It would copy the memoryview that it asks for.
        super().__init__(data, expand_altrep=True, altrep_constructor_dict={**DEFAULT_ALTREP_MAP, **own})  # type: ignore[arg-type]
        self.file.seek(start)
        self._integers = self._objects = self._generated = 0

    def parse_int(self) -> int:
        """Every object begins with one or two, so this bounds those that no vector announces."""
        self._integers += 1
        if self._integers > 3 * MAX_R_OBJECTS:
            self._expect(self._integers)
        return int(struct.unpack(">i", self.file.read(4))[0])

    def _parse_array_values(self, dtype: Any, length: int) -> Any:
        at_most(length, MAX_SHEET_CELLS, "values in one vector", "The file")
        values = super()._parse_array_values(dtype, max(length, 0))
        if len(values) != length:
            raise EOFError
        return values

    def _parse_vector_value(self, reference_list: Any, bytecode_rep_list: Any = None) -> list[RObject]:
        self._expect(self._next_length())
        return super()._parse_vector_value(reference_list, bytecode_rep_list)

    def _parse_bytecode(self, reference_list: Any, bytecode_rep_list: Any = None) -> Any:
        if bytecode_rep_list is None:
            self._expect(self._next_length())
        return super()._parse_bytecode(reference_list, bytecode_rep_list)

    def _next_length(self) -> int:
        length = int.from_bytes(self.file.read(4))
        self.file.seek(-4, 1)
        return length

    def _expect(self, objects: int) -> None:
        self._objects += objects
        at_most(self._objects, MAX_R_OBJECTS, "pieces of text and other objects", "The file")

    def _sequence(self, state: RObject) -> tuple[RObjectInfo, Any]:
        """R stores 1:n as three numbers. rdata's expansion has no limit, and cuts n:1 short."""
        length, first, step = state.value
        self._generated += abs(int(length))
        at_most(self._generated, MAX_SHEET_CELLS, "values in sequences", "The file")
        return _info(RObjectType.REAL), first + step * np.arange(int(length))

    def _numbers_as_text(self, state: RObject) -> tuple[RObjectInfo, Any]:
        """R puts off as.character() of numbers. rdata's expansion has no limit, and loses NA."""
        numbers = state.value[0].value
        self._expect(len(numbers))
        texts = (None if x != x else b"%.15g" % x for x in np.ma.filled(numbers.astype(float), np.nan))
        return _info(RObjectType.STR), [RObject(_info(RObjectType.CHAR), text, None) for text in texts]


def _info(kind: RObjectType) -> RObjectInfo:
    return RObjectInfo(kind, object=False, attributes=False, tag=False, gp=0, reference=0)
