"""A module per question, with its table, figure and findings."""

from importlib import import_module

from ...errors import unknown_name
from ..render.question import Question

# In the order of the explorer and the API page.
_NAMES = (
    "headline",
    "ranks",
    "recall_against_completion",
    "post_layout",
    "comparisons",
    "reversals",
    "partitions",
    "partition_differences",
    "robustness",
    "failures",
    "recovery",
    "recovery_by_hops",
    "intrusions",
    "recovery_by_rule",
    "breakdown",
    "token_cost",
    "misses",
    "pinned",
    "delivery",
    "reparse",
    "copying",
    "budget_curve",
    "order_changes",
    "calibrate_cutoff",
    "repeat_variance",
    "power",
    "fragility",
    "key_errors",
    "chance",
    "audit",
    "review_agreement",
    "disagreements",
    "key_changes",
    "both_keys",
    "published",
    "published_prose",
    "published_intervals",
    "published_pairs",
    "published_partition",
    "published_implications",
    "beside_published",
    "claims",
)
QUESTIONS: tuple[Question, ...] = tuple(
    import_module(f"._{name}", __name__).QUESTION for name in _NAMES
)


def question(name: str) -> Question:
    """The record of this name."""
    named = {record.name: record for record in QUESTIONS}
    if name not in named:
        raise unknown_name("question", name, named)
    return named[name]
