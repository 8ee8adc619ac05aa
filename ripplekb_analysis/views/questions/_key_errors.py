"""Errors in the key."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, groups, of_metric, records, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import extent, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Scores and ranks under supposed errors in the key, from ``diagnostics.key_errors``."""
    require(frame, (*ESTIMATE_COLUMNS, "error", "share", "order_kept"), "diagnostics.key_errors")

    def cell(row: wording.Record) -> str:
        text = wording.with_interval(row)
        if pd.notna(row["rank"]):
            text += f" · rank {wording.count(row['rank'])}"
            if row["error"] != "none":
                text += f", kept in {wording.percent(row['order_kept'])}"
        return text

    notes = [
        "These errors are simulated, not found. Scores are means over the altered keys.",
        "Kept is the share of those keys under which a system holds its original rank.",
    ]
    shown = frame.drop(columns=["error", "share"]).assign(
        key=[wording.key_error(row) for row in records(frame)], error=frame["error"]
    )
    table = grid("Scores if the key were wrong", shown, study, down="key", cell=cell, notes=notes)
    return replace(table, data=frame)


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Completion, or ``metric``, under simulated errors, from ``diagnostics.key_errors``."""
    require(frame, (*ESTIMATE_COLUMNS, "error", "share"), "diagnostics.key_errors")
    frame = of_metric(frame, metric)
    signed = frame["share"].fillna(0).where(frame["error"] != "edges dropped", -frame["share"])
    shares = sorted(signed.unique())
    ticks = {
        float(place): f"{wording.stated_percent(abs(share))}\n{'added' if share > 0 else 'dropped'}"
        if share
        else "As\ngiven"
        for place, share in enumerate(shares)
    }
    return render.curves(
        "What if the key were wrong?",
        frame.drop(columns=["error", "share"]).assign(place=signed.map(shares.index)),
        study,
        ax,
        x="place",
        x_label="Simulated errors: share of the key's edges dropped, or of units added",
        ticks=ticks,
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """What the largest simulated errors do to completion, from ``diagnostics.key_errors``."""
    columns = (*ESTIMATE_COLUMNS, "error", "share", "order_kept")
    real, name = real_rows(frame, study, columns, "diagnostics.key_errors")
    real = real[real["metric"] == "complete"]
    given = real[real["error"] == "none"].set_index("system")["estimate"]
    sentences = []
    for _, part in groups(real[real["error"] != "none"], ["error"]):
        worst = part[part["share"] == part["share"].max()]
        shifts = worst.set_index("system")["estimate"] - given
        least_sure = records(worst.sort_values("order_kept", kind="stable"))[0]
        text = (
            f"With {wording.key_error(least_sure)} in simulation, completion moves by "
            f"{extent(shifts, partial(wording.difference, metric='complete'))}"
        )
        has_rivals = worst["item_set"].duplicated().any()
        if has_rivals and least_sure["order_kept"] == 1:
            text += ", and every system keeps its place"
        elif has_rivals:
            text += (
                f"; the least settled place is that of {name(least_sure['system'])}, kept in "
                f"{wording.percent(least_sure['order_kept'])} of the altered keys"
            )
        sentences.append(f"{text}.")
    return sentences


QUESTION = Question(
    "key_errors",
    "Errors in the key",
    "diagnostics.key_errors",
    table=table,
    figure=figure,
    findings=findings,
)
