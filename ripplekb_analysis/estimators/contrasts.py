"""Paired differences between systems, with intervals and corrected tests."""

import numpy as np
import pandas as pd

from ..options import Interval
from .blocks import split_scores
from .columns import Bounds, Names
from .intervals import Choice, interval_columns
from .pairs import Pairs, pair_up
from .significance import holm_levels, sign_flip_p, significance_level, verdicts


def compare(
    scores: pd.DataFrame,
    *,
    metrics: Names = None,
    baseline: str | None = None,
    by: Names = None,
    method: str = Interval.method,
    confidence_level: float = Interval.confidence_level,
    n_resamples: int = Interval.n_resamples,
    seed: int = Interval.seed,
    bounds: Bounds = None,
) -> pd.DataFrame:
    """Compare systems on the items that they share.

    The test flips the sign of each source's difference, which on 0/1 data is the exact McNemar
    test. It draws no random numbers, so p-values have no floor and do not depend on the seed.
    Holm's correction runs over one metric's pairs within a group; pairs with a scripted system
    are corrected apart from the real ones. Intervals are not corrected.

    The test assumes that differences are symmetric when the systems are level. Rare unreadable
    replies or unequal repeats break that, so a ``finding`` needs the corrected test to reject
    *and* the interval to exclude zero. A metric with an infinite bound gives no finding.

    Parameters
    ----------
    scores, metrics, by, method, confidence_level, n_resamples, seed, bounds
        As for :func:`estimate`. A difference has no Wilson interval and gets the default.
    baseline : str, optional
        The system that all others are set against. Without it: every pair of real systems, then
        every pair of scripted ones.

    Returns
    -------
    DataFrame
        ``system``, ``baseline``, the ``by`` columns, ``metric``; ``estimate``, ``conf_low`` and
        ``conf_high`` of system − baseline; the items that the system ``wins``, ``ties`` and
        ``losses``; ``p_value``, ``p_adjusted``, ``finding``, ``could_reject`` (false if too few
        sources disagree for any outcome to pass the corrected test), ``n_items``, ``method`` and
        ``confidence_level``. Then, if the input has them, the settings and both systems'
        ``n_missing``, ``n_skipped`` and marks. A pair with no item in common has NaN and joins no
        family.

    Examples
    --------
    >>> scores = pd.DataFrame(
    ...     {"system": ["a", "b"] * 6, "item_id": np.arange(12) // 2, "complete": [1, 0] * 6}
    ... )
    >>> compare(scores)[["system", "baseline", "estimate", "wins", "p_value", "finding"]]
      system baseline  estimate  wins  p_value  finding
    0      a        b       1.0     6  0.03125     True
    """
    options = Interval(method, confidence_level, n_resamples, seed)
    return compare_pairs(pair_up(split_scores(scores, metrics, by, bounds), baseline), options)


def compare_pairs(pairs: Pairs, options: Interval, only: Choice | None = None) -> pd.DataFrame:
    """The rows of ``compare``. Those that ``only`` leaves out get no interval and no finding."""
    samples = []
    wins, losses, disagreeing = np.zeros((3, len(pairs.metric)), int)
    p_values = np.zeros(len(pairs.metric))
    for row, differences in enumerate(pairs):
        samples.append(sample := differences.sample())
        wins[row] = np.count_nonzero(differences.values > 0)
        losses[row] = np.count_nonzero(differences.values < 0)
        disagreeing[row] = sample.counts @ (sample.totals != 0)
        p_values[row] = sign_flip_p(sample)

    columns = interval_columns(samples, options, only)
    alpha = significance_level(options.confidence_level)
    tested = verdicts(p_values, pairs.family, columns, alpha)
    n_items, methods = columns.pop("n_items"), columns.pop("method")
    columns |= {"wins": wins, "ties": n_items - wins - losses, "losses": losses, **tested}
    columns["could_reject"] = 2 * 0.5**disagreeing < holm_levels(p_values, pairs.family, alpha)
    columns |= {"n_items": n_items, "method": methods}
    columns["confidence_level"] = np.full(len(samples), options.confidence_level)
    columns |= pairs.blocks.absent(pairs.system) | pairs.blocks.absent(pairs.baseline, "baseline_")
    return pairs.frame(columns)
