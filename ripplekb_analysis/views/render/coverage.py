"""What a result covers: its partitions, and the lines and runs that it lacks."""

from collections.abc import Callable, Iterator, Mapping, Sequence

import pandas as pd

from ...diagnostics.partition_roles import partitions_by_system
from ...items import NO_PARTITION
from ...study import Study
from .wording import Record, counted, listed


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
        covered = study.coverage.reindex([*systems])
        partial = covered["partial"].eq(True).all()
        size, whole = covered["n_items"].max(), len(study.key.items)
    else:
        skipped = [total(own, "n_skipped") for own in systems.values()]
        size = total(first)
        partial, whole = all(n > 0 for n in skipped), max(most, size + max(skipped))
    return f"{size:,} of {counted(whole, 'item')}" if partial else ""


def coverage_notes(
    frame: pd.DataFrame, study: Study | None, label: Callable[[str], str]
) -> Iterator[str]:
    """The partitions that were scored, then how many lines and which runs are left out."""
    if "system" not in frame:
        return
    scored = _scored_partitions(frame, study) if study and "partition" not in frame else []
    if len(scored) > 5:
        yield f"Items of {len(scored):,} partitions."
    elif scored and scored != [NO_PARTITION]:
        yield f"Items of the {listed(scored)} partition{'s' * (len(scored) > 1)}."
    for rule, counts in _absent(frame, study).items():
        if told := [f"{label(system)} {n:,.0f}" for system, n in counts[counts > 0].items()]:
            yield f"{rule}: {listed(told)}."
    if study and study.unscored:
        yield f"Not scored: {listed(unscored(study, label), 3)}."


def unscored(study: Study, label: Callable[[str], str]) -> list[str]:
    """Each run that has no score, with the cause but not the provider's own words on it."""
    causes = {name: cause.partition(";")[0].rstrip(".") for name, cause in study.unscored.items()}
    return [f"{label(system)} ({cause})" for system, cause in causes.items()]


def _absent(frame: pd.DataFrame, study: Study | None) -> dict[str, pd.Series]:
    """Per rule, each system's absent lines: in the study, or as far as the frame tells."""
    zero = "Absent lines, which score zero"
    skipped = "Absent lines of partial runs, which are left out"
    if study:
        named = {*frame["system"], *frame.get("baseline", ())}
        covered = study.coverage[study.coverage.index.isin(named)]
        return {
            zero: covered["n_absent"][~covered["partial"]],
            skipped: covered["n_absent"][covered["partial"]],
            "Absent repeats, which are left out": covered["n_absent_repeats"],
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


def _scored_partitions(frame: pd.DataFrame, study: Study) -> list[str]:
    """The partitions on which some row's system, and its baseline if it has one, was scored."""
    ran = partitions_by_system(study)
    pairs = {*zip(frame["system"], frame.get("baseline", frame["system"]), strict=True)}
    scored = {name for one, other in pairs for name in ran.get(one, set()) & ran.get(other, set())}
    return [name for name in study.partitions if name in scored]
