"""Does finding most of the affected units mean finding all of them?"""

from ...diagnostics.requirements import require_column
from ...errors import UnsupportedError
from ...metrics import HEADLINE_METRICS
from .. import render
from ..render import frames, origins, telling, wording
from ..render.question import Axes, Frame, Question, Study

_LEAST_GAP = 0.1


def _has_both(frame: Frame) -> bool:
    return {*HEADLINE_METRICS} <= {*frame.loc[frame["estimate"].notna(), "metric"]}


QUESTION = Question(
    "recall_against_completion",
    "Recall against completion",
    "estimate",
    chance="diagnostics.chance",
    check=lambda study: require_column(study, "Recall against completion", "recall"),
    worth_drawing=_has_both,
)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, chance: Frame | None = None
) -> Axes:
    """Each system as a point of recall and completion, from ``estimate``."""
    if not _has_both(frame):
        raise UnsupportedError("This figure needs both recall and completion.")
    title = f"Recall against completion, as {origins.kind(frame).lower()}"
    return render.plane(title, frame, study, ax, chance=chance)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The ranked system of highest recall among those that find most, yet complete far fewer."""
    real, name = telling.real_rows(frame, study)
    if frames.group_columns(real):
        return []
    scores = [
        (own["recall"]["estimate"], own["complete"]["estimate"], system)
        for system, own in telling.main_block(real, study).items()
        if {*HEADLINE_METRICS} <= own.keys()
    ]
    if not (apart := [one for one in scores if one[0] > 0.5 and one[0] - one[1] >= _LEAST_GAP]):
        return []
    recall, complete, system = max(apart, key=lambda one: one[0])
    items = f"{wording.percent(complete)} of items" if complete else "no item"
    text = (
        f"Finding most is not finding all{wording.at_depth(real)}: {name(system)} finds "
        f"{wording.percent(recall)} of the affected units on average, but all of them in {items}."
    )
    return [telling.Finding(text, recall * (recall - complete))]
