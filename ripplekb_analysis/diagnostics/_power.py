"""How small a difference can this study detect, and how many items would a given one need?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..estimators.blocks import split_scores, with_provenance
from ..estimators.samples import Sample
from ..estimators.significance import significance_level
from ..io.progress import with_progress
from ..options import Interval, Options, check_between, for_estimate
from ..study import Study
from .conclusions import real_scores
from .requirements import require_real_system

_FIGURES = "rival power items_needed items_needed_adjusted detectable detectable_adjusted"


def check(study: Study) -> None:
    require_real_system(study, "Power")


def power(
    study: Study,
    *,
    difference: float = 0.05,
    target: float = 0.8,
    correlation: float = 0.0,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Plan a paired test of each real system against a rival ``difference`` away, towards 0.5.

    ``target`` is the wanted chance of detecting it, and ``correlation`` that of the two systems'
    scores over items. This is the power of the test at 1 − ``confidence_level``, and so an upper
    bound for a ``finding``.

    Returns
    -------
    DataFrame
        A row per system and metric: its ``estimate`` and the ``rival``'s, the ``power`` on its
        ``n_items``, the ``items_needed`` to reach ``target``, and the smallest difference that is
        ``detectable`` with that chance (NaN if none is). Those are for one planned comparison;
        the ``_adjusted`` columns are for Holm's strictest level among all pairs of real systems.
    """
    from ..estimators.sensitivity import PowerModel  # statsmodels is slow to import

    check(study)
    check_between("difference", difference, 0, 1)
    check_between("target", target, 0, 1)
    check_between("correlation", correlation, -1, 1)
    level = Interval(**for_estimate(options)).confidence_level
    blocks = split_scores(real_scores(study, options))
    n_systems, alpha = len(blocks.spans), significance_level(level)
    levels = alpha, alpha / max(n_systems * (n_systems - 1) / 2, 1)

    def figures(sample: Sample) -> list[float]:
        model = PowerModel(sample, correlation)
        planned = [np.nan] * 4
        if not np.isnan(rival := model.rival(difference)):
            needed = [model.items_needed(difference, target, one) for one in levels]
            planned = [rival, model.power(difference, alpha), *needed]
        return [*planned, *(model.detectable(target, one) for one in levels)]

    rows = [(block, metric) for block in range(n_systems) for metric in blocks.values]
    rows = [row for row in rows if blocks.sample(*row).n_items]
    samples = [blocks.sample(*row) for row in rows]
    columns = np.transpose([figures(sample) for sample in with_progress(samples, "Power")])
    results = {
        "metric": [metric for _, metric in rows],
        "estimate": [sample.mean for sample in samples],
        **dict(zip(_FIGURES.split(), columns, strict=True)),
        **{"difference": difference, "correlation": correlation, "target": target},
        "n_items": [sample.n_items for sample in samples],
        "confidence_level": level,
    }
    chosen = [block for block, _ in rows]
    return with_provenance(blocks, chosen, results | blocks.absent(chosen))
