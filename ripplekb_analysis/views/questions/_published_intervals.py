"""Published intervals."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import origins, wording
from ..render.frames import records, require
from ..render.question import Question
from ..render.shapes import Cell, listing
from ..render.table import Table
from ..render.telling import real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Published completion intervals, re-derived, from ``diagnostics.published_intervals``."""
    require(frame, ("count", "other_counts", "published_low"), "diagnostics.published_intervals")

    def count(row: wording.Record) -> str:
        others = row["other_counts"]
        return f"{row['count']}{f' (or {others})' if pd.notna(others) and others else ''}"

    def interval(kind: str) -> Cell:
        return lambda row: wording.span(row[f"{kind}_low"], row[f"{kind}_high"], "complete") + "%"

    columns: dict[str, Cell] = {
        "Inferred count": lambda row: f"{count(row)} of {row['n_items']}",
        **{label: interval(kind) for kind, label in origins.INTERVAL_KINDS.items()},
    }
    title = "Published 95% intervals for completion, and the same re-derived"
    return listing(title, frame, None, columns, notes=[origins.INFERRED])


@render.titled
def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Published and re-derived completion intervals, from ``diagnostics.published_intervals``."""
    require(frame, ("count", "other_counts", "published_low"), "diagnostics.published_intervals")
    kinds = pd.concat(
        frame[["system"]].assign(
            metric="complete",
            estimate=frame["count"] / frame["n_items"],
            conf_low=frame[f"{kind}_low"],
            conf_high=frame[f"{kind}_high"],
            post_hoc=frame["post_hoc"],
            method="exact",
            origin="deduced",
            kind=label,
        )
        for kind, label in origins.INTERVAL_KINDS.items()
    )
    title = "Published 95% intervals, and the same re-derived"
    return render.dots(
        title, kinds, None, ax, series="kind", axis_label="Completion", notes=[origins.INFERRED]
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """How many published intervals are re-derived, from ``diagnostics.published_intervals``."""
    columns = ("count", "published_low", "percentile_low", "bounded_low")
    frame, name = real_rows(frame, None, columns, "diagnostics.published_intervals")

    def interval(row: wording.Record, kind: str) -> str:
        return wording.span(row[f"{kind}_low"], row[f"{kind}_high"], "complete") + "%"

    rows = records(frame)
    agree = sum(interval(row, "published") == interval(row, "percentile") for row in rows)
    return [
        f"Deduced: a percentile bootstrap on counts inferred from the rounded figures gives "
        f"{agree} of the {len(rows)} published completion intervals.",
        *(
            f"For {name(row['system'])} ({row['count']} of {row['n_items']}), the published "
            f"{interval(row, 'published')} has no width; the default method gives "
            f"{interval(row, 'bounded')}."
            for row in rows
            if row["published_low"] == row["published_high"]
        ),
    ]


QUESTION = Question(
    "published_intervals",
    "Published intervals",
    "diagnostics.published_intervals",
    table=table,
    figure=figure,
    findings=findings,
    explorable=False,
)
