"""The records of a study's files: items, and the answers that runs give."""

import json
from collections.abc import Collection
from hashlib import sha256
from typing import Any, ClassVar, Literal
from unicodedata import normalize

from msgspec import Struct

PARTITIONS = ("development", "selection", "report")
NO_PARTITION = "all"


def partition_name(typed: str | None) -> str:
    """A partition as it is stored: the three standard names in lower case, others as typed."""
    name = (typed or "").strip() or NO_PARTITION
    return name.lower() if name.lower() in PARTITIONS else name


def partition_names(typed: Collection[str | None]) -> list[str]:
    """The partition of each item, spelled so that none is split or passes for the pool."""
    stored = {one: partition_name(one) for one in {*typed}}
    spelling = {name.casefold(): name for name in sorted(stored.values())}
    if len(spelling) > 1:
        spelling[NO_PARTITION] = "unassigned"
    return [spelling[stored[one].casefold()] for one in typed]


def plain_id(text: str) -> str:
    """What is left of an id whichever way it is spelled: ``Q1`` as ``q1``, ``007`` as ``7.0``."""
    return normalize("NFKC", text).casefold().strip().lstrip("0").removesuffix(".0")


def fields_of(value: Any) -> dict[str, Any]:
    """An item's ``tags`` or ``construction`` may be anything; only an object has fields."""
    return value if isinstance(value, dict) else {}


class Unit(Struct, omit_defaults=True, gc=False):
    """One candidate statement."""

    unit_id: str
    text: str | None = None
    role: str | None = None


class Document(Struct, kw_only=True, gc=False):
    """A titled list of units."""

    doc_id: str | None = None
    title: str | None = None
    units: list[Unit]


class Edit(Struct, gc=False):
    """The one numeric change, and the unit in which it is made."""

    unit_id: str
    old: str | None = None
    new: str | None = None
    description: str | None = None


class Item(Struct, omit_defaults=True, gc=False):
    """One line of ``items.jsonl``."""

    item_id: str
    source_id: str | None = None
    partition: str | None = None
    edit: Edit | None = None
    documents: list[Document] = []
    edges: list[tuple[str, str]] | None = None
    affected: list[str] | None = None
    # Objects, when this package wrote them. Other tools may use the names for anything.
    construction: Any = None
    tags: Any = None

    @property
    def source(self) -> str:
        """The unit of sampling that the item belongs to."""
        return self.source_id or self.item_id

    @property
    def built(self) -> dict[str, Any]:
        """The fields of ``construction``."""
        return fields_of(self.construction)

    def text_hash(self) -> str:
        """A hash of all that a system is shown, which a revised key leaves as it is."""
        edit = self.edit and (self.edit.description, self.edit.old, self.edit.new)
        documents = [
            (document.title or "", [(unit.unit_id, unit.text) for unit in document.units])
            for document in self.documents
        ]
        return sha256(json.dumps([edit, documents]).encode()).hexdigest()[:12]

    def units(self) -> list[Unit]:
        """Every candidate, in reading order."""
        return [unit for document in self.documents for unit in document.units]

    def hops(self) -> dict[str, int]:
        """The fewest edges from the edit to each unit that it reaches."""
        if self.edit is None:
            return {}
        targets: dict[str, list[str]] = {}
        for source, target in self.edges or ():
            targets.setdefault(source, []).append(target)
        hops = {self.edit.unit_id: 0}
        queue = [self.edit.unit_id]
        for source in queue:
            for target in targets.get(source, ()):
                if target not in hops:
                    hops[target] = hops[source] + 1
                    queue.append(target)
        return hops

    def affected_ids(self) -> list[str]:
        """The answer key, with the edited unit first."""
        return list(dict.fromkeys([*self.hops(), *(self.affected or ())]))


class Answer(Struct, omit_defaults=True, gc=False):
    """One line of a run: a raw reply or a list of ids, and any failure the provider reported."""

    advice: ClassVar = 'give "item_id" and either the raw text as "response" or ids as "ranking"'

    item_id: str
    response: str | None = None
    ranking: list[str] | None = None
    repeat: int = 0
    failure: Literal["provider_error", "expired", "refused", "cut_off"] | None = None
    error: Any = None  # the provider's own words
    input_tokens: int | None = None
    output_tokens: int | None = None
    seen: str | None = None  # the text_hash of the item that the system was shown
    asked: int | None = None  # how many items the run was limited to
