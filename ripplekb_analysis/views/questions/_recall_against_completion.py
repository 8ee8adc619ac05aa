"""Recall against completion."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import origins
from ..render.frames import ESTIMATE_COLUMNS, of_metric, require
from ..render.question import Question


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    chance: pd.DataFrame | None = None,
) -> render.Axes:
    """Each system as a point of recall and completion. Its parameters are as for ``intervals``."""
    require(frame, ESTIMATE_COLUMNS, "estimate")
    for metric in ("recall", "complete"):
        of_metric(frame, metric)
    title = f"Recall against completion, as {origins.kind(frame).lower()}"
    return render.plane(title, frame, study, ax, chance=chance)


QUESTION = Question(
    "recall_against_completion", "Recall against completion", "estimate", figure=figure
)
