"""Published scores."""

from dataclasses import replace

from ...io.reference import PUBLISHED
from .. import render
from ..render import origins, wording
from ..render.frames import ESTIMATE_COLUMNS
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import grid
from ..render.telling import by_system, real_rows

_NOTES = [origins.PUBLISHED, *PUBLISHED["caveats"]]
QUESTION = Question("published", "Published scores", columns=ESTIMATE_COLUMNS, explorable=False)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The published table with its caveats, from ``diagnostics.published``."""
    table = grid("Published scores", frame, None, notes=_NOTES)
    roster = Roster(frame)
    order = [roster.label(system) for system in roster.systems]
    return replace(table, rows=sorted(table.rows, key=lambda row: order.index(row[0])))


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """The published recall and completion with their caveats, from ``diagnostics.published``."""
    return render.plane("Recall against completion, as published", frame, None, ax, notes=_NOTES)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The published leader, and the system whose two scores lie furthest apart."""
    frame, name = real_rows(frame, None)
    rows = [(own["complete"], own["recall"]) for own in by_system(frame).values()]
    extremes = {
        "the highest completion": max(rows, key=lambda row: row[0]["estimate"]),
        "completion furthest below its recall": min(
            rows, key=lambda row: row[0]["estimate"] - row[1]["estimate"]
        ),
    }
    return [
        f"As published, at 2G, {name(complete['system'])} has {what}: "
        f"{wording.with_interval(complete)}, with recall {wording.with_interval(recall)}."
        for what, (complete, recall) in extremes.items()
    ]
