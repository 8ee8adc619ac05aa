"""Following names from the edited sentence, with no arithmetic."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from .candidates import EDITED_UNIT, TEXT, Candidates, Evidence, best_of
from .mentions import Tree
from .results import FAIL, INCONCLUSIVE, KNOWN_SHORTCUT, Result

# An order gives each reached unit a place. Its second argument, 1 or -1, is the direction.
Order = Callable[[Tree, int], Mapping[int, int]]


def _by_breadth(tree: Tree, sign: int) -> Mapping[int, int]:
    return {unit: sign * hops for unit, hops in tree.hops.items()}


def _by_depth(tree: Tree, sign: int) -> Mapping[int, int]:
    places: dict[int, int] = {}
    stack = [tree.edited]
    while stack:
        places[unit := stack.pop()] = len(places)
        stack += sorted(tree.children[unit], key=tree.height.__getitem__, reverse=sign < 0)
    return places


def _by_branch(tree: Tree, sign: int) -> Mapping[int, int]:
    tops = sorted(tree.children[tree.edited], key=tree.size.__getitem__, reverse=sign < 0)
    return {unit: at for at, unit in enumerate(unit for top in tops for unit in tree.branch(top))}


_ORDERS: dict[str, tuple[str, Order, str, str]] = {
    "names_by_breadth": ("by breadth", _by_breadth, "nearest first", "farthest first"),
    "names_by_depth": ("by depth", _by_depth, "longest chain first", "shortest chain first"),
    "names_by_branch": ("branch by branch", _by_branch, "smallest first", "largest first"),
}


def _scores(candidates: Candidates, trees: list[Tree], order: Order, sign: int) -> np.ndarray:
    """Reached units in their order, and the others tied behind them."""
    scores = [-np.inf] * len(candidates.texts)
    for start, tree in zip(candidates.starts.tolist(), trees, strict=True):
        for unit, place in order(tree, sign).items():
            scores[start + unit] = -place
    return np.array(scores, dtype=float)


def _completion(name: str, sees_graph: bool, candidates: Candidates) -> tuple[float, str]:
    _, order, *directions = _ORDERS[name]
    graphs = {"": candidates.text_trees}
    if sees_graph:
        graphs[", on the true graph"] = candidates.rule_trees
    return best_of(
        (candidates.completion(_scores(candidates, trees, order, sign), pin_edit=True), way + graph)
        for graph, trees in graphs.items()
        for sign, way in zip((1, -1), directions, strict=True)
    )


def check_following(evidence: Evidence) -> Iterator[Result]:
    """Each order of following names. It fails items only where their criteria name it."""
    criteria = evidence.criteria["shortcuts"]
    for name, (how, *_) in _ORDERS.items():
        binding = name in criteria.get("following", ())
        result = evidence.check(
            name,
            f"Following names {how}",
            criteria["max_completion"],
            (TEXT, EDITED_UNIT),
            partial(_completion, name, binding),
        )
        excused = not binding and result.verdict in (FAIL, INCONCLUSIVE)
        yield replace(result, verdict=KNOWN_SHORTCUT) if excused else result
