"""Where do the reviewers' checks of the key differ?"""

import pandas as pd

from ..render.frames import records
from ..render.question import Frame, Question, Study, Table
from ..render.table import Row
from ..render.wording import Record

QUESTION = Question(
    "disagreements",
    "Disagreements in review",
    "benchmark.review_judgements",
    columns=("stage", "first", "second", "ruling"),
    explorable=False,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Where the two checks of the key differ, from ``benchmark.review_judgements``."""
    differing = frame[(frame["stage"] == "check") & (frame["first"] != frame["second"])]
    body: list[Row] = [
        [
            row["item_id"],
            _subject(row),
            "yes" if row["in_key"] else "no",
            *[row["first_reviewer"], row["second_reviewer"]][:: 1 if row["first"] else -1],
            "open" if pd.isna(row["ruling"]) else "yes" if row["ruling"] else "no",
        ]
        for row in records(differing)
    ]
    header = ["Item", "Point", "In the key", "Yes from", "No from", "Ruling"]
    return Table("Disagreements", differing, header, body or ["None"], text_columns=len(header))


def _subject(row: Record) -> str:
    unit_id, source = row["unit_id"], row["depends_on"]
    return f"edge {source} to {unit_id}" if source else f"unit {unit_id}"
