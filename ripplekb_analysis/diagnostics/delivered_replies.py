"""Could the replies be read, and what does stripping a fence restore?"""

from typing import Unpack

import pandas as pd

from ..errors import UnsupportedError
from ..options import PARSERS, Options, split_options
from ..scoring import score
from ..status import STATUS_NAMES
from ..study import Study
from .answer_values import before_and_after, estimate_values, require_columns, with_item_count

_ANSWER = ["system", "item_id", "repeat"]


def delivery(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The share and number of items under each delivery status.

    Parameters
    ----------
    study : Study
    **options
        Those of ``score`` and ``estimate``.

    Returns
    -------
    DataFrame
        ``estimate``'s columns with a metric for ``ok`` and for each other status that occurs, and
        ``count``, which sums to ``n_items``.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> frame = delivery(rk.load().select(systems="scripted-fenced"))
    >>> frame.set_index("metric")["count"].to_dict()
    {'ok': 0.0, 'fenced': 150.0}
    """
    scoring, interval = split_options(options)
    scores = score(study, **vars(scoring))
    require_columns(scores, "Counting deliveries", status="each reply's status")
    status = scores["status"]
    present = {"ok", *status.dropna().unique()}
    names = [name for name in STATUS_NAMES if name in present] + sorted(present - {*STATUS_NAMES})
    values = {name: (status == name).astype(float).where(status.notna()) for name in names}
    return with_item_count(estimate_values(scores, values, interval))


def reparse(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The strict score, the score with an enclosing fence stripped, and the paired change.

    Parameters
    ----------
    study : Study
        With raw responses, or a scored table that has rows for both parsers.
    **options
        Those of ``score`` and ``estimate``. Both parsers are used, whichever is named.

    Returns
    -------
    DataFrame
        ``estimate``'s columns and ``variant``: ``strict``, ``unfence`` or ``change``. Systems that
        give only ids have no rows.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> frame = reparse(rk.load().select(systems="scripted-fenced")).query("metric == 'recall'")
    >>> strict, unfence, change = frame["estimate"]
    >>> strict, change == unfence
    (0.0, True)
    """
    scoring, interval = split_options(options)
    if study.table is None:
        replying = [name for name, run in study.runs.items() if run.answers["has_text"].any()]
        if not replying:
            raise UnsupportedError("Reparsing needs raw responses, which this study lacks.")
        study = study.select(systems=replying)
    strict, unfence = (
        score(study, budget=scoring.budget, k=scoring.k, parser=parser) for parser in PARSERS[:2]
    )
    if study.table is not None:
        strict, unfence = _paired(strict, unfence), _paired(unfence, strict)
        if strict.empty:
            raise UnsupportedError("Reparsing needs an answer that is scored under both parsers.")
    return before_and_after(strict, unfence, PARSERS[:2], interval)


def _paired(scores: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    return scores.merge(other[_ANSWER], on=_ANSWER).sort_values(_ANSWER, ignore_index=True)
