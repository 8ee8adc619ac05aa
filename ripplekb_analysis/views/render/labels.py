"""Labels beside points, which keep clear of each other at whatever size the axes are drawn."""

from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from . import lettering
from .sheet import Sheet, ink, mixed

# Where a label's near edge may sit, in points from its marker.
_ANGLES = np.radians(np.arange(9, 360, 18))
_RADII = (6, 10, 15, 21, 28, 36, 45, 55, 66, 78, 92, 108, 126, 150, 180)
_OFFSETS = np.concatenate([r * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) for r in _RADII])
_DISTANCES = np.hypot(*_OFFSETS.T)


class PointLabels(LineCollection):
    """The leader lines, which move their labels to the nearest free places as they are drawn.

    ``lines`` holds the ends (line, end, x or y) of straight lines to stay off if possible.
    """

    def __init__(
        self, sheet: Sheet, texts: list[str], inks: list[str], points: np.ndarray, lines: np.ndarray
    ) -> None:
        super().__init__([], color=ink(0.5), lw=0.4, zorder=1, transform=sheet.ax.transAxes)
        self.set_in_layout(False)
        self._points, self._lines, self._placed_in = points, lines.reshape(-1, 2), np.zeros(1)
        self._widths = [lettering.width(text, sheet.size) + 3 for text in texts]
        self._heights = [(sheet.line + 1) * lettering.n_lines(text) - 1 for text in texts]
        look: dict[str, Any] = {"va": "center", "size": sheet.size, "gid": "direct-label"}
        look |= {"xytext": (6, 0), "textcoords": "offset points", "in_layout": False}
        self._texts = [
            sheet.ax.annotate(text, point, color=mixed(colour, ink(), 0.8), **look)
            for text, point, colour in zip(texts, points, inks, strict=True)
        ]
        sheet.ax.add_collection(self, autolim=False)

    def draw(self, renderer: Any) -> None:
        """Place the labels, unless the points stand where they did the last time."""
        ax = cast(Axes, self.axes)
        size = np.array(ax.bbox.size) * 72 / ax.figure.dpi
        points, lines = (ax.transLimits.transform(xy) * size for xy in (self._points, self._lines))
        if not np.array_equal(points.round(), self._placed_in):
            self._placed_in = points.round()
            self._place(points, lines.reshape(-1, 4), size)
        super().draw(renderer)

    def _place(self, points: np.ndarray, lines: np.ndarray, size: np.ndarray) -> None:
        # Placing in turn can end with a line through a label, which another order may avoid.
        orders, tried = np.random.default_rng(0), []
        for _ in range(1 + 64 // (len(points) + 1)):
            tried.append(self._free_places(points, lines, size, orders.permutation(len(points))))
            if tried[-1][0] < 20 * len(points):
                break
        _, offsets = min(tried, key=lambda attempt: attempt[0])
        for text, offset in zip(self._texts, offsets, strict=True):
            side = np.sign(offset[0])
            text.set(position=(offset[0] + side, offset[1]), ha="right" if side < 0 else "left")
        leaders = np.stack([points, points + offsets], axis=1) / size
        in_view = ((points >= 0) & (points <= size)).all(axis=1)
        self.set_segments([*leaders[in_view & (np.hypot(*offsets.T) > 8)]])

    def _free_places(
        self, points: np.ndarray, lines: np.ndarray, size: np.ndarray, order: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """The cost and the offsets, once each label has twice taken its cheapest place."""
        boxes, leaders = np.hstack([points, points]), np.hstack([points, points])
        markers = np.hstack([points - 3, points + 3])
        paid = np.zeros(len(points))
        for at in [*order] * 2:
            others, half = np.arange(len(points)) != at, self._heights[at] / 2
            x, y = (points[at] + _OFFSETS).T
            left = np.where(_OFFSETS[:, 0] < 0, x - self._widths[at], x)
            box = np.column_stack([left, y - half, left + self._widths[at], y + half])
            leader = np.column_stack([np.broadcast_to(points[at], _OFFSETS.shape), x, y])
            outside = np.maximum(1 - box[:, :2], 0) + np.maximum(box[:, 2:] - size, 0)
            # A label with no leader must not stand nearer to another point than to its own.
            nearest = np.hypot(x - points[:, :1], y - points[:, 1:]).min(axis=0)
            cost = (
                _DISTANCES
                + 1e5 * _overlapping(box, np.vstack([boxes[others], markers])).sum(axis=1)
                + 1e3 * outside.sum(axis=1)
                + 150 * _crossing(box, leaders[others]).sum(axis=1)
                + 150 * _crossing(boxes[others], leader).sum(axis=0)
                + 25 * _crossing(box, lines).sum(axis=1)
                + 50 * _crossing(markers[others] + (-2, -2, 2, 2), leader).sum(axis=0)
                + 30 * ((_DISTANCES < 8) & (nearest < _DISTANCES - 0.01))
            )
            boxes[at], leaders[at] = box[cost.argmin()], leader[cost.argmin()]
            paid[at] = cost.min()
        return paid.sum(), leaders[:, 2:] - points


def _overlapping(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each box touches each other one. A box is left, bottom, right and top."""
    a, b = boxes.T[..., None], others.T
    return (a[0] < b[2]) & (b[0] < a[2]) & (a[1] < b[3]) & (b[1] < a[3])


def _crossing(boxes: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """Whether each box is crossed by each line, given as the x and y of its two ends."""
    start, end = lines[:, :2], lines[:, 2:]
    near = _overlapping(boxes, np.hstack([np.minimum(start, end), np.maximum(start, end)]))
    normal = (end - start)[:, ::-1] * (1, -1)
    centres, halves = (boxes[:, :2] + boxes[:, 2:]) / 2, (boxes[:, 2:] - boxes[:, :2]) / 2
    distance = centres @ normal.T - (start * normal).sum(axis=1)
    return near & (np.abs(distance) < halves @ np.abs(normal).T)
