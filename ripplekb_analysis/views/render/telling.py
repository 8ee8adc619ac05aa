"""What all findings share: real systems only, and a few of them at a time."""

from collections.abc import Callable, Iterable, Sequence
from statistics import NormalDist
from typing import Any

import pandas as pd

from ...study import Study
from . import wording
from .frames import alpha, group_label, metrics_of, records
from .roster import Roster
from .wording import Record

MOST_TOLD = 3
NEARLY_ALL = 0.9


class Finding(str):
    """A sentence, with how much it matters in this study.

    ``weight`` is the share of completion, or of another score, that is at stake. The scores and
    what qualifies them weigh more than 1. A sentence without weight never opens a report.
    """

    weight: float

    def __new__(cls, text: str, weight: float = 0.0) -> "Finding":
        finding = super().__new__(cls, text)
        finding.weight = float(weight)
        return finding


def real_rows(
    frame: pd.DataFrame, study: Study | None
) -> tuple[pd.DataFrame, Callable[[str], str]]:
    """The frame without scripted controls, and the function that names a system.

    The name of a pilot says how few items it has, since a sentence may be read alone.
    """
    roster = Roster(frame, study)
    few = {name: f" (run on {wording.counted(n, 'item')})" for name, n in pilots(study).items()}
    return roster.in_order(roster.real(frame)), lambda name: roster.label(name) + few.get(name, "")


def pilots(study: Study | None) -> dict[str, int]:
    """The systems that have far fewer items than the fullest, and their counts."""
    sizes = {name: len(items) for name, items in study.scored_items.items()} if study else {}
    most = max(sizes.values(), default=0)
    return {name: n for name, n in sizes.items() if n < NEARLY_ALL * most}


def without_pilots(rows: pd.DataFrame, study: Study | None) -> pd.DataFrame:
    """The rows of the full runs, if there are any."""
    is_pilot = rows["system"].isin(pilots(study))
    return rows if is_pilot.all() else rows[~is_pilot]


def main_block(real: pd.DataFrame, study: Study | None) -> dict[str, dict[str, Record]]:
    """The systems that the headline table ranks, in its order, with their row for each metric."""
    blocks = Roster(real, study).blocks(real, metrics_of(real))
    ranked = blocks[0].systems if blocks else {}
    return {system: {row["metric"]: row for row in rows} for system, rows in ranked.items()}


def level_with_first(rows: Sequence[Record]) -> list[Record]:
    """The rows whose estimate is the first one's."""
    return [row for row in rows if abs(row["estimate"] - rows[0]["estimate"]) <= 1e-12]


def by_system(frame: pd.DataFrame, column: str = "metric") -> dict[str, dict[Any, Record]]:
    """Each system's defined estimates, under their value of a column."""
    found: dict[str, dict[Any, Record]] = {}
    for row in records(frame[frame["estimate"].notna()]):
        found.setdefault(row["system"], {})[row[column]] = row
    return found


def commonest(counts: pd.DataFrame, name: Callable[[str], str]) -> dict[str, str]:
    """Each metric with the systems for which no other has a higher ``count``."""
    counts = counts[counts["count"] > 0]
    own = counts.groupby("system", observed=True)["count"]
    top = counts.assign(total=own.transform("sum"))[counts["count"] == own.transform("max")]
    found: dict[str, list[str]] = {}
    for row in records(top):
        share = f"{wording.count(row['count'])} of {wording.count(row['total'])}"
        share += ", tied" if (top["system"] == row["system"]).sum() > 1 else ""
        found.setdefault(row["metric"], []).append(f"{name(row['system'])} ({share})")
    return {metric: wording.listed(systems, 4) for metric, systems in found.items()}


def first_few(sentences: Iterable[str], rest: str) -> list[str]:
    """The leading sentences, then one that counts the ``rest``, such as "systems"."""
    sentences = list(sentences)
    if len(sentences) <= MOST_TOLD + 1:
        return sentences
    return [*sentences[:MOST_TOLD], f"The table has {len(sentences) - MOST_TOLD:,} more {rest}."]


def within(group: Record, sentences: Iterable[str]) -> list[str]:
    """Sentences about one group of rows. Each says so, and then none opens a report."""
    label = group_label(group)
    return [f"{sentence[:-1]} ({label})." if label else sentence for sentence in sentences]


def widening(frame: pd.DataFrame, n_looks: int) -> float:
    """By how much an interval widens when it is the pick of that many (Bonferroni)."""
    z = NormalDist().inv_cdf
    return z(alpha(frame) / 2 / max(n_looks, 1)) / z(alpha(frame) / 2)


def room(rows: Iterable[Record]) -> tuple[Record, str, str]:
    """The difference whose interval reaches furthest from zero, how far, and in which direction.

    Its other end is not told: as the pick of many, it may well exclude zero by chance.
    """
    row = max(rows, key=lambda row: round(max(row["conf_high"], -row["conf_low"]), 12))
    far = max(row["conf_high"], row["conf_low"], key=abs)
    return row, wording.size(far, row["metric"]), direction(far)


def sampled(study: Study | None) -> str:
    """What a test counts: sources, which are the items if no two share one."""
    return "items" if study and study.key.items["source_id"].is_unique else "sources"


def direction(difference: float) -> str:
    """The word for the sign of a difference."""
    return "higher" if difference > 0 else "lower"


def extent(values: Iterable[float], show: Callable[[float], str] = wording.count) -> str:
    """The range of some values, such as ``3 to 8``, or the one value that they share."""
    values = list(values)
    return " to ".join(dict.fromkeys([show(min(values)), show(max(values))]))
