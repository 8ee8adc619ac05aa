"""Reading, re-reading and writing run files."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError, Source, UnsupportedError, unknown_name
from ..items import Answer
from ..scoring import parse_response, parse_run
from ..scoring.missing import settled_run
from ..study import Key, Study
from .atomic import atomic_path, write_text
from .folders import check_name, listed_files, stem
from .jsonl import read_jsonl, write_jsonl
from .progress import with_progress
from .providers import is_batch_line, read_batch_results
from .study_toml import FILE_NAME, read_study_toml, with_system

_SURELY_FOREIGN = 10  # rankings


def read_answers(path: Path, key: Key) -> Iterator[tuple[int, Answer]]:
    """Each line of a run, or of a provider's batch results, with its number."""
    _, first = next(read_jsonl(path, dict))
    return read_batch_results(path, key) if is_batch_line(first) else _read_own_lines(path)


def _read_own_lines(path: Path) -> Iterator[tuple[int, Answer]]:
    nulls: set[int] | None = None
    for line, answer in read_jsonl(path, Answer):
        if answer.response is answer.ranking is answer.failure is None:
            nulls = nulls if nulls is not None else _null_replies(path)
            if line not in nulls:
                raise InputError(
                    'the line has neither "response" nor "ranking"; add one', path, line
                )
        yield line, answer


def _null_replies(path: Path) -> set[int]:
    """The lines whose reply is null, which is an empty reply and not a misnamed field."""
    return {line for line, fields in read_jsonl(path, dict) if {"response", "ranking"} & {*fields}}


def foreign_run_notes(study: Study) -> Iterator[str]:
    """Note a run that names no candidate at all, and refuse one of many lists of ids."""
    for system, run in study.runs.items():
        listing = run.answers[run.answers["n_listed"] > 0]
        if listing.empty or np.isfinite(run.units["rank"]).any():
            continue
        candidates = {item.item_id: {unit.unit_id for unit in item.units()} for item in study.items}
        if not all(candidates.values()) or any(
            candidates[answer.item_id].intersection(_listed_ids(answer))
            for answer in raw_answers(study, system)
        ):
            continue
        cause = "no ranked id is a unit of its item; check that the run was made on this benchmark"
        if not listing["has_text"].any() and len(listing) >= _SURELY_FOREIGN:
            raise InputError(cause, run.path, int(listing["line"].min()))
        yield f"{system}: {cause}."


def _listed_ids(answer: Answer) -> list[str]:
    entries = parse_response(answer.response or "").entries
    return [*(entry.unit_id for entry in entries), *(answer.ranking or ())]


def raw_answers(study: Study, system: str) -> Iterator[Answer]:
    """A system's answers to the study's items, read again from its file.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> len(list(raw_answers(rk.load().select(partitions="report"), "bm25")))
    90
    """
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
        if answer.response is None and answer.ranking is not None and not answer.failure:
            yield answer.item_id, answer.repeat, answer.ranking
        elif not getattr(parsed := parse_response(answer.response or "", answer.failure), parser):
            yield answer.item_id, answer.repeat, [entry.unit_id for entry in parsed.entries]


def rescored(study: Study, key: Key) -> Study:
    """The study with its runs read again, against another key for the same items."""
    runs = {}
    for name, run in with_progress(study.runs.items(), "Reading runs again"):
        again = parse_run(key, enumerate(raw_answers(study, name), 1), Source(name))
        again = settled_run(key, again, run.missing_rule)
        runs[name] = replace(run, answers=again.answers, units=again.units)
    return replace(study, key=key, runs=runs)


def raw_answer(study: Study, system: str, item_id: str, repeat: int | None = None) -> Answer | None:
    """One answer, read again from its file; by default the item's first.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> study = rk.load()
    >>> raw_answer(study, "scripted-fenced", study.items[0].item_id).response
    '```...'
    """
    for answer in raw_answers(study, system):
        if answer.item_id == item_id and repeat in (None, answer.repeat):
            return answer
    return None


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
        write_jsonl(scratch, answers)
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
