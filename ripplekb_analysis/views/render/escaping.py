"""Keeping users' text as text in Markdown and LaTeX."""

import html
import re
import unicodedata

# An underscore inside a word is already literal, and reads better left alone.
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]|(?<=\d)[.)](?= )")

_LATEX = {
    **{mark: "\\" + mark for mark in "&%$#_{}"},
    # After a line break, LaTeX would read these as its arguments.
    **{mark: "{" + mark + "}" for mark in "[]*"},
    "-": "-{}",  # before another, with which it would make a dash
    "\N{NO-BREAK SPACE}": "~",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    '"': r"\texttt{\char34}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "†": r"\dag{}",
    "–": "--",
    "—": "---",
    "−": "$-$",
    "×": r"$\times$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "→": r"$\rightarrow$",
    **{mark: mark for mark in "ßæÆœŒøØłŁı‘’“”…·°±²³µ£€§©®™"},
    **{
        letter: f"$\\{unicodedata.name(letter).split()[-1].lower()}$"
        for letter in "αβγδεζηθικμνξπρστυφχψω"
    },
    "λ": r"$\lambda$",
    "Δ": r"$\Delta$",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        "`'^~=u.\"rHvc",
        strict=True,
    )
)


def one_line(text: object) -> str:
    """Text with each line break or control character turned into a space."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", str(text))


def markdown(text: str) -> str:
    """Markdown that renders as exactly this text."""
    return html.escape(_MARKDOWN.sub(r"\\\g<0>", one_line(text)), quote=False)


def code_point(character: str) -> str:
    """What stands in for a character that no font at hand can set."""
    return f"[U+{ord(character):04X}]"


def latex_printable(text: str) -> str:
    """The text that pdflatex will show, with code points for what its fonts lack."""
    composed = unicodedata.normalize("NFC", one_line(text))
    return re.sub("[^ -~]", lambda c: c[0] if _in_latex(c[0]) else code_point(c[0]), composed)


def latex(text: str) -> str:
    """LaTeX that pdflatex sets as this text."""
    special = "-(?=-)|[^A-Za-z0-9 -]"
    return re.sub(special, lambda match: _in_latex(match[0]), latex_printable(text))


def _in_latex(character: str) -> str:
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    letter, accent = parts[0], _ACCENTS.get(parts[1:])
    return f"\\{accent}{{{letter}}}" if accent and letter.isascii() else ""
