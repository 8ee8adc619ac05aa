"""Putting statements into sentences, each of which states its whole rule."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from random import Random

from .facts import Fact
from .graphs import Node
from .measures import MONEY, SINGULAR, WORDS, measure_named
from .rules import Value, decimal_places, written


def sentence(clause: str) -> str:
    """A clause with its capital and its full stop."""
    return f"{clause[0].upper()}{clause[1:]}."


def _amount(number: Decimal, unit: str, places: int = 0) -> str:
    if unit == MONEY and number % 1:
        places = max(places, 2)
    noun = SINGULAR.get(unit, unit) if number == 1 else unit
    return f"{written(number, places)} {noun}".strip()


def document_titles(rng: Random, names: Iterator[str], count: int) -> list[str]:
    """Titles that say nothing of what each document holds."""
    return [f"{next(names)} {kind}" for kind in rng.sample(WORDS["titles"], count)]


class Writer:
    """Words the statements of one item.

    The figures of all graphs draw on one small pool of names: "the Talusk total" may change
    while "the Talusk grant" does not, so a shared name alone proves no link.
    """

    def __init__(
        self, rng: Random, fact: Fact, subjects: Mapping[Node, str], pool: Sequence[str]
    ) -> None:
        self._rng, self._subjects, self._pool = rng, subjects, pool
        self._statement = measure_named(fact.measure).statement
        self._phrases = {node: f"the {fact.measure} of {name}" for node, name in subjects.items()}
        self._places = {fact.unit: decimal_places(fact.value)}
        # "The page count of Elms is 88" needs no unit.
        implied = fact.measure == f"{SINGULAR.get(fact.unit)} count"
        self._unit_after_phrase = "" if implied else fact.unit

    def name_figures(self, nodes: Iterable[Node]) -> bool:
        """Name each derived figure; False if the pool is too small to keep them distinct."""
        taken: set[tuple[str, str]] = set()
        for node in nodes:
            if isinstance(node.before, bool):
                continue
            # One name never serves two figures of a form, whose nouns could pass for synonyms.
            free = [name for name in self._pool if (name, node.form) not in taken]
            if not free:
                return False
            name = self._rng.choice(free)
            taken.add((name, node.form))
            noun = node.rate.noun if node.rate else self._rng.choice(WORDS["nouns"][node.form])
            self._phrases[node] = f"the {name} {noun}"
        return True

    def statement(self, node: Node) -> str:
        """The sentence for one figure or truth."""
        template = self._rng.choice(WORDS["templates"][node.form])
        value = self._value(node.before, node, node.unit)
        if node.op == "given":
            fields = {
                "statement": self._statement.format(subject=self._subjects[node], value=value),
                "phrase": self._phrases[node],
                "figure": self._value(node.before, node, self._unit_after_phrase),
            }
        else:
            fields = dict(zip("ab", map(self._phrases.__getitem__, node.inputs), strict=False))
            fields |= {
                "name": self._phrases.get(node, ""),
                "k": self._constant(node),
                "value": value,
            }
        return sentence(template.format(**fields))

    def remarks(self, about: Sequence[Node], numbers: Sequence[int]) -> list[str]:
        """A sentence on each of these subjects that depends on no figure."""
        templates = self._rng.sample(WORDS["remarks"], len(about))
        return [
            sentence(
                template.format(
                    subject=self._subjects[node],
                    phrase=self._phrases[node],
                    name=self._rng.choice(self._pool),
                    number=self._rng.choice(numbers),
                    month=self._rng.choice(WORDS["months"]),
                )
            )
            for node, template in zip(about, templates, strict=True)
        ]

    def edit(self, root: Node) -> str:
        """What a system is told of the edit."""
        old = self._value(root.before, root, self._unit_after_phrase)
        new = self._value(root.after, root, self._unit_after_phrase)
        return sentence(f"{self._phrases[root]} changes from {old} to {new}")

    def _value(self, value: Value, node: Node, unit: str) -> str:
        """A figure; those in the fact's unit all have the fact's decimals."""
        return _amount(Decimal(value), unit, self._places.get(node.unit, 0))

    def _constant(self, node: Node) -> str:
        (source, *_), number = node.inputs, node.shown_constant
        if node.rate:
            return f"{_amount(number, node.rate.unit)} per {SINGULAR[source.unit]}"
        after_phrase = source.op == "given" and node.form in ("above", "below")
        unit = self._unit_after_phrase if after_phrase else node.unit
        return _amount(number, {"portion": "percent", "multiple": ""}.get(node.form, unit))
