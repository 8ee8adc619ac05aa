"""Invented names, so that no fictional figure is pinned on a second real subject."""

import re
from collections.abc import Iterator
from itertools import islice
from random import Random

_STARTS = (
    "Ab Al Ar Bal Bel Bren Cal Cor Dal Dor Dun El Es Fal Fen Gal Gor Hal Har Il Is Jor Kel Kes "
    "Lan Lor Mal Mer Nar Nol Or Os Pel Por Quel Ral Ros Sal Sel Tal Tor Ul Val Ver Wen Yar Zan"
)
_ENDINGS = (
    "adne anby arro avik edra elby emir enna eska essa ethy evan idge imar inor iska ivo obry "
    "odan olme omar onde orna ovar owen udra umet unda uric usk"
)
# The words that say what a subject is, which its invented peers keep.
_KIND_LAST = re.compile(
    r"(the )?.+? (High School|Arena|border|Bridge|Canal|Cemetery|College|County|Court|Creek|"
    r"District|Ground|Hospital|Island|Lake|Mountain|Park|Province|River|School|Stadium|Township|"
    r"University|Vallis)"
)
_KIND_FIRST = re.compile(
    r"(the (?:House|Senate|University) of|(?:season|series) \d+ of)|"
    r"(?:the )?(Dorsa|Estadio|Lake|Mount|Stade|Stadio)(?= )"
)


def invented_names(rng: Random, avoid: str) -> Iterator[str]:
    """Yield names that differ from each other at both ends, none of them found in ``avoid``."""
    starts, endings = _STARTS.split(), _ENDINGS.split()
    rng.shuffle(starts)
    rng.shuffle(endings)
    for start, ending in zip(starts, endings, strict=False):
        if (start + ending).lower() not in avoid.lower():
            yield start + ending


def short_name(subject: str) -> str:
    """A subject without the closing parenthesis that tells it from its namesakes."""
    return re.sub(r"(?<=\S) \([^()]*\)$", "", subject)


def peer_name(subject: str, invented: Iterator[str]) -> str:
    """A name of the same kind as ``subject`` or, failing that, of like length.

    Examples
    --------
    >>> names = iter(["Talusk", "Orivo", "Fenarro"])
    >>> peer_name("the Elm River", names), peer_name("Little Elm Vale", names)
    ('the Talusk River', 'Orivo Fenarro')
    """
    if kind := _KIND_LAST.fullmatch(subject):
        return f"{kind[1] or ''}{next(invented)} {kind[2]}"
    if kind := _KIND_FIRST.match(subject):
        return f"{kind[1] or kind[2]} {next(invented)}"
    return " ".join(islice(invented, min(len(subject.removeprefix("the ").split()), 2)))
