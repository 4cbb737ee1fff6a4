"""A fitted model's tables and code, for the Lab and the Real data page."""

import streamlit as st

from lmassume.api.code import Scripts
from lmassume.api.display import model_tables, most_unusual
from lmassume.api.fitting import FittedModel, fit_quietly, remedy_quietly
from lmassume.api.simulation import sample_table
from lmassume.api.summary import coding_notes
from lmassume.api.tables import augment
from lmassume.errors import InputError
from lmassume.files.spreadsheet import to_csv
from lmassume.simulation.setup import Setup
from lmassume.ui import controls
from lmassume.ui.text import notify, say
from lmassume.ui.workload import heavy, heavy_if

MOST_ROWS_SHOWN, MOST_CELLS_SHOWN = 2000, 40_000


def show_tables(model: FittedModel, level: float = 0.95) -> None:
    for number, (heading, table) in enumerate(heavy_if(model.sample.n > 5000, model_tables)(model, level).items()):
        st.markdown(f"**{heading}**")
        st.html(table)
        if number == 0 and (notes := coding_notes(model.fit)):
            say(" ".join(notes), quiet=True)


def show_rows(model: FittedModel) -> None:
    table = augment(model)
    measures = [name for name in table.columns if name not in model.data.columns]
    shown = table.filter([*model.fit.formula.columns, *measures])
    most = min(MOST_ROWS_SHOWN, MOST_CELLS_SHOWN // shown.shape[1])
    if len(shown) > most:
        say(f"These are the {most:,} most unusual rows. The download has them all.", quiet=True)
        shown = most_unusual(shown, most)
    st.dataframe(shown.rename_axis("row"), height=330)
    say(
        ".hat is the leverage, .sigma the residual SD without that row, .cooksd Cook's distance, and .std.resid and "
        ".stud.resid the residual in SDs, with and without that row in the fit.",
        quiet=True,
    )
    download = heavy(lambda: to_csv(table.reset_index(names="row", allow_duplicates=True)))
    with controls.row("download rows") as row:
        row.download("Download this table", "rows.csv", download)


def show_code(scripts: Scripts, label: str) -> None:
    with controls.row("download data") as row:
        row.download(label, scripts.file, heavy(scripts.data_file))
    in_r, in_python = st.columns(2)
    in_r.markdown("**R**")
    in_r.code(scripts.in_r(), "r", wrap_lines=True)
    in_python.markdown("**Python**")
    in_python.code(scripts.in_python(), "python", wrap_lines=True)


def _model_of(setup: Setup) -> FittedModel:
    table, experiment = sample_table(setup).set_axis(range(1, setup.n + 1)), setup.experiment()
    model = fit_quietly(f"y ~ {' + '.join(experiment.population.predictors.names)}", table.drop(index=list(setup.omit)))
    if experiment.remedy is None or experiment.remedy.redesign:
        return model
    try:
        return remedy_quietly(model, setup.remedy, experiment.column)
    except InputError as error:
        notify([f"{error} The plain fit is shown."])
        return model


def show_sample(setup: Setup, details: str) -> None:
    """One of the Lab's `DETAILS`."""
    model = _model_of(setup)
    if details == "fit":
        show_tables(model, setup.level)
    elif details == "rows":
        show_rows(model)
    else:
        show_code(Scripts(model, f"sample-{setup.seed}.csv"), "Download the sample as CSV")
