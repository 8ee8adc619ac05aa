"""Drafting an item of the hard edition: a scenario's memos, which absorb most of an edit."""

import re
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from math import ceil
from random import Random

from ...items import Document, Edit, Item, Unit
from .facts import Fact
from .gates import Figures, months_after, plan
from .measures import SINGULAR
from .names import invented_names, short_name
from .prose import sentence
from .rules import Construction, Rule, decimal_places, last_place, reached, written
from .scenarios import FACT, Scenario, Statement, scenarios_for

_EDIT_PERCENT = (10, 25)
# Not the locale's names, which would make the items differ between machines.
_MONTHS = "January February March April May June July August September October November December"
# "[first|second]" reads the first way for "above" or a cap, the second for "below" or a floor.
_EITHER_WAY = re.compile(r"\[([^|\]]*)\|([^|\]]*)\]")


def draft(rng: Random, fact: Fact, n_affected: int) -> Item | None:
    """An item with its scenario's names as unit ids, or None if this try led nowhere."""
    scenario = rng.choice(scenarios_for(fact))
    if (moved := plan(rng, scenario, n_affected)) is None:
        return None
    new, effective = _new_value(rng, fact.value), months_after(date(2027, 1, 1), rng.randrange(48))
    figures = Figures(rng, scenario, fact, new, effective)
    derived = (key for key, statement in scenario.statements.items() if statement.inputs)
    if not all(figures.settle(key, key in moved) for key in derived):
        return None
    rules = figures.rules

    names = invented_names(rng, avoid=fact.subject)
    words = {"subject": short_name(fact.subject), "firm": next(names), "place": next(names)}
    words |= {"units": fact.unit, "unit": SINGULAR[fact.unit]}
    statements = {FACT: Statement(scenario.fact)} | scenario.statements
    roles = _roles(scenario, rules, moved)
    units = {
        key: Unit(key, _worded(statement, rules.get(key), words), roles[key])
        for key, statement in statements.items()
    }
    old_text, new_text = written(fact.value), written(new, decimal_places(fact.value))
    figure = f"{scenario.figure.format(**words)} {scenario.change}"
    change = f"from {old_text} to {new_text} {fact.unit}, with effect from {_day(effective)}"
    return Item(
        item_id="draft",
        source_id=fact.source_id,
        edit=Edit(FACT, old_text, new_text, sentence(f"{figure} {change}")),
        documents=[
            Document(title=title, units=[units[key] for key in keys])
            for title, keys in _with_fact(rng, scenario).items()
        ],
        edges=[(s, key) for key in rules if roles[key] != "unmoved" for s in rules[key].inputs],
        construction=Construction(fact.measure, fact.subject, rules, "hard", effective),
        tags={"scenario": scenario.name},
    )


def _new_value(rng: Random, old: Decimal) -> Decimal:
    step = last_place(old)
    least, most = (ceil(old / step * percent / 100) for percent in _EDIT_PERCENT)
    return old + rng.choice((-1, 1)) * rng.randint(least, max(least, most - 1)) * step


def _roles(scenario: Scenario, rules: Mapping[str, Rule], moved: set[str]) -> dict[str, str | None]:
    roles: dict[str, str | None] = {
        key: "same_subject" if "{subject}" in statement.text and not statement.kind else "unrelated"
        for key, statement in scenario.statements.items()
    }
    in_reach = reached(rules, FACT)
    roles |= {source: "feeder" for key in in_reach for source in rules[key].inputs}
    return roles | {key: None if key in moved else "unmoved" for key in in_reach}


def _with_fact(rng: Random, scenario: Scenario) -> dict[str, list[str]]:
    """The documents, with the edited sentence in one that uses it, by its first use."""
    first_uses = {
        title: uses.index(True)
        for title, keys in scenario.documents.items()
        if any(uses := [FACT in scenario.statements[key].inputs for key in keys])
    }
    title = rng.choice(list(first_uses))
    keys = scenario.documents[title].copy()
    keys.insert(rng.randint(0, first_uses[title] + 1), FACT)
    return scenario.documents | {title: keys}


def _day(day: date) -> str:
    return f"{day.day} {_MONTHS.split()[day.month - 1]} {day.year}"


def _worded(statement: Statement, rule: Rule | None, words: Mapping[str, str]) -> str:
    text, fields = statement.text, dict(words)
    if rule is not None:
        text = _EITHER_WAY.sub(r"\1" if rule.op in ("above", "cap") else r"\2", text)
        constant = rule.constant and rule.constant * (100 if statement.percent else 1)
        numbers = {"v": rule.value, "k": constant, "limit": rule.limit or constant}
        low, high = rule.levels or (None, None)
        numbers |= {"step": rule.step, "low": low, "high": high}
        for field, number in numbers.items():
            if isinstance(number, Decimal):
                fields[field] = written(number, 2 * bool(statement.is_money(field) and number % 1))
        fields["date"] = _day(rule.as_of) if rule.as_of else ""
    return sentence(text.format(**fields).removesuffix("."))
