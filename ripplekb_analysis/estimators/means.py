"""Each system's mean scores, with intervals."""

import numpy as np
import pandas as pd

from ..options import Interval
from .blocks import split_scores, with_provenance
from .columns import Bounds, Names
from .intervals import interval_columns


def estimate(
    scores: pd.DataFrame,
    *,
    metrics: Names = None,
    by: Names = None,
    method: str = Interval.method,
    confidence_level: float = Interval.confidence_level,
    n_resamples: int = Interval.n_resamples,
    seed: int = Interval.seed,
    bounds: Bounds = None,
) -> pd.DataFrame:
    """Estimate each system's mean scores, with intervals that treat the source as the unit.

    Repeats are averaged within an item, then items are averaged wherever the metric is defined.
    Parsers and budgets are never pooled. Neither row order nor other systems change an interval.

    Parameters
    ----------
    scores : DataFrame
        What ``score`` returns, or any frame with ``system``, ``item_id`` and the metrics.
        ``source_id`` and ``repeat`` are used if present.
    metrics : str or list of str, optional
        Columns to average; by default ``recall`` and ``complete``.
    by : str or list of str, optional
        Columns to group by, such as ``"partition"``. Missing values form a group of their own.
    method : {"bounded", "percentile", "wilson"}
        ``"bounded"`` is a Bayesian bootstrap with one pseudo-source at the metric's bounds, which
        keeps its coverage near 0 and 1. ``"percentile"`` is the ordinary bootstrap. ``"wilson"``
        applies to independent 0/1 values; other rows get ``"bounded"`` and say so.
    confidence_level : float
    n_resamples, seed : int
        Unused on independent 0/1 values, where every method is computed exactly.
    bounds : dict, optional
        ``(low, high)`` for each metric that does not run from 0 to 1. With an infinite bound,
        as token counts have, the interval is Student's, clustered by source (``method`` ``t``).

    Returns
    -------
    DataFrame
        ``system``, the ``by`` columns, ``metric``, ``estimate``, ``conf_low``, ``conf_high``,
        ``n_items``, ``method`` and ``confidence_level``. Then, as far as the input tells:
        ``n_readable``, ``n_missing`` (absent lines that score zero), ``n_skipped`` (those that a
        partial run lacks), ``item_set`` (equal for systems that cover the same items), ``parser``,
        ``budget``, ``k``, ``post_hoc``, ``scripted`` and ``grouped_by``, the ``by`` names.

    Examples
    --------
    >>> scores = pd.DataFrame({"system": "a", "item_id": range(150), "complete": 0})
    >>> estimate(scores).iloc[:, :7].round(3)
      system    metric  estimate  conf_low  conf_high  n_items   method
    0      a  complete       0.0       0.0       0.02      150  bounded
    """
    options = Interval(method, confidence_level, n_resamples, seed)
    blocks = split_scores(scores, metrics, by, bounds)
    samples = [
        blocks.sample(at, metric) for at in range(len(blocks.spans)) for metric in blocks.values
    ]
    block = np.repeat(np.arange(len(blocks.spans)), len(blocks.values))
    results = {
        "metric": np.tile(list(blocks.values), len(blocks.spans)),
        **interval_columns(samples, options),
        "confidence_level": np.full(len(samples), confidence_level),
    }
    results |= {name: counts[block] for name, counts in blocks.counts.items()}
    results["item_set"] = np.array(blocks.item_sets(), str)[block]
    return with_provenance(blocks, block, results)
