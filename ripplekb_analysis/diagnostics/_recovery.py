"""Which affected units come back: the edited sentence, or those downstream of it?"""

from typing import Unpack

import pandas as pd

from ..options import Options, for_score
from ..scoring import score
from ..study import Study
from .answer_values import estimate_values
from .requirements import require_column

_METRICS = ("edited_found", "downstream_recall")


def check(study: Study) -> None:
    for column in _METRICS:
        require_column(study, "Recovery of the edited sentence", column)


def recovery(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Recovery of the edited sentence against that of the downstream units.

    Gives ``estimate``'s columns for ``edited_found``, ``downstream_recall`` and ``edit_gap``, the
    first minus the second within each item.
    """
    check(study)
    scores = score(study, **for_score(options))
    values = {name: scores[name] for name in _METRICS}
    values["edit_gap"] = scores["edited_found"] - scores["downstream_recall"]
    return estimate_values(scores, values, options)
