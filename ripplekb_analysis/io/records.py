"""Records wherever they are kept: JSON Lines, JSON, Parquet, a frame, a list or a mapping."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pandas as pd

from ..errors import InputError, Source
from .folders import is_jsonl, unzipped
from .jsonl import Prepare, decode_as_typed, decode_lines, encode_line
from .lines import NOT_UTF8, empty_file, numbered_lines, open_bytes

Record = TypeVar("Record")

VALUE = "(value)"  # the field under which an entry of a mapping has its value
_ID_FIELDS = ("item_id", "id", "custom_id", "recordId", "qid", "query_id", "item", "recall")
_NESTED_NUMBERS = re.compile(rb'\{\s*"[^"]*"\s*:\s*\{(\s*"[^"]*"\s*:\s*[-+.\deE]+\s*,){20}')
PARQUET = (".parquet", ".pq", ".parq")
_Raws = dict[str, msgspec.Raw]


@dataclass(frozen=True)
class Records:
    """Records as JSON, which is also a copy. Those of JSON Lines stay in their file."""

    where: Path | Source
    held: Sequence[bytes] | None = None
    keyed: bool = False

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        return numbered_lines(Path(self.where)) if self.held is None else enumerate(self.held, 1)

    def as_given(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each record's own fields."""
        return decode_lines(self, dict, self.where)

    def first(self) -> dict[str, Any]:
        """The first record's own fields."""
        return next(self.as_given())[1]

    def read(
        self,
        kind: type[Record],
        prepare: Prepare | None = None,
        fits: Callable[[Record], bool] | None = None,
        *,
        always: bool = False,
    ) -> Iterator[tuple[int, Record]]:
        """Each record as a ``kind``. ``prepare`` rewrites those that do not fit, or all."""
        if not (always or self.keyed):
            return decode_lines(self, kind, self.where, prepare, fits)
        return ((at, decode_as_typed(raw, kind, self.where, at, prepare)) for at, raw in self)


def holds_records(path: Path) -> bool:
    """Whether a file's ending says JSON Lines, JSON or Parquet."""
    return is_jsonl(path) or path.suffix.lower() in PARQUET


def opens_nested_numbers(head: bytes) -> bool:
    """Whether a file surely holds ``{query: {id: number}}``, to spare reading a large one twice."""
    return bool(_NESTED_NUMBERS.match(head)) and b'"0"' not in head  # as pandas' columns begin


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
        if source.suffix.lower() in PARQUET:
            return _held(_parquet_rows(source), Source(source))
        is_document = unzipped(source).suffix.lower() == ".json"
        return _of_json(source, {*_ID_FIELDS, *id_fields}) if is_document else Records(source)
    if isinstance(source, pd.DataFrame):
        return _held(_frame_rows(source, name), Source(name, "row", source.index.tolist()))
    if isinstance(source, Mapping | pd.Series):
        return _keyed(source.items(), name)
    if isinstance(source, list | tuple):
        return _held(source, Source(name, "row", range(len(source))))
    raise InputError(
        f"expected a path, a frame, a list of dicts or a mapping, not {type(source).__name__}", name
    )


def sample_of(source: Any, name: str, id_fields: Collection[str]) -> Records:
    """Enough of a source to tell its layout."""
    if isinstance(source, Path) and source.suffix.lower() in PARQUET:
        return _held(_parquet_rows(source, only_first=True), Source(source))
    if isinstance(source, pd.DataFrame):
        source = source.head(1)
    return records_of(source[:1] if isinstance(source, list) else source, name, id_fields)


def _held(records: Iterable[Any], where: Source, *, keyed: bool = False) -> Records:
    held: list[bytes] = []
    try:
        for record in records:
            held.append(encode_line(record))
    except (TypeError, RecursionError) as error:
        raise InputError(str(error), where, len(held) + 1) from None
    if not held:
        raise InputError("there are no records; add some", where)
    return Records(where, held, keyed)


def _keyed(entries: Iterable[tuple[Any, Any]], name: object) -> Records:
    records = [{"item_id": _whole(item), VALUE: value} for item, value in entries]
    labels = [repr(str(record["item_id"])) for record in records]
    return _held(records, Source(name, "item", labels), keyed=True)


def _whole(cell: Any) -> Any:
    """pandas turns whole numbers into floats beside a blank, but the id 7.0 is 7."""
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def _frame_rows(frame: pd.DataFrame, name: str) -> Iterator[dict[str, Any]]:
    named_index = [one for one in frame.index.names if one is not None and one not in frame]
    frame = frame.reset_index(named_index) if named_index else frame
    if not frame.columns.is_unique:
        twice = frame.columns[frame.columns.duplicated()][0]
        raise InputError(f"two columns are named {twice!r}; keep one", name)
    headers = [*map(str, frame.columns)]
    for row in frame.itertuples(index=False, name=None):
        yield dict(zip(headers, map(_whole, row), strict=True))


def _parquet_rows(path: Path, *, only_first: bool = False) -> Iterator[dict[str, Any]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            parts = islice(file.iter_batches(1), 1) if only_first else file.iter_batches()
            rows = [row for part in parts for row in part.to_pylist(maps_as_pydicts="strict")]
    except (pa.ArrowException, OSError, KeyError, ValueError) as error:
        raise InputError(f"cannot be read as Parquet ({error}); save it again", path) from None
    return ({name: _whole(cell) for name, cell in row.items()} for row in rows)


def _of_json(path: Path, id_fields: set[str]) -> Records:
    """An array of records, one record, or an object: of items, of columns, or around an array."""
    document = _top_level(path)
    if document is None:
        return Records(path)
    if isinstance(document, dict):
        opening = {
            name: bytes(memoryview(raw)[:200]).split(maxsplit=1) for name, raw in document.items()
        }
        opens = {name: b"".join(words)[:2] for name, words in opening.items()}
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
    return _held(document, Source(path, "record"))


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
