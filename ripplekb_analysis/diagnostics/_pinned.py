"""What would pinning the edited sentence mend?"""

from typing import Unpack

import pandas as pd

from ..metrics import HEADLINE_METRICS
from ..options import Options
from ..study import Study
from .answer_values import estimate_groups, paired_change, prefix_of
from .requirements import require_column, require_rankings

_ANALYSIS = "Pinning the edited sentence"


def check(study: Study) -> None:
    require_rankings(study, _ANALYSIS)
    require_column(study, _ANALYSIS, "edited_found")


def pinned(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Scores with the edited sentence put first, as a tool that made the edit could do.

    The pinned unit takes one slot of the same cutoff. An unreadable reply becomes a ranking of
    that unit alone. Gives ``estimate``'s columns and ``variant``: ``as ranked``, ``pinned``, or
    the paired ``change``.
    """
    check(study)
    prefix = prefix_of(study, options)
    scores = paired_change(
        prefix.selection(), prefix.with_edit_pinned().selection(), HEADLINE_METRICS
    )
    variants = dict(zip(("as ranked", "pinned", "change"), scores, strict=True))
    return estimate_groups(prefix.keys(), "variant", variants, options)
