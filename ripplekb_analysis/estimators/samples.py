"""A sample reduced to its distinct sources, which is all that intervals and tests depend on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

_DIGITS = 13  # totals that agree to this many digits are one value: 0.8 − 0.6 and 0.6 − 0.4


@dataclass(frozen=True, eq=False)
class Sample:
    """``counts[i]`` sources have ``sizes[i]`` items whose values sum to ``totals[i]``.

    The arrays are sorted by size and total.
    """

    mean: float
    totals: np.ndarray
    sizes: np.ndarray
    counts: np.ndarray
    bounds: tuple[float, float]

    @cached_property
    def n_sources(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def n_items(self) -> int:
        return int(self.counts @ self.sizes)

    @property
    def unbounded(self) -> bool:
        return self.bounds[1] - self.bounds[0] == math.inf

    @property
    def identity(self) -> tuple[object, ...]:
        """Equal for samples with the same sources, whose intervals and tests are the same."""
        return self.totals.tobytes(), self.sizes.tobytes(), self.counts.tobytes(), self.bounds

    @cached_property
    def variance_of_mean(self) -> float:
        """The cluster-robust estimate; infinite with one source."""
        n, residuals = self.n_sources, self.totals - self.mean * self.sizes
        squares = float(self.counts @ residuals**2)
        return squares / self.n_items**2 * n / (n - 1) if n > 1 else math.inf

    @cached_property
    def successes(self) -> int | None:
        """The sources at the upper bound, if all are of one size and at either bound."""
        if len(self.totals) > 2 or self.sizes[0] != self.sizes[-1]:
            return None
        low, high = (self.totals == bound * self.sizes for bound in self.bounds)
        return int(self.counts[high].sum()) if (low | high).all() else None

    def negated(self) -> "Sample":
        """The sample of the opposite differences."""
        order = np.lexsort((-self.totals, self.sizes))
        return replace(self, mean=-self.mean, totals=-self.totals[order], counts=self.counts[order])


def run_starts(values: np.ndarray) -> np.ndarray:
    """Where each stretch of equal values starts."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts.nonzero()[0]


def summarise(
    values: np.ndarray, sources: np.ndarray | None, bounds: tuple[float, float]
) -> Sample:
    """Reduce per-item values, NaN where undefined; without ``sources`` each item is its own."""
    if not (defined := ~np.isnan(values)).all():
        values = values[defined]
        sources = None if sources is None else sources[defined]
    if not len(values):
        return Sample(math.nan, values, np.zeros(0, int), np.zeros(0, int), bounds)

    # Gains and losses are summed apart, each from the smallest up. Then row order changes no bit,
    # and opposite differences give exactly opposite sums.
    ordered = np.sort(values)
    lowest, highest = float(ordered[0]), float(ordered[-1])
    largest = max(-lowest, highest)
    decimals = min(_DIGITS - math.ceil(math.log10(largest or 1)), 300)
    total = ordered[ordered > 0].sum() + ordered[::-1][ordered[::-1] < 0].sum()
    mean = min(max(float(total) / len(values), lowest), highest)
    if abs(mean) < largest * 10.0**-_DIGITS:
        mean = 0.0  # gains and losses that cancel must not leave a sign behind
    if sources is None:
        starts = run_starts(ordered := ordered.round(decimals))
        counts = np.concatenate([starts[1:], [len(values)]]) - starts
        return Sample(mean, ordered[starts], np.ones_like(counts), counts, bounds)

    order = np.argsort(np.abs(values))
    values, sources, sizes = values[order], sources[order], np.bincount(sources)
    sums = np.bincount(sources, values.clip(min=0)) + np.bincount(sources, values.clip(max=0))
    totals, total_code = np.unique(sums[sizes > 0].round(decimals), return_inverse=True)
    kinds, counts = np.unique(sizes[sizes > 0] * len(totals) + total_code, return_counts=True)
    return Sample(mean, totals[kinds % len(totals)], kinds // len(totals), counts, bounds)
