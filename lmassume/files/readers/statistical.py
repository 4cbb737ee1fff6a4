"""The files of SPSS, Stata and R, which are told by their first bytes. Their libraries load only when needed."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from lmassume.errors import InputError
from lmassume.files.readers.stored import Stored

__all__ = ["Stored", "is_statistical", "read_statistical", "table_names"]

# Each goes on past the letters that a text file could begin with.
_SIGNATURES = {
    "SPSS": rb"\$FL[23].{60}([\2\3]\0\0\0|\0\0\0[\2\3])",
    "Stata": rb"<stata_dta><header>|[\x68-\x73][\1\2]\x01\0",
    "R": rb"RD[ABX][23]\r?\n[ABX]\r?\n|X\n\0\0\0[\2\3]|\x1f\x8b\x08|BZh[1-9]1AY&SY|\xfd7zXZ\0|\x28\xb5\x2f\xfd",
}


def is_statistical(data: bytes) -> bool:
    return _program(data) is not None


def table_names(data: bytes) -> tuple[str, ...]:
    """The data frames to choose from in an .rda. Empty for any other file."""
    if _program(data) != "R":
        return ()
    from lmassume.files.readers.r_frames import frame_names

    with _explained("R"):
        return frame_names(data)


def read_statistical(data: bytes, wanted: str | None) -> Stored:
    """`wanted` names a data frame in an .rda. Other files hold one table, and ignore it."""
    program = _program(data)
    if program is None:
        raise InputError("This is not an SPSS, Stata or R file. Save it as CSV.")
    with _explained(program):
        if program == "R":
            from lmassume.files.readers.r_frames import read_r

            return read_r(data, wanted)
        from lmassume.files.readers.spss_stata import read_spss, read_stata

        return read_spss(data) if program == "SPSS" else read_stata(data)


def _program(data: bytes) -> str | None:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, data, re.DOTALL)), None)


@contextmanager
def _explained(program: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except ImportError as error:
        raise InputError(f"Reading {program} files needs the package {error.name}. Install it with pip.") from error
    except Exception as error:  # a parser that is fed damaged bytes may fail in any way
        is_encoding = isinstance(error, UnicodeError) or re.search("encoding|character set", str(error))
        cause = "Its text is not in the encoding that it declares" if is_encoding else "It is damaged or cut short"
        raise InputError(
            f"This {program} file cannot be read. {cause}. Save it again from {program}, or export it as CSV."
        ) from error
