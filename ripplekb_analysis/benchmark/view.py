"""What a system under test may see of an item."""

from dataclasses import dataclass

from ..errors import UnsupportedError
from ..items import Edit, Item


@dataclass(frozen=True, slots=True)
class UnitView:
    """A candidate statement: its ``unit_id`` and ``text``."""

    unit_id: str
    text: str


@dataclass(frozen=True, slots=True)
class DocumentView:
    """A document: its ``title`` (empty if it has none) and ``units``."""

    title: str
    units: tuple[UnitView, ...]


@dataclass(frozen=True, slots=True)
class ItemView:
    """An item without its id, graph, roles or the edited unit's id.

    Attributes
    ----------
    description : str
        The edit, in words.
    old, new : str
        The value before and after the edit; empty if the item does not give them.
    documents : tuple of DocumentView
        The documents, in reading order.
    """

    description: str
    old: str
    new: str
    documents: tuple[DocumentView, ...]

    @property
    def units(self) -> tuple[UnitView, ...]:
        """Every candidate, in reading order."""
        return tuple(unit for document in self.documents for unit in document.units)


def edit_description(item: Item) -> str:
    """The edit, in words."""
    edit = item.edit
    if edit is None or not (edit.description or (edit.old and edit.new)):
        raise UnsupportedError(
            f"Item {item.item_id!r} has no edit with a description, or with old and new values."
        )
    return edit.description or f"{edit.old} becomes {edit.new}"


def item_view(item: Item) -> ItemView:
    """Copy from one of ``study.items`` only what a ranker or a prompt may use."""
    description, edit = edit_description(item), item.edit or Edit("")
    documents = tuple(
        DocumentView(
            document.title or "",
            tuple(UnitView(unit.unit_id, unit.text or "") for unit in document.units),
        )
        for document in item.documents
    )
    return ItemView(description, edit.old or "", edit.new or "", documents)
