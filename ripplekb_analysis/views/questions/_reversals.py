"""Do recall and completion order any pair of systems oppositely?"""

import numpy as np
import pandas as pd

from ...metrics import HEADLINE_METRICS
from .. import render
from ..render import frames, pairs, telling, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import Cell, listing, p_of

QUESTION = Question(
    "reversals",
    "Reversals",
    columns=("system", "baseline", "firm"),
    worth_drawing=lambda frame: frame["firm"].any(),
)


def _side(row: wording.Record, metric: str) -> wording.Record:
    return frames.as_estimate(row, metric, f"{metric}_difference", metric)


def _firmest_first(frame: Frame) -> Frame:
    weaker = frame[["recall_p_adjusted", "complete_p_adjusted"]].max(axis=1).to_numpy(float)
    return frame.iloc[np.lexsort((weaker, ~frame["firm"].to_numpy(bool)))]


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Pairs that recall and completion order oppositely, from ``diagnostics.reversals``."""

    def difference(metric: str) -> Cell:
        return lambda row: wording.with_interval(_side(row, metric))

    columns: dict[str, Cell] = {}
    for metric in HEADLINE_METRICS:
        noun = wording.metric_noun(metric)
        columns[f"Difference in {noun}"] = difference(metric)
        columns[f"Adjusted p, {noun}"] = p_of(f"{metric}_p_adjusted")
    columns["Reversal"] = lambda row: "firm" if row["firm"] else "hint"
    by = frames.group_columns(frame)
    return listing(
        "Reversals between recall and completion"
        + (f", in each {wording.listed(by)}" if by else ""),
        frame,
        study,
        columns,
        by=by,
        shown=_firmest_first(frame),
        names=("Higher recall", "Higher completion"),
        text=["Reversal"],
        notes=[
            "Differences are the first system minus the second.",
            "A reversal is firm when both differences are findings; a hint may well be noise.",
        ],
    )


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Both differences of each reversed pair, from ``diagnostics.reversals``."""
    shown, note = pairs.first_pairs(_firmest_first(frame), "firmest")
    sides = [_side(row, metric) for row in frames.records(shown) for metric in HEADLINE_METRICS]
    both = pd.DataFrame(sides, columns=[*dict.fromkeys([*frames.ESTIMATE_COLUMNS, *frame.columns])])
    return render.dots(
        "Where do recall and completion disagree?",
        pairs.against_baselines(both, study),
        study,
        ax,
        axis_label="Paired difference",
        signed=True,
        margin=lambda row: "firm" if row["firm"] else "hint",
        notes=["Firm: both differences are findings.", note],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The firm reversals. Hints stay in the table."""
    real, name = telling.real_rows(frame, study)
    by = frames.group_columns(frame)
    if study and not study.has_real_pair:
        return []
    sentences = []
    for group, part in frames.groups(real[real["firm"].astype(bool)], by):
        told = (
            telling.Finding(
                f"Recall and completion disagree: against {name(row['baseline'])}, "
                f"{name(row['system'])} has higher recall, "
                f"{wording.with_interval(_side(row, 'recall'))}, and lower completion, "
                f"{wording.with_interval(_side(row, 'complete'))}.",
                1,
            )
            for row in sorted(frames.records(part), key=lambda row: row["complete_difference"])
        )
        sentences += telling.within(group, told)
    where = f" in any {wording.listed(by)}" if by else ""
    none = f"No pair of systems is firmly reversed between recall and completion{where}."
    return telling.first_few(sentences, "firm reversals") or [none]
