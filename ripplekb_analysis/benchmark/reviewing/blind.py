"""The first stage: each reviewer recovers the affected units without seeing the key."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import InputError
from ...items import Item
from ..view import item_view
from .record import Judgement, OpenReview, Review
from .workbooks import ITEM, UNIT, Place, Reply, workbooks, write_workbooks

UNITS = "Units"
DEFINITION = (
    "A statement is affected if the edit changes its value or its truth, directly or through "
    "other statements, in any document of the item. The edited statement is affected too. Being "
    "on the same subject, or being another input to a changed result, is not enough."
)
RETURNING = (
    "You may sort and filter. Keep every row and this sheet, save as .xlsx, and return the file "
    "under the same name."
)
_INSTRUCTIONS = (
    "In the sheet Units, each item has one edit and several documents, which still show the old "
    "value. Write yes under Answer for every statement that the edit affects. Within an item that "
    "you have marked, an empty answer counts as no.",
    DEFINITION,
    "Work alone, from the text only: do not consult the other reviewer or the study's files.",
    RETURNING,
)


def unit_rows(item: Item) -> Iterator[dict[str, str]]:
    """A row for each unit in reading order, made from the view that holds nothing of the key."""
    view = item_view(item)
    edit = view.description
    if view.old not in edit or view.new not in edit:
        edit += f" ({view.old} becomes {view.new})"
    for document in view.documents:
        for unit in document.units:
            yield {
                ITEM: item.item_id,
                "Edit": edit,
                "Document": document.title,
                UNIT: unit.unit_id,
                "Statement": unit.text,
            }


def unit_places(items: Sequence[Item]) -> list[Place]:
    return [(item.item_id, unit.unit_id, "") for item in items for unit in item.units()]


def write_blind(folder: Path, review: Review, items: Sequence[Item]) -> list[Path]:
    books = workbooks(folder, review, "blind")
    write_workbooks(books, _INSTRUCTIONS, {UNITS: [row for one in items for row in unit_rows(one)]})
    return [book.path for book in books]


def judged(place: Place, in_key: bool, both: Sequence[dict[Place, Reply]]) -> Judgement:
    """Two reviewers' replies as one judgement, in which an empty answer is a no."""
    first, second = (replies[place] for replies in both)
    answers = bool(first.answer), bool(second.answer)
    return Judgement(*place[:2], in_key, answers, place[2] or None, (first.comment, second.comment))


def read_blind(review: OpenReview) -> list[Judgement]:
    """A judgement on every unit, from the two returned workbooks."""
    items, places, both = review.items, unit_places(review.items), []
    for book in workbooks(review.folder, review.record, "blind"):
        replies = book.replies(UNITS, places)
        marked = {place[0] for place, reply in replies.items() if reply.answer is not None}
        if untouched := [place for place in replies if place[0] not in marked]:
            raise InputError(
                f"item {untouched[0][0]!r} has no answer; write yes beside each affected "
                f"statement (items still to review: {len(items) - len(marked):,})",
                book.path,
                replies[untouched[0]].line,
            )
        both.append(replies)
    key = {(item.item_id, unit_id, "") for item in items for unit_id in item.affected_ids()}
    return [judged(place, place in key, both) for place in places]
