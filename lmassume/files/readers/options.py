"""What a student can overrule."""

from dataclasses import dataclass

from lmassume.errors import InputError

# In order of preference: the later ones are the likelier to turn up inside a cell.
SEPARATORS = {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"}
DECIMALS = {".": "point", ",": "comma"}
KINDS = ("number", "text")


@dataclass(frozen=True)
class ReadOptions:
    """None means that the reader decides."""

    sheet: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_line: int | None = None  # as an editor or a spreadsheet counts; 0 if no line holds names
    na_is_missing: bool = True  # in a text column, where it may mean North America
    keep_rows: bool = False  # those that look like units, totals or footnotes
    kinds: tuple[tuple[str, str], ...] = ()  # (column name, one of KINDS)
    missing: tuple[tuple[str, float], ...] = ()  # (column name, a number that stands for a missing value)

    def __post_init__(self) -> None:
        choices = [("separator", self.separator, tuple(SEPARATORS)), ("decimal mark", self.decimal, tuple(DECIMALS))]
        for what, value, allowed in choices + [(f"kind of “{name}”", kind, KINDS) for name, kind in self.kinds]:
            if value is not None and value not in allowed:
                raise InputError(f"The {what} cannot be {value!r}. Choose from {', '.join(map(repr, allowed))}.")
