"""How far did the reviewers agree, with each other and with the key?"""

from itertools import groupby

import pandas as pd

from ..render import wording
from ..render.frames import records
from ..render.question import Frame, Question, Study, Table
from ..render.table import Row

_STAGES = {"blind": "Blind", "check": "With the key shown"}
QUESTION = Question(
    "review_agreement",
    "Agreement in review",
    "benchmark.review_agreement",
    columns=("stage", "subject", "reviewer", "other", "agreement", "kappa"),
    explorable=False,
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Agreement at each stage of a review, from ``benchmark.review_agreement``."""
    body: list[Row] = []
    for (stage, subject), rows in groupby(records(frame), lambda r: (r["stage"], r["subject"])):
        body.append(f"{_STAGES[stage]}: {subject}")
        body += (
            [
                f"{row['reviewer']} and {row['other'] if pd.notna(row['other']) else 'the key'}",
                wording.count(row["n_judgements"]),
                wording.percent(row["agreement"]),
                wording.score(row["kappa"]),
                f"{row['items_identical']:,} of {row['n_items']:,}",
            ]
            for row in rows
        )
    header = ["Between", "Judgements", "Agreement", "Cohen's kappa", "Items with no difference"]
    notes = ["The key is the one under review. Once shown, its edited sentence is not judged."]
    return Table("Agreement in the review of the key", frame, header, body, notes)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """How the reviewers fared without the key, from ``benchmark.review_agreement``."""
    told = []
    for row in records(frame[frame["stage"] == "blind"]):
        share = f"{row['items_identical']:,} of {wording.counted(row['n_items'], 'item')}"
        told.append(
            f"Blind, {row['reviewer']} recovered exactly the key under review in {share}."
            if pd.isna(row["other"])
            else f"Blind, {row['reviewer']} and {row['other']} marked the same units in {share} "
            f"(Cohen's kappa over units: {wording.score(row['kappa'])})."
        )
    return told
