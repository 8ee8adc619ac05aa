"""What if a tool put the edited sentence first?"""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import variants
from ..render.frames import of_metric, require
from ..render.question import Question
from ..render.table import Table
from ..render.telling import real_rows

FRAME = (variants.COLUMNS, "diagnostics.pinned")


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Scores with the edited sentence moved to the top, from ``diagnostics.pinned``."""
    require(frame, *FRAME)
    note = "A deployed tool knows which sentence was edited. Pinning it takes one of the slots."
    return variants.table("Scores with the edited sentence pinned first", frame, study, note)


@render.titled
def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Completion, or ``metric``, with the edited sentence first, from ``diagnostics.pinned``."""
    require(frame, *FRAME)
    title = "What does pinning the edited sentence first change?"
    return variants.figure(title, of_metric(frame, metric), study, ax)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The largest effects of pinning."""
    real, name = real_rows(frame, study, *FRAME)
    told = variants.findings(real, name, "Pinning the edited sentence first", "as ranked", "pinned")
    return [*map(str, told)]  # without weight: ``recovery`` tells of the same fault


QUESTION = Question(
    "pinned",
    "Edit pinned first",
    "diagnostics.pinned",
    table,
    figure,
    findings,
    detects=lambda frame: variants.moved(frame) & (frame["metric"] == "complete"),
    worth_drawing=variants.any_moved,
)
