"""Numbers, metric names and lists as a reader sees them. Rounding happens only here."""

from collections.abc import Container, Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from math import isinf
from typing import Any

import pandas as pd

from ...metrics import describe

Record = Mapping[str, Any]
UNDEFINED = "n/a"
_NO_INTERVAL = ("rank_low", "p_low")


def _rounded(value: float, digits: int, avoid: Container[float | Decimal] = ()) -> str:
    """Round half up, with up to two more digits rather than land on a value to avoid."""
    if isinf(value):
        return "infinite"
    exact = Decimal(f"{value:.11f}")
    for places in range(digits, digits + 3):
        step = Decimal(1).scaleb(-places)
        shown = exact.quantize(step, ROUND_HALF_UP)
        if shown == exact or shown not in avoid:
            return f"{shown + 0:,f}".replace("-", "−")
    return (f"<{shown + step:f}" if exact > shown else f">{shown - step:f}").replace("-", "−")


def _digits(value: float, metric: str, avoid: Iterable[int]) -> str:
    scale, digits = (100, 0) if describe(metric).percent else (1, 2)
    if isinf(describe(metric).bounds[1]):
        digits = 0
    return _rounded(value * scale, digits, [scale * end for end in avoid])


def score(value: float, metric: str = "recall") -> str:
    """A score, which shows as nothing or as perfect only if it is.

    Examples
    --------
    >>> score(0.2, "complete"), score(0.004, "complete"), score(0.999)
    ('20%', '0.4%', '0.999')
    """
    if pd.isna(value):
        return UNDEFINED
    return _digits(value, metric, (0, 1)) + ("%" if describe(metric).percent else "")


def percent(share: float) -> str:
    """Any share as a percentage."""
    return score(share, "complete")


def size(value: float, metric: str) -> str:
    """The size of a difference, in percentage points where the metric is a percentage."""
    return score(abs(value), metric).replace("%", " pp")


def difference(value: float, metric: str) -> str:
    """A difference with its sign."""
    if pd.isna(value):
        return UNDEFINED
    return _signed(value, metric) + (" pp" if describe(metric).percent else "")


def _signed(value: float, metric: str) -> str:
    digits = _digits(value, metric, (-1, 0, 1))
    return f"+{digits}" if digits[0].isdigit() and digits.strip("0.") else digits


def is_difference(row: Record) -> bool:
    """Whether a row of estimates holds a difference rather than a level."""
    return (
        "baseline" in row or row.get("variant") == "change" or describe(row["metric"]).bounds[0] < 0
    )


def with_interval(row: Record, signed: bool | None = None) -> str:
    """A row's estimate and interval, such as ``20% (14–27)``."""
    metric, value, low, high = row["metric"], row["estimate"], row["conf_low"], row["conf_high"]
    signed = is_difference(row) if signed is None else signed
    shown = difference(value, metric) if signed else score(value, metric)
    if pd.isna(value) or pd.isna(low) or row.get("method") == "exact":
        return shown
    if signed:
        return f"{shown} ({_signed(low, metric)} to {_signed(high, metric)})"
    return f"{shown} ({span(low, high, metric)})"


def with_count(row: Record) -> str:
    """A row's count, then its share and interval."""
    return (
        UNDEFINED if pd.isna(row["estimate"]) else f"{count(row['count'])} · {with_interval(row)}"
    )


def span(low: float, high: float, metric: str) -> str:
    """An interval, whose ends may round outwards to a bound but never inwards."""
    return f"{_digits(low, metric, [1])}–{_digits(high, metric, [0])}"


def gap(row: Record) -> str:
    """The differences that an interval leaves open, such as ``−5 to +45 pp``."""
    metric = row["metric"]
    return f"{_signed(row['conf_low'], metric)} to {difference(row['conf_high'], metric)}"


def count(value: float) -> str:
    """A count, which averaging over repeats can make fractional."""
    if pd.isna(value):
        return UNDEFINED
    return _rounded(value, 1, [round(value, 0)]).removesuffix(".0")


def counted(value: float, noun: str) -> str:
    """A count with its noun, such as ``1 item`` or ``2 items``."""
    return f"{count(value)} {noun}{'' if value == 1 else 's'}"


def p_value(p: float) -> str:
    """A p-value to three places."""
    if pd.isna(p):
        return UNDEFINED
    return "<0.001" if p < 0.001 else _rounded(p, 3, [Decimal("0.05")])


def listed(names: Iterable[str], most: int = 5) -> str:
    """Names joined as in a sentence; a long list ends with a count of the rest."""
    names = list(names)
    if len(names) > most + 1:
        names = [*names[:most], f"{len(names) - most} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def only(frame: pd.DataFrame, column: str) -> Any:
    """The one value that a column holds throughout, or None."""
    values = [one for one in frame[column].unique() if pd.notna(one)] if column in frame else []
    return values[0] if len(values) == 1 else None


def depth(frame: pd.DataFrame) -> str:
    """The depth that all rows share, such as ``@2G`` or ``@10``; otherwise nothing."""
    budget, k = only(frame, "budget"), only(frame, "k")
    if budget is not None and frame["budget"].notna().all():
        return f"@{budget:g}G"
    return f"@{k:.0f}" if k and frame["k"].notna().all() and not is_calibrated(frame) else ""


def is_calibrated(frame: pd.DataFrame) -> bool:
    """Whether ``k`` is each system's own result, and not a setting."""
    return "target" in frame and "budget" not in frame


def at_depth(frame: pd.DataFrame) -> str:
    """The depth inside a sentence, such as `` at 3G``; nothing for the usual 2G."""
    at = depth(frame).removeprefix("@")
    return "" if at in ("", "2G") else f" at {at}" if at.endswith("G") else f" at depth {at}"


def metric_label(metric: str, at: str = "") -> str:
    """A metric's name, with the depth after recall and completion."""
    return describe(metric).label + (at if metric in ("recall", "complete") else "")


def metric_noun(metric: str) -> str:
    """A metric's name inside a sentence."""
    label = describe(metric).label
    if metric == "complete":
        return "completion"
    return label if label == metric else label[0].lower() + label[1:]


def settings(frame: pd.DataFrame) -> list[str]:
    """How a frame's figures were made, a sentence per setting, so that a page states each once."""
    notes = []
    if at := depth(frame).removeprefix("@"):
        where = ", where G is an item's number of affected units" if at.endswith("G") else ""
        notes.append(f"Rankings are read to a depth of {at}{where}.")
    if parser := only(frame, "parser"):
        notes.append(f"Replies are read by the {parser} parser.")
    lows = frame[
        [name for name in frame if str(name).endswith("_low") and name not in _NO_INTERVAL]
    ]
    if lows.notna().any(axis=None) and only(frame, "method") != "exact":
        level = only(frame, "confidence_level")
        name = "Intervals" if level is None else f"{stated_percent(level)} intervals"
        if "method" in frame:
            name += f" ({', '.join(sorted({*frame['method'].dropna()} - {'exact', 'keys'}))})"
        notes.append(f"{name} are unadjusted for multiple comparisons.")
    return notes


def hops(distance: float) -> str:
    """A distance from the edit."""
    return counted(distance, "hop") if distance else "The edit"


def stated_percent(share: float | None) -> str:
    """A share that the user chose, as typed."""
    return "the target" if share is None else f"{share * 100:g}%"


def claim(row: Record) -> str:
    """What a conclusion about two systems concerns: a metric, or a reversal."""
    return "reversal" if row["claim"] == "reversal" else metric_noun(row["metric"])


def conclusion(row: Record, leader: str, other: str) -> str:
    """A conclusion about two named systems, inside a sentence."""
    if row["claim"] == "reversal":
        return f"the reversal between {leader} and {other}"
    return f"the lead of {leader} over {other} in {claim(row)}"
