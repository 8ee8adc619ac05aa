"""What every figure shares: its axes, colours, title, legend and note."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, cast

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import to_hex, to_rgb
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from ...metrics import describe
from ...study import Study
from .roster import Roster

# Okabe and Ito's colours, then Paul Tol's muted ones: both suit colour-blind readers.
PALETTE = (
    *("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288"),
    *("#882255", "#999933", "#44AA99", "#AA4499", "#117733", "#CC6677", "#6699CC", "#997700"),
)
INK, MUTED, FAINT, SCRIPTED = "#222222", "#666666", "#E8E8E8", "#8A8A8A"
CHANCE_LINE: dict[str, Any] = {"color": MUTED, "linewidth": 1, "linestyle": (0, (1, 2))}
TEXT: dict[str, Any] = {"fontsize": 9, "parse_math": False}
WIDTH = 5.6
MARGIN = 0.12


def colours(roster: Roster, study: Study | None) -> dict[str, str]:
    """A colour per system, which no selection from the study changes.

    Scripted controls are grey. Chance and the published rows, which are no runs, are black.
    """
    if roster.is_reference:
        return dict.fromkeys(roster.systems, INK)
    info = study.system_info if study else {}
    names = sorted(name for name in info if not info[name].scripted)
    names += sorted({*roster.systems} - {*names} - roster.scripted, key=str)
    chosen = dict.fromkeys(roster.scripted, SCRIPTED)
    for place, name in enumerate(names):
        lap, step = divmod(place, len(PALETTE))
        chosen[name] = darker(PALETTE[step], 0.6 ** (lap % 3))
    return chosen


def darker(colour: str, kept: float) -> str:
    """The colour with this share of its brightness."""
    red, green, blue = (kept * part for part in to_rgb(colour))
    return to_hex((red, green, blue))


@contextmanager
def canvas(ax: Axes | None, height: float, width: float = WIDTH) -> Iterator[Axes]:
    """Styled axes to draw on: the given ones, or new ones of this size in inches.

    A new figure then grows once to hold its labels. A layout engine would repeat that work
    at every save, and would shrink the axes to make room for long names.
    """
    if ax is not None:
        yield _styled(ax)
        return
    from matplotlib import pyplot

    figure = pyplot.figure(figsize=(width, height), layout="none")
    try:
        ax = _styled(figure.add_axes((0, 0, 1, 1)))
        yield ax
        _grow_to_fit(figure, ax)
    except BaseException:
        pyplot.close(figure)
        raise


def _styled(ax: Axes) -> Axes:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(MUTED)
    ax.tick_params(labelsize=9, color=MUTED, labelcolor=INK)
    ax.set_axisbelow(True)
    return ax


def _grow_to_fit(figure: Figure, ax: Axes) -> None:
    width, height = figure.get_size_inches()
    used = figure.get_tightbbox().padded(MARGIN)
    figure.set_size_inches(used.width, used.height)
    left, bottom = -used.x0 / used.width, -used.y0 / used.height
    ax.set_position((left, bottom, width / used.width, height / used.height))


def size_in_points(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes."""
    per_pixel = 72 / cast(Figure, ax.figure).dpi
    return ax.bbox.width * per_pixel, ax.bbox.height * per_pixel


def scale(axis: Axis, metrics: Sequence[str], label: str, signed: bool = False) -> None:
    """Label an axis of scores or differences, in percent if any of its metrics is a percentage."""
    percent = any(describe(metric).percent for metric in metrics)

    def tick(value: float, _position: int) -> str:
        number = round(value * (100 if percent else 1), 8)
        text = f"{number:+g}" if signed and number else f"{number + 0:g}"
        return text.replace("-", "−") + ("%" if percent and not signed else "")

    axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(tick))
    axis.set_label_text(label + (", percentage points" if percent and signed else ""), **TEXT)
    axis.grid(True, color=FAINT, linewidth=0.6)


def caption(
    ax: Axes, title: str, notes: Sequence[str] = (), key: Mapping[str, Artist] | None = None
) -> None:
    """Set the title and any legend above the axes, and the notes below them."""
    characters = int(size_in_points(ax)[0] / 4.2)
    legend_rows = 0
    if key:
        columns = min(len(key), max(1, characters // (max(map(len, key)) + 4)))
        legend_rows = -(-len(key) // columns)
        legend = ax.legend(
            key.values(),
            ["-"] * len(key),
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=columns,
            fontsize=8,
            frameon=False,
            borderaxespad=0.2,
            borderpad=0.2,
            columnspacing=1.2,
            handletextpad=0.4,
            handlelength=1.6,
        )
        # Set afterwards, because a legend drops labels that start with an underscore.
        for text, label in zip(legend.get_texts(), key, strict=True):
            text.set(text=label, parse_math=False)
    ax.set_title(
        textwrap.fill(title, int(characters * 0.7)),
        fontsize=10.5,
        fontweight="bold",
        parse_math=False,
        x=0,
        y=1,
        ha="left",
        pad=8 + 12.5 * legend_rows,
    )
    ax.annotate(
        textwrap.fill(
            " ".join(notes).replace("† A", "†\N{NO-BREAK SPACE}A"),
            characters + 4,
            break_on_hyphens=False,
        ),
        (0, 0),
        xycoords=(ax.transAxes, ax.xaxis.label),
        xytext=(0, -6),
        textcoords="offset points",
        va="top",
        fontsize=7.5,
        color=MUTED,
        parse_math=False,
    )
