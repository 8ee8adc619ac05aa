"""Do recall and completion order any two systems oppositely?"""

from typing import Unpack

import pandas as pd

from ..estimators.columns import Names
from ..metrics import HEADLINE_METRICS
from ..options import Options
from ..study import Study
from .conclusions import by_metric, real_tests, reversal_of, turned
from .requirements import require_column

_RENAMED = {"estimate": "difference", "conf_low": "low", "conf_high": "high"}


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
    recall, complete = by_metric(real_tests(study, options, by))
    behind = recall["estimate"] < 0
    recall, complete = turned(recall, behind), turned(complete, behind)
    strength = reversal_of(recall, complete)

    names = recall.loc[:, :"metric"].drop(columns="metric")
    figures = [
        side[[*_RENAMED, "p_adjusted", "finding"]].rename(columns=_RENAMED).add_prefix(f"{metric}_")
        for metric, side in zip(HEADLINE_METRICS, (recall, complete), strict=True)
    ]
    firm = strength == "firm"
    verdict = pd.DataFrame({"firm": firm, "finding": firm})
    found = pd.concat([names, *figures, verdict, recall.loc[:, "n_items":]], axis=1)
    group = names.assign(pooled=0).groupby(
        [*names.columns[2:], "pooled"], sort=False, dropna=False, observed=True
    )
    order = (2 * group.ngroup() - firm)[strength != "none"].sort_values(kind="stable").index
    return found.loc[order].reset_index(drop=True)
