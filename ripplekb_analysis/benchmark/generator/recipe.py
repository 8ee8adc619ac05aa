"""Drafting an item by the post's recipe: three grown graphs, put into sentences."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import islice
from random import Random

from ...items import Document, Edit, Item, Unit
from ..criteria import EDITIONS
from .facts import Fact
from .graphs import Grower, Node, given
from .measures import measure_named
from .names import invented_names, peer_name, short_name
from .prose import Writer, document_titles
from .rules import Construction, Rule, decimal_places, last_place, plain, written

_LIMITS = EDITIONS["recipe"]["construction"]
_GRAPHS = 3  # the affected one and two decoys
_EXTRAS = ("decoy", "feeder", "same_subject", "remark")


def _givens(rng: Random, fact: Fact, n_feeders: int) -> list[Node]:
    """The graphs' roots, the real one first and all as round as it, then the feeders."""
    step = last_place(fact.value)
    real = int(fact.value / step)
    centre = max(real, 16)
    others = [n for n in rng.sample(range(centre // 2, 3 * centre // 2), 8) if n != real]
    direction = 1 if real < 8 or rng.random() < 0.55 else -1
    nodes = []
    for size in (real, *others[: _GRAPHS - 1]):
        change = direction * rng.randint(max(2, size * 15 // 100), max(3, size * 45 // 100))
        nodes.append(given(size * step, (size + change) * step, fact.unit))
    for size in others[_GRAPHS - 1 :][:n_feeders]:
        # Were all figures whole thousands, each sum would repeat the edited value's "000".
        value = size * step + (10 * rng.randrange(1, int(step) // 10) if step >= 1000 else 0)
        nodes.append(given(value, value, fact.unit))
    return nodes


def _extras(rng: Random, n_affected: int) -> list[str]:
    """The units beyond the fewest possible, which bring an item to about 3.7 per affected one."""
    if n_affected > 5:
        return rng.sample(_EXTRAS, rng.randint(0, 2))
    # In a small item the cutoff covers most derived units, unless there is one more decoy.
    return ["decoy", *rng.sample(_EXTRAS[1:], rng.randint(0, n_affected - 4))]


def draft(rng: Random, fact: Fact, n_affected: int) -> Item | None:
    """An item with its units in construction order, or None if this try led nowhere."""
    subject, places = short_name(fact.subject), decimal_places(fact.value)
    extras = _extras(rng, n_affected)
    givens = _givens(rng, fact, 2 + ("feeder" in extras))
    roots, root = givens[:_GRAPHS], givens[0]
    if any(node.before == root.after for node in givens):
        return None
    grower = Grower(rng, roots, givens[_GRAPHS:], measure_named(fact.measure), places)
    graphs = []
    for start in roots:
        size = n_affected - 1 + ("decoy" in extras and start is roots[-1])
        tries = (grower.grow(start, size) for _ in range(8))
        if (graph := next(filter(None, tries), None)) is None:
            return None
        graphs.append(graph)
    derived = [node for graph in graphs for node in graph]

    names = invented_names(rng, avoid=fact.subject)
    subjects = {node: peer_name(subject, names) for node in givens[1:]}
    writer = Writer(rng, fact, {root: subject} | subjects, [*islice(names, n_affected + 1)])
    if not writer.name_figures(rng.sample(derived, len(derived))):
        return None

    ids = {node: str(place) for place, node in enumerate([*givens, *derived])}
    feeders = {source for node in graphs[0] for source in node.inputs} - {root, *graphs[0]}
    roles = dict.fromkeys(feeders, "feeder") | dict.fromkeys([root, *graphs[0]])
    units = [Unit(ids[node], writer.statement(node), roles.get(node, "unrelated")) for node in ids]
    about = [root] * (1 + ("same_subject" in extras))
    about += rng.sample(givens[1:], "remark" in extras)
    numbers = [n for n in rng.sample(range(3, 90), 30) if not grower.leaks(Decimal(n))]
    if not numbers:  # the new value ends in ".00", as every whole number does
        return None
    for node, text in zip(about, writer.remarks(about, numbers), strict=True):
        units.append(Unit(str(len(units)), text, "same_subject" if node is root else "unrelated"))

    titles = document_titles(rng, names, rng.randint(*_LIMITS["documents"]))
    rules = {ids[node]: _rule(node, [ids[source] for source in node.inputs]) for node in ids}
    new = written(Decimal(root.after), places)
    return Item(
        item_id="draft",
        source_id=fact.source_id,
        edit=Edit(ids[root], written(fact.value), new, writer.edit(root)),
        documents=_dealt(rng, units, titles),
        edges=[(source, key) for key, rule in rules.items() for source in rule.inputs],
        construction=Construction(fact.measure, fact.subject, rules),
    )


def _rule(node: Node, inputs: list[str]) -> Rule:
    value = node.before if isinstance(node.before, bool) else plain(node.before)
    return Rule(node.op, value, inputs, node.constant and plain(node.constant))


def _dealt(rng: Random, units: Sequence[Unit], titles: Sequence[str]) -> list[Document]:
    """Documents of nearly equal size, each with a random part of the units."""
    places = [place % len(titles) for place in range(len(units))]
    rng.shuffle(places)
    return [
        Document(title=title, units=[u for u, at in zip(units, places, strict=True) if at == place])
        for place, title in enumerate(titles)
    ]
