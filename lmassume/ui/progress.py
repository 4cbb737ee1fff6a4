"""Many simulations in a row, with a progress bar when they are not yet cached."""

import time
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import TypeVar

import streamlit as st

from lmassume.ui.workload import heavy_if

_Job = TypeVar("_Job")
_Result = TypeVar("_Result")


def simulate_each(
    work: Callable[[_Job], _Result], jobs: Sequence[_Job], is_slow: Callable[[_Job], bool] = attrgetter("is_slow")
) -> list[_Result]:
    """Each update of the bar is also where Streamlit can drop the job, if the visitor has moved on."""
    bar, started, results = st.empty(), time.monotonic(), []
    for done, job in enumerate(jobs):
        if time.monotonic() - started > 0.05 or is_slow(job):
            bar.progress(done / len(jobs), f"Simulating: {done} of {len(jobs)} done")
        results.append(heavy_if(is_slow(job), work)(job))
    bar.empty()
    return results
