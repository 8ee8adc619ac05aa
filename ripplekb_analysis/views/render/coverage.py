"""What a result covers: its partitions, and the lines and runs that it lacks."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from ...estimators.blocks import item_set
from ...estimators.groups import grouping
from ...items import NO_PARTITION
from ...study import Study
from .frames import records
from .wording import Record, counted, listed

# Columns of results that take a part of a study by design, and cannot come from filtered scores.
_OF_A_STUDY = {"other", "n_repeats"}


def total(rows: Sequence[Record], column: str = "n_items") -> int:
    """A system's count, summed over partitions if its rows go by them."""
    counts: dict[object, int] = {}
    for row in rows:
        counts[row.get("partition")] = max(counts.get(row.get("partition"), 0), row.get(column, 0))
    return sum(counts.values())


def partial_size(systems: Mapping[str, Sequence[Record]], study: Study | None, most: int) -> str:
    """Such as ``40 of 150 items`` if all these systems are partial runs, and otherwise nothing."""
    first = next(iter(systems.values()))
    if "item_set" not in first[0]:
        return ""
    if study:
        covered = [row for name, row in _coverage(study).items() if name in systems]
        partial = sum(row["partial"] for row in covered) == len(systems)
        size, whole = max((row["n_items"] for row in covered), default=0), len(study.key.items)
    else:
        skipped = [total(own, "n_skipped") for own in systems.values()]
        size = total(first)
        partial, whole = all(n > 0 for n in skipped), max(most, size + max(skipped))
    return f"{size:,} of {counted(whole, 'item')}" if partial else ""


def run_size(
    frame: pd.DataFrame, systems: Mapping[str, Sequence[Record]], study: Study | None
) -> int:
    """How many items these systems cover, or 0 if only the sizes of subgroups are known."""
    if not {*grouping(frame)} - {"partition", "variant"}:
        return max(map(total, systems.values()))
    if study and _is_made_from(frame, study):
        return max(len(study.scored_items[name]) for name in systems)
    return 0


def coverage_notes(
    frame: pd.DataFrame, study: Study | None, label: Callable[[str], str]
) -> Iterator[str]:
    """The partitions that were scored, then how many lines and which runs are left out."""
    if "system" not in frame:
        return
    covering = study if study and _is_made_from(frame, study) else None
    scored = _scored_partitions(frame, covering) if covering and "partition" not in frame else []
    if len(scored) > 5:
        yield f"Items of {len(scored):,} partitions."
    elif scored and scored != [NO_PARTITION]:
        yield f"Items of the {listed(scored)} partition{'s' * (len(scored) > 1)}."
    for rule, counts in _absent(frame, covering).items():
        if told := [f"{label(system)} {n:,.0f}" for system, n in counts.items() if n > 0]:
            yield f"{rule}: {listed(told)}."
    if study and study.unscored:
        yield f"Not scored: {listed(unscored(study, label), 3)}."


def unscored(study: Study, label: Callable[[str], str]) -> list[str]:
    """Each run that has no score, with the cause but not the provider's own words on it."""
    causes = {name: cause.partition(";")[0].rstrip(".") for name, cause in study.unscored.items()}
    return [f"{label(system)} ({cause})" for system, cause in causes.items()]


def _absent(frame: pd.DataFrame, study: Study | None) -> dict[str, Any]:
    """Per rule, each system's absent lines: in the study, or as far as the frame tells."""
    zero = "Absent lines, which score zero"
    skipped = "Absent lines in the partitions of partial runs, which are left out"
    if study:
        named = {*chain(*_pairs(frame))}
        rows = {name: row for name, row in _coverage(study).items() if name in named}
        repeats = {name: row["n_absent_repeats"] for name, row in rows.items()}
        return {
            zero: {name: row["n_absent"] for name, row in rows.items() if not row["partial"]},
            skipped: {name: row["n_absent"] for name, row in rows.items() if row["partial"]},
            "Absent repeats, which are left out": repeats,
        }
    counts = {}
    parts = [name for name in ("partition",) if name in frame]
    for rule, column in ((zero, "n_missing"), (skipped, "n_skipped")):
        sides = [
            frame[[who, *parts, count]].set_axis(["system", *parts, "n"], axis=1)
            for who, count in (("system", column), ("baseline", f"baseline_{column}"))
            if count in frame
        ]
        if sides:
            most = pd.concat(sides).groupby(["system", *parts], observed=True)["n"].max()
            counts[rule] = most.groupby("system", observed=True).sum()
    return counts


def _coverage(study: Study) -> dict[str, Record]:
    return dict(zip(study.coverage.index.tolist(), records(study.coverage), strict=True))


def _pairs(frame: pd.DataFrame) -> set[tuple[str, str]]:
    """Each row's system with its baseline, or else with itself."""
    sides = frame["system"], frame.get("baseline", frame["system"])
    return {*zip(*(side.tolist() for side in sides), strict=True)}


def _shared(study: Study, one: str, other: str) -> set[str]:
    return study.scored_partitions.get(one, set()) & study.scored_partitions.get(other, set())


def _scored_partitions(frame: pd.DataFrame, study: Study) -> list[str]:
    """The partitions on which some row's system, and its baseline if it has one, was scored."""
    scored = {name for pair in _pairs(frame) for name in _shared(study, *pair)}
    return [name for name in study.partitions if name in scored]


def _is_made_from(frame: pd.DataFrame, study: Study) -> bool:
    """Whether a frame has the items that the study gives it, and not those left by a filter."""
    if "n_items" not in frame or frame.empty or _OF_A_STUDY & {*frame}:
        return True
    own = study.scored_items
    if not own.keys() >= {*chain(*_pairs(frame))}:
        return False
    if "item_set" in frame:
        hashes = pd.util.hash_array(study.key.items["item_id"].to_numpy(object), categorize=False)
        told = {*zip(frame["system"].tolist(), frame["item_set"].tolist(), strict=True)}
        if told == {(name, item_set(hashes[own[name]])) for name in dict(told)}:
            return True
    return _counts_all_items(frame, own)


def _counts_all_items(frame: pd.DataFrame, own: Mapping[str, np.ndarray]) -> bool:
    """Whether some row of each system or pair, or the sum of its groups, counts all their items."""
    # Systems on the same items share one set, so that many pairs cost few intersections.
    as_set = cache(lambda packed: frozenset(np.frombuffer(packed, int).tolist()))
    items = {name: as_set(positions.astype(int).tobytes()) for name, positions in own.items()}
    n_shared = cache(lambda one, other: len(one & other))
    sizes: defaultdict[tuple[str, str], Counter[str | None]] = defaultdict(Counter)
    columns = ["system", "baseline" if "baseline" in frame else "system", "n_items"]
    metrics = frame["metric"].tolist() if "metric" in frame else [""] * len(frame)
    for (one, other, n), metric in zip(frame[columns].to_numpy().tolist(), metrics, strict=True):
        counts = sizes[one, other]
        counts[metric] += n
        counts[None] = max(counts[None], n)
    return all(
        n_shared(items[one], items[other]) in counts.values()
        for (one, other), counts in sizes.items()
    )
