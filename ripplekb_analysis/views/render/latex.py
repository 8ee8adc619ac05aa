"""Tables that fit a paper's column or page, in LaTeX that needs only booktabs."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import ceil
from typing import NamedTuple
from unicodedata import normalize

from ...errors import InputError
from . import escaping

Row = Sequence[str] | str
COLUMN, PAGE = 219.0, 455.0  # in TeX points, as in two-column conference styles
_SIZE, _GAP, _LINES_PER_PAGE = 8, 6, 48
_NARROWEST_TEXT, _SHORT_NAME, _WIDEST_NUMBER = 56.0, 80.0, 120.0
_TYPE = rf"\fontsize{{{_SIZE}}}{{10}}\selectfont"
# In ems of 8 pt Computer Modern, rounded up. Times and most other text faces are narrower.
_EMS = {
    character: ems
    for characters, ems in {
        "il.,:;'![]’": 0.3,
        " fjI-": 0.38,
        "rst()": 0.42,
        "cez†": 0.48,
        '0123456789ago–/*$?"{}': 0.535,
        "bdhknpquvxyJS": 0.595,
        "BCEFLPTZw_": 0.77,
        "ADGHKNOQRUVXY&+−=<>@": 0.83,
        "m%#": 0.89,
    }.items()
    for character in characters
}


class _Column(NamedTuple):
    """A column's place, its width on one line per cell, and the least that wrapping allows."""

    place: int
    is_text: bool
    natural: float
    least: float


class Tabular:
    """Plain-text cells, laid out for a column if they fit it and otherwise for the page."""

    def __init__(
        self, header: Sequence[str], rows: Sequence[Row], is_text: list[bool], width: float | None
    ) -> None:
        self.header, self.rows = header, rows
        cells = [row for row in rows if not isinstance(row, str)]
        columns = []
        for place, heading in enumerate(header):
            words = re.split(r"(?<=[-/])| |(?=@)", heading)
            natural = max(map(_width, [*words, *{row[place] for row in cells}]))
            # A long heading takes two or three lines, not one for each word.
            natural = max(natural, _width(heading) / 2.5)
            least = min(natural, _NARROWEST_TEXT if is_text[place] else _WIDEST_NUMBER)
            columns.append(_Column(place, is_text[place], natural, least))
        # To stay in one column, names may take two lines but no more.
        snug = _span([max(c.least, min(c.natural, _SHORT_NAME), 0.7 * c.natural) for c in columns])
        self.is_wide = snug > COLUMN if width is None else width > COLUMN
        self.room = width or (PAGE if self.is_wide else COLUMN)
        self.panels = [_fitted(panel, self.room) for panel in _panels(columns, self.room)]
        spare = min((self.room - _span([*p.values()])) / len(p) for p in self.panels)
        self.gap = _GAP + max(0, min(spare // 2 * 2, _GAP))

    def bare(self) -> str:
        """The tabular, in a group that sets its type size and spacing."""
        return self._group([self._panel(panel, self.rows) for panel in self.panels])

    def floats(self, caption: str, label: str | None, notes: Sequence[str]) -> str:
        """A ``table`` or ``table*``, and as many more as a long table needs."""
        if label and re.search(r"[\\{}%#~\n]", label):
            raise InputError(f"the label {label!r} holds a character that LaTeX would act on")
        kind, caption = "table*" if self.is_wide else "table", prose(caption)
        pages: list[list[str]] = []
        used, most = 0, max(_LINES_PER_PAGE - int(sum(map(_width, notes)) / self.room), 20)
        for panel in self.panels:
            for rows, height in self._pages(panel, most):
                if not pages or used + height > most:
                    pages.append([])
                    used = 0
                pages[-1].append(self._panel(panel, rows))
                used += height + 4
        floats = []
        for number, tabulars in enumerate(pages, 1):
            head = rf"\caption{{{caption}}}" + (rf"\label{{{label}}}" if label else "")
            if number > 1:
                head = rf"\addtocounter{{table}}{{-1}}\caption[]{{{caption} (continued)}}"
            foot = ""
            if notes and number == len(pages):
                foot = rf"\par\smallskip{{{_TYPE}\raggedright {prose(' '.join(notes))}\par}}"
            parts = [rf"\begin{{{kind}}}[tp]", r"\centering", head, r"\smallskip"]
            parts += [self._group(tabulars).rstrip(), foot, rf"\end{{{kind}}}"]
            floats.append("\n".join(filter(None, parts)) + "\n")
            if number % 10 == 0:  # LaTeX holds back only so many floats
                floats.append("\\clearpage\n")
        return "".join(floats)

    def _pages(self, panel: dict[_Column, float], most: int) -> list[tuple[list[Row], int]]:
        """The rows of each page, with the lines that they take."""
        pages: list[tuple[list[Row], int]] = [([], 0)]
        for row in self.rows:
            if isinstance(row, str):
                height, kept_below = 1 + ceil(_width(row) / _span([*panel.values()])), 2
            else:
                shares = [_width(row[column.place]) / width for column, width in panel.items()]
                height, kept_below = ceil(max(shares) * 1.25) if max(shares) > 1 else 1, 0
            if pages[-1][1] + height + kept_below > most:
                pages.append(([], 0))
            pages[-1] = ([*pages[-1][0], row], pages[-1][1] + height)
        return pages

    def _panel(self, panel: dict[_Column, float], rows: Sequence[Row]) -> str:
        def line(row: Sequence[str], anchor: str) -> str:
            cells = (_cell(row[c.place], width, c.is_text, anchor) for c, width in panel.items())
            # The braces keep booktabs from reading "(" as a rule's trim.
            return "{}" * row[0].startswith("(") + " & ".join(cells) + r" \\"

        sides = "".join("l" if column.is_text else "r" for column in panel)
        lines = [rf"\begin{{tabular}}{{@{{}}{sides}@{{}}}}", r"\toprule", line(self.header, "b")]
        for place, row in enumerate(rows):
            if isinstance(row, str) or not place:
                lines.append(r"\midrule")
            if isinstance(row, str):
                heading = _cell(row, _span([*panel.values()]), True, "t", slack=1.06)
                lines.append(
                    rf"\multicolumn{{{len(panel)}}}{{@{{}}l@{{}}}}{{\itshape {heading}}} \\"
                )
            else:
                lines.append(line(row, "t"))
        return "\n".join([*lines, r"\bottomrule", r"\end{tabular}"])

    def _group(self, tabulars: Sequence[str]) -> str:
        body = "\n\\\\ \\addlinespace\n".join(tabulars)
        if len(tabulars) > 1:
            body = f"\\begin{{tabular}}{{@{{}}l@{{}}}}\n{body}\n\\end{{tabular}}"
        settings = rf"{_TYPE}\setlength{{\tabcolsep}}{{{self.gap / 2:g}pt}}"
        return f"\\noindent{{{settings}%\n{body}}}%\n"


def prose(text: str, room: float = 1.5 * _SHORT_NAME) -> str:
    """Running text in which a word that is wider than ``room`` points may break."""

    def breakable(word: str) -> str:
        if _width(word) <= room:
            return escaping.latex(word)
        parts = re.findall(r"@?[^/_:@-]*[/_:-]*", word)[:-1]
        pieces = [piece for part in parts for piece in (part if _width(part) > room else [part])]
        return r"\allowbreak{}".join(map(escaping.latex, pieces))

    return " ".join(map(breakable, escaping.latex_printable(text).split(" ")))


def _cell(text: str, width: float, is_text: bool, anchor: str, slack: float = 1) -> str:
    if _width(text) * slack <= width:
        return escaping.latex(text)
    side = "raggedright" if is_text else "raggedleft"
    wrapped = prose(text, width / slack)
    return rf"\parbox[{anchor}]{{{width:.1f}pt}}{{\{side}\strut {wrapped}\strut}}"


@lru_cache(4096)
def _width(text: str) -> float:
    """The width in points. What the fonts lack is set as its code point, which is long."""
    unaccented = (normalize("NFD", one)[0] for one in escaping.latex_printable(text))
    return _SIZE * sum(_EMS.get(character, 1.1) for character in unaccented)


def _span(widths: Sequence[float]) -> float:
    return sum(widths) + _GAP * (len(widths) - 1)


def _panels(columns: list[_Column], room: float) -> list[list[_Column]]:
    """As many columns as fit side by side; the rest follow below, after the names again."""
    names = [column for column in columns[:2] if column.is_text or not column.place]
    panels = [[*names]]
    for column in columns[len(names) :]:
        if panels[-1] != names and _span([c.least for c in (*panels[-1], column)]) > room:
            panels.append([*names])
        panels[-1].append(column)
    return panels


def _fitted(panel: list[_Column], room: float) -> dict[_Column, float]:
    """Each column's width, once the widest of those that can wrap have given way."""
    limit = min(room, max(column.natural for column in panel))
    while True:
        widths = [max(column.least, min(column.natural, limit)) for column in panel]
        if _span(widths) <= room or limit <= _NARROWEST_TEXT:
            return {column: max(width, 1) for column, width in zip(panel, widths, strict=True)}
        limit -= 1
