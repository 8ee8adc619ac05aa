"""Reading one run, whatever form it is in."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
import pandas as pd

from ..errors import FROM_MEMORY, InputError, Source, UnscorableRun
from ..items import Answer, Item
from ..scoring.parsers import parse_answer
from ..scoring.ranks import Numbered, parse_run
from ..status import FAILED_REQUESTS, Status
from ..study import Key, Run
from .folders import ending, files_in, listed_files, unzipped
from .inspect_logs import is_inspect_log, read_inspect_log
from .jsonl import Records, other_names
from .layouts import REPLY_FIELDS, Columns, answer_fields, is_scores
from .lines import NOT_UTF8, open_bytes
from .parquet import PARQUET
from .provider_replies import failed, read_reply
from .providers import batch_answers, is_batch_line
from .records import VALUE, holds_records, records_of

if TYPE_CHECKING:
    from .trec import Qrels

_SURELY_FOREIGN = 10  # items
_SPREADSHEET = re.compile(rb'PK\x03|[\w",; \t]*[,;\t]"?(response|ranking|affected)\b')
_NESTED_NUMBERS = re.compile(rb'\{\s*"[^"]*"\s*:\s*\{(\s*"[^"]*"\s*:\s*[-+.\deE]+\s*,){20}')


def as_listing(source: Any, name: str, columns: Columns) -> Any:
    """A key or run as the TREC readers take it, if it lists documents with numbers; else None."""
    if isinstance(source, Mapping):
        values = source.values()
        all_scores = all(isinstance(one, Mapping) for one in values) and any(values)
        return source if all_scores and is_scores(next(filter(None, values))) else None
    if isinstance(source, Path) and ending(source) not in PARQUET:
        with open_bytes(source) as file:
            head = file.read(2**12).lstrip()
        if _SPREADSHEET.match(head):
            raise InputError(f"this seems to be a spreadsheet, not records; {FROM_MEMORY}", source)
        # This spares reading a large {query: {id: score}} twice. pandas' columns begin with "0".
        if _NESTED_NUMBERS.match(head) and b'"0"' not in head.partition(b":")[2]:
            return source
        if not (holds_records(source) or head.startswith(b"{")):
            return _renamed(source, columns) if columns.names else source
    records = records_of(source, name, columns.id_fields)
    if records.keyed:
        first = next(filter(None, (one[VALUE] for _, one in records.read(dict))), None)
        return source if isinstance(source, Path) and is_scores(first) else None
    fields = columns.rename(records.first())
    if fields.keys() & {*REPLY_FIELDS, "affected", "edges"}:
        return None
    from .entries import is_long

    if not is_long(fields):
        return None
    if isinstance(source, Path) and ending(source) in PARQUET and not columns.names:
        return source
    if not isinstance(source, pd.DataFrame):
        numbered = dict(records.read(dict))
        index = [*numbered] if isinstance(source, Path) else None
        source = pd.DataFrame(numbered.values(), index=index)
    return pd.DataFrame(columns.rename(dict(source.items())))


def _renamed(path: Path, columns: Columns) -> Any:
    from .entries import Renamed, first_line

    renamed = columns.rename({header: header for header in first_line(path)[1]})
    return Renamed(path, {old: new for new, old in renamed.items() if old != new})


class RunReader:
    """Reads the runs of one key."""

    def __init__(
        self, key: Key, items: tuple[Item, ...], columns: Columns, qrels: "Qrels | None" = None
    ) -> None:
        self.key, self.items, self.columns, self.qrels = key, items, columns, qrels
        self._by_id = {item.item_id: item for item in items}
        self._saw = cache(partial(_saw_this_text, self._by_id))

    def read(self, source: Any, name: str) -> Run:
        """A run with a ``missing`` answer for each absent item. Errors call memory ``name``."""
        path = source if isinstance(source, Path) else None
        if path and (path.is_dir() or is_inspect_log(path)):
            return self._parsed(path)
        if (listing := as_listing(source, name, self.columns)) is None:
            return self._parsed(path or _in_memory(source, name))
        from .trec import Qrels, read_trec_run

        run = read_trec_run(listing, self.qrels or Qrels(self.key), str(path or name))
        return replace(run, path=path)

    def holds_replies(self, folder: Path) -> bool:
        """Whether a folder has a file per item, and not a file per run."""
        known = [one in self.key.affected_by_item for one in _item_ids(folder, self.key)]
        return 2 * sum(known) > len(known) or sum(known) == len(self.key.items)

    def _parsed(self, source: Path | Records) -> Run:
        where, answers = _opened(source, self.key, self.columns)
        errors: Counter[str | None] = Counter()

        def watched() -> Numbered:
            for number, answer in answers:
                if answer.seen and not self._saw(answer.item_id, answer.seen):
                    raise InputError(
                        f"item {answer.item_id!r} had another text when this run was made; score "
                        "the run on the items that it saw, or make it again",
                        where,
                        number,
                    )
                if answer.error and answer.failure in ("provider_error", "expired"):
                    errors[failed(answer.error).error] += 1
                yield number, answer

        run = parse_run(self.key, watched(), where)
        kept = source.absolute() if isinstance(source, Path) else source
        said = "the provider said of {1:,} request(s): {0}"
        return replace(
            run,
            path=source if isinstance(source, Path) else None,
            reread=partial(_answers, kept, _stamp(kept), self.key, self.columns),
            notes=tuple(said.format(*commonest) for commonest in errors.most_common(1)),
        )

    def scorable(self, run: Run, name: str) -> Run:
        """Refuse a run whose score would say nothing of its system."""
        if np.isfinite(run.rank).any():
            return run
        answers = run.answers[run.answers["strict"] != Status.MISSING]
        if answers["strict"].isin(FAILED_REQUESTS).all():
            cause = "; ".join(["every request failed", *run.notes])
            raise UnscorableRun(cause, run.path or name)
        listing = answers[answers["n_listed"] > 0]
        if listing.empty:
            return run
        judged = set(self.qrels.judged.to_pylist()) if self.qrels else None
        examples = []
        for _, answer in run.reread() if run.reread else ():
            if answer.item_id in self.key.affected_by_item and (ids := parse_answer(answer)[1]):
                units = judged or {unit.unit_id for unit in self._by_id[answer.item_id].units()}
                if units.intersection(ids):
                    return run
                examples.append((ids[0], self.key.affected_by_item[answer.item_id][1][0][0]))
        cause = (
            "no ranked id is in the key: the run has ids such as {!r:.60} and the key {!r}; write "
            "them the same way, or check that the two belong together"
        ).format(*examples[0])
        if listing["item"].nunique() >= _SURELY_FOREIGN:
            raise UnscorableRun(cause, run.path or name)
        return replace(run, notes=(*run.notes, cause))


def _saw_this_text(items: Mapping[str, Item], item_id: str, seen: str) -> bool:
    item = items.get(item_id)
    if item is None or not item.documents or not re.fullmatch(r"[0-9a-f]{12}", seen):
        return True  # there is nothing to compare
    return item.text_hash() == seen


def _in_memory(source: Any, name: str) -> Records:
    """A copy of a run in memory, unless JSON would turn some value into another."""
    records = records_of(source, name)
    rows = source.to_numpy() if isinstance(source, pd.DataFrame) else source
    for number, row in enumerate(rows.items() if records.keyed else rows, 1):
        cells = row.values() if isinstance(row, Mapping) else row
        for cell in cells if np.iterable(cells) else ():
            if isinstance(cell, set | frozenset):
                raise InputError("a set has no order; give a list", records.where, number)
            if isinstance(cell, bytes):
                raise InputError("bytes are no text; decode them", records.where, number)
    return replace(records, values=[msgspec.Raw(raw) for _, raw in records].copy)


def _stamp(source: Path | Records) -> tuple[int, int] | None:
    if isinstance(source, Records) or not source.is_file():
        return None
    return source.stat().st_size, source.stat().st_mtime_ns


def _answers(source: Path | Records, stamp: object, key: Key, columns: Columns) -> Numbered:
    if _stamp(source) != stamp:
        raise InputError("has changed since the study was loaded; load it again", str(source))
    return _opened(source, key, columns)[1]


def _opened(source: Path | Records, key: Key, columns: Columns) -> tuple[Path | Source, Numbered]:
    """A run's answers, and what their numbers count."""
    if isinstance(source, Records):
        records = source
    elif source.is_dir():
        records = _reply_files(source, key, columns)
    elif is_inspect_log(source):
        return Source(source, "sample"), read_inspect_log(source)
    else:
        records = records_of(source, id_fields=columns.id_fields)
    first = records.first()
    if is_batch_line(first) and not {"custom_id", "recordId"} & columns.names.keys():
        return records.where, batch_answers(records.read(dict), key, records.where)
    if "system" in columns.rename(first):
        _refuse_several_systems(records, columns)
    prepare = partial(answer_fields, columns)
    return records.where, records.read(Answer, prepare, _has_reply, always=bool(columns.names))


def _refuse_several_systems(records: Records, columns: Columns) -> None:
    """The field may also hold a system prompt, so only two values for one item count."""
    systems: dict[str, Any] = {}
    for number, record in records.read(dict):
        fields = columns.rename(record)
        if (system := fields.get("system")) is None:
            continue
        if (other := systems.setdefault(str(fields.get("item_id")), system)) != system:
            raise InputError(
                f"this holds the systems {other!r:.60} and {system!r:.60}; make each a run, or "
                "give them to rk.load as one frame: runs=frame",
                records.where,
                number,
            )


def _has_reply(answer: Answer) -> bool:
    return bool(answer.response or answer.ranking or answer.failure)


def _item_ids(folder: Path, key: Key) -> list[str]:
    names = [unzipped(path) for path in listed_files(folder)]
    return [path.name if path.name in key.affected_by_item else path.stem for path in names]


def _reply_files(folder: Path, key: Key, columns: Columns) -> Records:
    """Each file is a raw reply, unless it is JSON with a provider's response or a record."""
    paths, held, other_json, any_ours = files_in(folder), [], [], False
    for path, item_id in zip(paths, _item_ids(folder, key), strict=True):
        try:
            with open_bytes(path) as file:
                value: Any = file.read().decode()
        except UnicodeError:
            raise InputError(NOT_UTF8, path) from None
        record = {"response": value}
        if ending(path) in (".json", ".jsonl"):
            with suppress(ValueError, RecursionError):
                value = json.loads(value)
            fields = columns.rename(value) if isinstance(value, dict) else {}
            if isinstance(value, str) or read_reply(value):
                record = {"response": value}
            elif "response" in fields or fields.keys() >= {"item_id", "ranking"}:
                record = {name: value[name] for name in value if name not in columns.id_fields}
            elif "ranking" not in fields:
                other_json.append((path, fields))
            any_ours |= bool(fields.keys() & REPLY_FIELDS)
        held.append(record | {"item_id": item_id})
    if 2 * len(other_json) > len(paths) and not any_ours:
        path, fields = other_json[0]
        advice = other_names(fields) if fields else FROM_MEMORY
        raise InputError(f"this is JSON, but no reply or provider's response; {advice}", path)
    return Records(Source(folder, "file", [path.name for path in paths]), held.copy)
