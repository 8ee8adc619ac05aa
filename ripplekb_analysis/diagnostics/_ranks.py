"""Which places could each system hold?"""

from typing import Unpack

import pandas as pd

from ..estimators import estimate
from ..options import Options, for_estimate
from ..study import Study
from .conclusions import SYSTEM_PROVENANCE, real_scores, real_tests, turned
from .requirements import require_real_system


def check(study: Study) -> None:
    require_real_system(study, "Ranking")


def ranks(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The best and worst place that the findings of ``compare`` leave each real system.

    Returns
    -------
    DataFrame
        A row per system and metric: its ``estimate``; ``rank_low``, one more than the systems found
        ahead of it; ``rank_high``, ``n_systems`` less those found behind it; ``n_items``, the
        settings and the marks. Every system with ``rank_low`` 1 could be the best.
    """
    check(study)
    found = real_tests(study, options).query("finding")
    found = turned(found, found["estimate"] < 0)
    frame = estimate(real_scores(study, options), **for_estimate(options))
    frame = frame.query("n_items > 0").reset_index(drop=True)
    rows = pd.MultiIndex.from_frame(frame[["system", "metric"]])
    ahead, behind = (
        found.groupby([side, "metric"]).size().reindex(rows, fill_value=0).to_numpy()
        for side in ("baseline", "system")
    )
    n_systems = frame.groupby("metric")["system"].transform("size")
    places = {"rank_low": 1 + ahead, "rank_high": n_systems - behind, "n_systems": n_systems}
    columns = ["system", "metric", "estimate", *places, "n_items", *SYSTEM_PROVENANCE]
    return frame.assign(**places)[columns]
