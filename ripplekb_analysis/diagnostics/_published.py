"""The published table."""

import pandas as pd

from ..io.reference import PUBLISHED
from ..metrics import HEADLINE_METRICS

PUBLISHED_CAVEATS: tuple[str, ...] = tuple(PUBLISHED["caveats"])
ENDS = ["estimate", "conf_low", "conf_high"]
CONFIDENCE = 0.95


def published() -> pd.DataFrame:
    """The eight rows of the published table, as they were rounded there.

    Returns
    -------
    DataFrame
        ``estimate``'s columns, ``post_hoc`` for the † mark, and ``origin``, always ``published``.
    """
    rows = [
        {"system": row["system"], "metric": metric}
        | dict(zip(ENDS, row[metric], strict=True))
        | {"n_items": PUBLISHED["n_items"], "method": "percentile", "confidence_level": CONFIDENCE}
        | {"parser": "strict", "budget": 2.0, "post_hoc": row["post_hoc"]}
        for row in PUBLISHED["rows"]
        for metric in HEADLINE_METRICS
    ]
    return pd.DataFrame(rows).assign(scripted=False, origin="published")
