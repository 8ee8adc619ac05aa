"""One scored table's columns as values, each checked against the others in its row."""

import re
from collections.abc import Sequence
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from ..errors import InputError
from ..items import partition_name
from ..metrics import SCORE_COLUMNS, SCORE_METRICS
from ..options import DEFAULT_BUDGET, MAX_CUTOFF, PARSERS
from ..status import STATUS_NAMES
from .headers import squeezed
from .score_headers import DEPTH, SUMMARY
from .score_layouts import Part
from .sheet import Sheet

_FLOAT32_ERROR = 1e-6


def score_columns(part: Part) -> pd.DataFrame:
    """Every column of the scores frame, with defaults for those that the table lacks."""
    sheet = part.sheet
    _refuse_summaries(sheet)
    item_id = sheet.ids("item_id")
    sheet.refuse(sheet.cells["system"] == "", "system", "name the system in every row")
    sheet.refuse_line_breaks("system")
    unknown = sheet.convert("parser", lambda cell: cell.lower() not in ("", *PARSERS), bool)
    sheet.refuse(unknown, "parser", f"use one of: {', '.join(PARSERS)}")
    values = {
        "system": sheet.text("system"),
        "item_id": item_id,
        "source_id": sheet.ids("source_id", default=item_id),
        "partition": sheet.convert(
            "partition", lambda cell: partition_name(normalize("NFC", cell))
        ),
        "repeat": np.nan_to_num(_count(sheet, "repeat", 0)).astype(np.int64),
        "parser": sheet.convert("parser", lambda cell: cell.lower() or PARSERS[0]),
        "status": _statuses(sheet),
        **{mark: sheet.flags(mark) == 1 for mark in ("post_hoc", "scripted")},
        **{name: _count(sheet, name, 1) for name in ("n_affected", "cutoff", "completion_depth")},
        "n_found": _count(sheet, "n_found", 0),
        **{name: _share(sheet, name) for name in SCORE_METRICS},
    }
    values["budget"], values["cutoff"] = _depth(part, values["cutoff"], values["n_affected"])
    values["recall"], values["complete"] = _headline(sheet, values)
    return pd.DataFrame({name: values[name] for name in SCORE_COLUMNS})


def _refuse_summaries(sheet: Sheet) -> None:
    is_summary = sheet.convert("item_id", lambda cell: bool(SUMMARY.fullmatch(cell)), bool)
    if all(name in sheet for name in ("source_id", "parser", "completion_depth")):
        is_summary &= sheet.text("parser") == ""  # we wrote the other rows, and they are items
    sheet.refuse(is_summary, "item_id", "remove a row that sums up others, or rename the item")


def own_column(sheets: Sequence[Sheet], name: str) -> np.ndarray:
    """A column that is the user's own: numbers or flags if all its cells are, or else text."""
    texts = [text for sheet in sheets for text in sheet.distinct(name)[0]]
    if not any(re.match(r"0\d|\d{16}", text) for text in texts):  # as ids are written
        for read in (Sheet.numbers, Sheet.flags):
            try:
                values = np.concatenate([read(sheet, name) for sheet in sheets])
            except InputError:
                continue
            if np.isnan(values).all() and any(texts):
                break
            are_flags = read is Sheet.flags and not np.isnan(values).any()
            return values.astype(bool) if are_flags else whole_if_possible(values)
    return np.concatenate([sheet.convert(name, lambda cell: cell or None) for sheet in sheets])


def whole_if_possible(values: np.ndarray) -> np.ndarray:
    """Integers, if every value is one."""
    is_whole = (np.abs(values) < 2**53) & (values == np.floor(values))
    return values.astype(np.int64) if is_whole.all() else values


def _count(sheet: Sheet, name: str, low: int) -> np.ndarray:
    def valid(values: np.ndarray) -> np.ndarray:
        never = np.isinf(values) & (name == "completion_depth")
        return (values >= low) & (values == np.floor(values)) & ((values < 2**53) | never)

    return sheet.numbers(name, valid=valid, advice=f"write a whole number, {low} or more")


def _share(sheet: Sheet, name: str) -> np.ndarray:
    if name in ("complete", "edited_found"):
        return sheet.flags(name)
    in_percent = "%" in sheet.headers.get(name, "")
    shares = sheet.numbers(
        name,
        valid=lambda values: (values >= 0) & (values <= 1 + 1e-12),
        advice="write a share from 0 to 1, or a percentage with its sign, as in 75%",
        percent=in_percent,
        words={"true": 1, "false": 0},
    )
    # A workbook shows 0.75 as 75%, so small numbers under such a header may be shares.
    unsigned = sheet.convert(name, lambda cell: "%" not in cell, bool)
    if in_percent and not (shares[unsigned] > 0.01).any():
        advice = "that could be a share or a percentage; for shares, take the % out of the header"
        sheet.refuse(unsigned & (shares > 0), name, advice)
    return shares.clip(max=1)


def _statuses(sheet: Sheet) -> np.ndarray:
    known = {squeezed(name): name for name in STATUS_NAMES} | dict.fromkeys(("", "na", "nan"))
    sheet.refuse(
        sheet.convert("status", lambda cell: squeezed(cell) not in known, bool),
        "status",
        f"use one of: {', '.join(STATUS_NAMES)}; or rename the column, "
        f"as in --columns '{sheet.headers.get('status')}=outcome'",
    )
    return sheet.convert("status", lambda cell: known[squeezed(cell)])


def _depth(part: Part, cutoff: np.ndarray, size: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each row's budget and cutoff. The budget is NaN where a fixed k was read."""
    sheet, depth, metric = part
    stated_budget: Any = float(depth[:-1]) if depth.endswith("g") else np.nan
    stated_k = float(depth) if depth.isdigit() else np.nan
    says = f"that disagrees with the header {sheet.headers.get(metric)!r}; correct one of them"
    k = _count(sheet, "k", 1)
    sheet.refuse(np.abs(k - cutoff) > 0, "k", "that differs from the cutoff; correct one")
    for name, values in (("k", k), ("cutoff", cutoff)):
        sheet.refuse(np.abs(values - stated_k) > 0, name, says)
    k = np.where(np.isnan(k), stated_k, k)
    cutoff = np.where(np.isnan(k), cutoff, k)

    budget = _budgets(sheet)
    if depth not in ("", "k"):
        sheet.refuse(~np.isnan(budget) & (budget != stated_budget), "budget", says)
    # One cutoff for all items, with nothing to say that it is 2G, is a fixed k.
    is_fixed = "n_affected" not in sheet and np.ptp(cutoff) == 0
    if not (depth or "budget" in sheet or is_fixed):
        stated_budget = np.where(np.isnan(k), DEFAULT_BUDGET, np.nan)
    budget = np.where(np.isnan(budget), stated_budget, budget)
    sheet.refuse(
        ~np.isnan(budget) & ~np.isnan(k),
        "k" if "k" in sheet else "budget",
        "a row has either a budget or a fixed k; remove or rename one of them",
    )
    sheet.refuse(
        np.isnan(budget) & np.isnan(cutoff),
        "budget" if "budget" in sheet else metric or "k",
        "give the row a budget, or a cutoff if a fixed number of entries was read",
    )
    room = cutoff - budget * size
    sheet.refuse(
        (room < -_FLOAT32_ERROR * cutoff) | (room >= 1),
        "cutoff",
        f"that is not the budget (by default {DEFAULT_BUDGET}) times n_affected; give the "
        "budget in a column of that name, which stays empty for a fixed cutoff",
    )
    return budget, cutoff


def _budgets(sheet: Sheet) -> np.ndarray:
    multiples = filter(
        None, (DEPTH.fullmatch(cell.lower()) for cell in sheet.distinct("budget")[0])
    )
    return sheet.numbers(
        "budget",
        valid=lambda values: (values > 0) & (values < MAX_CUTOFF),
        advice="write a multiple of G, such as 2",
        words={found[0]: float(found[2].replace(",", ".")) for found in multiples if found[2]},
    )


def _rounding_error(recall: np.ndarray) -> float:
    """How far a recall may be from its true value, going by the decimals that the column has."""
    distinct = pd.unique(recall)
    for decimals in range(1, 7):
        if np.allclose(distinct, distinct.round(decimals), rtol=0, atol=1e-12):
            return 0.5 * 10**-decimals + _FLOAT32_ERROR
    return _FLOAT32_ERROR


def _headline(sheet: Sheet, values: dict[str, Any]) -> tuple[np.ndarray, np.ndarray]:
    """Recall, made exact where the counts allow, and completion."""
    recall, complete, size = values["recall"], values["complete"], values["n_affected"]
    # A system may have completion alone, and a line that was absent needs no score.
    has_recall = pd.Series(~np.isnan(recall)).groupby(values["system"]).transform("any").to_numpy()
    absent = values["status"] == "missing"
    recall = np.where(absent & has_recall & np.isnan(recall), 0, recall)
    sheet.refuse(
        np.isnan(recall) & (has_recall | np.isnan(complete)) & ~absent,
        "recall" if "recall" in sheet else "complete",
        "write a number; an unreadable reply scores 0",
    )
    error = _rounding_error(np.nan_to_num(recall))
    exact = values["n_found"] / size
    counted = ~np.isnan(exact)
    sheet.refuse(exact > 1, "n_found", "that is more than n_affected; correct one of them")
    sheet.refuse(np.abs(exact - recall) > error, "recall", "that is not n_found / n_affected")

    # In a rounded column, 1.00 may also stand for all but one of many units.
    is_rounded = (np.abs(recall * size - np.round(recall * size)) > size * _FLOAT32_ERROR).any()
    sheet.refuse(
        is_rounded & ~counted & np.isnan(complete) & (recall == 1) & (size * error >= 1),
        "recall",
        "rounded as it is, that may not be complete; add a complete or an n_found column",
    )
    recall = np.where(counted, exact, recall)
    sheet.refuse(
        (complete == 1) & (recall < 1), "complete", "recall is below 1, so correct one of them"
    )
    sheet.refuse(
        (complete == 0) & (recall == 1),
        "complete",
        "recall is 1, so correct one of them; if recall was rounded up, give all its digits, "
        "or add n_found and n_affected",
    )
    unreadable = pd.notna(values["status"]) & (values["status"] != "ok")
    sheet.refuse(
        unreadable & ((recall > 0) | (complete == 1)),
        "status",
        "such a reply scores 0, but this one does not",
    )
    return recall, ((recall == 1) | (complete == 1)).astype(float)
