"""Making one item from one fact, in either edition: a draft, validation and, last, disguise."""

from random import Random

from msgspec.structs import replace

from ...errors import InputError
from ...items import Document, Item, Unit
from . import hard, recipe
from .construction import item_problems
from .facts import Fact

_TRIES_PER_ITEM = 2000
_SIZES = (4, 5, 6, 7)
# How often each number of affected units is drawn. Small graphs have few shapes to vary among.
_SIZE_WEIGHTS = {"recipe": (2, 5, 7, 6), "hard": (2, 5, 11, 12)}
# Letter, digit, letter: never a word, nor a number to a spreadsheet.
_LETTERS = "bcdfghjkmnpqrstvwxz"
_IDS = [first + digit + last for first in _LETTERS for digit in "23456789" for last in _LETTERS]


def make_item(fact: Fact, number: str, partition: str, seed: int, edition: str = "recipe") -> Item:
    """The item for a fact. Its text depends on nothing but the fact, the seed and the edition."""
    is_hard = edition == "hard"
    rng = Random(f"{seed} {fact.source_id} {fact.subject}" + " hard" * is_hard)
    (n_affected,) = rng.choices(_SIZES, _SIZE_WEIGHTS[edition])
    for _ in range(_TRIES_PER_ITEM):
        draft = (hard if is_hard else recipe).draft(rng, fact, n_affected)
        if draft is not None and not any(item_problems(draft, draft.construction).values()):
            item = _disguised(rng, draft, keep_sentence_order=is_hard)
            # The suffix keeps a run on one build from being scored against another.
            item_id = f"{number}-{''.join(rng.choices(_LETTERS, k=4))}"
            return replace(item, item_id=item_id, partition=partition)
    raise InputError(
        f"no valid item can be built on {fact.subject!r} with the value {fact.value}; "
        "reword or remove that fact"
    )


def _disguised(rng: Random, draft: Item, keep_sentence_order: bool) -> Item:
    """The same item with opaque ids, and no trace of construction order."""
    assert draft.edit and draft.edges and draft.construction
    old_ids = [unit.unit_id for unit in draft.units()]
    ids = dict(zip(old_ids, rng.sample(_IDS, len(old_ids)), strict=True))
    documents = []
    for number, document in enumerate(rng.sample(draft.documents, len(draft.documents)), 1):
        units = [Unit(ids[unit.unit_id], unit.text, unit.role) for unit in document.units]
        units = units if keep_sentence_order else rng.sample(units, len(units))
        documents.append(Document(doc_id=f"d{number}", title=document.title, units=units))
    rules = {
        ids[key]: replace(rule, inputs=[ids[source] for source in rule.inputs])
        for key, rule in draft.construction.rules.items()
    }
    return replace(
        draft,
        edit=replace(draft.edit, unit_id=ids[draft.edit.unit_id]),
        documents=documents,
        edges=sorted((ids[source], ids[target]) for source, target in draft.edges),
        construction=replace(draft.construction, rules=dict(sorted(rules.items()))),
    )
