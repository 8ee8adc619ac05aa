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


def latex(text: str) -> str:
    """LaTeX that pdflatex sets as this text, with code points for what its fonts lack."""
    composed = unicodedata.normalize("NFC", one_line(text))
    return re.sub("-(?=-)|[^ -~]|[^\\w -]|_", _latex_character, composed)


def _latex_character(match: re.Match[str]) -> str:
    character = match[0]
    if character == "-":
        return "-{}"
    if character in _LATEX or character.isascii():
        return _LATEX.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(character):04X}{{]}}"
