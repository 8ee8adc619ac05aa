"""A figure's title and notes, which stay text so that a page or a paper can set them."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import TYPE_CHECKING, Any, NamedTuple

from ...errors import InputError
from .latex import prose

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Caption(NamedTuple):
    """What a figure shows, and the sentences needed to read it."""

    title: str
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.title + "." * (self.title[-1:] not in ".?!"), *self.notes])

    def to_latex(self) -> str:
        """The same text, escaped for a LaTeX caption."""
        return prose(str(self))


def caption_of(ax: Axes) -> Caption:
    """A plot's ``title`` and ``notes``; ``str`` joins them. A title set on the axes comes first."""
    if not hasattr(ax, "get_title"):
        raise InputError(f"expected the axes that a plot returned, not {type(ax).__name__}")
    kept = getattr(ax, "ripplekb_caption", Caption(""))
    drawn = ax.get_title() or ax.get_title("left")
    return kept._replace(title=" ".join(drawn.split())) if drawn else kept


def titled(figure: Callable[..., Axes]) -> Callable[..., Axes]:
    """Give a figure function the keyword ``title``, which is drawn above the axes."""

    @wraps(figure)
    def draw(*arguments: Any, title: str | None = None, **keywords: Any) -> Axes:
        ax = figure(*arguments, **keywords)
        if title:
            from .lettering import set_literally

            set_literally(ax.set_title(title, size=1.2 * float(ax.xaxis.label.get_fontsize())))
        return ax

    own = signature(figure)
    added = Parameter("title", Parameter.KEYWORD_ONLY, default=None, annotation="str | None")
    vars(draw)["__signature__"] = own.replace(parameters=[*own.parameters.values(), added])
    return draw
