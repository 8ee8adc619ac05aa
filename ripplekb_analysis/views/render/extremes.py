"""Choosing among many groups: those to draw, and those that differ by more than noise."""

from itertools import permutations
from math import comb, hypot

import pandas as pd

from .frames import records
from .telling import widening
from .wording import Record

_FEWEST_ITEMS = 5
_MOST_DRAWN = 6


def largest_groups(frame: pd.DataFrame, by: str) -> tuple[pd.DataFrame, list[str]]:
    """The rows of the groups with the most items, and a note if that leaves any out."""
    sizes = frame.groupby(by, observed=True)["n_items"].max()
    note = f"Only the {_MOST_DRAWN} largest of {len(sizes):,} groups; the table has them all."
    kept = frame[by].isin(sizes.nlargest(_MOST_DRAWN).index)
    return frame[kept], [] if kept.all() else [note]


def _usable(frame: pd.DataFrame) -> pd.DataFrame:
    return frame[frame["conf_low"].notna() & (frame["n_items"] >= _FEWEST_ITEMS)]


def has_pairs(frame: pd.DataFrame) -> bool:
    """Whether some system has two groups of one metric that are large enough to compare."""
    return bool(_usable(frame).duplicated(["system", "metric"]).any())


def clear_gaps(frame: pd.DataFrame) -> list[tuple[Record, Record]]:
    """Each system's widest clear gap between two of its rows, as (high, low); the widest first.

    A gap is clear if it exceeds the two intervals' inner arms, combined as for independent groups
    and widened for all the pairs that were looked at (Bonferroni).
    """
    systems = [records(own) for _, own in _usable(frame).groupby("system", observed=True)]
    factor = widening(frame, sum(comb(len(own), 2) for own in systems))

    def gap(pair: tuple[Record, Record]) -> float:
        return pair[0]["estimate"] - pair[1]["estimate"]

    def is_clear(pair: tuple[Record, Record]) -> bool:
        high, low = pair
        arms = hypot(high["estimate"] - high["conf_low"], low["conf_high"] - low["estimate"])
        return gap(pair) > factor * arms

    widest = (max(filter(is_clear, permutations(own, 2)), key=gap, default=None) for own in systems)
    return sorted(filter(None, widest), key=gap, reverse=True)
