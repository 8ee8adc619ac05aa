"""Hops from the edit."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import by_system, first_few, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Recall at each distance from the edit, from ``diagnostics.recovery_by_hops``."""
    require(frame, (*ESTIMATE_COLUMNS, "hops"), "diagnostics.recovery_by_hops")
    sizes = frame.groupby("hops")["n_items"].max()
    labels = {hops: wording.hops(hops) for hops in sizes.index}
    counts = ", ".join(f"{labels[hops].lower()} {n:,}" for hops, n in sizes.items())
    note = f"Items with a unit at each distance: {counts}."
    title = "Recall by hops from the edit"
    return grid(title, frame, study, across="hops", labels=labels, rank_by=(), notes=[note])


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Recall at each distance from the edit, from ``diagnostics.recovery_by_hops``."""
    require(frame, (*ESTIMATE_COLUMNS, "hops"), "diagnostics.recovery_by_hops")
    ticks = {hops: wording.hops(hops) for hops in sorted(frame["hops"].unique())}
    title = "How far from the edit do systems reach?"
    return render.curves(
        title, frame, study, ax, x="hops", x_label="Distance from the edit", ticks=ticks
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The largest changes in recall with distance, from ``diagnostics.recovery_by_hops``."""
    real, name = real_rows(
        frame, study, (*ESTIMATE_COLUMNS, "hops"), "diagnostics.recovery_by_hops"
    )
    ends = [
        (own[min(own)], own[max(own)])
        for own in by_system(real[real["hops"] > 0], "hops").values()
        if len(own) > 1
    ]
    ends.sort(key=lambda pair: -abs(pair[0]["estimate"] - pair[1]["estimate"]))
    sentences = (
        f"Recall for {name(near['system'])} is {wording.with_interval(near)} at "
        f"{wording.hops(near['hops'])} and {wording.with_interval(far)} at "
        f"{wording.hops(far['hops'])} ({wording.counted(far['n_items'], 'item')})."
        for near, far in ends
    )
    return first_few(sentences, "systems")


QUESTION = Question(
    "recovery_by_hops",
    "Hops from the edit",
    "diagnostics.recovery_by_hops",
    table=table,
    figure=figure,
    findings=findings,
)
