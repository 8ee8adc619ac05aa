"""Partition differences."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, group_columns, of_metric, records, require
from ..render.question import Question
from ..render.shapes import Cell, listing, p_of
from ..render.table import Table
from ..render.telling import first_few, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Each system's differences between partitions, from ``diagnostics.partition_differences``."""
    require(frame, (*ESTIMATE_COLUMNS, "other", "differs"), "diagnostics.partition_differences")
    columns: dict[str, Cell] = {
        "Partitions": lambda row: f"{row['partition']} − {row['other']}",
        "Difference": lambda row: wording.with_interval(row, signed=True),
        "Items": lambda row: f"{row['n_items']:,} and {row['n_other']:,}",
        "p": p_of("p_value"),
        "Adjusted p": p_of("p_adjusted"),
        "Finding": lambda row: "differs" if row["differs"] else "",
    }
    return listing(
        "Differences between partitions",
        frame,
        study,
        columns,
        by=["metric", *group_columns(frame, ["partition", "other"])],
        text=["Partitions", "Finding"],
        notes=["Partitions share no items, so these differences are not paired."],
    )


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Gaps in completion, or ``metric``, from ``diagnostics.partition_differences``."""
    require(frame, (*ESTIMATE_COLUMNS, "other", "differs"), "diagnostics.partition_differences")
    frame = of_metric(frame, metric)
    pairs = [f"{row['partition']} − {row['other']}" for row in records(frame)]
    return render.dots(
        "Do scores differ between partitions?",
        frame.drop(columns=["partition", "other"]).assign(pair=pairs),
        study,
        ax,
        series="pair",
        rank_by=(),
        signed=True,
        margin=lambda row: "differs" if row["differs"] else "",
        notes=['"Differs" marks a system for which a Holm-corrected test rejects.'],
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Differences that corrected tests support, from ``diagnostics.partition_differences``."""
    columns = (*ESTIMATE_COLUMNS, "other", "differs")
    real, name = real_rows(frame, study, columns, "diagnostics.partition_differences")
    found = real[real["differs"]].sort_values("p_adjusted", kind="stable")
    sentences = (
        f"For {name(row['system'])}, {wording.metric_noun(row['metric'])} is "
        f"{wording.size(row['estimate'], row['metric'])} "
        f"{'higher' if row['estimate'] > 0 else 'lower'} in {row['partition']} than in "
        f"{row['other']}, which holds after Holm's correction."
        for row in records(found)
    )
    none = "No real system's score differs between partitions after Holm's correction."
    return first_few(sentences, "such differences") or ([none] if len(real) else [])


QUESTION = Question(
    "partition_differences",
    "Partition differences",
    "diagnostics.partition_differences",
    table=table,
    figure=figure,
    findings=findings,
)
