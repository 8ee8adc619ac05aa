"""Records wherever they are kept: JSON Lines, JSON, Parquet, a frame, a list or a mapping."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from ..errors import InputError, Source
from .folders import ending
from .jsonl import Record, Records, encode_line
from .lines import NOT_UTF8, empty_file, open_bytes
from .parquet import PARQUET, parquet_records

VALUE = "(value)"  # the field under which an entry of a mapping has its value
_ID_FIELDS = ("item_id", "id", "custom_id", "recordId", "qid", "query_id", "item", "recall")
_Raws = dict[str, msgspec.Raw]


def holds_records(path: Path) -> bool:
    """Whether a file's ending says JSON Lines, JSON or Parquet."""
    return ending(path) in (".jsonl", ".ndjson", ".json", *PARQUET)


def read_records(path: Path, kind: type[Record]) -> Iterator[tuple[int, Record]]:
    """Each record of a JSON Lines, JSON or Parquet file as a ``kind``, with its number."""
    return records_of(path).read(kind, lambda fields, _: _own_fields(fields))


def first_fields(path: Path) -> dict[str, Any]:
    """The first record of such a file; empty for a file of another kind."""
    return _own_fields(records_of(path).first()) if holds_records(path) else {}


def _own_fields(fields: dict[str, Any]) -> dict[str, Any]:
    inner = fields.get(VALUE)
    return {"id": fields["item_id"], **inner} if isinstance(inner, dict) else fields


def records_of(source: Any, name: str = "", id_fields: Collection[str] = ()) -> Records:
    """The records of a file, or of something in memory that errors call ``name``."""
    if isinstance(source, Path):
        if ending(source) in PARQUET:
            return Records(Source(source), lambda: map(_record, parquet_records(source)))
        is_document = ending(source) == ".json"
        return _of_json(source, {*_ID_FIELDS, *id_fields}) if is_document else Records(source)
    if isinstance(source, pd.DataFrame):
        return Records(
            Source(name, "row", source.index.tolist()), partial(_frame_rows, source, name)
        )
    if isinstance(source, Mapping | pd.Series):
        return _keyed(source.items(), name)
    if isinstance(source, list | tuple):
        return Records(Source(name, "row", range(len(source))), source.__iter__)
    raise InputError(
        f"expected a path, a frame, a list of dicts or a mapping, not {type(source).__name__}", name
    )


def _keyed(entries: Iterable[tuple[Any, Any]], name: object) -> Records:
    records = [{"item_id": _whole(item), VALUE: value} for item, value in entries]
    labels = [repr(str(record["item_id"])) for record in records]
    return Records(Source(name, "item", labels), records.copy, keyed=True)


def _whole(cell: Any) -> Any:
    """pandas turns whole numbers into floats beside a blank, but the id 7.0 is 7."""
    return int(cell) if isinstance(cell, float | np.floating) and cell.is_integer() else cell


def _record(row: dict[str, Any]) -> dict[str, Any]:
    return {name: _whole(cell) for name, cell in row.items()}


def with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """The frame with each named level of its index as a column."""
    levels = [one for one in frame.index.names if one is not None and one not in frame]
    return frame.reset_index(levels) if levels else frame


def _frame_rows(frame: pd.DataFrame, name: str) -> Iterator[dict[str, Any]]:
    frame = with_index(frame)
    if not frame.columns.is_unique:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"two columns are named {twice!r}; keep one", name)
    headers = [*map(str, frame.columns)]
    for row in frame.itertuples(index=False, name=None):
        yield dict(zip(headers, map(_whole, row), strict=True))


def _of_json(path: Path, id_fields: set[str]) -> Records:
    """An array of records, one record, or an object: of items, of columns, or around an array."""
    document = _top_level(path)
    if document is None:
        return Records(path)
    if isinstance(document, dict):
        opens = {name: b"".join(bytes(raw)[:200].split())[:2] for name, raw in document.items()}
        arrays = [name for name in document if opens[name] == b"[{"]
        ids = id_fields & document.keys()
        if ids and all(start[:1] == b"{" for start in opens.values()):
            columns = {name: msgspec.json.decode(raw, type=_Raws) for name, raw in document.items()}
            rows = columns[min(ids)]
            document = [{name: one.get(row) for name, one in columns.items()} for row in rows]
        elif ids:
            document = [document]
        elif len(arrays) == 1:
            document = msgspec.json.decode(document[arrays[0]], type=list[msgspec.Raw])
        else:
            return _keyed(document.items(), path)
    return Records(Source(path, "record"), document.copy)


def _top_level(path: Path) -> Any:
    """A JSON document's outermost array or object, with all inside left raw; None for lines."""
    with open_bytes(path) as file:
        data = file.read()
    if not data.strip():
        raise empty_file(path)
    decode = msgspec.json.Decoder(list[msgspec.Raw] | _Raws).decode
    try:
        try:
            return decode(data)
        except msgspec.DecodeError:  # the standard decoder takes NaN, and names the line
            return decode(encode_line(json.loads(data.decode())))
    except UnicodeError:
        raise InputError(NOT_UTF8, path) from None
    except json.JSONDecodeError as error:
        if error.msg == "Extra data":
            return None
        cause = f"not valid JSON ({error.msg}, column {error.colno}); correct or complete it"
        raise InputError(cause, path, error.lineno) from None
    except (ValueError, RecursionError, msgspec.DecodeError) as error:
        raise InputError(f"this is JSON, but not of records ({error})", path) from None
