"""Deciding where a change gets through a scenario, and drawing figures that make it so.

A gate is a rule that may stop a change. Its constants are drawn in the same way whatever it is
meant to do, and drawn again until it does that by a clear margin.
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
MARGIN = Decimal("0.02")
# One branch, or a shallow change, would be found by following names from the edit.
# Small graphs may be shallower, as they have too few deep shapes to vary among.
_BRANCHES = (2, 2, 3)
_LEAST_HOPS = {4: 2, 5: 2, 6: 3, 7: 3}
_TOSSES = 40
_TRIES_PER_RULE = 40
_LINEAR = ("sum", "difference", "product")
# The leading digits of the numbers that people choose.
_RATES = (10, 12, 15, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 75, 80, 90)
_STEPS = {
    "blocks": (10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80),
    "full_blocks": (10, 12, 15, 20, 25, 30, 40, 50, 60, 75, 80),
    "round_up": (10, 15, 20, 25, 30, 40, 50),
}


def plan(rng: Random, scenario: Scenario, size: int) -> set[str] | None:
    """Which ``size`` statements are to change, or None if the tosses gave no such set.

    The branches that start to change are drawn first, so that none is likelier than another.
    """
    direct = [key for key, statement in scenario.statements.items() if FACT in statement.inputs]
    starts = rng.sample(direct, rng.choice(_BRANCHES))
    by_shape = {}
    for _ in range(_TOSSES):
        hops, cancels = _toss(rng, scenario, starts)
        if len(hops) == size and (max(hops.values()) >= _LEAST_HOPS[size] or cancels):
            by_shape[*sorted(hops.values())] = set(hops)
    return rng.choice(list(by_shape.values())) if by_shape else None


def _toss(rng: Random, scenario: Scenario, starts: list[str]) -> tuple[dict[str, int], bool]:
    """The hops of what changes after a toss at each later gate, and whether two changes cancel."""
    hops, cancels = dict.fromkeys(starts, 1), False
    for key, statement in scenario.statements.items():
        if moved := [hops[source] for source in statement.inputs if source in hops]:
            can_cancel = statement.kind == "difference" and len(moved) == 2
            if (statement.kind in _LINEAR and not can_cancel) or rng.random() < 0.5:
                hops[key] = min(moved) + 1
            else:
                cancels |= can_cancel
    return {FACT: 0} | hops, cancels


def months_after(day: date, months: int) -> date:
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
    return abs(one - other) >= MARGIN * max(one, other)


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

    def settle(self, key: str, moves: bool) -> bool:
        """Draw a rule, and the givens that it is first to use; False if no draw does as planned."""
        statement = self._statements[key]
        open_givens = [source for source in statement.inputs if source not in self.rules]
        known = [self._before(source) for source in statement.inputs if source in self.rules]
        for _ in range(_TRIES_PER_RULE):
            for source in open_givens:
                value = self._given(self._statements[source], known)
                self.rules[source], self._after[source] = Rule("given", value), value
            before = [self._before(source) for source in statement.inputs]
            after = [Decimal(self._after[source]) for source in statement.inputs]
            if (rule := self._draw(statement, before)) is None:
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
            ):
                return True
        return False

    def _before(self, key: str) -> Decimal:
        return Decimal(self.rules[key].value)

    def _given(self, statement: Statement, beside: Sequence[Decimal]) -> Decimal:
        """A figure in its own range, or a share of the figure ``beside`` it, or a rival to that."""
        if statement.span is None:
            return self._limit(beside[0])
        size = exp(self._rng.uniform(*map(log, statement.span)))
        return _two_digits(size * float(beside[0]) / 100 if statement.percent else size)

    def _limit(self, figure: Decimal) -> Decimal:
        """A round number near a figure, most often on the side that the edit moves it towards."""
        return _two_digits(float(figure) * self._rng.uniform(0.8, 1.55) ** self._direction)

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

    def _draw(self, statement: Statement, inputs: Sequence[Decimal]) -> Rule | None:
        kind, figure = statement.kind, inputs[0]
        rule = Rule(cast(Operation, kind), False, list(statement.inputs))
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
            rule.limit = self._limit(figure)
        elif kind in _STEPS:
            most = 12 if kind == "round_up" else 7
            rule.step = self._pick(figure / most, figure * 3 / 4, _STEPS[kind])
            if rule.step is None:
                return None
        elif kind == "dated":
            months = self._rng.choice((-1, 1)) * self._rng.randint(2, 9)
            rule.as_of = months_after(self._effective, months)
        elif kind == "verdict":
            rule.constant = self._limit(figure) if len(inputs) == 1 else None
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
