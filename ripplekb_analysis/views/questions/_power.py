"""Power."""

from __future__ import annotations

from functools import partial

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import groups, of_metric, require
from ..render.pairs import against_baselines, as_points, first_pairs
from ..render.question import Question
from ..render.shapes import Cell, count_of, listing
from ..render.table import Table
from ..render.telling import extent, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """What the study can detect and how many items it would need, from ``diagnostics.power``."""
    require(frame, ("system", "baseline", "detectable", "items_needed"), "diagnostics.power")

    def detectable(column: str) -> Cell:
        return lambda row: (
            wording.size(row[column], row["metric"]) if pd.notna(row[column]) else "none"
        )

    columns: dict[str, Cell] = {
        "Observed": lambda row: wording.difference(row["estimate"], row["metric"]),
        "Smallest detectable": detectable("detectable"),
        "Smallest detectable, corrected": detectable("detectable_adjusted"),
        "Power": lambda row: wording.percent(row["power"]),
        "Items needed": count_of("items_needed"),
        "Items needed, corrected": count_of("items_needed_adjusted"),
    }
    note = (
        f"Detectable means with {wording.stated_percent(wording.only(frame, 'target'))} power. "
        "Power and items needed are for a true difference of "
        f"{wording.only(frame, 'difference')}. Corrected figures use the strictest level of "
        "Holm's correction."
    )
    return listing("Power of the paired tests", frame, study, columns, by=["metric"], notes=[note])


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Observed against detectable gaps in completion, or ``metric``, from ``diagnostics.power``."""
    require(frame, ("system", "baseline", "detectable", "items_needed"), "diagnostics.power")
    frame = of_metric(frame, metric).assign(observed=lambda rows: rows["estimate"].abs())
    pairs, note = first_pairs(frame.sort_values("observed", kind="stable"), "closest pairs")
    columns = {
        "observed": "Observed",
        "detectable": "Smallest detectable",
        "detectable_adjusted": "The same, corrected",
    }
    target = wording.stated_percent(wording.only(frame, "target"))
    return render.dots(
        "How small a difference can this study detect?",
        against_baselines(as_points(pairs, columns), study),
        study,
        ax,
        series="series",
        axis_label=f"Size of the difference in {wording.metric_noun(frame['metric'].iloc[0])}",
        rank_by=(),
        notes=[f"Detectable with {target} power; no marker means that no difference is.", note],
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The range of detectable differences and of items needed, from ``diagnostics.power``."""
    columns = ("system", "baseline", "detectable", "items_needed")
    real, _ = real_rows(frame, study, columns, "diagnostics.power")
    opening = f"With {wording.stated_percent(wording.only(frame, 'target'))} power"
    sentences = []
    for group, part in groups(real, ["metric"]):
        size = partial(wording.size, metric=group["metric"])
        noun, gaps = wording.metric_noun(group["metric"]), part["detectable"].dropna()
        text = f"{opening}, no difference in {noun} can be detected with so few items"
        if len(gaps):
            text = f"{opening}, an uncorrected test detects a difference in {noun} of "
            text += extent(gaps, size) + (", depending on the pair" if len(part) > 1 else "")
            if len(gaps) < len(part):
                text += f" (none for {wording.counted(len(part) - len(gaps), 'pair')})"
        if len(needed := part["items_needed"].dropna()):
            text += (
                f"; a difference of {size(part['difference'].iloc[0])} needs {extent(needed)} items"
            )
        sentences.append(f"{text}.")
    return sentences


QUESTION = Question(
    "power", "Power", "diagnostics.power", table=table, figure=figure, findings=findings
)
