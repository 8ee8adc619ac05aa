"""Figures with a row per system: dots with intervals, and stacked bars."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from ...metrics import describe
from ...study import Study
from . import wording
from .canvas import CHANCE_LINE, INK, MUTED, TEXT, canvas, caption, colours, scale
from .frames import group_columns, group_label, groups, heading, matching, values_of
from .roster import Roster
from .wording import Record

MARKERS = ("o", "D", "s", "^", "v", "P", "X", "<", ">", "*")
# Paul Tol's light colours, which cannot be taken for a system's.
FILLS = ("#77AADD", "#EE8866", "#EEDD88", "#FFAABB", "#99DDFF", "#44BB99", "#BBCC33")
HEADING_ROOM = 0.3


class Rows:
    """Where each system's row and each heading goes, in inches from the top.

    ``placed`` is every row of the frame with the ``y`` of its system.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        study: Study | None,
        by: Sequence[str],
        room: float = 0.28,
        rank_by: Sequence[str] | None = None,
    ) -> None:
        self.roster = Roster(frame, study)
        self.colours = colours(self.roster, study)
        self.room, self.height = room, 0.06
        self.placed: list[dict[str, Any]] = []
        self.names: dict[float, str] = {}
        self.headings: dict[float, str] = {}
        self.spans: list[tuple[Record, float, float]] = []
        for group, part in groups(frame, by):
            top = self.height
            for block in self.roster.blocks(part, rank_by):
                if title := heading(group_label(group), block.heading):
                    self.headings[self.height + HEADING_ROOM * 0.6] = title
                    self.height += HEADING_ROOM
                for system, own in block.systems.items():
                    y = self.height + room / 2
                    self.names[y] = self.roster.label(system)
                    self.placed += [{**row, "y": y} for row in own]
                    self.height += room
            self.spans.append((group, top, self.height))
        if not self.names:
            self.headings[0.25] = " Nothing to show"
        self.height = max(self.height + 0.06, 0.5)

    def draw(self, ax: Axes) -> None:
        """Name the rows, shade every other one and write the headings."""
        ax.set_yticks([*self.names], [*self.names.values()], **TEXT)
        ax.set_ylim(self.height, 0)
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        across = ax.get_yaxis_transform()
        stripes = [_box(0, 1, y, self.room) for y in [*self.names][::2]]
        ax.add_collection(
            PolyCollection(stripes, transform=across, color="#F5F5F5", linewidth=0, zorder=0),
            autolim=False,
        )
        plate = {"facecolor": "white", "linewidth": 0, "pad": 1.5}
        for y, title in self.headings.items():
            ax.text(0, y, title, transform=across, va="center", style="italic", bbox=plate, **TEXT)

    def write_margin(self, ax: Axes, texts: Mapping[float, str]) -> None:
        """Write a short text to the right of each row."""
        for y, text in texts.items():
            ax.text(1.015, y, text, transform=ax.get_yaxis_transform(), va="center", **TEXT)


def _box(left: float, right: float, y: float, height: float) -> list[tuple[float, float]]:
    top, bottom = y - height / 2, y + height / 2
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def dots(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    *,
    series: str = "metric",
    axis_label: str | None = None,
    rank_by: Sequence[str] | None = None,
    chance: pd.DataFrame | None = None,
    mark: tuple[str, float] | None = None,
    signed: bool | None = None,
    margin: Callable[[Record], str] | None = None,
    notes: Sequence[str] = (),
) -> Axes:
    """Estimates and intervals in each system's colour, with a marker per value of ``series``.

    ``mark`` names a value to rule. ``margin`` gives the text to the right of a system, from the
    first of its rows that has any.
    """
    at, kinds, metrics = wording.depth(frame), values_of(frame, series), values_of(frame, "metric")
    names = [wording.metric_label(k, at) if series == "metric" else str(k) for k in kinds]
    step = 0.12
    rows = Rows(frame, study, group_columns(frame, [series]), 0.14 + step * len(kinds), rank_by)
    signed = any(map(wording.is_difference, rows.placed)) if signed is None else signed
    key: dict[str, Artist] = {}
    with canvas(ax, rows.height) as ax:
        for place, kind in enumerate(kinds):
            shown = [r for r in rows.placed if r[series] == kind and pd.notna(r["estimate"])]
            y = np.array([row["y"] for row in shown]) + step * (place - (len(kinds) - 1) / 2)
            x, low, high = (
                [row[c] for row in shown] for c in ("estimate", "conf_low", "conf_high")
            )
            colour = [rows.colours[row["system"]] for row in shown]
            marker, hollow = MARKERS[place % len(MARKERS)], place % 2
            ax.hlines(y, low, high, colour, linewidth=1.5)
            fill = "white" if hollow else colour
            area = 20 if marker == "D" else 28
            ax.scatter(x, y, area, marker=marker, facecolors=fill, edgecolors=colour, zorder=3)
            key[names[place]] = Line2D(
                [], [], ls="", marker=marker, color=INK, mfc="white" if hollow else INK, ms=5
            )
        key = (key if len(key) > 1 else {}) | _mark_chance(ax, rows, chance, metrics)
        if mark:
            key[mark[0]] = ax.axvline(mark[1], color=INK, linewidth=1, linestyle="--")
        if signed:
            ax.axvline(0, color=INK, linewidth=0.8)
        _fit_limits(ax, frame, metrics, signed)
        label = axis_label or wording.listed(wording.metric_label(m, at) for m in metrics)
        scale(ax.xaxis, metrics, label, signed)
        rows.draw(ax)
        if margin:
            rows.write_margin(ax, {r["y"]: text for r in rows.placed[::-1] if (text := margin(r))})
        caption(ax, title, rows.roster.notes(frame, notes), key)
    return ax


def _mark_chance(
    ax: Axes, rows: Rows, chance: pd.DataFrame | None, metrics: Sequence[str]
) -> dict[str, Artist]:
    key: dict[str, Artist] = {}
    for group, top, bottom in rows.spans:
        for row in matching(chance, group):
            if row["metric"] in metrics:
                dashes = (0, (1 + 3 * (metrics.index(row["metric"]) % 2), 2))
                style: dict[str, Any] = CHANCE_LINE | {"linestyle": dashes}
                (line,) = ax.plot([row["estimate"]] * 2, [top, bottom], **style, zorder=1)
                key[f"Chance {wording.metric_noun(row['metric'])}"] = line
    return key


def _fit_limits(ax: Axes, frame: pd.DataFrame, metrics: Sequence[str], signed: bool) -> None:
    """Show the whole range of a score, but only what differences or plain amounts need."""
    ends = frame[["estimate", "conf_low", "conf_high"]].to_numpy(float).ravel()
    always = [-0.05, 0.05] if signed else [end for m in metrics for end in describe(m).bounds]
    if not signed and frame["conf_low"].isna().all() and frame["estimate"].notna().any():
        always = [0, 0.05]
    ends = np.concatenate([ends[np.isfinite(ends)], always or [0, 1]])
    pad = 0.025 * np.ptp(ends)
    ax.set_xlim(ends.min() - pad, ends.max() + pad)


def stacks(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    *,
    parts: Sequence[str],
    axis_label: str,
) -> Axes:
    """A bar per system that stacks the shares of the metrics ``parts``, with their total."""
    rows = Rows(frame, study, group_columns(frame), 0.3, rank_by=())
    totals = dict.fromkeys((row["y"] for row in rows.placed if pd.notna(row["estimate"])), 0.0)
    key: dict[str, Artist] = {}
    with canvas(ax, rows.height) as ax:
        whiskers = []
        for place, part in enumerate(parts):
            shown = [row for row in rows.placed if row["metric"] == part and row["estimate"] > 0]
            boxes = []
            for row in shown:
                start = totals[row["y"]]
                totals[row["y"]] += row["estimate"]
                boxes.append(_box(start, totals[row["y"]], row["y"], 0.22))
                y = row["y"] + 0.045 * (place % 4 - (min(len(parts), 4) - 1) / 2)
                whiskers.append((y, start + row["conf_low"], min(1, start + row["conf_high"])))
            if shown:
                look: dict[str, Any] = {
                    "facecolor": "#BBBBBB" if part == "unreadable" else FILLS[place % len(FILLS)],
                    "edgecolor": "white",
                    "hatch": "///" * (place // len(FILLS)),
                }
                ax.add_collection(PolyCollection(boxes, linewidth=0.5, **look), autolim=False)
                key[wording.metric_label(part)] = Patch(**look)
        if whiskers:
            ax.hlines(*zip(*whiskers, strict=True), color=INK, linewidth=0.8)
        ax.axvline(0, color=MUTED, linewidth=0.8)
        ax.set_xlim(0, 1.005)
        scale(ax.xaxis, ["complete"], axis_label)
        rows.draw(ax)
        rows.write_margin(ax, {y: wording.percent(total) for y, total in totals.items()})
        note = "Each line is the interval of one share, measured from that share's left edge."
        notes = rows.roster.notes(frame, [(note if whiskers else "")])
        caption(ax, title, notes, key)
    return ax
