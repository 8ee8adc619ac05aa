"""Laying out an item's dependency graph from left to right."""

from collections import defaultdict
from itertools import pairwise
from statistics import fmean
from typing import Any, NamedTuple

import networkx as nx

from ...items import Item

BOX_WIDTH, BOX_HEIGHT = 150, 104
_COLUMN_GAP, _ROW_GAP, _LANE_HEIGHT, _MARGIN = 34, 12, 6, 3
_Node = Any  # a unit's id, or the (source, target, column) of a lane


class Layout(NamedTuple):
    """Each unit's top left corner, each edge's SVG path, tip and source, and the whole size."""

    boxes: dict[str, tuple[float, float]]
    paths: list[tuple[str, str, str]]
    width: float
    height: float


def lay_out(item: Item) -> Layout | None:
    """Place the affected units and their direct inputs; None if no edge leads to one."""
    affected = {*item.affected_ids()}
    graph = nx.DiGraph(edge for edge in item.edges or () if edge[1] in affected)
    if not graph:
        return None
    column: dict[_Node, int] = _columns(graph, affected)
    # An edge that skips a column gets a lane of its own there, so that it crosses no box.
    routes: list[list[_Node]] = []
    for source, target in graph.edges:
        lanes = {(source, target, at): at for at in range(column[source] + 1, column[target])}
        column.update(lanes)
        routes.append([source, *lanes, target])
    middle = _middles(column, routes)
    left = {node: _MARGIN + at * (BOX_WIDTH + _COLUMN_GAP) for node, at in column.items()}

    def path(route: list[_Node]) -> str:
        steps = [f"M{left[route[0]] + BOX_WIDTH},{middle[route[0]]:g}"]
        for one, other in pairwise(route):
            bend = left[other] - _COLUMN_GAP / 2
            steps.append(f"H{left[one] + BOX_WIDTH}C{bend:g},{middle[one]:g}")
            steps.append(f"{bend:g},{middle[other]:g} {left[other] - 6},{middle[other]:g}h5")
        return " ".join(steps)

    return Layout(
        {unit_id: (left[unit_id], middle[unit_id] - BOX_HEIGHT / 2) for unit_id in graph},
        [(path(way), f"{left[way[-1]]},{middle[way[-1]]:g}", way[0]) for way in routes],
        max(left.values()) + BOX_WIDTH + _MARGIN,
        max(at + _height(node) / 2 for node, at in middle.items()) + _MARGIN,
    )


def _columns(graph: nx.DiGraph, affected: set[str]) -> dict[str, int]:
    """Each unit's longest path from a start. The units of a cycle share a column."""
    groups = nx.condensation(graph)
    column = {
        unit_id: at
        for at, generation in enumerate(nx.topological_generations(groups))
        for group in generation
        for unit_id in sorted(groups.nodes[group]["members"])
    }
    # An unchanged input stands just before its first use.
    inputs = [unit_id for unit_id in graph if unit_id not in affected]
    return column | {one: min(column[use] for use in graph[one]) - 1 for one in inputs}


def _middles(column: dict[_Node, int], routes: list[list[_Node]]) -> dict[_Node, float]:
    """Stack each column in the order of what feeds it, which keeps crossings few."""
    sources = defaultdict(list)
    for route in routes:
        for source, target in pairwise(route):
            sources[target].append(source)
    middle: dict[_Node, float] = {}

    def pull(node: _Node) -> float:
        return fmean([middle[one] for one in sources[node] if one in middle] or [float("inf")])

    for at in range(max(column.values()) + 1):
        top: float = _MARGIN
        for node in sorted((node for node in column if column[node] == at), key=pull):
            middle[node] = top + _height(node) / 2
            top += _height(node) + _ROW_GAP
    return middle


def _height(node: _Node) -> int:
    return BOX_HEIGHT if isinstance(node, str) else _LANE_HEIGHT
