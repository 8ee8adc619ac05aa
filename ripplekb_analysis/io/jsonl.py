"""JSON Lines, read into typed records and written reproducibly."""

import gzip
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import pandas as pd

from ..errors import FROM_MEMORY, InputError, Source
from .atomic import atomic_path
from .lines import NOT_UTF8, numbered_lines

Record = TypeVar("Record")
# Takes a record's fields, with numbers as the text that was typed, and the record's JSON.
Prepare = Callable[[dict[str, Any], bytes], dict[str, Any]]


@dataclass(frozen=True)
class Records:
    """Numbered records as JSON: the lines of a file, or else what ``values`` gives."""

    where: Path | Source
    values: Callable[[], Iterable[Any]] | None = None
    keyed: bool = False

    def __iter__(self) -> Iterator[tuple[int, bytes]]:
        return self._encoded(self.values()) if self.values else numbered_lines(Path(self.where))

    def _encoded(self, values: Iterable[Any]) -> Iterator[tuple[int, bytes]]:
        number = 0
        for number, value in enumerate(values, 1):
            try:
                yield number, encode_line(value)
            except (TypeError, RecursionError) as error:
                raise InputError(str(error), self.where, number) from None
        if not number:
            raise InputError("there are no records; add some", self.where)

    def first(self) -> dict[str, Any]:
        """The first record's own fields."""
        return next(self.read(dict))[1]

    def read(
        self,
        kind: type[Record],
        prepare: Prepare | None = None,
        fits: Callable[[Record], bool] | None = None,
        *,
        always: bool = False,
    ) -> Iterator[tuple[int, Record]]:
        """Each record as a ``kind``. ``prepare`` rewrites those that do not fit, or all."""
        decode = msgspec.json.Decoder(kind).decode
        always = always or (self.keyed and prepare is not None)
        for number, line in self:
            try:
                record = None if always else decode(line)
            except (ValueError, RecursionError, msgspec.DecodeError):
                record = None
            if record is None or (fits and not fits(record)):
                record = _as_typed(line, kind, self.where, number, prepare)
            yield number, record


def read_jsonl(path: str | PathLike[str], kind: type[Record]) -> Iterator[tuple[int, Record]]:
    """Each line of a file as a ``kind``, with its line number. Numbers may stand for strings."""
    return Records(Path(path)).read(kind)


def _as_typed(
    line: bytes, kind: type[Record], where: Path | Source, number: int, prepare: Prepare | None
) -> Record:
    """The slow way, which keeps unquoted ids as typed and takes NaN and lone surrogates."""
    try:
        fields = given = json.loads(
            line.decode("utf-8-sig"), parse_int=str, parse_float=str, parse_constant=lambda _: None
        )
        if prepare and isinstance(given, dict):
            fields = prepare(given, line)
        return msgspec.convert(fields, kind, strict=False)
    except InputError as error:
        cause = error.cause
    except UnicodeError:
        cause = NOT_UTF8
    except RecursionError:
        cause = "the record is nested too deeply; remove the fields that are"
    except msgspec.ValidationError as error:
        cause = f"{error}; {getattr(kind, 'advice', 'correct that field')}"
        if not isinstance(given, dict):
            unit = "line" if isinstance(where, Path) else where.counts
            cause = f"{error}; write one object per {unit}, or {FROM_MEMORY}"
        elif "missing required" in str(error) and "$" not in str(error):
            cause = f"{error}; {other_names(given)}"
    except json.JSONDecodeError as error:
        cause = f"not a JSON record ({error.msg}, column {error.colno}); "
        if b"\r" in line.strip():
            cause += "a carriage return alone ends no line, so save it with LF or CRLF"
        elif line.strip() in (b"{", b"["):
            cause += "if the file is one JSON document, end its name in .json"
        elif line.endswith(b"\n") or error.msg == "Extra data":
            cause += "write one whole object per line"
        else:
            cause += "the last line looks cut off, so complete or remove it"
    except ValueError as error:  # a number of thousands of digits
        cause = str(error)
    raise InputError(cause, where, number)


def other_names(fields: Iterable[str]) -> str:
    """Advice for a record that lacks a field, and may hold it under another name."""
    names = ", ".join(list(fields)[:20])
    return f"its fields are {names}: rename one with columns (--columns OLD=NEW), or {FROM_MEMORY}"


def _plain(value: Any) -> Any:
    """What JSON can hold of a value from numpy, pandas or a provider's SDK."""
    if value is pd.NA or value is pd.NaT:
        return None
    if isinstance(value, Mapping) or (isinstance(value, pd.Series) and value.dtype.kind == "f"):
        return dict(value)
    for method in ("model_dump", "tolist", "isoformat"):
        if hasattr(value, method):
            return getattr(value, method)()
    if isinstance(value, pd.Interval | pd.Period | PathLike):
        return str(value)
    for kind in (str, int, float):
        if isinstance(value, kind):
            return kind(value)
    raise TypeError(f"a {type(value).__name__} cannot be read; give text, numbers, lists or dicts")


def encode_line(record: Any) -> bytes:
    """One record as a line of UTF-8."""
    try:
        return msgspec.json.encode(record, enc_hook=_plain) + b"\n"
    except UnicodeEncodeError:  # a lone surrogate can only be written escaped
        return json.dumps(msgspec.to_builtins(record, enc_hook=_plain)).encode() + b"\n"


def write_jsonl(path: str | PathLike[str], records: Iterable[Any]) -> None:
    """Write records atomically, gzipped if the name ends in ``.gz``."""
    data = b"".join(map(encode_line, records))
    with atomic_path(path) as scratch:
        scratch.write_bytes(gzip.compress(data, mtime=0) if scratch.suffix == ".gz" else data)
