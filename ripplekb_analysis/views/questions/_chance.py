"""Chance."""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, group_columns, groups, records, require
from ..render.question import Question
from ..render.shapes import CHANCE_NOTE, ITEMS, grid
from ..render.table import Table
from ..render.telling import within


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """What a random order scores, from ``diagnostics.chance``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.chance")
    return replace(grid("Chance levels", frame, None, totals=ITEMS), notes=[CHANCE_NOTE])


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """What a random order scores, from ``diagnostics.chance``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.chance")
    return render.dots(
        "What does a random order score?", frame, None, ax, notes=["Exact expectations."]
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """What a random order scores, from ``diagnostics.chance``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.chance")
    sentences = []
    for group, part in groups(frame, group_columns(frame)):
        levels = (
            f"{wording.metric_noun(r['metric'])} {wording.with_interval(r)}" for r in records(part)
        )
        sentence = f"A random order is expected to reach {wording.listed(levels)}."
        sentences += within(group, [sentence])
    return sentences


QUESTION = Question(
    "chance", "Chance", "diagnostics.chance", table=table, figure=figure, findings=findings
)
