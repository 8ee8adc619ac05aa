"""Figures with a row per system: dots with intervals, stacked bars, and plain bars."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial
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
from . import lettering, wording
from .frames import group_columns, group_label, groups, heading, matching, values_of
from .roster import Roster
from .sheet import DOTTED, MARKERS, PAD, Sheet, colours, ink, paper, share_of, with_origin
from .wording import Record

# Paul Tol's light colours, which cannot be taken for a system's.
FILLS = ("#77AADD", "#EE8866", "#EEDD88", "#FFAABB", "#99DDFF", "#44BB99", "#BBCC33")
_SERIES_STEP = 5  # points

Line = tuple[Record, str, str, str]  # a group, a heading, a name and the text in the margin


class Rows:
    """Where each row and heading goes, in points from the top. Rows beyond a page are counted.

    A row is at least ``least`` high, and the names leave the plot the width that it ``needs``.
    """

    def __init__(
        self,
        sheet: Sheet,
        lines: Sequence[Line],
        least: float,
        needs: float = 0,
        most_lines: int = 3,
    ) -> None:
        self.sheet, self._needs, size = sheet, needs, sheet.size
        n_lines, lines = len(lines), lines[: int(sheet.tallest / least)]
        self._margins = [lettering.wrapped(line[3], 0.3 * sheet.width, size) for line in lines]
        sheet.right = max((lettering.width(m, size) + 5 for m in self._margins if m), default=0)
        self._fitted = cache(partial(lettering.fitted, [line[2] for line in lines], size=size))
        names = self._names(sheet.width, most_lines).values()
        sheet.left = 3 + max((lettering.width(name, size) for name in names), default=0)
        self.depth = max(map(lettering.n_lines, [*names, *self._margins, ""]))
        self.room = max(least, sheet.line * self.depth + 3.5)

        self.height, self.note = 2.0, ""
        self.labels, self._headings = dict[float, str](), dict[float, str]()
        self.spans: dict[str, tuple[Record, float, float]] = {}
        for place, (group, title, label, _) in enumerate(lines):
            if self.height + self.room + 2 * sheet.line > sheet.tallest:
                break
            top = self.spans.get(str(group), (group, self.height))[1]
            if title and (not place or lines[place - 1][:2] != (group, title)):
                self._add_heading(title)
            self.labels[self.height + self.room / 2] = label
            self.height += self.room
            self.spans[str(group)] = (group, top, self.height)
        self.ys = [*self.labels]
        if rest := n_lines - len(self.ys):
            self.note = f"Shown: the first {len(self.ys):,} of {n_lines:,} rows."
        if rest or not lines:
            more = f"… and {wording.counted(rest, 'more row')}, in the CSV"
            self._add_heading(more if rest else "Nothing to show")
        self.height += 2

    def _names(self, width: float, most_lines: int) -> dict[str, str]:
        room = min(max(0.56 * width - self.sheet.right, 0.3 * width), 0.5 * width)
        room = max(min(room, width - self._needs), 0.15 * width)
        lines = min(most_lines, 2 + (room < 11 * self.sheet.size))
        return self._fitted(round(room), lines=lines)

    def _name_at(self, y: float, _position: float) -> str:
        """A row's name, fitted to the size that the figure has by now."""
        width, height = share_of(self.sheet.ax) - 2 * PAD
        row = self.room * (height - self.sheet.below) / self.height
        names = self._names(width, max(int(row / self.sheet.line), 1))
        return names[self.labels[y]] if y in self.labels else ""

    def _add_heading(self, title: str) -> None:
        title = lettering.wrapped(title, self.sheet.width - 4, self.sheet.size)
        room = self.sheet.line * lettering.n_lines(title) + 5
        self._headings[self.height + room / 2 + 1] = title
        self.height += room

    def finish(self, title: str, notes: Sequence[str], key: Mapping[str, Artist]) -> None:
        """Name the rows, shade every other one, and write the headings and the margin."""
        sheet, ax = self.sheet, self.sheet.ax
        ax.set(yticks=self.ys, ylim=(self.height, 0))
        ax.yaxis.set_major_formatter(self._name_at)
        ax.tick_params(axis="y", length=0, pad=3)
        ax.spines["left"].set_visible(False)
        across, stripes = ax.get_yaxis_transform(), [_box(0, 1, y, self.room) for y in self.ys[::2]]
        shading = PolyCollection(stripes, transform=across, color=ink(0.045), lw=0, zorder=0)
        ax.add_collection(shading, autolim=False)
        write = partial(ax.text, va="center", size=sheet.size)
        plate = {"facecolor": ink(0.1), "linewidth": 0, "pad": 1.2}
        for y, text in self._headings.items():
            write(0, y, text, transform=across + sheet.shift(1 - sheet.left), bbox=plate)
        for y, text in zip(self.ys, self._margins, strict=False):
            if text:
                write(1, y, text, transform=across + sheet.shift(4))
        sheet.finish(title, [self.note, *notes], key)


def _rows(ax: Axes | None, lines: Sequence[Line], least: float) -> Rows:
    """Rows in a column or, where wrapped names would outgrow that, on one line across the page."""
    rows = Rows(Sheet(ax), lines, least)
    if rows.note and rows.depth > 1:
        return Rows(Sheet(ax, wide=True), lines, least, most_lines=1)
    return rows


def _system_rows(
    roster: Roster,
    parts: Iterable[tuple[Record, pd.DataFrame]],
    rank_by: Sequence[str] | None,
    margin: Callable[[list[Record]], str],
    ax: Axes | None,
    least: float,
) -> tuple[Rows, Sequence[Record]]:
    """A row per system and group, and the records that are shown, each with its ``y``."""
    lines, owned = [], []
    for group, part in parts:
        for block in roster.blocks(part, rank_by):
            title = heading(group_label(group), block.heading)
            for system, own in block.systems.items():
                lines.append((group, title, roster.label(system), margin(own)))
                owned.append(own)
    rows = _rows(ax, lines, least)
    return rows, [{**row, "y": y} for y, own in zip(rows.ys, owned, strict=False) for row in own]


def columns(rows: Sequence[Record], *names: str) -> np.ndarray:
    """The records' values under each name, as an array."""
    return np.array([[row[name] for row in rows] for name in names], float)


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
    first of its rows that has any. More series than there are markers become sections.
    """
    at, kinds, metrics = wording.depth(frame), values_of(frame, series), values_of(frame, "metric")
    names = {k: wording.metric_label(k, at) if series == "metric" else str(k) for k in kinds}
    by = group_columns(frame, [series])
    members = {name: [kind] for kind, name in names.items()}
    if len(kinds) > len(MARKERS):
        by, members = [*by, series], {"": kinds}

    def beside(own: list[Record]) -> str:
        return next(filter(None, map(margin, own)), "") if margin else ""

    roster, least = Roster(frame, study), 6 + _SERIES_STEP * len(members)
    rows, placed = _system_rows(roster, groups(frame, by), rank_by, beside, ax, least)
    sheet, colour_of = rows.sheet, colours(roster, study)
    signed = any(map(wording.is_difference, placed)) if signed is None else signed
    key: dict[str, Artist] = {}
    with sheet.axes(rows.height) as ax:
        for place, (name, own) in enumerate(members.items()):
            shown = [row for row in placed if row[series] in own and pd.notna(row["estimate"])]
            x, low, high, y = columns(shown, "estimate", "conf_low", "conf_high", "y")
            y += _SERIES_STEP * (place - (len(members) - 1) / 2)
            colour = [colour_of[row["system"]] for row in shown]
            marker, fill = MARKERS[place], paper() if place % 2 else None
            area = (9 if marker == "D" else 13) * sheet.size / 7
            ax.hlines(y, low, high, colour, linewidth=1.1)
            look: dict[str, Any] = {"fc": fill or colour, "ec": colour, "lw": 0.8, "zorder": 3}
            ax.scatter(x, y, area, marker=marker, label=name.replace("$", r"\$"), **look)
            key[name] = Line2D([], [], ls="", marker=marker, c=ink(), mfc=fill, ms=3.6, mew=0.8)
        key = (key if len(key) > 1 else {}) | _mark_chance(ax, rows, chance, metrics)
        if mark:
            key[mark[0]] = ax.axvline(mark[1], color=ink(), linewidth=0.8, linestyle="--")
        if signed:
            ax.axvline(0, color=ink(), linewidth=0.7)
        ax.set_xlim(_limits(frame, metrics, signed))
        label = axis_label or wording.listed(wording.metric_label(m, at) for m in metrics)
        sheet.scale(ax.xaxis, metrics, with_origin(label, frame), signed)
        rows.finish(title, roster.notes(frame, notes), key)
    return ax


def _mark_chance(
    ax: Axes, rows: Rows, chance: pd.DataFrame | None, metrics: Sequence[str]
) -> dict[str, Artist]:
    key: dict[str, Artist] = {}
    for group, top, bottom in rows.spans.values():
        for row in matching(chance, group):
            if row["metric"] in metrics:
                dashes = (0, (4, 2)) if metrics.index(row["metric"]) % 2 else DOTTED
                (key[f"Chance {wording.metric_noun(row['metric'])}"],) = ax.plot(
                    [row["estimate"]] * 2, [top, bottom], c=ink(0.6), lw=0.8, ls=dashes, zorder=1
                )
    return key


def _limits(frame: pd.DataFrame, metrics: Sequence[str], signed: bool) -> tuple[float, float]:
    """The whole range of a score, but only what differences or plain amounts need."""
    ends = frame[["estimate", "conf_low", "conf_high"]].to_numpy(float).ravel()
    always = [-0.05, 0.05] if signed else [end for m in metrics for end in describe(m).bounds]
    if not signed and frame["conf_low"].isna().all() and frame["estimate"].notna().any():
        always = [0, 0.05]
    ends = np.concatenate([ends, always or [0, 1]])
    ends = ends[np.isfinite(ends)]
    pad = 0.035 * np.ptp(ends) or 1
    return ends.min() - pad, ends.max() + pad


def stacks(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    *,
    parts: Sequence[str],
    axis_label: str,
    notes: Sequence[str] = (),
) -> Axes:
    """A bar per system that stacks the shares of the metrics ``parts``, with their total."""

    def total(own: list[Record]) -> str:
        shares = pd.Series([row["estimate"] for row in own if row["metric"] in parts], dtype=float)
        return wording.percent(shares.sum(min_count=1))

    roster = Roster(frame, study)
    rows, placed = _system_rows(roster, groups(frame, group_columns(frame)), (), total, ax, 15)
    ends = dict.fromkeys(rows.ys, 0.0)
    key: dict[str, Artist] = {}
    with rows.sheet.axes(rows.height) as ax:
        whiskers = []
        for place, part in enumerate(parts):
            boxes = []
            for row in (row for row in placed if row["metric"] == part and row["estimate"] > 0):
                start = ends[row["y"]]
                ends[row["y"]] += row["estimate"]
                boxes.append(_box(start, ends[row["y"]], row["y"], 11))
                y = row["y"] + 2.3 * (place % 4 - (min(len(parts), 4) - 1) / 2)
                whiskers.append((y, start + row["conf_low"], min(1, start + row["conf_high"])))
            if boxes:
                fill = "#BBBBBB" if part == "unreadable" else FILLS[place % len(FILLS)]
                hatch = "///" * (place // len(FILLS))
                drawn = PolyCollection(boxes, lw=0.4, fc=fill, ec=paper(), hatch=hatch)
                key[wording.metric_label(part)] = ax.add_collection(drawn, autolim=False)
        if whiskers:
            ax.hlines(*zip(*whiskers, strict=True), color=ink(), linewidth=0.6)
            notes = [*notes, "Each line is one share's interval, measured from its left edge."]
        ax.set_xlim(0, 1.005)
        rows.sheet.scale(ax.xaxis, ["complete"], axis_label)
        rows.finish(title, roster.notes(frame, notes), key)
    return ax


def bars(
    title: str,
    frame: pd.DataFrame,
    ax: Axes | None,
    *,
    fills: Mapping[str, str],
    axis_label: str,
    limit_label: str = "Limit",
    mark: tuple[str, float] | None = None,
    notes: Sequence[str] = (),
) -> Axes:
    """Shares against their limits, from columns ``name``, ``value``, ``limit``, ``kind``, ``text``.

    ``fills`` gives each kind's colour, and the text stands to the right of its bar.
    """
    lines: list[Line] = [({}, "", *pair) for pair in zip(frame["name"], frame["text"], strict=True)]
    rows = _rows(ax, lines, 12)
    frame = frame.head(len(rows.ys))
    with rows.sheet.axes(rows.height) as ax:
        ax.barh(rows.ys, frame["value"], 8, color=[fills[kind] for kind in frame["kind"]])
        key: dict[str, Artist] = {
            kind.capitalize(): Patch(color=fills[kind]) for kind in frame["kind"].unique()
        }
        (key[limit_label],) = ax.plot(frame["limit"], rows.ys, "|", color=ink(), ms=9, mew=1.1)
        if mark:
            key[mark[0]] = ax.axvline(mark[1], color=ink(0.6), linewidth=0.8, linestyle=DOTTED)
        ax.set_xlim(0, 1.05 * frame[["value", "limit"]].to_numpy(float).max(initial=0.05))
        rows.sheet.scale(ax.xaxis, ["complete"], axis_label)
        rows.finish(title, notes, key)
    return ax
