"""Edit and downstream."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, of_metric, records, require
from ..render.question import Question
from ..render.shapes import ITEMS, grid
from ..render.table import Table
from ..render.telling import by_system, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """The edited sentence against its consequences, from ``diagnostics.recovery``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.recovery")
    title = "Recovery of the edited sentence and of downstream units"
    note = "The gap is paired by item; below zero, the edited sentence is found less often."
    if frame.groupby("system")["n_items"].nunique().max() > 1:
        note += " Downstream recall and the gap leave out items whose edit affects nothing else."
    return grid(title, frame, study, totals=ITEMS, notes=[note])


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    chance: pd.DataFrame | None = None,
) -> render.Axes:
    """The edited sentence against its consequences, from ``diagnostics.recovery``.

    ``chance`` is the result of ``diagnostics.chance``, whose recall holds for any kind of unit.
    """
    require(frame, ESTIMATE_COLUMNS, "diagnostics.recovery")
    return render.dots(
        "Is the edited sentence found as often as its consequences?",
        _change_in_margin(frame, frame["metric"] == "edit_gap"),
        study,
        ax,
        axis_label="Share found within the cutoff",
        rank_by=["downstream_recall"],
        mark=None if chance is None else ("Chance", of_metric(chance, "recall")["estimate"].mean()),
        margin=lambda row: row["change"],
        notes=["On the right: the paired gap, edited minus downstream."],
    )


def _change_in_margin(frame: pd.DataFrame, is_change: pd.Series) -> pd.DataFrame:
    """The levels, each with its system's paired difference as text."""
    texts = {row["system"]: wording.with_interval(row) for row in records(frame[is_change])}
    return frame[~is_change].assign(change=lambda rows: [texts.get(s) for s in rows["system"]])


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The widest gap each way between the edit and its consequences (``diagnostics.recovery``)."""
    real, name = real_rows(frame, study, ESTIMATE_COLUMNS, "diagnostics.recovery")
    systems = {system: own for system, own in by_system(real).items() if "edit_gap" in own}
    gaps = {system: round(own["edit_gap"]["estimate"], 12) for system, own in systems.items()}
    sentences = []
    for sign, side in ((-1, "lowest"), (1, "highest")):
        widest = max(gaps, key=lambda system: sign * gaps[system], default=None)
        if widest is not None and sign * gaps[widest] > 0:
            own = systems[widest]
            rank = f", the {side} of any real system" if len(gaps) > 1 else ""
            sentences.append(
                f"{name(widest)} finds the edited sentence in "
                f"{wording.percent(own['edited_found']['estimate'])} of items and "
                f"{wording.percent(own['downstream_recall']['estimate'])} of downstream units; "
                f"the gap is {wording.with_interval(own['edit_gap'])}{rank}."
            )
    if gaps and not sentences:
        return [
            "On items with downstream units, every real system finds those as often as the edit."
        ]
    return sentences


QUESTION = Question(
    "recovery",
    "Edit and downstream",
    "diagnostics.recovery",
    table=table,
    figure=figure,
    findings=findings,
)
