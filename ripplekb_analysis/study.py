"""A study: an answer key and the runs made on it, or a table of their scores."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from .errors import InputError, UnsupportedError, unknown_name
from .items import PARTITIONS, Answer, Item
from .options import fixed_k
from .status import Status


def ragged_rows(sizes: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The rows of the chosen blocks, in an array made of consecutive blocks of these sizes."""
    shift = np.cumsum(sizes)[chosen] - np.cumsum(sizes[chosen])
    return np.arange(sizes[chosen].sum()) + np.repeat(shift, sizes[chosen])


def settings_of(table: pd.DataFrame) -> np.ndarray:
    """A number for each row's system, parser and depth in a scored table."""
    groups = table.groupby(["system", "parser", "budget", fixed_k(table)], dropna=False, sort=False)
    return groups.ngroup().to_numpy()


@dataclass(frozen=True)
class SystemInfo:
    """What ``study.toml`` says of a system; ``details`` tells how its run was made.

    ``saved`` is where ``Study.save`` put the run, and what it had decided about absent items.
    """

    label: str
    post_hoc: bool = False
    scripted: bool = False
    published: str | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    saved: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Key:
    """The answer key as two frames.

    ``items`` has ``item_id``, ``source_id``, ``partition``, ``n_affected`` and ``n_candidates``.
    ``units`` has a row per affected unit, item by item: ``unit_id``, ``edited``, ``hops``,
    ``n_numbers``, ``text``. What the input does not tell is NaN. A scored table has no units.
    """

    items: pd.DataFrame
    units: pd.DataFrame

    @cached_property
    def sizes(self) -> np.ndarray:
        """G, per item."""
        return self.items["n_affected"].to_numpy()

    def unit_rows(self, item: np.ndarray) -> np.ndarray:
        """The rows of ``units`` for each of these item positions in turn."""
        return ragged_rows(self.sizes, item)

    @cached_property
    def affected_by_item(self) -> dict[str, tuple[int, list[tuple[str, str]]]]:
        """For each item id, its position and the id and text of its affected units."""
        texts = self.units["text"].to_numpy(object, na_value="")
        units = zip(self.units["unit_id"].tolist(), texts, strict=True)
        sizes = zip(self.items["item_id"].tolist(), self.sizes.tolist(), strict=True)
        return {name: (at, list(islice(units, size))) for at, (name, size) in enumerate(sizes)}

    @cached_property
    def partition_codes(self) -> np.ndarray:
        """A number for each item's partition."""
        return pd.factorize(self.items["partition"])[0]

    def subset(self, keep: np.ndarray) -> "Key":
        """The key of the items that the mask keeps."""
        units = self.units if self.units.empty else self.units[np.repeat(keep, self.sizes)]
        return Key(self.items[keep].reset_index(drop=True), units.reset_index(drop=True))


@dataclass(frozen=True, eq=False)
class Run:
    """One system's parsed answers, ordered by item and repeat.

    ``answers`` has ``item`` (a position in the key), ``repeat``, ``line``, ``has_text``,
    ``n_listed``, the token counts (-1 if unknown) and a ``Status`` code under each parser's name.
    ``rank`` (infinite if absent) and ``kept`` (-1 for an exact copy, or how many numbers an
    altered one kept) have an entry per answer and affected unit. They are what the most lenient
    parser reads, and count only where the chosen parser's status is OK.
    ``reread`` gives the whole answers again, with their lines.
    """

    answers: pd.DataFrame
    rank: np.ndarray
    kept: np.ndarray
    path: Path | None = None
    lines_outside_key: int = 0
    reread: Callable[[], Iterable[tuple[int, Answer]]] | None = None
    missing_rule: str = "zero"
    notes: tuple[str, ...] = ()

    def column(self, name: str) -> np.ndarray:
        """A column of ``answers``, ten times as fast as from the frame."""
        return self.answers.to_numpy()[:, self.answers.columns.get_loc(name)]

    def rows(self, key: Key, keep: np.ndarray, new_place: np.ndarray | None = None) -> "Run":
        """The answers that the mask keeps. ``new_place`` is each item's position in a new key."""
        units, rows = np.repeat(keep, key.sizes[self.column("item")]), self.answers.to_numpy()[keep]
        if new_place is not None:
            rows[:, 0] = new_place[rows[:, 0]]
        answers = pd.DataFrame(rows, columns=self.answers.columns, copy=False)
        return replace(self, answers=answers, rank=self.rank[units], kept=self.kept[units])


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """What ``load`` returns and every diagnostic takes.

    Attributes
    ----------
    kind : {"items", "trec", "table"}
        Items with runs, a TREC study, or a scored table.
    path : Path or None
        What was loaded; None if the key or table came from memory.
    files : tuple of Path
        Every input file, the key first.
    system_info : dict
        What ``study.toml`` says of every system loaded, selected or not.
    items : tuple of Item
        The items with their text, in the key's order; empty for the other kinds.
    unscored : dict
        The cause for each run that cannot be scored. These are not among ``systems``.
    loaded_with : dict
        The other arguments of ``load``.
    in_memory : bool
        Whether some part has no file, so that ``path`` and ``loaded_with`` cannot load it again.
    """

    name: str
    kind: Literal["items", "trec", "table"]
    path: Path | None
    files: tuple[Path, ...]
    system_info: Mapping[str, SystemInfo]
    key: Key
    description: str = ""
    items: tuple[Item, ...] = ()
    runs: Mapping[str, Run] = field(default_factory=dict)
    table: pd.DataFrame | None = None
    load_notes: tuple[str, ...] = ()
    loaded_with: Mapping[str, Any] = field(default_factory=dict)
    unscored: Mapping[str, str] = field(default_factory=dict)
    in_memory: bool = False
    selected_from: "Study | None" = None

    @property
    def whole(self) -> "Study":
        """The study before any ``select``."""
        return self.selected_from or self

    @property
    def loaded_partitions(self) -> tuple[str, ...]:
        """The partitions before any ``select``."""
        return tuple(self.whole.partitions)

    def who_lacks(self, has: Callable[["Study"], object]) -> str:
        """For a message on something absent: "the selection" if the whole study ``has`` it."""
        return "the selection" if self.selected_from and has(self.whole) else "this study"

    @property
    def systems(self) -> list[str]:
        """The selected systems, by name."""
        return sorted(self.runs if self.table is None else self.table["system"].unique())

    @property
    def partitions(self) -> list[str]:
        """The selected partitions: the standard ones in their order, then the rest."""
        present = set(self.key.items["partition"].unique())
        return [name for name in PARTITIONS if name in present] + sorted(present - {*PARTITIONS})

    @property
    def real_systems(self) -> list[str]:
        """The selected systems that are not scripted."""
        return [name for name in self.systems if not self.system_info[name].scripted]

    @property
    def replying_systems(self) -> list[str]:
        """The selected systems whose runs hold raw replies, not only ids."""
        return [name for name, run in self.runs.items() if run.column("has_text").any()]

    @cached_property
    def has_replies(self) -> bool:
        """Whether a parser had any part in the scores, as far as the study tells."""
        if (table := self.table) is None:
            return bool(self.replying_systems)
        was_read = table["status"].notna() & (table["status"] != "missing")
        return bool((was_read | (table["parser"] != "strict")).any())

    @cached_property
    def scored_items(self) -> dict[str, np.ndarray]:
        """Per system, the positions in the key of the items that it is scored on."""
        if self.table is None:
            return {name: pd.unique(run.column("item")) for name, run in self.runs.items()}
        item = pd.Index(self.key.items["item_id"]).get_indexer(self.table["item_id"])
        return {n: pd.unique(item[at]) for n, at in self.table.groupby("system").indices.items()}

    @cached_property
    def scored_partitions(self) -> dict[str, set[str]]:
        """The partitions on which each system has scores."""
        codes, names = self.key.partition_codes, self.key.items["partition"].unique().tolist()
        return {
            system: {names[code] for code in pd.unique(codes[items])}
            for system, items in self.scored_items.items()
        }

    @property
    def has_real_pair(self) -> bool:
        """Whether two systems that are not scripted are scored on a common item."""
        items = [self.scored_items[name] for name in self.real_systems]
        return bool(items) and bool(np.bincount(np.concatenate(items)).max() > 1)

    @cached_property
    def coverage(self) -> pd.DataFrame:
        """Per system, how much of the partitions that it touches it answered.

        Of ``n_expected`` items it is scored on ``n_items`` and has no line for ``n_absent``.
        Those score zero unless the run is ``partial``. ``n_absent_repeats`` are left out.
        """
        counts: dict[str, tuple[int, ...]] = {}
        codes = self.key.partition_codes
        sizes = np.bincount(codes)
        for name, run in self.runs.items():
            item, repeat, status = map(run.column, ("item", "repeat", "strict"))
            answered = status != Status.MISSING
            counts[name] = _covered(item, repeat, answered, sizes[codes[item]], codes)
        if (table := self.table) is not None:
            item = pd.Index(self.key.items["item_id"]).get_indexer(table["item_id"])
            size = np.asarray(
                table["partition_size"] if "missing_rule" in table else sizes[codes[item]]
            )
            answered = (table["status"] != "missing").to_numpy(bool, na_value=True)
            repeat = table["repeat"].to_numpy()
            for at in table.groupby(settings_of(table)).indices.values():
                found = _covered(item[at], repeat[at], answered[at], size[at], codes)
                name = table["system"].iloc[at[0]]
                counts[name] = max(counts.get(name, found), found, key=lambda one: one[2:])
        names = ["n_items", "n_expected", "n_absent", "n_absent_repeats"]
        frame = pd.DataFrame(counts.values(), pd.Index(counts, name="system"), names, int)
        return frame.assign(partial=frame["n_items"] < frame["n_expected"]).sort_index()

    @property
    def notes(self) -> list[str]:
        """What was left out of the scores or scored zero, and counted."""
        notes = [*self.load_notes]
        notes += [f"{name} has no score: {cause}." for name, cause in self.unscored.items()]
        notes += [
            f"{name}: {note.rstrip('.')}." for name, run in self.runs.items() for note in run.notes
        ]
        for name, n_items, n_expected, absent, repeats, partial in self.coverage.itertuples():
            if partial:
                n_all = max(n_expected, len(self.key.items))
                notes.append(f"{name}: a partial run, scored on {n_items:,} of {n_all:,} items.")
            elif absent:
                notes.append(f"{name}: {absent:,} missing item(s) score zero.")
            if name in self.runs and (outside := self.runs[name].lines_outside_key):
                notes.append(f"{name}: left out {outside:,} line(s) outside the key.")
            if repeats:
                notes.append(f"{name}: left out {repeats:,} absent repeat(s) of answered items.")
        return notes

    def require_items(self, analysis: str) -> tuple[Item, ...]:
        """The items, for an analysis that needs the text of every unit."""
        if not self.items or not all(
            item.documents and all(unit.text is not None for unit in item.units())
            for item in self.items
        ):
            raise UnsupportedError(f"{analysis} needs the items' text, which this study lacks.")
        return self.items

    def with_runs(self, runs: Mapping[str, Run]) -> "Study":
        """The same key with other parsed runs."""
        info = {name: SystemInfo(name) for name in runs} | dict(self.system_info)
        in_memory = self.in_memory or any(run.path is None for run in runs.values())
        return replace(self, runs=dict(sorted(runs.items())), system_info=info, in_memory=in_memory)

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the selected items and systems as a folder that loads back to the same scores.

        The folder must be new or empty, or hold this very study: nothing is ever replaced.
        """
        from .io.saving import save_study

        return save_study(self, Path(folder).expanduser())

    def select(
        self,
        *,
        partitions: str | Iterable[str] | None = None,
        systems: str | Iterable[str] | None = None,
        post_hoc: bool = True,
    ) -> "Study":
        """Narrow the study, without reading any file again.

        Parameters
        ----------
        partitions, systems : str or list of str, optional
            The names to keep; all by default. A system also answers to its label.
        post_hoc : bool
            False drops the systems marked †.
        """
        if not isinstance(post_hoc, bool | np.bool_):
            raise InputError(f"post_hoc must be True or False, not {post_hoc!r}")
        wanted = _chosen("partition", partitions, self.partitions, self._partition_called)
        names = _chosen("system", systems, self.systems, self.system_called)
        names = [name for name in names if post_hoc or not self.system_info[name].post_hoc]

        keep = self.key.items["partition"].isin(wanted).to_numpy()
        key, runs = self.key, {name: run for name, run in self.runs.items() if name in names}
        if not keep.all():
            places = np.cumsum(keep) - 1
            runs = {n: run.rows(key, keep[run.column("item")], places) for n, run in runs.items()}
            key = key.subset(keep)
        if (table := self.table) is not None:
            rows = table["system"].isin(names) & table["partition"].isin(wanted)
            table = table[rows].reset_index(drop=True)
        chosen = replace(
            self,
            key=key,
            items=tuple(compress(self.items, keep)),
            runs={name: run for name, run in runs.items() if len(run.answers)},
            table=table,
            unscored=self.unscored if systems is None else {},
            selected_from=self.whole,
        )
        if not keep.any() or (self.systems and not chosen.systems):
            raise InputError("the selection is empty: no chosen system ran on a chosen partition")
        return chosen

    def _partition_called(self, name: str) -> str:
        return next((one for one in self.partitions if one.casefold() == name.casefold()), name)

    def system_called(self, name: str) -> str:
        """The name of the system that has this name or label."""
        if name in self.unscored:
            raise InputError(f"system {name!r} cannot be scored: {self.unscored[name]}")
        if name in self.system_info:
            return name
        labels = {name, name.rstrip(" †")}
        meant = [one for one in self.systems if self.system_info[one].label in labels]
        if len(meant) > 1:
            raise InputError(f"{name!r} labels several systems; use one of: {', '.join(meant)}")
        return meant[0] if meant else name

    def __repr__(self) -> str:
        return (
            f"<Study {self.name!r}: {len(self.key.items):,} items in {', '.join(self.partitions)}; "
            f"systems: {', '.join(self.systems) or 'none'}>"
        )


def check_study(study: object) -> None:
    """Refuse a path, a frame of scores or the like where a loaded study is needed."""
    if not isinstance(study, Study):
        raise InputError(f"expected a study from load(), not {type(study).__name__}")


def _covered(
    item: np.ndarray, repeat: np.ndarray, answered: np.ndarray, size: np.ndarray, codes: np.ndarray
) -> tuple[int, ...]:
    """One row of ``coverage``; ``size`` is that of each answer's partition."""
    n_expected = size[np.unique(codes[item], return_index=True)[1]].sum()
    n_answered = len(pd.unique(item[answered]))
    absent_repeats = n_answered * len(pd.unique(repeat[answered])) - answered.sum()
    return len(pd.unique(item)), n_expected, n_expected - n_answered, absent_repeats


def _chosen(
    kind: str, given: str | Iterable[str] | None, known: list[str], called: Callable[[str], str]
) -> list[str]:
    if given is None:
        return known
    names = [called(str(one)) for one in ([given] if isinstance(given, str) else given)]
    for name in sorted({*names} - {*known}):
        raise unknown_name(kind, name, known)
    return names
