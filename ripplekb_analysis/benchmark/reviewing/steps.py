"""The steps of a review, in the order in which they are taken."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from ...errors import InputError
from ...io import check_name
from ...options import check_seed
from ...study import Study
from ..choosing import Partitions, chosen_items
from .adjudicating import read_adjudicated, write_adjudication
from .blind import read_blind, write_blind
from .checking import write_check
from .record import OpenReview, Review, digests, write_review
from .revising import write_adjudicated
from .workbooks import workbooks


def export_review(
    study: Study,
    folder: str | PathLike[str],
    *,
    reviewers: Sequence[str] = ("A", "B"),
    partitions: Partitions = None,
    items: int | None = None,
    seed: int = 0,
) -> list[Path]:
    """Start a review: write a blind workbook for each of two reviewers.

    Parameters
    ----------
    study : Study
        The study, or a selection of its partitions.
    folder : path
        A new or empty folder, which will hold the whole review.
    reviewers : pair of str
        The names that files and tables use.
    partitions, items : optional
        Review only these partitions, or a random sample of this many items.
    seed : int
        Sets that sample.

    Returns
    -------
    list of Path
        The two workbooks. They hold nothing of the key.
    """
    names = [] if isinstance(reviewers, str) else [check_name(name.strip()) for name in reviewers]
    if len(names) != 2 or names[0].casefold() == names[1].casefold():
        raise InputError("a review needs exactly two reviewers, with different names")
    check_seed(seed)
    chosen = chosen_items(study, "A review", partitions, items, seed)
    review = Review(1, (names[0], names[1]), [item.item_id for item in chosen], *digests(chosen))
    target = _unused(folder)
    paths = write_blind(target, review, chosen)
    write_review(target, review)
    return paths


def export_check(study: Study, folder: str | PathLike[str]) -> list[Path]:
    """Take in the returned blind workbooks, and write each reviewer's check of the key.

    The blind answers are stored at this point, so that seeing the key cannot change them. A
    second call writes only a check workbook that has gone missing. Returns those written.
    """
    review = OpenReview(study, folder)
    record, path = review.record, review.folder
    lacking = [book for book in workbooks(path, record, "check") if not book.path.exists()]
    if not lacking:
        raise InputError("the check workbooks exist already, and are never replaced", path)
    if not record.blind:
        record.blind = read_blind(review)
        write_review(path, record)
    for book in lacking:
        write_check(review, book)
    return [book.path for book in lacking]


def export_adjudication(study: Study, folder: str | PathLike[str]) -> Path | None:
    """Write the workbook of the points on which the two returned checks differ.

    Returns that workbook, or None if the reviewers agree throughout.
    """
    return write_adjudication(OpenReview(study, folder))


def apply_review(study: Study, folder: str | PathLike[str], out: str | PathLike[str]) -> Path:
    """Write the adjudicated key, with a copy of the runs, as a new study.

    ``out`` is a new or empty folder outside the study, and is returned. It also keeps the original
    key and every answer. The study itself is left as it is.
    """
    review = OpenReview(study, folder)
    review.record.check = read_adjudicated(review)
    target = _unused(out)
    if study.path is None or any(map(study.loaded_with.get, ("columns", "min_relevance"))):
        raise InputError("this needs a study folder; write one with study.save, and load that")
    if target.resolve() == Path.cwd():
        raise InputError("is the current folder; give the command from outside it", target)
    if target.resolve().is_relative_to(study.path.resolve()):
        raise InputError("lies inside the original study; choose a folder beside it", target)
    write_adjudicated(study, review.record, target)
    return target


def _unused(folder: str | PathLike[str]) -> Path:
    path = Path(folder).expanduser()
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError("exists and is not empty; choose a new folder", path)
    return path
