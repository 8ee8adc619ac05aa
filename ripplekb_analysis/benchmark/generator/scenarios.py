"""The hard edition's scenarios, read from their data files. docs/hard-edition.md has the format."""

import re
import tomllib
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from importlib.resources import files
from typing import Any

from .facts import Fact
from .rules import decimal_places

FACT = "fact"  # what a scenario's rules call the edited figure
_LEAST_VALUE = 10  # below this, every step is too near a rounding point
_RANGE = re.compile(r"([\d.]+)-([\d.]+)(%?)")


@dataclass(frozen=True)
class Statement:
    """A sentence with the kind of its rule, which a remark lacks, and its numbers' ranges."""

    text: str
    kind: str = ""
    inputs: tuple[str, ...] = ()
    span: tuple[Decimal, Decimal] | None = None
    percent: bool = False
    steps: tuple[Decimal, ...] = (Decimal(0), Decimal("Infinity"))

    def is_money(self, field: str) -> bool:
        return f"${{{field}}}" in self.text


@dataclass(frozen=True)
class Scenario:
    """A set of documents whose figures rest on one fact, and the facts that suit it.

    ``units`` gives the size of each accepted unit in the one that ``values`` and the rates on the
    fact are written for. ``subjects`` is a pattern that the subject must hold.
    """

    name: str
    measures: list[str]
    units: dict[str, Decimal]
    values: list[Decimal]
    figure: str
    fact: str
    documents: dict[str, list[str]]
    statements: dict[str, Statement]
    subjects: str = ""
    change: str = "changes"

    def suits(self, fact: Fact) -> bool:
        (low, high), size = self.values, self.units.get(fact.unit, 0)
        return (
            fact.measure in self.measures
            and low <= fact.value * size < high
            and fact.value >= _LEAST_VALUE
            # A tiny unit is charged in cents, and a fraction of it would give parts of a cent.
            and decimal_places(fact.value) <= (2 if 10 * size >= 1 else 0)
            and re.search(self.subjects, fact.subject) is not None
        )


def _statement(entry: str | list[str]) -> Statement:
    if isinstance(entry, str):
        return Statement(entry)
    (rule, _, per), text = entry[0].partition(" per "), entry[1]
    steps = tuple(map(Decimal, per.split("-"))) if per else Statement.steps
    kind, *words = rule.split()
    if not words or not (span := _RANGE.fullmatch(words[-1])):
        return Statement(text, kind, tuple(words), steps=steps)
    return Statement(
        text, kind, tuple(words[:-1]), (Decimal(span[1]), Decimal(span[2])), bool(span[3]), steps
    )


def _scenario(name: str, documents: dict[str, dict[str, Any]], **fields: Any) -> Scenario:
    entries = (entry for document in documents.values() for entry in document.items())
    return Scenario(
        name,
        documents={title: list(document) for title, document in documents.items()},
        statements={key: _statement(entry) for key, entry in entries},
        **fields,
    )


@cache
def scenarios() -> list[Scenario]:
    """Every scenario that the package ships, by name."""
    folder = files("ripplekb_analysis") / "data" / "scenarios"
    texts = {file.name: file for file in folder.iterdir() if file.name.endswith(".toml")}
    return [
        _scenario(
            name.removesuffix(".toml"),
            **tomllib.loads(texts[name].read_text("utf-8"), parse_float=Decimal),
        )
        for name in sorted(texts)
    ]


def scenarios_for(fact: Fact) -> list[Scenario]:
    """The scenarios in which a fact of this measure, size and subject makes sense."""
    return [scenario for scenario in scenarios() if scenario.suits(fact)]
