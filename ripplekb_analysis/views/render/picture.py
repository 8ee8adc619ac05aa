"""A figure as the PNG that notebooks, the report and the explorer show."""

from base64 import b64encode
from io import BytesIO
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DOTS_PER_INCH = 150
_CSS_PIXELS_PER_INCH = 96


class Picture(NamedTuple):
    """A PNG, the width in CSS pixels at which to show it, and its title."""

    png: bytes
    width: int
    title: str

    @property
    def base64(self) -> str:
        """The PNG as notebooks and pages embed it."""
        return b64encode(self.png).decode()


def take_picture(figure: "Figure") -> Picture:
    """Draw a figure and release it from pyplot, so that it is not shown twice or kept."""
    from matplotlib import pyplot

    pyplot.close(figure)
    png = BytesIO()
    figure.savefig(png, format="png", dpi=_DOTS_PER_INCH)
    titles = [axes.get_title(side) for axes in figure.axes for side in ("left", "center")]
    title = figure.get_suptitle() or next(filter(None, titles), "Figure")
    width = round(figure.get_figwidth() * _CSS_PIXELS_PER_INCH)
    return Picture(png.getvalue(), width, " ".join(title.split()))
