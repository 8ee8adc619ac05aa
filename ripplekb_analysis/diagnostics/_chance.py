"""What would a random ordering score?"""

from collections.abc import Sequence
from math import perm
from typing import Unpack

import numpy as np
import pandas as pd

from ..estimators import estimate
from ..estimators.columns import Names
from ..options import Options, Scoring, for_score
from ..study import Study
from .requirements import require


def check(study: Study) -> None:
    need = "each item's candidates"
    require(study, lambda one: one.key.items["n_candidates"].notna().all(), "Chance", need)


def chance(study: Study, *, by: Names = None, **options: Unpack[Options]) -> pd.DataFrame:
    """The exact expected scores of a uniformly random ordering of each item's candidates.

    With N candidates and a cutoff of c ≤ N, recall is c / N, and all G affected units fall within
    the cutoff with probability c! (N − G)! / ((c − G)! N!). ``by`` names columns of the items,
    such as ``"partition"``. The result has ``estimate``'s columns, with the system ``chance``,
    the method ``exact`` and no width.
    """
    return chance_at(study, [Scoring(**for_score(options))], by)


def chance_at(study: Study, scorings: Sequence[Scoring], by: Names = None) -> pd.DataFrame:
    """The rows of ``chance`` for each of several cutoffs."""
    check(study)
    items = study.key.items
    sizes, which = np.unique(
        items[["n_candidates", "n_affected"]].to_numpy(int), axis=0, return_inverse=True
    )
    levels = np.array([[_level(one, n, g) for n, g in sizes.tolist()] for one in scorings])
    columns = np.concatenate(levels[:, which.ravel()]).T
    expected = items.iloc[np.tile(np.arange(len(items)), len(scorings))].assign(
        system="chance",
        **dict(zip(["budget", "cutoff", "recall", "complete"], columns, strict=True)),
    )
    frame = estimate(expected, by=by, n_resamples=100)
    return frame.assign(conf_low=frame["estimate"], conf_high=frame["estimate"], method="exact")


def _level(scoring: Scoring, n_candidates: int, n_affected: int) -> tuple[float, ...]:
    cutoff = scoring.cutoff(n_affected)
    read = min(cutoff, n_candidates)
    complete = perm(read, n_affected) / perm(n_candidates, n_affected)
    return scoring.budget or np.nan, cutoff, read / n_candidates, complete
