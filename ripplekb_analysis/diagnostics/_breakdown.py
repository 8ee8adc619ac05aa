"""How does a system fare on items of each size, depth, measure or tag?"""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, Unpack

import pandas as pd

from ..errors import InputError, unknown_name
from ..estimators import estimate
from ..items import fields_of
from ..metrics import SCORE_COLUMNS
from ..options import Options, for_estimate, for_score
from ..scoring import score
from ..study import Study
from ._recovery_by_rule import recovery_by_rule
from .requirements import require, require_column

_PROPERTIES = ("n_affected", "n_candidates", "depth", "measure")
_TAKEN = {*SCORE_COLUMNS, "k", "metric"} - {"partition", "n_affected"}


def check(study: Study) -> None:
    require_column(study, "A breakdown by size", "n_affected")


def breakdown(
    study: Study, by: str | Sequence[str] = "n_affected", **options: Unpack[Options]
) -> pd.DataFrame:
    """``estimate`` by a property of the item.

    ``by`` is ``n_affected``, ``n_candidates``, ``depth`` (the most hops from the edit, by shortest
    paths), ``measure``, a key of the items' ``tags`` or a column of the scores; or several of them.
    Items that lack it form a group of their own. ``rule`` gives ``recovery_by_rule``.
    """
    if by == "rule" and study.items and "rule" not in _tags(study):
        return recovery_by_rule(study, **options)
    names = [by] if isinstance(by, str) else list(by or ())
    scores = with_properties(score(study, **for_score(options)), study, names)
    return estimate(scores, by=names, **for_estimate(options))


def with_properties(scores: pd.DataFrame, study: Study, names: Iterable[str]) -> pd.DataFrame:
    """The scores with a column for each of these properties of the item."""
    for name in names:
        if name in _PROPERTIES:
            require(study, partial(_has, name=name), "A breakdown", f"each item's {name}")
        if name in _TAKEN and name in _tags(study):
            raise InputError(f"the tag {name!r} has the name of a column of the scores; rename it")
        if name in scores:
            continue
        if name not in (*_PROPERTIES, *_tags(study)):
            own = scores.columns.difference(SCORE_COLUMNS)
            raise unknown_name("property", name, ["partition", *properties(study), *own])
        values = pd.Series([*_values(study, name)], study.key.items["item_id"], object)
        if not all(isinstance(value, int | float) for value in values.dropna()):
            values = values.map(str, na_action="ignore")
        scores = scores.assign(**{name: scores["item_id"].map(values.infer_objects())})
    return scores


def properties(study: Study) -> list[str]:
    """What this study's items can be broken down by."""
    names = [*(name for name in _PROPERTIES if _has(study, name)), *_tags(study)]
    return [name for name in dict.fromkeys(names) if name not in _TAKEN]


def _tags(study: Study) -> list[str]:
    return sorted({tag for item in study.whole.items for tag in fields_of(item.tags)})


def _has(study: Study, name: str) -> bool:
    if study.table is not None:
        return name in study.table and study.table[name].notna().any()
    return any(value is not None and value == value for value in _values(study, name))


def _values(study: Study, name: str) -> Iterable[Any]:
    """A value for each item. The user's own tag goes before a property of the same name."""
    if name in _tags(study):
        return (fields_of(item.tags).get(name) for item in study.items)
    if name == "measure":
        return (item.built.get(name) for item in study.items)
    if name == "depth":
        return (
            None if item.edges is None else max(item.hops().values(), default=None)
            for item in study.items
        )
    return study.key.items[name].tolist()
