"""Numbers that were read correctly, and may still not be data."""

import numpy as np

from lmassume.stats.arrays import Array

_CODES = (-99999, -9999, -999, -99, -9, 99, 999, 9999, 99999)


def likely_code(values: Array) -> int | None:
    """A customary code for a missing value, at one end of the numbers and well apart from the rest."""
    for end in (np.fmin.reduce(values), np.fmax.reduce(values)):
        if end in _CODES and len(rest := values[(values != end) & ~np.isnan(values)]) > 2:
            low, high = rest.min(), rest.max()
            if max(low - end, end - high) > high - low or end < 0 <= low:
                return int(end)
    return None


def ends_in_sums(columns: list[Array]) -> bool:
    """Catches a totals row with no label, or one in another language. One matching column could be chance."""
    with np.errstate(all="ignore"):
        return len(columns) > 1 and len(columns[0]) > 3 and sum(map(_ends_in_its_sum, columns)) > 1


def _ends_in_its_sum(values: Array) -> bool:
    above, last = values[:-1], float(values[-1])
    return bool(last > np.fmax.reduce(above) and abs(np.nansum(above, dtype=float) - last) <= 1e-6 * abs(last))
