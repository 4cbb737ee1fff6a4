"""A statsmodels result is read as the same model."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import lmassume
from lmassume.api.foreign import as_model
from tests.support import r_table

DATA = r_table().set_axis([f"case {at}" for at in range(60)]).assign(z=lambda d: d.z.mask(d.index == "case 3"))


@pytest.mark.parametrize(
    "model",
    [
        smf.ols("np.log(y) ~ x + I(x**2) + C(dose) + z", DATA),
        smf.ols("y ~ np.sin(x) + C(g, Treatment('top'))", DATA),
        smf.wls("y ~ x + z", DATA, weights=DATA.w),
        sm.OLS(DATA.y, sm.add_constant(DATA[["x", "dose"]])),
        sm.WLS(DATA.y.to_numpy(), DATA[["x", "dose"]].to_numpy(), weights=DATA.w.to_numpy()),
    ],
)
@pytest.mark.parametrize("errors", ["nonrobust", "HC3"])
def test_it_is_the_same_fit(model, errors):
    result = model.fit(cov_type=errors)
    assert_allclose(sorted(lmassume.tidy(as_model(result))["std.error"]), sorted(result.bse))
    assert len(lmassume.diagnose(result)) == 6
    assert lmassume.check(result)["p.value"].notna().any()
    assert lmassume.plot(result).data


def test_labels_and_other_columns_come_with_it():
    result = smf.ols("y ~ x + z", DATA).fit()
    found = lmassume.dfbetas(result)
    assert "case 3" not in found.index
    assert_allclose(found, result.get_influence().dfbetas)
    assert "cluster" in lmassume.sensitivity(result, "x", group="site").index


@pytest.mark.parametrize("other", [smf.ols("y ~ x", DATA), smf.glm("y ~ x", DATA).fit(), np.zeros(3)])
def test_anything_else_is_refused(other):
    with pytest.raises(lmassume.InputError, match="OLS or WLS result"):
        lmassume.diagnose(other)


def test_rows_of_arrays_keep_their_positions_when_some_are_dropped():
    result = sm.OLS(DATA.y.to_numpy(), sm.add_constant(DATA.z.to_numpy()), missing="drop").fit()
    assert lmassume.dfbetas(result).index[:4].tolist() == [0, 1, 2, 4]
