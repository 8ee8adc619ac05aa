"""The power of the paired test between a system and a rival that is planned for."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.special import bdtr, betaln, ndtri, xlog1py, xlogy
from statsmodels.stats.power import TTestPower

from .samples import Sample

_MAX_SOURCES = 10**9


@dataclass(frozen=True)
class PowerModel:
    """A system's sample, against a rival towards 0.5 whose scores have this correlation with it."""

    sample: Sample
    correlation: float = 0.0

    def rival(self, difference: float) -> float:
        """The rival's mean; NaN if that is no possible score."""
        mean = self.sample.mean + (difference if self.sample.mean < 0.5 else -difference)
        return min(max(mean, 0), 1) if -1e-12 <= mean <= 1 + 1e-12 else math.nan

    def power(self, difference: float, alpha: float, n_sources: int | None = None) -> float:
        """The chance of p < ``alpha``: McNemar's exact test on 0/1 sources, else a t test."""
        n = n_sources or self.sample.n_sources
        if n <= math.log2(2 / alpha):  # no fewer sources can reach alpha
            return 0.0
        if self.sample.successes is None:
            return _t_power(self._effect(difference), n, alpha)
        rate, rival = self.sample.mean, self.rival(difference)
        covariance = self.correlation * math.sqrt(rate * (1 - rate) * rival * (1 - rival))
        both = min(max(rate * rival + covariance, rate + rival - 1, 0), rate, rival)
        discordant = min(max(rate + rival - 2 * both, difference), 1)
        return _mcnemar_power(n, discordant, difference, alpha)

    def _effect(self, difference: float) -> float:
        """Either system has the same share of the variance that 0/1 scores of its mean have."""
        ours, theirs = (mean * (1 - mean) for mean in (self.sample.mean, self.rival(difference)))
        share = min(self.sample.variance_of_mean * self.sample.n_sources / ours, 1e6) if ours else 1
        variance = share * (ours + theirs - 2 * self.correlation * math.sqrt(ours * theirs))
        return difference / math.sqrt(max(variance, 1e-18))

    def detectable(self, target: float, alpha: float) -> float:
        """The smallest difference with this power; NaN if the study is too small for any."""
        n, widest = self.sample.n_sources, max(self.sample.mean, 1 - self.sample.mean)
        if self.sample.successes is None and n > math.log2(2 / alpha):
            return _least(self._effect, _effect_needed(n, alpha, target), widest)
        return _least(partial(self.power, alpha=alpha), target, widest)

    def items_needed(self, difference: float, target: float, alpha: float) -> float:
        """How many items give this power; infinite beyond a billion sources."""
        low, high = 1, 64
        if self.sample.successes is None:  # a t test needs a few more sources than a normal one
            quantiles = max(ndtri(target) - ndtri(alpha / 2), 0)
            low = max(int(min(quantiles / self._effect(difference), 1e5) ** 2) - 1, 1)
            high = low + 8
        while low <= _MAX_SOURCES and self.power(difference, alpha, high) < target:
            low, high = high, high * 4
        if low > _MAX_SOURCES:
            return math.inf
        while high - low > 1:
            middle = (low + high) // 2
            enough = self.power(difference, alpha, middle) >= target
            low, high = (low, middle) if enough else (middle, high)
        return math.ceil(round(high * self.sample.n_items / self.sample.n_sources, 6))


def _least(rising: Callable[[float], float], target: float, most: float) -> float:
    """Where a function reaches the target, from 0 to ``most``; NaN if it never does."""
    excess = cache(lambda value: rising(value) - target)
    if not excess(most) >= 0:
        return math.nan
    return 0.0 if excess(1e-9) >= 0 else brentq(excess, 1e-9, most, xtol=1e-7)


def _t_power(effect: float, n: int, alpha: float) -> float:
    power = TTestPower().power(min(effect, 1e3 / n**0.5), n, alpha / 2, alternative="larger")
    return 1.0 if np.isnan(power) else float(power)  # NaN where the chance of a miss underflows


@cache
def _effect_needed(n: int, alpha: float, target: float) -> float:
    """The same for every system with as many sources."""
    return _least(partial(_t_power, n=n, alpha=alpha), target, 1e3 / n**0.5)


def _mcnemar_power(n: int, discordant: float, difference: float, alpha: float) -> float:
    """Averaged over the likely numbers of disagreements; a wide range of them is thinned."""
    centre, spread = n * discordant, math.sqrt(n * discordant * (1 - discordant))
    first, last = max(int(centre - 5 * spread) - 3, 0), min(int(centre + 5 * spread) + 4, n)
    m = np.arange(first, last + 1, max(int(spread / 5), 1))
    most_losses = np.array([_most_losses(count, alpha) for count in m.tolist()])
    lean = difference / discordant
    tails = bdtr(most_losses.clip(0), m, [[(1 - lean) / 2], [(1 + lean) / 2]])
    given = tails.sum(axis=0) * (most_losses >= 0)
    # The binomial's mass but for a constant; stats.binom.pmf spends far longer on its checks.
    log_mass = xlogy(m, discordant) + xlog1py(n - m, -discordant) - betaln(m + 1, n - m + 1)
    mass = np.exp(log_mass)
    return min(float(given @ mass / mass.sum()), 1.0)


@cache
def _most_losses(disagreements: int, alpha: float) -> int:
    """The most losses at which the sign test still rejects; −1 if it never does."""
    return int(stats.binom.ppf(alpha / 2, disagreements, 0.5)) - 1
