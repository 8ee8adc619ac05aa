"""How much of the spread in scores comes from the sources, and how much from generation?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..errors import UnsupportedError
from ..estimators import estimate
from ..estimators.columns import headline_metrics
from ..estimators.samples import summarise
from ..options import Options, for_estimate, for_score
from ..scoring import score
from ..study import Study
from .requirements import require

_ANALYSIS = "Generation variance"


def check(study: Study) -> None:
    def has_repeats(one: Study) -> bool:
        if one.table is not None:
            return (one.table.groupby(["system", "item_id"])["repeat"].nunique() > 1).any()
        return any(run.answers["item"].duplicated().any() for run in one.runs.values())

    require(study, has_repeats, _ANALYSIS, "repeated runs")


def repeat_variance(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Split the variance of one answer's score into source and generation.

    Generation variance is the mean variance between the repeats of an item. Source variance is
    that of the item means, less what generation adds to them, and at least zero. Only items with
    two or more repeats count.

    Returns
    -------
    DataFrame
        A row per repeated system and metric: ``estimate`` (the mean), ``source_variance``,
        ``generation_variance`` and ``generation_share`` (NaN if nothing varies). Per system:
        ``always_complete``, the share of items complete in every repeat, with ``always_low`` and
        ``always_high``, and ``ever_complete``. Then ``n_items``, ``n_repeats`` (the mean per
        item), ``method``, the settings and the marks.
    """
    check(study)
    scores = score(study, **for_score(options))
    scores = scores[scores.duplicated(["system", "item_id"], keep=False)]
    if scores.empty:
        raise UnsupportedError(f"{_ANALYSIS} needs repeated runs at this depth and parser.")
    answers = scores.sort_values(["system", "item_id", "repeat"]).groupby(["system", "item_id"])
    items = answers[["source_id", "parser", "budget", "cutoff", "post_hoc", "scripted"]].first()
    items = items.assign(complete=answers["complete"].min())

    always = estimate(items.reset_index(), metrics="complete", **for_estimate(options))
    always = always.set_index("system")
    per_system = always[["estimate", "conf_low", "conf_high"]].set_axis(
        ["always_complete", "always_low", "always_high"], axis=1
    )
    per_system = per_system.assign(
        ever_complete=answers["complete"].max().groupby("system").mean(),
        n_items=always["n_items"],
        n_repeats=answers.size().groupby("system").mean(),
    ).join(always.loc[:, "method":].drop(columns="item_set"))

    moments = {
        metric: answers[metric].agg(["mean", "var", "count"]).join(items["source_id"])
        for metric in headline_metrics(scores)
    }
    rows = [
        {"system": system, "metric": metric, **_components(moments[metric].loc[system])}
        for system in per_system.index
        for metric in moments
    ]
    return pd.DataFrame(rows).join(per_system, on="system")


def _components(items: pd.DataFrame) -> dict[str, float]:
    """Moment estimates from each item's mean, variance, count of repeats and source."""
    mean, generation, source = items["mean"].mean(), items["var"].mean(), np.nan
    sample = summarise(items["mean"].to_numpy(), pd.factorize(items["source_id"])[0], (0, 1))
    if sample.n_sources > 1:
        # Deviations from the sample's own mean are too small by the variance of that mean.
        between = items["mean"].var(ddof=0) + sample.variance_of_mean
        source = max(round(between - (items["var"] / items["count"]).mean(), 15), 0.0)
    return {
        "estimate": mean,
        "source_variance": source,
        "generation_variance": generation,
        "generation_share": generation / (source + generation) if source + generation else np.nan,
    }
