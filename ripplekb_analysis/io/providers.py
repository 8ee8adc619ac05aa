"""The providers' batch result files as runs, and the request ids that tie them to items."""

import hashlib
import re
import string
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ..errors import InputError, Source
from ..items import Answer
from ..study import Key
from .provider_replies import read_reply

MAX_REPEATS = 1000
_ID_FIELDS = ("custom_id", "recordId")
_DIGITS = string.digits + string.ascii_letters


def coded_id(item_id: str, repeat: int) -> str:
    """A request id that every provider takes: 8 characters for the item and 3 for the repeat."""
    digest = hashlib.sha256(item_id.encode(errors="surrogatepass")).digest()
    return "".join(_DIGITS[byte % len(_DIGITS)] for byte in digest[:8]) + f"{repeat:03d}"


def is_batch_line(record: Mapping[str, Any]) -> bool:
    """Whether a line is a provider's, and not one of a run in this package's own form."""
    return "item_id" not in record and any(field in record for field in _ID_FIELDS)


def batch_answers(
    records: Iterable[tuple[int, dict[str, Any]]], key: Key, path: Path | Source
) -> Iterator[tuple[int, Answer]]:
    """The numbered lines of an OpenAI, Anthropic or Bedrock result file as answers."""

    @cache
    def coded_items() -> dict[str, str]:
        return {coded_id(item_id, 0)[:8]: item_id for item_id in key.affected_by_item}

    for line, record in records:
        item_id, repeat = str(record.get("custom_id", record.get("recordId"))), 0
        reply = read_reply(record) if is_batch_line(record) else None
        if reply is None:
            raise InputError(_why_unreadable(record), path, line)
        is_coded = item_id not in key.affected_by_item and re.fullmatch(r".{8}[0-9]{3}", item_id)
        if is_coded and item_id[:8] in coded_items():
            item_id, repeat = coded_items()[item_id[:8]], int(item_id[8:])
        yield line, Answer(item_id, repeat=repeat, **reply._asdict())


def _why_unreadable(record: dict[str, Any]) -> str:
    if not is_batch_line(record):
        return 'the line has no "custom_id" or "recordId"; keep one kind of line in a file'
    if not record.keys() & {"response", "result", "modelOutput", "error"}:
        return "this is a request, not a result; use the file that the provider returned"
    return (
        "the reply is in no form known from OpenAI, Anthropic or Bedrock; "
        'rewrite each line as {"item_id": ..., "response": "the text"}'
    )
