import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ripplekb_analysis.items import Answer
from ripplekb_analysis.scoring import numeric_spans, parse_response
from ripplekb_analysis.scoring.numbers import numbers_kept
from ripplekb_analysis.scoring.parsers import parse_answer
from ripplekb_analysis.status import Status
from tests.studies import SHARED_DATA, needs_shared_data

GOOD = '{"ranking": [{"unit_id": "a", "text": "A is 1."}, {"unit_id": "b", "text": "B."}]}'
FENCE = "```"


def statuses(text, failure=None):
    parsed = parse_response(text, failure)
    quick, ids, _ = parse_answer(Answer("1", text, failure=failure))
    assert (quick.strict, ids) == (parsed.strict, [entry.unit_id for entry in parsed.entries])
    return parsed.strict.name.lower(), parsed.unfence.name.lower()


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (GOOD, "ok"),
        (f"\n\t {GOOD}\r\n", "ok"),
        ('{"why": [1e999], "ranking": [{"unit_id": "a", "text": "", "score": 1}]}', "ok"),
        ('{"ranking": []}', "ok"),
        (GOOD.replace("B.", "see ```json here```"), "ok"),
        (GOOD.replace("B.", r"\ud83d"), "ok"),
        (GOOD.replace("B.", "\ud83d"), "ok"),
        (GOOD.replace("B.", "a\u2028b"), "ok"),
        ("", "empty"),
        (" \n", "empty"),
        (GOOD[:-9], "cut_off"),
        (GOOD[:-2], "cut_off"),
        (f"{FENCE}json\n{GOOD[:-9]}", "cut_off"),
        (f"Here you go: {GOOD[:-2]}", "cut_off"),
        (f"Here you go: {GOOD}", "text_around_json"),
        (f"{GOOD}\nHope this helps.", "text_around_json"),
        (GOOD + GOOD, "text_around_json"),
        (f'<think>Maybe {{"a" or b}}?</think>\n{GOOD}', "ok"),
        (f"Sure:\n{FENCE}json\n{GOOD}\n{FENCE}", "text_around_json"),
        (f"{FENCE}json\n{GOOD}\n{FENCE}\nDone.", "text_around_json"),
        (f"{FENCE}\n{GOOD}\n{FENCE}\n{FENCE}\n{GOOD}\n{FENCE}", "text_around_json"),
        (f"{FENCE}json\n{GOOD}", "text_around_json"),
        ("I cannot rank these.", "not_json"),
        (GOOD.replace("}]", "},]"), "not_json"),
        (GOOD.replace('"', "'"), "not_json"),
        ('{"ranking": [], "score": NaN}', "not_json"),
        (FENCE, "not_json"),
        ("[" * 100_000 + "]" * 100_000, "not_json"),
        ('{"ranking": ["a", "b"]}', "wrong_shape"),
        ('{"ranking": [{"unit_id": "a"}]}', "wrong_shape"),
        ('{"ranking": [{"unit_id": 7, "text": "x"}]}', "wrong_shape"),
        ('[{"unit_id": "a", "text": "x"}]', "wrong_shape"),
        ("9" * 5000, "wrong_shape"),
        ("null", "wrong_shape"),
        *((GOOD.replace('"B."', x), "wrong_shape") for x in ("null", " -1", '["B"]', "{}", "true")),
        *((GOOD.replace("B.", x), "not_json") for x in ("a\nb", r"\x", r"\u12g4")),
        (GOOD.replace('"B."', '\n ""'), "ok"),
        (GOOD.replace("{", '{"why": "</think>", ', 1), "ok"),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_both_parsers_agree_on_a_reply_that_is_not_one_fence(text, status):
    assert statuses(text) == (status, status)


@pytest.mark.parametrize(
    ("text", "inside"),
    [
        (f"{FENCE}json\n{GOOD}\n{FENCE}", "ok"),
        (f" {FENCE}\r\n{GOOD}\r\n{FENCE}\r\n", "ok"),
        (f"{FENCE}JSON {GOOD}{FENCE}", "ok"),
        (f"{FENCE}{GOOD}\n{FENCE}", "ok"),
        (f"````json\n{GOOD}\n````", "ok"),
        (f"~~~\n{GOOD}\n~~~", "ok"),
        (f"{FENCE}json\n{GOOD.replace('B.', FENCE)}\n{FENCE}", "ok"),
        (f"{FENCE}json\n{FENCE}", "empty"),
        (f"{FENCE}json\n[1]\n{FENCE}", "wrong_shape"),
        (f"{FENCE}python\nprint(1)\n{FENCE}", "not_json"),
    ],
)
def test_one_enclosing_fence(text, inside):
    assert statuses(text) == ("fenced", inside)


TAGGED = GOOD.replace("B.", "<think>a</think> and </think>")
DRAFT = '{"ranking": [{"unit_id": "draft", "text": "x </think> y"}]}'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"<think>Hm.</think>{GOOD}", "ok ok ok"),
        (f"\n<thinking>{DRAFT}</thinking>\n\n{GOOD}", "ok ok ok"),
        (f"<reasoning></think></reasoning> {GOOD}", "ok ok ok"),
        (f"So {DRAFT}, no.\n</think>\n{GOOD}", "ok ok ok"),
        (f"<think>{DRAFT}</think>{TAGGED}", "ok ok ok"),
        (TAGGED, "ok ok ok"),
        (f"<think></think>{FENCE}json\n{GOOD}\n{FENCE}", "fenced ok ok"),
        (f"{FENCE}\n{TAGGED}\n{FENCE}", "fenced ok ok"),
        (f"<think>{GOOD}", "cut_off cut_off cut_off"),
        (f"<think>{GOOD}</think>", "empty empty empty"),
        (f"<think>{GOOD}</think>I give up.", "not_json not_json not_json"),
        (DRAFT[:-6], "cut_off cut_off cut_off"),
        (f"<think>a</think><think>b</think>{GOOD}", "text_around_json text_around_json ok"),
        (f"Well <think>a</think>{GOOD}", "text_around_json text_around_json ok"),
        (f"Here is the ranking: {TAGGED}", "text_around_json text_around_json ok"),
        (f'{DRAFT} Better: {GOOD} {{"ranking": 1}}', "text_around_json text_around_json ok"),
        (f'Sure: {{"why": {{"a": 1}}, {GOOD[1:]}', "text_around_json text_around_json ok"),
        (f'{{"result": {GOOD}}}', "wrong_shape wrong_shape ok"),
        ('Sure: {"ranking": ["a"]}', "text_around_json text_around_json text_around_json"),
    ],
)
def test_thinking_and_the_extract_parser(text, expected):
    parsed = parse_response(text)
    found = (parsed.strict, parsed.unfence, parsed.extract)
    assert " ".join(status.name.lower() for status in found) == expected
    assert [entry.unit_id for entry in parsed.entries] == ([] if parsed.extract else ["a", "b"])


def test_a_providers_failure_names_the_cause_unless_the_reply_is_whole():
    assert statuses("I think", "cut_off") == ("cut_off", "cut_off")
    assert statuses(GOOD, "cut_off") == ("ok", "ok")
    assert statuses(GOOD, "provider_error") == ("provider_error", "provider_error")
    assert statuses("", "expired") == ("expired", "expired")


PIECES = [FENCE, "json", "\n", "{", "}", "[", "]", '"', '"ranking"', ":", "\\", "\ud800", GOOD, " "]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=12).map("".join))
def test_no_reply_raises_and_reparsing_only_adds(text):
    parsed = parse_response(text)
    assert parsed.strict in (parsed.unfence, Status.FENCED)
    assert statuses(text)[0] == parsed.strict.name.lower()
    if parsed.strict == Status.OK:
        assert len(json.loads(text.strip())["ranking"]) == len(parsed.entries)


@given(st.lists(st.tuples(st.text(), st.text()), max_size=4), st.booleans(), st.booleans())
def test_any_text_survives_the_specified_object(pairs, fenced, escaped):
    ranking = [{"unit_id": unit_id, "text": text} for unit_id, text in pairs]
    text = json.dumps({"ranking": ranking}, ensure_ascii=escaped, indent=1)
    parsed = parse_response(f"{FENCE}json\n{text}\n{FENCE}" if fenced else text)
    assert [(entry.unit_id, entry.text) for entry in parsed.entries] == pairs
    assert parsed.strict == (Status.FENCED if fenced else Status.OK)


@needs_shared_data
@pytest.mark.parametrize("name", ["outputguard", "llmfao_planets"])
def test_real_replies_are_fenced_exactly_when_they_are_one_block(name):
    lines = (SHARED_DATA / "responses" / f"{name}.jsonl").read_bytes().splitlines()
    seen = set()
    for text in (json.loads(line)["text"].strip() for line in lines):
        one_block = bool(re.fullmatch(r"(?s)```.*```", text)) and text.count(FENCE) == 2
        assert (parse_response(text).strict == Status.FENCED) == one_block, text
        seen.add(one_block)
    assert seen == {True, False}


def test_numeric_spans():
    assert numeric_spans("In 1990, 1,204 of 3.5 km² fell by −2.") == ["1990", "1,204", "3.5", "−2"]
    assert numeric_spans("From -3.5 in 10-12 days.") == ["-3.5", "10", "12"]
    assert numbers_kept("1,204 and 7 and 7", "1204 and 7") == 1
    assert numbers_kept("120 and -5", "1200 and 5") == 0
