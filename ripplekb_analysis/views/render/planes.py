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
from .frames import group_columns, group_label, groups, records
from .labels import Label, PointLabels
from .roster import Roster
from .rows import columns
from .sheet import DOTTED, MARKERS, PALETTE, Sheet, colours, ink, paper, with_origin
from .wording import Record

LIMITS = (-0.025, 1.025)
_MOST_LABELS, _MOST_LETTERS_IN_A_COLUMN = 30, 260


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
            key[f"{len(rest):,} more, in the CSV"] = ax.add_collection(others)
        level = [] if chance is None else records(chance[chance["metric"].isin(metrics)])
        if level:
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
    labels, bars, scripted = [], [], []
    for system, label, own in _entries(frame, roster, group_columns(frame)):
        found = {row["metric"]: row for row in own}
        if {"recall", "complete"} <= found.keys():
            pair = [found["recall"], found["complete"]]
            (x, y), (x0, y0), (x1, y1) = columns(pair, "estimate", "conf_low", "conf_high")
            labels.append(Label(label, x, y, colour[system]))
            bars += [[(x0, y), (x1, y)], [(x, y0), (x, y1)]]
            scripted.append(system in roster.scripted)
    n_named = len(labels) if len(labels) <= _MOST_LABELS else _MOST_LABELS // 2
    labels, rest, bars = labels[:n_named], labels[n_named:], bars[: 2 * n_named]
    names = [label.text for label in labels]
    sheet = Sheet(ax, sum(min(len(name), 36) + 4 for name in names) > _MOST_LETTERS_IN_A_COLUMN)
    room = 58 + 0.14 * sheet.width
    lines_each = 1 + (n_named <= 12 or all(len(name) < 36 for name in names))
    short = lettering.fitted(names, room, sheet.size, lines_each)
    labels = [label._replace(text=short[label.text]) for label in labels]
    key: dict[str, Artist] = {}
    with sheet.axes(min(0.85 * sheet.width, 200 + 5 * n_named)) as ax:
        inks = [label.colour for label in labels]
        ax.add_collection(LineCollection(bars, colors=np.repeat(inks, 2), linewidth=0.9))
        fills = [paper() if hollow else one for hollow, one in zip(scripted, inks, strict=False)]
        xs, ys = [label.x for label in labels], [label.y for label in labels]
        ax.scatter(xs, ys, 15, facecolors=fills, edgecolors=inks, linewidths=0.8, zorder=3)
        if rest:
            (key[f"{len(rest):,} more, in the CSV"],) = ax.plot(
                *zip(*(one[1:3] for one in rest), strict=True), ".", c=ink(0.3), ms=3, zorder=1
            )
        level = {} if chance is None else {r["metric"]: r["estimate"] for r in records(chance)}
        if {"recall", "complete"} <= level.keys():
            labels.append(Label("Chance", level["recall"], level["complete"], ink()))
            ax.plot(level["recall"], level["complete"], "x", color=ink(), ms=4.5, mew=0.9, zorder=4)
        lines = np.array(bars, float).reshape(-1, 2, 2)
        lines = lines[np.isfinite(lines).all(axis=(1, 2))]
        lowest = min([*lines[:, 0, 0], *(label.x for label in (*labels, *rest)), 0.9])
        ax.set(xlim=(max(lowest - 0.1, 0) + LIMITS[0], LIMITS[1]), ylim=(-0.11, 1.07))
        for axis, metric in ((ax.xaxis, "recall"), (ax.yaxis, "complete")):
            sheet.scale(axis, [metric], with_origin(wording.metric_label(metric, at), frame))
        PointLabels(sheet, labels, lines)
        sheet.finish(title, roster.notes(frame, notes), key)
    return ax
