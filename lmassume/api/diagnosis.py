"""What is wrong with a model, and which rows move it."""

from typing import Any

import numpy as np
import pandas as pd

from lmassume.api.design import diagnosis_of
from lmassume.api.foreign import as_model
from lmassume.api.worded import Worded
from lmassume.diagnosis.subject import StudyDesign
from lmassume.errors import InputError


def diagnose(model: Any, in_order: bool = False, group: str | None = None) -> pd.DataFrame:
    """One row for each topic, the most pressing first: `topic`, `status`, `rows`, `terms`, `text` and `next`.

    Say with `in_order` that the rows are in the order of collection, and name a column of groups with `group`.
    """
    found = diagnosis_of(as_model(model), StudyDesign(in_order=in_order, group=group))
    labels = found.subject.whole.sample.rows
    table = pd.DataFrame(
        [
            (each.topic, each.status, labels[list(each.rows)].tolist(), list(each.terms), each.text, each.next)
            for each in found.findings
        ],
        columns=["topic", "status", "rows", "terms", "text", "next"],
    )
    paragraphs = [(f"{each.title}: {each.word}", f"{each.text} {each.next}".strip()) for each in found.findings]
    return Worded.of(table, [*paragraphs, ("", found.note)] if found.note else paragraphs, shows_table=False)


def dfbetas(model: Any) -> pd.DataFrame:
    """Rows by coefficients: how many standard errors each coefficient is higher for having that row, as in R."""
    fit = as_model(model).fit
    if fit.is_robust or "rho" in fit.estimate.parameters:
        raise InputError("DFBETAS are for least squares on independent rows. Ask for those of the plain fit.")
    values = np.full((fit.sample.n, len(fit.matrix.names)), np.nan) if fit.flaw else fit.dfbetas
    index = pd.Index(fit.sample.rows, tupleize_cols=False)
    return pd.DataFrame(values, index=index, columns=fit.matrix.names).loc[:, fit.solution.basis.kept]
