"""What a study concludes about its real systems: which differences and reversals hold."""

from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..estimators import compare
from ..metrics import HEADLINE_METRICS
from ..options import Options, check_options, for_estimate, for_score
from ..scoring import score
from ..study import Study

PAIR = ["system", "baseline"]
_OF_EACH = ["post_hoc", "scripted", "n_missing", "n_skipped"]
# What a result takes over from the estimates or tests behind it, as far as they have it.
PROVENANCE = ["confidence_level", "parser", "budget", "k", *_OF_EACH]
PROVENANCE += [f"baseline_{name}" for name in _OF_EACH]
# The columns that trade places when a pair is turned round.
_PARTNERS = {"system": "baseline", "conf_low": "conf_high", "wins": "losses"}
_PARTNERS |= {name: f"baseline_{name}" for name in _OF_EACH}
_LAST_TESTS: WeakKeyDictionary[Study, tuple[object, pd.DataFrame]] = WeakKeyDictionary()


def real_scores(study: Study, options: Options) -> pd.DataFrame:
    """The scores without scripted systems."""
    scores = score(study, **for_score(options))
    return scores[~scores["scripted"]]


def real_tests(study: Study, options: Options) -> pd.DataFrame:
    """``compare`` of the real systems. Four diagnostics start from it, so the last is kept."""
    if not has_tests(study, options):
        tests = compare(real_scores(study, options), **for_estimate(options))
        _LAST_TESTS[study] = check_options(options), tests
    return _LAST_TESTS[study][1].copy()


def has_tests(study: Study, options: Options) -> bool:
    """Whether ``real_tests`` would cost nothing."""
    return study in _LAST_TESTS and _LAST_TESTS[study][0] == check_options(options)


def turned(tests: pd.DataFrame, where: pd.Series | np.ndarray) -> pd.DataFrame:
    """The comparison with system and baseline swapped in these rows."""
    if not where.any():
        return tests.copy()
    new: dict[str, np.ndarray] = {}
    for first, second in _PARTNERS.items():
        if first in tests and second in tests:
            one, other = tests[first].to_numpy(), tests[second].to_numpy()
            new |= {first: np.where(where, other, one), second: np.where(where, one, other)}
    for name in ("estimate", "conf_low", "conf_high"):
        values = new.get(name, tests[name].to_numpy())
        new[name] = np.where(where, 0 - values, values)
    return tests.assign(**new)


def by_metric(tests: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The recall rows and the completion rows, lined up pair by pair; none if one is lacking."""
    if tests["metric"].nunique() < len(HEADLINE_METRICS):
        tests = tests[:0]
    recall, complete = (
        tests[tests["metric"] == metric].reset_index(drop=True) for metric in HEADLINE_METRICS
    )
    return recall, complete


def reversal_of(recall: pd.DataFrame, complete: pd.DataFrame) -> np.ndarray:
    """``firm``, ``hint`` or ``none`` for each pair."""
    opposite = np.sign(recall["estimate"].to_numpy()) * np.sign(complete["estimate"].to_numpy()) < 0
    firm = opposite & recall["finding"].to_numpy() & complete["finding"].to_numpy()
    return np.select([firm, opposite], ["firm", "hint"], "none")
