"""Direct labels that keep clear of each other."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import ArrayLike

from .canvas import darker, size_in_points

SIZE = 8.5
LINE = 11.0
# Where a label's near edge may sit, in points from its marker: close by first.
_ANGLES = np.radians(np.arange(15, 360, 15))
_OFFSETS = np.concatenate(
    [r * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]) for r in range(10, 260, 8)]
)


class Label(NamedTuple):
    """Text for a point in data coordinates."""

    text: str
    x: float
    y: float
    colour: str


class Curve(NamedTuple):
    """Text for a line through points in data coordinates, from left to right."""

    text: str
    x: np.ndarray
    y: np.ndarray
    colour: str

    def at(self, x: float) -> Label:
        """The label for one point of the line."""
        return Label(self.text, x, float(np.interp(x, self.x, self.y)), self.colour)


def label_curves(ax: Axes, curves: Sequence[Curve]) -> None:
    """Label lines at their ends or, if most of them end together, where each stands clearest."""
    if not curves:
        return
    xs = np.linspace(min(c.x[0] for c in curves), max(c.x[-1] for c in curves), 80)
    ys = np.array([np.interp(xs, curve.x, curve.y) for curve in curves])
    spread = np.subtract(*np.percentile(ys, [75, 25], axis=0))
    if spread[-1] >= spread.max() / 3:
        _label_ends(ax, [curve.at(curve.x[-1]) for curve in curves])
        return
    labels = []
    for place, curve in enumerate(curves):
        clearance = np.abs(np.delete(ys, place, axis=0) - ys[place]).min(axis=0)
        labels.append(curve.at(np.clip(xs[4 + clearance[4:-4].argmax()], *curve.x[[0, -1]])))
    points = np.stack([np.broadcast_to(xs, ys.shape), ys], axis=-1)
    label_points(ax, labels, np.stack([points[:, :-1], points[:, 1:]], axis=2), leaders=True)


def _label_ends(ax: Axes, labels: Sequence[Label]) -> None:
    """Label the ends of lines in the right margin, moving them apart as little as possible."""
    width, height = size_in_points(ax)
    labels = sorted(labels, key=lambda label: label.y)
    points = _in_points(ax, [(label.x, label.y) for label in labels])
    steps = LINE * np.arange(len(labels))
    # Without the steps, labels need only be in order: the mean of pushing up and pushing down.
    wanted = points[:, 1] - steps
    level = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    level = np.clip(level, 0, max(0, height - LINE * (len(labels) - 1)))
    for label, (x, y), target in zip(labels, points, level + steps, strict=True):
        _annotate(ax, label, (width + 16 - x, target - y), leader=True)


def label_points(
    ax: Axes, labels: Sequence[Label], lines: np.ndarray, leaders: bool = False
) -> None:
    """Label markers inside the axes, each at the nearest free place.

    ``lines`` holds the ends (line, end, x or y) of straight lines to stay off if possible.
    """
    width, height = size_in_points(ax)
    points = _in_points(ax, [(label.x, label.y) for label in labels])
    ends = _in_points(ax, lines).reshape(-1, 2, 2)
    inked = _inked(ends, width, height)
    taken = np.hstack([points - 4, points + 4])
    font = FontProperties(size=SIZE)
    for label, point in zip(labels, points, strict=True):
        length = text_to_path.get_text_width_height_descent(label.text, font, False)[0] * 1.06 + 2
        x, y = (point + _OFFSETS).T
        left = np.where(_OFFSETS[:, 0] < 0, x - length, x)
        boxes = np.column_stack([left, y - LINE / 2, left + length, y + LINE / 2])
        outside = (boxes[:, :2] < 2).any(axis=1) | (boxes[:, 3] > height)
        distance = np.hypot(*_OFFSETS.T)
        cost = distance + 0.5 * np.maximum(0, boxes[:, 2] - width) + 1e4 * outside
        cost += 1e5 * _overlaps(boxes, taken) + 4 * _ink_under(boxes, inked)
        cost += 40 * _passes(points - point)
        best = int(cost.argmin())
        taken = np.vstack([taken, boxes[best]])
        _annotate(ax, label, tuple(_OFFSETS[best]), leader=leaders or distance[best] > 12)


def _in_points(ax: Axes, pairs: ArrayLike) -> np.ndarray:
    data = np.array(pairs, float).reshape(-1, 2)
    return (ax.transScale + ax.transLimits).transform(data) * size_in_points(ax)


def _inked(ends: np.ndarray, width: float, height: float) -> np.ndarray:
    """A summed-area table of the square points that the lines pass through."""
    along = np.linspace(0, 1, int(np.abs(np.diff(ends, axis=1)).max(initial=0)) + 2)[:, None, None]
    x, y = (ends[:, 0] + along * (ends[:, 1] - ends[:, 0])).reshape(-1, 2).T
    grid = np.zeros((int(width) + 2, int(height) + 2))
    grid[x.clip(0, width).astype(int) + 1, y.clip(0, height).astype(int) + 1] = 1
    return grid.cumsum(axis=0).cumsum(axis=1)


def _ink_under(boxes: np.ndarray, inked: np.ndarray) -> np.ndarray:
    left, bottom, right, top = boxes.clip(0, np.tile(inked.shape, 2) - 1).astype(int).T
    return inked[right, top] - inked[left, top] - inked[right, bottom] + inked[left, bottom]


def _passes(markers: np.ndarray) -> np.ndarray:
    """Whether each offset's leader runs over one of these markers, given from its start."""
    along = _OFFSETS @ markers.T / (_OFFSETS**2).sum(axis=1, keepdims=True)
    aside = np.linalg.norm(markers - along[..., None] * _OFFSETS[:, None], axis=2)
    return ((along > 0) & (along < 1) & (aside < 4)).any(axis=1)


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """How many of the other boxes each box touches."""
    a, b = boxes[:, None], others[None]
    return ((a[..., :2] < b[..., 2:]) & (b[..., :2] < a[..., 2:])).all(axis=2).sum(axis=1)


def _annotate(ax: Axes, label: Label, offset: tuple[float, float], leader: bool) -> None:
    on_left = offset[0] < 0
    line = {"arrowstyle": "-", "color": label.colour, "linewidth": 0.6, "shrinkA": 1, "shrinkB": 0}
    ax.annotate(
        label.text,
        (label.x, label.y),
        xytext=offset,
        textcoords="offset points",
        ha="right" if on_left else "left",
        va="center",
        fontsize=SIZE,
        color=darker(label.colour, 0.8),
        parse_math=False,
        annotation_clip=False,
        gid="direct-label",
        bbox={"facecolor": "white", "alpha": 0.75, "linewidth": 0, "pad": 0.5},
        # No patch to stop at: clipping the leader against the text is slow.
        arrowprops={**line, "relpos": (on_left, 0.5), "patchA": None} if leader else None,
    )
