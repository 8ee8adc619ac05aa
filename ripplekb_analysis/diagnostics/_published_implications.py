"""What the post's text implies, together with its table."""

import pandas as pd

from ..io.reference import PUBLISHED
from ._published_prose import published_prose
from .rounded_table import ROUNDING, checked_rows

QWEN, OPUS = "Qwen3 32B", "Claude Opus 5"


def published_implications() -> pd.DataFrame:
    """Deduce Qwen3's scores on its unfenced replies, and how often Opus missed only the edit.

    Returns
    -------
    DataFrame
        ``system``, ``quantity``, ``metric``, the certain bounds ``low`` and ``high``, the
        ``n_items`` that they concern, and the ``reason``.
    """
    table, total = checked_rows(None), PUBLISHED["n_items"]
    left = total - int(published_prose().set_index("quantity").at["Fenced replies", "value"])
    qwen, opus = table["recall"][QWEN], table["recall"][OPUS]
    counts = table["complete"][QWEN]["counts"]
    rates = counts[0] / left, counts[-1] / left
    recalls = ((qwen["estimate"] + side * ROUNDING) * total / left for side in (-1, 1))
    zeros = "Fenced replies scored zero, so the others hold the whole score."
    # Without the edit, an item of the largest size scores best: (G − 1)/G, or (G − 2)/G at most
    # if another unit is missed too.
    g = PUBLISHED["most_affected"]
    only_edit = (opus["estimate"] - ROUNDING) * g - (g - 2)
    cap = f"It always missed the edit, and a second miss caps an item's recall at {g - 2}/{g}."
    rows = [
        (QWEN, "Completion when unfenced", "complete", *rates, left, zeros),
        (QWEN, "Recall when unfenced", "recall", *recalls, left, zeros),
        (OPUS, "Missed only the edited sentence", "complete", only_edit, 1.0, total, cap),
    ]
    columns = ["system", "quantity", "metric", "low", "high", "n_items", "reason"]
    post_hoc = [row["post_hoc"] for row in (qwen, qwen, opus)]
    return pd.DataFrame(rows, columns=columns).assign(post_hoc=post_hoc, origin="deduced")
