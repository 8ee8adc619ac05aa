"""Checking items against the rules of construction, as far as their fields allow."""

from collections import Counter
from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from functools import cached_property

import pandas as pd
from msgspec import ValidationError, convert

from ...items import Item
from ...scoring import numeric_spans
from ...study import Study, check_study
from ..criteria import EDITIONS
from .rules import Construction, Rule, Value, evaluate, reached

_NOT_EXECUTABLE = "the rules cannot be executed: look for a bad field, a cycle or a wrong input"


class _Parts:
    """What several checks need of one item."""

    def __init__(self, item: Item, construction: Construction) -> None:
        self.item, self.construction, self.rules = item, construction, construction.rules
        self.limits = EDITIONS[construction.edition]["construction"]
        self.units = item.units()
        self.affected = item.affected_ids()
        self.edited = item.edit.unit_id if item.edit else None
        self.numbers = {u.unit_id: _numbers(u.text) for u in self.units if u.text is not None}
        self.old = _numbers(item.edit.old if item.edit else None)
        self.new = _numbers(item.edit.new if item.edit else None)

    @cached_property
    def before(self) -> dict[str, Value]:
        return evaluate(self.rules, {})

    @cached_property
    def unmoved(self) -> set[str]:
        """The units of a hard item that the edit reaches and leaves as they were."""
        if self.construction.edition == "recipe" or self.edited is None:
            return set()
        return reached(self.rules, self.edited).difference(self.affected)


def _numbers(text: str | None) -> set[Decimal]:
    """The sizes of the numbers in a text, however they are grouped or signed."""
    numbers = set()
    for span in numeric_spans(text or ""):
        try:
            numbers.add(Decimal(span.replace(",", "").lstrip("-−")))
        except InvalidOperation:  # a date or a version, such as 1.2.3
            continue
    return numbers


# Each check gives its problem, "" if there is none, or None if the item lacks what it needs.
def _in_range(limits: list[int], count: int) -> str | None:
    low, high = limits
    if not count:
        return None
    return "" if low <= count <= high else f"has {count}, not {low} to {high}"


def _listing(problem: str, unit_ids: list[str]) -> str:
    return f"{problem}: {', '.join(unit_ids)}" if unit_ids else ""


def _hops(parts: _Parts) -> str | None:
    if not parts.item.edges:
        return None
    far = [key for key, hops in parts.item.hops().items() if hops > parts.limits["max_hops"]]
    return _listing("too many hops from the edit", far)


def _across_documents(parts: _Parts) -> str | None:
    if not parts.units:
        return None
    touched = sum(any(u.unit_id in parts.affected for u in d.units) for d in parts.item.documents)
    return "" if touched > 1 else "all affected units are in one document"


def _old_value_shown(parts: _Parts) -> str | None:
    if not parts.old or parts.edited not in parts.numbers:
        return None
    return "" if parts.old <= parts.numbers[parts.edited] else "the edited unit lacks the old value"


def _value_tokens(parts: _Parts) -> str | None:
    values = parts.old | parts.new
    if not values or not parts.numbers:
        return None
    downstream = [key for key in (*parts.affected, *sorted(parts.unmoved)) if key != parts.edited]
    leaking = [key for key in downstream if not values.isdisjoint(parts.numbers.get(key, ()))]
    return _listing("the old or new value appears downstream", leaking)


def _stated(parts: _Parts) -> str | None:
    if not parts.rules or not parts.numbers:
        return None

    def shown(rule: Rule, numbers: set[Decimal]) -> bool:
        constant = rule.constant
        has_constant = constant is None or constant in numbers or 100 * constant in numbers
        return has_constant and numbers.issuperset(rule.numbers())

    lacking = [k for k, rule in parts.rules.items() if not shown(rule, parts.numbers.get(k, set()))]
    return _listing("the text lacks its rule's value or constant", lacking)


def _edges(parts: _Parts) -> str | None:
    if not parts.rules or parts.item.edges is None:
        return None
    linked = parts.rules.keys() - parts.unmoved
    implied = {(source, key) for key in linked for source in parts.rules[key].inputs}
    odd = sorted(implied.symmetric_difference(parts.item.edges))
    return _listing("edges and rules disagree", [f"{source} → {key}" for source, key in odd])


def _true_before(parts: _Parts) -> str | None:
    if not parts.rules:
        return None
    wrong = [key for key, value in parts.before.items() if value != parts.rules[key].value]
    return _listing("false before the edit", wrong)


def _changes(parts: _Parts) -> str | None:
    if not parts.rules or parts.edited is None or len(parts.new) != 1:
        return None
    after = evaluate(parts.rules, {parts.edited: min(parts.new)}, parts.construction.effective)
    changed = {key for key, value in parts.before.items() if value != after[key]}
    return _listing("the key and the rules disagree", sorted(changed ^ {*parts.affected}))


def _distractors(parts: _Parts) -> str | None:
    if not parts.rules:
        return None
    roles = {unit.role for unit in parts.units if unit.unit_id not in parts.affected}
    lacking = [role for role in ("feeder", "same_subject") if role not in roles]
    derived = [key in parts.affected for key, rule in parts.rules.items() if rule.inputs]
    if derived.count(False) < 2 * derived.count(True):
        lacking.append("two unaffected derived units per affected one")
    return _listing("lacks", lacking)


def _unmoved(parts: _Parts) -> str | None:
    if not parts.rules or "min_unmoved_share" not in parts.limits:
        return None
    n_unmoved, n_reached = len(parts.unmoved), len(parts.unmoved) + len(parts.affected)
    if n_unmoved < parts.limits["min_unmoved_share"] * n_reached:
        return f"only {n_unmoved} of the {n_reached} units reached stay as they were"
    marked = {unit.unit_id for unit in parts.units if unit.role == "unmoved"}
    return _listing("the role and the rules disagree", sorted(marked ^ parts.unmoved))


# A description is filled in from the edition's limits.
_CHECKS: dict[str, tuple[str, Callable[[_Parts], str | None]]] = {
    "documents": (
        "{documents[0]} to {documents[1]} documents",
        lambda parts: _in_range(parts.limits["documents"], len(parts.item.documents)),
    ),
    "units": (
        "{units[0]} to {units[1]} units",
        lambda parts: _in_range(parts.limits["units"], len(parts.units)),
    ),
    "affected": (
        "{affected[0]} to {affected[1]} affected units",
        lambda parts: _in_range(parts.limits["affected"], len(parts.affected) * bool(parts.units)),
    ),
    "hops": ("At most {max_hops} hops from the edit", _hops),
    "across_documents": ("The affected units span documents", _across_documents),
    "old_value_shown": ("The edited unit shows the old value", _old_value_shown),
    "value_tokens": ("Neither edited value appears downstream", _value_tokens),
    "stated": ("Each unit shows its rule's value and constant", _stated),
    "edges": ("The edges are the rules' inputs", _edges),
    "true_before": ("Each statement is true before the edit", _true_before),
    "changes": ("Each affected unit changes, and no other does", _changes),
    "distractors": ("Feeders, same-subject units and decoys are present", _distractors),
    "unmoved": ("At least {min_unmoved_share:.0%} of the units reached are unmoved", _unmoved),
}


def rule_descriptions(edition: str) -> dict[str, str]:
    """Each rule that an edition's items must keep, in words."""
    limits = EDITIONS[edition]["construction"]
    rules = [rule for rule in _CHECKS if rule != "unmoved" or "min_unmoved_share" in limits]
    described = {rule: _CHECKS[rule][0].format(**limits) for rule in rules}
    return described | {"own_source": "No record or subject starts two items"}


def item_problems(item: Item, construction: Construction) -> dict[str, str]:
    """Each rule that can be checked on this item alone, with its problem or ""."""
    parts, problems = _Parts(item, construction), {}
    for rule, (_, check) in _CHECKS.items():
        try:
            problem = check(parts)
        except (ArithmeticError, KeyError, RecursionError, TypeError, ValueError):
            problem = _NOT_EXECUTABLE
        if problem is not None:
            problems[rule] = problem
    return problems


def _construction_of(item: Item) -> Construction | None:
    """None stands for a damaged one. Another tool may use the field for something else."""
    if "rules" not in item.built:
        return Construction()
    try:
        return convert(item.construction, Construction)
    except ValidationError:
        return None


def rule_checks(study: Study) -> Iterator[tuple[str, str, str]]:
    """Each check that can be made, as item id, rule and problem ("" if there is none)."""
    check_study(study)
    constructions = [_construction_of(item) for item in study.items]
    records = Counter(item.source for item in study.items)
    subjects = Counter(one.subject for one in constructions if one)
    for item, construction in zip(study.items, constructions, strict=True):
        if construction is None:
            yield item.item_id, "true_before", _NOT_EXECUTABLE
            continue
        for rule, problem in item_problems(item, construction).items():
            yield item.item_id, rule, problem
        if subject := construction.subject:
            shared = records[item.source] > 1 or subjects[subject] > 1
            yield item.item_id, "own_source", "shares its record or subject" if shared else ""


def construction_problems(study: Study) -> pd.DataFrame:
    """List every way in which an item breaks the rules of construction.

    Sizes, hops and value tokens are checked on any item that has the fields. On items from
    ``build``, the rules are also executed before and after the edit.

    Parameters
    ----------
    study : Study

    Returns
    -------
    DataFrame
        ``item_id``, ``rule`` and ``problem``; no rows if all is well.
    """
    rows = [row for row in rule_checks(study) if row[2]]
    return pd.DataFrame(rows, columns=["item_id", "rule", "problem"])
