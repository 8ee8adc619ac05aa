"""Paired differences."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd

from ...errors import UnsupportedError
from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import PAIR_COLUMNS, alpha, group_columns, groups, of_metric, records, require
from ..render.pairs import against_baselines
from ..render.question import Question
from ..render.roster import Roster
from ..render.shapes import ITEMS, listing, p_of
from ..render.table import Table
from ..render.telling import real_rows, within

MOST_SYSTEMS_WITH_NUMBERS = 12


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Paired differences, with wins, ties, losses and corrected tests.

    Parameters
    ----------
    frame : DataFrame
        The result of ``compare``.
    study : Study, optional
        Supplies the systems' labels.

    Returns
    -------
    Table
    """
    require(frame, PAIR_COLUMNS, "compare")
    level = alpha(frame)

    def verdict(row: wording.Record) -> str:
        if not row["p_adjusted"] < level:
            return ""
        return "higher" if row["estimate"] > 0 else "lower"

    columns = {
        "Difference": wording.with_interval,
        "Wins/ties/losses": lambda row: "/".join(
            wording.count(row[outcome]) for outcome in ("wins", "ties", "losses")
        ),
        **ITEMS,
        "p": p_of("p_value"),
        "Adjusted p": p_of("p_adjusted"),
        "Finding": verdict,
    }
    note = (
        "System minus baseline on the items that they share; pp is percentage points. A finding "
        f"needs a p below {level:g} after Holm's correction over that metric's pairs."
    )
    if frame.empty:
        note = "A comparison needs two systems, both real or both scripted."
    by = ["metric", *group_columns(frame)]
    return listing(
        "Paired differences", frame, study, columns, by=by, text=["Finding"], notes=[note]
    )


def figure(
    frame: pd.DataFrame,
    *,
    study: Study | None = None,
    ax: render.Axes | None = None,
    metric: str | None = None,
) -> render.Axes:
    """Paired differences in ``metric`` (by default completion), from ``compare``.

    All pairs make a heat map. Against one baseline, or in several groups, they are intervals.
    """
    require(frame, PAIR_COLUMNS, "compare")
    if frame.empty:
        raise UnsupportedError("A comparison needs two systems that share items.")
    frame = of_metric(frame, metric)
    metric, level = str(frame["metric"].iloc[0]), alpha(frame)
    title = f"Paired differences in {wording.metric_noun(metric)}"
    note = f"* Holm-adjusted p is below {level:g}."
    if "n_items" in frame and (shared := frame["n_items"]).nunique() > 1:
        extent = f"{shared.min():,} to {shared.max():,}"
        note += f" Systems ran on different items: pairs share {extent}."
    if frame["baseline"].nunique() > 1 and not group_columns(frame):
        return _heat_map(title, frame, study, ax, note)
    return render.dots(
        title,
        against_baselines(frame, study),
        study,
        ax,
        margin=lambda row: "*" if row["p_adjusted"] < level else "",
        notes=[note],
    )


def _heat_map(
    title: str, frame: pd.DataFrame, study: Study | None, ax: render.Axes | None, note: str
) -> render.Axes:
    import seaborn
    from matplotlib.colors import Normalize

    from ..render.canvas import INK, TEXT, canvas, caption

    roster, metric = Roster(frame, study), frame["metric"].iloc[0]
    place = {system: at for at, system in enumerate(roster.systems)}
    lead = np.full((len(place), len(place)), np.nan)
    firm = np.zeros(lead.shape, bool)
    for row, found in zip(records(frame), frame["p_adjusted"] < alpha(frame), strict=True):
        one, other = place[row["system"]], place[row["baseline"]]
        lead[one, other], lead[other, one] = row["estimate"], -row["estimate"]
        firm[one, other] = firm[other, one] = found
    systems = sorted(place, key=lambda s: (s in roster.scripted, -np.nansum(lead[place[s]])))
    order = np.ix_(*[[place[system] for system in systems]] * 2)
    lead, firm = lead[order], firm[order]

    numbered = len(systems) <= MOST_SYSTEMS_WITH_NUMBERS
    side = max(3.6, len(systems) * (0.68 if numbered else 0.22))
    reach = Normalize(*np.array([-1, 1]) * max(np.nanmax(np.abs(lead), initial=0), 0.05))
    with canvas(ax, side * (0.55 if numbered else 1), side) as ax:
        seaborn.heatmap(
            lead,
            ax=ax,
            cmap="RdBu",
            norm=reach,
            linewidths=0.5,
            xticklabels=False,
            yticklabels=False,
            cbar=not numbered,
            cbar_ax=None if numbered else ax.inset_axes((1.03, 0.3, 0.025, 0.4)),
            cbar_kws={"format": lambda value, _: wording.difference(value, metric)},
        )
        ink = np.where(np.abs(lead) > 0.6 * np.float64(reach.vmax), "white", INK)
        if numbered:
            for y, x in np.argwhere(np.isfinite(lead)):
                text = wording.difference(lead[y, x], metric) + ("*" if firm[y, x] else "")
                ax.text(x + 0.5, y + 0.5, text, ha="center", va="center", size=8, color=ink[y, x])
        else:
            down, along = np.nonzero(firm)
            ax.scatter(along + 0.5, down + 0.5, s=14, c=ink[firm], marker=(6, 2, 0), lw=0.6)
        if 0 < (real := len(systems) - len(roster.scripted)) < len(systems):
            ax.axhline(real, color=INK, linewidth=0.8)
            ax.axvline(real, color=INK, linewidth=0.8)
        centres, names = np.arange(len(systems)) + 0.5, [roster.label(s) for s in systems]
        ax.set_yticks(centres, names, **TEXT)
        ax.set_xticks(centres, names, rotation=45, ha="right", rotation_mode="anchor", **TEXT)
        ax.tick_params(length=0)
        label = wording.metric_label(metric, wording.depth(frame))
        ax.set_xlabel(f"{label}: row minus column", **TEXT)
        caption(ax, title, roster.notes(frame.drop(columns="conf_low"), [note]))
    return ax


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Which differences the Holm-corrected tests support, from ``compare``."""
    real, name = real_rows(frame, study, PAIR_COLUMNS, "compare")
    sentences = []
    for group, part in groups(real[real["p_adjusted"].notna()], ["metric", *group_columns(frame)]):
        metric = group.pop("metric")
        sentences += within(group, [_tested(records(part), metric, alpha(frame), name)])
    return sentences


def _tested(
    pairs: list[wording.Record], metric: str, level: float, name: Callable[[str], str]
) -> str:
    beaten: dict[str, list[str]] = {}
    for pair in pairs:
        if pair["p_adjusted"] < level:
            ahead, behind = (pair["system"], pair["baseline"])[:: 1 if pair["estimate"] > 0 else -1]
            beaten.setdefault(ahead, []).append(behind)
    opening = f"In {wording.metric_noun(metric)},"
    if not beaten:
        tested = wording.counted(len(pairs), "pair")
        return f"{opening} no difference holds after Holm's correction ({tested} tested)."
    leader = max(beaten, key=lambda system: len(beaten[system]))
    unclear = [
        pair["baseline"] if pair["system"] == leader else pair["system"]
        for pair in pairs
        if leader in (pair["system"], pair["baseline"]) and pair["p_adjusted"] >= level
    ]
    found = sum(map(len, beaten.values()))
    return (
        f"{opening} {found:,} of {wording.counted(len(pairs), 'pair')} "
        f"{'differs' if found == 1 else 'differ'} after Holm's correction: "
        f"{name(leader)} is ahead of {wording.listed(map(name, beaten[leader]), 4)}"
        + (
            f", and not clearly apart from {wording.listed(map(name, unclear), 4)}"
            if unclear
            else ""
        )
        + "."
    )


QUESTION = Question(
    "comparisons", "Paired differences", "compare", table=table, figure=figure, findings=findings
)
