"""A finished table, and its text, Markdown, LaTeX, HTML and CSV forms."""

import html
import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from . import escaping

Row = Sequence[str] | str
LATEX_ROWS_PER_PAGE = 40


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Display strings, with the frame that they were made from.

    Every string is plain text, which each form escapes in its own way.

    Attributes
    ----------
    title : str
    data : DataFrame
        Raw names and unrounded numbers: what the CSV holds.
    header : sequence of str
    rows : sequence
        Each is a list of cells, or one string that heads the rows after it.
    notes : sequence of str
        Sentences to set under the table.
    text_columns : int or sequence of int
        How many leading columns are aligned left, or their positions. The rest hold numbers.

    Examples
    --------
    >>> import pandas as pd
    >>> data = pd.DataFrame({"system": ["a|b"], "recall": [0.5]})
    >>> print(Table("Scores", data, ["System", "Recall"], [["a|b", "0.50"]]).to_markdown())
    **Scores**
    <BLANKLINE>
    | System | Recall |
    | :-- | --: |
    | a\\|b | 0.50 |
    """

    title: str
    data: pd.DataFrame
    header: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    text_columns: int | Sequence[int] = 1

    def to_csv(self) -> str:
        """The data, with raw names and unrounded numbers."""
        return self.data.to_csv(index=False, lineterminator="\n")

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

    def to_latex(self) -> str:
        """A float that needs only booktabs. A long table continues on further pages."""
        header, *rows = self._escaped(escaping.latex)
        title, notes = escaping.latex(self.title), " ".join(map(escaping.latex, self.notes))
        width = sum(_widths(self.rows))
        size = "small" if width < 65 else "footnotesize" if width < 85 else "scriptsize"
        pages = []
        for start in range(0, len(rows) or 1, LATEX_ROWS_PER_PAGE):
            lines = [
                r"\begin{table}[htbp]",
                rf"\centering\{size}\setlength{{\tabcolsep}}{{4pt}}",
                rf"\addtocounter{{table}}{{-1}}\caption{{{title} (continued)}}"
                if start
                else rf"\caption{{{title}}}",
                # The box centres a table that is wider than the text.
                rf"\makebox[\linewidth]{{\begin{{tabular}}{{{''.join(self._aligned('l', 'r'))}}}",
                r"\toprule",
                " & ".join(map(_stacked, header)) + r" \\",
            ]
            for position, row in enumerate(rows[start : start + LATEX_ROWS_PER_PAGE]):
                if isinstance(row, str) or not position:
                    lines.append(r"\midrule")
                lines.append(
                    rf"\multicolumn{{{len(header)}}}{{l}}{{\emph{{{row}}}}} \\"
                    if isinstance(row, str)
                    # The braces keep booktabs from reading "(" as a rule's trim.
                    else ("{}" if row[0].startswith("(") else "") + " & ".join(row) + r" \\"
                )
            lines += [r"\bottomrule", r"\end{tabular}}"]
            if notes and start + LATEX_ROWS_PER_PAGE >= len(rows):
                lines.append(rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {notes}}}")
            pages.append("\n".join([*lines, r"\end{table}", ""]))
        return "\\clearpage\n".join(pages)

    def to_html(self) -> str:
        """An HTML fragment in which MathJax typesets nothing."""
        header, *rows = self._escaped(html.escape)
        styles = self._aligned("text-align:left", "text-align:right;white-space:nowrap")

        def line(row: Row) -> str:
            if isinstance(row, str):
                return (
                    f'<tr class="group"><th colspan="{len(header)}" scope="colgroup" '
                    f'style="text-align:left"><em>{row}</em></th></tr>'
                )
            cells = zip(styles, row, strict=True)
            return "<tr>" + "".join(f'<td style="{s}">{cell}</td>' for s, cell in cells) + "</tr>"

        heads = zip(self._aligned("left", "right"), header, strict=True)
        return "\n".join(
            [
                '<div class="ripplekb-table tex2jax_ignore mathjax_ignore">',
                '<table><caption style="caption-side:top;text-align:left">'
                f"<strong>{html.escape(self.title)}</strong></caption>",
                "<thead><tr>",
                *(f'<th scope="col" style="text-align:{side}">{cell}</th>' for side, cell in heads),
                "</tr></thead><tbody>",
                *map(line, rows),
                "</tbody></table>",
                f'<p class="notes"><small>{html.escape(" ".join(self.notes))}</small></p>',
                "</div>\n",
            ]
        )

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


def _stacked(heading: str) -> str:
    """A long LaTeX column heading on several lines, so that it does not widen the table."""
    if len(heading) <= 14 or "{" in heading or " " not in heading:
        return heading
    lines = textwrap.wrap(heading, 14, break_long_words=False, break_on_hyphens=False)
    return r"\shortstack[r]{" + r"\\".join(lines) + "}"
