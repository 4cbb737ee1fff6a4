"""Seeded formulas from the whole grammar, on a table with gaps, beside R's own lm and glm."""

import json
import random
import subprocess

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lmassume
from lmassume.formula.evaluation import FUNCTIONS
from tests.support import program, r_table

pytestmark = pytest.mark.filterwarnings("ignore::lmassume.DataWarning")
DATA = r_table()[["x", "z", "w", "dose", "g", "sold", "y"]].assign(flag=lambda d: d.index % 3 == 0)
DATA = DATA.mask(np.random.default_rng(1).random(DATA.shape) < [0, 0.05, 0, 0, 0.05, 0, 0.08, 0]).astype({"flag": bool})

NUMBERS = [
    "x", "z", "w", "log(x)", "log(x, 2)", "log1p(x)", "sqrt(w)", "exp(z/3)", "abs(z)", "sin(2*pi*x/12)", "cos(z)",
    "I(x^2)", "I(x*z)", "I(-z/2+1)", "I(x-mean(x))", "I((z-mean(z,na.rm=T))/sd(z,na.rm=TRUE))", "I(x-median(x))",
    "scale(x)", "scale(z)", "scale(z,scale=F)", "scale(x,center=FALSE)", "scale(w,2,3)", "I((x-20)*(x>20))",
    "pmax(x-25,0)", "ifelse(z>1,x,0)", "ifelse(g=='low',1,-1)", "as.numeric(flag)", "as.numeric(x>=30)",
    "as.numeric(factor(dose))", "as.numeric(factor(g))", "I(x/max(x))", "floor(x/7)",
]  # fmt: skip
CURVES = ["poly(x,2)", "poly(x,degree=3)", "poly(z,2,raw=T)", "ns(x,3)", "ns(z,df=2)", "poly(log(x),2)"]
GROUPS = [
    "g", "flag", "factor(dose)", "as.factor(sold)", "relevel(factor(g),ref='top')", 'relevel(g,"Mid")',
    "relevel(factor(dose),2)", 'factor(g,levels=c("top","low","none","Mid"))', "factor(sold,1:0,c('yes','no'))",
    "factor(g,labels=c('a','b','c'))", "I(x>25)", "(z<=1)", "I(g!='low')", "I(x>10&w<2)", "I(x<9|!flag)",
    "I(dose%in%c(2,4))", "ifelse(x>median(x),'high','Low')", "cut(x,3)", "cut(z,2)", "cut(x,c(0,20,Inf))",
    "cut(z,c(-Inf,1,Inf),right=F)", "cut(x,seq(0,60,by=20),labels=c('s','m','l'))", "factor(x>25)",
    "cut(x,quantile(x,c(0,.4,1)),include.lowest=T)",
]  # fmt: skip

IN_R = """
library(splines)
d <- read.csv("d.csv", na.strings = "", stringsAsFactors = TRUE)
d$flag <- as.logical(d$flag)
d$g <- factor(d$g, c("low", "Mid", "top"))
for (line in readLines("calls.txt")) {
  b <- coef(suppressWarnings(eval(parse(text = line))))
  writeLines(paste(names(b), collapse = "\\t"))
  writeLines(paste(ifelse(is.na(b), "NaN", sprintf("%.15g", b)), collapse = ","))
}
"""


def random_call(dice):
    a, b, c = dice.sample([*NUMBERS, *CURVES, *GROUPS], 3)
    right = dice.choice(["{a}", "{a}+{b}", "{a}+{b}+{c}", "{a}*{b}", "{a}+{a}:{b}", "0+{a}+{b}", "({a}+{b})^2-{a}"])
    right = right.format(a=a, b=b, c=c) + dice.choice(["", "", "", "+offset(w/9)"])
    if dice.random() < 0.1:
        response = dice.choice(["sold", "factor(sold)", "I(y>median(y,na.rm=T))"])
        return f"glm({response}~z+{dice.choice(['w', 'g', 'flag', 'offset(w/9)'])},binomial,d)"
    return f"lm({dice.choice(['y', 'log(y)', 'scale(y)'])}~{right},data=d{dice.choice(['', '', ',weights=w'])})"


def fitted_in_r(calls, folder):
    DATA.to_csv(folder / "d.csv", index=False)
    (folder / "calls.txt").write_text("\n".join(calls) + "\n")
    (folder / "fit.R").write_text(f'invisible(Sys.setlocale("LC_COLLATE", "C"))\nicuSetCollate(locale = "en")\n{IN_R}')
    lines = subprocess.check_output([program("Rscript"), "fit.R"], cwd=folder, text=True).splitlines()
    return [
        (names.split("\t"), json.loads(f"[{values}]")) for names, values in zip(lines[::2], lines[1::2], strict=True)
    ]


def test_names_and_coefficients_are_rs(tmp_path):
    dice = random.Random(2027)
    calls = [random_call(dice) for _ in range(500)]
    for call, (names, values) in zip(calls, fitted_in_r(calls, tmp_path), strict=True):
        model = lmassume.fit(call, DATA)
        found = lmassume.tidy(model)
        assert found["term"].tolist() == names, call
        if model.fit.flaw is None:
            assert_allclose(found["estimate"], values, rtol=1e-5, atol=1e-7, err_msg=call)
        rewritten = lmassume.fit(str(model.fit.formula), DATA, model.fit.model.weights, model.fit.family.slug)
        assert_allclose(rewritten.fit.fitted, model.fit.fitted, atol=1e-6, err_msg=call)
        assert_allclose(
            lmassume.predict(model)["fit"], model.fit.on_original_scale(model.fit.fitted), atol=1e-6, err_msg=call
        )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ C(g)", r"write factor\(g\)"),
        ("np.log(y) ~ x", r"write log\(\)"),
        ("y ~ I(x**2)", r"I\(x\^2\)"),
        ("Weight (kg) ~ x", "write `Weight \\(kg\\)`"),
        ('y ~ "x"', "backticks, not quotation marks"),
        ("y ~ x + z > 1", r"Put I\(\) around"),
        ('y ~ I(g = "low")', "should have the form"),
        ('y ~ I(g == "Low")', "“Low” is not among the values"),
        ('y ~ relevel(g, ref = "mid")', "“mid” is not among the values"),
        ('y ~ factor(g, levels = c("low", "top"))', "has no level for rows"),
        ("y ~ cut(x, c(0, 10))", "has no interval for rows"),
        ("y ~ I(z - mean(z))", "na.rm = TRUE"),
        ("y ~ mean(x)", "the same for every row"),
        ("y ~ x:offset(z)", "a term of its own"),
        ("y ~ x - offset(z)", r"offset\(-x\)"),
        ("y ~ ifelse(x > 9, NA, x)", "cannot make a value missing"),
        ("y ~ ifelse(Inf == 'a', x, z)", "not among the values"),
        ("g ~ x", "text with 3 values"),
        ("glm(g ~ x, binomial)", "needs exactly two"),
        ("glm(y ~ x, family = poisson)", "family poisson is not fitted"),
        ("lm(y ~ x, d, subset = x > 3)", "Remove subset"),
        ("lm(y ~ x, data = subset(d, x > 3))", "Prepare that table first"),
        ("lm(y ~ x, d, weights = 1/x)", "must be a column"),
    ],
)
def test_a_refusal_names_the_cause(formula, message):
    with pytest.raises(lmassume.InputError, match=message):
        lmassume.fit(formula, DATA.assign(**{"Weight (kg)": DATA.y}))


def test_a_pasted_line_of_a_script():
    for line in ("m <- lm(formula = y ~ x, data = trees)", "fit=lm(y~x,d) # simple", "summary(lm(y ~ x, d))"):
        assert str(lmassume.fit(line, DATA).fit.formula) == "y ~ x"


def test_a_column_called_t_is_a_column_but_not_a_switch():
    model = lmassume.fit("y ~ poly(T, 2, raw = T)", DATA.rename(columns={"x": "T"}))
    assert str(model.fit.formula) == "y ~ poly(T, 2, raw = TRUE)"


def test_weights_follow_their_index_or_are_refused():
    expected = lmassume.tidy(lmassume.fit("y ~ x", DATA, weights="w"))
    pd.testing.assert_frame_equal(lmassume.tidy(lmassume.fit("y ~ x", DATA, weights=DATA.w[::-1])), expected)
    with pytest.raises(lmassume.InputError, match="index"):
        lmassume.fit("y ~ x", DATA[5:], weights=DATA.w[5:].reset_index(drop=True))


def test_a_combination_that_the_data_lack_gets_no_prediction():
    model = lmassume.fit("y ~ g * flag", DATA.query("not (g == 'top' and flag)"))
    with pytest.warns(lmassume.DataWarning, match="No prediction for row 0"):
        found = lmassume.predict(model, pd.DataFrame({"g": ["top", "top"], "flag": [True, False]}))
    assert found["fit"].isna().tolist() == [True, False]


PIECES = [
    *"()+-*/:^~,.=<>!&|` ",
    "==",
    "%in%",
    '"low"',
    "'",
    "0",
    "1",
    "2",
    "1e308",
    "Inf",
    "T",
    "pi",
    *DATA,
    *NUMBERS[3:],
    *GROUPS,
]
PIECES += [f"{name}(" for name in FUNCTIONS] + ["ref=", "levels=", "labels=", "lm(", "glm("]


@settings(derandomize=True, deadline=None, max_examples=400, database=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_any_text_gives_a_model_or_an_input_error(text):
    try:
        model = lmassume.fit(f"y ~ {text}{')' * (text.count('(') - text.count(')'))}", DATA)
    except lmassume.InputError:
        return
    assert len(lmassume.tidy(model)) == len(model.fit.matrix.names)
