"""What if a tool put the edited sentence first?"""

from ..render import variants, wording
from ..render.frames import of_metric
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.telling import real_rows

QUESTION = Question(
    "pinned",
    "Edit pinned first",
    columns=variants.COLUMNS,
    detects=lambda frame: variants.moved(frame) & (frame["metric"] == "complete"),
    worth_drawing=variants.any_moved,
)


def _unnamed(study: Study | None) -> list[str]:
    n_items = sum(item.edit is None for item in study.items) if study else 0
    items = wording.counted(n_items, "item")
    return [f"Nothing is pinned on the {items} with no edited sentence named."] * bool(n_items)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Scores with the edited sentence moved to the top, from ``diagnostics.pinned``."""
    note = "A deployed tool knows which sentence was edited. Pinning it takes one of the slots."
    return variants.table(
        "Scores with the edited sentence pinned first", frame, study, note, *_unnamed(study)
    )


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """Completion, or ``metric``, with the edited sentence first, from ``diagnostics.pinned``."""
    title = "What does pinning the edited sentence first change?"
    return variants.figure(title, of_metric(frame, metric), study, ax)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The largest effects of pinning."""
    real, name = real_rows(frame, study)
    told = variants.findings(real, name, "Pinning the edited sentence first", "as ranked", "pinned")
    return [
        *map(str, told),
        *_unnamed(study),
    ]  # without weight: ``recovery`` tells of the same fault
