"""Every candidate unit of a study, as flat arrays."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from math import nan

import numpy as np
import pandas as pd

from ...items import Item
from ...options import Scoring
from ...scoring.prefix import cutoffs
from ..criteria import CRITERIA, EDITIONS
from ..lexical import content_words
from ..view import edit_description
from .mentions import Tree, named_in_rules, named_in_text, rules_of
from .openings import opens_with_entity
from .results import TOLERANCE, Result, share_verdict
from .words import Words


class Candidates:
    """The units of some items, item by item in reading order, and their place in the key."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        self.sources = [item.source for item in items]
        by_item = [item.units() for item in items]
        self.unit_ids = [unit.unit_id for units in by_item for unit in units]
        self.texts = [unit.text or "" for units in by_item for unit in units]
        self.sizes = np.array([*map(len, by_item)], dtype=int)
        self.starts = np.cumsum(self.sizes) - self.sizes
        self.item = np.repeat(np.arange(len(items)), self.sizes)
        self.position = np.arange(len(self.texts)) - self.starts[self.item]
        keys = [{*item.affected_ids()} for item in items]
        edits = [item.edit and item.edit.unit_id for item in items]
        ids = [*zip(self.unit_ids, self.item.tolist(), strict=True)]
        self.affected = np.array([unit_id in keys[at] for unit_id, at in ids], dtype=bool)
        self.edited = np.array([unit_id == edits[at] for unit_id, at in ids], dtype=bool)
        self.cutoffs = cutoffs(self.count(self.affected), Scoring(CRITERIA["shortcuts"]["budget"]))

    @cached_property
    def words(self) -> Words:
        return Words(self.texts, self.item)

    @cached_property
    def edit_matches(self) -> pd.DataFrame:
        return self.words.matches(content_words(edit_description(item)) for item in self.items)

    @cached_property
    def entity_openings(self) -> np.ndarray:
        return opens_with_entity(self.items, self.words)

    @cached_property
    def text_trees(self) -> list[Tree]:
        spans = zip(self.starts, self.sizes, self.position[self.edited].tolist(), strict=True)
        return [named_in_text(self.texts[at : at + size], edited) for at, size, edited in spans]

    @cached_property
    def rules(self) -> list[list[tuple[str, list[int]]]]:
        return [*map(rules_of, self.items)]

    @cached_property
    def rule_trees(self) -> list[Tree]:
        return [*map(named_in_rules, self.rules, self.position[self.edited].tolist())]

    def count(self, marks: np.ndarray) -> np.ndarray:
        """How many units of each item are marked."""
        return np.add.reduceat(marks.astype(int), self.starts)

    def completion(self, scores: np.ndarray, *, pin_edit: bool = False) -> float:
        """The share of items completed by ranking high scores first.

        Ties are not broken. An item counts by the exact chance that a random order of its tied
        units brings every affected one inside the cutoff.
        """
        from scipy.special import gammaln

        scores = np.where(self.edited & pin_edit, np.inf, scores)
        lowest = np.minimum.reduceat(np.where(self.affected, scores, np.inf), self.starts)
        is_tied = scores == lowest[self.item]
        tied, needed = self.count(is_tied), self.count(is_tied & self.affected)
        slots = np.minimum(self.cutoffs - self.count(scores > lowest[self.item]), tied)

        fits = slots >= needed
        slots, tied, needed = slots[fits], tied[fits], needed[fits]
        ways_inside = gammaln(slots + 1) - gammaln(slots - needed + 1)
        all_ways = gammaln(tied + 1) - gammaln(tied - needed + 1)
        return float(np.exp(ways_inside - all_ways).sum() / len(self.items))


def best_of(tried: Iterable[tuple[float, str]]) -> tuple[float, str]:
    """The highest completion with its description, and the first of those that tie."""
    tried = list(tried)
    highest = max(completion for completion, _ in tried)
    return next(one for one in tried if one[0] >= highest - TOLERANCE)


class Evidence:
    """A study's items, handed to each check as far as they have what it needs."""

    def __init__(self, items: Sequence[Item]) -> None:
        is_hard = items and all(item.built.get("edition") == "hard" for item in items)
        self.edition = "hard" if is_hard else "recipe"
        self.criteria = EDITIONS[self.edition]
        self._items = [item for item in items if item.units()]
        self._candidates: dict[tuple[int, ...], Candidates] = {}
        self._has = [*map(_what_it_has, self._items)]

    def check(
        self,
        name: str,
        description: str,
        limit: float,
        needs: Sequence[str],
        measure: Callable[[Candidates], tuple[float, str]],
    ) -> Result:
        """Judge the share that ``measure`` gives with a detail, or with NaN and the reason."""
        chosen = tuple(at for at, has in enumerate(self._has) if has.issuperset(needs))
        if not chosen:
            lacking = " and ".join(needs) if self._items else "the candidate units"
            return Result(name, description, upper_limit=limit, detail=f"needs {lacking}")

        if chosen not in self._candidates:
            self._candidates[chosen] = Candidates([self._items[index] for index in chosen])
        candidates = self._candidates[chosen]
        share, detail = measure(candidates)
        if np.isnan(share):
            return Result(name, description, upper_limit=limit, detail=detail)
        verdict = share_verdict(share, limit, len(set(candidates.sources)))
        return Result(name, description, share, nan, limit, len(chosen), verdict, detail)


TEXT = "the units' text"
EDITED_UNIT = "the edited unit"
EDIT_WORDS = "the edit's description or values"
EDIT_VALUES = "the edit's old and new values"
EDGES = "the edges"


def _what_it_has(item: Item) -> set[str]:
    edit = item.edit
    has = {
        TEXT: all(unit.text is not None for unit in item.units()),
        EDITED_UNIT: edit is not None,
        EDIT_WORDS: edit and (edit.description or (edit.old and edit.new)),
        EDIT_VALUES: edit and edit.old and edit.new,
        EDGES: edit is not None and item.edges is not None,
    }
    return {name for name, is_there in has.items() if is_there}
