"""Did the text come back as it was given?"""

from typing import Unpack

import pandas as pd

from ..options import Options, for_score
from ..scoring import score
from ..study import Study
from .answer_values import estimate_values, prefix_of
from .requirements import has_column, require

_METRICS = ["copy_exact", "numeric_span"]


def check(study: Study) -> None:
    def has_text(one: Study) -> bool:
        return any(has_column(one, name) for name in _METRICS)

    require(study, has_text, "Checking copies", "returned text")


def copying(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Exact copying, and the numeric-span score with its two kinds of loss.

    Gives ``estimate``'s columns for ``copy_exact``, ``numeric_span``, ``numbers_missed`` (in units
    not found) and ``numbers_altered`` (in units found). The last three sum to one; a scored table
    lacks the last two. Systems that give only ids have no rows.
    """
    check(study)
    if study.table is None:
        prefix = prefix_of(study, options)
        scores, values = prefix.keys(), pd.DataFrame(prefix.copying() | prefix.number_losses())
    else:
        scores = score(study, **for_score(options))
        values = scores[_METRICS]
    defined = values.notna().any(axis=1) & (scores["status"] != "missing")
    rows = scores["system"].isin(scores.loc[defined, "system"].unique())
    return estimate_values(scores[rows], dict(values[rows].items()), options)
