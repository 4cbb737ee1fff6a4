"""The tables, data and code under the Lab."""

import streamlit as st

from lmassume.api.fitting import FittedModel, fit_quietly, remedy_quietly
from lmassume.api.simulation import sample_table
from lmassume.errors import InputError
from lmassume.simulation.setup import Setup
from lmassume.ui import choices, model_views
from lmassume.ui.text import notify


def _model(setup: Setup) -> FittedModel:
    table = sample_table(setup).set_axis(range(1, setup.n + 1)).drop(index=list(setup.omit))
    experiment = setup.experiment()
    model = fit_quietly(f"y ~ {' + '.join(experiment.population.predictors.names)}", table)
    if experiment.remedy is None or experiment.remedy.redesign:
        return model
    try:
        return remedy_quietly(model, setup.remedy, experiment.column)
    except InputError as error:
        notify([f"{error} The plain fit is shown."])
        return model


def show_details(setup: Setup) -> None:
    model = _model(setup)
    view = choices.buttons(
        "Details", {"fit": "Coefficients and tests", "rows": "Every row", "code": "CSV and code"}, "lab detail"
    )
    if view == "fit":
        model_views.show_tables(model, setup.level)
    elif view == "rows":
        model_views.show_rows(model)
    else:
        model_views.show_code(model, f"sample-{setup.seed}.csv", "Download the sample as CSV")
    st.space("small")
