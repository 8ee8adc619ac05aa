"""Fragility."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import CAPTION, records, require
from ..render.pairs import against_baselines, as_points, first_pairs
from ..render.question import Question
from ..render.shapes import ITEMS, Cell, count_of, listing, p_of
from ..render.table import Table
from ..render.telling import real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """How many items would overturn each conclusion, from ``diagnostics.fragility``."""
    require(frame, ("system", "baseline", "claim", "items_to_overturn"), "diagnostics.fragility")
    columns: dict[str, Cell] = {
        "Claim": wording.claim,
        "Lead": lambda row: wording.difference(row["estimate"], row["metric"]),
        "Adjusted p": p_of("p_adjusted"),
        "Items to overturn": count_of("items_to_overturn"),
        "Items to level": count_of("items_to_level"),
        **ITEMS,
    }
    return listing(
        "Items that would have to change to overturn each conclusion",
        frame,
        study,
        columns,
        shown=frame.sort_values("items_to_overturn", kind="stable"),
        names=("Leader", "Other"),
        text=["Claim"],
        notes=["Overturned: the corrected test no longer rejects. Level: the lead is gone."],
    )


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """The share of items that would overturn each conclusion, from ``diagnostics.fragility``."""
    require(frame, ("system", "baseline", "claim", "items_to_overturn"), "diagnostics.fragility")
    shown, note = first_pairs(frame.sort_values("share", kind="stable"), "most fragile")
    shown = against_baselines(shown.assign(level=shown["items_to_level"] / shown["n_items"]), study)
    shown[CAPTION] = [f"{wording.claim(row)}, {row[CAPTION]}" for row in records(shown)]
    columns = {"share": "Until the test no longer rejects", "level": "Until the lead is gone"}
    return render.dots(
        "How many items does each conclusion rest on?",
        as_points(shown.assign(metric="complete"), columns),
        study,
        ax,
        series="series",
        axis_label="Share of items that would have to change",
        rank_by=(),
        signed=False,
        margin=lambda row: wording.counted(row["items_to_overturn"], "item"),
        notes=["On the right: the items that would undo the corrected test.", note],
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The conclusion that the fewest items would overturn, from ``diagnostics.fragility``."""
    columns = ("system", "baseline", "claim", "items_to_overturn")
    real, name = real_rows(frame, study, columns, "diagnostics.fragility")
    if real.empty:
        return ["No difference holds after Holm's correction, so there is none to overturn."]
    row = records(real.sort_values("items_to_overturn", kind="stable"))[0]
    one, other = name(row["system"]), name(row["baseline"])
    claim = f"the lead of {one} over {other} in {wording.claim(row)}"
    if row["claim"] == "reversal":
        claim = f"the reversal between {one} and {other}"
    which = f"most fragile of {len(real):,} conclusions" if len(real) > 1 else "only conclusion"
    return [
        f"The {which} is {claim}: a change to {wording.count(row['items_to_overturn'])} of "
        f"{wording.counted(row['n_items'], 'item')} would overturn it."
    ]


QUESTION = Question(
    "fragility", "Fragility", "diagnostics.fragility", table=table, figure=figure, findings=findings
)
