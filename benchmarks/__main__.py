"""Prints the tables of docs/speed.md and docs/methods.md: `python -m benchmarks [PART ...]`."""

import argparse
from collections.abc import Iterable

from benchmarks import browser, classroom, diagnosis, library

PARTS = {
    "lab": browser.lab,
    "pages": browser.pages,
    "library": library.library,
    "diagnosis": diagnosis.diagnosis,
    "capacity": classroom.capacity,
    "heavy": classroom.heavy,
    "hall": classroom.hall,
}


def _cell(value: object) -> str:
    return (f"{value:.2g}" if value < 10 else f"{value:,.0f}") if isinstance(value, int | float) else str(value)


def _print_tables(rows: Iterable[dict[str, object]]) -> None:
    headings: list[str] = []
    for row in rows:
        if list(row) != headings:
            headings = list(row)
            print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
        print(f"| {' | '.join(map(_cell, row.values()))} |", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; all unless given")
chosen = parser.parse_args().parts or list(PARTS)
if unknown := set(chosen) - set(PARTS):
    parser.error(f"{min(unknown)} is not one of {', '.join(PARTS)}")
for part in chosen:
    _print_tables(PARTS[part]())
