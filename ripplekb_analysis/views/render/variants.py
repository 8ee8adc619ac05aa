"""Views of scores before and after a change, such as pinning the edit or stripping fences."""

from collections.abc import Callable

import pandas as pd

from ...study import Study
from .. import render
from . import wording
from .frames import ESTIMATE_COLUMNS, records
from .question import Axes
from .shapes import grid
from .table import Table
from .telling import Finding, by_system, first_few

COLUMNS = (*ESTIMATE_COLUMNS, "variant")
_LABELS = {
    "as ranked": "As ranked",
    "pinned": "Edit pinned first",
    "strict": "Strict",
    "unfence": "Fence stripped",
    "extract": "JSON extracted",
    "original": "Original key",
    "adjudicated": "Adjudicated key",
    "change": "Paired change",
    "extract change": "Change if extracted",
}


def moved(frame: pd.DataFrame) -> pd.Series:
    """The rows that hold a change other than zero."""
    return frame["variant"].str.endswith("change") & (frame["estimate"].abs() > 1e-12)


def any_moved(frame: pd.DataFrame) -> bool:
    """Whether any score changes."""
    return bool(moved(frame).any())


def table(title: str, frame: pd.DataFrame, study: Study | None, *notes: str) -> Table:
    """Scores before and after, with the paired change."""
    return grid(title, frame, study, across="variant", down="metric", labels=_LABELS, notes=notes)


def with_change(frame: pd.DataFrame, is_change: pd.Series) -> pd.DataFrame:
    """The other rows, each with its system's paired difference as the text ``change``."""
    changes = records(frame[is_change])
    texts = {row["system"]: wording.difference(row["estimate"], row["metric"]) for row in changes}
    return frame[~is_change].assign(change=lambda rows: [texts.get(s) for s in rows["system"]])


def figure(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    note: str = "On the right: the paired change.",
) -> Axes:
    """One metric before and after, with the paired change in the margin."""
    frame = frame[frame["variant"] != "extract change"]
    levels = with_change(frame, frame["variant"] == "change")
    levels = levels.assign(variant=[_LABELS[variant] for variant in levels["variant"]])
    return render.dots(
        title, levels, study, ax, series="variant", margin=lambda row: row["change"], notes=[note]
    )


def findings(
    real: pd.DataFrame,
    name: Callable[[str], str],
    action: str,
    before: str,
    after: str,
) -> list[str]:
    """What an ``action`` does to each system, the largest change first."""
    moves: dict[str, list[tuple[float, str]]] = {}
    for metric in ("complete", "recall"):
        noun = wording.metric_noun(metric)
        for system, own in by_system(real[real["metric"] == metric], "variant").items():
            if not {before, after} <= own.keys():
                continue
            start, end = own[before]["estimate"], own[after]["estimate"]
            was, now = wording.score(start, metric), wording.score(end, metric)
            if was != now:
                text = f"from {was} to {now} in {noun}"
                moves.setdefault(system, []).append((abs(end - start), text))
    told = [
        Finding(
            f"{action} moves {name(system)} {wording.listed(text for _, text in own)}.",
            max(size for size, _ in own),
        )
        for system, own in moves.items()
    ]
    told.sort(key=lambda finding: -finding.weight)
    if not told and len(real):
        by = " by as much as one point in a hundred" * any_moved(real)
        return [f"{action} changes no real system's score{by}."]
    return first_few(told, "systems that it changes")
