"""Could the replies be read?"""

from typing import Unpack

import pandas as pd

from ..options import Options, for_score
from ..scoring import score
from ..status import STATUS_NAMES
from ..study import Study
from .answer_values import estimate_values, with_item_count
from .requirements import require_column


def check(study: Study) -> None:
    require_column(study, "Counting deliveries", "status")


def delivery(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The share and number of items under each delivery status.

    Gives ``estimate``'s columns with a metric for ``ok`` and for each other status that occurs,
    and ``count``, which sums to ``n_items``.
    """
    check(study)
    scores = score(study, **for_score(options))
    status = scores["status"]
    present = {"ok", *status.dropna().unique()}
    names = [name for name in STATUS_NAMES if name in present] + sorted(present - {*STATUS_NAMES})
    values = {name: (status == name).astype(float).where(status.notna()) for name in names}
    return with_item_count(estimate_values(scores, values, options))
