"""Was a missed unit left out, or ranked too low?"""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import telling, wording
from ..render.frames import CAPTION, ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import real_rows

FRAME = ((*ESTIMATE_COLUMNS, "unit", "count"), "diagnostics.misses")
_MISSES = {
    "ranked_low": "ranked below the cutoff",
    "left_out": "left out of the ranking",
    "unreadable": "lost with an unreadable reply",
}


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Missed units by how they were missed, from ``diagnostics.misses``."""
    require(frame, *FRAME)
    note = "A cell counts units, then gives their mean share over items."
    title = "How affected units were missed"
    return grid(title, frame, study, down="unit", cell=wording.with_count, notes=[note])


@render.titled
def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Missed units by how they were missed, from ``diagnostics.misses``."""
    require(frame, *FRAME)
    shown = frame.assign(**{CAPTION: frame["unit"].astype(str) + " units"}).drop(columns="unit")
    title, label = "How are affected units missed?", "Share of affected units missed"
    return render.stacks(title, shown, study, ax, parts=[*_MISSES], axis_label=label)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """How each system most often misses a unit."""
    real, name = real_rows(frame, study, *FRAME)
    counts = real.groupby(["system", "metric"], observed=True, as_index=False)["count"].sum()
    return [
        f"For {systems}, a missed unit is most often {_MISSES[cause]}."
        for cause, systems in telling.commonest(counts, name).items()
    ] or (["No real system misses any affected unit."] if len(real) else [])


QUESTION = Question(
    "misses",
    "Left out or too low",
    "diagnostics.misses",
    table,
    figure,
    findings,
    worth_drawing=lambda frame: frame["count"].any(),
)
