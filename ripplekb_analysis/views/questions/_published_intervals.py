"""Published intervals."""

from functools import partial

import pandas as pd

from .. import render
from ..render import origins, wording
from ..render.frames import records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import Cell, listing, text_of
from ..render.telling import real_rows

QUESTION = Question(
    "published_intervals",
    "Published intervals",
    columns=("count", "other_counts", "published_low", "percentile_low", "bounded_low"),
    explorable=False,
)


def _interval(row: wording.Record, kind: str) -> str:
    return wording.span(row[f"{kind}_low"], row[f"{kind}_high"], "complete") + "%"


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Published completion intervals, re-derived, from ``diagnostics.published_intervals``."""

    def count(row: wording.Record) -> str:
        others = f" (or {text})" if (text := text_of("other_counts")(row)) else ""
        return f"{row['count']}{others} of {row['n_items']}"

    columns: dict[str, Cell] = {"Inferred count": count}
    columns |= {label: partial(_interval, kind=k) for k, label in origins.INTERVAL_KINDS.items()}
    title = "Published 95% intervals for completion, and the same re-derived"
    return listing(title, frame, None, columns, notes=[origins.INFERRED])


def stacked(frame: Frame, rate: pd.Series, prefixes: dict[str, str]) -> Frame:
    """A row for each ``kind`` of deduced range, whose ends are in the columns with its prefix."""
    rows = frame[["system", "post_hoc"]].assign(metric="complete", estimate=rate, method="exact")
    return pd.concat(
        rows.assign(conf_low=frame[f"{prefix}low"], conf_high=frame[f"{prefix}high"], kind=kind)
        for kind, prefix in prefixes.items()
    ).assign(origin="deduced")


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Published and re-derived completion intervals, from ``diagnostics.published_intervals``."""
    prefixes = {label: f"{kind}_" for kind, label in origins.INTERVAL_KINDS.items()}
    kinds = stacked(frame, frame["count"] / frame["n_items"], prefixes)
    title, notes = "Published 95% intervals, and the same re-derived", [origins.INFERRED]
    return render.dots(title, kinds, None, ax, series="kind", axis_label="Completion", notes=notes)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How many published intervals are re-derived, from ``diagnostics.published_intervals``."""
    frame, name = real_rows(frame, None)
    rows = records(frame)
    agree = sum(_interval(row, "published") == _interval(row, "percentile") for row in rows)
    return [
        f"Deduced: a percentile bootstrap on counts inferred from the rounded figures gives "
        f"{agree} of the {len(rows)} published completion intervals.",
        *(
            f"For {name(row['system'])} ({row['count']} of {row['n_items']}), the published "
            f"{_interval(row, 'published')} has no width; the default method gives "
            f"{_interval(row, 'bounded')}."
            for row in rows
            if row["published_low"] == row["published_high"]
        ),
    ]
