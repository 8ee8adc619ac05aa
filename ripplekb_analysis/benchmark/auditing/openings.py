"""Whether a sentence opens with a name."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ...items import Item
from ..lexical import cased_words
from .words import Words

# A word that opens sentences in this many items, and is capitalised nowhere else, is part of a
# stock phrase such as "According to".
_STOCK_SHARE = 0.1
_STOCK_COUNT = 5


def opens_with_entity(items: Sequence[Item], words: Words) -> np.ndarray:
    """For every unit, whether its first word, after an optional "The", is a name.

    A first word is capitalised in any case, so it is judged by how the study writes it elsewhere.
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    spellings, size = pd.Index(words.spellings, dtype=object), len(words.spellings)
    lowered = spellings.str.lower()
    capital = np.array([word[0].isupper() for word in spellings], dtype=bool)
    inner = np.bincount(words.cased[~words.is_first], minlength=size)
    inner_lowered = pd.Series(inner, spellings).reindex(lowered, fill_value=0).to_numpy()

    at = np.flatnonzero(words.is_first)
    first = words.cased[at]
    within_item = pd.Index(words.item * size + words.cased)
    inner_here = within_item[at].isin(within_item[~words.is_first & capital[words.cased]])
    n_items_opened = np.bincount(within_item[at].unique() % size, minlength=size)
    stock = n_items_opened >= max(_STOCK_COUNT, _STOCK_SHARE * len(items))
    titles = [{*cased_words(" ".join(d.title or "" for d in item.documents))} for item in items]
    in_title = [w in titles[i] for w, i in zip(words.spellings[first], words.item[at], strict=True)]

    is_name = (capital & ~lowered.isin(ENGLISH_STOP_WORDS))[first] & (
        inner_here
        | (inner > inner_lowered)[first]
        | (inner_lowered == 0)[first] & (np.array(in_title, dtype=bool) | ~stock[first])
    )
    is_inner_capital = np.append(capital[words.cased] & ~words.is_first, False)
    opens = np.where((spellings == "The")[first], is_inner_capital[at + 1], is_name)
    return words.per_unit(at[opens]) > 0
