"""The second stage: each reviewer checks the key, unit by unit and edge by edge."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...errors import InputError
from ...items import Item
from .blind import DEFINITION, RETURNING, UNITS, identity, judged, unit_places, unit_rows
from .record import Judgement, Review, closure_edges
from .workbooks import (
    DEPENDS_ON,
    ITEM,
    UNIT,
    Place,
    check_identity,
    described,
    read_replies,
    require_answers,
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


def check_path(folder: Path, reviewer: str) -> Path:
    return folder / f"2-check-{reviewer}.xlsx"


def yes_no(answer: bool) -> str:
    return "yes" if answer else "no"


def _edited_places(items: Sequence[Item]) -> set[Place]:
    return {(item.item_id, item.edit.unit_id, "") for item in items if item.edit}


def _required_places(review: Review, items: Sequence[Item]) -> set[Place]:
    in_doubt = {one.place for one in review.blind if one.in_key or any(one.answers)}
    return in_doubt - _edited_places(items)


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


def write_check(folder: Path, review: Review, items: Sequence[Item], reviewer: str) -> None:
    blind = {judgement.place: judgement for judgement in review.blind}
    required, edited = _required_places(review, items), _edited_places(items)
    units = []
    for row in (row for item in items for row in unit_rows(item)):
        place = row[ITEM], row[UNIT], ""
        shown = {
            "In the key": "edited" if place in edited else yes_no(blind[place].in_key),
            "You said": yes_no(blind[place].answers[review.reviewers.index(reviewer)]),
            "To answer": "yes" if place in required else "",
        }
        units.append(row | shown)
    edges = [row for item in items for row in _edge_rows(item)]
    sheets = {UNITS: units} | ({EDGES: edges} if edges else {})
    path = check_path(folder, reviewer)
    write_workbooks({path: identity(review, "check", reviewer)}, _INSTRUCTIONS, sheets)


def read_check(folder: Path, review: Review, items: Sequence[Item]) -> list[Judgement]:
    """A judgement on every unit but the edited ones, and on every edge of the closure."""
    if not review.blind:
        raise InputError("the check has not been exported; run: ripplekb review check", folder)
    units = unit_places(items)
    edges = [(item.item_id, to, source) for item in items for source, to in closure_edges(item)]
    required, edited = _required_places(review, items), _edited_places(items)
    both = []
    for reviewer in review.reviewers:
        path = check_path(folder, reviewer)
        check_identity(path, identity(review, "check", reviewer))
        on_units, on_edges = read_replies(path, UNITS, units), read_replies(path, EDGES, edges)
        require_answers(path, UNITS, {place: on_units[place] for place in required})
        require_answers(path, EDGES, on_edges)
        for place, reply in on_units.items():
            if place in edited and reply.answer is False:
                cause = f"{described(place)} is the edited one, which is always in the key"
                raise InputError(f"{cause}; clear its answer in sheet {UNITS}", path, reply.line)
        both.append(on_units | on_edges)
    key = {one.place for one in review.blind if one.in_key} | set(edges)
    return [judged(place, place in key, both) for place in units + edges if place not in edited]
