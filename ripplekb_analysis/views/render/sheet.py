"""What every figure shares: its size, colours, scales and legend. The style sets the rest."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any, cast

import matplotlib as mpl
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import ScaledTranslation

from ...metrics import describe
from ...study import Study
from . import latex, lettering
from .roster import Roster
from .titles import Caption, keep_caption
from .wording import only

# Okabe and Ito's colours, then Paul Tol's muted ones: both suit colour-blind readers.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288"),
    *("#882255", "#999933", "#44AA99", "#AA4499", "#117733", "#CC6677", "#6699CC", "#997700"),
)
SCRIPTED = "#8A8A8A"
MARKERS = ("o", "D", "s", "^", "v", "P", "X")
DOTTED = (0, (1, 2))
# Lengths are in points of 1/72 inch, which are slightly longer than TeX's.
COLUMN, PAGE = (width * 72 / 72.27 for width in (latex.COLUMN, latex.PAGE))
SMALLEST_TEXT, LEADING, PAD = 7.0, 1.22, 3.0


def ink(strength: float = 1) -> str:
    """The style's text colour, or a tint of it."""
    return mixed(mpl.rcParams["text.color"], paper(), strength)


def paper() -> str:
    """The style's background."""
    colour = mpl.rcParams["axes.facecolor"]
    return to_hex("white" if colour == "none" else colour)


def mixed(colour: str, other: str, kept: float) -> str:
    """This share of one colour, and the rest of the other."""
    pairs = zip(to_rgb(colour), to_rgb(other), strict=True)
    red, green, blue = (kept * one + (1 - kept) * rest for one, rest in pairs)
    return to_hex((red, green, blue))


def colours(roster: Roster, study: Study | None) -> dict[str, str]:
    """A colour per system, which no selection from the study changes.

    Scripted controls are grey. Chance and the published rows, which are no runs, are in ink.
    """
    if roster.is_reference:
        return dict.fromkeys(roster.systems, ink())
    info = study.system_info if study else {}
    names = sorted(name for name in info if not info[name].scripted)
    names += sorted({*roster.systems} - {*names} - roster.scripted, key=str)
    chosen = {
        name: mixed(PALETTE[place % len(PALETTE)], ink(), 0.6 ** (place // len(PALETTE) % 3))
        for place, name in enumerate(names)
    }
    scripted = {name for name in info if info[name].scripted} | roster.scripted
    return chosen | dict.fromkeys(sorted(scripted, key=str), SCRIPTED)


def with_origin(label: str, frame: pd.DataFrame) -> str:
    """An axis label that says so if the figures were not computed here."""
    origin = only(frame, "origin")
    return f"{label} ({origin})" if origin in ("published", "deduced") else label


def share_of(ax: Axes) -> tuple[float, float]:
    """The width and height, in points, that the axes and their labels have of the figure."""
    across, down = ax.get_position().p1
    if spec := ax.get_subplotspec():
        grid = spec.get_gridspec()
        across, down = len(spec.colspan) / grid.ncols, len(spec.rowspan) / grid.nrows
    box, per_pixel = ax.figure.bbox, 72 / ax.figure.dpi
    return across * box.width * per_pixel, down * box.height * per_pixel


class PaperFigure(Figure):
    """A figure whose PDF and PostScript embed Type 42 fonts, as publishers ask."""

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        """Save as any figure does."""
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **keywords)


class PaperAxes(Axes):
    """The axes of a new figure, which has no spare height and so grows to take a title."""

    fitted_size: tuple[float, ...] = ()  # the figure's, unless the user has set another

    def set_title(self, label: str, *arguments: Any, **keywords: Any) -> Text:
        """Set a title as on any axes. A long one wraps."""
        figure, before = cast(Figure, self.figure), self.title.get_text()
        title = super().set_title(label, *arguments, **keywords)
        if tuple(figure.get_size_inches()) != self.fitted_size or before or not label:
            return title
        size, (width, height) = float(title.get_fontsize()), 72 * figure.get_size_inches()
        box, margins = self.get_position(), figure.subplotpars
        if title is self.title and lettering.width(label, size) > box.width * width:
            title.set_x((0.5 - box.x0) / box.width)
        title.set_wrap("$" not in label)  # wrapping would read it as maths
        taller = height + 6 + LEADING * size * _lines(lettering.wrapped(label, width, size))
        figure.set_figheight(taller / 72)
        share = height / taller
        figure.subplots_adjust(bottom=margins.bottom * share, top=margins.top * share)
        return title


class Sheet:
    """The room for one plot: the given axes with their share of the figure, or a new figure.

    ``width`` is that room and ``size`` the type size. ``left``, ``right`` and ``below`` are what
    the text around the axes takes. All are in points.
    """

    ax: Axes

    def __init__(self, ax: Axes | None, wide: bool = False) -> None:
        self._given, self._height = ax, 0.0
        styled = FontProperties(size=mpl.rcParams["ytick.labelsize"]).get_size_in_points()
        self._styled_size = None if styled == mpl.rcParamsDefault["font.size"] else styled
        self.size = self._styled_size or SMALLEST_TEXT
        self.width = PAGE if wide or self.size > 9 else COLUMN
        if ax is not None:
            self.width, _ = share_of(ax)
            self.size = self._styled_size or min(max(self.width // 50, SMALLEST_TEXT), 9)
        self.width -= 2 * PAD
        self.left, self.right, self.below = 5.5 * self.size, 0.0, 0.0

    @property
    def line(self) -> float:
        """The height of a line of text."""
        return LEADING * self.size

    @property
    def inner(self) -> float:
        """The width that is left for the axes."""
        return self.width - self.left - self.right

    @contextmanager
    def axes(self, height: float) -> Iterator[Axes]:
        """The axes to draw on; new ones are this high."""
        self._height = height
        if self._given is not None:
            self.ax = self._given
            figure = cast(Figure, self.ax.figure.figure)
            if self.ax.get_subplotspec() and figure.get_layout_engine() is None:
                figure.set_layout_engine("tight" if figure is self.ax.figure else "constrained")
            yield self._prepared()
            return
        from matplotlib import pyplot

        figure = pyplot.figure(FigureClass=PaperFigure, dpi=150)
        figure.set_layout_engine("tight", pad=PAD / mpl.rcParams["font.size"])
        self.ax = figure.add_subplot(axes_class=PaperAxes)
        try:
            yield self._prepared()
        except BaseException:
            pyplot.close(figure)
            raise

    def _prepared(self) -> Axes:
        self.ax.spines[["top", "right"]].set_visible(False)
        self.ax.tick_params(labelsize=self.size, length=2.5, pad=2)
        self.ax.set_axisbelow(True)
        self.ax.grid(False)
        return self.ax

    def scale(self, axis: Axis, metrics: Sequence[str], label: str, signed: bool = False) -> None:
        """Label an axis of scores or differences, in percent if any metric is a percentage."""
        percent = any(describe(metric).percent for metric in metrics)

        def tick(value: float, _position: int) -> str:
            number = round(value * (100 if percent else 1), 8) + 0
            text = f"{number:+,.8g}" if signed and number else f"{number:,.8g}"
            return text.replace("-", "−") + ("%" if percent and not signed else "")

        axis.set_major_locator(_SpacedTicks(steps=[1, 2, 5, 10]))
        axis.set_major_formatter(FuncFormatter(tick))
        axis.set_label_text(label + (" (percentage points)" if percent and signed else ""))
        own_grid: Any = {} if mpl.rcParams["axes.grid"] else {"color": ink(0.12), "linewidth": 0.5}
        axis.grid(True, **own_grid)

    def write(self, text: str, y: float, offset: float, side: int, **look: Any) -> None:
        """Text at a height in data coordinates, so many points right of side 0 or 1 of the axes."""
        shift = ScaledTranslation(offset / 72, 0, self.ax.figure.dpi_scale_trans)
        where = self.ax.get_yaxis_transform() + shift
        self.ax.text(side, y, text, transform=where, va="center", size=self.size, **look)

    def finish(
        self, title: str, notes: Sequence[str] = (), key: Mapping[str, Artist] | None = None
    ) -> None:
        """Set any legend below the axes, size a new figure, and keep the caption as text."""
        ax = self.ax
        keep_caption(ax, Caption(title, tuple(filter(None, notes))))
        rooms = {ax.xaxis: self.inner + 2 * min(self.left, self.right), ax.yaxis: self._height}
        for axis, room in rooms.items():
            axis.label.set_text(lettering.wrapped(axis.get_label_text(), room, self.size))
            axis.label.set_fontsize(self.size)
            axis.labelpad = 3
        ticks = [tick.label1 for tick in ax.xaxis.majorTicks]
        below = 9 + self.line * (_lines(ax.get_xlabel()) + max(_lines(t.get_text()) for t in ticks))
        self.below = below = below + (self._legend(key, below) if key else 0)
        if self._given is None:
            figure, width = cast(Figure, ax.figure), self.width + 2 * PAD
            height = self._height + below + 2 * PAD
            figure.set_size_inches(width / 72, height / 72)
            cast(PaperAxes, ax).fitted_size = tuple(figure.get_size_inches())
            left, right = (self.left + PAD) / width, 1 - (self.right + PAD) / width
            figure.subplots_adjust(left, (below + PAD) / height, right, 1 - PAD / height)
        for text in (*ticks, *ax.get_yticklabels(), *ax.texts, ax.xaxis.label, ax.yaxis.label):
            lettering.set_literally(text)

    def _legend(self, key: Mapping[str, Artist], below: float) -> float:
        """Draw it in as many columns as fit, so many points below the axes; give its height."""
        names = [*lettering.fitted(key, self.width - 4 * self.size, self.size).values()]
        widths = [lettering.width(name, self.size) + 3.2 * self.size for name in names]
        for rows in range(1, len(names) + 1):
            columns = -(-len(names) // rows)
            # matplotlib fills the columns evenly, the longer ones first.
            short, longer = divmod(len(names), columns)
            starts = [at * short + min(at, longer) for at in range(columns + 1)]
            if sum(max(widths[a:b]) for a, b in pairwise(starts)) <= self.width:
                break
        shift = ScaledTranslation(self.right / 72, -below / 72, self.ax.figure.dpi_scale_trans)
        legend = self.ax.legend(
            key.values(),
            ["-"] * len(key),
            loc="upper right",
            bbox_to_anchor=(1, 0),
            bbox_transform=self.ax.transAxes + shift,
            ncols=columns,
            fontsize=self.size,
            frameon=False,
            borderaxespad=0,
            borderpad=0.1,
            labelspacing=0.3,
            columnspacing=1,
            handletextpad=0.4,
            handlelength=1.6,
        )
        # Set afterwards, because a legend drops labels that start with an underscore.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
            lettering.set_literally(text)
        return 1.1 * self.line * rows


class _SpacedTicks(MaxNLocator):
    """As many round values as leave room for their labels, whatever size the axes take."""

    def __call__(self) -> Sequence[float]:
        axis = cast(Axis, self.axis)
        self.set_params(nbins=min(max(round(0.8 * axis.get_tick_space()), 3), 6))
        return super().__call__()


def _lines(text: str) -> int:
    return text.count("\n") + 1
