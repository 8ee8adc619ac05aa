"""Delivery."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from ...status import STATUS_NAMES
from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import by_system, first_few, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """How many replies could be read, and why the rest could not, from ``diagnostics.delivery``."""
    require(frame, (*ESTIMATE_COLUMNS, "count"), "diagnostics.delivery")
    shown = frame[(frame["metric"] == "ok") | (frame["count"] > 0)]
    cells = pd.concat([shown.assign(cell="Items"), shown.assign(cell="Share")])
    table = grid(
        "Delivery of replies, by cause",
        cells,
        study,
        across="cell",
        down="metric",
        cell=lambda row: (
            wording.count(row["count"]) if row["cell"] == "Items" else wording.with_interval(row)
        ),
        notes=["A cause that a system never met is left out. Repeats are averaged."],
    )
    return replace(table, data=frame, header=["System", "Status", *table.header[2:]])


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Why replies could not be read, from ``diagnostics.delivery``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.delivery")
    causes = [status for status in STATUS_NAMES if status != "ok"]
    label = "Share of replies that could not be read"
    return render.stacks(
        "Why are replies unreadable?", frame, study, ax, parts=causes, axis_label=label
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Who has the most unreadable replies and why, from ``diagnostics.delivery``."""
    real, name = real_rows(frame, study, (*ESTIMATE_COLUMNS, "count"), "diagnostics.delivery")
    lost = real[(real["metric"] != "ok") & (real["count"] > 0)]
    told = []
    for system, own in by_system(lost.sort_values("count", ascending=False, kind="stable")).items():
        rows = list(own.values())
        total = sum(row["count"] for row in rows)
        causes = (f"{wording.metric_noun(r['metric'])} ({wording.count(r['count'])})" for r in rows)
        items = wording.counted(rows[0]["n_items"], "item")
        text = f"{name(system)} gave no readable reply on {wording.count(total)} of {items}"
        run = study.runs.get(system) if study else None
        text += ", with repeats averaged" if run and run.answers["repeat"].nunique() > 1 else ""
        told.append((total, f"{text}: {wording.listed(causes)}."))
    told.sort(key=lambda entry: -entry[0])
    sentences = first_few((text for _, text in told), "systems with unreadable replies")
    return sentences or (["Every reply of a real system could be read."] if len(real) else [])


QUESTION = Question(
    "delivery", "Delivery", "diagnostics.delivery", table=table, figure=figure, findings=findings
)
