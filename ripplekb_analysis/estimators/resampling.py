"""Bootstrap draws of a mean, with the source as the unit.

A sample's draws depend on that sample, the options and nothing else. So products are taken one
sample at a time: a matrix product rounds differently with the number of its columns.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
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
    sharing = defaultdict(list)
    for position, sample in enumerate(samples):
        # Many ties: one weight per distinct source costs the same at any number of items.
        # Otherwise one weight per source, drawn once for all samples of that length.
        if sample.n_sources > max(_FEW_SOURCES, _FEW_TIES * len(sample.counts)):
            sharing[tuple(sample.counts.tolist()), True].append(position)
        else:
            sharing[(sample.n_sources,), False].append(position)

    step = batch_size(n_resamples)
    for (counts, tied), positions in sharing.items():
        for start in range(0, len(positions), step):
            batch = positions[start : start + step]
            rng = np.random.Generator(np.random.SFC64([options.seed, stream]))
            pseudo_weight = rng.standard_exponential(n_resamples) * bounded
            n_rows = n_resamples if tied else (n_resamples + 1) // 2
            chunks = _weights(rng, np.array(counts), tied, bounded, n_rows)
            chosen = [samples[position] for position in batch]
            yield from zip(
                batch, _weighted_means(chosen, chunks, n_rows, pseudo_weight, tied), strict=True
            )


def _weights(
    rng: np.random.Generator, counts: np.ndarray, tied: bool, bounded: bool, n_rows: int
) -> Iterator[np.ndarray]:
    """Chunks of weights, with a column per source or per set of tied ones."""
    n = int(counts.sum())
    step = max(8 * _CHUNK // len(counts) if tied else _CHUNK // n, _FEWEST_ROWS)
    for start in range(0, n_rows, step):
        rows = min(step, n_rows - start)
        if tied:
            yield _tied_weights(rng, counts, bounded, rows).T
        elif bounded:
            yield rng.standard_exponential((rows, n))
        else:
            picks = rng.integers(n, size=(rows, n)) + n * np.arange(rows)[:, None]
            yield np.bincount(picks.ravel(), minlength=rows * n).reshape(rows, n).astype(float)


def _tied_weights(
    rng: np.random.Generator, shapes: np.ndarray, bounded: bool, size: int
) -> np.ndarray:
    """A row of draws for the summed weight of each number of tied sources: gamma or Poisson.

    For many sources both are close to Wilson and Hilferty's cube of a normal, which is cheaper.
    Each normal serves twice, with both signs.
    """
    draws = np.empty((len(shapes), size))
    for shape, row in zip(shapes.tolist(), draws, strict=True):
        if shape < _LARGE_SHAPE:
            row[:] = rng.standard_gamma(shape, size) if bounded else rng.poisson(shape, size)
            continue
        drawn, mirrored = row[: (size + 1) // 2], row[(size + 1) // 2 :]
        np.negative(rng.standard_normal(out=drawn)[: len(mirrored)], out=mirrored)
        root = row * (shape ** (-1 / 6) / 3)
        root += shape ** (1 / 3) * (1 - 1 / (9 * shape))
        np.multiply(root * root, root, out=row)
    return draws


def _weighted_means(
    samples: list[Sample],
    chunks: Iterator[np.ndarray],
    n_rows: int,
    pseudo_weight: np.ndarray,
    tied: bool,
) -> Iterator[np.ndarray]:
    def readings(sample: Sample, values: np.ndarray) -> list[np.ndarray]:
        # The pseudo-source has size 1 here: as large as the average item's source. The average
        # source would be too small to stand in for a large one that the sample happens to lack.
        relative = values / (int(sample.counts @ sample.sizes**2) / sample.n_items)
        if tied:
            return [relative]
        # A row of weights serves twice: the sources are sorted, so reversing them is antithetic.
        vector = np.repeat(relative, sample.counts)
        return [vector, vector[::-1].copy()]

    totals = [readings(sample, sample.totals) for sample in samples]
    sizes = [readings(sample, sample.sizes) for sample in samples]
    # Samples over the same sources share their denominator.
    vectors = {vector.tobytes(): vector for vector in chain(*totals, *sizes)}
    sums = {name: np.empty(n_rows) for name in vectors}
    start = 0
    for weights in chunks:
        rows = slice(start, start := start + len(weights))
        for name, vector in vectors.items():
            np.dot(weights, vector, out=sums[name][rows])

    def weighted(vectors: list[np.ndarray]) -> np.ndarray:
        return np.concatenate([sums[vector.tobytes()] for vector in vectors])[: len(pseudo_weight)]

    for sample, total, size in zip(samples, totals, sizes, strict=True):
        pseudo_total = pseudo_weight * sample.bounds[0]
        pseudo_total[1::2] = pseudo_weight[1::2] * sample.bounds[1]
        yield (weighted(total) + pseudo_total) / (weighted(size) + pseudo_weight)
