"""Telling which kind of study a path holds, and where its files are."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from .folders import (
    EXAMPLE,
    EXAMPLES,
    ORIGINAL_ITEMS,
    REVIEW_FOLDER,
    is_jsonl,
    listed_files,
    unzipped,
)
from .jsonl import read_jsonl
from .providers import is_batch_line
from .tables import TABLE_SUFFIXES, table_suffix

Location = str | PathLike[str]


class Located(NamedTuple):
    """A study's files: a key and its runs or, without a key, scored tables."""

    path: Path
    folder: Path
    key: Path | None
    files: list[Path]
    review: Sequence[Path] = ()


def locate(study: Location | None, runs: Sequence[Location] | None) -> Located:
    """Find what ``load`` is to read."""
    if isinstance(study, str) and study in EXAMPLES and not Path(study).exists():
        study = EXAMPLES[study]
    path = EXAMPLE if study is None else _existing(study)
    given = [file for one in runs or () for file in _files_at(_existing(one))]
    folder = path if path.is_dir() else path.parent
    key = _key_in(path) if path.is_dir() else (path if _is_key(path, bool(given)) else None)
    if key is None:
        return Located(path, folder, None, [*_tables_at(path), *given])
    if not (path.is_dir() or _has_key_name(key)):
        return Located(path, folder, key, given)
    own = listed_files(folder / "runs") if runs is None else given
    adjudicated = (folder / REVIEW_FOLDER / ORIGINAL_ITEMS).is_file()
    review = listed_files(folder / REVIEW_FOLDER) if adjudicated else []
    return Located(path if given else folder, folder, key, own, review)


def _existing(location: Any) -> Path:
    if not isinstance(location, str | PathLike):
        raise InputError(f"expected the path of a file or folder, not {type(location).__name__}")
    path = Path(location).expanduser()
    if not path.exists():
        raise InputError("no such file or folder", path)
    return path


def _files_at(path: Path) -> list[Path]:
    files = listed_files(path) if path.is_dir() else [path]
    if not files:
        raise InputError("the folder is empty", path)
    return files


def _first_record(path: Path) -> dict[str, Any]:
    return next(read_jsonl(path, dict))[1] if is_jsonl(path) else {}


def _has_key_name(path: Path) -> bool:
    return unzipped(path).name.lower() == "items.jsonl" or path.name.lower().startswith("qrels")


def _is_key(path: Path, has_runs: bool) -> bool:
    if is_jsonl(path):
        fields = _first_record(path).keys() & {"edit", "edges", "affected", "documents"}
        return _has_key_name(path) or bool(fields)
    return "qrel" in path.name.lower() or (has_runs and table_suffix(path) not in TABLE_SUFFIXES)


def _key_in(folder: Path) -> Path | None:
    keys = [path for path in listed_files(folder) if _has_key_name(path)]
    if len(keys) > 1:
        names = " and ".join(key.name for key in keys)
        raise InputError(f"holds several keys ({names}); give the path of the one to use", folder)
    return keys[0] if keys else None


def _tables_at(path: Path) -> list[Path]:
    inside = [one for one in listed_files(path) if table_suffix(one) in TABLE_SUFFIXES]
    tables = inside if path.is_dir() else [path]
    if not tables:
        raise InputError("not a study: it has no items.jsonl, qrels file or scored table", path)
    first = _first_record(tables[0])
    if is_batch_line(first) or (first.keys() & {"response", "ranking"} and "system" not in first):
        raise InputError(
            "this is a run, which needs its key; give the study first, as in: example RUN",
            tables[0],
            1,
        )
    return tables
