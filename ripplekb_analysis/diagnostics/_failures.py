"""How often is each cause the reason that an item is incomplete?"""

from typing import Unpack

import pandas as pd

from ..options import Options
from ..study import Study
from ._item_causes import CAUSES, item_causes
from ._item_causes import check as check
from .answer_values import estimate_values, with_item_count


def failures(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The share and number of items under each cause of ``item_causes``.

    Gives ``estimate``'s columns with a metric per cause, and ``count``, which sums to ``n_items``.
    """
    scores = item_causes(study, **options)
    values = {cause: scores["cause"] == cause for cause in CAUSES}
    return with_item_count(estimate_values(scores, values, options))
