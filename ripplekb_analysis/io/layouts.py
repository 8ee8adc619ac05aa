"""Other people's layouts of items and answers, rewritten as ours."""

import json
from collections.abc import Callable, Mapping
from functools import partial
from math import isnan
from numbers import Number
from typing import Any

import msgspec

from ..errors import FROM_MEMORY, InputError, unknown_name
from ..items import Answer, Item, Unit
from .jsonl import other_names
from .provider_replies import read_reply
from .records import VALUE

KEY_FIELDS = frozenset({"edit", "edges", "affected", "documents"})
REPLY_FIELDS = frozenset({"response", "ranking", "failure"})
_OUR_FIELDS = [name for kind in (Item, Unit, Answer) for name in kind.__struct_fields__]
_NAMES = dict.fromkeys([*_OUR_FIELDS, "system", "query_id", "doc_id", "relevance", "score", "rank"])


class Columns:
    """The user's names for fields. It remembers which it has met, so that a typo is refused."""

    def __init__(self, names: Mapping[str, str] | None) -> None:
        self.names = dict(names or {})
        self.id_fields = [old for old, new in self.names.items() if new == "item_id"]
        self._met: set[str] = set()

    def rename(self, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The fields under our names. A renamed one displaces a namesake."""
        mapped = [old for old in self.names if old in fields]
        self._met.update(mapped)
        renamed = {self.names[old]: fields[old] for old in mapped}
        if len(renamed) < len(mapped) and "system" not in renamed:
            raise InputError(f"columns gives two of {', '.join(mapped)} one name; keep one")
        return {name: value for name, value in fields.items() if name not in mapped} | renamed

    def check_names(self) -> None:
        """Refuse a new name that no key or run has."""
        for new in {*self.names.values()} - _NAMES.keys():
            raise unknown_name("field", new, _NAMES)

    def check_met(self) -> None:
        """Refuse an old name that nothing read has had."""
        for old in self.names.keys() - self._met:
            raise InputError(f"neither the key nor a run has a field {old!r}; correct columns")


def is_scores(value: Any) -> bool:
    """Whether a value is ``{id: number}``."""
    return isinstance(value, Mapping) and all(isinstance(one, Number) for one in value.values())


def _ours(
    fields: dict[str, Any], columns: Columns, own: frozenset[str], name_for: Callable[[Any], str]
) -> dict[str, Any]:
    """A record under our names. A mapping's value is a record if it has fields of our ``own``."""
    if VALUE not in fields:
        return columns.rename(fields)
    value = fields[VALUE]
    inner = columns.rename(value) if isinstance(value, dict) else {}
    is_record = own & inner.keys() and not read_reply(value)
    return {"item_id": fields["item_id"]} | (inner if is_record else {name_for(value): value})


def item_fields(
    columns: Columns, min_relevance: float | None, typed: dict[str, Any], raw: bytes
) -> dict[str, Any]:
    """An item, which may have grades, a flat list of candidates, or a bare id as its edit."""
    ours = partial(_ours, columns=columns, own=KEY_FIELDS, name_for=lambda _: "affected")
    try:
        msgspec.json.encode(fields := ours(typed))
    except UnicodeEncodeError:
        raise InputError("a text holds a lone surrogate; write the character meant") from None
    if free := fields.keys() & {"construction", "tags"}:
        plain = ours(json.loads(raw))
        fields |= {name: plain[name] for name in free}
    fields = _without_nulls(fields)
    if isinstance(grades := fields.get("affected"), dict):
        fields["affected"] = [one for one in grades if _counts(grades[one], min_relevance)]
    if isinstance(fields.get("edit"), str):
        fields["edit"] = {"unit_id": fields["edit"]}
    match fields.get("documents"):
        case dict(texts):
            fields["documents"] = [
                {"units": [{"unit_id": one, "text": texts[one]} for one in texts]}
            ]
        case [first, *_] as units if not (isinstance(first, dict) and "units" in first):
            fields["documents"] = [{"units": [_unit(one, columns) for one in units]}]
    return fields


def _without_nulls(value: Any) -> Any:
    """Frames and Parquet give every record every field, and fill the gaps with null."""
    if not isinstance(value, dict):
        return value
    return {name: _without_nulls(inner) for name, inner in value.items() if inner is not None}


def _counts(grade: Any, min_relevance: float | None) -> bool:
    try:
        return float(grade) > 0 if min_relevance is None else float(grade) >= min_relevance
    except (TypeError, ValueError):
        raise InputError(f"expected a grade, not {str(grade)[:40]!r}; {FROM_MEMORY}") from None


def _unit(given: Any, columns: Columns) -> dict[str, Any]:
    if not isinstance(given, dict):
        return {"unit_id": given}
    return {"unit_id": given.get("id")} | given | columns.rename(given)


def answer_fields(columns: Columns, typed: dict[str, Any], raw: bytes) -> dict[str, Any]:
    """An answer, whose reply may be a provider's response object or ``{id: score}``."""
    ours = partial(_ours, columns=columns, own=REPLY_FIELDS, name_for=_reply_field)
    fields = ours(typed)
    if "item_id" in fields and not (fields.keys() & REPLY_FIELDS or fields.get("error")):
        raise InputError(f'there is neither "response" nor "ranking"; {other_names(typed)}')
    if VALUE in typed and len(raw) < 200 and isinstance(json.loads(raw)[VALUE], Number):
        raise InputError("a number is no reply; load scores as a table, a row per system and item")
    match fields:
        case {"ranking": [{"unit_id": _, "text": _}, *_] as entries} if not fields.get("response"):
            fields |= {"response": json.dumps({"ranking": entries}), "ranking": None}
        case {"response": dict()} | {"ranking": dict()}:
            plain = ours(json.loads(raw))
            name = "response" if isinstance(plain.get("response"), dict) else "ranking"
            fields |= {name: None} | _from_object(plain[name])
    if (fields.get("error") or "0") != "0" and not any(map(fields.get, REPLY_FIELDS)):
        fields["failure"] = "provider_error"
    # Other tools may use these names for anything.
    for name in ("input_tokens", "output_tokens", "asked"):
        if not str(fields.get(name)).removesuffix(".0").isdecimal():
            fields[name] = None
    fields["seen"] = fields["seen"] if isinstance(fields.get("seen"), str) else None
    return {name: value for name, value in fields.items() if value is not None}


def _reply_field(value: Any) -> str:
    return "ranking" if isinstance(value, list) else "response"


def _from_object(value: dict[str, Any]) -> dict[str, Any]:
    if reply := read_reply(value):
        return {name: part for name, part in reply._asdict().items() if part is not None}
    if is_scores(scores := _without_nulls(value)):
        if len(scores) < len(value) or any(map(isnan, scores.values())):
            raise InputError("a score is NaN, infinite or null; correct or remove it")
        return {"ranking": sorted(scores, key=lambda one: (scores[one], one), reverse=True)}
    raise InputError(
        f"an object with the fields {', '.join(list(value)[:20])} is no provider's response; give "
        f'the raw text as "response" or ids as "ranking", or {FROM_MEMORY}'
    )
