"""What every figure shares: its size, colours, scales and legend. The style sets the rest."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any, cast

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib import pyplot
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

from ...errors import InputError
from ...metrics import describe
from ...study import Study
from . import latex, lettering
from .roster import Roster
from .titles import Caption
from .wording import only

# Okabe and Ito's colours, then Paul Tol's muted ones: both suit colour-blind readers.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288"),
    *("#882255", "#999933", "#AA4499", "#44AA99", "#117733", "#CC6677", "#6699CC", "#997700"),
)
SCRIPTED = "#8A8A8A"
MARKERS = ("o", "D", "s", "^", "v", "P", "X")
DOTTED = (0, (1, 2))
# Lengths are in points of 1/72 inch, which are slightly longer than TeX's.
COLUMN, PAGE = (width * 72 / 72.27 for width in (latex.COLUMN, latex.PAGE))
LEADING, PAD = 1.22, 3.0
_SNUG: dict[str, Any] = {"borderaxespad": 0, "borderpad": 0.1, "labelspacing": 0.3, "numpoints": 1}
_SNUG |= {"columnspacing": 1, "handletextpad": 0.4, "handlelength": 1.6, "scatterpoints": 1}


def ink(strength: float = 1) -> str:
    """The style's text colour, or a tint of it."""
    return mixed(mpl.rcParams["text.color"], paper(), strength)


def paper() -> str:
    """The style's background."""
    colour = mpl.rcParams["axes.facecolor"]
    return to_hex("white" if colour == "none" else colour)


def mixed(colour: str, other: str, kept: float) -> str:
    """This share of one colour, and the rest of the other."""
    return to_hex(tuple(kept * np.array(to_rgb(colour)) + (1 - kept) * np.array(to_rgb(other))))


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


def share_of(ax: Axes) -> np.ndarray:
    """The width and height, in points, that the axes and their labels have of the figure."""
    if spec := ax.get_subplotspec():
        grid: Any = spec.get_gridspec()
        sides = (grid.get_width_ratios(), spec.colspan), (grid.get_height_ratios(), spec.rowspan)
        share: Any = [sum(ratios[at] for at in span) / sum(ratios) for ratios, span in sides]
    else:
        share = ax.get_position().p1
    return ax.figure.bbox.size * share * (72 / ax.figure.dpi)


class PaperFigure(Figure):
    """A figure that embeds Type 42 fonts, as publishers ask, and tells its plot of a new size."""

    on_resize: Callable[[], object] | None = None
    plot_height = 0.0  # in points, without a title; zero once the user has set a size

    def savefig(self, *arguments: Any, **keywords: Any) -> None:
        with mpl.rc_context({"pdf.fonttype": 42, "ps.fonttype": 42}):
            super().savefig(*arguments, **keywords)

    def set_size_inches(self, *arguments: Any, **keywords: Any) -> None:
        before = self.get_size_inches()
        super().set_size_inches(*arguments, **keywords)
        if self.on_resize and any(before != self.get_size_inches()):
            self.plot_height = 0
            self.on_resize()


class PaperAxes(Axes):
    """The axes of a new figure, which has no spare height and so grows to take a title."""

    def set_title(self, label: str, *arguments: Any, **keywords: Any) -> Text:
        title, figure = super().set_title(label, *arguments, **keywords), cast(Any, self.figure)
        size, box, (width, height) = (
            float(title.get_fontsize()),
            self.get_position(),
            share_of(self),
        )
        if lettering.width(label, size) > box.width * width:
            title.set(x=(0.5 - box.x0) / box.width, ha="center")
        title.set_wrap("$" not in label)  # wrapping would read it as maths
        room = 6 + LEADING * size * lettering.n_lines(lettering.wrapped(label, width, size))
        if label and figure.plot_height:
            Figure.set_size_inches(figure, width / 72, (height := figure.plot_height + room) / 72)
        figure.subplots_adjust(top=max(1 - room / height, box.y0 + 0.1))
        return title


class Sheet:
    """The room for one plot: the given axes with their share of the figure, or a new figure.

    ``width`` is that room, ``size`` the type size and ``line`` the height of a line. ``left``,
    ``right`` and ``below`` are what the text around the axes takes. All are in points.
    """

    ax: Axes

    def __init__(self, ax: Axes | None, wide: bool = False) -> None:
        if not isinstance(ax, Axes | None):
            raise InputError(f"ax must be one matplotlib Axes, not {type(ax).__name__}")
        styled = FontProperties(size=mpl.rcParams["ytick.labelsize"]).get_size_in_points()
        styled *= styled != mpl.rcParamsDefault["font.size"]
        new_size = PAGE if wide or styled > 9 else COLUMN, 0
        width, given_height = new_size if ax is None else share_of(ax)
        self._given, self.width = ax, width - 2 * PAD
        self.size = styled or (7.0 if ax is None else min(max(width // 50, 7.0), 9.0))
        self.line, self.tallest = LEADING * self.size, max(80 * self.size, given_height)
        self.left, self.right, self.below = 5.5 * self.size, 0.0, 0.0

    @contextmanager
    def axes(self, height: float) -> Iterator[Axes]:
        """The axes to draw on; new ones are this high."""
        self._height = height
        with ExitStack() as on_error:
            if (ax := self._given) is None:
                figure = pyplot.figure(FigureClass=PaperFigure, dpi=150)
                on_error.callback(pyplot.close, figure)
                figure.set_layout_engine("tight", pad=PAD / mpl.rcParams["font.size"])
                ax = figure.add_subplot(axes_class=PaperAxes)
            elif (
                ax.get_subplotspec()
                and not (own := cast(Any, ax.figure.figure)).get_layout_engine()
            ):
                own.set_layout_engine("tight" if own is ax.figure else "constrained")
            self.ax = ax
            ax.spines[["top", "right"]].set_visible(False)
            ax.tick_params(labelsize=self.size, length=2.5, pad=2)
            ax.set_axisbelow(True)
            ax.grid(False)
            yield ax
            on_error.pop_all()

    def scale(self, axis: Axis, metrics: Sequence[str], label: str, signed: bool = False) -> None:
        """Label an axis of scores or differences, in percent if any metric is a percentage."""
        percent = any(describe(metric).percent for metric in metrics)

        def tick(value: float, _position: float) -> str:
            number = round(value * (100 if percent else 1), 8) + 0
            text = f"{number:+,.8g}" if signed and number else f"{number:,.8g}"
            return text.replace("-", "−") + ("%" if percent and not signed else "")

        axis.set_major_locator(_SpacedTicks(steps=[1, 2, 5, 10]))
        axis.set_major_formatter(tick)
        axis.set_label_text(label + (" (percentage points)" if percent and signed else ""))
        own_grid: Any = {} if mpl.rcParams["axes.grid"] else {"color": ink(0.12), "linewidth": 0.5}
        axis.grid(True, **own_grid)

    def shift(self, right: float, up: float = 0) -> ScaledTranslation:
        """A move by so many points."""
        return ScaledTranslation(right / 72, up / 72, self.ax.figure.dpi_scale_trans)

    def finish(self, title: str, notes: Sequence[str], key: Mapping[str, Artist]) -> None:
        """Letter the plot, size a new figure, and keep the caption as text."""
        ax, figure = self.ax, self.ax.figure
        vars(ax)["ripplekb_caption"] = Caption(title, tuple(filter(None, notes)))
        ax.set_ylabel(lettering.wrapped(ax.get_ylabel(), self._height, self.size))
        for axis in (ax.xaxis, ax.yaxis):
            axis.label.set_fontsize(self.size)
            axis.labelpad = 3
        ticks = [tick.label1 for tick in ax.xaxis.majorTicks]
        for text in (*ticks, *ax.get_yticklabels(), *ax.texts, ax.yaxis.label):
            lettering.set_literally(text)
        for name, artist in key.items():  # for a legend of the user's own
            artist.set_label(name.replace("$", r"\$"))
        self._key, self._x_label, self._set = (
            key,
            ax.get_xlabel(),
            (ax.get_xlabel(), ax.get_legend()),
        )
        self._tick_lines = max(lettering.n_lines(tick.get_text()) for tick in ticks)
        self._fill_foot(self.width)
        if isinstance(figure, PaperFigure) and self._given is None:
            width, height = self.width + 2 * PAD, self._height + self.below + 2 * PAD
            figure.set_size_inches(width / 72, height / 72)
            left, right = (self.left + PAD) / width, 1 - (self.right + PAD) / width
            figure.subplots_adjust(left, (self.below + PAD) / height, right, 1 - PAD / height)
            figure.plot_height = height
            figure.on_resize = lambda: self._fill_foot(share_of(ax)[0] - 2 * PAD)

    def _fill_foot(self, width: float) -> None:
        """Fit the axis label and the legend under the axes, unless the user has replaced either."""
        ax = self.ax
        if self._set != (ax.get_xlabel(), ax.get_legend()):
            return
        room = 0.93 * max(width - abs(self.left - self.right), 0.4 * width)  # hinting widens text
        ax.set_xlabel(label := lettering.wrapped(self._x_label, room, self.size))
        lettering.set_literally(ax.xaxis.label)
        self.below = 9 + self.line * (lettering.n_lines(label) + self._tick_lines)
        if self._key:
            self.below += 1.1 * self.line * self._legend(width)
        self._set = ax.get_xlabel(), ax.get_legend()

    def _legend(self, width: float) -> int:
        """Draw it in as many columns as fit; give the number of its rows."""
        names = [*lettering.fitted(self._key, width - 4 * self.size, self.size).values()]
        widths = [lettering.width(name, self.size) + 3.2 * self.size for name in names]
        for rows in range(1, len(names) + 1):
            columns = -(-len(names) // rows)
            if sum(map(max, np.array_split(widths, columns))) <= width:
                break
        legend = self.ax.legend(
            self._key.values(),
            ["-"] * len(names),
            loc="upper right",
            bbox_to_anchor=(1, 0),
            bbox_transform=self.ax.transAxes + self.shift(self.right, -self.below),
            ncols=columns,
            fontsize=self.size,
            frameon=False,
            **_SNUG,
        )
        # Set afterwards, because a legend drops labels that start with an underscore.
        for text, name in zip(legend.get_texts(), names, strict=True):
            text.set_text(name)
            lettering.set_literally(text)
        return rows


class _SpacedTicks(MaxNLocator):
    """As many round values as leave room for their labels, whatever size the axes take."""

    def __call__(self) -> Sequence[float]:
        axis = cast(Axis, self.axis)
        self.set_params(nbins=min(max(round(0.8 * axis.get_tick_space()), 3), 6))
        return super().__call__()
