"""Was a missed unit left out, or ranked too low?"""

from .. import render
from ..render import telling, wording
from ..render.frames import CAPTION, ESTIMATE_COLUMNS
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import grid

_MISSES = {
    "ranked_low": "ranked below the cutoff",
    "left_out": "left out of the ranking",
    "unreadable": "lost with an unreadable reply",
}
QUESTION = Question(
    "misses",
    "Left out or too low",
    columns=(*ESTIMATE_COLUMNS, "unit", "count"),
    worth_drawing=lambda frame: frame["count"].any(),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Missed units by how they were missed, from ``diagnostics.misses``."""
    note = "A cell counts units, then gives their mean share over items."
    title = "How affected units were missed"
    return grid(title, frame, study, down="unit", cell=wording.with_count, notes=[note])


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Missed units by how they were missed, from ``diagnostics.misses``."""
    shown = frame.assign(**{CAPTION: frame["unit"].astype(str) + " units"}).drop(columns="unit")
    title, label = "How are affected units missed?", "Share of affected units missed"
    return render.stacks(title, shown, study, ax, parts=[*_MISSES], axis_label=label)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How each system most often misses a unit."""
    real, name = telling.real_rows(frame, study)
    counts = real.groupby(["system", "metric"], observed=True, as_index=False)["count"].sum()
    return [
        f"For {systems}, a missed unit is most often {_MISSES[cause]}."
        for cause, systems in telling.commonest(counts, name).items()
    ] or (["No real system misses any affected unit."] if len(real) else [])
