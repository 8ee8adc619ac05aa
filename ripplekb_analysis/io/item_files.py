"""Reading and checking the items of a key."""

from functools import partial
from typing import Any

from ..errors import InputError, position
from ..items import Item, plain_id
from .layouts import Columns, item_fields
from .records import records_of


def read_items(
    source: Any, columns: Columns | None = None, min_relevance: float | None = None
) -> tuple[Item, ...]:
    """The items of a key, from a file or from memory, in the order given."""
    columns = columns or Columns(None)
    records = records_of(source, "the key", columns.id_fields)
    prepare = partial(item_fields, columns, min_relevance)
    items: list[Item] = []
    lines: dict[str, int] = {}
    # Parquet fills in every tag and rule of every item, with nulls that ``prepare`` removes.
    always = bool(columns.names) or records.values is not None
    for line, item in records.read(Item, prepare, always=always):
        first = lines.setdefault(item.item_id, line)
        twice = f"is also on {position(records.where, first)}; remove one" if first != line else ""
        if problem := twice or _problem(item):
            raise InputError(f"item {item.item_id!r} {problem}", records.where, line)
        items.append(item)
    return tuple(items)


def _problem(item: Item) -> str | None:
    if not item.item_id:
        return 'has an empty "item_id"; give it one'
    if item.edges is None and item.affected is None:
        return (
            'has no answer key; give it "edges" or "affected", or name the field that lists the '
            "affected ids with columns (--columns FIELD=affected)"
        )
    if item.edges and item.edit is None:
        return 'has "edges" but no "edit"; add the edited unit as "edit": {"unit_id": ...}'
    if not item.affected and (item.edit is None or item.edges is None):
        return 'has an empty key; list its affected units in "affected", or remove it'
    if item.edges and item.affected and {*item.hops()} != {*item.affected, *list(item.hops())[:1]}:
        return 'has "affected" units other than those its "edges" reach; correct or remove one'
    if item.documents:
        return _unit_problem(item)
    edited, listed = item.edit and item.edit.unit_id, item.affected or ()
    for twin in listed if edited and edited not in listed else ():
        if plain_id(twin) == plain_id(edited or ""):
            return f"has the edit {edited!r} and the affected unit {twin!r}; write them alike"
    return None


def _unit_problem(item: Item) -> str | None:
    ids = [unit.unit_id for document in item.documents for unit in document.units]
    known = set(ids)
    if len(known) < len(ids):
        twice = next(unit_id for unit_id in ids if ids.count(unit_id) > 1)
        return f"has unit {twice!r} twice; give each unit its own id"
    for role, named in (
        ("an edit to", [item.edit.unit_id] if item.edit else []),
        ("an edge to", [end for edge in item.edges or () for end in edge]),
        ('in "affected"', item.affected or []),
    ):
        if not known.issuperset(named):
            unknown = next(unit_id for unit_id in named if unit_id not in known)
            return f"has {role} the unknown unit {unknown!r}; correct the id or add the unit"
    return None
