"""Which partitions serve for tuning, and which is held out, by their usual names."""

from collections.abc import Iterable

import numpy as np

from ..study import Study

_TUNING = ("development", "selection", "dev", "validation", "valid", "val")
_HELD_OUT = ("report", "test")


def for_calibration(partitions: Iterable[str]) -> list[str]:
    """Those of the partitions on which a setting may be chosen."""
    return [name for name in partitions if name.casefold() in _TUNING]


def held_out(partitions: Iterable[str]) -> str | None:
    """The partition to report on: ``report``, or failing that ``test``."""
    spelled = {name.casefold(): name for name in partitions}
    return next((spelled[name] for name in _HELD_OUT if name in spelled), None)


def partitions_by_system(study: Study) -> dict[str, set[str]]:
    """The partitions on which each system has scores."""
    if study.table is not None:
        ran_on = study.table.groupby("system")["partition"].unique()
        return {system: {*names} for system, names in ran_on.items()}
    codes, names = study.key.partition_codes, study.key.items["partition"].unique().tolist()
    return {
        system: {names[code] for code in np.unique(codes[run.answers["item"].to_numpy()])}
        for system, run in study.runs.items()
    }
