"""Both keys."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, of_metric, records, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import by_system, first_few, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Every score under the original and the adjudicated key, from ``benchmark.both_keys``."""
    require(frame, (*ESTIMATE_COLUMNS, "variant"), "benchmark.both_keys")
    note = "The same runs are scored twice. G, and with it any cutoff in G, follows the key."
    return variants("Scores under both keys", frame, study, note)


def variants(title: str, frame: pd.DataFrame, study: Study | None, note: str) -> Table:
    """Scores before and after, with the paired change."""
    return grid(
        title, frame, study, across="variant", down="metric", labels=wording.VARIANTS, notes=[note]
    )


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Completion, or ``metric``, under each key, from ``benchmark.both_keys``."""
    require(frame, (*ESTIMATE_COLUMNS, "variant"), "benchmark.both_keys")
    return _draw_variants(
        "Does the reviewed key change the scores?", of_metric(frame, metric), study, ax
    )


def _draw_variants(
    title: str, frame: pd.DataFrame, study: Study | None, ax: render.Axes | None
) -> render.Axes:
    """One metric before and after, with the paired change in the margin."""
    levels = _change_in_margin(frame, frame["variant"] == "change")
    return render.dots(
        title,
        levels.assign(variant=[wording.VARIANTS[variant] for variant in levels["variant"]]),
        study,
        ax,
        series="variant",
        margin=lambda row: row["change"],
        notes=["On the right: the paired change."],
    )


def _change_in_margin(frame: pd.DataFrame, is_change: pd.Series) -> pd.DataFrame:
    """The levels, each with its system's paired difference as text."""
    texts = {row["system"]: wording.with_interval(row) for row in records(frame[is_change])}
    return frame[~is_change].assign(change=lambda rows: [texts.get(s) for s in rows["system"]])


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Whose scores the adjudicated key moves, from ``benchmark.both_keys``."""
    require(frame, (*ESTIMATE_COLUMNS, "variant"), "benchmark.both_keys")
    return changes(frame, study, "both_keys", "The adjudicated key", "original")


def changes(
    frame: pd.DataFrame, study: Study | None, source: str, action: str, before: str
) -> list[str]:
    """What an ``action`` does to each system, starting from the variant ``before``."""
    real, name = real_rows(frame, study, (*ESTIMATE_COLUMNS, "variant"), f"diagnostics.{source}")
    moved: dict[str, list[tuple[float, str]]] = {}
    for metric in ("complete", "recall"):
        for system, own in by_system(real[real["metric"] == metric], "variant").items():
            change, start = own.pop("change"), own.pop(before)
            (end,) = own.values()
            if abs(change["estimate"]) > 1e-12:
                was, now = (wording.score(row["estimate"], metric) for row in (start, end))
                text = f"from {was} to {now} in {wording.metric_noun(metric)}"
                if was == now:
                    step = wording.difference(change["estimate"], metric)
                    text = f"by {step} in {wording.metric_noun(metric)}"
                moved.setdefault(system, []).append((abs(change["estimate"]), text))
    if not moved:
        return [f"{action} changes no real system's recall or completion."] if len(real) else []
    sentences = (
        f"{action} moves {name(system)} {wording.listed(text for _, text in moves)}."
        for system, moves in sorted(moved.items(), key=lambda entry: -entry[1][0][0])
    )
    return first_few(sentences, "systems that it changes")


QUESTION = Question(
    "both_keys", "Both keys", "benchmark.both_keys", table=table, figure=figure, findings=findings
)
