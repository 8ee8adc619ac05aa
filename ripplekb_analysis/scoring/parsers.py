"""The three parsers, and the cause when a reply is unreadable."""

import json
import re
from collections import deque
from collections.abc import Sequence
from itertools import islice
from typing import NoReturn

import msgspec

from ..items import Answer
from ..status import Status


class Entry(msgspec.Struct, gc=False):
    """One place in a returned ranking."""

    unit_id: str
    text: str


class _Reply(msgspec.Struct, gc=False):
    ranking: list[Entry]


class Parsed(msgspec.Struct, gc=False):
    """A reply's status under each parser, and its entries if any can read it."""

    strict: Status
    unfence: Status
    extract: Status
    entries: Sequence[Entry]


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


_decode_reply = msgspec.json.Decoder(_Reply).decode
# The standard decoder also takes lone surrogates, which JSON's grammar allows.
_ANY_JSON = json.JSONDecoder(parse_int=float, parse_constant=_refuse_constant)
_OPENING_FENCE = re.compile(r"(`{3,}|~{3,})(?:[^\n`{\[]*\n|[ \t]*[\w+-]*)")
_FIRST_OBJECT = re.compile(r'(?:\[\s*)?\{\s*"')
_LIKELY_ANSWER = re.compile(r'(?=\{\s*"ranking")|</\w+>\s*(?=[{\[])|```\w*\s*(?=[{\[])')
_OUTER_OBJECT = re.compile(r'\{\s*"(?!unit_id")')
_MOST_STARTS_TRIED = 8
_MOST_OBJECTS_TRIED = 100
_THINKING = re.compile(r"<(think|thinking|reasoning)>")
# A unit's text is matched whole, so that a tag inside it is passed over.
_TEXT_OR_CLOSING_TAG = re.compile(r'"text"\s*:\s*"(?:[^"\\\n]|\\.)*+(?:"\s*[,}]|"?\Z)|</(\w+)>')
_OK = Status.OK
_READABLE = Parsed(_OK, _OK, _OK, ())


def parse_answer(answer: Answer) -> tuple[Parsed, list[str], Sequence[Entry]]:
    """The statuses of a reply or a list of ids, and the ids and entries that any parser reads."""
    text, failure = answer.response, answer.failure
    if text is None and answer.ranking is not None and not failure:
        return _READABLE, answer.ranking, ()
    if text and text[0] == "{" and not failure:
        try:
            entries = _decode_reply(text).ranking
            return _READABLE, [entry.unit_id for entry in entries], entries
        except (ValueError, RecursionError, msgspec.DecodeError):
            pass
    parsed = parse_response(text or "", failure)
    return parsed, [entry.unit_id for entry in parsed.entries], parsed.entries


def parse_response(text: str, failure: str | None = None) -> Parsed:
    """Read a raw reply with every parser. No text makes this raise.

    ``failure`` is what the provider reported. A reply that is whole despite ``cut_off`` counts.
    """
    parsed = _parse_stripped(text.strip())
    if not failure:
        return parsed
    reported = Status[failure.upper()]
    if failure != "cut_off" or parsed.extract:
        return Parsed(reported, reported, reported, ())
    return Parsed(reported, reported, _OK, parsed.entries) if parsed.unfence else parsed


def _parse_stripped(text: str) -> Parsed:
    reply = after_thinking(text)
    if reply is None:
        return Parsed(Status.CUT_OFF, Status.CUT_OFF, Status.CUT_OFF, ())
    parsed = _parse_reply(reply)
    if parsed.unfence and reply is not text and not (whole := _parse_reply(text)).unfence:
        return whole  # the tag stood in some other string of a readable reply
    if parsed.unfence and (entries := _last_ranking(reply)) is not None:
        parsed.extract, parsed.entries = _OK, entries
    return parsed


def _parse_reply(text: str) -> Parsed:
    inside = _inside_fence(text) if text[:1] in "`~" else None
    status, entries = _read(text if inside is None else inside)
    return Parsed(status if inside is None else Status.FENCED, status, status, entries)


def after_thinking(text: str) -> str | None:
    """A stripped reply without the thinking block that opens it; None if that never closes."""
    opening = _THINKING.match(text)
    name = opening[1] if opening else "think"
    if f"</{name}>" in text:
        for found in _TEXT_OR_CLOSING_TAG.finditer(text):
            if found[1] == name:
                is_block = opening or "<think>" not in text[: found.start()]
                return text[found.end() :].lstrip() if is_block else text
    return None if opening else text


def _last_ranking(text: str) -> Sequence[Entry] | None:
    """The entries of the last object of the specified shape."""
    starts = _OUTER_OBJECT.finditer(text, 0, text.rfind('"ranking"') + 1)
    for start in reversed(deque(starts, _MOST_OBJECTS_TRIED)):
        try:
            return msgspec.convert(_ANY_JSON.raw_decode(text, start.start())[0], _Reply).ranking
        except (ValueError, RecursionError, msgspec.ValidationError):
            continue
    return None


def _inside_fence(text: str) -> str | None:
    """The content of the one fence that encloses the whole text, if there is one."""
    opening = _OPENING_FENCE.match(text)
    if not opening or not text.endswith(opening[1], opening.end()):
        return None
    inside = text[opening.end() :].rstrip(text[0])
    # JSON has no line that starts with a fence, so such a line begins or ends another block.
    if opening[1] in inside and re.search(rf"(?m)^[ \t]*{opening[1]}", inside):
        return None
    return inside.strip()


def _read(text: str) -> tuple[Status, Sequence[Entry]]:
    try:
        return _OK, _decode_reply(text).ranking
    except (ValueError, RecursionError, msgspec.DecodeError):
        pass
    try:
        return _OK, msgspec.convert(_ANY_JSON.decode(text), _Reply).ranking
    except msgspec.ValidationError:
        return Status.WRONG_SHAPE, ()
    except (ValueError, RecursionError):
        return _why_not_json(text), ()


def _why_not_json(text: str) -> Status:
    if not text:
        return Status.EMPTY
    if text[0] in "{[" and _ends_early(text):
        return Status.CUT_OFF
    starts = [found.start() for found in islice(_FIRST_OBJECT.finditer(text), 1)]
    starts += [found.end() for found in islice(_LIKELY_ANSWER.finditer(text), _MOST_STARTS_TRIED)]
    for start in reversed(starts):
        try:
            _ANY_JSON.raw_decode(text, start)
        except (ValueError, RecursionError):
            if _ends_early(text[start:]):
                return Status.CUT_OFF
        else:
            return Status.TEXT_AROUND_JSON
    return Status.NOT_JSON


def _ends_early(text: str) -> bool:
    """Whether the text is the beginning of valid JSON."""
    try:
        msgspec.json.decode(text.encode(errors="replace"), type=msgspec.Raw)
    except (RecursionError, msgspec.DecodeError) as error:
        return "truncated" in str(error)
    return False
