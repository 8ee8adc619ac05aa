"""Whether chance level and variety are what the edition aims at. A miss here fails nothing."""

from collections.abc import Iterator
from dataclasses import replace
from math import nan
from typing import Any

from ... import diagnostics
from ...errors import UnsupportedError
from ...study import Study
from .concentration import commonest
from .results import OFF_TARGET, PASS, TOLERANCE, Result


def check_targets(study: Study, criteria: dict[str, Any]) -> Iterator[Result]:
    """The exact chance levels, and the variety of the facts' measures."""
    targets = criteria["targets"]
    recall = Result("chance_recall", "Chance recall", nan, *targets["chance_recall"])
    complete = Result(
        "chance_complete", "Chance completion", upper_limit=targets["max_chance_completion"]
    )
    try:
        chance = diagnostics.chance(study, budget=criteria["shortcuts"]["budget"])
    except UnsupportedError:
        yield from (replace(one, detail="needs the candidate units") for one in (recall, complete))
    else:
        rows = chance.set_index("metric")
        for result, metric in ((recall, "recall"), (complete, "complete")):
            yield _judged(result, rows.at[metric, "estimate"], rows.at[metric, "n_items"])

    kinds = Result("measure_kinds", "Kinds of measure", lower_limit=targets["min_measure_kinds"])
    share = Result("measure_share", "Commonest measure", upper_limit=targets["max_measure_share"])
    if measures := [str(item.built["measure"]) for item in study.items if "measure" in item.built]:
        yield _judged(kinds, len(set(measures)), len(measures))
        yield _judged(share, commonest(measures, "measure")[0], len(measures))
    else:
        yield from (replace(one, detail="needs each fact's measure") for one in (kinds, share))


def _judged(result: Result, value: float, n_items: int) -> Result:
    off = value < result.lower_limit - TOLERANCE or value > result.upper_limit + TOLERANCE
    return replace(result, value=float(value), n_items=n_items, verdict=OFF_TARGET if off else PASS)
