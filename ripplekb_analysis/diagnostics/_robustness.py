"""Which conclusions depend on pooling the partitions, or on the systems added later?"""

from collections.abc import Iterator
from typing import Unpack

import numpy as np
import pandas as pd

from ..estimators import compare
from ..options import Options, for_estimate
from ..study import Study
from .conclusions import PAIR, PROVENANCE, by_metric, real_scores, real_tests, reversal_of, turned
from .partition_roles import held_out
from .requirements import require, require_real_pair

_ANALYSIS = "Checking conclusions"
_NOT_COMPARED = "not compared"
_WITHOUT_LATE = "without † systems"
_COLUMNS = ["scenario", "claim", "metric", *PAIR, "before", "after", "changed", "finding"]
_FIGURES = ["sign_flipped", "estimate_before", "estimate_after", "p_before", "p_after"]


def check(study: Study) -> None:
    require_real_pair(study, _ANALYSIS)
    need = "a report or test partition among others, or a † system among others"
    require(study, _scenarios, _ANALYSIS, need)


def robustness(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Draw every conclusion again on the held-out partition alone, and without the † systems.

    Dropping systems changes no difference between the others. It shrinks Holm's family, and
    removes the reversals that rest on a † system.

    Returns
    -------
    DataFrame
        A row per ``scenario`` and conclusion about real systems. Where ``claim`` is
        ``"difference"``, ``system`` is the leader on the whole study, ``before`` and ``after`` say
        whether it is found ``higher`` or ``lower`` or is ``unclear``, and ``sign_flipped`` whether
        it trails in the scenario. Where it is ``"reversal"`` they are ``firm``, ``hint`` or
        ``none``, and the p-value is the larger of the two. ``not compared`` marks systems that the
        scenario cannot pair. ``finding`` is for the whole study; ``changed`` says that a finding
        appears, goes or turns round, so hints never count. Then both estimates and p-values.
    """
    check(study)
    scores, keywords = real_scores(study, options), for_estimate(options)
    before, frames = real_tests(study, options), []
    results = ["estimate", "p_adjusted", "finding"]
    for scenario, (column, value) in _scenarios(study).items():
        after = compare(scores[scores[column] == value], **keywords)
        after = before.drop(columns=results).merge(after[[*PAIR, "metric", *results]], how="left")
        after["finding"] = after["finding"].isin([True])
        differences = _differences(before, after)
        if scenario == _WITHOUT_LATE:  # that a dropped system has no pairs is no news
            differences = differences[differences["after"] != _NOT_COMPARED]
        frames += [
            part.assign(scenario=scenario) for part in (differences, *_reversals(before, after))
        ]

    frame = pd.concat([part for part in frames if len(part)] or frames, ignore_index=True)
    found = frame[["before", "after"]].isin(["higher", "lower", "firm"])
    frame["finding"] = found["before"]
    frame["changed"] = (frame["before"] != frame["after"]) & found.any(axis=1)
    frame["sign_flipped"] = (frame["estimate_before"] > 0) & (frame["estimate_after"] < 0)
    # A pair that cannot be compared overturns nothing unless there was a finding.
    idle = (frame["after"] == _NOT_COMPARED) & frame["before"].isin(["unclear", _NOT_COMPARED])
    return (
        frame[~idle].filter([*_COLUMNS, *_FIGURES, "n_items", *PROVENANCE]).reset_index(drop=True)
    )


def _scenarios(study: Study) -> dict[str, tuple[str, object]]:
    """The column and value of the rows that each scenario keeps, if it drops some."""
    scenarios: dict[str, tuple[str, object]] = {}
    real = study.real_systems
    partitions = set().union(*(study.scored_partitions[system] for system in real))
    if (name := held_out(partitions)) and len(partitions) > 1:
        scenarios[f"{name} partition alone"] = "partition", name
    if len({study.system_info[system].post_hoc for system in real}) > 1:
        scenarios[_WITHOUT_LATE] = "post_hoc", False
    return scenarios


def _differences(before: pd.DataFrame, after: pd.DataFrame) -> pd.DataFrame:
    behind, columns = before["estimate"].to_numpy() < 0, {}
    for when, tests in (("before", before), ("after", after)):
        gap = tests["estimate"].to_numpy() * np.where(behind, -1, 1) + 0.0
        cases = [np.isnan(gap), ~tests["finding"].to_numpy(), gap > 0]
        columns[when] = np.select(cases, [_NOT_COMPARED, "unclear", "higher"], "lower")
        columns[f"estimate_{when}"], columns[f"p_{when}"] = gap, tests["p_adjusted"]
    return turned(before, behind).assign(claim="difference", **columns)


def _reversals(before: pd.DataFrame, after: pd.DataFrame) -> Iterator[pd.DataFrame]:
    """The reversals in which a pair's first system has the higher recall, then its second."""
    sides = {"before": by_metric(before), "after": by_metric(after)}
    for sign in (1, -1):
        columns, reversed_ = {}, np.zeros(len(sides["before"][0]), bool)
        for when, (recall, complete) in sides.items():
            gap = recall["estimate"].to_numpy()
            strength = np.where(sign * gap > 0, reversal_of(recall, complete), "none")
            weaker = np.maximum(recall["p_adjusted"].to_numpy(), complete["p_adjusted"].to_numpy())
            columns[when] = np.where(np.isnan(gap), _NOT_COMPARED, strength)
            columns[f"p_{when}"] = np.where(strength == "none", np.nan, weaker)
            columns[f"estimate_{when}"] = np.full(len(gap), np.nan)
            reversed_ |= strength != "none"
        if reversed_.any():
            pairs = sides["before"][0].assign(claim="reversal", metric="both", **columns)[reversed_]
            yield turned(pairs, np.full(len(pairs), sign < 0))
