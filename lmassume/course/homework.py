"""One unnamed sample for each student, and the answer key."""

import hashlib
import hmac
import io
import random
import re
import unicodedata
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lmassume.course.mysteries import Level, mystery, shows
from lmassume.diagnosis.evidence import where_to_look
from lmassume.errors import InputError
from lmassume.files.spreadsheet import to_csv
from lmassume.lab import link
from lmassume.model.sample import Sample
from lmassume.simulation import long_run
from lmassume.simulation.scenarios import SCENARIOS, every_kind
from lmassume.simulation.setup import Setup

MOST_STUDENTS, LONGEST_NAME, SHORTEST_KEY = 1000, 200, 12
N, BATCH = 200, 10
# A stored private key must keep giving the same files, so this list does not follow the catalogue.
KINDS = {
    "valid": ("plain", "skewed-x", "discrete-x"),
    "nonlinear": ("quadratic", "saturating", "s-curve", "kink", "growth"),
    "heteroscedastic": ("fan", "bow-tie", "bulge"),
    "non-normal": ("skewed", "heavy", "light", "bimodal"),
    "correlated": ("ar1", "eyes", "classes"),
    "leverage": ("influential", "good-leverage", "outlier"),
    "hidden": ("confounder", "selection", "offset"),
}
# So a later kind is a choice of its own, by its slug.
LATER_KINDS = {
    kind.slug: scenario.slug
    for scenario, kind in every_kind()
    if scenario.slug in KINDS and kind.slug not in KINDS[scenario.slug]
}


@dataclass(frozen=True)
class Homework:
    students: bytes
    answer_key: bytes
    count: int


def choices() -> dict[str, str]:
    """What homework can be drawn from, with labels."""
    later = {
        kind: f"{SCENARIOS[scenario].label}: {SCENARIOS[scenario].kinds[kind].label.lower()}"
        for kind, scenario in LATER_KINDS.items()
    }
    return {slug: SCENARIOS[slug].label for slug in KINDS} | later


def _identity(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def class_list(text: str) -> list[str]:
    """One student to a line; the cells of a pasted row make one name."""
    names = [" ".join(line.split()) for line in text.removeprefix("\ufeff").splitlines() if line.strip()]
    if not names:
        raise InputError("Paste the class list, with one student on each line.")
    if len(names) > MOST_STUDENTS:
        raise InputError(f"A class list can have at most {MOST_STUDENTS:,} names; this one has {len(names):,}.")
    seen: set[str] = set()
    for name in names:
        if len(name) > LONGEST_NAME:
            raise InputError(f"The line “{name[:30]}…” has over {LONGEST_NAME} characters. Put each student on a line.")
        if _identity(name) in seen:
            raise InputError(f"“{name}” is on the list twice. Add a student number or an initial to tell them apart.")
        seen.add(_identity(name))
    return names


def _file_name(number: int, name: str) -> str:
    """The number keeps files apart, and clear of names that Windows reserves."""
    letters = "".join(letter if unicodedata.category(letter)[0] in "LMN" else "-" for letter in name)
    return "-".join([f"{number:04}", *re.findall("[^-]+", letters[:50])]) + ".csv"


def _as_handed_out(setup: Setup) -> Sample:
    """Dependent scenarios are collected in order of x, so the others are sorted, or order would give them away."""
    sample = setup.sample()
    order = np.arange(N) if setup.population().fault.is_serial else np.argsort(sample["x"], kind="stable")
    return Sample({name: sample[name][order].round(4) for name in "xy"}, np.arange(1, N + 1))


def _data_file(sample: Sample) -> str:
    rows = zip(sample.rows.tolist(), sample["x"].tolist(), sample["y"].tolist(), strict=True)
    return "order,batch,x,y\r\n" + "".join(f"{row},{(row - 1) // BATCH + 1},{x:.4f},{y:.4f}\r\n" for row, x, y in rows)


def _answers(setup: Setup, sample: Sample, address: str) -> dict[str, object]:
    fit = setup.fit(sample)
    slope_error = fit.uncertainty.standard_error(fit.solution.basis.loadings(np.eye(2)))[1]
    numbers = zip(
        ("intercept", "slope", "slope.se", "sigma"),
        (*fit.solution.coefficients, slope_error, fit.solution.sigma),
        strict=True,
    )
    found = long_run.summary(setup).verdicts
    return {
        "scenario": setup.scenario,
        "kind": setup.kind,
        "severity": setup.severity * setup.is_faulty,
        "plain to see": ("yes" if shows(setup, fit) else "no") * setup.is_faulty,
        "evidence": where_to_look(setup.kind_entry.symptom, fit)[0],
        **{name: float(f"{value:.6g}") for name, value in numbers},
        **dict(zip(("estimate", "interval", "prediction"), (verdict.word for verdict in found), strict=True)),
        "link": link.address(address, setup),
    }


def homework(names: Sequence[str], scenarios: Sequence[str], level: Level, private_key: str, address: str) -> Homework:
    """A student's sample depends on their name and the key, and not on who else is in the class."""
    if not scenarios:
        raise InputError("Choose at least one scenario.")
    if len(private_key := private_key.strip()) < SHORTEST_KEY:
        raise InputError(f"The private key needs at least {SHORTEST_KEY} characters, or a student could guess it.")
    secret = hashlib.pbkdf2_hmac("sha256", private_key.encode(), b"lmassume homework", 200_000)
    kinds: dict[str, tuple[str, ...]] = {}
    for choice in sorted(scenarios):
        scenario = LATER_KINDS.get(choice, choice)
        kinds[scenario] = (*kinds.get(scenario, ()), *KINDS.get(choice, (choice,)))
    rows = []
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        for number, name in enumerate(names, 1):
            dice = random.Random(int.from_bytes(hmac.digest(secret, _identity(name).encode(), "sha256")))
            setup, file = mystery(dice, level, N, kinds), _file_name(number, name)
            sample = _as_handed_out(setup)
            # A ZipInfo's default date is fixed, so the same homework is the same bytes.
            files.writestr(zipfile.ZipInfo(file), _data_file(sample), zipfile.ZIP_DEFLATED)
            rows.append({"student": name, "file": file, **_answers(setup, sample, address)})
    return Homework(archive.getvalue(), to_csv(pd.DataFrame(rows)), len(names))
