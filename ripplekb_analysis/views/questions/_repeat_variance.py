"""Repeated runs."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import always_complete, of_metric, records, require
from ..render.pairs import as_points
from ..render.question import Question
from ..render.shapes import ITEMS, Cell, count_of, listing
from ..render.table import Table
from ..render.telling import first_few, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Variance from sources and from generation, from ``diagnostics.repeat_variance``."""
    require(frame, ("system", "generation_share", "always_complete"), "diagnostics.repeat_variance")

    def variance(column: str) -> Cell:
        return lambda row: f"{row[column]:.4f}" if pd.notna(row[column]) else wording.UNDEFINED

    columns: dict[str, Cell] = {
        "Mean": lambda row: wording.score(row["estimate"], row["metric"]),
        "Variance from sources": variance("source_variance"),
        "Variance from generation": variance("generation_variance"),
        "Generation's share": lambda row: wording.percent(row["generation_share"]),
        "Complete in every repeat": lambda row: (
            wording.with_interval(always_complete(row)) if row["metric"] == "complete" else ""
        ),
        **ITEMS,
        "Repeats": count_of("n_repeats"),
    }
    note = "Variances are those of one reply's score."
    return listing("Variation between repeats", frame, study, columns, by=["metric"], notes=[note])


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Completion in every repeat, on average and in any, from ``diagnostics.repeat_variance``."""
    require(frame, ("system", "generation_share", "always_complete"), "diagnostics.repeat_variance")
    frame = of_metric(frame, "complete")
    always = as_points(frame, {"always_complete": "In every repeat"}).assign(
        conf_low=frame["always_low"], conf_high=frame["always_high"]
    )
    others = as_points(frame, {"estimate": "On average", "ever_complete": "In at least one"})
    return render.dots(
        "Is an item completed every time?",
        pd.concat([always, others]),
        study,
        ax,
        series="series",
        margin=lambda row: wording.percent(row["generation_share"]),
        notes=["On the right: generation's share of the variance in completion."],
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """How much completion varies between repeats, from ``diagnostics.repeat_variance``."""
    columns = ("system", "generation_share", "always_complete")
    real, name = real_rows(frame, study, columns, "diagnostics.repeat_variance")
    rows = real[real["metric"] == "complete"]
    sentences = (
        f"{name(row['system'])} completes {wording.percent(row['estimate'])} of items on average "
        f"and {wording.with_interval(always_complete(row))} in every repeat"
        + (
            f"; generation accounts for {wording.percent(row['generation_share'])} of the variance"
            if pd.notna(row["generation_share"])
            else ""
        )
        + "."
        for row in records(rows.sort_values("generation_share", ascending=False, kind="stable"))
    )
    return first_few(sentences, "systems with repeats")


QUESTION = Question(
    "repeat_variance",
    "Repeated runs",
    "diagnostics.repeat_variance",
    table=table,
    figure=figure,
    findings=findings,
)
