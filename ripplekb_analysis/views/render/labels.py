"""Labels beside points, which keep clear of each other at whatever size the axes are drawn."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from . import lettering
from .sheet import LEADING, Sheet, ink, mixed

# Where a label's near edge may sit, in points from its marker.
_ANGLES = np.radians(np.arange(10, 360, 20))
_RADII = (6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 92, 108, 126, 150, 180)
_OFFSETS = np.concatenate([r * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) for r in _RADII])
_DISTANCES = np.hypot(*_OFFSETS.T)
_ALONG = np.linspace(0.1, 0.95, 12)[:, None, None]


class Label(NamedTuple):
    """Text for a point in data coordinates."""

    text: str
    x: float
    y: float
    colour: str


class PointLabels(LineCollection):
    """The leader lines, which move their labels to the nearest free places as they are drawn.

    ``lines`` holds the ends (line, end, x or y) of straight lines to stay off if possible.
    """

    def __init__(self, sheet: Sheet, labels: Sequence[Label], lines: np.ndarray) -> None:
        super().__init__([], color=ink(0.5), lw=0.4, zorder=1, transform=sheet.ax.transAxes)
        self.set_in_layout(False)
        self._size, self._placed_in = sheet.size, np.zeros(1)
        self._points = np.array([(label.x, label.y) for label in labels], float).reshape(-1, 2)
        self._inked = (lines[:, 0] + _ALONG * (lines[:, 1] - lines[:, 0])).reshape(-1, 2)
        self._widths = [lettering.width(label.text, sheet.size) + 3 for label in labels]
        self._texts = [
            sheet.ax.annotate(
                label.text,
                (label.x, label.y),
                xytext=(6, 0),
                textcoords="offset points",
                va="center",
                fontsize=sheet.size,
                color=mixed(label.colour, ink(), 0.8),
                gid="direct-label",
                in_layout=False,
            )
            for label in labels
        ]
        sheet.ax.add_collection(self, autolim=False)

    def draw(self, renderer: Any) -> None:
        """Place the labels, unless the points stand where they did the last time."""
        ax = cast(Axes, self.axes)
        size = ax.bbox.size * 72 / ax.figure.dpi
        points, inked = (ax.transLimits.transform(xy) * size for xy in (self._points, self._inked))
        if not np.array_equal(points.round(), self._placed_in):
            self._placed_in = points.round()
            self._place(points, inked, size)
        super().draw(renderer)

    def _place(self, points: np.ndarray, inked: np.ndarray, size: np.ndarray) -> None:
        offsets = self._free_places(points, inked, size)
        for text, offset in zip(self._texts, offsets, strict=True):
            side = np.sign(offset[0])
            text.set(position=(offset[0] + side, offset[1]), ha="right" if side < 0 else "left")
        leaders = np.stack([points, points + offsets], axis=1) / size
        self.set_segments([*leaders[np.hypot(*offsets.T) > 8]])

    def _free_places(self, points: np.ndarray, inked: np.ndarray, size: np.ndarray) -> np.ndarray:
        """Each label takes its cheapest place in turn, and then may move once all are placed."""
        half = LEADING * self._size / 2
        boxes = np.hstack([points, points])
        leaders = np.repeat(points[:, None], len(_ALONG), axis=1)
        markers = np.hstack([points - 3, points + 3])
        chosen = np.zeros(len(points), int)
        for at in [*np.argsort(points[:, 1], kind="stable")] * 2:
            others = np.arange(len(points)) != at
            x, y = (points[at] + _OFFSETS).T
            left = np.where(_OFFSETS[:, 0] < 0, x - self._widths[at], x)
            box = np.column_stack([left, y - half, left + self._widths[at], y + half])
            leader = (points[at] + _ALONG * _OFFSETS).swapaxes(0, 1)
            # A label close to another point could be read as that point's.
            nearest = np.hypot(x - points[:, :1], y - points[:, 1:]).min(axis=0)
            cost = (
                _DISTANCES
                + 1e5 * _overlaps(box, np.vstack([boxes[others], markers]))
                + 1e3 * (np.maximum(-box[:, :2] + 1, 0) + np.maximum(box[:, 2:] - size, 0)).sum(1)
                + 8 * _overlaps(box, _as_boxes(inked))
                + 60 * _overlaps(box, _as_boxes(leaders[others]))
                + 60 * _overlaps(_as_boxes(leader), boxes[others]).reshape(len(box), -1).sum(1)
                + 30 * ((_DISTANCES < 8) & (nearest < _DISTANCES - 0.01))
            )
            chosen[at] = best = cost.argmin()
            boxes[at], leaders[at] = box[best], leader[best]
        return _OFFSETS[chosen]


def _as_boxes(points: np.ndarray) -> np.ndarray:
    return np.tile(points.reshape(-1, 2), 2)


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the other boxes each box touches. A box is left, bottom, right and top."""
    a, b = boxes.T[..., None], others.T
    return ((a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])).sum(axis=1)
