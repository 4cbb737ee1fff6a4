"""Baseline: the regression diagnostics demo as an ordinary Streamlit app.

Run: streamlit run plain_streamlit.py --server.address 127.0.0.1
"""

import numpy as np
import plotly.graph_objects as go
import statsmodels.api as sm
import streamlit as st
from numpy.typing import NDArray
from plotly.subplots import make_subplots
from scipy import signal, stats
from statsmodels.regression.linear_model import RegressionResultsWrapper

Array = NDArray[np.float64]
N = 250
SCENARIOS = ["Valid", "Nonlinear", "Heteroscedastic", "Non-normal", "Correlated errors", "High leverage"]
TITLES = ["Data and fit", "Residuals vs Fitted", "Normal Q-Q", "Scale-Location", "Residuals vs Leverage"]


def simulate(scenario: str, severity: float, seed: int) -> tuple[Array, Array]:
    """Draw y = 2x + error, with one assumption broken by `severity` (0 to 1)."""
    rng = np.random.default_rng(seed)
    x, z = np.sort(rng.uniform(0, 50, N)), rng.standard_normal(N)
    error = 2 * z
    if scenario == "Nonlinear":
        error += 0.04 * severity * (x - 25) ** 2
    elif scenario == "Heteroscedastic":
        error *= 1 - severity + severity * x / 10
    elif scenario == "Non-normal":
        error = 2 * ((1 - severity) * z + severity * (z**2 - 1) / np.sqrt(2))
    elif scenario == "Correlated errors":
        rho = 0.95 * severity
        error = signal.lfilter([np.sqrt(1 - rho**2)], [1, -rho], error)
    elif scenario == "High leverage":
        x[-1] += 60 * severity
        error[-1] -= 60 * severity
    return x, 2 * x + error


def smooth(x: Array, y: Array) -> Array:
    """Lowess with R's defaults, as rows (x, y)."""
    return sm.nonparametric.lowess(y, x, delta=0.01 * np.ptp(x)).T


def figure(x: Array, y: Array, fit: RegressionResultsWrapper) -> go.Figure:
    """The data with its fitted line above the four panels of R's plot.lm."""
    influence = fit.get_influence()
    std, hat = influence.resid_studentized_internal, influence.hat_matrix_diag
    fitted, root = fit.fittedvalues, np.sqrt(np.abs(std))
    normal = stats.norm.ppf((stats.rankdata(std) - 0.5) / N)
    qq_line = np.polyfit(stats.norm.ppf([0.25, 0.75]), np.quantile(std, [0.25, 0.75]), 1)
    ends = np.array([normal.min(), normal.max()])
    panels = [
        (1, 1, x, y, (x[[0, -1]], fitted[[0, -1]])),
        (2, 1, fitted, fit.resid, smooth(fitted, fit.resid)),
        (2, 2, normal, std, (ends, np.polyval(qq_line, ends))),
        (3, 1, fitted, root, smooth(fitted, root)),
        (3, 2, hat, std, smooth(hat, std)),
    ]
    fig = make_subplots(
        3, 2, specs=[[{"colspan": 2}, None], [{}, {}], [{}, {}]], subplot_titles=TITLES, vertical_spacing=0.08
    )
    for row, col, px, py, (lx, ly) in panels:
        fig.add_scatter(x=px, y=py, mode="markers", marker_color="steelblue", row=row, col=col)
        fig.add_scatter(x=lx, y=ly, mode="lines", line_color="red", row=row, col=col)
    return fig.update_layout(height=840, showlegend=False, margin={"t": 30, "b": 30})


st.set_page_config(layout="wide")
left, middle, right = st.columns(3)
scenario = left.selectbox("Scenario", SCENARIOS, index=2)
severity = middle.slider("Severity", 0.0, 1.0, 0.5, 0.05)
if right.button("New sample") or "seed" not in st.session_state:
    st.session_state.seed = int(np.random.default_rng().integers(2**31))

x, y = simulate(scenario, severity, st.session_state.seed)
fit = sm.OLS(y, sm.add_constant(x)).fit()
st.plotly_chart(figure(x, y, fit), key="plots")
st.markdown(f"Slope **{fit.params[1]:.3f}** (SE {fit.bse[1]:.3f}), R² {fit.rsquared:.3f}.")
