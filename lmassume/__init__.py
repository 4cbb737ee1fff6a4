"""The assumptions of the linear model: simulate their failure, and check them on your own data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lmassume.errors import DataWarning, InputError

if TYPE_CHECKING:
    from lmassume.api.diagnosis import dfbetas, diagnose
    from lmassume.api.fitting import FittedModel, fit, remedy
    from lmassume.api.report import report
    from lmassume.api.simulation import consequences, simulate
    from lmassume.api.stakes import sensitivity
    from lmassume.api.tables import augment, check, glance, plot, predict, tidy, vif
    from lmassume.files.readers import read_table

# Loaded on first use, so that the Lab starts without waiting for pandas.
_MODULES = {
    "api.diagnosis": ("dfbetas", "diagnose"),
    "api.fitting": ("FittedModel", "fit", "remedy"),
    "api.report": ("report",),
    "api.stakes": ("sensitivity",),
    "api.simulation": ("consequences", "simulate"),
    "api.tables": ("augment", "check", "glance", "plot", "predict", "tidy", "vif"),
    "files.readers": ("read_table",),
}

__all__ = [
    "DataWarning",
    "FittedModel",
    "InputError",
    "augment",
    "check",
    "consequences",
    "dfbetas",
    "diagnose",
    "fit",
    "glance",
    "plot",
    "predict",
    "read_table",
    "remedy",
    "report",
    "sensitivity",
    "simulate",
    "tidy",
    "vif",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"lmassume.{module}"), name)
    raise AttributeError(f"module 'lmassume' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
