"""Beside the published rows."""

from dataclasses import replace

from .. import render
from ..render import origins, wording
from ..render.frames import CAPTION, ESTIMATE_COLUMNS, records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid
from ..render.telling import by_system, real_rows

_TITLE = "Computed scores beside published ones"
OWN_ITEMS = (
    "Only runs on the authors' own items, which are not public, can reproduce or contradict "
    "their figures."
)
QUESTION = Question(
    "beside_published",
    "Beside the published rows",
    columns=(*ESTIMATE_COLUMNS, "origin", "published_row"),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Computed rows under their published counterparts, from ``diagnostics.beside_published``."""
    rows = origins.side_by_side(frame)
    rows["figures"] = [
        "Computed" if row["origin"] == "computed" else f"Published: {row['counterpart']}"
        for row in records(rows)
    ]
    shown = grid(_TITLE, rows, study, down="figures", totals=ITEMS, notes=[OWN_ITEMS])
    return replace(shown, data=frame)


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Computed scores against their published rows, from ``diagnostics.beside_published``."""
    rows = origins.side_by_side(frame)
    rows[CAPTION] = [wording.metric_label(name, wording.depth(rows)) for name in rows["metric"]]
    rows["origin"] = [origin.capitalize() for origin in rows["origin"]]
    notes = [f"Published rows: {wording.listed(rows['counterpart'].unique())}.", OWN_ITEMS]
    return render.dots(
        _TITLE, rows, study, ax, series="origin", rank_by=(), axis_label="Score", notes=notes
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Computed completion beside the published, from ``diagnostics.beside_published``."""
    real, name = real_rows(origins.side_by_side(frame), study)
    pairs = [
        f"{name(system)} {wording.percent(own['computed']['estimate'])} against "
        f"{wording.percent(own['published']['estimate'])}"
        for system, own in by_system(real[real["metric"] == "complete"], "origin").items()
    ]
    sentence = f"Computed against published completion at 2G: {wording.listed(pairs, 8)}."
    return [f"{sentence} {OWN_ITEMS}"] if pairs else []
