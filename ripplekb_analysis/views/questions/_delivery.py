"""How many replies could not be read, and why?"""

from dataclasses import replace

import pandas as pd

from ...status import STATUS_NAMES
from .. import render
from ..render import telling, wording
from ..render.frames import ESTIMATE_COLUMNS
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import grid


def _lost(frame: Frame) -> pd.Series:
    return (frame["metric"] != "ok") & (frame["count"] > 0)


QUESTION = Question(
    "delivery",
    "Delivery",
    columns=(*ESTIMATE_COLUMNS, "count"),
    metrics=STATUS_NAMES,
    detects=_lost,
    worth_drawing=lambda frame: _lost(frame).any(),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Replies by status, from ``diagnostics.delivery``."""
    shown = frame[(frame["metric"] == "ok") | _lost(frame)]
    table = grid(
        "Delivery of replies, by cause",
        pd.concat([shown.assign(cell="Items"), shown.assign(cell="Share")]),
        study,
        across="cell",
        down="metric",
        cell=lambda row: (
            wording.count(row["count"]) if row["cell"] == "Items" else wording.with_interval(row)
        ),
        notes=["A cause that a system never met is left out."],
    )
    return replace(table, data=frame, header=["System", "Status", *table.header[2:]])


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Unreadable replies by cause, from ``diagnostics.delivery``."""
    title, label = "Why are replies unreadable?", "Share of replies that could not be read"
    met = {*frame.loc[_lost(frame), "metric"]}
    causes = [status for status in STATUS_NAMES if status in met]
    return render.stacks(title, frame, study, ax, parts=causes, axis_label=label)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Who has the most unreadable replies, and why."""
    real, name = telling.real_rows(frame, study)
    lost = real[_lost(real)].sort_values("count", ascending=False, kind="stable")
    told = []
    for system, own in telling.by_system(lost).items():
        rows = list(own.values())
        total = sum(row["count"] for row in rows)
        causes = (f"{wording.metric_noun(r['metric'])} ({wording.count(r['count'])})" for r in rows)
        items = wording.counted(rows[0]["n_items"], "item")
        text = f"{name(system)} gave no readable reply on {wording.count(total)} of {items}"
        run = study.runs.get(system) if study else None
        text += ", with repeats averaged" if run and run.answers["repeat"].nunique() > 1 else ""
        told.append((total, f"{text}: {wording.listed(causes)}."))
    told.sort(key=lambda entry: -entry[0])
    sentences = telling.first_few((text for _, text in told), "systems with unreadable replies")
    return sentences or (["Every reply of a real system could be read."] if len(real) else [])
