"""Which kinds of rule does a system miss?"""

from .. import render
from ..render import telling, wording
from ..render.extremes import clear_gaps, has_pairs, largest_groups
from ..render.frames import ESTIMATE_COLUMNS
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid
from ..render.telling import real_rows

_MOST_COLUMNS = 6
_NOTE = "Downstream units by the rule that derives them; 'above' and 'below' are thresholds."
QUESTION = Question("recovery_by_rule", "Kinds of rule", columns=(*ESTIMATE_COLUMNS, "rule"))


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Recall for each kind of rule, from ``diagnostics.recovery_by_rule``."""
    sizes = frame.groupby("rule")["n_items"].max()
    title = "Recall by kind of rule"
    if len(sizes) > _MOST_COLUMNS:
        return grid(title, frame, study, down="rule", totals=ITEMS, rank_by=(), notes=[_NOTE])
    counts = ", ".join(f"{rule} {n:,}" for rule, n in sizes.items())
    notes = [_NOTE, f"Items with a unit of each kind: {counts}."]
    return grid(title, frame, study, across="rule", rank_by=(), notes=notes)


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Recall for each kind of rule, from ``diagnostics.recovery_by_rule``."""
    title = "Which kinds of rule does each system miss?"
    shown, notes = largest_groups(frame, "rule")
    return render.dots(title, shown, study, ax, series="rule", rank_by=(), notes=[_NOTE, *notes])


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The systems that clearly miss one kind of rule more than another."""
    real, name = real_rows(frame, study)
    sentences = (
        f"Recall for {name(low['system'])} is {wording.with_interval(low)} on units derived by the "
        f"rule '{low['rule']}', against {wording.with_interval(high)} for '{high['rule']}'."
        for high, low in clear_gaps(real)
    )
    none = "No real system clearly misses one kind of rule more than another."
    return telling.first_few(sentences, "such systems") or [none] * has_pairs(real)
