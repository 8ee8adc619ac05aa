"""Deciding where a change gets through a scenario, and drawing figures that make it so.

A gate is a rule that may stop a change. Its constants are drawn until it stops the change or lets
it through, as planned, by a clear margin.
"""

from collections.abc import Sequence
from datetime import date
from decimal import Decimal
from functools import cache
from math import exp, log
from random import Random
from typing import cast

from .facts import Fact
from .rules import Operation, Rule, Value, decimal_places, outcome, plain
from .scenarios import FACT, Scenario, Statement

# No figure comes nearer than this to a limit or a rounding point, and none moves by less.
_MARGIN = Decimal("0.02")
# A change in one branch alone would be found by following names from the edit.
_BRANCHES = (2, 2, 2, 3)
# The side of a figure on which a limit binds: above it for a floor, below it for a cap.
_BINDING_SIDE = {"floor": 1, "larger": 1, "cap": -1, "smaller": -1}
_TOSSES = 40
_TRIES_PER_SIDE = 40
_LINEAR = ("sum", "difference", "product")
# The leading digits of the numbers that people choose.
_RATES = (10, 12, 15, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 75, 80, 90)
_STEPS = {
    "blocks": (10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80),
    "full_blocks": (10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80),
    "round_up": (10, 20, 25, 30, 40, 50),
}


def plan(rng: Random, scenario: Scenario, size: int) -> set[str] | None:
    """Which ``size`` statements are to change, or None if the tosses gave no such set.

    The branches that start to change are drawn first, so that none is likelier than another.
    Then one of the shapes that the tosses turn up is drawn.
    """
    direct = [key for key, statement in scenario.statements.items() if FACT in statement.inputs]
    starts = rng.sample(direct, rng.choice(_BRANCHES))
    by_shape = {}
    for _ in range(_TOSSES):
        parents = _toss(rng, scenario, starts)
        # Branches that stop changing after one step are easy to guess, so only one may.
        if len(parents) + 1 == size and (shape := _shape(parents, FACT)).count(()) < 2:
            by_shape[shape] = parents
    chosen = rng.choice(list(by_shape.values())) if by_shape else {}
    # Two plain chains are still the commonest shape, unless most of them are dropped.
    ends = chosen.keys() - chosen.values()
    return {FACT, *chosen} if len(ends) > 2 or (chosen and rng.random() < 0.35) else None


def _toss(rng: Random, scenario: Scenario, starts: list[str]) -> dict[str, str]:
    """What changes after a toss at each later gate, with the input that changes it."""
    parents = dict.fromkeys(starts, FACT)
    for key, statement in scenario.statements.items():
        if moved := [source for source in statement.inputs if source in parents]:
            can_cancel = statement.kind == "difference" and len(moved) == 2
            if (statement.kind in _LINEAR and not can_cancel) or rng.random() < 0.5:
                parents[key] = moved[0]
    return parents


def _shape(parents: dict[str, str], top: str) -> tuple:
    return tuple(sorted(_shape(parents, key) for key in parents if parents[key] == top))


def months_after(day: date, months: int) -> date:
    """The first day of a later or an earlier month."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, 1)


@cache
def _round_numbers(leading: tuple[int, ...], places: int) -> list[Decimal]:
    """Whole numbers start at 2, since the text is worded in the plural."""
    numbers = (plain(Decimal(n).scaleb(power)) for power in range(-3, 9) for n in leading)
    return [n for n in numbers if decimal_places(n) <= places and (places or n > 1)]


def _two_digits(number: float) -> Decimal:
    return Decimal(max(2, round(float(f"{number:.2g}"))))


def _apart(one: Decimal, other: Decimal) -> bool:
    return abs(one - other) >= _MARGIN * max(one, other)


class Figures:
    """The rules of one item, with every statement's value before and after the edit."""

    def __init__(
        self, rng: Random, scenario: Scenario, fact: Fact, new: Decimal, effective: date
    ) -> None:
        self._rng, self._statements, self._effective = rng, scenario.statements, effective
        self._unit_size = scenario.units[fact.unit]
        self._edit_values = {fact.value, new}
        self._direction = 1 if new > fact.value else -1
        self.rules = {FACT: Rule("given", plain(fact.value))}
        self._after: dict[str, Value] = {FACT: new}
        # What each figure would be if the fact were next to nothing, and if it were vast.
        self._extremes = {FACT: [Decimal("1e-9"), Decimal("1e12")]}

    def settle(self, key: str, moves: bool) -> bool:
        """Draw a rule, and the givens that it is first to use; False if no draw does as planned."""
        statement = self._statements[key]
        open_givens = [source for source in statement.inputs if source not in self.rules]
        known = [self._before(source) for source in statement.inputs if source in self.rules]
        # Only arithmetic tells whether a change gets past a limit that lies in its way, so most
        # limits are put there: a floor under a rising figure, a cap on a falling one.
        kind = statement.kind.replace("limit", "floor" if self._direction > 0 else "cap")
        binding = _BINDING_SIDE.get(kind, self._direction)
        usual = self._rng.random() < (0.95 if binding == self._direction else 0.6)
        preferred = binding if usual else -binding
        for side in [preferred] * _TRIES_PER_SIDE + [-preferred] * _TRIES_PER_SIDE:
            for source in open_givens:
                value = self._given(self._statements[source], known, side)
                self.rules[source], self._after[source] = Rule("given", value), value
                self._extremes[source] = [value, value]
            before = [self._before(source) for source in statement.inputs]
            after = [Decimal(self._after[source]) for source in statement.inputs]
            if (rule := self._draw(statement, kind, before, side)) is None:
                continue
            if rule.as_of and rule.as_of < self._effective:
                after = before
            self.rules[key], self._after[key] = rule, outcome(rule, after)
            if (
                (rule.value != self._after[key]) == moves
                and self._edit_values.isdisjoint([*rule.numbers(), rule.constant])
                and self._edit_values.isdisjoint(map(self._before, open_givens))
                and _is_sound(statement, rule.value, self._after[key])
                and _is_clear(rule, before)
                and _is_clear(rule, after)
                and self._rate_can_apply(key, rule)
            ):
                return True
        return False

    def _rate_can_apply(self, key: str, rule: Rule) -> bool:
        """False for a cap, floor or band that earlier limits would decide whatever the fact was."""
        low, high = zip(*(self._extremes[source] for source in rule.inputs), strict=True)
        least, most = self._extremes[key] = [Decimal(outcome(rule, end)) for end in (low, high)]
        return rule.op not in ("cap", "floor", "band") or least != most or low == high

    def _before(self, key: str) -> Decimal:
        return Decimal(self.rules[key].value)

    def _given(self, statement: Statement, beside: Sequence[Decimal], side: int) -> Decimal:
        """A figure in its own range, or a share of the figure ``beside`` it, or a rival to that."""
        if statement.span is None:
            return self._limit(beside[0], side)
        size = exp(self._rng.uniform(*map(log, statement.span)))
        return _two_digits(size * float(beside[0]) / 100 if statement.percent else size)

    def _limit(self, figure: Decimal, side: int) -> Decimal:
        """A round number a little above a figure or, with a side of -1, below it."""
        return _two_digits(float(figure) * self._rng.uniform(1.02, 1.55) ** side)

    def _pick(
        self, low: Decimal, high: Decimal, leading: tuple[int, ...] = _RATES, places: int = 0
    ) -> Decimal | None:
        fitting = [n for n in _round_numbers(leading, places) if low <= n <= high]
        return self._rng.choice(fitting) if fitting else None

    def _constant(self, statement: Statement, low: Decimal, high: Decimal) -> Decimal | None:
        if statement.percent:
            percentage = self._pick(low, high)
            return percentage and plain(percentage / 100)
        size = self._unit_size if statement.inputs == (FACT,) else 1
        cents = statement.is_money("k") and low * size < 5
        return self._pick(low * size, high * size, places=2 * cents)

    def _draw(
        self, statement: Statement, kind: str, inputs: list[Decimal], side: int
    ) -> Rule | None:
        rule, figure = Rule(cast(Operation, kind), False, list(statement.inputs)), inputs[0]
        if statement.span and kind == "band":
            low = self._pick(*statement.span)
            high = low and self._pick(low * 6 / 5, low * 8 / 5)
            if low is None or high is None:
                return None
            rule.levels = (low, high)
        elif statement.span:
            if (constant := self._constant(statement, *statement.span)) is None:
                return None
            rule.constant, figure = constant, figure * constant

        if kind in ("cap", "floor", "band"):
            rule.limit = self._limit(figure, side)
        elif kind in _STEPS:
            size = self._unit_size if "{step} {units}" in statement.text else 1
            least, most = (end / size for end in statement.steps)
            coarsest = figure / 2 if kind == "round_up" else figure * 3 / 4
            rule.step = self._pick(max(least, figure / 12), min(most, coarsest), _STEPS[kind])
            if rule.step is None:
                return None
        elif kind == "dated":
            months = self._rng.choice((-1, 1)) * self._rng.randint(2, 9)
            rule.as_of = months_after(self._effective, months)
        elif kind == "verdict":
            rule.constant = self._limit(figure, side) if len(inputs) == 1 else None
            rule.op = "above" if figure > (rule.constant or inputs[1]) else "below"
        value = outcome(rule, inputs)
        rule.value = value if isinstance(value, bool) else plain(value)
        return rule


def _is_sound(statement: Statement, before: Value, after: Value) -> bool:
    """Whether a figure can be written as it is, and either stays or moves visibly."""
    if isinstance(before, bool):
        return before
    fits = before >= 2 and decimal_places(before) <= 2 * statement.is_money("v")
    return fits and (after == before or (after > 0 and _apart(before, Decimal(after))))


def _is_clear(rule: Rule, inputs: Sequence[Decimal]) -> bool:
    """Whether these inputs keep their distance from every point at which the rule turns."""
    if rule.op in ("above", "below", "larger", "smaller"):
        return _apart(inputs[0], rule.constant or inputs[1])
    figure = inputs[0] * (rule.constant or 1)
    turn = round(figure / rule.step) * rule.step if rule.step else rule.limit
    return turn is None or _apart(figure, turn)
