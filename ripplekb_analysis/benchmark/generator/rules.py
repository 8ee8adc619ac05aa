"""The executable rules behind an item's statements, as its ``construction`` field holds them."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from math import ceil
from operator import add, gt, lt, mul, sub
from typing import Any, Literal

from msgspec import Struct

Value = Decimal | bool
Operation = Literal[
    "given",
    "sum",
    "difference",
    "product",
    "share",
    "above",
    "below",
    # Only in the hard edition:
    "larger",
    "smaller",
    "dated",
    "cap",
    "floor",
    "blocks",
    "full_blocks",
    "round_up",
    "band",
]


class Rule(Struct, omit_defaults=True, gc=False):
    """What a unit states: ``op`` of its inputs and its other fields gives ``value``."""

    op: Operation
    value: Value
    inputs: list[str] = []
    constant: Decimal | None = None
    limit: Decimal | None = None
    step: Decimal | None = None
    levels: tuple[Decimal, Decimal] | None = None
    as_of: date | None = None

    def numbers(self) -> list[Decimal]:
        """The numbers that its sentence must show, the constant apart."""
        shown = (self.value, self.limit, self.step, *(self.levels or ()))
        return [number for number in shown if isinstance(number, Decimal)]


class Construction(Struct, omit_defaults=True, gc=False):
    """How an item was built. ``effective`` is the day on which a hard item's edit takes effect."""

    measure: str | None = None
    subject: str | None = None
    rules: dict[str, Rule] = {}
    edition: Literal["recipe", "hard"] = "recipe"
    effective: date | None = None


def _percentage(part: Decimal, whole: Decimal) -> Decimal:
    return (100 * part / whole).to_integral_value(ROUND_HALF_UP)


_OF_TWO_FIGURES: dict[str, Callable[..., Value]] = {
    "sum": add,
    "difference": sub,
    "product": mul,
    "share": _percentage,
    "above": gt,
    "below": lt,
    "larger": max,
    "smaller": min,
    "dated": mul,
}
# These take their input times the constant, if there is one.
_OF_SCALED_FIGURE: dict[str, Callable[[Decimal, Any], Decimal]] = {
    "cap": lambda figure, rule: min(figure, rule.limit),
    "floor": lambda figure, rule: max(figure, rule.limit),
    "blocks": lambda figure, rule: Decimal(ceil(figure / rule.step)),
    "full_blocks": lambda figure, rule: figure // rule.step,
    "round_up": lambda figure, rule: ceil(figure / rule.step) * rule.step,
    "band": lambda figure, rule: rule.levels[figure > rule.limit],
}


def apply(op: Operation, first: Value, second: Value) -> Value:
    """The exact result of an operation on two figures; only a share is rounded."""
    return _OF_TWO_FIGURES[op](first, second)


def outcome(rule: Rule, inputs: Sequence[Value]) -> Value:
    """What a rule gives for these values of its inputs."""
    if rule.op in _OF_TWO_FIGURES:
        return apply(rule.op, *inputs, *(() if rule.constant is None else (rule.constant,)))
    (figure,) = inputs
    return _OF_SCALED_FIGURE[rule.op](Decimal(figure) * (rule.constant or 1), rule)


def evaluate(
    rules: Mapping[str, Rule], edits: Mapping[str, Decimal], effective: date | None = None
) -> dict[str, Value]:
    """Work out every unit's value from the given ones, with ``edits`` replacing some of those.

    A figure set as of a day before the edits are ``effective`` keeps its value.

    Examples
    --------
    >>> rules = {"a": Rule("given", Decimal(4)), "b": Rule("below", True, ["a"], Decimal(5))}
    >>> evaluate(rules, {})["b"], evaluate(rules, {"a": Decimal(6)})["b"]
    (True, False)
    """
    values: dict[str, Value] = {}

    def work_out(unit_id: str) -> Value:
        rule = rules[unit_id]
        if rule.op == "given" or (effective and rule.as_of and rule.as_of < effective):
            value = edits.get(unit_id, rule.value)
        else:
            inputs = [values[key] if key in values else work_out(key) for key in rule.inputs]
            value = outcome(rule, inputs)
        values[unit_id] = value
        return value

    return {key: values[key] if key in values else work_out(key) for key in rules}


def reached(rules: Mapping[str, Rule], unit_id: str) -> set[str]:
    """A unit and all that rest on it, whether or not a change would get through to them."""
    found = {unit_id}
    while more := {k for k in rules.keys() - found if not found.isdisjoint(rules[k].inputs)}:
        found |= more
    return found


def plain(number: Decimal) -> Decimal:
    """The same number with no exponent and no trailing zeros, as a rule stores it."""
    return Decimal(f"{number.normalize():f}")


def decimal_places(number: Decimal) -> int:
    """How many decimals a number needs."""
    return len(f"{number.normalize():f}".partition(".")[2]) if number % 1 else 0


def last_place(number: Decimal) -> Decimal:
    """The step in which a figure as round as this one moves: 10 for 5,000, 0.1 for 81.4."""
    step = Decimal(1).scaleb(-decimal_places(number))
    while number % (10 * step) == 0 and number >= 200 * step:
        step *= 10
    return step


def written(number: Decimal, places: int = 0) -> str:
    """A number with thousands separators and at least ``places`` decimals."""
    return f"{number:,.{max(decimal_places(number), places)}f}"
