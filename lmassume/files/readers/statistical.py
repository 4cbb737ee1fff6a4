"""The files of SPSS, Stata and R, which are told by their first bytes. Their libraries load only when needed."""

import os
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from lmassume.errors import InputError
from lmassume.files.readers.limits import MAX_READING_SECONDS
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
        if program != "R":
            return _read_apart(data)
        from lmassume.files.readers.r_frames import read_r

        return read_r(data, wanted)


def _read_apart(data: bytes) -> Stored:
    """A few wrong bytes in a .sav can crash pyreadstat's C code, which must not take the app or a notebook along."""
    command = [sys.executable, "-P", "-c", f"from {__name__} import _answer; _answer()"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
    try:
        child = subprocess.run(
            command, input=data, env=environment, capture_output=True, check=True, timeout=MAX_READING_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        raise InputError(f"Reading the file took more than {MAX_READING_SECONDS} seconds. Export it as CSV.") from error
    except OSError as error:
        raise InputError(f"The process that reads this file could not start: {error}. Export it as CSV.") from error
    answer: Stored | InputError = pickle.loads(child.stdout)
    if isinstance(answer, InputError):
        raise answer
    return answer


def _answer() -> None:
    """The other end of `_read_apart`."""
    data = sys.stdin.buffer.read()
    program = str(_program(data))
    answer: Stored | InputError
    try:
        with _explained(program):
            from lmassume.files.readers.spss_stata import read_spss, read_stata

            answer = read_spss(data) if program == "SPSS" else read_stata(data)
    except InputError as error:
        answer = error
    pickle.dump(answer, sys.stdout.buffer)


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
