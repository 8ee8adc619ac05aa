"""The learned shortcut: telling affected units with no arithmetic."""

from collections.abc import Iterator
from functools import partial
from math import ceil, nan
from typing import Any

import numpy as np
import pandas as pd

from ...io.progress import with_progress
from ..criteria import CRITERIA
from ..lexical import numerals
from .candidates import EDITED_UNIT, TEXT, Candidates, Evidence, best_of
from .results import Result

# Beyond this many sources, training takes an even sample: its cost grows faster than the study.
MAX_TRAINING_SOURCES = 1000
_N_FOLDS, _MIN_SOURCES = CRITERIA["classifier"]["folds"], CRITERIA["classifier"]["min_sources"]


def check_classifier(evidence: Evidence) -> Result:
    """The completion of a logistic regression that never saw the item's source."""
    criteria = evidence.criteria["classifier"]
    sees_graph = criteria.get("sees_graph", False)
    return evidence.check(
        "classifier",
        f"Classifier on {'text, graph and rules' if sees_graph else 'unit text'}, edit pinned",
        criteria["max_completion"],
        (TEXT, EDITED_UNIT),
        partial(_completion, sees_graph),
    )


def _completion(sees_graph: bool, candidates: Candidates) -> tuple[float, str]:
    if len({*candidates.sources}) < _MIN_SOURCES:
        return nan, f"needs {_MIN_SOURCES} sources"
    text = _text_features(candidates)
    scores = {f"{_N_FOLDS} folds by source": _held_out(candidates, text, ~candidates.edited)}
    if sees_graph:
        scores |= _graph_scores(candidates, text)
    tried = [
        (candidates.completion(values.round(9), pin_edit=True), model)
        for model, values in scores.items()
        if not np.isnan(values).any()
    ]
    if not tried:
        return nan, "needs both downstream and unaffected units to learn from"
    return best_of(tried)


def _held_out(candidates: Candidates, features: Any, examples: np.ndarray) -> np.ndarray:
    """Each unit's log odds, learnt from other sources' examples; NaN if those are all alike."""
    from sklearn.linear_model import LogisticRegression

    sources, source_index = np.unique(candidates.sources, return_inverse=True)
    fold = (source_index % _N_FOLDS)[candidates.item]
    stride = ceil(len(sources) / MAX_TRAINING_SOURCES)
    examples = examples & (source_index // _N_FOLDS % stride == 0)[candidates.item]
    features = features[:, np.unique(features[examples].indices)]
    scores = np.full(len(fold), nan)
    for held_out in with_progress(range(_N_FOLDS), "Classifier"):
        training = examples & (fold != held_out)
        labels = candidates.affected[training]
        if labels.any() and not labels.all():
            model = LogisticRegression(solver="liblinear", random_state=0)
            model.fit(features[training], labels)
            scores[fold == held_out] = model.decision_function(features[fold == held_out])
    return scores


def _text_features(candidates: Candidates) -> Any:
    """Words and pairs of words, each number as its length; punctuation, length and opening."""
    from scipy.sparse import csr_matrix, hstack

    words, texts = candidates.words, candidates.texts
    units = np.arange(len(texts))

    def marks(rows: np.ndarray, values: np.ndarray) -> Any:
        columns, kinds = pd.factorize(values)
        return csr_matrix((np.ones(len(rows), bool), (rows, columns)), (len(texts), len(kinds)))

    forms = [len(word) if word[0].isdigit() else word for word in words.vocabulary]
    form = pd.factorize(np.array(forms, dtype=object))[0][words.code] + 1
    previous = np.where(words.is_first, 0, np.roll(form, 1))
    is_last = np.roll(words.is_first, -1)
    punctuation = sorted(mark for mark in {*"".join(texts)} if not mark.isalnum())
    blocks = [
        marks(words.unit, form),
        marks(words.unit, previous * (len(forms) + 1) + form),
        marks(words.unit[is_last], form[is_last]),
        marks(units, words.counts // 3),
        marks(units, candidates.entity_openings),
        *(csr_matrix(np.array([mark in text for text in texts])[:, None]) for mark in punctuation),
    ]
    return hstack(blocks, format="csr", dtype=float)


def _graph_scores(candidates: Candidates, text: Any) -> dict[str, np.ndarray]:
    """Scores that use the true graph: of each unit outright, and of the best path to it."""
    from scipy.sparse import hstack
    from scipy.special import log_expit
    from sklearn.feature_extraction import FeatureHasher

    places = list(_places_in_graph(candidates))
    reached = np.array([bool(inputs) for inputs, _ in places])
    exposed = np.array([candidates.affected[inputs].any() for inputs, _ in places])
    graph = FeatureHasher(input_type="string").transform(features for _, features in places)
    scores = {}
    for name, features in (("graph", graph), ("graph and text", hstack([graph, text], "csr"))):
        scores[name] = np.where(reached, _held_out(candidates, features, reached), -np.inf)
        passes = log_expit(_held_out(candidates, features, exposed))
        path = np.where(candidates.edited, 0, -np.inf)
        for start, tree in zip(candidates.starts, candidates.rule_trees, strict=True):
            for unit in start + np.array([*tree.hops][1:], dtype=int):
                path[unit] = passes[unit] + path[places[unit][0]].max()
        scores[f"{name}, along paths"] = path
    return scores


def _places_in_graph(candidates: Candidates) -> Iterator[tuple[list[int], list[str]]]:
    """For every unit, those of its inputs that the edit reaches, and words for where it stands."""
    numbers = [*map(numerals, candidates.texts)]
    for start, rules, tree in zip(
        candidates.starts, candidates.rules, candidates.rule_trees, strict=True
    ):
        found: list[tuple[list[int], list[str]]] = [([], [])] * len(rules)
        above: dict[int, list[str]] = {tree.edited: []}
        for top in tree.children[tree.edited]:
            above[top] = []
            for unit in tree.branch(top):
                (kind, inputs), children = rules[unit], tree.children[unit]
                reached = [one for one in inputs if one in tree.hops]
                above |= {child: [*above[unit], kind] for child in children}
                own = numbers[start + unit]
                # A cap that binds repeats its limit, and one that is slack repeats its input.
                echoes = any(
                    number in numbers[start + one] for number in own[-1:] for one in reached
                )
                place = [
                    f"repeats itself {len({*own}) < len(own)}, or an input {echoes}",
                    f"hops {tree.hops[unit]}",
                    f"inputs {len(reached)} of {len(inputs)}",
                    *(f"after {rules[one][0]}" for one in reached),
                ]
                features = [
                    kind,
                    *place,
                    *(f"{kind}, {fact}" for fact in place),
                    *(f"under {other}" for other in above[unit]),
                    *(f"over {rules[child][0]}" for child in children),
                    f"children {len(children)}",
                    f"size {tree.size[unit]}",
                    f"height {tree.height[unit]}",
                    f"branch of {tree.size[top]}",
                    f"branch from {rules[top][0]}",
                ]
                found[unit] = [start + one for one in reached], features
        yield from found
