"""Rankings that follow no rule in the text, scored against the key."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np

from ..lexical import numerals, stop_words, words
from .candidates import EDIT_VALUES, EDIT_WORDS, EDITED_UNIT, TEXT, Candidates, Evidence, best_of
from .results import Result

_DIGITS = re.compile(r"(\d+)")
_BM25_K1, _BM25_B = 1.5, 0.75


class Shortcut(NamedTuple):
    """A score for every unit, with words for ranking its high or its low values first."""

    description: str
    directions: tuple[str, str]
    needs: tuple[str, ...]
    scores: Callable[[Candidates], Any]

    def best_completion(self, candidates: Candidates, pin_edit: bool) -> tuple[float, str]:
        scores = np.asarray(self.scores(candidates), dtype=float)
        both = (candidates.completion(sign * scores, pin_edit=pin_edit) for sign in (1, -1))
        return best_of(zip(both, self.directions, strict=True))


def _identifier_order(sort_key: Callable[[str], Any], candidates: Candidates) -> list[int]:
    ordered = sorted({*candidates.unit_ids}, key=sort_key)
    places = {unit_id: place for place, unit_id in enumerate(ordered)}
    return [places[unit_id] for unit_id in candidates.unit_ids]


def _by_number(unit_id: str) -> tuple[list[tuple[int, str]], str]:
    """Sorts u2 before u10, and by the number first in ids such as k2 and a10."""
    numbers = [digits.lstrip("0") for digits in _DIGITS.findall(unit_id)]
    return [(len(number), number) for number in numbers], unit_id


def _document_position(candidates: Candidates) -> list[int]:
    documents = (document for item in candidates.items for document in item.documents)
    return [place for document in documents for place in range(len(document.units))]


def _distance_from_edit(candidates: Candidates) -> np.ndarray:
    return abs(candidates.position - candidates.position[candidates.edited][candidates.item])


def _numerals(candidates: Candidates) -> np.ndarray:
    return candidates.words.per_unit(candidates.words.where(lambda word: word[0].isdigit()))


def _word_overlap(candidates: Candidates) -> np.ndarray:
    return np.bincount(candidates.edit_matches["unit"], minlength=len(candidates.texts))


def _bm25(candidates: Candidates) -> np.ndarray:
    """``bm25_scores`` of all items at once: an index for each would take most of the audit."""
    length = candidates.words.per_unit(~candidates.words.where(stop_words().__contains__))
    found = candidates.edit_matches
    unit, item = found["unit"], candidates.item[found["unit"]]
    n_units, n_holding = candidates.sizes[item], found.groupby("term")["unit"].transform("size")
    rarity = np.log1p((n_units - n_holding + 0.5) / (n_holding + 0.5))
    relative_length = length[unit] * n_units / candidates.count(length)[item]
    damping = _BM25_K1 * (1 - _BM25_B + _BM25_B * relative_length)
    weights = found["in_query"] * rarity * found["in_unit"] / (found["in_unit"] + damping)
    return np.bincount(unit, weights, len(length)).round(9)


def _edit_values(candidates: Candidates) -> np.ndarray:
    values = (f"{item.edit.old} {item.edit.new}" for item in candidates.items if item.edit)
    found = candidates.words.matches(numerals(text) or words(text) for text in values)
    return np.isin(np.arange(len(candidates.texts)), found["unit"])


_SORTED, _MARKED = ("descending", "ascending"), ("those first", "those last")
SHORTCUTS = {
    "identifier_text": Shortcut(
        "Identifiers, as text", _SORTED, (), partial(_identifier_order, str)
    ),
    "identifier_number": Shortcut(
        "Identifiers, as numbers", _SORTED, (), partial(_identifier_order, _by_number)
    ),
    "reading_position": Shortcut(
        "Reading order", ("backwards", "forwards"), (), attrgetter("position")
    ),
    "document_position": Shortcut(
        "Position in the document", ("latest first", "earliest first"), (), _document_position
    ),
    "length": Shortcut(
        "Sentence length",
        ("longest first", "shortest first"),
        (TEXT,),
        lambda c: [*map(len, c.texts)],
    ),
    "numerals": Shortcut("Count of numerals", ("most first", "fewest first"), (TEXT,), _numerals),
    "word_overlap": Shortcut(
        "Word overlap with the edit",
        ("most first", "least first"),
        (TEXT, EDIT_WORDS),
        _word_overlap,
    ),
    "bm25": Shortcut(
        "BM25 on the edit", ("highest first", "lowest first"), (TEXT, EDIT_WORDS), _bm25
    ),
    "edit_values": Shortcut(
        "Holds the old or new value", _MARKED, (TEXT, EDIT_VALUES), _edit_values
    ),
    "distance_from_edit": Shortcut(
        "Distance from the edit",
        ("farthest first", "nearest first"),
        (EDITED_UNIT,),
        _distance_from_edit,
    ),
    "entity_opening": Shortcut(
        "Opens with a name", _MARKED, (TEXT, EDITED_UNIT), attrgetter("entity_openings")
    ),
}


def check_shortcuts(evidence: Evidence) -> Iterator[Result]:
    """The completion of each shortcut that the criteria name, in its better direction."""
    criteria = evidence.criteria["shortcuts"]
    for name in (*criteria["plain"], *criteria["pinned"]):
        shortcut, pin_edit = SHORTCUTS[name], name in criteria["pinned"]
        yield evidence.check(
            name,
            shortcut.description + (", edit pinned" if pin_edit else ""),
            criteria["max_completion"],
            shortcut.needs,
            partial(shortcut.best_completion, pin_edit=pin_edit),
        )
