"""Growing a graph of rules from one given figure.

The affected graph and its decoys all come from ``Grower.grow``. Each is grown against an edit of
its own root, so nothing but which edit is made tells them apart.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate
from math import ceil
from random import Random
from typing import TypeVar

from ..criteria import EDITIONS
from .measures import MONEY, PERCENT, RATE_SCALES, SINGULAR, Measure, Rate
from .rules import Operation, Value, apply, decimal_places, written

_MAX_HOPS = EDITIONS["recipe"]["construction"]["max_hops"]
_TRIES_PER_GRAPH = 100
_PORTIONS = (10, 15, 20, 25, 30, 40, 60, 75, 80)
_SHARES = range(5, 96)
# Nothing is computed from a truth, nor from a rounded figure.
_FINAL = ("above", "below", "share")
# A change that a reader working in round figures cannot mistake for none.
_VISIBLE_CHANGE = Decimal("0.04")
_VISIBLE_POINTS = 3

Option = TypeVar("Option")


@dataclass(eq=False, slots=True)
class Node:
    """A statement's figure or truth, before and after the edit of its graph's root.

    ``form`` picks the wording, of which one operation can have several. The last three fields
    are filled in when the node joins a graph.
    """

    form: str
    op: Operation
    before: Value
    after: Value
    unit: str
    inputs: Sequence["Node"] = ()
    constant: Decimal | None = None
    rate: Rate | None = None
    depth: int = 0  # the longest chain of rules behind it
    ancestors: frozenset["Node"] = frozenset()  # all that it is computed from
    is_gap: bool = False  # a difference of two figures, or follows from one in the same unit

    @property
    def shown_constant(self) -> Decimal:
        """The constant as the text gives it: a portion is a percentage."""
        return (self.constant or Decimal(0)) * (100 if self.form == "portion" else 1)

    def join(self) -> None:
        self.depth = 1 + max(node.depth for node in self.inputs)
        self.ancestors = frozenset(self.inputs).union(*(node.ancestors for node in self.inputs))
        inherited = any(node.is_gap and node.unit == self.unit for node in self.inputs)
        self.is_gap = self.form == "difference" or inherited


def given(before: Decimal, after: Decimal, unit: str) -> Node:
    """A figure that is stated and not computed."""
    return Node("given", "given", before, after, unit)


def _derive(
    form: str,
    op: Operation,
    inputs: Sequence[Node],
    unit: str,
    constant: Decimal | None = None,
    rate: Rate | None = None,
) -> Node:
    first, last = inputs[0], inputs[-1]
    before = apply(op, first.before, last.before if constant is None else constant)
    after = apply(op, first.after, last.after if constant is None else constant)
    return Node(form, op, before, after, unit, inputs, constant, rate)


def _round_between(rng: Random, low: Decimal, high: Decimal, places: int) -> Decimal | None:
    """One of the roundest numbers strictly between two others."""
    for power in range(high.adjusted(), -places - 1, -1):
        for step in (Decimal(5).scaleb(power), Decimal(1).scaleb(power)):
            fitting = range(int(low // step) + 1, ceil(high / step))
            if len(fitting) > 1 or (fitting and power == -places):
                return rng.choice(fitting) * step
    return None


def _digit_groups(text: str) -> list[str]:
    return text.replace(".", ",").split(",")


@lru_cache(maxsize=50_000)
def _spellings(number: Decimal, places: int) -> tuple[tuple[str, ...], str]:
    """A number's groups of digits, however the text pads it, and the number without commas."""
    text = written(number)
    whole, _, decimals = text.partition(".")
    padded = (decimals, decimals.ljust(2, "0"), decimals.ljust(places, "0"))
    return (*whole.split(","), *padded), text.replace(",", "")


class Grower:
    """Grows the graphs of one item, which share their feeders and repeat no figure."""

    def __init__(
        self,
        rng: Random,
        roots: Sequence[Node],
        feeders: Sequence[Node],
        measure: Measure,
        places: int,
    ) -> None:
        self._rng, self._feeders, self._places = rng, feeders, places
        self._unit = roots[0].unit
        self._rates = measure.rates if self._unit in SINGULAR else ()
        self._additive = measure.additive
        self._shown = {node.before for node in (*roots, *feeders)}
        edit = [written(Decimal(value), places) for value in (roots[0].before, roots[0].after)]
        # Every figure below 1 starts with "0", and every whole one is padded with zeros.
        unavoidable = {"0", *({"0" * places} & {*_digit_groups(edit[0])})}
        self._edit_digits = {*_digit_groups(",".join(edit))} - unavoidable
        self._edit_values = [value.replace(",", "") for value in edit if len(value) > 1]
        steps: dict[Callable[[Node, list[Node]], Node | None], int] = {
            self._sum: 8,
            self._difference: 6,
            self._charge: 7,
            self._portion: 6,
            self._multiple: 3,
            self._offset: 2,
            self._share: 4,
            self._threshold: 4,
            self._comparison: 16,
        }
        self._steps, self._step_weights = list(steps), list(accumulate(steps.values()))

    def grow(self, root: Node, size: int) -> list[Node] | None:
        """``size`` statements that all change with ``root``, or None if this try led nowhere."""
        reached, figures, weights = [root], [root], [1]
        for _ in range(_TRIES_PER_GRAPH):
            parent = self._draw(figures, weights)
            step = self._draw(self._steps, self._step_weights)
            node = step(parent, figures)
            if node is None or not self._fits(node, reached):
                continue
            node.join()
            reached.append(node)
            if len(reached) > size:
                break
            if node.op not in _FINAL and node.depth < _MAX_HOPS:
                figures.append(node)
                # Later figures are favoured, or most graphs would be flat fans from the root.
                weights.append(weights[-1] + 1 + 2 * node.depth)
        grown = reached[1:]
        fed = any(source in self._feeders for node in grown for source in node.inputs)
        indirect = sum(root not in node.inputs for node in grown)
        if len(grown) < size or not fed or 2 * indirect < size:
            return None
        self._shown.update(node.before for node in grown)
        return grown

    def leaks(self, number: Decimal) -> bool:
        """Whether a number shares a group of digits with the edit's values, or holds one whole."""
        groups, bare = _spellings(number, self._places)
        return not self._edit_digits.isdisjoint(groups) or any(
            map(bare.__contains__, self._edit_values)
        )

    def _draw(self, options: Sequence[Option], running_weights: Sequence[int]) -> Option:
        """What ``Random.choices`` would draw, without its checks on every call."""
        return options[bisect(running_weights, self._rng.random() * running_weights[-1])]

    def _fits(self, node: Node, reached: Sequence[Node]) -> bool:
        if node.after is True or node.before is False:
            return False
        alike = ("greater", "less") if node.form in ("greater", "less") else (node.form,)
        for other in reached:
            if other.form in alike and {*other.inputs} == {*node.inputs}:
                return False
        if node.constant is not None and self.leaks(node.shown_constant):
            return False
        if isinstance(node.before, bool):
            return True
        before, after = node.before, Decimal(node.after)
        least = _VISIBLE_POINTS if node.form == "share" else _VISIBLE_CHANGE * before
        return (
            min(before, after) > 0
            and before != 1  # units are worded in the plural
            and abs(after - before) >= least
            and decimal_places(before) <= self._places_of(node.unit)
            and before not in self._shown
            and all(before != other.before for other in reached)
            and not self.leaks(before)
        )

    def _places_of(self, unit: str) -> int:
        if unit == self._unit:
            return self._places
        return 2 if unit == MONEY and self._places else 0

    def _partner(self, parent: Node, figures: list[Node], *, nested: bool) -> Node | None:
        """A second figure in the same unit; unless ``nested``, a separate one of the same sort."""
        any_sort, size = nested and self._additive, parent.before
        partners, weights, total = [], [], 0
        for node in (*self._feeders, *figures):
            if (
                node.unit == parent.unit
                and node is not parent
                and (nested or (node not in parent.ancestors and parent not in node.ancestors))
                and (any_sort or node.is_gap == parent.is_gap)
                and node.before < 12 * size
                and size < 12 * node.before
            ):
                # Joining two changed figures closes a diamond, for which there are few chances.
                total += 1 if node in self._feeders else 3
                partners.append(node)
                weights.append(total)
        return self._draw(partners, weights) if partners else None

    def _sum(self, parent: Node, figures: list[Node]) -> Node | None:
        if parent.unit == self._unit and not self._additive:
            return None
        other = self._partner(parent, figures, nested=False)
        # Two charges on the same people add up; the people themselves would count twice.
        if other is None or (parent.unit == self._unit and parent.ancestors & other.ancestors):
            return None
        return _derive("sum", "sum", self._rng.sample([parent, other], 2), parent.unit)

    def _difference(self, parent: Node, figures: list[Node]) -> Node | None:
        if (other := self._partner(parent, figures, nested=False)) is None:
            return None
        pair = sorted([parent, other], key=lambda node: node.before, reverse=True)
        return _derive("difference", "difference", pair, parent.unit)

    def _charge(self, parent: Node, figures: list[Node]) -> Node | None:
        if parent.unit != self._unit or not self._rates or parent.is_gap == self._additive:
            return None
        rate = self._rng.choice(self._rates)
        per_unit = self._rng.choice(range(rate.low, rate.high + 1, rate.step))
        constant = Decimal(per_unit * RATE_SCALES.get(self._unit, 1))
        return _derive("charge", "product", [parent], rate.unit, constant, rate)

    def _scalable(self, parent: Node) -> bool:
        """Money and goods can be scaled; the measure itself only if it has no rates."""
        own = parent.unit == self._unit and bool(self._rates)
        return not own and parent.form not in ("portion", "multiple")

    def _portion(self, parent: Node, figures: list[Node]) -> Node | None:
        if not self._scalable(parent):
            return None
        fraction = Decimal(self._rng.choice(_PORTIONS)) / 100
        return _derive("portion", "product", [parent], parent.unit, fraction)

    def _multiple(self, parent: Node, figures: list[Node]) -> Node | None:
        if not self._scalable(parent):
            return None
        factor = Decimal(self._rng.randint(3, 6))
        return _derive("multiple", "product", [parent], parent.unit, factor)

    def _offset(self, parent: Node, figures: list[Node]) -> Node | None:
        size = Decimal(parent.before)
        amount = _round_between(self._rng, size / 12, size / 3, 0)
        if parent.form in ("raise", "cut") or amount is None or amount == 1:
            return None
        if self._rng.random() < 0.5:
            return _derive("raise", "sum", [parent], parent.unit, amount)
        return _derive("cut", "difference", [parent], parent.unit, amount)

    def _share(self, parent: Node, figures: list[Node]) -> Node | None:
        if (other := self._partner(parent, figures, nested=True)) is None:
            return None
        pair = sorted([parent, other], key=lambda node: node.before)
        if 200 * pair[0].before / Decimal(pair[1].before) % 2 == 1:
            return None  # an exact half, which readers round either way
        node = _derive("share", "share", pair, PERCENT)
        return node if int(node.before) in _SHARES else None

    def _threshold(self, parent: Node, figures: list[Node]) -> Node | None:
        low, high = sorted([Decimal(parent.before), Decimal(parent.after)])
        margin = (high - low) / 6
        limit = _round_between(self._rng, low + margin, high - margin, self._places_of(parent.unit))
        if limit is None or limit == 1:
            return None
        op: Operation = "above" if Decimal(parent.before) > limit else "below"
        return _derive(op, op, [parent], parent.unit, limit)

    def _comparison(self, parent: Node, figures: list[Node]) -> Node | None:
        other = self._partner(parent, figures, nested=True)
        if other is None or other.is_gap != parent.is_gap:
            return None
        if abs(Decimal(parent.after) - other.after) < _VISIBLE_CHANGE * Decimal(parent.after):
            return None
        first, second = self._rng.sample([parent, other], 2)
        if Decimal(first.before) > Decimal(second.before):
            return _derive("greater", "above", [first, second], parent.unit)
        return _derive("less", "below", [first, second], parent.unit)
