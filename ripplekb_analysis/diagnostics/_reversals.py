"""Do recall and completion order any two systems oppositely?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..estimators.blocks import split_scores
from ..estimators.columns import Names, checked_by
from ..estimators.contrasts import compare_pairs
from ..estimators.pairs import pair_up
from ..metrics import HEADLINE_METRICS
from ..options import Interval, Options, for_estimate
from ..study import Study
from .conclusions import PAIR, by_metric, has_tests, real_scores, real_tests, turned
from .requirements import require_column

_FIGURES = {"estimate": "difference", "conf_low": "low", "conf_high": "high"}
_FIGURES |= {name: name for name in ("p_adjusted", "finding")}


def check(study: Study) -> None:
    require_column(study, "Looking for reversals", "recall")


def reversals(study: Study, *, by: Names = None, **options: Unpack[Options]) -> pd.DataFrame:
    """Find the pairs of real systems that recall and completion order oppositely.

    A reversal is firm when both differences are findings, and a hint otherwise. A tie on either
    metric is no reversal. ``by`` looks within each group, such as each ``"partition"``.

    Returns
    -------
    DataFrame
        A row per reversed pair, firm ones first within each group, possibly none. ``system`` has
        the higher recall and ``baseline`` the higher completion. For each metric there are
        ``<metric>_difference``, ``_low``, ``_high``, ``_p_adjusted`` and ``_finding``; then
        ``firm`` (also as ``finding``), ``n_items``, ``method``, the settings and the marks.
    """
    check(study)
    if by is None and has_tests(study, options):
        tests, by = real_tests(study, options), []
    else:
        scores = real_scores(study, options)
        by = checked_by(scores, by, HEADLINE_METRICS)
        pairs = pair_up(split_scores(scores, HEADLINE_METRICS, by))
        tests = compare_pairs(pairs, Interval(**for_estimate(options)), only=_reversed)
    rows = _reversed(tests["estimate"].to_numpy())
    group = tests.groupby(by, sort=False, dropna=False, observed=True).ngroup() if by else 0 * rows
    tests = tests[rows]
    recall, complete = by_metric(turned(tests, np.repeat(tests["estimate"].to_numpy()[::2] < 0, 2)))
    figures = {
        f"{metric}_{name}": side[column]
        for metric, side in zip(HEADLINE_METRICS, (recall, complete), strict=True)
        for column, name in _FIGURES.items()
    }
    firm = recall["finding"] & complete["finding"]
    figures |= {"firm": firm, "finding": firm}
    parts = [recall[[*PAIR, *by]], pd.DataFrame(figures), recall.loc[:, "n_items":]]
    order = np.lexsort((~firm, np.asarray(group)[rows][::2]))
    return pd.concat(parts, axis=1).take(order).reset_index(drop=True)


def _reversed(differences: np.ndarray) -> np.ndarray:
    """Both rows of each pair whose recall and completion differ in opposite directions."""
    return np.repeat(np.sign(differences[::2]) * np.sign(differences[1::2]) < 0, 2)
