"""A table that prints with its meaning."""

import textwrap
from collections.abc import Sequence
from html import escape

import pandas as pd


class Worded(pd.DataFrame):
    """Whatever is derived from it, such as a slice, is a plain DataFrame."""

    _metadata = ["_paragraphs", "_shows_table"]  # noqa: RUF012
    _paragraphs: Sequence[tuple[str, str]] = ()
    _shows_table = True

    @classmethod
    def of(cls, table: pd.DataFrame, paragraphs: Sequence[tuple[str, str]], *, shows_table: bool = True) -> "Worded":
        """Each paragraph is a heading, which may be empty, and a text."""
        found = cls(table)
        found._paragraphs, found._shows_table = paragraphs, shows_table
        return found

    def __repr__(self) -> str:
        parts = [
            f"{heading}\n{textwrap.indent(textwrap.fill(text, 96), '    ')}" if heading else textwrap.fill(text, 100)
            for heading, text in self._paragraphs
        ]
        return "\n".join([super().__repr__(), "", *parts] if self._shows_table else parts)

    def _repr_html_(self) -> str:
        parts = "".join(f"<p><b>{escape(heading)}</b> {escape(text)}</p>" for heading, text in self._paragraphs)
        return (self.to_html() if self._shows_table else "") + parts
