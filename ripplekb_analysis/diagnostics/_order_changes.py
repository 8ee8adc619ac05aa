"""Does the order of systems change with the review budget?"""

from itertools import combinations, pairwise
from typing import Unpack

import pandas as pd

from ..estimators.columns import TOLERANCE
from ..options import Options
from ..study import Study
from ._budget_curve import budget_curve
from ._budget_curve import check as check

_COLUMNS = "metric system baseline budget_before budget_after gap_before gap_after n_items"


def order_changes(curve: pd.DataFrame | Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Where one real system's estimate overtakes another's as the budget grows.

    ``curve`` is what ``budget_curve`` returns, or a study to make it from. Only systems that cover
    the same items are ordered. These are crossings of point estimates; ``compare`` at the two
    budgets tells whether either lead is more than noise.

    Returns
    -------
    DataFrame
        ``metric``, ``system``, ``baseline``, the last budget at which the system trails
        (``budget_before``), the first at which it leads (``budget_after``), its
        ``gap_before`` and ``gap_after``, and ``n_items``.
    """
    if isinstance(curve, Study):
        curve = budget_curve(curve, **options)
    rows = []
    for (metric, _), group in curve[~curve["scripted"]].groupby(["metric", "item_set"], sort=False):
        wide = group.pivot(index="budget", columns="system", values="estimate")
        estimates = dict(zip(wide.columns, wide.to_numpy().T, strict=True))
        budgets, n_items = wide.index.tolist(), group["n_items"].max()
        for pair in combinations(estimates, 2):
            gaps = zip(budgets, (estimates[pair[0]] - estimates[pair[1]]).tolist(), strict=True)
            untied = [(budget, gap) for budget, gap in gaps if abs(gap) > TOLERANCE]
            for (low, before), (high, after) in pairwise(untied):
                if before * after < 0:
                    names = pair if after > 0 else pair[::-1]
                    rows.append((metric, *names, low, high, -abs(before), abs(after), n_items))
    changes = pd.DataFrame(rows, columns=_COLUMNS.split())
    return changes.sort_values(["metric", "budget_after", "system", "baseline"], ignore_index=True)
