"""Whether the predictors nearly repeat each other, which is no matter of the residuals."""

import numpy as np

from lmassume.diagnosis.account import COLLINEARITY
from lmassume.diagnosis.descriptions import Alike
from lmassume.diagnosis.findings import ALSO, QUIET, Finding
from lmassume.diagnosis.subject import Subject
from lmassume.stats.least_squares import orthogonalise
from lmassume.stats.residual_tests import variance_inflations
from lmassume.wording import figure, listed

HIGH_VIF = 10


def collinearity(subject: Subject) -> Finding:
    """Among first-order terms, by predictor: x and its square, or an interaction, overlap by construction."""
    fit = subject.whole
    if not (kept := fit.solution.basis.kept).all():
        names = np.array(fit.matrix.names)[~kept].tolist()
        text = f"The other terms determine {listed(names)} exactly, so there is no estimate for it."
        return Finding(
            COLLINEARITY, ALSO, text, terms=tuple(names), advice="Keep one of the terms that repeat each other."
        )
    owner = {node.text: ", ".join(dict.fromkeys(node.names())) for node, *rest in fit.formula.terms if not rest}
    own = [
        (owner[term], values)
        for term, values in zip(fit.matrix.terms[fit.regression.intercept :], fit.regression.columns, strict=True)
        if term in owner
    ]
    if len(set(owner.values())) < 2 or not fit.regression.intercept:
        return Finding(COLLINEARITY, QUIET, "This does not apply: it takes two or more predictors, and an intercept.")
    basis = fit.solution.basis
    if len(own) < len(fit.regression.columns):
        basis = orthogonalise([values for _, values in own], fit.sample.n, whiten=basis.whiten)
    found = {name: gvif ** (1 / df) for name, (gvif, df) in variance_inflations(basis, [n for n, _ in own]).items()}
    worst, *_ = high = sorted(found, key=lambda name: -found[name])
    text = f"The largest variance inflation factor is {figure(found[worst])}, for {worst}"
    if found[worst] <= HIGH_VIF:
        return Finding(COLLINEARITY, QUIET, f"{text}; the customary warning level is {HIGH_VIF}.")
    high = [name for name in high if found[name] > HIGH_VIF]
    return Finding(
        COLLINEARITY,
        ALSO,
        f"The other predictors nearly determine {listed(high)}. {text}, whose interval is "
        f"{figure(found[worst] ** 0.5)} times as wide as it would be otherwise.",
        terms=tuple(high),
        advice="No assumption is broken, and predictions are unharmed. The data cannot tell these effects apart.",
        alike=Alike("two-predictors", "collinear"),
    )
