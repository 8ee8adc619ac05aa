"""The one table of metric names, labels and bounds."""

from math import inf
from typing import NamedTuple


class Metric(NamedTuple):
    """How a per-item value is named, bounded and shown."""

    label: str
    percent: bool = False
    bounds: tuple[float, float] = (0.0, 1.0)


METRICS = {
    # Columns of the scores frame
    "recall": Metric("Recall"),
    "complete": Metric("Complete-closure", percent=True),
    "edited_found": Metric("Edited sentence found"),
    "downstream_recall": Metric("Downstream recall"),
    "copy_exact": Metric("Exact copying"),
    "numeric_span": Metric("Numeric-span score"),
    "input_tokens": Metric("Input tokens", bounds=(0.0, inf)),
    "output_tokens": Metric("Output tokens", bounds=(0.0, inf)),
    # Recovery
    "edit_gap": Metric("Edited − downstream", bounds=(-1.0, 1.0)),
    "ranked_low": Metric("Ranked too low", percent=True),
    "left_out": Metric("Left out", percent=True),
    "intrusion": Metric("Ranked too high", percent=True),
    # Why an item is incomplete
    "unreadable": Metric("Unreadable", percent=True),
    "edited_only": Metric("Edited sentence only", percent=True),
    "downstream_only": Metric("Downstream only", percent=True),
    "both": Metric("Both", percent=True),
    # What the numeric-span score loses
    "numbers_missed": Metric("Lost with missed units"),
    "numbers_altered": Metric("Lost to altered numbers"),
    # Delivery, by status
    "ok": Metric("Readable", percent=True),
    "missing": Metric("Missing", percent=True),
    "fenced": Metric("Fenced", percent=True),
    "provider_error": Metric("Provider error", percent=True),
    "expired": Metric("Expired", percent=True),
    "refused": Metric("Refused", percent=True),
    "empty": Metric("Empty", percent=True),
    "cut_off": Metric("Cut off", percent=True),
    "text_around_json": Metric("Text around the JSON", percent=True),
    "not_json": Metric("Not JSON", percent=True),
    "wrong_shape": Metric("Wrong shape", percent=True),
}

HEADLINE_METRICS = ("recall", "complete")
SCORE_METRICS = (
    *HEADLINE_METRICS,
    "edited_found",
    "downstream_recall",
    "copy_exact",
    "numeric_span",
)
SCORE_COLUMNS = (
    "system",
    "item_id",
    "source_id",
    "partition",
    "repeat",
    "parser",
    "budget",
    "post_hoc",
    "scripted",
    "status",
    "n_affected",
    "cutoff",
    "n_found",
    *SCORE_METRICS,
    "completion_depth",
)


def describe(name: str) -> Metric:
    """The entry for a metric; a user's own column is labelled with its name."""
    return METRICS.get(name) or Metric(name)
