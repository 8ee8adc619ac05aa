"""Why is each item incomplete?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..options import Options, for_score
from ..scoring import score
from ..study import Study
from .requirements import require, require_column

CAUSES = ("complete", "unreadable", "edited_only", "downstream_only", "both")
_ANALYSIS = "Telling why items are incomplete"


def check(study: Study) -> None:
    require_column(study, _ANALYSIS, "edited_found")
    need = "status, edited_found and downstream_recall for every answer"
    require(study, _all_known, _ANALYSIS, need)


def item_causes(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The scores frame with a ``cause`` for each answer.

    That is ``complete``, ``unreadable``, or what was missed: ``edited_only``, ``downstream_only``
    or ``both``.
    """
    check(study)
    scores = score(study, **for_score(options))
    conditions = {
        "complete": scores["complete"] == 1,
        "unreadable": scores["status"] != "ok",
        "downstream_only": scores["edited_found"] == 1,
        "both": scores["downstream_recall"] < 1,
    }
    codes = [CAUSES.index(name) for name in conditions]
    code = np.select(list(conditions.values()), codes, CAUSES.index("edited_only"))
    return scores.assign(cause=pd.Series(CAUSES).array.take(code))


def _all_known(study: Study) -> bool:
    if (table := study.table) is None:
        return study.key.units["edited"].notna().all()
    downstream = table["downstream_recall"].notna() | (table["n_affected"] == 1)
    known = (table["status"] != "ok") | (table["edited_found"].notna() & downstream)
    return (known & table["status"].notna()).all()
