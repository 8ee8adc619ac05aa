"""Words, and the similarity of sentences by their words."""

import logging
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

# 1,204 and 3.5 stay whole.
_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+")
# Two words after "the", as in "the North total" or "the road grant".
DEFINITE_PHRASE = re.compile(r"\b[Tt]he ([^\W\d]\w* \w+)")


def cased_words(text: str) -> list[str]:
    """The words and numbers of a text, as written."""
    return _WORD.findall(text)


def plain(word: str) -> str:
    """A word in lower case, or a number without thousands separators."""
    return word.lower().replace(",", "")


def words(text: str) -> list[str]:
    """The words and numbers of a text, each in its plain form."""
    return [*map(plain, cased_words(text))]


def numerals(text: str) -> list[str]:
    """The numbers of a text, each in its plain form."""
    return [word for word in words(text) if word[0].isdigit()]


def content_words(text: str) -> list[str]:
    """The words that are left when the commonest English ones are dropped."""
    common = stop_words()
    return [word for word in words(text) if word not in common]


@cache
def _bm25s() -> Any:
    import bm25s

    # It turns on its own debug messages, which would put a line per item in the user's log.
    logging.getLogger("bm25s").setLevel(logging.NOTSET)
    return bm25s


@cache
def stop_words() -> frozenset[str]:
    """The commonest English words."""
    return frozenset((*_bm25s().stopwords.STOPWORDS_EN, "s"))  # the s of a possessive


def bm25_scores(query: list[str], sentences: Sequence[list[str]]) -> np.ndarray:
    """Each sentence's BM25 score for the query, with these sentences as the whole corpus."""
    return bm25_table([query], sentences)[0]


def bm25_table(queries: Sequence[list[str]], sentences: Sequence[list[str]]) -> np.ndarray:
    """``bm25_scores`` with a row for each query."""
    scores = np.zeros((len(queries), len(sentences)))
    if any(sentences):
        index = _bm25s().BM25(dtype="float64")
        index.index(list(sentences), show_progress=False)
        for row, query in enumerate(queries):
            scores[row] = index.get_scores(query) if query else 0
    # Rounding keeps equal scores equal, whatever the order of summation.
    return scores.round(9)
