"""What the published table allows on a part of its items."""

from math import nan, sqrt

import pandas as pd

from ..errors import InputError
from ..options import check_whole_number
from ._published import CONFIDENCE
from .rounded_table import ROUNDING, Z, checked_rows, standard_errors


def published_partition(n_items: int = 90, table: pd.DataFrame | None = None) -> pd.DataFrame:
    """Deduce each published system's completion on some of the items.

    Parameters
    ----------
    n_items : int
        How many items; the report partition holds 90 of the 150.
    table : DataFrame, optional
        Another table, as for ``published_pairs``.

    Returns
    -------
    DataFrame
        Per ``system``, completion as a share: ``low`` and ``high`` for certain, and ``conf_low``
        and ``conf_high`` with 95% probability if the split was random (hypergeometric).
        ``recall_conf_low`` and ``recall_conf_high`` are the latter for recall, and approximate.
        ``pooled`` and ``recall_pooled`` are the table's own figures, on ``n_pooled`` items.
    """
    from scipy.stats import hypergeom

    if isinstance(n_items, pd.DataFrame):
        raise InputError("n_items comes first; pass the table as table=...")
    found, tail, rows = checked_rows(table), (1 - CONFIDENCE) / 2, []
    if not found["complete"]:
        raise InputError("the table has no rows whose metric is complete")
    for system, row in found["complete"].items():
        total, counts = row["n_items"], row["counts"]
        check_whole_number("n_items", n_items, 1, total)
        ends = {
            "low": max(counts[0] - (total - n_items), 0),
            "high": min(counts[-1], n_items),
            "conf_low": hypergeom.ppf(tail, total, counts[0], n_items),
            "conf_high": hypergeom.ppf(1 - tail, total, counts[-1], n_items),
        }
        recall = found["recall"].get(system, dict.fromkeys(row, nan))
        margin = ROUNDING + Z * standard_errors(recall)[1] * sqrt(total / n_items - 1)
        rows.append(
            {"system": system}
            | {name: count / n_items for name, count in ends.items()}
            | {"recall_conf_low": max(recall["estimate"] - margin, 0)}
            | {"recall_conf_high": min(recall["estimate"] + margin, 1)}
            | {"pooled": row["estimate"], "recall_pooled": recall["estimate"]}
            | {"n_items": n_items, "n_pooled": total, "post_hoc": row["post_hoc"]}
        )
    return pd.DataFrame(rows).assign(origin="deduced")
