"""Exact intervals for a count out of n, in NumPy: scipy would double a command's start-up."""

import math
from statistics import NormalDist

import numpy as np

from ..options import Interval, check_whole_number


def count_interval(
    count: int, n: int, *, method: str = "bounded", confidence_level: float = 0.95
) -> tuple[float, float]:
    """The interval that ``estimate`` gives for ``count`` successes in ``n`` independent items.

    ``bounded`` is the mid-p interval, ``percentile`` the quantiles of the bootstrap distribution,
    and ``wilson`` Wilson's score interval. None of them draws a random number.

    Examples
    --------
    >>> count_interval(0, 150, method="percentile")
    (0.0, 0.0)
    >>> [round(end, 4) for end in count_interval(0, 150)]
    [0.0, 0.0198]
    """
    Interval(method, confidence_level)
    check_whole_number("n", n, 1, 10**9)
    check_whole_number("count", count, 0, n)
    count, n, tail = int(count), int(n), (1 - confidence_level) / 2
    if method == "wilson":
        from statsmodels.stats.proportion import proportion_confint

        low, high = proportion_confint(count, n, alpha=2 * tail, method="wilson")
        return float(low) if count else 0.0, float(high) if count < n else 1.0
    if method == "percentile":
        return _lower_quantile(count, n, tail) / n, (n - _lower_quantile(n - count, n, tail)) / n
    return _mid_p_lower(count, n, tail), 1 - _mid_p_lower(n - count, n, tail)


def log_choose(n: int, first: int = 0, last: int | None = None) -> np.ndarray:
    """The logarithm of C(n, k) for k from ``first`` to ``last`` (n by default)."""
    k = np.arange(first, n if last is None else last)
    start = math.lgamma(n + 1) - math.lgamma(first + 1) - math.lgamma(n - first + 1)
    return np.concatenate(([0.0], np.log((n - k) / (k + 1)).cumsum())) + start


def _reach(n: int) -> int:
    """A distance from the mean beyond which a binomial has no mass that a float could show."""
    return 5 * math.isqrt(n) + 10


def _lower_quantile(count: int, n: int, tail: float) -> int:
    if count in (0, n):
        return count
    first, last = max(count - _reach(n), 0), min(count + _reach(n), n)
    k, rate = np.arange(first, last + 1), count / n
    mass = np.exp(log_choose(n, first, last) + k * math.log(rate) + (n - k) * math.log1p(-rate))
    return first + int(np.searchsorted(mass.cumsum(), tail))


def _mid_p_lower(count: int, n: int, tail: float) -> float:
    """The rate at which P(X > count) + P(X = count) / 2 equals ``tail``."""
    if count == 0:
        return 0.0
    if count == n:
        return (2 * tail) ** (1 / n)
    last = min(count + _reach(n), n)
    k, log_weight = np.arange(count, last + 1.0), log_choose(n, count, last)
    log_weight[0] -= math.log(2)
    # Newton's method from Wilson's end. The log of the tail is concave in the log of the rate, so
    # the steps cannot go astray.
    z = -NormalDist().inv_cdf(tail)
    rate = (count + z**2 / 2 - z * math.sqrt(count * (1 - count / n) + z**2 / 4)) / (n + z**2)
    for _ in range(100):
        log_terms = log_weight + k * math.log(rate / (1 - rate))
        terms = np.exp(log_terms - (peak := float(log_terms.max())))
        total = float(terms.sum())
        slope = (float(terms @ k) / total - n * rate) / (1 - rate)
        step = (peak + n * math.log1p(-rate) + math.log(total / tail)) / slope
        rate = min(rate * math.exp(-step), (1 + rate) / 2)
        if abs(step) < 1e-7 * (1 - rate):  # what error is left is about the square of this
            break
    return rate
