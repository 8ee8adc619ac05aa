"""Finding the items on which systems succeed or fail in a given way."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ...diagnostics._item_causes import CAUSES, item_causes
from ...errors import InputError, unknown_name
from ...scoring import score
from ...study import Study, check_study

CONDITIONS = ("all", "first_only", "none_complete", "incomplete", *CAUSES)


def find_items(
    study: Study,
    where: str = "all",
    *,
    systems: str | Sequence[str] | None = None,
    repeat: int | None = None,
    **scoring: Any,
) -> list[str]:
    """The ids of the items that meet a condition, in the key's order.

    Parameters
    ----------
    where : str
        ``"all"``; ``"none_complete"``, where no system that ran completes the item; or
        ``"first_only"``, where the first of two ``systems`` completes it and the second does not.
        The rest concern the first of ``systems``: ``"complete"``, ``"incomplete"``, and the causes
        ``"unreadable"``, ``"edited_only"``, ``"downstream_only"`` and ``"both"``.
    systems : str or list of str, optional
        By default all but the scripted controls.
    repeat : int, optional
        The repeat to judge. The default, and the stand-in where it is absent, is an item's first.
    **scoring
        ``budget``, ``k`` and ``parser``, as for ``score``.
    """
    check_study(study)
    if where not in CONDITIONS:
        raise unknown_name("condition", where, CONDITIONS)
    ids = study.key.items["item_id"]
    if where == "all":
        return ids.tolist()
    names = named_systems(study, systems)

    def answers(chosen: Sequence[str], scorer: Any = score) -> pd.DataFrame:
        return one_repeat(scorer(study.select(systems=chosen), **scoring), repeat)

    def items_with(rows: pd.DataFrame, column: str, value: object) -> pd.Series:
        return ids.astype(object).isin(rows.loc[rows[column] == value, "item_id"].unique().tolist())

    if where == "none_complete":
        rows = answers(names)
        found = items_with(rows, "complete", 0) & ~items_with(rows, "complete", 1)
    elif where == "first_only":
        if len({*names}) != 2:
            raise InputError("this filter needs two different systems")
        found = items_with(answers(names[:1]), "complete", 1)
        found &= items_with(answers(names[1:]), "complete", 0)
    elif where in ("complete", "incomplete"):
        found = items_with(answers(names[:1]), "complete", int(where == "complete"))
    else:
        found = items_with(answers(names[:1], item_causes), "cause", where)
    return ids[found].tolist()


def named_systems(study: Study, systems: str | Sequence[str] | None) -> list[str]:
    """The systems given, in their order; by default the real ones, if there are any."""
    check_study(study)
    if systems is None:
        return study.real_systems or study.systems
    names = [systems] if isinstance(systems, str) else systems
    return [study.select(systems=name).systems[0] for name in names]  # a label will do


def one_repeat(scores: pd.DataFrame, repeat: int | None) -> pd.DataFrame:
    """A row per system and item: that of this repeat, or else of the first."""
    if scores["repeat"].nunique() < 2:
        return scores
    ordered = scores.sort_values("repeat", key=lambda values: values.mask(values == repeat, -1))
    return ordered.drop_duplicates(["system", "item_id"])


def ids_like(typed: str, ids: Sequence[str]) -> list[str]:
    """The id as typed; failing that those that start with, or hold, that number or that text."""
    text = re.escape(typed)
    if typed.isdecimal():
        text = rf"(?<!\d)0*{typed.lstrip('0') or 0}(?!\d)"
    patterns = (f"^{re.escape(typed)}$", *(f"(?i){one}" for one in (f"^{text}$", f"^{text}", text)))
    return next(filter(None, ([*filter(re.compile(one).search, ids)] for one in patterns)), [])
