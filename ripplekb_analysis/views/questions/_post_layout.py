"""The study's scores, laid out as the post lays out its own."""

from ..render import origins, wording
from ..render.question import Frame, Question, Study, Table
from ..render.shapes import grid

QUESTION = Question("post_layout", "The post's layout", "estimate", explorable=False)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Three columns, from ``estimate``. ``method="percentile"`` gives the post's intervals."""
    title, notes = f"{origins.kind(frame)} scores in the post's layout", []
    if wording.only(frame, "method") == "percentile":
        title += " and interval method"
        notes.append("Percentile intervals are too narrow near 0% and 100%.")
    return grid(title, frame, study, notes=notes)
