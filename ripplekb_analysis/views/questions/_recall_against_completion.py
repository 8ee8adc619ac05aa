"""Does finding most of the affected units mean finding all of them?"""

from __future__ import annotations

import pandas as pd

from ...diagnostics import requirements
from ...errors import UnsupportedError
from ...metrics import HEADLINE_METRICS
from ...study import Study
from .. import render
from ..render import frames, origins, telling, wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.telling import Finding, real_rows

FRAME = (ESTIMATE_COLUMNS, "estimate")
_LEAST_GAP = 0.1


@render.titled
def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    chance: pd.DataFrame | None = None,
) -> render.Axes:
    """Each system as a point of recall and completion, from ``estimate``."""
    require(frame, *FRAME)
    if not _has_both(frame):
        raise UnsupportedError("This figure needs both recall and completion.")
    title = f"Recall against completion, as {origins.kind(frame).lower()}"
    return render.plane(title, frame, study, ax, chance=chance)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The system of highest recall among those whose completion lies well below it."""
    real, name = real_rows(frame, study, *FRAME)
    if frames.group_columns(real):
        return []
    scores = [
        (own["recall"]["estimate"], own["complete"]["estimate"], system)
        for system, own in telling.by_system(real).items()
        if {*HEADLINE_METRICS} <= own.keys()
    ]
    if not (apart := [one for one in scores if one[0] - one[1] >= _LEAST_GAP]):
        return []
    recall, complete, system = max(apart)
    text = (
        f"Finding most is not finding all: {name(system)} finds {wording.percent(recall)} of the "
        f"affected units on average, but all of them in {wording.percent(complete)} of items."
    )
    return [Finding(text, recall * (recall - complete))]


def _has_both(frame: pd.DataFrame) -> bool:
    return {*HEADLINE_METRICS} <= {*frame.loc[frame["estimate"].notna(), "metric"]}


def _check(study: Study) -> None:
    requirements.require_column(study, "Recall against completion", "recall")


QUESTION = Question(
    "recall_against_completion",
    "Recall against completion",
    "estimate",
    figure=figure,
    findings=findings,
    chance="diagnostics.chance",
    check=_check,
    worth_drawing=_has_both,
)
