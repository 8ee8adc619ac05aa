"""``review.json``: who reviews which items, and the answers taken in so far."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ...errors import InputError
from ...io.atomic import write_text
from ...items import Item
from ...study import Study, check_study
from ..view import edit_description

# Raise this with any change to the record or the workbooks, and keep reading the older ones.
FORMAT_VERSION = 1
RECORD_FILE = "review.json"


class Judgement(Struct, omit_defaults=True, gc=False):
    """Both reviewers' answers on one unit or, with ``depends_on``, on the edge into it."""

    item_id: str
    unit_id: str
    in_key: bool
    answers: tuple[bool, bool]
    depends_on: str | None = None
    comments: tuple[str, str] = ("", "")
    ruling: bool | None = None
    ruling_comment: str = ""

    @property
    def place(self) -> tuple[str, str, str]:
        return self.item_id, self.unit_id, self.depends_on or ""

    @property
    def disputed(self) -> bool:
        return self.answers[0] != self.answers[1]

    @property
    def accepted(self) -> bool:
        """The reviewers' common answer, or else the adjudicator's."""
        return bool(self.ruling) if self.disputed else self.answers[0]


class Review(Struct):
    """``blind`` is filled when the key is shown, and ``check`` in the adjudicated study."""

    format_version: Literal[1]
    reviewers: tuple[str, str]
    item_ids: list[str]
    text_sha256: str
    key_sha256: str
    blind: list[Judgement] = []
    check: list[Judgement] = []


class OpenReview:
    """A study with the review in a folder, or with the record of an earlier one."""

    def __init__(self, study: Study, folder: str | PathLike[str]) -> None:
        check_study(study)
        self.study, self.folder = study, Path(folder).expanduser()
        self.record = read_review(self.folder)

    @cached_property
    def items(self) -> list[Item]:
        """The items under review, if the study still has them as they were exported."""
        by_id = {item.item_id: item for item in self.study.require_items("A review")}
        items = [by_id[item_id] for item_id in self.record.item_ids if item_id in by_id]
        if digests(items) != (self.record.text_sha256, self.record.key_sha256):
            raise InputError(
                "the items differ from those exported for this review; give the original study",
                self.study.path,
            )
        return items


class _Version(Struct):
    format_version: int


def digests(items: Sequence[Item]) -> tuple[str, str]:
    """A hash of what a blind reviewer sees, which tells nothing of the key, and one of the key."""
    text = [
        [item.item_id, edit_description(item), [(one.unit_id, one.text) for one in item.units()]]
        for item in items
    ]
    key = [[sorted(item.affected_ids()), sorted(closure_edges(item))] for item in items]
    first, second = (sha256(msgspec.json.encode(one)).hexdigest() for one in (text, key))
    return first, second


def closure_edges(item: Item) -> list[tuple[str, str]]:
    """The edges that carry the edit, from the edit outwards."""
    place = {unit_id: place for place, unit_id in enumerate(item.hops())}
    carrying = dict.fromkeys(edge for edge in item.edges or () if edge[0] in place)
    return sorted(carrying, key=lambda edge: place[edge[0]])


def check_version(found: float, path: Path) -> None:
    """Refuse a file from a later release, whose meaning this one cannot know."""
    if found > FORMAT_VERSION:
        raise InputError(f"has review format {found:g}; upgrade ripplekb_analysis to read it", path)


def earlier_records(folder: Path) -> list[Path]:
    """An adjudicated study's records of the reviews before its last."""
    return list(folder.glob("review-*.json"))


def read_review(folder: Path) -> Review:
    """The record in a folder, or that of which this is the path."""
    path = folder if folder.is_file() else folder / RECORD_FILE
    if not path.is_file():
        raise InputError("not a review folder; start one with: ripplekb review export", folder)
    try:
        text = path.read_text("utf-8-sig")
        check_version(msgspec.json.decode(text, type=_Version).format_version, path)
        return msgspec.json.decode(text, type=Review)
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"is damaged ({error}); restore it", path) from None


def write_review(folder: Path, review: Review) -> None:
    write_text(folder / RECORD_FILE, msgspec.json.encode(review).decode() + "\n")
