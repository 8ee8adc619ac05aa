"""How deep must a reviewer read who has no answer key?"""

from collections.abc import Iterable
from math import ceil
from typing import Unpack

import numpy as np
import pandas as pd

from ..options import Options, as_fraction, check_between, for_score
from ..scoring import score
from ..study import Study
from .answer_values import estimate_values, prefix_of
from .partition_roles import for_calibration
from .requirements import require, require_column

_ANALYSIS = "Calibrating a cutoff"
_COSTS = ["sentences_read", "stale_per_100"]


def check(study: Study) -> None:
    need = "a development, selection or validation partition"
    require(study, lambda one: for_calibration(one.partitions), _ANALYSIS, need)
    require_column(study, _ANALYSIS, "completion_depth")


def calibrate_cutoff(
    study: Study,
    target: float = 0.9,
    calibrate_on: str | Iterable[str] | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """A fixed cutoff per system that completes a ``target`` share of new items.

    With n calibration items, s of them in the largest source, ``k`` is the
    ceil((n + s) × target)-th smallest completion depth of first repeats (split conformal
    prediction). Items of new sources then reach the target on average over calibration sets.
    ``calibrate_on`` names the partitions that set ``k``: by default those called development,
    selection, dev or validation. The other sources test it.

    Returns
    -------
    DataFrame
        A row per system. ``k`` is infinite if no depth reaches the target, or if ``n_calibration``
        items in ``n_sources`` are too few to tell. On the ``n_items`` held out: ``complete`` with
        its interval, the mean ``sentences_read`` and ``stale_per_100``, the affected statements
        left unread per 100 edits. These are NaN where ``k`` is infinite.
    """
    check_between("target", target, 0, 1)
    if calibrate_on is None:
        check(study)
        calibrate_on = for_calibration(study.partitions)
    require_column(study, _ANALYSIS, "completion_depth")
    named = study.whole.select(partitions=calibrate_on).partitions
    need = f"items of {' and '.join(named)}"
    require(study, lambda one: {*named} <= {*one.partitions}, _ANALYSIS, need)
    scores = score(study, **for_score(options))
    calibrating = scores["partition"].isin(named)
    seen = scores["source_id"].isin(scores.loc[calibrating, "source_id"].unique())

    first = scores[calibrating].sort_values("repeat").drop_duplicates(["system", "item_id"])
    systems = scores.groupby("system")[["post_hoc", "scripted"]].first()
    rows = {name: _calibrated(items, target) for name, items in first.groupby("system")}
    result = pd.DataFrame(
        [rows.get(name, (np.inf, target, 0, 0)) for name in systems.index],
        systems.index,
        ["k", "target", "n_calibration", "n_sources"],
    )

    k = scores["system"].map(result["k"]).to_numpy(float)
    outcomes = _outcomes(study, options, scores, k)
    outcomes[np.isinf(k) | seen] = np.nan
    tested = estimate_values(scores, {"complete": outcomes["complete"]}, options)
    tested = tested.set_index("system").rename(columns={"estimate": "complete"})
    item_costs = outcomes[_COSTS].groupby([scores["system"], scores["item_id"]]).mean()
    return result.assign(
        n_items=scores["item_id"].mask(seen).groupby(scores["system"]).nunique(),
        **tested[["complete", "conf_low", "conf_high"]],
        **item_costs.groupby("system").mean(),
        **tested.filter(["method", "confidence_level", "parser", "n_missing", "n_skipped"]),
        **systems,
    ).reset_index()


def _calibrated(items: pd.DataFrame, target: float) -> tuple[float, float, int, int]:
    depths = np.sort(items["completion_depth"].astype(float).fillna(np.inf))
    sizes = items["source_id"].value_counts()
    place = ceil((len(depths) + int(sizes.max())) * as_fraction(target))
    return depths[place - 1] if place <= len(depths) else np.inf, target, len(depths), len(sizes)


def _outcomes(study: Study, options: Options, scores: pd.DataFrame, k: np.ndarray) -> pd.DataFrame:
    """What reading ``k`` entries gives for each answer; a scored table tells only completion."""
    costs = [np.full(len(k), np.nan)] * 2
    if study.table is None:
        prefix = prefix_of(study, options)
        costs = [np.minimum(k, prefix.n_listed), 100 * prefix.total(prefix.rank > prefix.spread(k))]
    complete = (scores["completion_depth"] <= k).astype(float)
    return pd.DataFrame({"complete": complete, **dict(zip(_COSTS, costs, strict=True))})
