import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.io.provider_replies import read_reply
from tests.model_server import completion
from tests.studies import (
    SHARED_DATA,
    five_sentence_item,
    needs_shared_data,
    reply,
    write_lines,
    write_study,
)

GOOD = reply(five_sentence_item(), "ABC")
HALF = GOOD[:40]
TEXT = {"type": "text", "text": GOOD}
THINKING = {"type": "thinking", "thinking": "Let me see."}
THOUGHT = {"type": "reasoning", "content": [{"type": "reasoning_text", "text": "Let me see."}]}


def openai(body, status_code=200):
    return {
        "custom_id": "007",
        "response": {"status_code": status_code, "body": body},
        "error": None,
    }


def openai_error(code):
    return {"custom_id": "007", "response": None, "error": {"code": code, "message": "..."}}


def responses(*output, status="completed", reason=None):
    details = reason and {"reason": reason}
    return openai(
        {"output": output, "status": status, "incomplete_details": details, "error": None}
    )


def said(text, **fields):
    return {"type": "message", "content": [{"type": "output_text", "text": text}], **fields}


def message(*content, stop_reason="end_turn"):
    return {"type": "message", "content": content, "stop_reason": stop_reason}


def anthropic(kind, **fields):
    return {"custom_id": "007", "result": {"type": kind, **fields}}


def bedrock(output=None, **fields):
    return {"recordId": "007", "modelInput": {}, **({"modelOutput": output} if output else fields)}


def converse(*content, stop="end_turn"):
    return bedrock({"output": {"message": {"content": content}}, "stopReason": stop})


CALL = {"type": "function", "function": {"name": "answer", "arguments": GOOD}}
USE = {"type": "tool_use", "name": "answer", "input": json.loads(GOOD)}
LINES = [
    ("ok", openai(completion(GOOD, reasoning_content="Let me see."))),
    ("ok", openai(completion([THINKING, TEXT]))),
    ("ok", openai(completion(GOOD, "length"))),
    ("fenced", openai(completion(f"```json\n{GOOD}\n```"))),
    ("ok", openai(completion(f"<think>Hm.</think>{GOOD}"))),
    ("not_json", openai(completion("\ud83d"))),
    ("empty", openai(completion(None))),
    ("refused", openai(completion("", "sensitive"))),
    ("ok", openai(completion(GOOD), 200.0)),
    ("ok", openai(completion(None, "tool_calls", tool_calls=[CALL]))),
    ("ok", openai(completion("<think>Hm.</think>\n", "tool_calls", tool_calls=[CALL]))),
    ("ok", openai(completion(None, "function_call", function_call=CALL["function"]))),
    ("ok", responses(THOUGHT, {"type": "function_call", "arguments": GOOD})),
    ("ok", anthropic("succeeded", message=message(THINKING, USE, stop_reason="tool_use"))),
    ("ok", converse({"toolUse": {"input": USE["input"]}}, stop="tool_use")),
    ("empty", openai(completion(None, "tool_calls", tool_calls=[CALL, CALL]))),
    ("not_json", openai(completion("See the call.", "tool_calls", tool_calls=[CALL]))),
    ("refused", openai({"error": {"code": "content_filter", "message": "No."}}, 400)),
    ("refused", openai({"choices": [{"finish_reason": "content_filter: SAFETY"}]})),
    ("provider_error", openai(completion(HALF, "insufficient_system_resource"))),
    ("provider_error", openai(completion([{"type": "hologram"}]))),
    ("cut_off", openai(completion("", "length"))),
    ("refused", openai(completion(None, refusal="No."))),
    ("refused", openai(completion(HALF, "content_filter"))),
    ("provider_error", openai({"error": {"message": "Bad request"}}, 400)),
    ("provider_error", openai_error("batch_cancelled")),
    ("expired", openai_error("batch_expired")),
    ("ok", responses(THOUGHT, said("One moment.", phase="commentary"), said(GOOD))),
    ("cut_off", responses(THOUGHT, status="incomplete", reason="max_output_tokens")),
    ("refused", responses(said(HALF), status="incomplete", reason="content_filter")),
    ("refused", responses({"type": "message", "content": [{"type": "refusal", "refusal": "No"}]})),
    ("provider_error", responses(status="failed")),
    ("ok", anthropic("succeeded", message=message(THINKING, {"type": "redacted_thinking"}, TEXT))),
    (
        "ok",
        anthropic("succeeded", message=message(TEXT | {"text": HALF}, TEXT | {"text": GOOD[40:]})),
    ),
    ("cut_off", anthropic("succeeded", message=message(THINKING, stop_reason="max_tokens"))),
    ("refused", anthropic("succeeded", message=message(stop_reason="refusal"))),
    ("provider_error", anthropic("errored", error={"type": "error", "error": {}})),
    ("provider_error", anthropic("canceled")),
    ("expired", anthropic("expired")),
    ("ok", bedrock(message(THINKING, TEXT))),
    ("ok", bedrock(completion(GOOD))),
    ("ok", converse({"reasoningContent": {"reasoningText": {"text": "Hm."}}}, {"text": GOOD})),
    ("cut_off", converse({"text": "First"}, stop="max_tokens")),
    ("refused", converse({"text": "Blocked."}, stop="guardrail_intervened")),
    ("ok", bedrock({"generation": GOOD, "stop_reason": "stop"})),
    ("ok", bedrock({"outputs": [{"text": GOOD, "stop_reason": "stop"}]})),
    ("cut_off", bedrock({"results": [{"outputText": "First", "completionReason": "LENGTH"}]})),
    ("provider_error", bedrock(error={"errorCode": 400, "errorMessage": "bad request"})),
]


def load(folder, *lines):
    return rk.load(write_study(folder, [five_sentence_item()], {"m": lines}))


@pytest.mark.parametrize(("status", "line"), LINES)
def test_each_kind_of_result_gets_its_status(tmp_path, status, line):
    runs = {"m": [line, LINES[0][1] | {"custom_id": "008"}]}
    study = rk.load(
        write_study(tmp_path, [five_sentence_item(one) for one in ("007", "008")], runs)
    )
    assert rk.score(study).loc[0, ["status", "recall"]].tolist() == [status, status == "ok"]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (openai({"error": {"type": "quota", "message": "No\ncredit."}}, 429), "quota: No credit."),
        (
            anthropic("errored", error={"error": {"type": "busy", "message": "Wait."}}),
            "busy: Wait.",
        ),
        (bedrock(error={"errorCode": 400, "errorMessage": "Bad."}), "400: Bad."),
    ],
)
def test_a_providers_words_are_kept(line, words):
    assert read_reply(line)[:3] == (None, "provider_error", words)


@pytest.mark.parametrize(
    "body",
    [
        completion("") | {"usage": {"prompt_tokens": 9, "completion_tokens": 4}},
        completion("")
        | {"usage": {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 13}},
        message()
        | {"usage": {"input_tokens": 2, "cache_read_input_tokens": 7, "output_tokens": 4}},
        converse()["modelOutput"] | {"usage": {"inputTokens": 9, "outputTokens": 4}},
        converse()["modelOutput"]
        | {
            "usage": {"inputTokens": 2, "outputTokens": 4}
            | {"cacheReadInputTokens": 7, "cacheReadInputTokenCount": 7}
        },
        completion("") | {"usage": {"prompt_tokens": 9.0, "completion_tokens": "4"}},
        {"generation": "", "prompt_token_count": 9, "generation_token_count": 4},
        {"inputTextTokenCount": 9, "results": [{"outputText": "", "tokenCount": 4}]},
    ],
)
def test_usage_counts_cached_input_and_thinking(body):
    assert read_reply(json.loads(json.dumps(body)))[3:] == (9, 4)


def test_a_server_that_does_not_count_gives_no_usage():
    body = completion("") | {"usage": {"prompt_tokens": 0, "completion_tokens": 0}}
    assert read_reply(body)[3:] == (None, None)


@pytest.mark.parametrize(
    ("module", "kind", "body"),
    [
        ("openai.types.chat", "ChatCompletion", completion(None, tool_calls=[CALL])),
        ("openai.types.responses", "Response", responses(THOUGHT, said(GOOD))["response"]["body"]),
        ("anthropic.types", "Message", message(THINKING, TEXT)),
    ],
)
def test_an_sdks_object_is_read_as_its_body_is(module, kind, body):
    body = json.loads(json.dumps(body))
    made = getattr(pytest.importorskip(module), kind).construct(**body)
    assert read_reply(made) == read_reply(body) and read_reply(made).response == GOOD


def test_a_bedrock_file_keeps_its_name_and_other_items_are_counted(tmp_path):
    write_study(tmp_path, [five_sentence_item()], {})
    line = converse({"text": GOOD})
    write_lines(tmp_path / "runs" / "nova.jsonl.out", [line, line | {"recordId": "CALL0000001"}])
    assert rk.load(tmp_path).notes == ["nova: left out 1 line(s) outside the key."]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"custom_id": "007", "method": "POST", "body": {}}, "a request, not a result"),
        (bedrock(), "a request, not a result"),
        (bedrock({"embedding": [0.1]}), "no form known"),
        ({"item_id": "007", "response": GOOD}, "one kind of line"),
        (openai_error("batch_expired"), "already answered on line 1"),
    ],
)
def test_a_line_that_is_no_result_is_refused(tmp_path, line, cause):
    with pytest.raises(rk.InputError, match=rf"m\.jsonl, line 2: .*{cause}"):
        load(tmp_path, LINES[0][1], line)


@needs_shared_data
@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("openai-chat", ["response", "body", "choices", 0, "message", "content"]),
        ("openai-responses", ["response", "body", "output", -1, "content", 0, "text"]),
        ("anthropic-text", ["result", "message", "content", 0, "text"]),
        ("anthropic-thinking", ["result", "message", "content", -1, "text"]),
    ],
)
def test_real_result_files_give_their_text(tmp_path, name, place):
    write_study(tmp_path, [five_sentence_item(item_id) for item_id in "012"], {})
    path = SHARED_DATA / "provider-batches" / f"{name}.jsonl"
    expected = [json.loads(line) for line in path.read_bytes().splitlines()]
    for step in place:
        expected = [value[step] for value in expected]
    answers = rk.io.raw_answers(rk.load(tmp_path, runs=[path]), name)
    assert [answer.response for answer in answers] == expected


ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "text", "content", "error"]), inner, max_size=2)
    ),
    max_leaves=4,
)


def with_one_part_replaced(data, value):
    if not value or not isinstance(value, dict | list) or data.draw(st.integers(0, 4)) == 4:
        return data.draw(ANY_JSON)
    place = data.draw(st.sampled_from([*value] if isinstance(value, dict) else range(len(value))))
    value[place] = with_one_part_replaced(data, value[place])
    return value


@settings(max_examples=250, deadline=None, derandomize=True)
@given(st.sampled_from([json.dumps(line) for _, line in LINES]), st.data())
def test_a_damaged_result_raises_only_input_error(tmp_path_factory, line, data):
    folder = tmp_path_factory.getbasetemp() / "damaged-results"
    try:
        study = load(folder, with_one_part_replaced(data, json.loads(line)))
    except rk.InputError as error:
        assert "m.jsonl" in str(error)
    else:
        assert len(study.runs["m"].answers) == 1
