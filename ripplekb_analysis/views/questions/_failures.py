"""Why is each item incomplete?"""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import telling, wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import ITEMS, grid
from ..render.table import Table
from ..render.telling import real_rows

FRAME = ((*ESTIMATE_COLUMNS, "count"), "diagnostics.failures")
_CAUSES = {
    "downstream_only": "misses only downstream units",
    "edited_only": "misses only the edited sentence",
    "both": "misses both the edited sentence and downstream units",
    "unreadable": "has an unreadable reply",
}


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Items by what was missed, from ``diagnostics.failures``."""
    require(frame, *FRAME)
    return grid(
        "Why items are incomplete",
        frame,
        study,
        labels={"complete": "Complete"},
        cell=wording.with_count,
        totals=ITEMS,
        notes=["Columns name what was missed, as a count of items and as a share."],
    )


@render.titled
def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """The incomplete items by what was missed, from ``diagnostics.failures``."""
    require(frame, *FRAME)
    title, label = "Why are items incomplete?", "Incomplete items, by what was missed"
    return render.stacks(title, frame, study, ax, parts=[*_CAUSES], axis_label=label)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Each system's commonest cause of an incomplete item."""
    real, name = real_rows(frame, study, *FRAME)
    return [
        f"For {systems}, an incomplete item most often {_CAUSES[cause]}."
        for cause, systems in telling.commonest(real[real["metric"] != "complete"], name).items()
    ] or (["Every real system completes every item."] if len(real) else [])


QUESTION = Question(
    "failures",
    "Why incomplete",
    "diagnostics.failures",
    table,
    figure,
    findings,
    worth_drawing=lambda frame: frame.loc[frame["metric"] != "complete", "count"].any(),
)
