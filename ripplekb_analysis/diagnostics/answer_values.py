"""What the diagnostics share: laying out a study's answers, and estimating a value of each."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..estimators import estimate, grouping
from ..estimators.groups import grouped
from ..options import Options, Scoring, for_estimate, for_score
from ..scoring.prefix import Prefix
from ..study import Study


def prefix_of(study: Study, options: Options) -> Prefix:
    """The study's rankings under the parser and cutoff of these options."""
    return Prefix.of(study, Scoring(**for_score(options)))


def estimate_values(
    scores: pd.DataFrame, values: Mapping[str, Any], options: Options
) -> pd.DataFrame:
    """Estimate each of the values, which have an entry per row of the scores."""
    return estimate(scores.assign(**values), metrics=list(values), **for_estimate(options))


def estimate_groups(
    scores: pd.DataFrame, by: str, groups: Mapping[Any, Mapping[str, Any]], options: Options
) -> pd.DataFrame:
    """The same for several groups of values at once, which then share their resampling weights.

    The column ``by`` names the group. A ``variant`` that ends in "change" holds differences.
    """
    rows = [(group, metric) for group, values in groups.items() for metric in values]
    columns = {f"value {at}": groups[group][metric] for at, (group, metric) in enumerate(rows)}
    changes = [at for at, row in enumerate(rows) if by == "variant" and row[0].endswith("change")]
    bounds = {f"value {at}": (-1.0, 1.0) for at in changes}
    others = scores.drop(columns=[*columns], errors="ignore")
    values = pd.concat([others, pd.DataFrame(columns, scores.index)], axis=1)
    frame = estimate(values, metrics=[*columns], bounds=bounds, **for_estimate(options))
    names, frame["metric"] = zip(*rows * (len(frame) // len(rows)), strict=True)
    return labelled(frame, **{by: names})


def labelled(frame: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    """The frame with further columns after ``system``, recorded as grouping it."""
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


def paired_change(before: Any, after: Any, metrics: Sequence[str]) -> tuple[dict[str, Any], ...]:
    """The metrics in two frames or mappings of the same answers, and the change in each."""
    old, new = ({name: side[name] for name in metrics} for side in (before, after))
    return old, new, {name: new[name] - old[name] for name in metrics}
