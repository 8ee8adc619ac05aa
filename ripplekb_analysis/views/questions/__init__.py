"""A module per question, with its table, figure and findings."""

from ...errors import unknown_name
from ..render.question import Question
from . import (
    _audit,
    _beside_published,
    _both_keys,
    _budget_curve,
    _calibrate_cutoff,
    _chance,
    _comparisons,
    _copying,
    _delivery,
    _disagreements,
    _failures,
    _fragility,
    _headline,
    _key_changes,
    _key_errors,
    _misses,
    _order_changes,
    _partition_differences,
    _partitions,
    _pinned,
    _post_layout,
    _power,
    _published,
    _published_intervals,
    _published_prose,
    _recall_against_completion,
    _recovery,
    _recovery_by_hops,
    _reparse,
    _repeat_variance,
    _reversals,
    _review_agreement,
    _robustness,
)

QUESTIONS = (
    _headline.QUESTION,
    _recall_against_completion.QUESTION,
    _post_layout.QUESTION,
    _comparisons.QUESTION,
    _reversals.QUESTION,
    _partitions.QUESTION,
    _partition_differences.QUESTION,
    _robustness.QUESTION,
    _failures.QUESTION,
    _recovery.QUESTION,
    _recovery_by_hops.QUESTION,
    _misses.QUESTION,
    _pinned.QUESTION,
    _delivery.QUESTION,
    _reparse.QUESTION,
    _copying.QUESTION,
    _budget_curve.QUESTION,
    _order_changes.QUESTION,
    _calibrate_cutoff.QUESTION,
    _repeat_variance.QUESTION,
    _power.QUESTION,
    _fragility.QUESTION,
    _key_errors.QUESTION,
    _chance.QUESTION,
    _audit.QUESTION,
    _review_agreement.QUESTION,
    _disagreements.QUESTION,
    _key_changes.QUESTION,
    _both_keys.QUESTION,
    _published.QUESTION,
    _published_prose.QUESTION,
    _published_intervals.QUESTION,
    _beside_published.QUESTION,
)


def question(name: str) -> Question:
    """The record of this name."""
    named = {record.name: record for record in QUESTIONS}
    if name not in named:
        raise unknown_name("question", name, named)
    return named[name]
