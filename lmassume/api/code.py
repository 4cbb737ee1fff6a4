"""R and Python that repeat a fit, from our CSV of its rows or from the student's own.

Columns are picked by name. Names, levels and labels only ever appear inside string literals.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from lmassume.api.fitting import FittedModel
from lmassume.files.spreadsheet import defused, to_csv
from lmassume.formula.grammar import r_name
from lmassume.formula.variables import Factor
from lmassume.model.sample import Sample
from lmassume.model.tabular import to_frame

# The name of an index that holds each row's line in a file.
LINE = "(line)"
_OWN_FILE = "# Your own CSV will do in its place, if it has commas, decimal points, and the names on its first line."


def _spellings(texts: Iterable[object]) -> dict[str, str]:
    """From how either file may write each text, to the text: ours keeps a spreadsheet from running it."""
    plain = list(map(str, texts))
    return dict(zip(plain, plain, strict=True)) | dict(zip(defused(pd.Series(plain)), plain, strict=True))


def _r_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _r_texts(texts: Iterable[object]) -> str:
    return f"c({', '.join(_r_text(str(text)) for text in texts)})"


@dataclass(frozen=True)
class Scripts:
    model: FittedModel
    file: str
    # The labels of rows that the student's own file has, and the fit does not.
    left_out: Sequence[object] = ()

    @cached_property
    def _sample(self) -> Sample:
        """The usable rows; or all of them, if a term such as scale(x) learns something from the others."""
        sample, spec = self.model.sample, replace(self.model.fit.model, prepare=None)
        if sample.undropped is None:
            return sample
        one, other = (spec.pose(each).regression for each in (sample, replace(sample, undropped=None)))
        pairs = zip([one.y, one.offset, *one.columns], [other.y, other.offset, *other.columns], strict=False)
        return (
            sample
            if all(np.array_equal(*pair) for pair in pairs)
            else Sample(sample.undropped, self.model.data.index.to_numpy())
        )

    @property
    def _has_gaps(self) -> bool:
        return self._sample is not self.model.sample

    @property
    def _names(self) -> list[str]:
        return list(self.model.sample.variables)

    @cached_property
    def _levels(self) -> dict[str, tuple[str, ...]]:
        return {name: each.levels for name, each in self._sample.variables.items() if isinstance(each, Factor)}

    @property
    def _numbers(self) -> list[str]:
        return [name for name in self._names if name not in self._levels]

    @cached_property
    def _label_column(self) -> str | None:
        """None where the rows are simply counted from 1, or their labels cannot tell them apart."""
        index, labels = self.model.data.index, self._sample.rows.tolist()
        if not index.is_unique or (labels == list(range(1, len(labels) + 1)) and not self.left_out):
            return None
        return "(row)" if index.name is None else str(index.name)

    @property
    def _first_label(self) -> int:
        """For a file without the labels' column."""
        index = self.model.data.index
        return 2 if index.name == LINE else 0 if isinstance(index, pd.RangeIndex) and index.start == 0 else 1

    @property
    def _renamed(self) -> dict[str, str]:
        names = [*self._names, *filter(None, [self._label_column])]
        return {written: name for written, name in _spellings(names).items() if written != name}

    def data_file(self) -> bytes:
        """The model's columns and the rows that it needs."""
        table = to_frame(self._sample)
        if self._label_column and self._label_column not in table:
            table = table.reset_index(names=self._label_column)
        return to_csv(table)

    def _r_reading(self) -> list[str]:
        options = 'colClasses = "character", check.names = FALSE, na.strings = NULL, strip.white = TRUE'
        lines = [_OWN_FILE, f'd <- read.csv({_r_text(self.file)}, {options}, encoding = "UTF-8")']
        renamed = self._renamed | ({"": self._label_column} if self._label_column else {})
        lines += [f"names(d)[names(d) == {_r_text(old)}] <- {_r_text(new)}" for old, new in renamed.items()]
        if self._label_column:
            label, counted = _r_text(self._label_column), f"seq({self._first_label}, length.out = nrow(d))"
            lines.append(f"rownames(d) <- if ({label} %in% names(d)) d[[{label}]] else {counted}")
        if self.left_out:
            lines.append(f"d <- d[!rownames(d) %in% {_r_texts(self.left_out)}, , drop = FALSE]")
        if self._numbers:
            lines.append(f"for (name in {_r_texts(self._numbers)}) d[[name]] <- as.numeric(d[[name]])")
        for name, levels in self._levels.items():
            own, spellings = f"d${r_name(name)}", _spellings(levels)
            labels = "" if len(spellings) == len(levels) else f", labels = {_r_texts(spellings.values())}"
            as_factor = f"factor({own}, levels = {_r_texts(spellings)}{labels})"
            lines.append(f"{own} <- {f'as.logical({own})' if set(levels) <= {'FALSE', 'TRUE'} else as_factor}")
        table = f"d[{_r_texts(self._names)}]"
        return [
            *lines,
            f"d <- {table if self._has_gaps else f'na.omit({table})'}",
            f"stopifnot(nrow(d) == {self._sample.n})",
        ]

    def in_r(self) -> str:
        spec, remedy = self.model.fit.model, self.model.remedy
        lines = [*(["library(splines)"] if "ns(" in str(spec.formula) else []), *self._r_reading(), ""]
        arguments = [str(self.model.fit.formula), "data = d", *spec.family.r_options]
        if spec.weights:
            arguments.append(f"weights = {r_name(spec.weights)}")
        lines.append(f"m <- {spec.family.r_function}({', '.join(arguments)})")
        lines += ["d <- d[rownames(model.frame(m)), , drop = FALSE]"] if self._has_gaps else []
        lines += [f"group <- d${r_name(spec.cluster)}"] if spec.cluster else []
        lines += [remedy.in_r if remedy else "result <- coef(summary(m))", "print(result)"]
        lines += ["influential <- head(sort(cooks.distance(m), decreasing = TRUE), 3)", "print(influential)"]
        return "\n".join([*lines, "par(mfrow = c(2, 2))", "plot(m)", ""])

    def _python_reading(self) -> list[str]:
        lines = [_OWN_FILE, f"d = pd.read_csv({self.file!r}, dtype=str, keep_default_na=False, skipinitialspace=True)"]
        if renamed := self._renamed | ({"Unnamed: 0": self._label_column} if self._label_column else {}):
            lines.append(f"d = d.rename(columns={renamed!r})")
        if label := self._label_column:
            lines.append(f"d.index = d[{label!r}] if {label!r} in d else (d.index + {self._first_label}).astype(str)")
        if self.left_out:
            lines.append(f"d = d[~d.index.isin({list(map(str, self.left_out))!r})]")
        if self._numbers:
            lines.append(f'for name in {self._numbers!r}:\n    d[name] = pd.to_numeric(d[name], errors="coerce")')
        for name, levels in self._levels.items():
            values = f"d[{name!r}]{'.str.upper()' if set(levels) <= {'FALSE', 'TRUE'} else ''}"
            lines.append(f"d[{name!r}] = pd.Categorical({values}.map({_spellings(levels)!r}), {list(levels)!r})")
        lines.append(f"d = d[{self._names!r}]{'' if self._has_gaps else '.dropna()'}")
        return [*lines, f"assert len(d) == {self._sample.n}"]

    def in_python(self) -> str:
        spec, remedy = self.model.fit.model, self.model.remedy
        lines = ["# lmassume is this app's own library. With a copy of its source: pip install path/to/lmassume"]
        lines += ["import pandas as pd", "import lmassume", "", *self._python_reading(), ""]
        arguments = [repr(str(self.model.fit.formula)), "d"]
        if spec.weights:
            arguments.append(f"weights={spec.weights!r}")
        if spec.family.r_options:
            arguments.append(f"family={spec.family.slug!r}")
        lines.append(f"m = lmassume.fit({', '.join(arguments)})")
        if remedy:
            lines.append(f"m = lmassume.remedy(m, {remedy.slug!r}{f', {spec.cluster!r}' if spec.cluster else ''})")
        return "\n".join([*lines, "print(m)", "figure = lmassume.plot(m)  # figure.show() opens it", ""])
