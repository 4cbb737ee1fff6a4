import subprocess
import sys
import warnings
from contextlib import suppress

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lmassume
from tests.support import r_table

DATA = r_table()
TOKENS = [
    *"xyzgw~+-*/:^().,=`012 ",
    "1e308",
    "log(",
    "poly(",
    "I(",
    "ns(",
    "factor(",
    "scale(",
    "exp(",
    "cbind(",
    "TRUE",
]
atoms = st.sampled_from([*"xzgw.012", "dose", "1e308", "TRUE"])
expressions = st.recursive(
    atoms,
    lambda inner: (
        st.builds("{}{}{}".format, inner, st.sampled_from("++--**:^/"), inner)
        | st.builds("{}({})".format, st.sampled_from(["", "I", "log", "exp", "sqrt", "scale", "factor"]), inner)
        | st.builds("{}({}, {})".format, st.sampled_from(["poly", "ns", "log", "cbind"]), inner, atoms)
    ),
    max_leaves=5,
)
formulas = st.one_of(
    st.text(),
    st.lists(st.sampled_from(TOKENS)).map(lambda tokens: "y ~ " + "".join(tokens)),
    st.builds("{} ~ {}".format, st.sampled_from(["y", "sold"]) | expressions, expressions),
)


@settings(max_examples=600)
@given(formulas, st.sampled_from(["gaussian", "gaussian", "binomial"]))
def test_any_text_gives_a_model_or_an_input_error(formula, family):
    with suppress(lmassume.InputError), warnings.catch_warnings():
        warnings.simplefilter("ignore", lmassume.DataWarning)
        model = lmassume.fit(formula, DATA, family=family)
        assert len(lmassume.augment(model)) == len(DATA)
        assert len(lmassume.check(model)) == 8
        assert "Coefficients" in repr(model)


def diagnostics(data):
    model = lmassume.fit("y ~ x + z + g", data)
    tests = lmassume.check(model).set_index("test")["p.value"].drop("durbin-watson")
    return np.concatenate([lmassume.augment(model).sort_index()[[".hat", ".cooksd"]], tests], axis=None)


@settings(max_examples=30)
@given(st.integers(0, 2**32), st.floats(-6, 6), st.floats(-1e4, 1e4))
def test_diagnostics_ignore_units_origins_and_row_order(seed, exponent, shift):
    changed = DATA.assign(x=(DATA.x + shift) * 10**exponent, y=(DATA.y - shift) / 10**exponent)
    assert_allclose(diagnostics(changed.sample(frac=1, random_state=seed % 2**32)), diagnostics(DATA), rtol=1e-5)


@settings(max_examples=30)
@given(st.integers(0, 2**32))
def test_whole_weights_give_the_estimates_of_repeated_rows(seed):
    counts = np.random.default_rng(seed).integers(1, 4, len(DATA))
    weighted, repeated = (
        lmassume.fit("y ~ x * g", DATA, counts),
        lmassume.fit("y ~ x * g", DATA.loc[DATA.index.repeat(counts)]),
    )
    assert_allclose(lmassume.tidy(weighted)["estimate"], lmassume.tidy(repeated)["estimate"], rtol=1e-7)


def test_the_library_does_not_import_streamlit():
    code = (
        "import sys, lmassume; lmassume.plot(lmassume.fit('y ~ x', lmassume.simulate())); print('streamlit' in "
        "sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
