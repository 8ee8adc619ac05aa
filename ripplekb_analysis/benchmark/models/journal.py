"""The file in which each reply is kept as it arrives, so that a run can resume."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from ...errors import InputError
from ...io.jsonl import encode_line, read_jsonl, write_jsonl
from ...io.provider_replies import Reply, failed, read_reply
from ...items import Answer
from ..publishing import first_unused, say_kept

Request = tuple[str, int]  # an item's id and a repeat


class Entry(msgspec.Struct, omit_defaults=True):
    """A line after the first, which holds the settings. A failure has no body."""

    item_id: str = ""
    repeat: int = 0
    status: int | None = None
    body: str | None = None
    error: str = ""


class Journal:
    """A run's settings and what has come back so far."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.settings: dict[str, Any] | None = None
        self.replies: dict[Request, Reply] = {}
        self.failures: dict[Request, Entry] = {}  # the last of each
        self.served_models: set[str] = set()
        if path.exists() and _drop_unfinished_line(path):
            _, self.settings = next(read_jsonl(path, dict))
            for line, entry in islice(read_jsonl(path, Entry), 1, None):
                try:
                    self._note(entry)
                except ValueError:
                    raise InputError("the reply is damaged; remove the line", path, line) from None

    def differences(self, settings: Mapping[str, Any]) -> list[str]:
        """How the settings of the saved replies differ from these, in words."""
        saved = self.settings or {}
        return [
            "the items or their prompts have changed"
            if name == "prompts_sha256"
            else f"{name} was {saved.get(name, 'not set')}, and is {settings.get(name, 'not set')}"
            for name in {**saved, **settings}
            if self.replies and saved.get(name) != settings.get(name)
        ]

    def start(self, settings: Mapping[str, Any]) -> None:
        """Begin anew. Replies were paid for, so a journal that has any is kept under a number."""
        if self.replies:
            kept = self.path.rename(first_unused(self.path.parent, f"{self.path.name}."))
            say_kept("the earlier replies", kept)
        write_jsonl(self.path, [settings])
        self.settings, self.replies, self.failures, self.served_models = {**settings}, {}, {}, set()

    def answer(self, request: Request) -> Answer:
        """The reply to a request, or else its last failure."""
        error = self.failures.get(request, Entry()).error
        reply = self.replies.get(request) or failed(error or "no reply")
        return Answer(request[0], repeat=request[1], **reply._asdict())

    def record(self, entry: Entry) -> None:
        """Put an entry on disk before going on."""
        with self.path.open("ab") as file:
            file.write(encode_line(entry))
            file.flush()
            os.fsync(file.fileno())
        self._note(entry)

    def _note(self, entry: Entry) -> None:
        request = (entry.item_id, entry.repeat)
        body = json.loads(entry.body or "null")
        reply = read_reply(body)
        if reply is None or reply.failure == "provider_error":
            self.failures[request] = entry
            return
        self.replies.setdefault(request, reply)
        match body:
            case {"model": str(name)} if name.isprintable():
                self.served_models.add(name)


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """A journal that no other process may use meanwhile. The lock ends with the process."""
    path.parent.mkdir(exist_ok=True)
    try:
        lock = FileLock(path.with_name(f".{path.name}.lock")).acquire(blocking=False)
    except Timeout:
        raise InputError(
            "another process is making this run; wait for it or stop it", path
        ) from None
    with lock:
        yield Journal(path)


def _drop_unfinished_line(path: Path) -> int:
    """Cut off a last line that a kill left half written, and give the size that remains."""
    with path.open("r+b") as file:
        return file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
