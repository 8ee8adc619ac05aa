"""Was a missed unit left out, or ranked too low?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..options import Options
from ..status import Status
from ..study import Study
from .answer_values import estimate_groups, prefix_of
from .requirements import require_rankings


def check(study: Study) -> None:
    require_rankings(study, "Telling left-out units from low-ranked ones")


def misses(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Whether missed units were ranked too low, left out, or lost with an unreadable reply.

    Gives ``estimate``'s columns for ``ranked_low``, ``left_out`` and ``unreadable``, which sum to
    one minus recall. ``unit`` is ``edited`` or ``downstream``, or ``all`` if some item names no
    edit. ``count`` is the number of such units, with repeats averaged.
    """
    check(study)
    prefix = prefix_of(study, options)
    unreadable = prefix.spread(prefix.status != Status.OK)
    fates = {
        "ranked_low": ~prefix.found & np.isfinite(prefix.rank),
        "left_out": ~unreadable & np.isinf(prefix.rank),
        "unreadable": unreadable,
    }
    edited = prefix.from_key("edited")
    kinds = {"edited": edited == 1, "downstream": edited == 0}
    if np.isnan(edited).any():
        kinds = {"all": np.ones(len(edited), bool)}
    groups = {
        unit: {name: prefix.share_of(fate, chosen) for name, fate in fates.items()}
        for unit, chosen in kinds.items()
    }
    counts = [
        np.bincount(prefix.system, prefix.total(fate & chosen) / prefix.n_repeats)
        for chosen in kinds.values()
        for fate in fates.values()
    ]
    frame = estimate_groups(prefix.keys(), "unit", groups, options)
    return frame.assign(count=np.transpose(counts).ravel().round(9))
