"""A finished table, and its text, Markdown, LaTeX, HTML and CSV forms."""

import html
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from ...errors import InputError, unknown_name
from ...io.csv_text import csv_text
from ...options import check_between
from . import escaping
from .latex import Row, Tabular

_PINNED = "position:sticky;left:0"
_BACKGROUND = "var(--rk-table-background,var(--jp-layout-color0,Canvas))"


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Display strings, with the frame that they were made from.

    Every string is plain text, which each form escapes in its own way.

    Attributes
    ----------
    data : DataFrame
        Raw names and unrounded numbers: what the CSV holds.
    rows : sequence
        Each is a list of cells, or one string that heads the rows after it.
    notes : sequence of str
        Sentences to set under the table.
    text_columns : int or sequence of int
        How many leading columns are aligned left, or their positions. The rest hold numbers.
    """

    title: str
    data: pd.DataFrame
    header: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    text_columns: int | Sequence[int] = 1

    def select(self, columns: Sequence[str] | Mapping[str, str]) -> "Table":
        """These columns, after the first. A mapping also gives each a new header.

        A column is named by its header or by a start that only it has, such as ``recall``.
        """
        kept = {0: self.header[0]}
        for name in [columns] if isinstance(columns, str) else columns:
            start = str(name).casefold()
            found = [one for one in self.header if one.casefold().startswith(start)]
            if name not in found and len(found) != 1:
                raise unknown_name("column", name, self.header)
            header = name if name in found else found[0]
            kept[self.header.index(header)] = (
                columns[name] if isinstance(columns, Mapping) else header
            )
        rows = [row if isinstance(row, str) else [row[at] for at in kept] for row in self.rows]
        is_text = self._aligned(True, False)
        left = [place for place, at in enumerate(kept) if is_text[at]]
        return replace(self, header=[*kept.values()], rows=rows, text_columns=left)

    def head(self, n: int = 40) -> "Table":
        """The first ``n`` rows and a line that counts the rest. The data stays whole."""
        places = [at for at, row in enumerate(self.rows) if not isinstance(row, str)]
        if (rest := len(places) - n) <= 0:
            return self
        more = f"… and {rest:,} more row{'s' * (rest > 1)}, in the CSV"
        return replace(self, rows=[*self.rows[: places[n - 1] + 1 if n else 0], more])

    def to_csv(self) -> str:
        """The data, with raw names and unrounded numbers."""
        return csv_text(self.data)

    def to_text(self) -> str:
        """Aligned columns for a terminal."""
        header, *rows = self._escaped(escaping.one_line)
        widths = _widths([header, *rows])
        pads = self._aligned(str.ljust, str.rjust)

        def line(row: Row) -> str:
            if isinstance(row, str):
                return f"\n{row}"
            cells = zip(pads, row, widths, strict=True)
            return "  ".join(pad(cell, width) for pad, cell, width in cells).rstrip()

        rule = line(["-" * width for width in widths])
        body = "\n".join(map(line, rows)).lstrip("\n")
        notes = "\n".join(
            textwrap.fill(escaping.one_line(note), 100, break_on_hyphens=False)
            for note in self.notes
        )
        return _paragraphs(escaping.one_line(self.title), f"{line(header)}\n{rule}\n{body}", notes)

    def to_markdown(self) -> str:
        """A pipe table, between its title and its notes."""
        header, *rows = self._escaped(escaping.markdown)
        padding = [""] * (len(header) - 1)
        grid = [
            header,
            self._aligned(":--", "--:"),
            *([f"*{row.strip()}*", *padding] if isinstance(row, str) else row for row in rows),
        ]
        return _paragraphs(
            f"**{escaping.markdown(self.title)}**",
            "\n".join(f"| {' | '.join(row)} |" for row in grid),
            *map(escaping.markdown, self.notes),
        )

    def to_latex(
        self,
        caption: str | None = None,
        label: str | None = None,
        columns: Sequence[str] | Mapping[str, str] | None = None,
        float: bool = True,
        width: int | None = None,
    ) -> str:
        """An 8 pt table that needs only booktabs, and fits a 219 pt column or a 455 pt page.

        ``caption`` is plain text, by default the title, and ``columns`` is as for ``select``.
        ``float=False`` gives the bare tabular, and ``width`` the points to fit in another layout.
        """
        if str(caption).endswith(".tex"):
            raise InputError(
                "to_latex gives text, and takes a caption first; write that text to your file"
            )
        if width is not None:
            check_between("width, in points,", width, 0, 10_000)
        table = self if columns is None else self.select(columns)
        tabular = Tabular(table.header, table.rows, table._aligned(True, False), width)
        return tabular.floats(caption or self.title, label, self.notes) if float else tabular.bare()

    def to_html(self, *, title: bool = True, notes: Sequence[str] | None = None) -> str:
        """A fragment that scrolls sideways under its first column. ``notes`` replaces its own."""
        header, *rows = self._escaped(html.escape)
        styles = self._aligned(
            "text-align:left;overflow-wrap:anywhere", "text-align:right;white-space:nowrap"
        )
        styles[0] += f";{_PINNED};background:{_BACKGROUND}"

        def pinned(tag: str, text: str) -> str:
            style = f"{_PINNED};display:inline-block;max-width:85vw"
            return f'<{tag} style="{style}">{text}</{tag}>'

        def line(row: Row) -> str:
            if isinstance(row, str):
                return (
                    f'<tr class="group"><th colspan="{len(header)}" scope="colgroup" '
                    f'style="text-align:left">{pinned("em", row)}</th></tr>'
                )
            cells = zip(styles, row, strict=True)
            return "<tr>" + "".join(f'<td style="{s}">{cell}</td>' for s, cell in cells) + "</tr>"

        # Text wraps on a narrow screen, but never to a few letters a line.
        least = [min(width, 12 + width // 12, 18) for width in _widths([self.header, *self.rows])]
        heads = [
            f'<th scope="col" style="{style};white-space:normal;min-width:{width * text}ch">'
            f"{cell}</th>"
            for style, width, text, cell in zip(
                styles, least, self._aligned(1, 0), header, strict=True
            )
        ]
        name = html.escape(self.title)
        caption = f'<caption style="caption-side:top;text-align:left">{pinned("strong", name)}'
        said = html.escape(" ".join(self.notes if notes is None else notes))
        parts = [
            '<div class="ripplekb-table tex2jax_ignore mathjax_ignore">',
            '<div class="scroll" style="overflow-x:auto" tabindex="0">',
            f'<table aria-label="{name}" style="table-layout:auto;margin:0">',
            f"{caption}</caption>" * title,
            f"<thead><tr>{''.join(heads)}</tr></thead><tbody>",
            *map(line, rows),
            "</tbody></table></div>",
            said and f'<p class="notes"><small>{said}</small></p>',
            "</div>\n",
        ]
        return "\n".join(filter(None, parts))

    __repr__ = to_text
    _repr_html_ = to_html
    _repr_markdown_ = to_markdown
    _repr_latex_ = to_latex

    def _escaped(self, escape: Callable[[str], str]) -> list[Row]:
        """The header, then the rows."""
        return [
            escape(row) if isinstance(row, str) else [escape(cell) for cell in row]
            for row in (self.header, *self.rows)
        ]

    def _aligned(self, text: object, number: object) -> list:
        """One of the two values for each column."""
        left = range(self.text_columns) if isinstance(self.text_columns, int) else self.text_columns
        return [text if column in left else number for column in range(len(self.header))]


def _widths(rows: Sequence[Row]) -> list[int]:
    grid = [row for row in rows if not isinstance(row, str)]
    return [max(map(len, column)) for column in zip(*grid, strict=True)]


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(part.rstrip("\n") for part in parts if part) + "\n"
