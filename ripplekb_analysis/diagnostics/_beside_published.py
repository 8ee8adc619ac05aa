"""A study's systems next to their published counterparts."""

from typing import Any, Unpack

import pandas as pd

from ..errors import UnsupportedError
from ..estimators import estimate
from ..io.reference import PUBLISHED_ROWS
from ..options import Options, for_estimate
from ..scoring import score
from ..study import Study, check_study
from ._published import CONFIDENCE, published


def published_rows(study: Study) -> dict[str, str]:
    """The published row of each system that has one."""
    return {name: row for name in study.systems if (row := study.system_info[name].published)}


def check(study: Study) -> None:
    """Refuse a study that maps no system to a published row."""
    check_study(study)
    if not published_rows(study):
        raise UnsupportedError(
            f"No system of {study.who_lacks(published_rows)} is mapped to a published row."
        )


def beside_published(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Each system that ``study.toml`` maps to a published row, next to that row.

    The options are those of ``score`` and ``estimate``, but scores are always strict, at 2G and
    with 95% intervals, as the published ones are.

    Returns
    -------
    DataFrame
        ``estimate``'s columns, ``origin`` (``published`` or ``computed``) and ``published_row``.
    """
    interval: dict[str, Any] = for_estimate(options) | {"confidence_level": CONFIDENCE}
    check(study)
    mapped = published_rows(study)
    computed = estimate(score(study.select(systems=list(mapped)), budget=2), **interval)
    computed = computed.assign(origin="computed", published_row=computed["system"].map(mapped))
    reference = published().assign(published_row=lambda frame: frame["system"])
    both = pd.concat([reference[reference["system"].isin(mapped.values())], computed])
    return both.sort_values(
        "published_row",
        key=lambda rows: rows.map(PUBLISHED_ROWS.index),
        kind="stable",
        ignore_index=True,
    )[computed.columns]
