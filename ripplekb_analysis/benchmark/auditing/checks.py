"""All the checks of the audit, as one frame."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ...study import Study, check_study
from ..criteria import CRITERIA, SHA256
from ..generator.construction import rule_checks, rule_descriptions
from .candidates import Evidence
from .classifier import check_classifier
from .concentration import check_concentration
from .following import check_following
from .results import FAIL, PASS, Result
from .shortcuts import check_shortcuts
from .targets import check_targets


def audit(study: Study) -> pd.DataFrame:
    """Check a study's items for shortcuts to the key, against criteria fixed beforehand.

    The audit reads no run and draws no random number. A shortcut is tried in both directions,
    and its completion is the exact mean over all orders of tied units. A study made wholly of
    hard items is held to the hard edition's criteria, and any other to the recipe's. Each check
    uses the items that have what it needs.

    Returns
    -------
    DataFrame
        A row per check: ``group`` (shortcut, concentration, construction or target), ``check``,
        ``description``, ``value``, ``lower_limit``, ``upper_limit``, ``n_items``, ``verdict``,
        ``detail``, ``criteria_sha256`` and ``edition``. The verdict is "pass", "fail",
        "inconclusive" (above the limit, in a study too small to tell), "known shortcut" (following
        names is above the limit, which the recipe cannot prevent), "off target" or "not checked".
    """
    check_study(study)
    evidence = Evidence(study.items)
    groups = {
        "shortcut": [
            *check_shortcuts(evidence),
            check_classifier(evidence),
            *check_following(evidence),
        ],
        "concentration": check_concentration(evidence),
        "construction": _check_construction(study, evidence.edition),
        "target": check_targets(study, evidence.criteria),
    }
    rows = [{"group": group, **vars(one)} for group, results in groups.items() for one in results]
    return pd.DataFrame(rows).assign(
        criteria_sha256=SHA256[evidence.edition], edition=evidence.edition
    )


def _check_construction(study: Study, edition: str) -> Iterator[Result]:
    """How many items break each rule, with the first of them as an example."""
    limit = CRITERIA["construction"]["max_broken_items"]
    problems: dict[str, dict[str, str]] = {rule: {} for rule in rule_descriptions(edition)}
    # A mixed study is held to the recipe, yet its hard items bring rules of their own.
    descriptions = rule_descriptions("hard") | rule_descriptions(edition)
    for item_id, rule, problem in rule_checks(study):
        problems.setdefault(rule, {})[item_id] = problem
    for rule, checked in problems.items():
        result = Result(rule, descriptions[rule], upper_limit=limit, n_items=len(checked))
        if not checked:
            yield replace(result, detail="needs fields that the items lack")
            continue
        broken = [f"item {item_id}: {problem}" for item_id, problem in checked.items() if problem]
        verdict = FAIL if len(broken) > limit else PASS
        yield replace(result, value=len(broken), verdict=verdict, detail="".join(broken[:1]))
