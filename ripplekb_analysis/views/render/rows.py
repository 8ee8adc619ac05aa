"""Figures with a row per system: dots with intervals, stacked bars, and plain bars."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from ...metrics import describe
from ...study import Study
from . import lettering, wording
from .frames import group_columns, group_label, groups, heading, matching, values_of
from .roster import Roster
from .sheet import DOTTED, MARKERS, PAD, Sheet, colours, ink, paper, share_of, with_origin
from .wording import Record

# Paul Tol's light colours, which cannot be taken for a system's.
FILLS = ("#77AADD", "#EE8866", "#EEDD88", "#FFAABB", "#99DDFF", "#44BB99", "#BBCC33")
# In points. Rows that would pass the first height are cut to the second, which fits a page.
_TALLEST, _PAGE_HEIGHT = 860, 500
_SERIES_STEP = 5

Line = tuple[Record, str, str, str]  # a group, a heading, a name and the text in the margin


class Rows:
    """Where each row and heading goes, in points from the top. Rows beyond a page are counted."""

    def __init__(self, sheet: Sheet, lines: Sequence[Line], least: float) -> None:
        self.sheet, size = sheet, sheet.size
        margins = [lettering.wrapped(line[3], 0.3 * sheet.width, size) for line in lines]
        sheet.right = max((lettering.width(text, size) + 5 for text in margins if text), default=0)
        self._labels = [line[2] for line in lines]
        self._fitted: dict[tuple[int, int], dict[str, str]] = {}
        names = self._names(sheet.width, 3)
        sheet.left = 3 + max((lettering.width(name, size) for name in names.values()), default=0)
        texts = [*names.values(), *margins, ""]
        self.room = max(least, sheet.line * (1 + max(text.count("\n") for text in texts)) + 3.5)

        n_headings = len({(str(group), title) for group, title, _, _ in lines if title})
        is_cut = len(lines) * self.room + n_headings * 2 * size > _TALLEST * size / 7
        self.height, self.ys, self.notes = 2.0, list[float](), list[str]()
        self._margins, self._headings = margins, dict[float, str]()
        self.spans: dict[str, tuple[Record, float, float]] = {}
        for place, (group, title, *_) in enumerate(lines):
            if is_cut and self.height + self.room > _PAGE_HEIGHT:
                self.notes.append(f"Shown: the first {place:,} of {len(lines):,} rows.")
                self._add_heading(f"… and {len(lines) - place:,} more rows, in the CSV")
                break
            top = self.spans.get(str(group), (group, self.height))[1]
            if title and (not place or lines[place - 1][:2] != (group, title)):
                self._add_heading(title)
            self.ys.append(self.height + self.room / 2)
            self.height += self.room
            self.spans[str(group)] = (group, top, self.height)
        if not lines:
            self._add_heading("Nothing to show")
        self.height += 2

    def _names(self, width: float, most_lines: int) -> dict[str, str]:
        size = self.sheet.size
        room = round(np.clip(0.56 * width - self.sheet.right, 0.3 * width, 0.5 * width))
        lines = min(most_lines, 2 + (room < 11 * size))
        if (room, lines) not in self._fitted:
            self._fitted[room, lines] = lettering.fitted(self._labels, room, size, lines)
        return self._fitted[room, lines]

    def _name_at(self, y: float, _position: int | None) -> str:
        """A row's name, fitted to the size that the figure has by now."""
        width, height = share_of(self.sheet.ax)
        row = self.room * (height - self.sheet.below - 2 * PAD) / self.height
        names = self._names(width - 2 * PAD, max(int(row / self.sheet.line), 1))
        return names[self._labels[self.ys.index(y)]] if y in self.ys else ""

    def _add_heading(self, title: str) -> None:
        title = lettering.wrapped(title, self.sheet.width - 4, self.sheet.size)
        room = self.sheet.line * (1 + title.count("\n")) + 5
        self._headings[self.height + room / 2 + 1] = title
        self.height += room

    def draw(self) -> None:
        """Name the rows, shade every other one, and write the headings and the margin."""
        sheet, ax = self.sheet, self.sheet.ax
        ax.set_yticks(self.ys)
        ax.yaxis.set_major_formatter(FuncFormatter(self._name_at))
        ax.set_ylim(self.height, 0)
        ax.tick_params(axis="y", length=0, pad=3)
        ax.spines["left"].set_visible(False)
        stripes = [_box(0, 1, y, self.room) for y in self.ys[::2]]
        look: dict[str, Any] = {"color": ink(0.045), "linewidth": 0, "zorder": 0}
        across = ax.get_yaxis_transform()
        ax.add_collection(PolyCollection(stripes, transform=across, **look), autolim=False)
        plate = {"facecolor": ink(0.1), "linewidth": 0, "pad": 1.2}
        for y, title in self._headings.items():
            sheet.write(title, y, 1 - sheet.left, 0, bbox=plate)
        for y, text in zip(self.ys, self._margins, strict=False):
            if text:
                sheet.write(text, y, 4, 1)


def _system_rows(
    frame: pd.DataFrame,
    study: Study | None,
    ax: Axes | None,
    by: Sequence[str],
    rank_by: Sequence[str] | None,
    margin: Callable[[list[Record]], str],
    least: float,
) -> tuple[Rows, Sequence[Record], Roster]:
    """A row per system and group, and the frame's records that are shown, each with its ``y``."""
    roster, lines, owned = Roster(frame, study), [], []
    for group, part in groups(frame, by):
        for block in roster.blocks(part, rank_by):
            title = heading(group_label(group), block.heading)
            for system, own in block.systems.items():
                lines.append((group, title, roster.label(system), margin(own)))
                owned.append(own)
    rows = Rows(Sheet(ax), lines, least)
    placed = [{**row, "y": y} for y, own in zip(rows.ys, owned, strict=False) for row in own]
    return rows, placed, roster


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

    least = 6 + _SERIES_STEP * len(members)
    rows, placed, roster = _system_rows(frame, study, ax, by, rank_by, beside, least)
    sheet, colour_of = rows.sheet, colours(roster, study)
    signed = any(map(wording.is_difference, placed)) if signed is None else signed
    key: dict[str, Artist] = {}
    with sheet.axes(rows.height) as ax:
        for place, (name, own) in enumerate(members.items()):
            shown = [row for row in placed if row[series] in own and pd.notna(row["estimate"])]
            x, low, high, y = (
                np.array([row[column] for row in shown], float)
                for column in ("estimate", "conf_low", "conf_high", "y")
            )
            y += _SERIES_STEP * (place - (len(members) - 1) / 2)
            colour = [colour_of[row["system"]] for row in shown]
            marker, fill = MARKERS[place], paper() if place % 2 else None
            area = (9 if marker == "D" else 13) * sheet.size / 7
            ax.hlines(y, low, high, colour, linewidth=1.1)
            ax.scatter(x, y, area, marker=marker, fc=fill or colour, ec=colour, lw=0.8, zorder=3)
            key[name] = Line2D([], [], ls="", marker=marker, c=ink(), mfc=fill, ms=3.6, mew=0.8)
        key = (key if len(key) > 1 else {}) | _mark_chance(ax, rows, chance, metrics)
        if mark:
            key[mark[0]] = ax.axvline(mark[1], color=ink(), linewidth=0.8, linestyle="--")
        if signed:
            ax.axvline(0, color=ink(), linewidth=0.7)
        ax.set_xlim(_limits(frame, metrics, signed))
        label = axis_label or wording.listed(wording.metric_label(m, at) for m in metrics)
        sheet.scale(ax.xaxis, metrics, with_origin(label, frame), signed)
        rows.draw()
        sheet.finish(title, roster.notes(frame, [*notes, *rows.notes]), key)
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

    rows, placed, roster = _system_rows(frame, study, ax, group_columns(frame), (), total, 15)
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
                look: dict[str, Any] = {
                    "facecolor": "#BBBBBB" if part == "unreadable" else FILLS[place % len(FILLS)],
                    "edgecolor": paper(),
                    "hatch": "///" * (place // len(FILLS)),
                }
                ax.add_collection(PolyCollection(boxes, linewidth=0.4, **look), autolim=False)
                key[wording.metric_label(part)] = Patch(**look)
        if whiskers:
            ax.hlines(*zip(*whiskers, strict=True), color=ink(), linewidth=0.6)
            notes = [*notes, "Each line is one share's interval, measured from its left edge."]
        ax.set_xlim(0, 1.005)
        rows.sheet.scale(ax.xaxis, ["complete"], axis_label)
        rows.draw()
        rows.sheet.finish(title, roster.notes(frame, [*notes, *rows.notes]), key)
    return ax


def bars(
    title: str,
    frame: pd.DataFrame,
    ax: Axes | None,
    *,
    fills: Mapping[str, str],
    axis_label: str,
    mark: tuple[str, float] | None = None,
    notes: Sequence[str] = (),
) -> Axes:
    """Shares against their limits, from columns ``name``, ``value``, ``limit``, ``kind``, ``text``.

    ``fills`` gives each kind's colour, and the text stands to the right of its bar.
    """
    sheet = Sheet(ax)
    lines: list[Line] = [({}, "", *pair) for pair in zip(frame["name"], frame["text"], strict=True)]
    rows = Rows(sheet, lines, 12)
    frame = frame.head(len(rows.ys))
    with sheet.axes(rows.height) as ax:
        ax.barh(rows.ys, frame["value"], 8, color=[fills[kind] for kind in frame["kind"]])
        key: dict[str, Artist] = {
            kind.capitalize(): Patch(color=fills[kind]) for kind in frame["kind"].unique()
        }
        (key["Limit"],) = ax.plot(frame["limit"], rows.ys, "|", color=ink(), ms=9, mew=1.1)
        if mark:
            key[mark[0]] = ax.axvline(mark[1], color=ink(0.6), linewidth=0.8, linestyle=DOTTED)
        ax.set_xlim(0, 1.05 * frame[["value", "limit"]].max(axis=None))
        sheet.scale(ax.xaxis, ["complete"], axis_label)
        rows.draw()
        sheet.finish(title, [*notes, *rows.notes], key)
    return ax
