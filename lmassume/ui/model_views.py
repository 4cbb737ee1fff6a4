"""A fitted model's tables and code, for the Lab and the Real data page."""

from functools import partial

import streamlit as st

from lmassume.api import code
from lmassume.api.display import model_tables, most_unusual
from lmassume.api.fitting import FittedModel
from lmassume.api.summary import coding_notes
from lmassume.api.tables import augment
from lmassume.files.spreadsheet import to_csv
from lmassume.ui.text import say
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
    st.download_button("Download this table", download, "rows.csv", "text/csv", on_click="ignore")


def show_code(model: FittedModel, file: str, label: str) -> None:
    st.download_button(label, heavy(partial(code.data_file, model)), file, "text/csv", on_click="ignore")
    in_r, in_python = st.columns(2)
    in_r.markdown("**R**")
    in_r.code(code.r_code(model, file), "r", wrap_lines=True)
    in_python.markdown("**Python**")
    in_python.code(code.python_code(model, file), "python", wrap_lines=True)
