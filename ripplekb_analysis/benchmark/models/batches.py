"""Batch request files for OpenAI, Anthropic and Amazon Bedrock."""

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from ...errors import InputError, unknown_name
from ...io.atomic import atomic_path
from ...io.jsonl import encode_line
from ...io.progress import with_progress
from ...io.providers import MAX_REPEATS, coded_id
from ...options import check_whole_number
from ...study import Study
from ..choosing import Partitions, chosen_items
from ..prompting import Prompter, PromptFile
from ..publishing import first_unused, say_kept
from .generation import Generation, checked_temperature

Request = dict[str, Any]

ANTHROPIC_MAX_TOKENS = 8192  # that API has no default
CONVERSE_MAX_TOKENS = 2048  # fits a whole answer, and is the most that some Llama models take
BEDROCK_MIN_RECORDS = 100
_INFERENCE_FIELDS = {"top_p": "topP", "stop": "stopSequences", "stop_sequences": "stopSequences"}
_CONVERSE_FIELDS = (
    "additionalModelRequestFields additionalModelResponseFieldPaths guardrailConfig "
    "inferenceConfig outputConfig performanceConfig requestMetadata serviceTier system toolConfig"
)


def _openai(request_id: str, text: str, settings: Generation) -> Request:
    body = settings.chat_body(text, "max_completion_tokens")
    return {"custom_id": request_id, "method": "POST", "url": "/v1/chat/completions", "body": body}


def _messages(text: str, settings: Generation) -> Request:
    checked_temperature(settings.temperature or 0, 1)
    limit = {"max_tokens": settings.max_tokens or ANTHROPIC_MAX_TOKENS}
    return settings.chat_body(text, "max_tokens") | limit


def _anthropic(request_id: str, text: str, settings: Generation) -> Request:
    return {"custom_id": request_id, "params": _messages(text, settings)}


def uses_converse(model: str) -> bool:
    """Whether a Bedrock model gets Converse requests, as all do but Anthropic's."""
    return "anthropic." not in model


def _converse(text: str, settings: Generation) -> Request:
    inference = {"maxTokens": CONVERSE_MAX_TOKENS} | settings.sampling("maxTokens")
    body: Request = {"messages": [{"role": "user", "content": [{"text": text}]}]}
    body["inferenceConfig"] = inference
    for name, value in settings.extra.items():
        field = _INFERENCE_FIELDS.get(name, name)
        if field == "stopSequences":
            inference[field] = [value] if isinstance(value, str) else value
        elif field in ("topP", "maxTokens"):
            inference[field] = value
        elif field not in _CONVERSE_FIELDS.split():
            body.setdefault("additionalModelRequestFields", {})[field] = value
        elif isinstance(value, Mapping):
            body.setdefault(field, {}).update(value)
        elif field in ("inferenceConfig", "additionalModelRequestFields"):
            raise InputError(f"{field} in extra_body must be a JSON object")
        else:
            body[field] = [{"text": value}] if isinstance(value, str) else value
    checked_temperature(inference.get("temperature", 0), 1)
    return body


def _bedrock(request_id: str, text: str, settings: Generation) -> Request:
    if uses_converse(settings.model):
        body = _converse(text, settings)
    else:
        body = {"anthropic_version": "bedrock-2023-05-31", **_messages(text, settings)}
        del body["model"]  # the job names it
    return {"recordId": request_id, "modelInput": body}


class _Provider(NamedTuple):
    request: Callable[[str, str, Generation], Request]
    id_pattern: str
    max_requests: int
    max_bytes: int


PROVIDERS = {
    "openai": _Provider(_openai, r".{1,64}", 50_000, 200 * 10**6),
    "anthropic": _Provider(_anthropic, r"[a-zA-Z0-9_-]{1,64}", 100_000, 256 * 10**6),
    "bedrock": _Provider(_bedrock, r"[a-zA-Z0-9]{11}", 50_000, 10**9),
}


def _provider(format: str) -> _Provider:
    if format not in PROVIDERS:
        raise unknown_name("format", format, PROVIDERS)
    return PROVIDERS[format]


def batch_requests(
    study: Study,
    *,
    format: str,
    model: str,
    partitions: Partitions = None,
    items: int | None = None,
    prompt: PromptFile = None,
    repeats: int = 1,
    max_tokens: int | None = None,
    temperature: float | None = None,
    extra_body: Mapping[str, Any] | None = None,
) -> list[Request]:
    """Make a provider's batch request for each item. Its result file loads as a run.

    A request's id is the item's where the provider allows that, and otherwise a code that
    ``load`` maps back. Repeats after the first have codes too.

    Parameters
    ----------
    study : Study
    format : {"openai", "anthropic", "bedrock"}
    model : str
    partitions, items, prompt : optional
        As for ``run_model``.
    repeats : int
        How often to ask each item.
    max_tokens, temperature : optional
        The provider's defaults if not given, but the limit is 8,192 for Anthropic's models and
        2,048 for Bedrock's others.
    extra_body : dict, optional
        Further fields for every request, such as ``{"reasoning_effort": "low"}``.
    """
    provider = _provider(format)
    settings = Generation(model, max_tokens, temperature, extra_body)
    check_whole_number("repeats", repeats, 1, MAX_REPEATS)
    chosen, prompter = chosen_items(study, "Writing prompts", partitions, items), Prompter(prompt)
    if len({coded_id(item.item_id, 0) for item in study.items}) < len(study.items):
        raise InputError("two item ids have the same request code; rename either item")
    requests = []
    for item in with_progress(chosen, "Writing prompts"):
        text = prompter(item)
        for repeat in range(repeats):
            as_is = repeat == 0 and re.fullmatch(provider.id_pattern, item.item_id)
            request_id = item.item_id if as_is else coded_id(item.item_id, repeat)
            requests.append(provider.request(request_id, text, settings))
    return requests


def batch_files(requests: Iterable[Request], format: str) -> Iterator[bytes]:
    """The content of as many files as the provider's limits on one batch call for."""
    provider = _provider(format)
    lines: list[bytes] = []
    size = 0
    for line in map(encode_line, requests):
        if lines and (len(lines) == provider.max_requests or size + len(line) > provider.max_bytes):
            yield b"".join(lines)
            lines, size = [], 0
        lines.append(line)
        size += len(line)
    yield b"".join(lines)


def write_batch(
    requests: Iterable[Request], path: str | PathLike[str], *, format: str, overwrite: bool = False
) -> list[Path]:
    """Save batch requests as JSON Lines, in numbered files if one would be over the limits.

    With ``overwrite``, a file whose content differs is replaced, and kept as ``batch.jsonl.1`` or
    the like. Returns the files written.
    """
    path, contents = Path(path), list(batch_files(requests, format))
    if path.suffix != ".jsonl":
        raise InputError("providers take plain JSON Lines; end the name in .jsonl", path)
    numbered = [path.with_stem(f"{path.stem}-{at + 1}") for at in range(len(contents))]
    files = dict(zip(numbered if len(contents) > 1 else [path], contents, strict=True))
    for file in [one for one in files if one.exists() and one.read_bytes() != files[one]]:
        if not overwrite:
            raise InputError("this file exists; choose another name, or overwrite it", file)
        kept = shutil.copyfile(file, first_unused(file.parent, f"{file.name}."))
        say_kept(f"the earlier {file.name}", kept)
    for file, content in files.items():
        with atomic_path(file) as scratch:
            scratch.write_bytes(content)
    return list(files)
