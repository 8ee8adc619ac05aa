"""The result of one check, and its verdict."""

from dataclasses import dataclass
from math import nan

from ..criteria import CRITERIA

PASS = "pass"
FAIL = "fail"
INCONCLUSIVE = "inconclusive"
KNOWN_SHORTCUT = "known shortcut"
OFF_TARGET = "off target"
NOT_CHECKED = "not checked"

# A mean of fractions may land a hair beyond a limit that it equals.
TOLERANCE = 1e-9


@dataclass(frozen=True)
class Result:
    """One row of the audit."""

    check: str
    description: str
    value: float = nan
    lower_limit: float = nan
    upper_limit: float = nan
    n_items: int = 0
    verdict: str = NOT_CHECKED
    detail: str = ""


def share_verdict(share: float, limit: float, n_sources: int) -> str:
    """Judge a share against its limit, allowing for luck in a small study."""
    from scipy.special import betainc

    small = CRITERIA["small_studies"]
    if share <= limit + TOLERANCE:
        return PASS
    if n_sources >= small["full_size"]:
        return FAIL
    # The binomial's upper tail, in the form that allows a fractional count.
    count = share * n_sources
    p_value = betainc(count, n_sources - count + 1, limit)
    return FAIL if p_value <= small["significance"] else INCONCLUSIVE
