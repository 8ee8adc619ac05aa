"""Which kinds of rule does a system miss?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..options import Options
from ..study import Study
from ._units import rules_of
from .answer_values import estimate_groups, prefix_of
from .requirements import require, require_rankings

_ANALYSIS = "Recovery by rule"


def _downstream_rules(study: Study) -> list[str]:
    """The kind of rule of each of the key's units; "" for the edited one and where unknown."""
    kinds = []
    for item in study.items:
        rules, edited = rules_of(item), item.edit and item.edit.unit_id
        _, affected = study.key.affected_by_item[item.item_id]
        kinds += [str(rules.get(one, {}).get("op", "")) * (one != edited) for one, _ in affected]
    return kinds


def check(study: Study) -> None:
    require_rankings(study, _ANALYSIS)
    require(study, lambda one: any(_downstream_rules(one)), _ANALYSIS, "the rule of each unit")


def recovery_by_rule(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Recall of the downstream units that each kind of rule derives.

    Gives ``estimate``'s columns and ``rule``, such as ``sum`` or ``below``, from the items'
    ``construction``. Each row covers the items that have a downstream unit of that kind.
    """
    check(study)
    prefix = prefix_of(study, options)
    kinds, codes = np.unique(_downstream_rules(study), return_inverse=True)
    groups = {
        kind: {"recall": prefix.share_of(prefix.found, codes[prefix.key_rows] == code)}
        for code, kind in enumerate(kinds.tolist())
        if kind
    }
    return estimate_groups(prefix.keys(), "rule", groups, options)
