"""Which places could each system hold?"""

from typing import Unpack

import pandas as pd

from ..estimators import estimate
from ..options import Options, for_estimate
from ..study import Study
from .conclusions import PROVENANCE, real_scores, real_tests, turned
from .requirements import require_real_system

_PLACES = ("rank_low", "rank_high", "n_systems", "best_among_peers", "worst_among_peers")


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
        ``best_among_peers`` and ``worst_among_peers`` are the same among the systems of its
        ``item_set``, which leaves a partial run out of the others' places.
    """
    check(study)
    found = real_tests(study, options).query("finding")
    found = turned(found, found["estimate"] < 0)
    frame = estimate(real_scores(study, options), **for_estimate(options))
    frame = frame.query("n_items > 0").reset_index(drop=True)
    rows = pd.MultiIndex.from_frame(frame[["system", "metric"]])

    def places(leads: pd.DataFrame, among: list[str]) -> tuple[pd.Series, ...]:
        ahead, behind = (
            leads.groupby([side, "metric"]).size().reindex(rows, fill_value=0).to_numpy()
            for side in ("baseline", "system")
        )
        n_systems = frame.groupby(among)["system"].transform("size")
        return 1 + ahead, n_systems - behind, n_systems

    items = dict(zip(frame["system"], frame["item_set"], strict=True))
    peers = found[found["system"].map(items) == found["baseline"].map(items)]
    figures = (*places(found, ["metric"]), *places(peers, ["metric", "item_set"])[:2])
    frame = frame.assign(**dict(zip(_PLACES, figures, strict=True)))
    columns = ["system", "metric", "estimate", *_PLACES, "n_items", "item_set", *PROVENANCE]
    return frame.filter(columns)
