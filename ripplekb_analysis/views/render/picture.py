"""A figure as the files that notebooks, the report and the explorer show and save."""

from base64 import b64encode
from io import BytesIO
from typing import TYPE_CHECKING, Any, NamedTuple

from .titles import caption_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DOTS_PER_INCH, _MOST_DOTS = 240, 4000
_WIDEST_COLUMN = 260  # points


class Picture(NamedTuple):
    """A PNG, its width in points, the caption's parts and, if asked for, a PDF."""

    png: bytes
    points: float
    title: str
    notes: tuple[str, ...]
    pdf: bytes

    @property
    def wide(self) -> bool:
        """Whether it takes both columns of a paper."""
        return self.points > _WIDEST_COLUMN

    @property
    def width(self) -> int:
        """The CSS pixels at which to show it, so that 7 pt type is as large as a page's own."""
        return round(self.points * (1.7 if self.wide else 2))

    @property
    def min_width(self) -> int:
        """The fewest CSS pixels at which it can be read."""
        return round(self.points * 1.35)

    @property
    def base64(self) -> str:
        return b64encode(self.png).decode()


def take_picture(figure: "Figure", pdf: bool = False) -> Picture:
    """Draw a figure and release it from pyplot, so that it is not shown twice or kept."""
    from matplotlib import pyplot

    from .fonts import quickly_embedded

    pyplot.close(figure)
    figure.set_dpi(min(_DOTS_PER_INCH, _MOST_DOTS / max(figure.get_size_inches())))
    engine = figure.get_layout_engine()
    image, document = BytesIO(), BytesIO()
    settings: Any = {"pdf.fonttype": 42, "savefig.bbox": None}
    settings |= {"figure.autolayout": False, "figure.constrained_layout.use": False}
    with pyplot.rc_context(settings):
        # With an engine in place, each save would lay out and draw the figure once more.
        if engine:
            engine.execute(figure)
        figure.set_layout_engine(None)
        figure.savefig(image, format="png", dpi=figure.dpi, pil_kwargs={"compress_level": 3})
        if pdf:
            with quickly_embedded(figure):
                figure.savefig(document, format="pdf", metadata={"CreationDate": None})
    figure.set_layout_engine(engine)
    captions = [caption for caption in map(caption_of, figure.axes) if caption.title]
    title = figure.get_suptitle() or (captions[0].title if captions else "Figure")
    notes = tuple(dict.fromkeys(note for caption in captions for note in caption.notes))
    return Picture(image.getvalue(), 72 * figure.get_figwidth(), title, notes, document.getvalue())
