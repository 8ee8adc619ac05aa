"""By partition."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, of_metric, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import by_system, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Scores with a column per partition, from ``estimate(scores, by="partition")``."""
    require(frame, (*ESTIMATE_COLUMNS, "partition"), 'estimate(scores, by="partition")')
    sizes = frame.groupby("partition", sort=False, observed=True)["n_items"].max()
    note = f"Items: {', '.join(f'{n:,} in {name}' for name, n in sizes.items())}."
    title = "Computed scores in each partition"
    return grid(title, frame, study, across="partition", down="metric", rank_by=(), notes=[note])


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
    chance: pd.DataFrame | None = None,
) -> render.Axes:
    """Completion, or ``metric``, in each partition, from ``estimate(scores, by="partition")``.

    ``chance`` is the pooled result of ``diagnostics.chance``.
    """
    require(frame, (*ESTIMATE_COLUMNS, "partition"), 'estimate(scores, by="partition")')
    title = "Computed scores in each partition"
    frame = of_metric(frame, metric)
    return render.dots(title, frame, study, ax, series="partition", rank_by=(), chance=chance)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The system whose completion varies most, from ``estimate(scores, by="partition")``."""
    columns = (*ESTIMATE_COLUMNS, "partition")
    real, name = real_rows(frame, study, columns, 'estimate(scores, by="partition")')
    spreads = [
        sorted(own.values(), key=lambda row: row["estimate"])
        for own in by_system(of_metric(real, None), "partition").values()
        if len(own) > 1
    ]
    if not spreads:
        return ["No system was scored on more than one partition."] if len(real) else []
    low, *_, high = max(spreads, key=lambda rows: rows[-1]["estimate"] - rows[0]["estimate"])
    if high["estimate"] - low["estimate"] < 1e-12:
        return [f"No real system's {wording.metric_noun(low['metric'])} varies between partitions."]
    return [
        f"The widest spread of {wording.metric_noun(low['metric'])} is that of "
        f"{name(low['system'])}, from {wording.with_interval(low)} in {low['partition']} to "
        f"{wording.with_interval(high)} in {high['partition']}."
    ]


QUESTION = Question(
    "partitions",
    "By partition",
    "estimate",
    keywords={"by": "partition"},
    table=table,
    figure=figure,
    findings=findings,
)
