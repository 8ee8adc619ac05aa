"""Published scores."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from ...io.reference import PUBLISHED
from ...study import Study
from .. import render
from ..render import origins, wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.roster import Roster
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import by_system, real_rows

_NOTES = [origins.PUBLISHED, *PUBLISHED["caveats"]]


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """The published table with its caveats, from ``diagnostics.published``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.published")
    table = grid("Published scores", frame, None, notes=_NOTES)
    roster = Roster(frame)
    order = [roster.label(system) for system in roster.systems]
    return replace(table, rows=sorted(table.rows, key=lambda row: order.index(row[0])))


@render.titled
def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """The published recall and completion with their caveats, from ``diagnostics.published``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.published")
    return render.plane("Recall against completion, as published", frame, None, ax, notes=_NOTES)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The published leader, and the system whose two scores lie furthest apart."""
    frame, name = real_rows(frame, None, ESTIMATE_COLUMNS, "diagnostics.published")
    rows = [(own["complete"], own["recall"]) for own in by_system(frame).values()]
    extremes = {
        "the highest completion": max(rows, key=lambda row: row[0]["estimate"]),
        "completion furthest below its recall": min(
            rows, key=lambda row: row[0]["estimate"] - row[1]["estimate"]
        ),
    }
    return [
        f"As published, at 2G, {name(complete['system'])} has {what}: "
        f"{wording.with_interval(complete)}, with recall {wording.with_interval(recall)}."
        for what, (complete, recall) in extremes.items()
    ]


QUESTION = Question(
    "published",
    "Published scores",
    "diagnostics.published",
    table=table,
    figure=figure,
    findings=findings,
    explorable=False,
)
