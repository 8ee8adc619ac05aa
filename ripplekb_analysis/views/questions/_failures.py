"""Why is each item incomplete?"""

from .. import render
from ..render import telling, wording
from ..render.frames import ESTIMATE_COLUMNS
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid

_CAUSES = {
    "downstream_only": "misses only downstream units",
    "edited_only": "misses only the edited sentence",
    "both": "misses both the edited sentence and downstream units",
    "unreadable": "has an unreadable reply",
}
QUESTION = Question(
    "failures",
    "Why incomplete",
    columns=(*ESTIMATE_COLUMNS, "count"),
    metrics=("complete", *_CAUSES),
    worth_drawing=lambda frame: frame.loc[frame["metric"] != "complete", "count"].any(),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Items by what was missed, from ``diagnostics.failures``."""
    return grid(
        "Why items are incomplete",
        frame,
        study,
        labels={"complete": "Complete"},
        cell=wording.with_count,
        totals=ITEMS,
        notes=["Columns name what was missed, as a count of items and as a share."],
    )


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """The incomplete items by what was missed, from ``diagnostics.failures``."""
    title, label = "Why are items incomplete?", "Incomplete items, by what was missed"
    return render.stacks(title, frame, study, ax, parts=[*_CAUSES], axis_label=label)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Each system's commonest cause of an incomplete item."""
    real, name = telling.real_rows(frame, study)
    return [
        f"For {systems}, an incomplete item most often {_CAUSES[cause]}."
        for cause, systems in telling.commonest(real[real["metric"] != "complete"], name).items()
    ] or (["Every real system completes every item."] if len(real) else [])
