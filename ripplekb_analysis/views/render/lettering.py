"""Text in figures: measuring it, and fitting names into the room at hand."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache

import numpy as np
from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties
from matplotlib.text import Text
from matplotlib.textpath import text_to_path

from .fonts import with_fonts

# A word with the separators after it, or a piece of a very long word.
_PIECE = re.compile(r"[^\s/_:,-]{1,14}[\s/_:,-]*|[\s/_:,-]+")
_SEPARATORS = " /_:,-"
_MARKS = re.compile(r"( \(scripted\))?( †)?$")


def set_literally(text: Text) -> None:
    """Have a text drawn as written, and in whichever installed fonts have its characters."""
    shown, families = with_fonts(text.get_text(), _style_font())
    text.set_parse_math(False)
    text.set_text(shown)
    if families:
        text.set_fontfamily([*text.get_fontfamily(), *families])


def width(text: str, size: float) -> float:
    """The points that the longest line takes."""
    font = _style_font()
    return size * max(sum(_advance(one, font) for one in line) for line in text.split("\n"))


def n_lines(text: str) -> int:
    return text.count("\n") + 1


def wrapped(text: str, room: float, size: float) -> str:
    """The text on as many lines as it needs, with a bracket kept whole where it fits."""
    lines = [""]
    for part in re.split(r"(?<= )(?=\()", with_fonts(text, _style_font())[0]):
        for piece in [part] if width(part, size) <= room else _pieces(part, room, size):
            if lines[-1] and width((lines[-1] + piece).rstrip(), size) > room:
                lines.append("")
            lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def fitted(names: Iterable[str], room: float, size: float, lines: int = 1) -> dict[str, str]:
    """Each name within so many lines. One too long loses what least tells it from the others."""
    pieces = {name: [*_pieces(_MARKS.sub("", name, 1), room / 2, size)] for name in names}
    words = {name: [piece.strip(_SEPARATORS) for piece in own] for name, own in pieces.items()}
    shown: dict[str, str] = {}
    for name, own in pieces.items():
        shown[name], marks = wrapped(name, room, size), name[len("".join(own)) :]
        kept = np.ones(len(own), bool)
        while shown[name].count("\n") >= lines and kept.sum() > 1:
            if kept.all():
                tells = np.array(
                    [[w not in other for w in words[name]] for other in words.values()]
                )
            # A piece is worth most where few others tell the name from some other name.
            worth = (1 / np.maximum((tells & kept).sum(axis=1), 1) ** 8) @ tells
            # Of those that tell nothing the last goes first; of other equals, the provider.
            ties = np.arange(len(own)) * np.where(worth, 1, -1)
            kept[np.lexsort((ties, worth, ~kept))[0]] = False
            text = "".join(np.where(kept, own, "…"))
            shown[name] = wrapped(re.sub(f"[…{_SEPARATORS}]*…", "…", text) + marks, room, size)
    uses, seen = Counter(shown.values()), Counter[str]()
    for name, text in shown.items():
        if uses[text] > 1:
            seen[text] += 1
            shown[name] = f"{text} #{seen[text]}"
    return shown


def _pieces(text: str, room: float, size: float) -> Iterator[str]:
    for piece in _PIECE.findall(text):
        yield from [piece] if width(piece.rstrip(), size) <= max(room, 8 * size) else piece


def _style_font() -> str:
    return _font_file(*rcParams["font.family"], tuple(rcParams["font.sans-serif"]))


@cache
def _font_file(*_settings: object) -> str:
    return font_manager.findfont(FontProperties())


@lru_cache(4096)
def _advance(character: str, font: str) -> float:
    """A character's width in ems, measured between two letters so that spaces count."""
    shown, families = with_fonts(character, font)
    face = FontProperties(family=[*rcParams["font.family"], *families], size=100)
    both, bare = (
        text_to_path.get_text_width_height_descent(text, face, False)[0]
        for text in (f"H{shown}H", "HH")
    )
    return (both - bare) / 100
