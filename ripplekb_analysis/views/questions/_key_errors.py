"""What if the answer key has errors?"""

from dataclasses import replace

import pandas as pd

from .. import render
from ..render import frames, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import grid
from ..render.telling import real_rows

_SPREAD = (
    "These errors are simulated, not found. Their ranges show how far single wrong keys spread."
)
QUESTION = Question(
    "key_errors",
    "Errors in the key",
    columns=(*frames.ESTIMATE_COLUMNS, "error", "share", "order_kept"),
    explorable=False,
)


def _error(row: wording.Record) -> str:
    share = wording.stated_percent(row["share"])
    names = {"none": "as given", "units added": f"{share} more affected units"}
    return names.get(row["error"], f"{share} of {row['error']}")


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Scores and ranks under supposed errors in the key, from ``diagnostics.key_errors``."""

    def cell(row: wording.Record) -> str:
        text = wording.with_interval(row)
        if pd.notna(row["rank"]):
            text += f" · rank {wording.count(row['rank'])}"
            if row["method"] == "keys":
                text += f", kept in {wording.percent(row['order_kept'])}"
        return text

    notes = [_SPREAD, "Kept is the share of those keys under which a system holds its rank."]
    shown = frame.drop(columns=["error", "share"]).assign(key=[*map(_error, frames.records(frame))])
    table = grid("Scores if the key were wrong", shown, study, down="key", cell=cell, notes=notes)
    return replace(table, data=frame)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """Completion, or ``metric``, under simulated errors, from ``diagnostics.key_errors``."""
    frame = frames.of_metric(frame, metric)
    signed = frame["share"].fillna(0).where(frame["error"] != "edges dropped", -frame["share"])
    ticks = {at: f"{100 * at:+g}".replace("-", "−") if at else "0" for at in signed.unique()}
    return render.curves(
        "What if the key were wrong?",
        frame.drop(columns=["error", "share"]).assign(place=signed),
        study,
        ax,
        x="place",
        x_label="% of edges dropped (−)\nor of units added (+)",
        ticks=ticks,
        notes=[_SPREAD],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The system that the largest error of each kind moves most, and whether the top one stays."""
    real, name = real_rows(frame, study)
    real = real[real["metric"] == "complete"]
    given = real[real["error"] == "none"].set_index("system")["estimate"]
    sentences = []
    for _, part in frames.groups(real[real["error"] != "none"], ["error"]):
        rows = frames.records(part[part["share"] == part["share"].max()])
        moved = max(rows, key=lambda row: abs(row["estimate"] - given[row["system"]]))
        leader = max(rows, key=lambda row: (row["n_items"], given[row["system"]]))
        text = (
            f"With {_error(moved)} in simulation, completion moves most for "
            f"{name(moved['system'])}: from {wording.percent(given[moved['system']])} to "
            f"{wording.percent(moved['estimate'])}, or "
            f"{wording.span(moved['conf_low'], moved['conf_high'], 'complete')}% on single keys."
        )
        if sum(row["item_set"] == leader["item_set"] for row in rows) > 1:
            kept = wording.percent(leader["order_kept"])
            text += f" {name(leader['system'])} keeps its top place under {kept} of the keys."
        sentences.append(text)
    return sentences
