"""The difference between two separate sets of sources, such as two partitions."""

import math
from collections.abc import Sequence

import numpy as np

from ..options import Interval
from .binomial import log_choose
from .intervals import central
from .resampling import batch_size, draw_means
from .samples import Sample
from .significance import lattice_spacing, saddlepoint_tail

_MOST_SUBSETS = 2**18


def difference_intervals(pairs: Sequence[tuple[Sample, Sample]], options: Interval) -> np.ndarray:
    """The ends of the interval for each first mean minus its second, resampled independently."""
    ends = np.empty((len(pairs), 2))
    step = batch_size(options.n_resamples)
    for start in range(0, len(pairs), step):
        firsts, seconds = zip(*pairs[start : start + step], strict=True)
        ours = dict(draw_means(firsts, options))
        for row, theirs in draw_means(seconds, options, stream=1):
            # Shifting by one draw sets the two pseudo-sources at opposite bounds.
            ends[start + row] = central(ours[row] - np.roll(theirs, 1), options.confidence_level)
    return ends


def permutation_p(first: Sample, second: Sample) -> float:
    """The p-value of dealing the sources out anew: twice the smaller tail.

    On 0/1 data with one item per source this is Fisher's exact test.
    """
    if first.mean < second.mean:
        first, second = second, first
    totals, sizes, counts = (
        np.concatenate([getattr(sample, name) for sample in (first, second)])
        for name in ("totals", "sizes", "counts")
    )
    excess = totals - sizes * ((totals * counts).sum() / (sizes * counts).sum())
    scale = np.abs(totals).max()
    if first.mean == second.mean or np.abs(excess).max() <= 1e-12 * scale:
        return 1.0
    values, which = np.unique(((excess - excess[0]) / scale).round(12), return_inverse=True)
    chosen = np.bincount(which[: len(first.counts)], first.counts, len(values)).astype(int)
    return min(2 * _upper_tail(values, np.bincount(which, counts).astype(int), chosen), 1.0)


def least_p(first: Sample, second: Sample) -> float:
    """The smallest p-value that any scores on these numbers of sources can give."""
    n, size = first.n_sources + second.n_sources, first.n_sources
    return 2 * math.exp(-log_choose(n, size, size)[0])


def _upper_tail(values: np.ndarray, counts: np.ndarray, chosen: np.ndarray) -> float:
    """The chance that as many values, picked at random, sum to at least the chosen ones."""
    n, size = int(counts.sum()), int(chosen.sum())
    log_all = log_choose(n, size, size)[0]
    # Scores near a bound have few values besides the commonest, and that is where an
    # approximation would fail. Their subsets are listed, and the commonest fills each one up.
    commonest = int(counts.argmax())
    values = values - values[commonest]
    total = float((values * chosen).sum())
    rest = np.delete(counts, commonest)
    if len(rest) == 1 or np.log2(rest + 1).sum() <= math.log2(_MOST_SUBSETS):
        sizes, sums, log_ways = _subsets(np.delete(values, commonest), rest)
        fill = size - sizes
        hit = (sums >= total - 1e-11 * n) & (fill >= 0) & (fill <= counts[commonest])
        log_fills = log_choose(int(counts[commonest]))[fill[hit]]
        return float(np.exp(log_ways[hit] + log_fills - log_all).sum())

    lowest = int(np.flatnonzero(chosen)[0])
    if (chosen == counts)[lowest + 1 :].all():  # the chosen are the very highest
        return math.exp(log_choose(int(counts[lowest]))[chosen[lowest]] - log_all)
    spacing = lattice_spacing(np.diff(values))
    return max(_saddlepoint(values, counts, size, total, spacing), math.exp(-log_all))


def _subsets(values: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The size and sum of each distinct subset, and the log of the number of ways to pick it."""
    sizes, sums, log_ways = np.zeros(1, int), np.zeros(1), np.zeros(1)
    for value, count in zip(values.tolist(), counts.tolist(), strict=True):
        taken = np.arange(count + 1)
        sizes = np.add.outer(taken, sizes).ravel()
        sums = np.add.outer(taken * value, sums).ravel()
        log_ways = np.add.outer(log_choose(count), log_ways).ravel()
    return sizes, sums, log_ways


def _saddlepoint(
    values: np.ndarray, counts: np.ndarray, size: int, total: float, spacing: float
) -> float:
    """Skovgaard's approximation: a logistic fit of being chosen on the value."""
    n = int(counts.sum())
    design = np.stack([np.ones_like(values), values])
    target = np.array([size, total - spacing / 2])

    def loss(tilt: np.ndarray) -> float:
        return float((counts * np.logaddexp(0, tilt[0] + tilt[1] * values)).sum() - tilt @ target)

    tilt = np.array([math.log(size / (n - size)), 0.0])
    untilted = best = loss(tilt)
    for _ in range(100):
        chance = (1 + np.tanh((tilt[0] + tilt[1] * values) / 2)) / 2
        curvature = np.einsum("ik,jk,k->ij", design, design, counts * chance * (1 - chance))
        step = np.linalg.pinv(curvature) @ (target - (design * counts * chance).sum(axis=1))
        while (trial := loss(tilt + step)) > best + 1e-9:
            step /= 2
        tilt, gain, best = tilt + step, best - trial, trial
        if gain < 1e-11:
            break
    if tilt[1] <= 0:
        return 0.5
    scaled_tilt = 2 * math.sinh(min(tilt[1] * spacing / 2, 700)) / spacing if spacing else tilt[1]
    spread = math.sqrt(max(np.linalg.det(curvature), 1e-300) * n / (size * (n - size)))
    return saddlepoint_tail(math.sqrt(2 * max(untilted - best, 0)), scaled_tilt * spread)
