"""The logs of Inspect AI as runs, read by Inspect itself."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

from ..errors import InputError, missing_extra
from ..items import Answer
from .folders import ending
from .lines import open_bytes
from .provider_replies import Reply, failed, read_reply

_JSON_LOG = re.compile(rb'\s*\{\s*("version":\s*\d+,\s*"status":\s*"\w+",\s*)?"eval":\s*\{')
_UNREAD = {"messages", "events", "store", "attachments"}


def is_inspect_log(path: Path) -> bool:
    """Whether a file is a log, going by its ending and first fields."""
    if ending(path) != ".json" or not path.is_file():
        return ending(path) == ".eval"
    with open_bytes(path) as file:
        return bool(_JSON_LOG.match(file.read(200)))


def read_inspect_log(path: Path) -> Iterator[tuple[int, Answer]]:
    """Each sample as an answer, with its place in the log. Epochs become repeats."""
    try:
        from inspect_ai.log import read_eval_log
    except ImportError:
        raise missing_extra("inspect", f"Reading the Inspect log {path.name}") from None
    try:
        with open_bytes(path) as file:  # only an archive can be read in part
            is_archive = path.suffix == ".eval"
            log = read_eval_log(
                path if is_archive else BytesIO(file.read()), exclude_fields=_UNREAD
            )
    except Exception as error:  # of zipfile, zstandard, ijson or pydantic
        cause = failed(repr(error)).error
        raise InputError(f"Inspect cannot read this log ({cause}); copy it again", path) from None
    if not log.samples:
        cause = failed(log.error.message).error if log.error else "run it with samples logged"
        raise InputError(f"the log holds no sample; {cause}", path)
    config = log.eval.config
    is_pilot = config.limit or config.sample_id or log.eval.task_args.get("items")
    asked = len({sample.id for sample in log.samples}) if is_pilot else None
    for place, sample in enumerate(log.samples, 1):
        fault = sample.error.message if sample.error else ""
        # A sample that the user stopped or struck out was not answered.
        if sample.invalidation or fault.startswith("CancelledError"):
            continue
        if sample.error and fault.startswith("ModelGenerateError"):
            # Inspect quotes the whole request first; the provider's words are the last line.
            fault = sample.error.traceback.strip().rpartition("\n")[2]
        fields = output_reply(sample.output, fault)._asdict()
        fields |= {"seen": sample.metadata.get("ripplekb_seen"), "asked": asked}
        yield place, Answer(str(sample.id), repeat=sample.epoch - 1, **fields)


def output_reply(output: Any, error: str = "") -> Reply:
    """The reply in Inspect's ``ModelOutput``, which is put in the form of a chat completion."""
    if not output.choices:
        return failed(error or output.error or "the sample has no output")
    message = output.message
    calls = [{"function": {"arguments": call.arguments}} for call in message.tool_calls or ()]
    choice = {"message": {"content": message.text, "tool_calls": calls}}
    body = {"choices": [choice | {"finish_reason": output.stop_reason}]}
    reply = read_reply(body | {"usage": output.usage and output.usage.model_dump()})
    assert reply is not None
    return reply._replace(error=output.error or reply.error)
