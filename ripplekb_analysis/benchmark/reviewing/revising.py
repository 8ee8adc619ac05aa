"""Writing the adjudicated key as a new study."""

import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from ...io import read_jsonl, write_jsonl
from ...io.atomic import atomic_path, write_text
from ...io.folders import ORIGINAL_ITEMS, REVIEW_FOLDER, listed_files, unzipped
from ...io.study_toml import FILE_NAME
from ...items import Item
from ...study import Study
from .record import RECORD_FILE, Judgement, Review, earlier_records, write_review

Lines = Sequence[dict[str, Any]]


def revised_key(item: Item, judgements: Sequence[Judgement]) -> dict[str, Any]:
    """An item's ``edges`` or its ``affected``, as the judgements on it leave them.

    The judgements on units decide the key. The edges are kept only if those that remain reach
    exactly that key, since a missing edge cannot be guessed.
    """
    assert item.edit is not None
    accepted = (one.unit_id for one in judgements if one.accepted and not one.depends_on)
    affected = [item.edit.unit_id, *accepted]
    rejected = {(one.depends_on, one.unit_id) for one in judgements if not one.accepted}
    edges = [
        (source, target)
        for source, target in item.edges or ()
        if (source, target) not in rejected and (source not in affected or target in affected)
    ]
    if item.edges is not None and {*replace(item, edges=edges).hops()} == {*affected}:
        return {"edges": edges}
    return {"affected": affected}


def _revised_lines(items: Sequence[Item], lines: Lines, review: Review) -> Iterator[dict[str, Any]]:
    """Every item's line, with fields that this package does not know kept as they are."""
    by_item: dict[str, list[Judgement]] = {}
    for judgement in review.check:
        by_item.setdefault(judgement.item_id, []).append(judgement)
    for item, fields in zip(items, lines, strict=True):
        judgements = by_item.get(item.item_id, [])
        if all(one.accepted == one.in_key for one in judgements):
            yield fields
        else:
            rest = {name: raw for name, raw in fields.items() if name not in ("edges", "affected")}
            yield rest | revised_key(item, judgements)


def write_adjudicated(study: Study, review: Review, target: Path) -> None:
    """Write the new key with the study's runs, every review's record and the items as they were."""
    key_path, items = study.files[0], study.whole.items
    if unzipped(key_path).suffix == ".jsonl":
        lines = [fields for _, fields in read_jsonl(key_path, dict[str, msgspec.Raw])]
    else:
        lines = msgspec.to_builtins(items)
    with atomic_path(target) as folder:
        write_jsonl(folder / "items.jsonl", _revised_lines(items, lines, review))
        records, before = folder / REVIEW_FOLDER, ORIGINAL_ITEMS
        if (key_path.parent / REVIEW_FOLDER / ORIGINAL_ITEMS).is_file():  # adjudicated before
            shutil.copytree(key_path.parent / REVIEW_FOLDER, records)
            number = len(earlier_records(records)) + 1
            (records / RECORD_FILE).rename(records / f"review-{number}.json")
            before = f"items-after-review-{number}.jsonl"
        write_jsonl(records / before, lines)
        write_review(records, review)

        (folder / "runs").mkdir()
        for path in (run.path for run in study.runs.values() if run.path):
            (shutil.copytree if path.is_dir() else shutil.copyfile)(
                path, folder / "runs" / path.name
            )
        # The facts and their credit travel with the items.
        for path in listed_files(study.path) if study.path else ():
            if path.is_file() and path != key_path:
                shutil.copyfile(path, folder / path.name)
        _describe(folder / FILE_NAME, key_path.parent / FILE_NAME, len(review.item_ids))


def _describe(target: Path, source: Path, n_reviewed: int) -> None:
    import tomlkit

    document = tomlkit.parse(source.read_text("utf-8-sig") if source.is_file() else "")
    note = f"The key of {n_reviewed:,} item(s) was since reviewed and adjudicated."
    document["description"] = f"{document.get('description', '')} {note}".strip()
    write_text(target, tomlkit.dumps(document))
