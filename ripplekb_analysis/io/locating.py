"""Telling which kind of study was given, and where its parts are."""

import re
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..errors import FROM_MEMORY, InputError
from .folders import (
    EXAMPLE,
    EXAMPLES,
    ORIGINAL_ITEMS,
    REVIEW_FOLDER,
    ending,
    listed_files,
    unzipped,
)
from .inspect_logs import is_inspect_log
from .layouts import KEY_FIELDS, REPLY_FIELDS, Columns
from .parquet import PARQUET
from .providers import is_batch_line
from .records import VALUE, holds_records, records_of
from .run_sources import as_listing
from .tables import TABLE_SUFFIXES

_KEY_NAME = re.compile(r"qrels.*|items\.(jsonl?|parquet)", re.IGNORECASE)
_ANSWER_KEY = {"affected", "edges"}
_OF_A_TABLE = re.compile(r"system$|recall|complete", re.IGNORECASE)
_GZIP = b"\x1f\x8b"
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive; unpack it and give the folder",
    b"%PDF": f"a PDF; give the data behind it, or {FROM_MEMORY}",
    b"\x80\x04\x95": f"a pickle, which could run code; if you trust it, {FROM_MEMORY}",
    b"\x80\x05\x95": f"a pickle, which could run code; if you trust it, {FROM_MEMORY}",
    b"SQLite f": f"an SQLite database; {FROM_MEMORY}",
    b"ARROW1": f"an Arrow file; {FROM_MEMORY}",
    _GZIP: "gzipped; end its name in .gz",
    b"PAR1\x15": "Parquet; end its name in .parquet",
}
_BINARY = (*PARQUET, ".eval", ".xlsx", ".xlsm", ".xls", ".ods")
_A_RUN = "this is a run, which needs its key; give the study first, as in: example RUN"


class Located(NamedTuple):
    """A key and its runs or, without a key, scored tables. Each part is a path or in memory."""

    path: Path | None
    key: Any
    parts: list[tuple[str | None, Any]]  # with the name that the user gave, if any
    given: list[tuple[str | None, Any]]  # load's ``runs``
    review: Sequence[Path] = ()

    @property
    def folder(self) -> Path | None:
        """Where ``study.toml`` would stand."""
        return self.path and (self.path if self.path.is_dir() else self.path.parent)


def locate(study: Any, runs: Any, columns: Columns, *, wide: bool = False) -> Located:
    """Find what ``load`` is to read."""
    given = _given_runs(runs, columns)
    if isinstance(study, str) and study in EXAMPLES and not Path(study).exists():
        study = EXAMPLES[study]
    path = resolved(EXAMPLE if study is None else study)
    if not isinstance(path, Path):
        several = study.values() if isinstance(study, Mapping) else study
        if np.iterable(several) and {*map(type, several)} == {pd.DataFrame}:
            return Located(None, None, _tables_in([*_given_runs(study, columns), *given]), given)
        has_columns = isinstance(study, Mapping) and "item_id" in columns.rename(study)
        if has_columns or (isinstance(study, pd.Series) and study.index.nlevels > 1):
            study = _frame(study)
        if not wide and _is_key(study, bool(given), columns):
            return Located(None, study, given, given)
        return Located(None, None, _tables_in([(None, study), *given]), given)

    folder = path if path.is_dir() else path.parent
    key = _key_in(path) if path.is_dir() else None
    if not (path.is_dir() or wide) and _is_key(path, bool(given), columns):
        key = path
    if key is None:
        return Located(path, None, _tables_in([(None, path), *given]), given)
    if not (path.is_dir() or _has_key_name(key)):
        return Located(path, key, given, given)
    own = [(None, resolved(run)) for run in listed_files(folder / "runs") if runs is None]
    adjudicated = (folder / REVIEW_FOLDER / ORIGINAL_ITEMS).is_file()
    review = listed_files(folder / REVIEW_FOLDER) if adjudicated else []
    return Located(path if given else folder, key, [*own, *given], given, review)


def _given_runs(runs: Any, columns: Columns) -> list[tuple[str | None, Any]]:
    if isinstance(runs, pd.DataFrame):
        named = columns.rename(dict(runs.items())).get("system")
        if named is None or named.isna().any():
            return [(None, runs)]
        return [(str(name), rows) for name, rows in runs.groupby(named)]
    if isinstance(runs, Mapping):
        for name, run in runs.items():
            is_reply = isinstance(run, str) and '"ranking"' in run
            if is_reply or not isinstance(name, str) or not name.strip():
                raise InputError(f"runs must map each system's name to its run; check {name!r}")
        return [(name, resolved(run)) for name, run in runs.items()]
    single = isinstance(runs, str | PathLike) or not isinstance(runs, Iterable | None)
    return [(None, resolved(run)) for run in ([runs] if single else () if runs is None else runs)]


def resolved(source: Any) -> Any:
    """A path that exists and could be read, or what is in memory."""
    if not isinstance(source, str | PathLike):
        return source
    try:
        path = Path(source).expanduser()
        if not path.exists():
            raise InputError("no such file or folder", path)
        if path.is_file() and path.suffix.lower() not in _BINARY:
            with path.open("rb") as file:
                head = file.read(8)
            is_gzip = path != unzipped(path) and head.startswith(_GZIP)
            for signature in () if is_gzip else filter(head.startswith, _SIGNATURES):
                raise InputError(f"this seems to be {_SIGNATURES[signature]}", path)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"cannot be read: {cause}", str(source)[:200]) from None
    return path


def _has_key_name(path: Path) -> bool:
    return bool(_KEY_NAME.fullmatch(unzipped(path).name))


def _is_key(source: Any, has_runs: bool, columns: Columns) -> bool:
    path = source if isinstance(source, Path) else None
    if path and _has_key_name(path):
        return True
    if path and is_inspect_log(path):
        raise InputError(_A_RUN, path)
    if path and not holds_records(path):
        return _is_qrels_text(path, has_runs, columns)
    if isinstance(source, pd.DataFrame) and _is_table(columns.rename(dict(source.items()))):
        return False
    if isinstance(source, Mapping | pd.Series):
        return True
    records = records_of(source, "the study", columns.id_fields)
    first = records.first()
    inner = first.get(VALUE, first)
    fields = columns.rename(inner) if isinstance(inner, dict) else {}
    expected = has_runs or bool(path and "qrel" in path.name.lower())
    if records.keyed and not (expected or fields.keys() & KEY_FIELDS):
        raise InputError(
            f"this is a JSON object with keys such as {first['item_id']!r}. If those are items, "
            f"give a key and then its runs; otherwise {FROM_MEMORY}",
            path,
        )
    if records.keyed or fields.keys() & _ANSWER_KEY:
        return True
    if _is_table(fields):
        return False
    if is_batch_line(first) or fields.keys() & REPLY_FIELDS:
        raise InputError(_A_RUN, records.where, 1)
    # Lists are no scores: this is a key whose fields have other names, which its reader will say.
    return any(isinstance(value, list | dict) for value in fields.values()) or (
        expected and as_listing(source, "the key", columns) is not None
    )


def _is_table(fields: Mapping[Any, Any]) -> bool:
    return not fields.keys() & _ANSWER_KEY and any(_OF_A_TABLE.match(str(one)) for one in fields)


def _is_qrels_text(path: Path, has_runs: bool, columns: Columns) -> bool:
    from .delimited import TREC_EVAL
    from .entries import first_line, is_long

    suffix = ending(path)
    if "qrel" in path.name.lower() or path.parent.name == "qrels":
        return True
    if not has_runs or suffix in {*TABLE_SUFFIXES} - {".csv", ".tsv"}:
        return False
    first, headers = first_line(path)
    if suffix in TABLE_SUFFIXES:
        return is_long([columns.names.get(one, one) for one in headers]) or "affected" in headers
    return not TREC_EVAL.match(first.decode(errors="replace"))


def _key_in(folder: Path) -> Path | None:
    keys = [path for path in listed_files(folder) if _has_key_name(path)]
    if keys == [folder / "qrels"] and keys[0].is_dir():  # BEIR, whose results are on the test split
        keys = listed_files(keys[0])
        keys = [path for path in keys if unzipped(path).stem == "test"] or keys
    if any(unzipped(path).suffix == ".jsonl" for path in keys):  # the others are its copies
        keys = [path for path in keys if path.stem != "items" or path.suffix == ".jsonl"]
    if len(keys) > 1:
        names = " and ".join(key.name for key in keys)
        raise InputError(f"holds several keys ({names}); give the path of the one to use", folder)
    return keys[0] if keys else None


def _frame(rows: Any) -> pd.DataFrame:
    try:
        return rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(rows)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected a table of scores: {error}") from None


def _tables_in(given: list[tuple[str | None, Any]]) -> list[tuple[str | None, Any]]:
    tables: list[tuple[str | None, Any]] = []
    for name, source in given:
        if not (isinstance(source, Path) and source.is_dir()):
            tables.append((name, source if isinstance(source, Path) else _frame(source)))
        elif inside := [one for one in listed_files(source) if ending(one) in TABLE_SUFFIXES]:
            # Beside other tables, a JSON file is likely their settings.
            others = [one for one in inside if ending(one) != ".json"]
            tables += [(name, one) for one in others or inside]
        else:
            raise InputError(
                "not a study: it has no items.jsonl, qrels file or scored table", source
            )
    return tables
