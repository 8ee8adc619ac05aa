"""Figures with two scales: a curve per system, and a point per system."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection

from ...study import Study
from . import lettering, wording
from .frames import group_columns, group_label, groups, matching
from .labels import PointLabels
from .roster import Roster
from .rows import columns
from .sheet import DOTTED, MARKERS, PALETTE, Sheet, colours, ink, paper, with_origin
from .wording import Record

LIMITS = (-0.025, 1.025)
_MOST_LABELS, _MOST_LETTERS_IN_A_COLUMN = 30, 260
_MORE = "{:,} more, in the CSV"


def _entries(
    frame: pd.DataFrame, roster: Roster, by: Sequence[str]
) -> list[tuple[str, str, list[Record]]]:
    """Each system's name, label and rows, once per group; the label says if its items differ."""
    entries = []
    for group, part in groups(frame, by):
        for block in roster.blocks(part):
            for system, rows in block.systems.items():
                if own := [row for row in rows if pd.notna(row["estimate"])]:
                    asides = [group_label(group), ("other items" if block.other_items else "")]
                    aside = ", ".join(filter(None, asides))
                    entries.append((system, roster.label(system) + (aside and f" ({aside})"), own))
    return entries


def curves(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    *,
    x: str,
    x_label: str,
    ticks: dict[float, str],
    chance: pd.DataFrame | None = None,
    rings: Sequence[tuple[float, float]] = (),
    notes: Sequence[str] = (),
) -> Axes:
    """One metric against the column ``x``: a line and a band per system, named in the legend."""
    roster = Roster(frame, study)
    colour, metrics = colours(roster, study), list(frame["metric"].unique())
    entries = _entries(frame.sort_values(x, kind="stable"), roster, group_columns(frame, [x]))
    named, rest = entries[: len(PALETTE)], entries[len(PALETTE) :]
    sheet = Sheet(ax)
    key: dict[str, Artist] = {}
    with sheet.axes(min(0.62 * sheet.width, 220)) as ax:
        bands = []
        for place, (system, label, own) in enumerate(named):
            at, value, low, high = columns(own, x, "estimate", "conf_low", "conf_high")
            # A system that is drawn once for each group tells its lines apart by their markers.
            once = sum(other == system for other, _, _ in named) == 1
            marker = MARKERS[([*colour].index(system) if once else place) % len(MARKERS)]
            look: dict[str, Any] = {"c": colour[system], "marker": marker, "ms": 2.8, "mew": 0}
            look |= {"ls": "--", "lw": 0.8} if system in roster.scripted else {"lw": 1.1}
            (key[label],) = ax.plot(at, value, zorder=3 - place / 20, **look)
            if len(own) == 1:
                ax.vlines(at, low, high, colour[system])
            bands.append(np.column_stack([[*at, *at[::-1]], [*low, *high[::-1]]]))
        fills = [colour[system] for system, _, _ in named]
        faint = float(np.clip(0.8 / max(len(bands), 1), 0.05, 0.18))
        ax.add_collection(PolyCollection(bands, facecolors=fills, alpha=faint, lw=0, zorder=1))
        if rest:
            lines = [columns(own, x, "estimate").T for _, _, own in rest]
            others = LineCollection(lines, color=ink(0.2), lw=0.4, zorder=0.9)
            key[_MORE.format(len(rest))] = ax.add_collection(others)
        if level := [row for row in matching(chance, {}) if row["metric"] in metrics]:
            at, value = columns(sorted(level, key=lambda row: row[x]), x, "estimate")
            (key["Chance"],) = ax.plot(at, value, color=ink(), lw=1, ls=DOTTED, zorder=3.5)
        if rings:
            (key["Order changes"],) = ax.plot(
                *zip(*rings, strict=True), "o", color=ink(), mfc="none", ms=5, mew=0.6, zorder=4
            )
        first, last = min([*ticks, *frame[x]]), max([*ticks, *frame[x]])
        widest = max((lettering.width(text, sheet.size) + 3 for text in ticks.values()), default=0)
        spaced, room = list[float](), sheet.width - sheet.left
        for value in sorted(ticks):
            if value - max(spaced, default=-np.inf) >= widest * (last - first) / room:
                spaced.append(value)
        ax.set_xticks(spaced, [ticks[value] for value in spaced])
        pad = 0.02 * (last - first) or 0.5
        ax.set(xlim=(first - pad, last + pad), ylim=LIMITS, xlabel=x_label)
        names = (wording.metric_label(metric, wording.depth(frame)) for metric in metrics)
        sheet.scale(ax.yaxis, metrics, wording.listed(names))
        sheet.finish(title, roster.notes(frame, notes), key)
    return ax


def _recall_and_completion(rows: list[Record]) -> list[Record]:
    found = {row["metric"]: row for row in rows}
    return [found[metric] for metric in ("recall", "complete") if metric in found]


def plane(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    *,
    chance: pd.DataFrame | None = None,
    notes: Sequence[str] = (),
) -> Axes:
    """Completion against recall: a labelled point per system, with both intervals."""
    roster, at = Roster(frame, study), wording.depth(frame)
    colour = colours(roster, study)
    systems, names, found = [], [], []
    for system, label, own in _entries(frame, roster, group_columns(frame)):
        if len(pair := _recall_and_completion(own)) == 2:
            systems.append(system)
            names.append(label)
            found.append(columns(pair, "estimate", "conf_low", "conf_high"))
    every, low, high = np.reshape(found, (-1, 3, 2)).transpose(1, 0, 2)
    n = len(names) if len(names) <= _MOST_LABELS else _MOST_LABELS // 2
    systems, names, points, rest = systems[:n], names[:n], every[:n], every[n:]
    # Each point's bar along recall, then its bar along completion.
    ends = [np.where(np.eye(2), end[:n, None], points[:, None]) for end in (low, high)]
    bars = np.stack(ends, axis=2).reshape(-1, 2, 2)

    sheet = Sheet(ax, sum(min(len(name), 36) + 4 for name in names) > _MOST_LETTERS_IN_A_COLUMN)
    lines_each = 1 + (n <= 12 or all(len(name) < 36 for name in names))
    short = lettering.fitted(names, 58 + 0.14 * sheet.width, sheet.size, lines_each)
    texts, inks = [short[name] for name in names], [colour[system] for system in systems]
    key: dict[str, Artist] = {}
    with sheet.axes(min(0.85 * sheet.width, 200 + 5 * n)) as ax:
        ax.add_collection(LineCollection([*bars], colors=np.repeat(inks, 2), linewidth=0.9))
        fills = [paper() if system in roster.scripted else colour[system] for system in systems]
        ax.scatter(points[:, 0], points[:, 1], 15, fc=fills, ec=inks, lw=0.8, zorder=3)
        if len(rest):
            (key[_MORE.format(len(rest))],) = ax.plot(*rest.T, ".", c=ink(0.3), ms=3, zorder=1)
        if len(level := _recall_and_completion(matching(chance, {}))) == 2:
            points = np.vstack([points, columns(level, "estimate")])
            texts, inks = [*texts, "Chance"], [*inks, ink()]
            ax.plot(*points[-1], "x", color=ink(), ms=4.5, mew=0.9, zorder=4)
        bars = bars[np.isfinite(bars).all(axis=(1, 2))]
        lowest = min([*bars[:, 0, 0], *points[:, 0], *rest[:, 0], 0.9])
        ax.set(xlim=(max(lowest - 0.1, 0) + LIMITS[0], LIMITS[1]), ylim=(-0.11, 1.07))
        for axis, metric in ((ax.xaxis, "recall"), (ax.yaxis, "complete")):
            sheet.scale(axis, [metric], with_origin(wording.metric_label(metric, at), frame))
        PointLabels(sheet, texts, inks, points, bars)
        sheet.finish(title, roster.notes(frame, notes), key)
    return ax
