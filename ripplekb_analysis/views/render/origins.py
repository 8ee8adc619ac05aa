"""What must be said wherever published figures appear, and how they pair with computed ones."""

import pandas as pd

from .frames import records

PUBLISHED = "Published by the benchmark's authors, not computed here."
INFERRED = "The counts are inferred from the rounded published figures; the authors give none."
INTERVAL_KINDS = {
    "published": "Published",
    "percentile": "Re-derived (percentile)",
    "bounded": "Default method (bounded)",
}


def kind(frame: pd.DataFrame) -> str:
    """Whether a frame's figures are ``Computed``, ``Published`` or both, for a title."""
    found = {*frame["origin"].fillna("computed")} if "origin" in frame else set()
    return " and ".join(sorted(found) or ["computed"]).capitalize()


def side_by_side(frame: pd.DataFrame) -> pd.DataFrame:
    """The computed rows of ``beside_published``, each system's followed by its published row.

    Both stand under the computed system's name and marks, told apart by ``origin``. ``counterpart``
    names the published row with its own †.
    """
    published = {
        (row["published_row"], row["metric"]): row
        for row in records(frame[frame["origin"] == "published"])
    }
    rows = []
    for row in records(frame[frame["origin"] == "computed"]):
        other = published[row["published_row"], row["metric"]]
        shared = {name: row[name] for name in ("system", "post_hoc", "scripted", "item_set")}
        shared["counterpart"] = other["published_row"] + (" †" if other["post_hoc"] else "")
        rows += [{**row, **shared}, {**other, **shared}]
    leading = ["system", "metric"]
    return pd.DataFrame(rows, columns=[*leading, *frame.columns.drop(leading), "counterpart"])
