"""Which distractors does a system fall for?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..options import Options
from ..study import Study
from ._units import DISTRACTORS, rank_candidates
from .answer_values import estimate_groups, prefix_of
from .requirements import require, require_rankings

_ANALYSIS = "Counting intrusions"


def _has_distractors(study: Study) -> bool:
    items = study.key.items
    return bool((items["n_candidates"] > items["n_affected"]).any())


def check(study: Study) -> None:
    require_rankings(study, _ANALYSIS)
    require(study, _has_distractors, _ANALYSIS, "the candidates of each item")
    downstream = "affected units besides the edited one"
    require(study, lambda one: (one.key.units["edited"] != 1).any(), _ANALYSIS, downstream)


def intrusions(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The share of each kind of unaffected unit ranked above the last downstream unit listed.

    Gives ``estimate``'s columns, ``kind`` (as in ``units``) and ``chance``. An answer that lists no
    downstream unit or is unreadable has no share, which ``n_items`` shows. ``chance`` is the share
    for a random order of all candidates of the same items: d / (d + 1) with d downstream units.
    """
    check(study)
    prefix = prefix_of(study, options)
    candidates, answer, row, rank = rank_candidates(prefix)
    downstream = (candidates["affected"] & (candidates["kind"] != "edited")).to_numpy(bool)[row]
    last = np.zeros(len(prefix.item))
    listed = downstream & np.isfinite(rank)
    np.maximum.at(last, answer[listed], rank[listed])
    n_downstream, is_above = np.bincount(answer, downstream), rank < last[answer]
    chance, groups, levels = n_downstream / (n_downstream + 1), {}, []
    for kind in filter({*candidates["kind"].unique()}.__contains__, DISTRACTORS):
        of_kind = (candidates["kind"] == kind).to_numpy(bool)[row]
        total = np.bincount(answer, of_kind) * (last > 0)
        above = np.bincount(answer, of_kind & is_above)
        groups[kind] = {"intrusion": above / np.where(total, total, np.nan)}
        items = pd.Series(np.where(total, chance, np.nan)).groupby([prefix.system, prefix.item])
        levels.append(items.first().groupby(level=0).mean())
    frame = estimate_groups(prefix.keys(), "kind", groups, options)
    return frame.assign(chance=np.transpose(levels).ravel())
