"""Does a system's score differ between partitions?"""

from functools import cache, partial
from itertools import combinations
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..estimators.blocks import Blocks, split_scores, with_provenance
from ..estimators.groups import grouped
from ..estimators.samples import Sample, summarise
from ..estimators.significance import holm_levels, significance_level, verdicts
from ..estimators.unpaired import difference_intervals, least_p, permutation_p
from ..io.progress import with_progress
from ..options import Interval, Options, for_estimate, for_score
from ..scoring import score
from ..study import Study
from .partition_roles import held_out
from .requirements import require

REST = "the rest"
_MOST_PAIRED = 6  # partitions


def check(study: Study) -> None:
    def ran_on_two(one: Study) -> bool:
        return any(len(names) > 1 for names in one.scored_partitions.values())

    require(study, ran_on_two, "Comparing partitions", "a system that ran on two or more")


def partition_differences(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Test whether each system scores differently in one partition than in another.

    The test deals the sources of the two sides out anew, which on 0/1 data is Fisher's exact test.
    The held-out partition against the rest is the ``planned`` contrast. The other rows are each
    pair of partitions or, with more than six, each against the rest. Holm's correction runs over
    one metric's rows, with the planned ones apart and scripted systems apart.

    Returns
    -------
    DataFrame
        A row per system, contrast and metric: ``estimate``, ``conf_low`` and ``conf_high`` of
        ``partition`` − ``other``, ``p_value``, ``p_adjusted``, ``finding`` (as in ``compare``; also
        as ``differs``), ``planned``, ``could_reject`` (false if no scores on so few sources would
        pass the corrected test), ``n_items``, ``n_other``, ``method``, settings and marks.
    """
    check(study)
    interval = Interval(**for_estimate(options))
    blocks = split_scores(score(study, **for_score(options)), by="partition")
    pooled = cache(partial(_pooled, blocks))
    rows: list[tuple[Any, ...]] = [
        (block, name, planned, metric, first, second)
        for block, others, name, planned in _contrasts(blocks, held_out(study.partitions))
        for metric in blocks.values
        if (first := pooled((block,), metric)).n_items
        and (second := pooled(tuple(others), metric)).n_items
    ]
    block, names, planned, metrics, firsts, seconds = ([row[at] for row in rows] for at in range(6))
    pairs = list(zip(firsts, seconds, strict=True))

    gaps = np.array([first.mean - second.mean for first, second in pairs])
    # Among many systems, many pairs of samples are alike. Each is worked out once.
    kind = pd.factorize(pd.Series([(one.identity, other.identity) for one, other in pairs]))[0]
    distinct = [pairs[at] for at in np.unique(kind, return_index=True)[1]]
    low, high = difference_intervals(distinct, interval)[kind].T
    ends = {"conf_low": np.minimum(low, gaps), "conf_high": np.maximum(high, gaps)}
    method = np.full(len(rows), Interval.method if interval.method == "wilson" else interval.method)
    p_values = np.array([permutation_p(*pair) for pair in with_progress(distinct, "Testing")])[kind]
    family = 4 * pd.factorize(np.array(metrics))[0] + 2 * blocks.keys["scripted"][block] + planned
    alpha = significance_level(interval.confidence_level)
    tested = verdicts(p_values, family, ends | {"method": method}, alpha)
    results = {"other": names, "metric": metrics, "estimate": gaps, **ends, **tested}
    results |= {
        "differs": tested["finding"],
        "planned": planned,
        "could_reject": [least_p(*pair) for pair in pairs] < holm_levels(p_values, family, alpha),
        "n_items": [sample.n_items for sample in firsts],
        "n_other": [sample.n_items for sample in seconds],
        "method": method,
        "confidence_level": interval.confidence_level,
    }
    return grouped(with_provenance(blocks, block, results), ["partition", "other"])


def _contrasts(blocks: Blocks, held: str | None) -> list[tuple[int, list[int], str, bool]]:
    """A block, the blocks that it is set against, their name, and whether that was planned."""
    names, contrasts = list(blocks.keys["partition"]), []
    for own in pd.DataFrame(blocks.keys).groupby("system", sort=False).indices.values():
        if len(own) <= _MOST_PAIRED:
            for one, other in combinations(own, 2):
                planned = len(own) == 2 and held in (names[one], names[other])
                contrasts.append((one, [other], names[other], planned))
        for one in own if len(own) > 2 else ():
            if names[one] == held or len(own) > _MOST_PAIRED:
                contrasts.append((one, [*own[own != one]], REST, names[one] == held))
    return contrasts


def _pooled(blocks: Blocks, chosen: tuple[int, ...], metric: str) -> Sample:
    rows = np.r_[*(blocks.spans[block] for block in chosen)]
    return summarise(blocks.values[metric][rows], blocks.sources(rows), blocks.bounds[metric])
