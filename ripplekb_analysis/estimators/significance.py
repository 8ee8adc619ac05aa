"""The paired sign-flip test, Holm's correction and the rule for a finding. Nothing is random."""

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache

import numpy as np

from .binomial import log_choose
from .samples import Sample

_MAX_ADDITIONS = 4_000_000  # what one convolution may cost
_MAX_DENOMINATOR = 100_000
_MAX_ROUNDING = 0.005  # of the spread; on a coarser grid the saddlepoint is closer


def sign_flip_p(differences: Sample) -> float:
    """The two-sided p-value of flipping the sign of each source's total difference.

    On 0/1 data with one item per source this is the exact McNemar test.
    """
    if not differences.n_sources:
        return math.nan
    if differences.mean == 0:
        return 1.0
    totals = np.repeat(differences.totals, differences.counts) * np.sign(differences.mean)
    losses = np.sort(-totals[totals < 0])
    return sign_flip_test(totals, losses.sum())(losses)


def sign_flip_test(totals: np.ndarray, most: float) -> Callable[[np.ndarray], float]:
    """The p-value as a function of the sizes of the losing totals, which sum to ``most`` or less.

    It is exact where the totals are multiples of one fraction or fit a fine grid, since rounding
    moves gains and losses alike. Beyond what that may cost, it is a saddlepoint approximation.
    """
    steps, counts = np.unique(np.abs(totals[totals != 0]), return_counts=True)
    n, spacing = int(counts.sum()), lattice_spacing(steps)
    finest = most * max(n - counts.max(), 1) / _MAX_ADDITIONS
    unit = spacing if spacing > finest else finest or steps[0]
    on_grid = steps[steps <= most * (1 + 1e-9)] / unit
    rounding, spread = counts[: len(on_grid)] @ np.square([on_grid - on_grid.round(), on_grid]).T
    if rounding > _MAX_ROUNDING**2 * spread:
        whole = float(counts @ steps)
        return lambda losses: min(
            2 * _saddlepoint(steps, counts, whole - 2 * losses.sum(), spacing), 1.0
        )
    limit = int(most / unit + n / 2 + 1) if most else 0  # each step may round up by a half
    tail = _convolved((steps / unit).round().clip(max=limit + 1).astype(int), counts, limit)
    return lambda losses: min(2 * tail[int((losses / unit).round().sum())], 1.0)


def verdicts(
    p_values: np.ndarray, family: np.ndarray, intervals: Mapping[str, np.ndarray], alpha: float
) -> dict[str, np.ndarray]:
    """``p_value``, Holm's ``p_adjusted`` and ``finding``. NaN joins no family."""
    adjusted = np.full(len(p_values), np.nan)
    for rows in _families(p_values, family):
        adjusted[rows] = np.maximum.accumulate(p_values[rows] * np.arange(len(rows), 0, -1))
    finding = (adjusted < alpha) & excludes_zero(intervals)
    return {"p_value": p_values, "p_adjusted": adjusted.clip(max=1), "finding": finding}


def excludes_zero(intervals: Mapping[str, np.ndarray]) -> np.ndarray:
    """Where the interval supports a finding. A t interval never does: a few runaways fool it."""
    one_sided = (intervals["conf_low"] > 0) | (intervals["conf_high"] < 0)
    return one_sided & (intervals["method"] != "t")


def holm_levels(p_values: np.ndarray, family: np.ndarray, alpha: float) -> np.ndarray:
    """What each p-value must be below to pass Holm's correction, while the others stay."""
    levels = np.full(len(p_values), np.nan)
    for rows in _families(p_values, family):
        n, place = len(rows), np.arange(len(rows))
        n_rejected = np.append(p_values[rows] * (n - place) >= alpha, True).argmax()
        # When one row leaves its place, those after it move up and face a stricter level.
        stops = np.append(np.flatnonzero(p_values[rows] * (n - place + 1) >= alpha), n)
        passed = np.minimum(stops[np.searchsorted(stops, place, "right")] - 1, n_rejected)
        levels[rows] = alpha / (n - passed)
    return levels


def _families(p_values: np.ndarray, family: np.ndarray) -> list[np.ndarray]:
    """The rows of each family, from the smallest p-value up."""
    order = np.lexsort((p_values, family))
    order = order[~np.isnan(p_values[order])]
    return np.split(order, np.flatnonzero(family[order][1:] != family[order][:-1]) + 1)


def significance_level(confidence_level: float) -> float:
    """What a corrected p-value must be below to count as a finding."""
    return round(1 - confidence_level, 12)


def lattice_spacing(steps: np.ndarray) -> float:
    """The largest number that all these positive steps are multiples of; 0 if none is found."""
    unit, denominator = float(steps.min()), 1
    for step in steps.tolist():
        denominator = math.lcm(denominator, _denominator(step / unit))
        if not 0 < denominator <= _MAX_DENOMINATOR:
            return 0.0
    return unit / denominator


def saddlepoint_tail(root: float, score: float) -> float:
    """Barndorff-Nielsen's upper tail, from the signed likelihood root and the scaled tilt."""
    adjusted = root + math.log(score / root) / root if root > 1e-3 else root
    return math.erfc(adjusted / math.sqrt(2)) / 2


@lru_cache(maxsize=4096)
def _denominator(ratio: float) -> int:
    fraction = Fraction(ratio).limit_denominator(2000)
    return fraction.denominator if abs(fraction - ratio) < 1e-10 * ratio else 0


def _convolved(steps: np.ndarray, counts: np.ndarray, limit: int) -> np.ndarray:
    """The chance that a random subset of whole steps sums to at most 0, 1, … ``limit``."""
    first = int(counts.argmax())  # the commonest step is binomial; the rest join one at a time
    taken = np.arange(counts[first] + 1)
    taken = taken[taken * steps[first] <= limit]
    log_ways = log_choose(int(counts[first]), 0, len(taken) - 1) / math.log(2)
    halvings, reach = int(log_ways.max()), int(taken[-1] * steps[first])
    ways: np.ndarray = np.bincount(taken * steps[first], np.exp2(log_ways - halvings), limit + 1)
    spare = np.zeros_like(ways)
    rest = np.repeat(np.delete(steps, first), np.delete(counts, first))
    for done, step in enumerate(rest[rest <= limit].tolist(), 1):
        reach = min(reach + step, limit)
        spare[:step] = ways[:step]
        np.add(ways[step : reach + 1], ways[: reach + 1 - step], out=spare[step : reach + 1])
        ways, spare = spare, ways
        if done % 512 == 0:  # keep the counts within a float's range
            exponent = math.frexp(ways.max())[1]
            ways, halvings = np.ldexp(ways, -exponent), halvings + exponent
    return np.ldexp(ways.cumsum(), halvings - int(counts.sum()))


def _saddlepoint(steps: np.ndarray, counts: np.ndarray, total: float, spacing: float) -> float:
    """The chance that the steps, with random signs, sum to ``total`` or more."""
    total -= spacing  # the sums lie two spacings apart, and this is the continuity correction
    tilt = 0.0
    for _ in range(200):  # the slope is concave, so Newton's steps rise to the root
        lean = np.tanh(tilt * steps)
        variance = float((counts * steps**2 * (1 - lean**2)).sum())
        short = total - float((counts * steps * lean).sum())
        if short <= 1e-12 * abs(total) or variance <= 0:
            break
        tilt += short / variance
    cumulant = float((counts * (np.logaddexp(tilt * steps, -tilt * steps) - math.log(2))).sum())
    root = math.sqrt(max(2 * (tilt * total - cumulant), 0))
    scaled_tilt = math.sinh(tilt * spacing) / spacing if spacing else tilt
    floor = 0.5 ** int(counts.sum())
    return (
        max(saddlepoint_tail(root, scaled_tilt * math.sqrt(variance)), floor) if variance else floor
    )
