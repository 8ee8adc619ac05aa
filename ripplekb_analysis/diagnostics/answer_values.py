"""What the diagnostics share: laying out a study's answers, and estimating a value of each."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..estimators import estimate, grouping
from ..estimators.columns import headline_metrics
from ..estimators.groups import grouped
from ..options import Options, Scoring, for_estimate, for_score
from ..scoring.prefix import Prefix
from ..study import Study


def prefix_of(study: Study, options: Options) -> Prefix:
    """The study's rankings under the parser and cutoff of these options."""
    return Prefix.of(study, Scoring(**for_score(options)))


def estimate_values(
    scores: pd.DataFrame, values: Mapping[str, Any], options: Options, **labels: Any
) -> pd.DataFrame:
    """Estimate each of the values; ``labels`` become columns after ``system``."""
    frame = estimate(scores.assign(**values), metrics=list(values), **for_estimate(options))
    return labelled(frame, **labels)


def labelled(frame: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    """The frame with constant columns after ``system``, recorded as grouping it."""
    frame = grouped(frame, [*labels, *grouping(frame)])  # a copy, if there is any label
    for place, (name, value) in enumerate(labels.items(), 1):
        frame.insert(place, name, value)
    return frame


def by_system(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """Several frames as one, each system's rows together and in the order given."""
    return pd.concat(frames).sort_values("system", kind="stable", ignore_index=True)


def with_item_count(frame: pd.DataFrame) -> pd.DataFrame:
    """Add ``count``: each share as a number of items, fractional where repeats disagree."""
    return frame.assign(count=(frame["estimate"] * frame["n_items"]).round(9))


def before_and_after(
    before: pd.DataFrame,
    after: pd.DataFrame,
    names: tuple[str, str],
    options: Options,
    metrics: Sequence[str] | None = None,
) -> pd.DataFrame:
    """The metrics in two frames of the same answers, and the paired change."""
    metrics = metrics or headline_metrics(before)
    change = after.assign(**{name: after[name] - before[name] for name in metrics})
    bounds = dict.fromkeys(metrics, (-1.0, 1.0))
    keywords = {"metrics": metrics, **for_estimate(options)}
    return by_system(
        [
            labelled(estimate(before, **keywords), variant=names[0]),
            labelled(estimate(after, **keywords), variant=names[1]),
            labelled(estimate(change, bounds=bounds, **keywords), variant="change"),
        ]
    )
