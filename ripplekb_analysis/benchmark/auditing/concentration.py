"""How much the items resemble each other in shape, position and opening."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import nan

import numpy as np

from ...items import Item
from .candidates import EDGES, EDITED_UNIT, TEXT, Candidates, Evidence
from .results import Result

_FIFTHS = ("first", "second", "third", "fourth", "last")


def shape_classes(items: Sequence[Item]) -> list[int]:
    """A number for each item, shared where the graphs of affected units are isomorphic."""
    import networkx as nx

    # Only graphs with the same degrees can be isomorphic.
    by_degrees: dict[Hashable, list[tuple[nx.DiGraph, int]]] = {}
    by_edges: dict[Hashable, int] = {}
    classes = []
    for item in items:
        # Each node is numbered in order of discovery, so that most repeats need no search.
        node = {unit_id: number for number, unit_id in enumerate(item.affected_ids())}
        edges = frozenset((node[a], node[b]) for a, b in item.edges or () if {a, b} <= node.keys())
        if (len(node), edges) not in by_edges:
            graph = nx.empty_graph(len(node), nx.DiGraph)
            graph.add_edges_from(edges)
            degrees = tuple(sorted((graph.in_degree[n], graph.out_degree[n]) for n in graph))
            known = by_degrees.setdefault(degrees, [])
            shape = next((shape for other, shape in known if nx.is_isomorphic(graph, other)), None)
            if shape is None:
                shape = len(by_edges)
                known.append((graph, shape))
            by_edges[len(node), edges] = shape
        classes.append(by_edges[len(node), edges])
    return classes


def commonest(values: Iterable[Hashable], kind: str) -> tuple[float, str]:
    """The share of the most frequent value, and how many distinct ones there are."""
    counts = Counter(values)
    plural = "" if len(counts) == 1 else "s"
    return max(counts.values()) / counts.total(), f"{len(counts):,} {kind}{plural} in all"


def _shape(candidates: Candidates) -> tuple[float, str]:
    return commonest(shape_classes(candidates.items), "shape")


def _layout(candidates: Candidates) -> tuple[float, str]:
    marks = candidates.affected.tobytes()
    spans = zip(candidates.starts, candidates.sizes, strict=True)
    return commonest((marks[at : at + size].rstrip(b"\0") for at, size in spans), "layout")


def _edit_position(candidates: Candidates) -> tuple[float, str]:
    return commonest(candidates.position[candidates.edited].tolist(), "position")


def _fifth(candidates: Candidates) -> tuple[float, str]:
    # A unit that straddles two fifths is shared between them, so any length of item is fair.
    size = candidates.sizes[candidates.item[candidates.affected]]
    position = candidates.position[candidates.affected]
    bounds = np.linspace(0, 1, len(_FIFTHS) + 1)[:, None]
    shares = np.diff(np.clip(bounds * size - position, 0, 1).mean(axis=1))
    return float(shares.max()), f"the {_FIFTHS[shares.argmax()]} fifth"


def _opening_gap(candidates: Candidates) -> tuple[float, str]:
    downstream = candidates.entity_openings[candidates.affected & ~candidates.edited]
    unaffected = candidates.entity_openings[~candidates.affected]
    if not len(downstream) or not len(unaffected):
        return nan, "needs both downstream and unaffected units"
    detail = f"{downstream.mean():.0%} downstream, {unaffected.mean():.0%} unaffected"
    return float(abs(downstream.mean() - unaffected.mean())), detail


_CHECKS = (
    ("shape_share", "Commonest graph shape", (EDGES,), _shape),
    ("layout_share", "Commonest set of affected positions", (), _layout),
    ("edit_position_share", "Commonest position of the edit", (EDITED_UNIT,), _edit_position),
    ("fifth_share", "Affected units in one fifth of the text", (), _fifth),
    ("opening_gap", "Gap in opening with a name", (TEXT, EDITED_UNIT), _opening_gap),
)


def check_concentration(evidence: Evidence) -> Iterator[Result]:
    """Each measure of concentration against its limit."""
    for name, description, needs, measure in _CHECKS:
        limit = evidence.criteria["concentration"][f"max_{name}"]
        yield evidence.check(name, description, limit, needs, measure)
