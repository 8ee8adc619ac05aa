"""Finding an installed font for each character, and embedding the usual font quickly."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text

from ...io.atomic import atomic_path
from .escaping import code_point

_USUAL = Path(mpl.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf").resolve()
_LATIN = frozenset([*map(chr, range(32, 256)), *"\n†–−…’"]) - {"$"}


def with_fonts(text: str, font: str) -> tuple[str, list[str]]:
    """The text with code points for what no font has, and the other families that it needs."""
    lacking = {one: _family_with(one) for one in text if not one.isascii() and not _has(font, one)}
    shown = "".join(code_point(one) if lacking.get(one) == "" else one for one in text)
    return shown, [*dict.fromkeys(filter(None, lacking.values()))]


def _has(font: str, character: str) -> bool:
    return bool(font_manager.get_font(font).get_char_index(ord(character)))


@cache
def _family_with(character: str) -> str:
    for entry in _installed_fonts():
        with suppress(OSError, RuntimeError):
            if _has(entry.fname, character):
                return entry.name
    return ""


@cache
def _installed_fonts() -> list[font_manager.FontEntry]:
    """Upright fonts, sans-serif first, with any installed since matplotlib made its list."""
    for path in {*font_manager.findSystemFonts()} - {entry.fname for entry in fontManager.ttflist}:
        with suppress(OSError, RuntimeError):
            fontManager.addfont(path)
    upright = [
        entry
        for entry in fontManager.ttflist
        if entry.style == "normal" and entry.weight == 400 and "Last Resort" not in entry.name
    ]
    return sorted(upright, key=lambda e: ("Sans" not in e.name, "Mono" in e.name, e.name))


@contextmanager
def quickly_embedded(figure: Figure) -> Iterator[None]:
    """Meanwhile, Latin text in the default font reads its glyphs from a small copy of it.

    Cutting the whole font down for each PDF takes longer than all of the drawing.
    """
    fonts = [
        text.get_fontproperties()
        for text in figure.findobj(Text)
        if _LATIN.issuperset(text.get_text()) and text.get_text()
    ]
    fonts = [f for f in fonts if not f.get_file() and font_manager.findfont(f) == str(_USUAL)]
    try:
        for font in fonts:
            font.set_file(_latin_copy())
        yield
    finally:
        for font in fonts:
            font.set_file(None)


@cache
def _latin_copy() -> Path:
    path = Path(mpl.get_cachedir(), f"ripplekb-latin-{mpl.__version__}.ttf")
    if not path.exists():
        from fontTools import subset

        options = subset.Options(legacy_kern=True, hinting=False)
        options.drop_tables += ["FFTM", "MATH", "GPOS", "GSUB", "GDEF"]
        cutter = subset.Subsetter(options)
        cutter.populate(text="".join(_LATIN))
        with subset.load_font(_USUAL, options) as font, atomic_path(path) as scratch:
            cutter.subset(font)
            font.save(scratch)
    return path
