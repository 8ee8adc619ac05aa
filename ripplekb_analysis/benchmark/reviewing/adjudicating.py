"""The third stage: a ruling on each unit and edge on which the reviewers differ."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from ...errors import InputError
from ...items import Item
from .blind import DEFINITION, RETURNING, identity, unit_rows
from .checking import EDGE_QUESTION, yes_no
from .record import Judgement, Review
from .workbooks import (
    DEPENDS_ON,
    ITEM,
    UNIT,
    check_identity,
    read_replies,
    require_answers,
    write_workbooks,
)

DISAGREEMENTS, CONTEXT = "Disagreements", "Text"
_STAGE = ("adjudication", "adjudicator")
_INSTRUCTIONS = (
    "The sheet Disagreements lists each point on which the two reviewers differ. Answer every row "
    "with yes or no. The sheet Text has the whole of those items, for reading only.",
    f"Where Depends on is empty: is the statement affected? {DEFINITION}",
    f"Where it names another statement: {EDGE_QUESTION}",
    RETURNING,
)


def adjudication_path(folder: Path) -> Path:
    return folder / "3-adjudication.xlsx"


def write_adjudication(
    folder: Path, review: Review, items: Sequence[Item], disputed: Sequence[Judgement]
) -> None:
    concerned = {judgement.item_id for judgement in disputed}
    text = {
        (row[ITEM], row[UNIT]): row
        for item in items
        if item.item_id in concerned
        for row in unit_rows(item)
    }
    rows = []
    for one in disputed:
        other = text[one.item_id, one.depends_on]["Statement"] if one.depends_on else ""
        comments = (
            f"{who}: {said}"
            for who, said in zip(review.reviewers, one.comments, strict=True)
            if said
        )
        row = text[one.item_id, one.unit_id] | {
            DEPENDS_ON: one.depends_on or "",
            "Statement depended on": other,
            "In the key": yes_no(one.in_key),
            "Yes from": review.reviewers[one.answers.index(True)],
            "No from": review.reviewers[one.answers.index(False)],
            "Comments": "\n".join(comments),
        }
        del row["Document"]
        rows.append(row)
    write_workbooks(
        {adjudication_path(folder): identity(review, *_STAGE)},
        _INSTRUCTIONS,
        {DISAGREEMENTS: rows},
        for_reading={CONTEXT: list(text.values())},
    )


def with_rulings(folder: Path, review: Review, checked: Sequence[Judgement]) -> list[Judgement]:
    """The judgements, with the adjudicator's ruling on each disputed one."""
    disputed = [judgement.place for judgement in checked if judgement.disputed]
    if not disputed:
        return list(checked)
    path = adjudication_path(folder)
    if not path.exists():
        raise InputError(
            f"the reviewers differ on {len(disputed):,} point(s); export them for a ruling with: "
            "ripplekb review adjudicate",
            folder,
        )
    check_identity(path, identity(review, *_STAGE))
    rulings = read_replies(path, DISAGREEMENTS, disputed)
    require_answers(path, DISAGREEMENTS, rulings)
    return [
        replace(one, ruling=rulings[one.place].answer, ruling_comment=rulings[one.place].comment)
        if one.disputed
        else one
        for one in checked
    ]
