"""Does recovery fall with distance from the edit?"""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import telling, wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import real_rows

FRAME = ((*ESTIMATE_COLUMNS, "hops"), "diagnostics.recovery_by_hops")


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Recall at each distance from the edit, from ``diagnostics.recovery_by_hops``."""
    require(frame, *FRAME)
    sizes = frame.groupby("hops")["n_items"].max()
    labels = {hops: wording.hops(hops) for hops in sizes.index}
    counts = ", ".join(f"{labels[hops].lower()} {n:,}" for hops, n in sizes.items())
    note = f"Items with a unit at each distance: {counts}."
    title = "Recall by hops from the edit"
    return grid(title, frame, study, across="hops", labels=labels, rank_by=(), notes=[note])


@render.titled
def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Recall at each distance from the edit, from ``diagnostics.recovery_by_hops``."""
    require(frame, *FRAME)
    ticks = {hops: f"{hops:g}" if hops else "Edit" for hops in sorted(frame["hops"].unique())}
    title, label = "How far from the edit do systems reach?", "Hops from the edit"
    return render.curves(title, frame, study, ax, x="hops", x_label=label, ticks=ticks)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The largest changes from the nearest units, where the two intervals do not overlap."""
    real, name = real_rows(frame, study, *FRAME)
    ends = []
    for own in telling.by_system(real[real["hops"] > 0], "hops").values():
        near = own[min(own)]
        apart = [
            r
            for r in own.values()
            if r["conf_high"] < near["conf_low"] or r["conf_low"] > near["conf_high"]
        ]
        ends += [(near, max(apart, key=lambda row: row["hops"]))] if apart else []
    ends.sort(key=lambda pair: -abs(pair[0]["estimate"] - pair[1]["estimate"]))
    sentences = (
        f"Recall for {name(near['system'])} "
        f"{'falls' if far['estimate'] < near['estimate'] else 'rises'} "
        f"from {wording.with_interval(near)} at {wording.hops(near['hops'])} to "
        f"{wording.with_interval(far)} at {wording.hops(far['hops'])}."
        for near, far in ends
    )
    none = "No real system's recall clearly changes with distance from the edit."
    return telling.first_few(sentences, "such systems") or [none] * bool(len(real))


QUESTION = Question(
    "recovery_by_hops",
    "Hops from the edit",
    "diagnostics.recovery_by_hops",
    table,
    figure,
    findings,
)
