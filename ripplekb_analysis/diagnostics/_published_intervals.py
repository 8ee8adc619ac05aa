"""The published intervals, re-derived."""

import pandas as pd

from ..estimators import count_interval
from ._published import CONFIDENCE
from .rounded_table import checked_rows


def published_intervals() -> pd.DataFrame:
    """The published completion intervals, re-derived from inferred counts of complete items.

    Returns
    -------
    DataFrame
        ``system``, ``post_hoc``, ``count``, ``other_counts`` (those that round to the same
        published row), ``n_items``, and the ends of the ``published``, ``percentile`` and
        ``bounded`` intervals.
    """
    rows = []
    for system, row in checked_rows(None)["complete"].items():
        *others, count = row["counts"]
        n = row["n_items"]
        found = {"system": system, "post_hoc": row["post_hoc"], "count": count}
        found |= {"other_counts": ", ".join(map(str, others)), "n_items": n}
        found |= {"published_low": row["conf_low"], "published_high": row["conf_high"]}
        for method in ("percentile", "bounded"):
            ends = count_interval(count, n, method=method, confidence_level=CONFIDENCE)
            found[f"{method}_low"], found[f"{method}_high"] = ends
        rows.append(found)
    return pd.DataFrame(rows)
