"""Reading a study's runs again, and writing one."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from ..errors import InputError, Source, UnsupportedError, unknown_name
from ..items import Answer
from ..scoring import parse_run
from ..scoring.missing import settled_run
from ..scoring.parsers import parse_answer
from ..study import Key, Study, check_study
from .atomic import atomic_path, write_text
from .folders import check_name, listed_files, stem
from .jsonl import encode_line, write_jsonl
from .lines import MAX_LINE_BYTES
from .progress import with_progress
from .study_toml import FILE_NAME, read_study_toml, with_system

_LONGEST_REPLY = MAX_LINE_BYTES // 16  # characters, each of which may take 12 bytes when escaped


def raw_answers(study: Study, system: str) -> Iterator[Answer]:
    """A system's whole answers to the study's items, read again."""
    check_study(study)
    if system not in study.systems:
        raise unknown_name("system", system, study.systems)
    reread = study.runs[system].reread if study.runs else None
    if reread is None:
        raise UnsupportedError("Raw answers need a run, and this system has only its scores.")
    wanted = study.key.affected_by_item
    return (answer for _, answer in reread() if answer.item_id in wanted)


def rankings(study: Study, system: str, parser: str) -> Iterator[tuple[str, int, list[str]]]:
    """The item, repeat and whole list of ids of each answer that this parser can read."""
    for answer in raw_answers(study, system):
        parsed, ids, _ = parse_answer(answer)
        if not getattr(parsed, parser):
            yield answer.item_id, answer.repeat, ids


def rescored(study: Study, key: Key) -> Study:
    """The study with its runs read again, against another key for the same items."""
    runs = {}
    for name, run in with_progress(study.runs.items(), "Reading runs again"):
        again = parse_run(key, enumerate(raw_answers(study, name), 1), Source(name))
        again = settled_run(key, again, run.missing_rule)
        runs[name] = replace(run, answers=again.answers, rank=again.rank, kept=again.kept)
    return replace(study, key=key, runs=runs)


def raw_answer(study: Study, system: str, item_id: str, repeat: int | None = None) -> Answer | None:
    """One answer, read again; by default the item's first."""
    for answer in raw_answers(study, system):
        if answer.item_id == item_id and repeat in (None, answer.repeat):
            return answer
    return None


def as_line(answer: Answer) -> Answer | dict[str, Any]:
    """An answer as a run's line can hold it. Of one too long that is its beginning, ``cut_off``."""
    if answer.response is answer.ranking is answer.failure is None:
        return msgspec.to_builtins(answer) | {"response": None}
    if len(answer.response or "") <= _LONGEST_REPLY or len(encode_line(answer)) <= MAX_LINE_BYTES:
        return answer
    beginning = (answer.response or "")[:_LONGEST_REPLY]
    return msgspec.structs.replace(answer, response=beginning, failure="cut_off")


def write_run(
    study_folder: str | PathLike[str],
    system: str,
    answers: Iterable[Answer],
    *,
    info: Mapping[str, Any] | None = None,
    suffix: str = ".jsonl",
    overwrite: bool = False,
    keep_marks: bool = True,
) -> Path:
    """Publish a run whole as ``runs/<system>.jsonl``, and note ``info`` in ``study.toml``.

    Without ``keep_marks``, the label, marks and published row under that name are dropped.
    """
    folder = Path(study_folder)
    earlier = check_run_name(folder, system, overwrite=overwrite)
    path = folder / "runs" / f"{system}{suffix}"
    toml = folder / FILE_NAME
    text = toml.read_text("utf-8-sig") if toml.exists() else ""
    described = with_system(text, system, info or {}, keep_marks=keep_marks)
    with atomic_path(path) as scratch:
        write_jsonl(scratch, map(as_line, answers))
        if text and not keep_marks:  # first, so that no failure leaves new answers an old label
            write_text(toml, with_system(text, system, {}, keep_marks=False))
    for other in {*earlier} - {path}:
        other.unlink()
    if info:
        write_text(toml, described)
    return path


def check_run_name(folder: Path, system: str, *, overwrite: bool = False) -> list[Path]:
    """Refuse, before any work, what ``write_run`` would; give the files it would replace."""
    if stem(Path(check_name(system) + ".jsonl")) != system:
        raise InputError(f"{system!r} ends like a file; name the system without that ending")
    if (folder / FILE_NAME).exists():
        read_study_toml(folder / FILE_NAME)
    earlier = [path for path in listed_files(folder / "runs") if stem(path) == system]
    if earlier and not overwrite:
        raise InputError("this run exists; choose another name, or overwrite it", earlier[0])
    return earlier
