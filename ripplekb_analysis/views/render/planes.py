"""Figures with two scales: a curve per system, and a point per system."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.lines import Line2D

from ...study import Study
from . import wording
from .canvas import CHANCE_LINE, INK, MUTED, SCRIPTED, TEXT, canvas, caption, colours, scale
from .frames import group_columns, group_label, groups, records
from .labels import LINE, Curve, Label, label_curves, label_points
from .roster import Roster
from .wording import Record

LIMITS = (-0.025, 1.025)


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


def _columns(rows: Sequence[Record], *names: str) -> np.ndarray:
    return np.array([[row[name] for row in rows] for name in names], float)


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
    """One metric against the column ``x``: a line, a band and a label per system."""
    roster = Roster(frame, study)
    colour, metrics = colours(roster, study), list(frame["metric"].unique())
    entries = _entries(frame.sort_values(x, kind="stable"), roster, group_columns(frame, [x]))
    height = max(3.6, (len(entries) + 2) * LINE / 72)
    with canvas(ax, height, 1.6 * height) as ax:
        labels, bands, fills = [], [], []
        # Lines that end level are labelled in the order in which they ran.
        entries.sort(key=lambda entry: sum(row["estimate"] for row in entry[2]))
        for system, label, own in entries:
            at, value, low, high = _columns(own, x, "estimate", "conf_low", "conf_high")
            scripted = system in roster.scripted
            look: dict[str, Any] = {"ls": "--", "lw": 1, "zorder": 1.8} if scripted else {"lw": 1.6}
            ax.plot(at, value, color=colour[system], marker="o", ms=2.5, **look)
            if len(own) == 1:
                ax.vlines(at, low, high, colour[system])
            bands.append(np.column_stack([[*at, *at[::-1]], [*low, *high[::-1]]]))
            fills.append(colour[system])
            labels.append(Curve(label, at, value, colour[system]))
        faint = float(np.clip(0.8 / max(len(bands), 1), 0.04, 0.18))
        ax.add_collection(PolyCollection(bands, facecolors=fills, alpha=faint, lw=0, zorder=1))
        level = [] if chance is None else records(chance[chance["metric"].isin(metrics)])
        if level:
            at, value = _columns(sorted(level, key=lambda row: row[x]), x, "estimate")
            ax.plot(at, value, color=INK, lw=1.3, ls=CHANCE_LINE["linestyle"], zorder=2.5)
            labels.append(Curve("Chance", at, value, INK))
        key: dict[str, Artist] = {}
        if rings:
            (key["The order of two systems changes"],) = ax.plot(
                *zip(*rings, strict=True), "o", color=INK, mfc="none", ms=7, mew=0.9, zorder=4
            )
        if roster.scripted:
            key["Scripted control"] = Line2D([], [], color=SCRIPTED, ls="--", lw=1)
        ax.set_xticks([*ticks], [*ticks.values()], **TEXT)
        first, last = min([*ticks, *frame[x]]), max([*ticks, *frame[x]])
        pad = 0.02 * (last - first) or 0.5
        ax.set(xlim=(first - pad, last + pad), ylim=LIMITS)
        ax.set_xlabel(x_label, **TEXT)
        names = (wording.metric_label(metric, wording.depth(frame)) for metric in metrics)
        scale(ax.yaxis, metrics, wording.listed(names))
        label_curves(ax, labels)
        caption(ax, title, roster.notes(frame, notes), key)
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
            (x, y), (x0, y0), (x1, y1) = _columns(pair, "estimate", "conf_low", "conf_high")
            labels.append(Label(label, x, y, colour[system]))
            bars += [[(x0, y), (x1, y)], [(x, y0), (x, y1)]]
            scripted.append(system in roster.scripted)
    growth = max(1, len(labels) / 16) ** 0.5
    with canvas(ax, 4.0 * growth, 5.6 * growth) as ax:
        inks = [label.colour for label in labels]
        ax.add_collection(LineCollection(bars, colors=np.repeat(inks, 2), linewidth=1.2))
        fills = ["white" if hollow else ink for hollow, ink in zip(scripted, inks, strict=True)]
        xs, ys = [label.x for label in labels], [label.y for label in labels]
        ax.scatter(xs, ys, 34, facecolors=fills, edgecolors=inks, zorder=3)
        level = {} if chance is None else {r["metric"]: r["estimate"] for r in records(chance)}
        if {"recall", "complete"} <= level.keys():
            labels.append(Label("Chance", level["recall"], level["complete"], MUTED))
            ax.plot(level["recall"], level["complete"], "x", color=INK, ms=7, zorder=4)
        lines = np.array(bars, float).reshape(-1, 2, 2)
        lines = lines[np.isfinite(lines).all(axis=(1, 2))]
        lowest = min([*lines[:, 0, 0], *(label.x for label in labels), 0.9])
        ax.set(xlim=(max(lowest - 0.1, 0) + LIMITS[0], LIMITS[1]), ylim=(-0.06, 1.06))
        scale(ax.xaxis, ["recall"], wording.metric_label("recall", at))
        scale(ax.yaxis, ["complete"], wording.metric_label("complete", at))
        label_points(ax, labels, lines)
        caption(ax, title, roster.notes(frame, notes))
    return ax
