"""Changes of order."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from ..render import wording
from ..render.frames import groups, records, require
from ..render.question import Question
from ..render.shapes import Cell, listing
from ..render.table import Table
from ..render.telling import real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Where one system overtakes another as the budget grows."""
    require(
        frame, ("metric", "budget_before", "budget_after", "gap_after"), "diagnostics.order_changes"
    )
    columns: dict[str, Cell] = {
        "Between budgets": wording.budgets_between,
        "Gap before": lambda row: wording.difference(row["gap_before"], row["metric"]),
        "Gap after": lambda row: wording.difference(row["gap_after"], row["metric"]),
    }
    return listing(
        "Where the order of systems changes",
        frame,
        study,
        columns,
        by=["metric"],
        names=("System", "Overtakes"),
        notes=["These are crossings of point estimates, and none is a tested difference."],
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """How often the order of systems changes with the budget."""
    columns = ("metric", "budget_before", "budget_after", "gap_after")
    real, name = real_rows(frame, study, columns, "diagnostics.order_changes")
    sentences = []
    for group, part in groups(real, ["metric"]):
        first = records(part.sort_values("budget_after", kind="stable"))[0]
        how_often = f"{len(part):,} times with the budget, first" if len(part) > 1 else "once,"
        sentences.append(
            f"The order of the point estimates of {wording.metric_noun(group['metric'])} changes "
            f"{how_often} where "
            f"{name(first['system'])} passes {name(first['baseline'])} between "
            f"{wording.budgets_between(first)}."
        )
    return sentences or ["No system overtakes another as the budget grows."]


QUESTION = Question(
    "order_changes", "Changes of order", "diagnostics.order_changes", table=table, findings=findings
)
