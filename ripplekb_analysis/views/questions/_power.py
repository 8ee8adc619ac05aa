"""How small a difference could this study detect, and how many items would another need?"""

from functools import partial

import numpy as np
import pandas as pd

from .. import render
from ..render import frames, pairs, telling, wording
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.roster import Roster
from ..render.shapes import Cell, count_of, listing

QUESTION = Question(
    "power",
    "Power",
    columns=("system", "rival", "detectable", "items_needed"),
    worth_drawing=lambda frame: frame["detectable"].notna().any(),
)


def _signed(row: wording.Record, column: str) -> float:
    """A detectable size as a difference from the system's own score, towards 0.5."""
    return row[column] * np.where(row["estimate"] < 0.5, 1, -1)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """What the study can detect from each system's own score, from ``diagnostics.power``."""

    def detectable(column: str) -> Cell:
        return lambda row: (
            wording.difference(_signed(row, column), row["metric"])
            if pd.notna(row[column])
            else "none"
        )

    columns: dict[str, Cell] = {
        "Score": lambda row: wording.score(row["estimate"], row["metric"]),
        "Rival": lambda row: wording.score(row["rival"], row["metric"]),
        "Power": lambda row: wording.percent(row["power"]),
        "Items needed": count_of("items_needed"),
        "Items needed, corrected": count_of("items_needed_adjusted"),
        "Smallest detectable": detectable("detectable"),
        "Smallest detectable, corrected": detectable("detectable_adjusted"),
    }
    notes = [
        "Power and items needed are for telling a system from a supposed rival with that score.",
        f"Detectable means with {wording.stated_percent(wording.only(frame, 'target'))} power.",
        "Corrected figures use the strictest level of Holm's correction.",
        "A finding also needs an interval that excludes zero, so its power may be lower.",
    ]
    title, shown = "Power of the paired test", Roster(frame, study).in_order(frame)
    return listing(title, frame, study, columns, by=["metric"], shown=shown, notes=notes)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """The nearest rival that each system could be told from, in completion or ``metric``."""
    frame = frames.of_metric(frame, metric)
    columns = {"detectable": "One planned test", "detectable_adjusted": "Corrected for all pairs"}
    signed = frame.assign(**{name: _signed(frame, name) for name in columns})
    target = wording.stated_percent(wording.only(frame, "target"))
    return render.dots(
        "How small a difference can this study detect?",
        pairs.as_points(signed, columns),
        study,
        ax,
        series="series",
        axis_label=f"Rival's {wording.metric_noun(frame['metric'].iloc[0])} minus own",
        rank_by=(),
        signed=True,
        notes=[f"Detectable with {target} power; no marker means that no difference is."],
    )


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The range of detectable differences, and of items needed."""
    real, _ = telling.real_rows(frame, study)
    opening = f"With {wording.stated_percent(wording.only(frame, 'target'))} power"
    sentences = []
    for group, part in frames.groups(real, ["metric"]):
        size = partial(wording.size, metric=group["metric"])
        noun, gaps = wording.metric_noun(group["metric"]), part["detectable"].dropna()
        text = f"{opening}, no difference in {noun} can be detected with so few "
        text += telling.sampled(study)
        if len(gaps):
            text = f"{opening}, one planned test detects a difference in {noun} of "
            extent = telling.extent(gaps, size)
            text += extent + ", depending on the system" * (" to " in extent)
            if len(gaps) < len(part):
                text += f" (none for {wording.counted(len(part) - len(gaps), 'system')})"
        if len(needed := part["items_needed"].dropna()):
            text += (
                f"; one of {size(part['difference'].iloc[0])} needs {telling.extent(needed)} items"
            )
        sentences.append(f"{text}.")
    return sentences
