"""What a review did to the key, and to the scores."""

from collections import Counter
from typing import Unpack

import pandas as pd

from ...diagnostics.answer_values import estimate_groups, paired_change
from ...errors import UnsupportedError
from ...io.folders import ORIGINAL_ITEMS
from ...io.item_files import read_items
from ...io.runs import rescored
from ...items import Item
from ...metrics import SCORE_METRICS
from ...options import Options, for_score
from ...scoring import answer_key, score
from ...study import Study
from .agreement import review_folder
from .record import earlier_records, read_review


def _original_items(study: Study) -> tuple[Item, ...]:
    """The selected items as they were before the review."""
    path = review_folder(study) / ORIGINAL_ITEMS
    by_id = {item.item_id: item for item in read_items(path)}
    if any(item.item_id not in by_id for item in study.items):
        raise UnsupportedError("This study has gained items since its key was adjudicated.")
    return tuple(by_id[item.item_id] for item in study.items)


def key_changes(study: Study) -> pd.DataFrame:
    """How an adjudicated study's key differs from the original, over all its reviews.

    Returns
    -------
    DataFrame
        A row per reviewed item: ``item_id``, ``changed``, the unit ids ``added`` and ``removed``,
        G as ``n_before`` and ``n_after``, ``edges_rejected``, and ``graph_lost`` (the item now
        lists its affected units, because its edges no longer reach them all).
    """
    folder = review_folder(study)
    reviews = [*map(read_review, [folder, *earlier_records(folder)])]
    reviewed = {item_id for review in reviews for item_id in review.item_ids}
    checks = (one for review in reviews for one in review.check)
    rejected = Counter(one.item_id for one in checks if one.depends_on and not one.accepted)
    rows = []
    for original, item in zip(_original_items(study), study.items, strict=True):
        if item.item_id in reviewed:
            before, after = {*original.affected_ids()}, {*item.affected_ids()}
            rows.append(
                {
                    "item_id": item.item_id,
                    "changed": before != after,
                    "added": ", ".join(sorted(after - before)),
                    "removed": ", ".join(sorted(before - after)),
                    "n_before": len(before),
                    "n_after": len(after),
                    "edges_rejected": rejected[item.item_id],
                    "graph_lost": original.edges is not None and item.edges is None,
                }
            )
    if not rows:
        raise UnsupportedError("None of the selected items was reviewed.")
    return pd.DataFrame(rows)


def both_keys(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Every score of an adjudicated study's runs under both keys, and the paired change.

    Items that were not reviewed count with their old key. The options are those of ``score`` and
    ``estimate``.

    Returns
    -------
    DataFrame
        The columns of ``estimate``, and ``variant``: "original", "adjudicated" or "change".
    """
    scoring = for_score(options)
    items = _original_items(study)
    if not study.systems:
        raise UnsupportedError("Scores under both keys need runs, which this study lacks.")
    before = score(rescored(study, answer_key(items)), **scoring)
    after = score(study, **scoring)
    scores = paired_change(before, after, SCORE_METRICS)
    variants = dict(zip(("original", "adjudicated", "change"), scores, strict=True))
    frame = estimate_groups(after, "variant", variants, options)
    # A ranker that copies no text has no copy scores under either key.
    defined = frame.groupby(["system", "metric"])["n_items"].transform("max") > 0
    return frame[defined].reset_index(drop=True)
