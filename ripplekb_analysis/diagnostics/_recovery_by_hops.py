"""Does recovery fall with distance from the edit?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..options import Options
from ..study import Study
from .answer_values import estimate_groups, prefix_of
from .requirements import require, require_rankings

DEEPEST_HOP = 12
_ANALYSIS = "Recovery by hops"


def check(study: Study) -> None:
    require_rankings(study, _ANALYSIS)
    require(study, lambda one: (one.key.units["hops"] > 0).any(), _ANALYSIS, "dependency edges")


def recovery_by_hops(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Recall of the units at each distance from the edit.

    Gives ``estimate``'s columns and ``hops``, the shortest path from the edit: 0 is the edited
    sentence, and 12 takes in all that lie farther. Each row covers the items that have a unit at
    that distance.
    """
    check(study)
    prefix = prefix_of(study, options)
    hops = np.minimum(prefix.from_key("hops"), DEEPEST_HOP)
    distances = range(int(np.nanmax(hops, initial=0)) + 1)
    groups = {hop: {"recall": prefix.share_of(prefix.found, hops == hop)} for hop in distances}
    return estimate_groups(prefix.keys(), "hops", groups, options)
