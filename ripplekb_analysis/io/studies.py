"""Loading each kind of study."""

import filecmp
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..scoring import answer_key, parse_run
from ..scoring.missing import check_missing, settled_run, settled_table
from ..study import Key, Study, SystemInfo
from .folders import by_system, is_jsonl, listed_files, stem, unzipped
from .item_files import read_items
from .locating import Location, locate
from .progress import with_progress
from .runs import foreign_run_notes, read_answers
from .study_toml import FILE_NAME, read_study_toml


def load(
    study: Location | None = None,
    runs: Location | Iterable[Location] | None = None,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    missing: str = "auto",
) -> Study:
    """Load a study, parsing each reply once.

    Parameters
    ----------
    study : path, optional
        A study folder, a TREC folder, a scored table or a folder of them, or a key
        (``items.jsonl`` or qrels). The default is the example study, which
        also answers to ``"example"`` when ``runs`` are given.
    runs : path or list of paths, optional
        Run files, or folders of them, to score in place of the study's own; an empty list loads
        the key alone. After a scored table they are further tables.
    columns : dict, optional
        For scored tables, a mapping from your headers to the names of the scores frame.
    encoding : str, optional
        For scored tables that are not UTF-8, UTF-16 or Windows-1252.

    Returns
    -------
    Study

    Raises
    ------
    InputError
        Naming the file, line and cause.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> rk.load().partitions
    ['development', 'selection', 'report']
    """
    check_missing(missing)
    named = [runs] if isinstance(runs, str | PathLike) else list(runs or ())
    found = locate(study, None if runs is None else named)
    if found.key is None:
        loaded = _load_tables(found.files, columns, encoding)
    else:
        loaded = (_load_items if is_jsonl(found.key) else _load_trec)(
            found.key, by_system(found.files)
        )
    if loaded.table is not None:
        loaded = replace(loaded, table=settled_table(loaded.table, missing))
    loaded = replace(
        loaded,
        runs={name: settled_run(loaded.key, run, missing) for name, run in loaded.runs.items()},
        name=found.path.resolve().name if found.path.is_dir() else unzipped(found.path).stem,
        path=found.path,
        files=(*loaded.files, *found.review),
        loaded_with={"runs": [*map(str, named)] or None, "columns": columns, "encoding": encoding},
    )
    return _described(loaded, found.folder, all_runs=runs is None and found.path.is_dir())


def _load_items(key_path: Path, files: Mapping[str, Path]) -> Study:
    items = read_items(key_path)
    key = answer_key(items)
    runs = {
        system: replace(
            parse_run(key, read_answers(path, key), path), reread=partial(read_answers, path, key)
        )
        for system, path in with_progress(files.items(), "Reading runs")
    }
    study = Study("", "items", key_path, (key_path, *files.values()), {}, key, items=items)
    study = study.with_runs(runs)
    return replace(study, load_notes=tuple(foreign_run_notes(study)))


def _load_trec(key_path: Path, files: Mapping[str, Path]) -> Study:
    from .trec import read_qrels, read_trec_run

    key, unjudged = read_qrels(key_path)
    runs = {
        system: read_trec_run(path, key, unjudged)
        for system, path in with_progress(files.items(), "Reading runs")
    }
    notes = (f"Left out {len(unjudged):,} of the queries, which have nothing relevant.",)
    inputs = (key_path, *files.values())
    study = Study("", "trec", key_path, inputs, {}, key, load_notes=notes if unjudged else ())
    return study.with_runs(runs)


def _load_tables(
    files: list[Path], columns: Mapping[str, str] | None, encoding: str | None
) -> Study:
    from .scored_tables import read_scored_tables

    table = read_scored_tables(files, columns=columns, encoding=encoding)
    items = table[["item_id", "source_id", "partition", "n_affected"]].drop_duplicates("item_id")
    key = Key(items.assign(n_candidates=np.nan).reset_index(drop=True), pd.DataFrame())
    marks = table.groupby("system")[["post_hoc", "scripted"]].any()
    info = {name: SystemInfo(name, *flags) for name, *flags in marks.itertuples()}
    return Study("", "table", files[0], tuple(files), info, key, table=table)


def _described(study: Study, folder: Path, *, all_runs: bool) -> Study:
    """The study with the labels and marks of the ``study.toml`` beside it."""
    toml = folder / FILE_NAME
    if not toml.is_file():
        return study
    description, described = read_study_toml(toml)
    # A run from elsewhere is not the study's own run of that name.
    for own in listed_files(folder / "runs"):
        run = study.runs.get(stem(own))
        if run and run.path and own != run.path and not filecmp.cmp(own, run.path, shallow=False):
            described.pop(stem(own), None)
    info = {name: described.get(name, plain) for name, plain in study.system_info.items()}
    notes = [
        f"{FILE_NAME} describes {name!r}, which has no run."
        for name in described
        if all_runs and name not in info
    ]
    table = study.table
    if table is not None:
        for mark in ("post_hoc", "scripted"):
            marked = {name for name in info if getattr(info[name], mark)}
            marked.update(table.loc[table[mark], "system"].unique())
            table = table.assign(**{mark: table["system"].isin(marked)})
            flag: dict[str, Any] = {mark: True}
            info |= {name: replace(info[name], **flag) for name in marked}
    return replace(
        study,
        files=(*study.files, toml),
        system_info=info,
        description=description,
        table=table,
        load_notes=(*study.load_notes, *notes),
    )
