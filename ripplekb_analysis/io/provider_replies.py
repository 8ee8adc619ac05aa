"""What a provider's response holds: the answer's text, any failure, and the tokens used."""

import json
import re
from typing import Any, Literal, NamedTuple

from ..scoring.parsers import after_thinking

Failure = Literal["provider_error", "expired", "refused", "cut_off"]

_STOP_REASONS: dict[Failure, str] = {
    "cut_off": "length max_tokens max_output_tokens max_messages model_context_window_exceeded "
    "model_length pause_turn reasoning_deadline_exceeded",
    "refused": "refusal content_filter content_filtered content_policy_violation "
    "guardrail_intervened safety recitation blocklist prohibited_content sensitive spii",
    "provider_error": "error abort aborted insufficient_system_resource failed cancelled "
    "in_progress network_error queued",
    "expired": "batch_expired",
}
_FAILURES = {word: failure for failure, words in _STOP_REASONS.items() for word in words.split()}
_THINKING = ("thinking", "redacted_thinking", "reasoning")
_LONGEST_ERROR = 500
_USAGE_FIELDS = (
    ("prompt_tokens", "completion_tokens"),
    ("input_tokens", "output_tokens"),
    ("inputTokens", "outputTokens"),
    ("prompt_token_count", "generation_token_count"),
    ("inputTextTokenCount", "tokenCount"),
)
_COUNT = re.compile(r"[0-9]{1,8}(\.0)?")  # pandas writes 7 as 7.0 beside a blank


class Reply(NamedTuple):
    """The fields of an ``Answer`` that come from the provider."""

    response: str | None
    failure: Failure | None = None
    error: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None


def failed(error: Any) -> Reply:
    """The reply for a provider's error, given as text or as an object with a message."""
    failure = None
    match error:
        case {"error": inner} | [{"error": inner}] if inner:
            return failed(inner)
        case dict():
            failure = _FAILURES.get(str(error.get("code")))
            code = error.get("code") or error.get("errorCode") or error.get("type")
            message = error.get("message") or error.get("errorMessage")
            error = f"{code}: {message}" if code and message else message or error
    line = "".join(filter(str.isprintable, " ".join(str(error).split())[:_LONGEST_ERROR]))
    return Reply(None, failure if failure in ("refused", "expired") else "provider_error", line)


def read_reply(body: Any) -> Reply | None:
    """The reply in a response body, SDK object or batch result; None if it has no known form."""
    if hasattr(body, "model_dump"):
        body = body.model_dump(warnings=False)
    match body:
        case {"error": dict() | str() as error} | [{"error": error}] if error:  # a list from Gemini
            return failed(error)
        case {"result": {"type": "expired"}}:
            return Reply(None, "expired")
        case {"result": {"type": "errored" | "canceled" as kind} as result}:
            return failed(result.get("error") or kind)
        case {"response": {"status_code": code} as response} if code not in (200, "200"):
            return failed(response.get("body") or f"HTTP {code}")
        case {"response": {"body": sent}} | {"result": {"message": sent}} | {"modelOutput": sent}:
            return read_reply(sent) if sent else failed("the result has no body")
    reply = _without_usage(body)
    return reply and Reply(*reply[:3], *_usage(body))


def _without_usage(body: Any) -> Reply | None:
    match body:
        case {"choices": [{"error": error}, *_]} if error:
            return failed(error)
        case {"choices": [{"message": dict(message)} as choice, *_]}:  # Chat Completions
            stop = choice.get("finish_reason") or choice.get("stop_reason")
            calls = message.get("tool_calls") or [{"function": message.get("function_call")}]
            stop = "refusal" if message.get("refusal") else stop
            return _reply(message.get("content"), stop, calls if isinstance(calls, list) else [])
        case {"output": list(output)}:  # OpenAI Responses
            return _from_responses(body, output)
        case {"content": list(blocks)}:  # Anthropic Messages
            return _reply(blocks, body.get("stop_reason"), blocks)
        case {"output": {"message": {"content": list(blocks)}}}:  # Bedrock Converse, Nova
            return _reply(blocks, body.get("stopReason"), blocks)
        case {"generation": str(text)}:  # Llama on Bedrock
            return _reply(text, body.get("stop_reason"), [])
        case {"results": [{"outputText": text} as result, *_]}:  # Titan
            return _reply(text, result.get("completionReason"), [])
        case {"outputs": [{"text": text} as one, *_]} | {"choices": [{"text": text} as one, *_]}:
            return _reply(text, one.get("stop_reason") or one.get("finish_reason"), [])
        case {"choices": [{"finish_reason": stop}, *_]} if _failure(stop):  # Gemini, when it blocks
            return _reply(None, stop, [])
        case {"choices": list() | None}:
            return failed("the response has no message")
    return None


def _from_responses(body: dict[str, Any], output: list[Any]) -> Reply:
    blocks = []
    for entry in output:
        match entry:
            case {"type": "message", "content": list(parts)} if entry.get("phase") != "commentary":
                blocks += parts
    match body:
        case {"status": "incomplete", "incomplete_details": {"reason": "content_filter"}}:
            return _reply(blocks, "content_filter", output)
        case {"status": "incomplete"}:
            return _reply(blocks, "length", output)
    return _reply(blocks, body.get("status"), output)


def _failure(stop_reason: Any) -> Failure | None:
    # Gemini adds a category, as in "content_filter: RECITATION".
    return _FAILURES.get(str(stop_reason).partition(":")[0].strip().lower())


def _reply(content: Any, stop_reason: Any, calls: list[Any]) -> Reply:
    """The text without thinking or, if there is none, the arguments of the one tool call."""
    texts, unknown = [], []
    for block in content if isinstance(content, list) else [content]:
        match block:
            case str(text):
                texts.append(text)
            case {"type": "refusal"}:
                stop_reason = "refusal"
            case {"text": str(text)} if block.get("type", "text") in ("text", "output_text"):
                texts.append(text)
            case None | {"reasoningContent": _}:
                pass
            case {"type": kind} if kind in _THINKING:
                pass
            case _ if _arguments(block) is None:
                unknown.append(block)
    text, failure = "".join(texts), _failure(stop_reason)
    arguments = [one for one in map(_arguments, calls) if one is not None]
    if len(arguments) == 1 and after_thinking(text.strip()) == "":
        text = arguments[0]
    if failure == "provider_error":
        return failed(f"the reply stopped with {stop_reason}")
    if unknown and not text and not failure:
        return failed(f"content of an unknown shape: {unknown[0]}")
    return Reply(text, failure, failed(stop_reason).error if failure == "refused" else None)


def _arguments(call: Any) -> str | None:
    match call:
        case (
            {"function": {"arguments": given}}
            | {"type": "function_call", "arguments": given}
            | {"type": "tool_use", "input": given}
            | {"toolUse": {"input": given}}
        ):
            return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return None


def _usage(body: dict[str, Any]) -> tuple[int | None, int | None]:
    """Input tokens, cached ones included, and output tokens, thinking included."""
    match body:
        case {"usage": dict(usage)}:
            pass
        case {"results": [dict(result), *_]}:
            usage = body | result
        case _:
            usage = body
    counts = {name: int(float(n)) for name, n in usage.items() if _COUNT.fullmatch(str(n))}
    read, written = next((one for one in _USAGE_FIELDS if {*one} <= counts.keys()), ("", ""))
    if not counts.get(read):  # a server that does not count reports zeros
        return None, None
    if read == "prompt_tokens":  # Gemini and xAI count thinking only in the total
        return counts[read], max(counts[written], counts.get("total_tokens", 0) - counts[read])
    # Bedrock gives each count of cached tokens under two names.
    cached = {key.replace("Count", "s"): n for key, n in counts.items() if "cache" in key}
    return counts[read] + sum(cached.values()), counts[written]
