"""Reversals."""

from __future__ import annotations

import pandas as pd

from ...metrics import HEADLINE_METRICS
from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, groups, records, require, reversal_side
from ..render.pairs import against_baselines, first_pairs
from ..render.question import Question
from ..render.shapes import Cell, listing, p_of
from ..render.table import Table
from ..render.telling import first_few, real_rows, within


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Pairs that recall and completion order oppositely, from ``diagnostics.reversals``."""
    require(frame, ("system", "baseline", "firm"), "diagnostics.reversals")

    def side(metric: str) -> Cell:
        return lambda row: wording.with_interval(reversal_side(row, metric))

    columns: dict[str, Cell] = {}
    for metric in HEADLINE_METRICS:
        noun = wording.metric_noun(metric)
        columns[f"Difference in {noun}"] = side(metric)
        columns[f"Adjusted p, {noun}"] = p_of(f"{metric}_p_adjusted")
    columns["Reversal"] = lambda row: "firm" if row["firm"] else "hint"
    by = ["partition"] if "partition" in frame else []
    return listing(
        "Reversals between recall and completion" + (", in each partition" if by else ""),
        frame,
        study,
        columns,
        by=by,
        names=("Higher recall", "Higher completion"),
        text=["Reversal"],
        notes=[
            "Differences are the first system minus the second. A reversal is firm only when both "
            "Holm-corrected tests reject; otherwise it is a hint."
        ],
    )


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Both differences of each reversed pair, from ``diagnostics.reversals``."""
    require(frame, ("system", "baseline", "firm"), "diagnostics.reversals")
    weaker = frame[["recall_p_adjusted", "complete_p_adjusted"]].max(axis=1).to_numpy(float)
    shown, note = first_pairs(frame.iloc[weaker.argsort(kind="stable")], "firmest")
    sides = [reversal_side(row, metric) for row in records(shown) for metric in HEADLINE_METRICS]
    leading = ["system", *(["partition"] if "partition" in frame else []), *ESTIMATE_COLUMNS[1:]]
    both = pd.DataFrame(sides, columns=[*dict.fromkeys([*leading, *frame.columns])])
    return render.dots(
        "Where do recall and completion disagree?",
        against_baselines(both, study),
        study,
        ax,
        axis_label="Paired difference",
        signed=True,
        margin=lambda row: "firm" if row["firm"] else "hint",
        notes=["Firm: both Holm-corrected tests reject.", note],
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Firm reversals, and the count of mere hints, from ``diagnostics.reversals``."""
    real, name = real_rows(frame, study, ("system", "baseline", "firm"), "diagnostics.reversals")
    by = ["partition"] if "partition" in frame else []
    if study and not study.has_real_pair:
        return ["No two real systems share items, so no reversal can be looked for."]
    if real.empty:
        where = " in any partition" if by else ""
        return [f"No pair of systems is ordered oppositely by recall and completion{where}."]
    sentences = []
    for group, part in groups(real, by):
        firm = part["firm"].astype(bool)
        told = first_few(
            (
                f"A firm reversal: against {name(row['baseline'])}, {name(row['system'])} has "
                f"higher recall, {wording.with_interval(reversal_side(row, 'recall'))}, and lower "
                f"completion, {wording.with_interval(reversal_side(row, 'complete'))}."
                for row in records(part[firm])
            ),
            "firm reversals",
        )
        if hints := [
            f"{name(r['system'])} against {name(r['baseline'])}" for r in records(part[~firm])
        ]:
            told.append(
                f"Recall and completion point opposite ways for {wording.listed(hints, 2)}, but "
                "only as a hint: the corrected tests do not support both directions."
            )
        sentences += within(group, told)
    return sentences


QUESTION = Question(
    "reversals", "Reversals", "diagnostics.reversals", table=table, figure=figure, findings=findings
)
