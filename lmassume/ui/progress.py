"""Many simulations in a row, with a progress bar when they are not yet cached."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from lmassume.simulation.setup import Setup
from lmassume.ui.workload import heavy_if

_Result = TypeVar("_Result")


def simulate_each(work: Callable[[Setup], _Result], setups: Sequence[Setup]) -> list[_Result]:
    """Each update of the bar is also where Streamlit can drop the job, if the visitor has moved on."""
    bar, started, results = st.empty(), time.monotonic(), []
    for done, setup in enumerate(setups):
        if time.monotonic() - started > 0.05 or setup.is_slow:
            bar.progress(done / len(setups), f"Simulating: {done} of {len(setups)} done")
        results.append(heavy_if(setup.is_slow, work)(setup))
    bar.empty()
    return results
