"""On how few items does each conclusion rest?"""

from bisect import bisect_left
from typing import Unpack

import numpy as np
import pandas as pd

from ..estimators.blocks import split_scores
from ..estimators.intervals import interval_columns
from ..estimators.pairs import Differences, pair_up
from ..estimators.samples import Sample, summarise
from ..estimators.significance import excludes_zero, holm_levels, sign_flip_test, significance_level
from ..io.progress import with_progress
from ..options import Interval, Options, for_estimate
from ..study import Study
from .conclusions import PAIR, PROVENANCE, by_metric, real_scores, real_tests, reversal_of, turned
from .requirements import require_real_pair

_COUNTS = ["items_to_overturn", "items_to_level", "sources_to_overturn", "sources_to_level"]


def check(study: Study) -> None:
    require_real_pair(study, "Fragility")


def fragility(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Count the sources, and their items, that would have to change to overturn each finding.

    A source changes when the two systems trade their scores on all its items, as an error in the
    key could make them do. The sources where the leader is furthest ahead change first, and the
    other tests of the family keep their p-values.

    Returns
    -------
    DataFrame
        A row per finding about real systems, the most fragile first, possibly none. ``claim`` is
        ``"difference"``, with ``system`` the leader, or ``"reversal"`` for a firm one, which falls
        with the weaker of its two differences. ``sources_to_overturn`` of the ``n_sources`` end
        the finding; they hold ``items_to_overturn``, which are this ``share`` of ``n_items``.
        ``sources_to_level`` and ``items_to_level`` remove the lead itself.
    """
    check(study)
    interval = Interval(**for_estimate(options))
    pairs = pair_up(split_scores(real_scores(study, options)))
    tests = real_tests(study, options)  # a row for each of the pairs
    alpha = significance_level(interval.confidence_level)
    levels = holm_levels(tests["p_value"].to_numpy(), pairs.family, alpha)
    rows = np.flatnonzero(tests["finding"]).tolist()
    leads = [
        _Lead(pairs.differences(row), levels[row]) for row in with_progress(rows, "Overturning")
    ]
    # The interval may give way before the test does.
    unsettled = leads
    while unsettled := [lead for lead in unsettled if lead.to_overturn > 1]:
        samples = [lead.traded(lead.to_overturn - 1) for lead in unsettled]
        holds = excludes_zero(interval_columns(samples, interval))
        unsettled = [lead for lead, held in zip(unsettled, holds, strict=True) if not held]
        for lead in unsettled:
            lead.to_overturn -= 1
    counts = np.zeros((len(tests), len(_COUNTS) + 1), int)
    for row, lead in zip(rows, leads, strict=True):
        sources = lead.to_overturn, lead.to_level
        counts[row] = *(lead.sizes[:count].sum() for count in sources), *sources, len(lead.sizes)
    tests[[*_COUNTS, "n_sources"]] = counts

    recall, complete = by_metric(tests)
    firm = turned(recall, recall["estimate"] < 0).assign(
        claim="reversal",
        metric="both",
        estimate=np.nan,
        p_adjusted=np.maximum(recall["p_adjusted"], complete["p_adjusted"]),
        finding=reversal_of(recall, complete) == "firm",
        **{name: np.minimum(recall[name], complete[name]) for name in _COUNTS},
    )
    differences = turned(tests, tests["estimate"] < 0).assign(claim="difference")
    frame = pd.concat([differences, firm], ignore_index=True).query("finding")
    frame = frame.assign(share=frame["items_to_overturn"] / frame["n_items"])
    columns = ["claim", "metric", *PAIR, "estimate", "p_adjusted", "finding", *_COUNTS, "share"]
    frame = frame.filter([*columns, "n_items", "n_sources", *PROVENANCE])
    return frame.sort_values(_COUNTS, kind="stable", ignore_index=True)


class _Lead:
    """A finding's sources, largest lead first, and how many must trade for its test to fail."""

    def __init__(self, differences: Differences, level: float) -> None:
        sample = differences.sample()
        totals = np.repeat(sample.totals, sample.counts) * np.sign(sample.mean)
        order = np.argsort(-totals, kind="stable")
        self.totals, self.sizes = totals[order], np.repeat(sample.sizes, sample.counts)[order]
        self.bounds, half = sample.bounds, np.abs(totals).sum() / 2
        self.to_level = int(np.argmax(2 * self.totals.cumsum() >= totals.sum() - 1e-9)) + 1
        p_value, losses = sign_flip_test(totals, half), -totals[totals < 0]

        def fails(count: int) -> bool:
            return p_value(np.append(losses, self.totals[:count])) >= level

        self.to_overturn = bisect_left(range(self.to_level), True, 1, key=fails)

    def traded(self, count: int) -> Sample:
        """The differences after this many sources have traded."""
        totals = np.append(-self.totals[:count], self.totals[count:])
        sources = np.repeat(np.arange(len(totals)), self.sizes)
        return summarise((totals / self.sizes)[sources], sources, self.bounds)
