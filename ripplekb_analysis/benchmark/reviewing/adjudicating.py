"""The third stage: a ruling on each unit and edge on which the reviewers differ."""

from pathlib import Path

from ...errors import InputError
from .blind import DEFINITION, RETURNING, unit_rows
from .checking import EDGE_QUESTION, read_check, yes_no
from .record import Judgement, OpenReview
from .workbooks import CONTEXT, DEPENDS_ON, ITEM, UNIT, Workbook, write_workbooks

DISAGREEMENTS = "Disagreements"
_INSTRUCTIONS = (
    "The sheet Disagreements lists each point on which the two reviewers differ. Answer every row "
    "with yes or no. The sheet Text has the whole of those items, for reading only.",
    f"Where Depends on is empty: is the statement affected? {DEFINITION}",
    f"Where it names another statement: {EDGE_QUESTION}",
    RETURNING,
)


def _workbook(review: OpenReview) -> Workbook:
    return Workbook(review.folder, review.record, "adjudication", "adjudicator")


def write_adjudication(review: OpenReview) -> Path | None:
    disputed, book = [one for one in read_check(review) if one.disputed], _workbook(review)
    if not disputed:
        return None
    if book.path.exists():
        raise InputError("exists already, and is never replaced; move it away first", book.path)
    concerned = {judgement.item_id for judgement in disputed}
    context = [row for item in review.items if item.item_id in concerned for row in unit_rows(item)]
    text = {(row[ITEM], row[UNIT]): row for row in context}
    rows, names = [], review.record.reviewers
    for one in disputed:
        other = text[one.item_id, one.depends_on]["Statement"] if one.depends_on else ""
        comments = (f"{who}: {said}" for who, said in zip(names, one.comments, strict=True) if said)
        row = text[one.item_id, one.unit_id] | {
            DEPENDS_ON: one.depends_on or "",
            "Statement depended on": other,
            "In the key": yes_no(one.in_key),
            "Yes from": names[one.answers.index(True)],
            "No from": names[one.answers.index(False)],
            "Comments": "\n".join(comments),
        }
        del row["Document"]
        rows.append(row)
    write_workbooks([book], _INSTRUCTIONS, {DISAGREEMENTS: rows, CONTEXT: context})
    return book.path


def read_adjudicated(review: OpenReview) -> list[Judgement]:
    """The checks' judgements, with the adjudicator's ruling on each disputed one."""
    checked, book = read_check(review), _workbook(review)
    if not (disputed := [one.place for one in checked if one.disputed]):
        return checked
    if not book.path.exists():
        raise InputError(
            f"the reviewers differ on {len(disputed):,} point(s); export them for a ruling with: "
            "ripplekb review adjudicate",
            review.folder,
        )
    rulings = book.replies(DISAGREEMENTS, disputed, disputed)
    for one in checked:
        if one.disputed:
            one.ruling, one.ruling_comment, _ = rulings[one.place]
    return checked
