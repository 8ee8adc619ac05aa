"""The second stage: each reviewer checks the key, unit by unit and edge by edge."""

from collections.abc import Iterator

from ...errors import InputError
from ...items import Item
from .blind import DEFINITION, RETURNING, UNITS, judged, unit_places, unit_rows
from .record import Judgement, OpenReview, closure_edges
from .workbooks import (
    DEPENDS_ON,
    ITEM,
    UNIT,
    Place,
    Workbook,
    described,
    workbooks,
    write_workbooks,
)

EDGES = "Edges"
EDGE_QUESTION = (
    "does the text make the statement depend on the other one, so that the edit reaches it "
    "that way?"
)
_INSTRUCTIONS = (
    "The sheet Units now shows the key beside your blind answers. In each row that says yes under "
    "To answer, write whether the statement is affected, yes or no. These are the key's statements "
    "and those that either reviewer marked. You may mark any other statement too; there an empty "
    "answer counts as no. The edited statement needs no answer.",
    DEFINITION,
    f"The sheet Edges, if the key has edges, lists each step of the key. Answer every row: "
    f"{EDGE_QUESTION}",
    "Work alone. The key may be wrong: where you differ from it, say why under Comment.",
    RETURNING,
)


def yes_no(answer: bool) -> str:
    return "yes" if answer else "no"


def _edited_and_required(review: OpenReview) -> tuple[set[Place], set[Place]]:
    edited = {(item.item_id, item.edit.unit_id, "") for item in review.items if item.edit}
    in_doubt = {one.place for one in review.record.blind if one.in_key or any(one.answers)}
    return edited, in_doubt - edited


def _edge_rows(item: Item) -> Iterator[dict[str, str]]:
    rows = {row[UNIT]: row for row in unit_rows(item)}
    for source, target in closure_edges(item):
        yield {
            ITEM: item.item_id,
            "Edit": rows[target]["Edit"],
            UNIT: target,
            "Statement": rows[target]["Statement"],
            DEPENDS_ON: source,
            "Statement depended on": rows[source]["Statement"],
        }


def write_check(review: OpenReview, book: Workbook) -> None:
    blind = {judgement.place: judgement for judgement in review.record.blind}
    items, own = review.items, review.record.reviewers.index(book.identity["reviewer"])
    edited, required = _edited_and_required(review)
    units = []
    for row in (row for item in items for row in unit_rows(item)):
        place = row[ITEM], row[UNIT], ""
        shown = {
            "In the key": "edited" if place in edited else yes_no(blind[place].in_key),
            "You said": yes_no(blind[place].answers[own]),
            "To answer": "yes" if place in required else "",
        }
        units.append(row | shown)
    edges = [row for item in items for row in _edge_rows(item)]
    write_workbooks([book], _INSTRUCTIONS, {UNITS: units} | ({EDGES: edges} if edges else {}))


def read_check(review: OpenReview) -> list[Judgement]:
    """A judgement on every unit but the edited ones, and on every edge of the closure."""
    items, folder, both = review.items, review.folder, []
    if not review.record.blind:
        raise InputError("the check has not been exported; run: ripplekb review check", folder)
    units = unit_places(items)
    edges = [(item.item_id, to, source) for item in items for source, to in closure_edges(item)]
    edited, required = _edited_and_required(review)
    for book in workbooks(folder, review.record, "check"):
        replies = book.replies(UNITS, units, required) | book.replies(EDGES, edges, edges)
        for place, reply in replies.items():
            if place in edited and reply.answer is False:
                cause = f"{described(place)} is the edited one, which is always in the key"
                advice = f"clear its answer in sheet {UNITS}"
                raise InputError(f"{cause}; {advice}", book.path, reply.line)
        both.append(replies)
    key = {one.place for one in review.record.blind if one.in_key} | set(edges)
    return [judged(place, place in key, both) for place in units + edges if place not in edited]
