"""Intervals for the means of samples: exact where that is possible, resampled elsewhere."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ..io.progress import with_progress
from ..options import Interval
from .binomial import count_interval
from .resampling import draw_means
from .samples import Sample

Choice = Callable[[np.ndarray], np.ndarray]


def interval_columns(
    samples: Sequence[Sample], options: Interval, only: Choice | None = None
) -> dict[str, np.ndarray]:
    """``estimate``, ``conf_low``, ``conf_high``, ``n_items`` and ``method`` for each sample.

    ``only`` takes the means, and marks those that need an interval.
    """
    mean = np.array([sample.mean for sample in samples])
    wanted = ~np.isnan(mean) if only is None else only(mean)
    ends = np.full((len(samples), 2), np.nan)
    # Among many systems, many samples are alike. Each is worked out once.
    alike: dict[object, tuple[Sample, list[tuple[int, int]]]] = {}
    for row, sample in enumerate(samples):
        if wanted[row]:
            sample, sign = _oriented(sample)
            alike.setdefault(sample.identity, (sample, []))[1].append((row, sign))
    distinct = list(alike.values())
    for position, found in _ends([sample for sample, _ in distinct], options):
        sample, rows = distinct[position]
        low, high = (min(max(end, sample.bounds[0]), sample.bounds[1]) for end in found.tolist())
        for row, sign in rows:
            ends[row] = _restored(low, high, sign)

    return {
        "estimate": mean,
        "conf_low": np.minimum(ends[:, 0], mean) + 0.0,  # adding zero turns −0 into 0
        "conf_high": np.maximum(ends[:, 1], mean) + 0.0,
        "n_items": np.array([sample.n_items for sample in samples], int),
        "method": np.array([_method(sample, options.method) for sample in samples], str),
    }


def _ends(samples: list[Sample], options: Interval) -> Iterator[tuple[int, np.ndarray]]:
    """Yield the position and the interval of each sample, in no fixed order."""
    level, drawn = options.confidence_level, []
    for position, sample in enumerate(samples):
        if sample.unbounded:
            yield position, _student(sample, level)
        elif (count := sample.successes) is not None:
            method, (low, high) = _method(sample, options.method), sample.bounds
            shares = count_interval(count, sample.n_sources, method=method, confidence_level=level)
            yield position, low + (high - low) * np.array(shares)
        else:
            drawn.append(position)
    draws = draw_means([samples[position] for position in drawn], options)
    for at, means in with_progress(draws, "Resampling"):
        yield drawn[at], central(means, level)


def _student(sample: Sample, confidence_level: float) -> np.ndarray:
    from scipy.special import stdtrit

    critical = stdtrit(max(sample.n_sources - 1, 1), (1 + confidence_level) / 2)
    return sample.mean + np.array([-critical, critical]) * sample.variance_of_mean**0.5


def central(draws: np.ndarray, confidence_level: float) -> np.ndarray:
    """The quantiles that hold this share of the draws; sorting is quicker than np.quantile."""
    places = (1 + np.array([-confidence_level, confidence_level])) / 2 * (len(draws) - 1)
    return np.interp(places, np.arange(len(draws)), np.sort(draws))


def _method(sample: Sample, asked: str) -> str:
    """Wilson's interval needs independent 0/1 outcomes; other samples get the default."""
    if sample.unbounded:
        return "t"
    if asked != "wilson":
        return asked
    binary = sample.n_sources and sample.bounds == (0, 1) and sample.successes is not None
    return asked if binary else Interval.method


def _oriented(sample: Sample) -> tuple[Sample, int]:
    """The same one of a difference and its opposite, whichever is given, and the sign to undo.

    The sign is 0 for a sample that is its own opposite.
    """
    if sample.bounds[0] != -sample.bounds[1]:
        return sample, 1
    opposite = sample.negated()
    ours, theirs = ((s.totals.tolist(), s.counts.tolist()) for s in (sample, opposite))
    return (opposite, -1) if ours < theirs else (sample, int(ours != theirs))


def _restored(low: float, high: float, sign: int) -> tuple[float, float]:
    if sign == 0:
        return (low - high) / 2, (high - low) / 2
    return (low, high) if sign > 0 else (-high, -low)
