"""How does a system fare on items of each size, depth, measure or tag?"""

from dataclasses import replace

import pandas as pd

from ...errors import InputError
from .. import render
from ..render import telling, wording
from ..render.extremes import clear_gaps, has_pairs, largest_groups
from ..render.frames import group_columns, heading, metrics_of, of_metric
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid
from ..render.telling import real_rows
from ..render.wording import Record

_NAMES = {"n_affected": "affected units", "n_candidates": "candidates", "depth": "depth in hops"}
_MOST_TICKS = 8
QUESTION = Question(
    "breakdown",
    "By a property of the item",
    keywords={"by": "n_affected"},
    worth_drawing=lambda frame: has_pairs(frame) and frame["n_items"].median() > 2,
)


def _property(frame: Frame) -> tuple[str, str]:
    """The column that the frame is broken down by, and its name in words."""
    if not (by := group_columns(frame)):
        raise InputError("the frame has no groups; pass the result of diagnostics.breakdown")
    return by[0], _NAMES.get(by[0], by[0])


def _text(value: object) -> str:
    if pd.isna(value):
        return "not given"
    return f"{value:g}" if isinstance(value, float) else str(value)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The scores for each value of a property, from ``diagnostics.breakdown``."""
    by, words = _property(frame)
    shown = frame.assign(**{by: frame[by].map(_text)})
    made = grid(f"Scores by {words}", shown, study, down=by, totals=ITEMS)
    return replace(made, data=frame, header=[made.header[0], heading(words), *made.header[2:]])


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, metric: str | None = None
) -> Axes:
    """One metric, completion by default, for each value of the property."""
    by, words = _property(frame)
    title, shown = f"How does each system fare by {words}?", of_metric(frame, metric)
    if frame[by].dtype.kind not in "iuf" or frame[by].isna().any():
        shown, notes = largest_groups(shown.assign(**{by: shown[by].map(_text)}), by)
        return render.dots(title, shown, study, ax, series=by, notes=notes)
    values = sorted(frame[by].unique().tolist())
    marked = values if len(values) <= _MOST_TICKS else [values[0], values[-1]]
    ticks = {value: _text(value) for value in marked}
    return render.curves(title, shown, study, ax, x=by, x_label=heading(words), ticks=ticks)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The systems whose completion clearly differs between two groups of items."""
    _, words = _property(frame)
    real, name = real_rows(of_metric(frame, None), study)
    by, noun = group_columns(frame), wording.metric_noun(metrics_of(frame)[0])

    def on(row: Record) -> str:
        group = ", ".join(f"{_NAMES.get(one, one)}: {_text(row[one])}" for one in by)
        items = wording.counted(row["n_items"], "item")
        return f"{wording.with_interval(row)} on {items} ({group})"

    sentences = (
        f"{noun.capitalize()} for {name(high['system'])} falls from {on(high)} to {on(low)}."
        for high, low in clear_gaps(real)
    )
    none = f"No real system's {noun} clearly differs by {words}."
    return telling.first_few(sentences, "such systems") or [none] * has_pairs(real)
