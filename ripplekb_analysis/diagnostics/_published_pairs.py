"""The paired tests that the post does not give, as far as its table bounds them."""

from itertools import combinations
from math import erfc, sqrt

import numpy as np
import pandas as pd

from ..estimators.significance import holm_levels, significance_level
from ._published import CONFIDENCE
from .rounded_table import ROUNDING, Row, checked_rows, standard_errors

_COLUMNS = ["system", "baseline", "metric", "difference", "p_low", "p_high"]


def published_pairs(table: pd.DataFrame | None = None) -> pd.DataFrame:
    """Deduce what paired tests would say, over all per-item scores that fit the published table.

    Completion ranges over every overlap of the two counts, with the exact McNemar test; its bounds
    are certain. Recall takes its standard errors from the intervals, at the worst correlation and
    rounding; its bounds are approximate. Both take each item to have a source of its own.

    Parameters
    ----------
    table : DataFrame, optional
        Another table with ``system``, ``metric``, ``estimate``, ``conf_low``, ``conf_high`` and
        ``n_items``: shares rounded to two places, with 95% percentile intervals.

    Returns
    -------
    DataFrame
        ``system``, ``baseline``, ``metric``, the ``difference`` of the rounded figures, ``p_low``
        and ``p_high`` (uncorrected), and the ``verdict`` after Holm's correction within each
        metric: "differs" whatever the pairing, "cannot differ", or "open".
    """
    found = checked_rows(table)
    rows = [
        (
            *(row["system"], other["system"], metric),
            round(row["estimate"] - other["estimate"], 9),
            *bounds(*sorted((row, other), key=lambda one: one["estimate"])),
            *(row["post_hoc"], other["post_hoc"]),
        )
        for metric, bounds in (("complete", _mcnemar_bounds), ("recall", _normal_bounds))
        for other, row in combinations(found[metric].values(), 2)
    ]
    frame = pd.DataFrame(rows, columns=[*_COLUMNS, "post_hoc", "baseline_post_hoc"])
    # Holm's correction is monotone, so the two extremes bound every case between them.
    family, alpha = frame["metric"].factorize()[0], significance_level(CONFIDENCE)
    at_best, at_worst = (
        p < holm_levels(p, family, alpha) for p in frame[["p_low", "p_high"]].to_numpy(float).T
    )
    verdict = np.select([at_worst, at_best], ["differs", "open"], "cannot differ")
    frame.insert(len(_COLUMNS), "verdict", verdict)
    return frame.assign(origin="deduced")


def _mcnemar_bounds(lower: Row, higher: Row) -> tuple[float, float]:
    """p is least if one system's items hold the other's, and greatest if they overlap least."""
    from scipy.special import bdtr

    def p_value(lead: int, losses: int) -> float:
        return min(2 * float(bdtr(losses, 2 * losses + lead, 0.5)), 1.0) if lead > 0 else 1.0

    behind, ahead = lower["counts"], higher["counts"]
    widest = max(ahead[-1] - behind[0], behind[-1] - ahead[0])
    most_losses = min(behind[-1], higher["n_items"] - ahead[0])
    return p_value(widest, 0), p_value(ahead[0] - behind[-1], most_losses)


def _normal_bounds(lower: Row, higher: Row) -> tuple[float, float]:
    """p is least at a correlation of 1, and greatest at −1."""

    def p_value(gap: float, error: float) -> float:
        return erfc(max(gap, 0) / error / sqrt(2)) if error > 0 else 0.0

    gap = higher["estimate"] - lower["estimate"]
    (least, most), (other_least, other_most) = standard_errors(lower), standard_errors(higher)
    return (
        p_value(gap + 2 * ROUNDING, max(least - other_most, other_least - most)),
        p_value(gap - 2 * ROUNDING, most + other_most),
    )
