"""What a diagnostic can ask of a study. None of these scores anything."""

from collections.abc import Callable

from ..errors import UnsupportedError
from ..study import Study, check_study

_MEANINGS = {
    "recall": "recall",
    "status": "each reply's status",
    "completion_depth": "completion depths",
    "edited_found": "to know the edited unit",
    "downstream_recall": "units downstream of the edit",
}


def require(study: Study, has: Callable[[Study], object], analysis: str, need: str) -> None:
    """Refuse a study that fails ``has``, and say whether it or the selection is to blame."""
    check_study(study)
    if not has(study):
        raise UnsupportedError(f"{analysis} needs {need}, which {study.who_lacks(has)} lacks.")


def require_rankings(study: Study, analysis: str) -> None:
    """Refuse a scored table."""
    check_study(study)
    if study.table is not None:
        raise UnsupportedError(f"{analysis} needs rankings, which a scored table lacks.")


def require_column(study: Study, analysis: str, column: str) -> None:
    """Refuse a study whose scores would have no value in this column."""
    require(study, lambda one: has_column(one, column), analysis, _MEANINGS.get(column, column))


def require_real_pair(study: Study, analysis: str) -> None:
    """Refuse a study in which no two real systems can be paired."""
    need = "two systems that are not scripted and share items"
    require(study, lambda one: one.has_real_pair, analysis, need)


def require_real_system(study: Study, analysis: str) -> None:
    """Refuse a study of scripted controls alone."""
    require(study, lambda one: one.real_systems, analysis, "a system that is not scripted")


def has_column(study: Study, column: str) -> bool:
    """Whether some answer that was given has a value in this column of the scores."""
    if (table := study.table) is not None:
        return column in table and (table[column].notna() & (table["status"] != "missing")).any()
    if column in ("edited_found", "downstream_recall"):
        return (study.key.units["edited"] == (column == "edited_found")).any()
    if column in ("copy_exact", "numeric_span"):
        return bool(study.replying_systems) and study.key.units["text"].notna().any()
    return True
