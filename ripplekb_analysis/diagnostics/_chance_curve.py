"""What would a random ordering score at each budget?"""

from collections.abc import Iterable
from typing import Unpack

import pandas as pd

from ..options import Options
from ..study import Study
from ._budget_curve import scorings_at
from ._chance import chance_at, check


def chance_curve(
    study: Study, budgets: Iterable[float] | None = None, **options: Unpack[Options]
) -> pd.DataFrame:
    """The rows of ``chance`` at each ``budget``; the arguments are those of ``budget_curve``."""
    check(study)
    return chance_at(study, scorings_at(study, budgets, options))
