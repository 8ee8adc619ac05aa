"""One item as a page: the edit, the graph, and rankings side by side."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import pandas as pd

from ...diagnostics._units import candidates_of
from ...errors import InputError
from ...items import NO_PARTITION, Item
from ...metrics import SCORE_METRICS, describe
from ...options import for_score
from ...study import Study
from ..render import wording
from ..render.roster import Roster
from ..render.templates import render
from . import graph
from .item_search import named_systems
from .rankings import Ranking, ranking_of, word_diff


@dataclass(frozen=True)
class ItemPage:
    """What ``show_item`` returns. It shows in Jupyter, and ``to_html`` gives a fragment."""

    item_id: str
    html: str = field(repr=False)

    def to_html(self) -> str:
        """HTML with its own styles, and no script."""
        return self.html

    _repr_html_ = to_html


class _Unit(NamedTuple):
    """A candidate's text, its role in words, and ``edited``, ``affected`` or ``other``."""

    text: str | None
    role: str
    kind: str


def show_item(
    study: Study,
    item_id: str,
    *,
    systems: str | Sequence[str] | None = None,
    repeat: int | None = None,
    compact: bool = False,
    **scoring: Any,
) -> ItemPage:
    """One item's edit and dependency graph, with systems' rankings side by side.

    Parameters
    ----------
    systems : str or list of str, optional
        By default the first two that are not scripted.
    repeat : int, optional
        The repeat to show. The default, and the stand-in where it is absent, is the item's first.
    compact : bool
        Only the edit, each ranking down to its cutoff and the units that it missed.
    **scoring
        ``budget``, ``k`` and ``parser``, as for ``score``.
    """
    names = named_systems(study, systems)[: 2 if systems is None else len(ascii_uppercase)]
    keyed = study.key.items[study.key.items["item_id"] == str(item_id)]
    if keyed.empty:
        raise InputError(f"the selection has no item with the id {item_id!r:.60}")
    item_id = str(item_id)
    item = study.items[keyed.index[0]] if study.items else Item(item_id)
    roster = Roster(pd.DataFrame({"system": names}), study)
    rankings = {
        letter: ranking_of(study, system, item_id, repeat, for_score(scoring))
        for letter, system in zip(ascii_uppercase, names, strict=False)
    }
    answered = [ranking for ranking in rankings.values() if ranking]
    html = render(
        Path(__file__).with_name("item.html"),
        item=item,
        facts=_facts(keyed.iloc[0].to_dict(), compact),
        units=_units(item, [unit_id for ranking in answered for unit_id in ranking.ranks]),
        stranger=_Unit(None, "unknown id" if item.documents else "unaffected", "other"),
        labels=dict(zip(rankings, map(roster.label, names), strict=True)),
        rankings=rankings,
        layout=None if compact else graph.lay_out(item),
        box=(graph.BOX_WIDTH, graph.BOX_HEIGHT),
        verdict=_verdict,
        measures=_measures,
        diff=word_diff,
        compact=compact,
        wrap=partial(textwrap.wrap, width=25, max_lines=5, placeholder=" …"),
    )
    return ItemPage(item_id, html)


def _facts(keyed: dict[str, Any], compact: bool) -> list[str]:
    sizes = {"n_affected": "affected unit", "n_candidates": "candidate"}
    counts = [wording.counted(keyed[n], noun) for n, noun in sizes.items() if pd.notna(keyed[n])]
    source = [f"source {keyed['source_id']}"] * (keyed["source_id"] != keyed["item_id"])
    partition = [f"{keyed['partition']} partition"] * (keyed["partition"] != NO_PARTITION)
    return [*partition, *counts, *([] if compact else source)]


def _units(item: Item, affected: Sequence[str]) -> dict[str, _Unit]:
    texts, hops = {unit.unit_id: unit.text for unit in item.units()}, item.hops()
    units = {
        unit_id: _Unit(texts.get(unit_id), (kind or "unaffected").replace("_", " "), "other")
        for unit_id, kind, *_ in candidates_of(item)
    }
    for unit_id in {*item.affected_ids(), *affected}:
        distance = hops.get(unit_id)
        kind = "edited" if distance == 0 else "affected"
        role = f"{kind}, {wording.hops(distance)}" if distance else kind
        units[unit_id] = _Unit(texts.get(unit_id), role, kind)
    return units


def _verdict(ranking: Ranking) -> str:
    status, complete = ranking.scores["status"], ranking.scores["complete"]
    if pd.notna(status) and status != "ok":
        return f"Unreadable: {describe(status).label}"
    return "Complete" if complete == 1 else "Incomplete"


def _measures(ranking: Ranking) -> list[str]:
    """The answer's scores that are defined, in words."""
    scores = ranking.scores
    shown = [
        f"{describe(metric).label} {wording.score(scores[metric], metric)}"
        for metric in SCORE_METRICS
        if metric != "complete"
        and pd.notna(scores[metric])
        # With a ranking in view, these two can be read from it.
        and not (ranking.ranks and metric in ("edited_found", "downstream_recall"))
    ]
    if 0 < scores["completion_depth"] < float("inf"):
        shown.append(f"Last affected unit at rank {wording.count(scores['completion_depth'])}")
    return shown + [f"Repeat {scores['repeat']}"] * bool(scores["repeat"])
