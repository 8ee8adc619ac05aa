"""Putting statements into sentences, each of which states its whole rule."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from random import Random

from .facts import Fact
from .graphs import Node
from .measures import MONEY, SINGULAR, measure_named
from .rules import Value, decimal_places, written

# {name} is the figure defined, {a} and {b} its inputs, {k} its constant. About half of the
# templates of every kind open with a name, so that the opening gives nothing away.
_TEMPLATES = {
    "given": (
        "{statement}",
        "{statement}",
        "{statement}",
        "{phrase} is listed as {figure}",
        "the records give {phrase} as {figure}",
        "on file, {phrase} stands at {figure}",
    ),
    "sum": (
        "{name}, which adds {a} to {b}, is {value}",
        "{name} is {a} plus {b}, or {value}",
        "{name} combines {a} with {b} and comes to {value}",
        "adding {a} and {b} gives {name}, {value}",
        "at {value}, {name} is the sum of {a} and {b}",
        "together, {a} and {b} make up {name} of {value}",
    ),
    "difference": (
        "{name}, defined as {a} minus {b}, is {value}",
        "{name} is the amount by which {a} exceeds {b}: {value}",
        "{a} exceeds {b} by {value}, a difference known as {name}",
        "subtracting {b} from {a} leaves {name} of {value}",
        "at {value}, {name} equals {a} minus {b}",
    ),
    "charge": (
        "{name} is worked out from {a} at {k} and comes to {value}",
        "{name}, which is based on {a} at {k}, stands at {value}",
        "{name} of {value} is calculated on {a} at {k}",
        "with {a} as its base and {k} as its rate, {name} is {value}",
        "applying a rate of {k} to {a} gives {name}, {value}",
        "reckoned on {a} at {k}, {name} comes to {value}",
    ),
    "portion": (
        "{name} is a fixed {k} of {a}, which makes it {value}",
        "{name}, defined as a fixed {k} of {a}, is {value}",
        "taking a fixed {k} of {a} gives {name}, {value}",
        "at a fixed {k} of {a}, {name} amounts to {value}",
    ),
    "multiple": (
        "{name} is {k} times {a}, or {value}",
        "{name}, defined as {k} times {a}, comes to {value}",
        "multiplying {a} by {k} gives {name} of {value}",
        "at {k} times {a}, {name} reaches {value}",
    ),
    "raise": (
        "{name} is {a} plus a fixed {k}, or {value}",
        "{name}, always {k} above {a}, is {value}",
        "adding a fixed {k} to {a} gives {name} of {value}",
        "with a fixed {k} on top of {a}, {name} comes to {value}",
    ),
    "cut": (
        "{name} is {a} minus a fixed {k}, or {value}",
        "{name}, always {k} below {a}, is {value}",
        "deducting a fixed {k} from {a} leaves {name} of {value}",
        "at a fixed {k} below {a}, {name} comes to {value}",
    ),
    "share": (
        "{name} expresses {a} as a percentage of {b} and rounds to {value}",
        "{name}, which is {a} divided by {b}, rounds to {value}",
        "dividing {a} by {b} gives {name}, {value} when rounded",
        "expressing {a} as a percentage of {b} gives {name}, which rounds to {value}",
    ),
    "above": (
        "{a} is above {k}",
        "{a} is over the threshold of {k}",
        "{a} is currently more than {k}",
        "as things stand, {a} exceeds {k}",
        "on present figures, {a} is over {k}",
    ),
    "below": (
        "{a} is below {k}",
        "{a} is under the threshold of {k}",
        "{a} is currently less than {k}",
        "as things stand, {a} does not reach {k}",
        "on present figures, {a} is under {k}",
    ),
    "greater": (
        "{a} is greater than {b}",
        "{a} currently exceeds {b}",
        "on present figures, {a} is greater than {b}",
    ),
    "less": (
        "{a} is less than {b}",
        "{a} is currently lower than {b}",
        "on present figures, {a} is less than {b}",
    ),
}
# What a figure is called after its invented name. A charge takes its rate's noun.
_NOUNS = {
    "sum": ("total", "tally", "aggregate"),
    "difference": ("gap", "margin", "spread"),
    "portion": ("quota", "reserve", "allotment"),
    "multiple": ("forecast", "projection"),
    "raise": ("upper estimate", "high estimate"),
    "cut": ("lower estimate", "low estimate"),
    "share": ("ratio", "index"),
}
# True of a subject whatever its figure is.
_REMARKS = (
    "{subject} appears on page {number} of the {name} register",
    "{subject} is the subject of {number} photographs in the {name} archive",
    "{subject} has had a file at the {name} office since last {month}",
    "{subject} is described in chapter {number} of the {name} handbook",
    "the {name} office is responsible for recording {phrase}",
    "questions about {phrase} go to the {name} office",
    "the {name} archive holds {number} letters about {subject}",
    "every {month}, the {name} committee meets to discuss {subject}",
)
_MONTHS = ("January", "February", "April", "June", "July", "September", "October", "November")
_TITLES = ("working notes", "planning file", "records", "briefing", "ledger", "memorandum")


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _amount(number: Decimal, unit: str, places: int = 0) -> str:
    if unit == MONEY and number % 1:
        places = max(places, 2)
    noun = SINGULAR.get(unit, unit) if number == 1 else unit
    return f"{written(number, places)} {noun}".strip()


def document_titles(rng: Random, names: Iterator[str], count: int) -> list[str]:
    """Titles that say nothing of what each document holds."""
    return [f"{next(names)} {kind}" for kind in rng.sample(_TITLES, count)]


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
            noun = node.rate.noun if node.rate else self._rng.choice(_NOUNS[node.form])
            self._phrases[node] = f"the {name} {noun}"
        return True

    def statement(self, node: Node) -> str:
        """The sentence for one figure or truth."""
        template = self._rng.choice(_TEMPLATES[node.form])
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
        return [
            sentence(
                template.format(
                    subject=self._subjects[node],
                    phrase=self._phrases[node],
                    name=self._rng.choice(self._pool),
                    number=self._rng.choice(numbers),
                    month=self._rng.choice(_MONTHS),
                )
            )
            for node, template in zip(about, self._rng.sample(_REMARKS, len(about)), strict=True)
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
