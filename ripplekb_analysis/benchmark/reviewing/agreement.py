"""What the reviewers answered, and how far they agree with each other and with the key."""

from math import nan
from os import PathLike
from pathlib import Path

import pandas as pd

from ...errors import UnsupportedError, unknown_name
from ...io.folders import REVIEW_FOLDER
from ...study import Study, check_study
from .blind import read_blind
from .checking import read_check
from .record import RECORD_FILE, OpenReview, read_review

STAGES = ("blind", "check")
Folder = str | PathLike[str] | None


def review_folder(study: Study) -> Path:
    """Where an adjudicated study keeps its review."""
    check_study(study)
    records = [path for path in study.files if path.match(f"{REVIEW_FOLDER}/{RECORD_FILE}")]
    if not records or not read_review(records[0]).check:
        raise UnsupportedError(
            "This study records no human review of its key, so every score is against the key "
            "as supplied."
        )
    return records[0].parent


def review_judgements(
    study: Study, folder: Folder = None, *, stage: str | None = None
) -> pd.DataFrame:
    """Every answer of a review, beside the key that was reviewed.

    Parameters
    ----------
    study : Study
        An adjudicated study; or, with ``folder``, the study under review.
    folder : path, optional
        The folder of a review in progress, or the record of an earlier review.
    stage : {"blind", "check"}, optional
        One stage only; by default each that has been exported.

    Returns
    -------
    DataFrame
        ``stage``, ``item_id``, ``unit_id``, ``depends_on`` (empty for a unit, else the start of
        the edge), ``in_key``, ``first`` and ``second`` (the answers), ``ruling`` (missing unless
        adjudicated), the comments on those three, and the reviewers' names.
    """
    if stage not in (None, *STAGES):
        raise unknown_name("stage", stage, STAGES)
    review = OpenReview(study, review_folder(study) if folder is None else folder)
    record, stages = review.record, {}
    if stage != "check":
        stages["blind"] = record.blind or read_blind(review)
    if stage == "check" or (stage is None and record.blind):
        stages["check"] = record.check or read_check(review)
    selected = {item.item_id for item in study.items}
    rows = [
        (name, *one.place, one.in_key, *one.answers, one.ruling, *one.comments, one.ruling_comment)
        for name, judgements in stages.items()
        for one in judgements
        if one.item_id in selected
    ]
    if not rows:
        raise UnsupportedError("None of the selected items was reviewed.")
    answers = ["first", "second", "ruling"]
    columns = ["stage", "item_id", "unit_id", "depends_on", "in_key", *answers]
    frame = pd.DataFrame(rows, columns=[*columns, *(f"{name}_comment" for name in answers)])
    first, second = record.reviewers
    return frame.astype({"ruling": "boolean"}).assign(first_reviewer=first, second_reviewer=second)


def review_agreement(
    study: Study, folder: Folder = None, *, stage: str | None = None
) -> pd.DataFrame:
    """How often the two reviewers agree with each other, and each with the key.

    The arguments are those of ``review_judgements``.

    Returns
    -------
    DataFrame
        A row per ``stage``, ``subject`` (units or edges) and pair of ``reviewer`` and ``other``
        (missing for the key): ``n_judgements``, the share in ``agreement``, Cohen's ``kappa``,
        ``n_items``, and ``items_identical``, the number of items with no difference at all.
    """
    frame = review_judgements(study, folder, stage=stage)
    names = {side: frame[f"{side}_reviewer"].iloc[0] for side in ("first", "second")}
    frame["subject"] = frame["depends_on"].eq("").map({True: "units", False: "edges"})
    rows = []
    for (name, subject), part in frame.groupby(["stage", "subject"], sort=False):
        for one, other in (("first", "second"), ("first", "in_key"), ("second", "in_key")):
            same = part[one] == part[other]
            by_item = same.groupby(part["item_id"]).all()
            # Only the key's own edges are shown, so against the key there is no chance level.
            no_kappa = (subject, other) == ("edges", "in_key")
            kappa = nan if no_kappa else _kappa(part[one], part[other])
            between = name, subject, names[one], names.get(other)
            rows.append((*between, len(part), same.mean(), kappa, len(by_item), by_item.sum()))
    counts = ["n_judgements", "agreement", "kappa", "n_items", "items_identical"]
    return pd.DataFrame(rows, columns=["stage", "subject", "reviewer", "other", *counts])


def _kappa(one: pd.Series, other: pd.Series) -> float:
    by_chance = one.mean() * (1 - other.mean()) + other.mean() * (1 - one.mean())
    return 1 - (one != other).mean() / by_chance if by_chance else nan
