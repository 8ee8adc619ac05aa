"""One system's answer to one item: its scores, its ranking and what it missed."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import lru_cache
from math import isinf
from typing import Any, NamedTuple

from ...items import Answer
from ...options import Scoring
from ...scoring import parse_response, score
from ...scoring.prefix import Prefix
from ...study import Study
from .item_search import one_repeat

_ALWAYS_LISTED = 60  # below this rank only affected units are listed
_LONGEST_COMPARED = 500  # words; comparing is quadratic in the length


@lru_cache(256)
def _reply(
    reread: Callable[[], Iterable[tuple[int, Answer]]] | None, item_id: str, repeat: int
) -> tuple[str | None, list[tuple[str, str | None]]]:
    """An answer's raw response, if any, and each entry's unit id and copied text."""
    for _, answer in reread() if reread else ():
        if (answer.item_id, answer.repeat) == (item_id, repeat):
            if answer.response is None:
                return None, [(unit_id, None) for unit_id in answer.ranking or ()]
            entries = parse_response(answer.response, answer.failure).entries
            return answer.response, [(entry.unit_id, entry.text) for entry in entries]
    return None, []


class Entry(NamedTuple):
    """A place in a ranking. ``repeated`` marks an id that stood higher too."""

    rank: int
    unit_id: str
    copy: str | None
    repeated: bool


@dataclass
class Ranking:
    """An answer's row of the scores frame and, where the study has them, its ranks and reply."""

    scores: Mapping[Any, Any]
    ranks: Mapping[str, float] = field(default_factory=dict)  # of the affected units
    entries: list[Entry] = field(default_factory=list)
    length: int = 0
    response: str | None = None

    @property
    def missed(self) -> dict[str, str]:
        """Each affected unit outside the cutoff, and why it is, if the reply was readable."""
        absent = "left out" if self.scores["status"] == "ok" else ""
        return {
            unit_id: absent if isinf(rank) else f"ranked {rank:,.0f}"
            for unit_id, rank in self.ranks.items()
            if rank > self.scores["cutoff"]
        }


def ranking_of(
    study: Study, system: str, item_id: str, repeat: int | None, scoring: Mapping[str, Any]
) -> Ranking | None:
    """The answer as it was scored, or None if the system was not run on the item."""
    study = study.select(systems=system)
    scores = score(study, **scoring)
    rows = one_repeat(scores[scores["item_id"] == item_id], repeat)
    if rows.empty:
        return None
    ranking = Ranking(rows.iloc[0].to_dict())
    if study.table is not None:
        return ranking

    prefix = Prefix.of(study, Scoring(**scoring))
    answer = scores.index == rows.index[0]
    unit_ids = study.key.units["unit_id"].take(study.key.unit_rows(prefix.item[answer]))
    ranking.ranks = dict(zip(unit_ids, prefix.rank[prefix.spread(answer)].tolist(), strict=True))
    ranking.response, entries = _reply(study.runs[system].reread, item_id, ranking.scores["repeat"])
    if ranking.scores["status"] != "ok":
        return ranking

    places: dict[int, tuple[str, str | None]] = {
        int(rank): (unit_id, None) for unit_id, rank in ranking.ranks.items() if not isinf(rank)
    }
    ranking.length, seen = len(entries), set()
    places |= {
        rank: one for rank, one in enumerate(entries, 1) if rank <= _ALWAYS_LISTED or rank in places
    }
    for rank, (unit_id, copy) in sorted(places.items()):
        ranking.entries.append(Entry(rank, unit_id, copy, unit_id in seen))
        seen.add(unit_id)
    return ranking


def word_diff(original: str, copy: str) -> list[tuple[str, str]]:
    """Stretches of whole words, each marked ``same``, ``del`` or ``ins``.

    A copy that shares under half of its words with the original is another sentence altogether.
    """
    old, new = (re.findall(r"\S+\s*|\s+", text) for text in (original, copy))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    stretches = [("del", old), ("ins", new)]
    if max(len(old), len(new)) <= _LONGEST_COMPARED and matcher.ratio() >= 0.5:
        stretches = []
        for change, *ends in matcher.get_opcodes():
            was, now = old[ends[0] : ends[1]], new[ends[2] : ends[3]]
            stretches += [("same", was)] if change == "equal" else [("del", was), ("ins", now)]
    return [(mark, "".join(words)) for mark, words in stretches if words]
