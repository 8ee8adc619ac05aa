"""How do scores move with the review budget?"""

from collections.abc import Iterable
from numbers import Real
from typing import Unpack

import pandas as pd

from ..errors import InputError, UnsupportedError
from ..estimators import estimate
from ..estimators.groups import GROUPED_BY
from ..options import Options, Scoring, for_estimate, for_score
from ..scoring import score
from ..scoring.prefix import Prefix
from ..study import Study, check_study
from .answer_values import by_system, estimate_groups
from .requirements import require

BUDGETS = (1, 1.25, 1.5, 1.75, 2, 2.5, 3, 3.5, 4, 5)


def check(study: Study) -> None:
    def has_depths(one: Study) -> bool:
        return one.table is None or one.table.groupby("parser")["budget"].nunique().max() > 1

    require(study, has_depths, "A budget curve", "rankings or scores at several budgets")


def budget_curve(
    study: Study, budgets: Iterable[float] | None = None, **options: Unpack[Options]
) -> pd.DataFrame:
    """Recall and completion at each review budget, as ``estimate``'s rows for each ``budget``.

    ``budgets`` are multiples of G: ten from 1 to 5 by default, or those that a scored table holds.
    They take the place of the options ``budget`` and ``k``.
    """
    scorings = scorings_at(study, budgets, options)
    if study.table is not None:
        frames = (score(study, budget=one.budget, parser=one.parser) for one in scorings)
        return by_system([estimate(frame, **for_estimate(options)) for frame in frames])
    prefix, groups = Prefix.of(study, scorings[0]), {}
    for scoring in scorings:
        recall = prefix.total(prefix.within(scoring)) / prefix.n_affected
        groups[scoring.budget] = {"recall": recall, "complete": recall == 1}
    frame = estimate_groups(prefix.keys(), "point", groups, options)
    return frame.assign(budget=frame["point"]).drop(columns=["point", GROUPED_BY])


def scorings_at(study: Study, budgets: Iterable[float] | None, options: Options) -> list[Scoring]:
    """The settings of each point of a curve, from the smallest budget up."""
    check_study(study)
    parser = Scoring(**for_score(options)).parser
    if budgets is None and study.table is not None:
        check(study)
        budgets = study.table.loc[study.table["parser"] == parser, "budget"].dropna().unique()
        if len(set(budgets)) < 2:
            raise UnsupportedError(f"A budget curve needs several budgets under parser {parser}.")
    if isinstance(budgets, Real):
        budgets = [budgets]
    checked = {Scoring(budget).budget or 0 for budget in (BUDGETS if budgets is None else budgets)}
    if not checked:
        raise InputError("budgets is empty; give one or more multiples of G, such as [1, 2, 3]")
    return [Scoring(budget, None, parser) for budget in sorted(checked)]
