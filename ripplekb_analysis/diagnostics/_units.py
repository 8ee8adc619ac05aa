"""Where does each system rank each candidate?"""

from itertools import chain
from math import nan
from typing import Any

import numpy as np
import pandas as pd

from ..items import Item, fields_of
from ..options import SCORING, Scoring, check_options
from ..scoring.prefix import Prefix
from ..study import Study, ragged_rows
from .requirements import require_rankings
from .whole_rankings import candidate_ranks

DISTRACTORS = ("feeder", "same_subject", "decoy", "unmoved", "unrelated")


def check(study: Study) -> None:
    require_rankings(study, "A list of units")


def units(study: Study, **scoring: Any) -> pd.DataFrame:
    """A row per system, item, repeat and candidate; without candidates, per affected unit.

    The runs are read again. ``scoring`` is the options of ``score``, whose ``n_found`` is the
    number of an answer's rows that are both ``affected`` and ``in_cutoff``.

    Gives the keys of the scores frame, then ``unit_id``, ``kind``, ``affected``, ``rank`` (infinite
    if absent or unreadable), ``in_cutoff``, ``hops`` and ``rule``; NaN where the key does not tell.
    docs/why.md lists the kinds.
    """
    check(study)
    prefix = Prefix.of(study, Scoring(**check_options(scoring, SCORING)))
    candidates, answer, row, rank = rank_candidates(prefix)
    keys = prefix.keys().drop(columns="n_affected").take(answer).reset_index(drop=True)
    unit = candidates.take(row).reset_index(drop=True)
    ranks = {"rank": rank, "in_cutoff": rank <= prefix.cutoff[answer]}
    return keys.assign(**unit[["unit_id", "kind", "affected"]], **ranks, **unit[["hops", "rule"]])


def rules_of(item: Item) -> dict[str, dict[str, Any]]:
    """Each unit's rule, where the item records how it was built."""
    rules = fields_of(item.built.get("rules"))
    return {unit_id: fields_of(rule) for unit_id, rule in rules.items()}


def candidates_of(item: Item) -> list[tuple[Any, ...]]:
    """The id, kind, whether affected, hops and rule of each candidate."""
    affected, hops, rules = {*item.affected_ids()}, item.hops(), rules_of(item)
    edges = item.edges or ()
    feeders = {source for source, target in edges if target in affected}
    derived = {target for _, target in edges} | {one for one in rules if rules[one].get("inputs")}
    roles = {unit.unit_id: unit.role for unit in item.units()} or dict.fromkeys(item.affected_ids())

    def kind(unit_id: str, role: str | None) -> str | None:
        if unit_id in affected and item.edit is None:
            return None
        if unit_id in affected:
            return "edited" if hops.get(unit_id) == 0 else "downstream"
        if role in DISTRACTORS and role != "unrelated":
            return role
        return "feeder" if unit_id in feeders else "decoy" if unit_id in derived else "unrelated"

    return [
        (one, kind(one, role), one in affected, hops.get(one, nan), rules.get(one, {}).get("op"))
        for one, role in roles.items()
    ]


def rank_candidates(prefix: Prefix) -> tuple[pd.DataFrame, np.ndarray, np.ndarray, np.ndarray]:
    """All candidates; and per answer and candidate, the answer, the row of those and the rank."""
    study, columns = prefix.study, ["unit_id", "kind", "affected", "hops", "rule"]
    answers = np.arange(len(prefix.item))
    if not study.items:
        known = study.key.units.assign(kind=None, affected=True, rule=None)[columns]
        return known, prefix.spread(answers), prefix.key_rows, prefix.rank.astype(float)
    rows = [candidates_of(item) for item in study.items]
    ranks = candidate_ranks(prefix, [[row[0] for row in own] for own in rows])
    sizes = np.array([*map(len, rows)])
    candidates = pd.DataFrame(chain.from_iterable(rows), columns=columns)
    answer, row = np.repeat(answers, sizes[prefix.item]), ragged_rows(sizes, prefix.item)
    return candidates, answer, row, ranks.astype(float)
