"""Bootstrap draws of a mean, with the source as the unit.

A sample's draws depend on that sample, the options and nothing else. So products are taken one
sample at a time: a matrix product rounds differently with the number of its columns.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain

import numpy as np

from ..options import Interval
from .samples import Sample

_CHUNK = 2**16  # weights held at once; they stay in the processor's cache
_FEWEST_ROWS = 16  # with fewer, reading the samples costs more than the products
_BATCH = 2**22  # draws held at once
_FEW_SOURCES = 256
_FEW_TIES = 32
_LARGE_SHAPE = 64

_Sums = tuple[np.ndarray, np.ndarray]  # per draw: the weighted totals, and the weighted sizes


def batch_size(n_resamples: int) -> int:
    """How many samples' draws may be held at once."""
    return max(_BATCH // n_resamples, 1)


def draw_means(
    samples: Sequence[Sample], options: Interval, stream: int = 0
) -> Iterator[tuple[int, np.ndarray]]:
    """Yield the position and the resampled means of each sample, in no fixed order.

    ``percentile`` draws sources with replacement. Otherwise they get Dirichlet weights, as does a
    pseudo-source that is at the lower bound in the even draws and the upper bound in the odd ones.
    Different ``stream`` numbers give independent draws.
    """
    bounded, n_resamples = options.method != "percentile", options.n_resamples
    seeds, step = [options.seed, stream], batch_size(n_resamples)

    def start() -> tuple[np.random.Generator, np.ndarray]:
        rng = np.random.Generator(np.random.SFC64(seeds))
        return rng, rng.standard_exponential(n_resamples) * bounded

    def means(sample: Sample, sums: _Sums, pseudo_weight: np.ndarray) -> np.ndarray:
        pseudo_total = pseudo_weight * sample.bounds[0]
        pseudo_total[1::2] = pseudo_weight[1::2] * sample.bounds[1]
        return (sums[0] + pseudo_total) / (sums[1] + pseudo_weight)

    tied, by_length = list[int](), defaultdict[int, list[int]](list)
    for position, sample in enumerate(samples):
        many_ties = sample.n_sources > max(_FEW_SOURCES, _FEW_TIES * len(sample.counts))
        (tied if many_ties else by_length[sample.n_sources]).append(position)
    if tied:
        draws = lru_cache(step)(partial(_tied_draws, seeds, bounded, n_resamples))
        _, pseudo_weight = start()
        for at in tied:
            yield at, means(samples[at], _tied_sums(samples[at], draws), pseudo_weight)
    for n_sources, positions in by_length.items():
        for first in range(0, len(positions), step):
            rng, pseudo_weight = start()
            batch = positions[first : first + step]
            weights = _weights(rng, n_sources, bounded, (n_resamples + 1) // 2)
            all_sums = _source_sums([samples[at] for at in batch], weights, n_resamples)
            for at, sums in zip(batch, all_sums, strict=True):
                yield at, means(samples[at], sums, pseudo_weight)


def _relative(sample: Sample) -> np.ndarray:
    """Totals and sizes, scaled so that the pseudo-source is as large as the average item's source.

    The average source would be too small to stand in for a large one that the sample lacks.
    """
    typical = int(sample.counts @ sample.sizes**2) / sample.n_items
    return np.array([sample.totals, sample.sizes]) / typical


def _weights(rng: np.random.Generator, n: int, bounded: bool, n_rows: int) -> Iterator[np.ndarray]:
    """Chunks of weights, with a column per source."""
    step = max(_CHUNK // n, _FEWEST_ROWS)
    for start in range(0, n_rows, step):
        rows = min(step, n_rows - start)
        if bounded:
            yield rng.standard_exponential((rows, n))
        else:
            picks = rng.integers(n, size=(rows, n)) + n * np.arange(rows)[:, None]
            yield np.bincount(picks.ravel(), minlength=rows * n).reshape(rows, n).astype(float)


def _source_sums(
    samples: list[Sample], chunks: Iterator[np.ndarray], n_resamples: int
) -> Iterator[_Sums]:
    """A weight per source, drawn once for all samples of one length."""
    # A row of weights serves twice: the sources are sorted, so reversing them is antithetic.
    forwards = (np.repeat(_relative(sample), sample.counts, axis=1) for sample in samples)
    readings = [[one.tobytes() for row in rows for one in (row, row[::-1])] for rows in forwards]
    # Samples over the same sources share their denominator.
    vectors = {reading: np.frombuffer(reading) for reading in chain(*readings)}
    sums = {reading: np.empty((n_resamples + 1) // 2) for reading in vectors}
    start = 0
    for weights in chunks:
        rows = slice(start, start := start + len(weights))
        for reading, vector in vectors.items():
            np.dot(weights, vector, out=sums[reading][rows])
    for own in readings:
        totals, sizes = np.concatenate([sums[reading] for reading in own]).reshape(2, -1)
        yield totals[:n_resamples], sizes[:n_resamples]


def _tied_sums(sample: Sample, draws: Callable[[int, int], np.ndarray]) -> _Sums:
    """A weight per distinct source, which costs the same at any number of items.

    It is the gamma or Poisson sum of the tied sources' weights. For many sources both are close
    to Wilson and Hilferty's cube of a normal, so all large shapes share their normals.
    """
    totals, sizes, used = np.zeros(1), np.zeros(1), Counter[int]()
    for shape, total, size in zip(sample.counts.tolist(), *_relative(sample), strict=True):
        used[kind := min(shape, _LARGE_SHAPE)] += 1
        weight = draws(kind, used[kind])
        if kind == _LARGE_SHAPE:
            root = weight * (shape ** (-1 / 6) / 3) + shape ** (1 / 3) * (1 - 1 / (9 * shape))
            weight = root * root * root
        totals, sizes = totals + weight * total, sizes + weight * size
    return totals, sizes


def _tied_draws(seeds: list[int], bounded: bool, size: int, shape: int, turn: int) -> np.ndarray:
    """Draws for a shape, independent from turn to turn. Each normal serves with both signs."""
    rng = np.random.Generator(np.random.SFC64([*seeds, shape, turn]))
    if shape < _LARGE_SHAPE:
        return rng.standard_gamma(shape, size) if bounded else rng.poisson(shape, size) * 1.0
    half = rng.standard_normal((size + 1) // 2)
    return np.concatenate([half, -half])[:size]
