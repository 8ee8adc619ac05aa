"""Which partitions serve for tuning, and which is held out, by their usual names."""

from collections.abc import Iterable

_TUNING = ("development", "selection", "dev", "validation", "valid", "val")
_HELD_OUT = ("report", "test")


def for_calibration(partitions: Iterable[str]) -> list[str]:
    """Those of the partitions on which a setting may be chosen."""
    return [name for name in partitions if name.casefold() in _TUNING]


def held_out(partitions: Iterable[str]) -> str | None:
    """The partition to report on: ``report``, or failing that ``test``."""
    spelled = {name.casefold(): name for name in partitions}
    return next((spelled[name] for name in _HELD_OUT if name in spelled), None)
