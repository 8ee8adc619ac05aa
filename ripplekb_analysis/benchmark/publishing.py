"""Putting a run into its study, without losing what stood there or passing for it."""

import json
import logging
import shutil
from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock
from msgspec.structs import replace

from ..errors import InputError
from ..io import EXAMPLES, load, write_run
from ..io.folders import stem
from ..io.lines import numbered_lines
from ..io.runs import check_run_name
from ..io.study_toml import FILE_NAME, read_study_toml
from ..items import Answer
from ..study import Study

REPLACED = "replaced"
# Two runs are of one system if study.toml records the same under each of these.
_IDENTITY = ("system", "function", "embedding_model", "model", "served_model", "prompt_sha256")
# Absent from a new record when not set, so the old values must not stay.
_OPTIONAL = ("max_tokens", "temperature", "extra_body")


def study_to_run(study: Study | str | PathLike[str], purpose: str) -> tuple[Study, Path]:
    """A study's items and the folder to write in, which is never an installed example's."""
    loaded = study if isinstance(study, Study) else load(study, runs=[])
    loaded.require_items(purpose)
    if loaded.path is None:
        raise InputError(f"{purpose} needs a study folder; write one with study.save(FOLDER)")
    folder = loaded.files[0].parent
    if any(folder.resolve().is_relative_to(one.resolve()) for one in EXAMPLES.values()):
        raise InputError("the installed example is read-only; copy it with: ripplekb init DIR")
    return loaded, folder


def first_unused(folder: Path, prefix: str) -> Path:
    """The first of ``<prefix>1``, ``<prefix>2`` and so on that the folder does not have."""
    return next(path for n in count(1) if not (path := folder / f"{prefix}{n}").exists())


def say_kept(what: str, path: Path) -> None:
    """Tell where something was set aside."""
    logging.getLogger(__name__).warning(f"Kept {what} in {path}")


class SavedRun:
    """What a study holds under a system's name, which may be nothing.

    ``lines`` has the run's lines by item and repeat, and is empty unless they are in our form.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name
        self.files = check_run_name(folder, name, overwrite=True)
        toml = folder / FILE_NAME
        described = read_study_toml(toml)[1] if toml.exists() else {}
        for system, info in described.items():  # study.save files "org/model" as org_model
            filed_as = stem(Path(info.saved.get("file", "")))
            if info.saved and filed_as != system and name in (system, filed_as):
                raise InputError(f"{name!r} is taken by the run {system!r}; choose another name")
        self.details = described[name].details if name in described else {}
        self.lines: dict[tuple[str, int], dict[str, Any]] = {}
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            lines = (json.loads(text) for path in self.files for _, text in numbered_lines(path))
            self.lines = {(line["item_id"], line.get("repeat", 0)): line for line in lines}

    def require_absent(self) -> None:
        """Refuse to go on if there is a run."""
        check_run_name(self.folder, self.name)

    def is_within(self, answers: Sequence[Answer]) -> bool:
        """Whether there is a run, and these answers hold every reply that it has."""
        new = {(one.item_id, one.repeat): msgspec.to_builtins(one) for one in answers}
        replies = [at for at, line in self.lines.items() if line.get("failure") != "provider_error"]
        return bool(replies) and all(
            field in ("asked", "seen") or new.get(at, {}).get(field) == value
            for at in replies
            for field, value in self.lines[at].items()
        )

    def is_of(self, made: Mapping[str, Any]) -> bool:
        """Whether the label and marks under this name are meant for the system so made."""
        if not self.details.keys() & set(_IDENTITY):
            return not self.files  # the entry was written ahead of the run
        is_named = not str(made.get("function")).endswith("<lambda>")
        return is_named and all(self.details.get(field) == made.get(field) for field in _IDENTITY)

    def set_aside(self) -> None:
        """Copy the run, and the ``study.toml`` that describes it, to a new folder."""
        target = first_unused(self.folder / REPLACED, "")
        target.mkdir(parents=True)
        for path in filter(Path.exists, [*self.files, self.folder / FILE_NAME]):
            (shutil.copytree if path.is_dir() else shutil.copyfile)(path, target / path.name)
        say_kept(f"what the study had as {self.name!r}", target)


def publish(
    study: Study,
    name: str,
    answers: Sequence[Answer],
    made: Mapping[str, Any],
    *,
    overwrite: bool,
    resumed: bool = False,
) -> Path:
    """Save a run, with what it saw and which items it was asked.

    ``resumed`` says that a saved run whose replies are among these is of the same system.
    """
    folder, whole = study.files[0].parent, study.whole
    answered = {answer.item_id for answer in answers}
    partition = whole.key.items.set_index("item_id")["partition"]
    touched = set(partition[partition.index.isin(answered)])
    asked = len(answered) if len(answered) < partition.isin(touched).sum() else None
    partitions = [one for one in whole.partitions if one in touched]
    is_some = partitions != whole.partitions
    made = {**made, "partitions": partitions if is_some else None, "items": asked}
    seen = {item.item_id: item.text_hash() for item in whole.items if item.item_id in answered}
    answers = [replace(answer, seen=seen[answer.item_id], asked=asked) for answer in answers]

    with FileLock(folder / f".{FILE_NAME}.lock"):
        saved = SavedRun(folder, name)  # it may have changed during the run
        is_within = saved.is_within(answers)
        if not (overwrite or is_within):
            saved.require_absent()
        is_same = (resumed and is_within) or saved.is_of(made)
        if is_same and (is_within or not saved.files):
            notes = {field: note for field, note in saved.details.items() if field not in _OPTIONAL}
            made = notes | made | {"method": notes.get("method", made.get("method"))}
        else:
            saved.set_aside()
        suffix = ".jsonl.gz" if made.get("scripted") else ".jsonl"
        return write_run(
            folder, name, answers, info=made, suffix=suffix, overwrite=True, keep_marks=is_same
        )
