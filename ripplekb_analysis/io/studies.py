"""Loading each kind of study."""

import filecmp
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, UnscorableRun
from ..options import LOADING, Loading
from ..scoring import answer_key
from ..scoring.missing import settled_run, settled_table
from ..status import FAILED_REQUESTS, Status
from ..study import Key, Study, SystemInfo
from .folders import files_in, listed_files, stem, unzipped
from .item_files import read_items
from .layouts import Columns
from .locating import Located, locate, resolved
from .progress import with_progress
from .run_sources import RunReader, as_listing
from .study_toml import FILE_NAME, read_study_toml

_Described = Mapping[str, SystemInfo]


def load(
    study: Any = None,
    runs: Any = None,
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    wide: str | None = None,
    missing: str = "auto",
    min_relevance: float | None = None,
) -> Study:
    """Load a study from files or from memory, parsing each reply once. No input is changed.

    Parameters
    ----------
    study : path, DataFrame, list of dict or mapping, optional
        A study folder, a scored table or a folder of them, or a key: items, qrels, or a mapping
        from item to affected ids or to ``{id: grade}``. ``"example"``, the default, and
        ``"example-hard"`` name the shipped studies.
    runs : path, list of paths or mapping, optional
        Runs to score in place of the study's own; an empty list loads the key alone. A mapping
        names each: a path, a frame or list of dicts, or a mapping from item to the reply's text,
        a provider's response object, a list of ids or ``{id: score}``. After a scored table
        they are further tables.
    columns : dict, optional
        From your headers or fields to ours, as in ``{"gold": "affected"}``.
    encoding : str, optional
        For scored tables that are not UTF-8, UTF-16 or Windows-1252.
    wide : str, optional
        The metric that a table with a column per system holds, such as ``"recall"``.
    missing : {"auto", "zero", "skip"}
        Whether the items that a run lacks score zero or are left out. ``auto`` leaves them out
        if they are over a tenth of the items of the partitions that it touches.
    min_relevance : float, optional
        The lowest grade that counts as affected; by default any above 0.

    Raises
    ------
    InputError
        Naming the file, the line or row, and the cause.

    Examples
    --------
    >>> import ripplekb_analysis as rk
    >>> study = rk.load({"q1": ["a", "b"]}, runs={"mine": {"q1": ["b", "x", "y", "z", "a"]}})
    >>> rk.score(study)["recall"].tolist()
    [0.5]
    """
    options = Loading(columns, encoding, wide, missing, min_relevance)
    renaming = Columns(options.columns)
    found = locate(study, runs, renaming, wide=bool(wide))
    toml = found.folder and found.folder / FILE_NAME
    tomls = [toml] if toml and toml.is_file() else []
    description, described = read_study_toml(tomls[0]) if tomls else ("", {})
    if found.key is None:
        read = _load_tables(found, options, described)
    else:
        read = _load_runs(found, renaming, options, described)

    notes = [
        f"{FILE_NAME} describes {name!r}, which has no run."
        for name in described
        if runs is None and found.path == found.folder
        if name not in read.system_info and name not in read.unscored
    ]
    given = {name: value for name, value in vars(options).items() if value != LOADING[name].default}
    paths = [(name, str(part)) for name, part in found.given if isinstance(part, Path)]
    again = {name: path for name, path in paths if name} or [path for _, path in paths] or None
    return replace(
        read,
        files=(*read.files, *found.review, *tomls),
        description=description,
        load_notes=(*read.load_notes, *notes),
        loaded_with={"runs": again, **given},
    )


def loaded(study: Any, runs: Any = None, **options: Any) -> Study:
    """A study that is loaded already, or else what ``load`` makes of the arguments."""
    if not isinstance(study, Study):
        return load(study, runs, **options)
    if runs is not None or Loading(**options) != Loading():
        names = ", ".join(["runs", *LOADING])
        raise InputError(f"this study is already loaded, so give rk.load any of: {names}")
    return study


def _study(path: Path | None, sources: list[Any], **parts: Any) -> Study:
    """A study read from these sources, each a path or in memory."""
    name = (path.resolve().name if path.is_dir() else unzipped(path).stem) if path else "study"
    paths = [source for source in sources if isinstance(source, Path)]
    files = tuple(file for one in paths for file in listed_files(one) or [one])
    return Study(name, path=path, files=files, in_memory=len(paths) < len(sources), **parts)


def _load_runs(found: Located, columns: Columns, options: Loading, described: _Described) -> Study:
    columns.check_names()
    if options.wide:
        raise InputError("wide is for a table of scores, and this is a key", found.path)
    listing = as_listing(found.key, "the key", columns)
    if listing is None:
        items = read_items(found.key, columns, options.min_relevance)
        reader = RunReader(answer_key(items), items, columns)
    else:
        from .trec import read_qrels

        qrels = read_qrels(listing, options.min_relevance)
        reader = RunReader(qrels.key, (), columns, qrels)

    sources = _by_system(found, reader, described)
    runs, info, refused = {}, {}, {}
    for name, source in with_progress(sources.items(), "Reading runs"):
        own = described.get(name) if _is_own(name, source, found.folder, described) else None
        info[name] = own or SystemInfo(name)
        missing, saved = options.missing, info[name].saved
        try:
            run = reader.read(source, label := f"runs[{name!r}]")
            # A saved run may be a selection, so what was decided on all of it stands.
            if saved and saved.get("answers") == (run.column("strict") != Status.MISSING).sum():
                missing = saved.get("missing", missing) if missing == "auto" else missing
            else:
                run = reader.scorable(run, label)
            runs[name] = settled_run(reader.key, run, missing)
        except UnscorableRun as error:
            refused[name] = error
    columns.check_met()
    if refused and not runs:
        raise InputError("\n".join(map(str, refused.values())))

    left_out = len(reader.qrels.left_out) if reader.qrels else 0
    note = f"Left out {left_out:,} of the queries, which have nothing relevant."
    return _study(
        found.path,
        [found.key, *sources.values()],
        kind="trec" if reader.qrels else "items",
        system_info={name: info[name] for name in runs},
        key=reader.key,
        items=reader.items,
        runs=runs,
        load_notes=(note,) if left_out else (),
        unscored={name: error.cause for name, error in refused.items()},
    )


def _by_system(found: Located, reader: RunReader, described: _Described) -> dict[str, Any]:
    """The runs under their systems' names, in the order of those."""
    renamed = {info.saved.get("file"): name for name, info in described.items()}
    named: dict[str, Any] = {}
    for name, part in found.parts:
        if name is None and not isinstance(part, Path):
            raise InputError("a run from memory needs a name, as in runs={'mine': ...}")
        holds_runs = name is None and part.is_dir() and not reader.holds_replies(part)
        for source in map(resolved, files_in(part)) if holds_runs else [part]:
            system = name or renamed.get(source.name) or stem(source.absolute())
            other = named.setdefault(system, source)
            if other is not source and other != source:
                raise InputError(f"names the same system as {other}; rename or remove one", source)
    return dict(sorted(named.items()))


def _is_own(name: str, source: Any, folder: Path | None, described: _Described) -> bool:
    """A run from elsewhere is not the study's own run of that name."""
    if folder is None or name not in described:
        return False
    saved_as = described[name].saved.get("file")
    own = [
        one for one in listed_files(folder / "runs") if name == stem(one) or one.name == saved_as
    ]
    return all(
        isinstance(source, Path) and (one.samefile(source) or filecmp.cmp(one, source, False))
        for one in own
    )


def _load_tables(found: Located, options: Loading, described: _Described) -> Study:
    from .scored_tables import read_scored_tables

    table = read_scored_tables(
        found.parts, columns=options.columns, encoding=options.encoding, wide=options.wide
    )
    items = table[["item_id", "source_id", "partition", "n_affected"]].drop_duplicates("item_id")
    key = Key(items.assign(n_candidates=np.nan).reset_index(drop=True), pd.DataFrame())

    unanswered = [status.name.lower() for status in (*FAILED_REQUESTS, Status.MISSING)]
    rows = table.assign(failed=table["status"].isin(unanswered))
    marks = rows.groupby("system")[["post_hoc", "scripted", "failed"]].all()
    info, unscored = {}, {}
    for name, post_hoc, scripted, failed in marks.itertuples():
        one = described.get(name) or SystemInfo(name)
        if failed and not one.saved:
            unscored[name] = "every request failed or is missing; run it again"
        else:
            info[name] = replace(
                one, post_hoc=one.post_hoc or post_hoc, scripted=one.scripted or scripted
            )
    if not info:
        raise InputError("every request failed or is missing, so there is no score", found.path)
    if unscored:
        table = table[table["system"].isin(info)].reset_index(drop=True)
    for mark in ("post_hoc", "scripted"):
        table[mark] = table["system"].isin([name for name in info if getattr(info[name], mark)])
    table, sources = settled_table(table, options.missing), [part for _, part in found.parts]
    return _study(
        found.path, sources, kind="table", system_info=info, key=key, table=table, unscored=unscored
    )
