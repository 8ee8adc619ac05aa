"""Every word of a study's units, as flat arrays, so that each text is read once."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..lexical import cased_words, plain


class Words:
    """For each word in reading order: its ``unit``, its ``item``, and two codes.

    ``cased`` indexes the ``spellings`` as written, and ``code`` the lower-case ``vocabulary``.
    """

    def __init__(self, texts: Sequence[str], item_of_unit: np.ndarray) -> None:
        found: list[str] = []
        ends = []
        for text in texts:
            found += cased_words(text)
            ends.append(len(found))
        self.counts = np.diff(ends, prepend=0)
        self.unit = np.repeat(np.arange(len(texts)), self.counts)
        self.item = item_of_unit[self.unit]
        self.is_first = np.diff(self.unit, prepend=-1) > 0
        self.cased, self.spellings = pd.factorize(np.array(found, dtype=object))
        codes, self.vocabulary = pd.factorize(np.array([*map(plain, self.spellings)], dtype=object))
        self.code = codes[self.cased]

    def where(self, test: Callable[[str], Any]) -> np.ndarray:
        """Which words pass a test of their lower-case form."""
        return np.array([test(word) for word in self.vocabulary], dtype=bool)[self.code]

    def per_unit(self, marks: np.ndarray) -> np.ndarray:
        """How many words of each unit are marked."""
        return np.bincount(self.unit[marks], minlength=len(self.counts))

    def matches(self, queries: Iterable[Iterable[str]]) -> pd.DataFrame:
        """Where the words of each item's query stand in its units.

        A row per ``unit`` and ``term`` (a word within an item), with how often the unit holds it
        (``in_unit``) and the query does (``in_query``).
        """
        size, codes = len(self.vocabulary), {word: at for at, word in enumerate(self.vocabulary)}
        asked = pd.Series(
            [at * size + codes[w] for at, query in enumerate(queries) for w in query if w in codes],
            dtype=int,
        ).value_counts()
        held = pd.DataFrame({"unit": self.unit, "term": self.item * size + self.code})
        found = held[held["term"].isin(asked.index)].value_counts(sort=False)
        frame = found.rename("in_unit").reset_index()
        return frame.assign(in_query=frame["term"].map(asked))
