"""Writing a study as a folder that loads back to the same scores."""

import filecmp
import re
import shutil
from pathlib import Path
from typing import Any

import tomlkit
from msgspec.structs import replace

from ..errors import InputError
from ..items import NO_PARTITION
from ..study import Study
from .atomic import scratch_folder, write_text
from .folders import REVIEW_FOLDER
from .jsonl import write_jsonl
from .runs import as_line, raw_answers
from .score_files import write_scores
from .study_toml import FILE_NAME, MARKS

_TABLE = "scores.parquet"


def save_study(study: Study, folder: Path) -> Path:
    """Write a new folder or fill an empty one; one that holds this very study is left alone."""
    try:
        with scratch_folder(folder.absolute().parent) as scratch:
            _write(study, scratch)
            if not folder.exists():
                scratch.rename(folder)
            elif folder.is_dir() and not any(folder.iterdir()):
                for entry in list(scratch.iterdir()):
                    shutil.move(entry, folder)
            elif not _holds(folder, scratch):
                raise InputError("is in use, and save replaces nothing; name a new folder", folder)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", folder) from None
    return folder


def _holds(folder: Path, written: Path) -> bool:
    names = [path.relative_to(written) for path in written.rglob("*") if path.is_file()]
    _, differ, absent = filecmp.cmpfiles(written, folder, names, shallow=False)
    n_runs, n_written = (len([*one.glob("runs/*")]) for one in (folder, written))
    return not (differ or absent) and n_runs == n_written


def _write(study: Study, folder: Path) -> None:
    if study.table is not None:
        write_scores(study.table, folder / _TABLE)
    elif study.kind == "trec":
        queries = study.key.items[["item_id", "partition", "source_id"]]
        qrels = queries.loc[queries.index.repeat(study.key.sizes)].reset_index(drop=True)
        qrels.assign(unit_id=study.key.units["unit_id"], grade=1).to_parquet(
            folder / "qrels.parquet"
        )
    else:
        partitions = [None if one == NO_PARTITION else one for one in study.key.items["partition"]]
        items = zip(study.items, partitions, strict=True)
        write_jsonl(folder / "items.jsonl", (replace(item, partition=one) for item, one in items))
    review = study.path and study.path / REVIEW_FOLDER
    if review and any(path.parent == review for path in study.files):
        shutil.copytree(review, folder / REVIEW_FOLDER)

    systems, taken = {}, set[str]()
    for name in study.systems:
        info = study.system_info[name]
        saved = _write_run(study, name, folder / "runs" / _file_name(name, taken))
        marks = {field: getattr(info, field) for field in MARKS if getattr(info, field)}
        systems[name] = {**marks, **info.details, "saved": saved}
    document = {"description": study.description, "systems": systems}
    write_text(folder / FILE_NAME, tomlkit.dumps(document))


def _write_run(study: Study, system: str, path: Path) -> dict[str, Any]:
    if system not in study.runs:
        return {"file": _TABLE}
    answers = [*map(as_line, raw_answers(study, system))]
    write_jsonl(path, answers)
    return {"file": path.name, "answers": len(answers), "missing": study.runs[system].missing_rule}


def _file_name(system: str, taken: set[str]) -> str:
    """A name that every platform takes, and that differs from those taken in more than case."""
    base = re.sub(r"[^\w.+-]", "_", system)[:60]
    base = re.sub(r"(?i)^(?=\.|(readme|licen[cs]e|con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", base)
    while base.casefold() in taken:
        base += "_"
    taken.add(base.casefold())
    return f"{base}.jsonl"
