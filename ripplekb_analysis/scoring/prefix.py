"""What stands within the cutoff, for every answer of a study at once."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..errors import NO_RUNS, InputError
from ..options import Scoring
from ..status import STATUS_NAMES, Status
from ..study import Study
from .ranks import TOKEN_COLUMNS


@dataclass(frozen=True, eq=False)
class Prefix:
    """A study's runs laid end to end under one parser and cutoff.

    Arrays have an entry per *answer* (system, item, repeat) or per *unit* (answer, affected unit).
    """

    study: Study
    scoring: Scoring
    system: np.ndarray  # per answer: a position in study.systems
    item: np.ndarray  # per answer: a position in the key
    status: np.ndarray  # per answer
    rank: np.ndarray  # per unit: infinite if absent or unreadable

    @classmethod
    def of(cls, study: Study, scoring: Scoring) -> "Prefix":
        """Lay out a study that has rankings."""
        if not study.runs:
            raise InputError(NO_RUNS, study.path)
        item, status = (_stacked(study, name) for name in ("item", scoring.parser))
        lengths = [len(run.answers) for run in study.runs.values()]
        readable = np.repeat(status == Status.OK, study.key.sizes[item])
        rank = np.where(readable, np.concatenate([run.rank for run in study.runs.values()]), np.inf)
        return cls(study, scoring, np.repeat(np.arange(len(lengths)), lengths), item, status, rank)

    @cached_property
    def n_affected(self) -> np.ndarray:
        """G, per answer."""
        return self.study.key.sizes[self.item]

    @cached_property
    def cutoff(self) -> np.ndarray:
        """How many entries are read, per answer."""
        return cutoffs(self.study.key.sizes, self.scoring)[self.item]

    @cached_property
    def n_repeats(self) -> np.ndarray:
        """Per answer, how many the system gave to that item."""
        pair = self.system * len(self.study.key.items) + self.item
        return np.bincount(pair)[pair]

    @property
    def n_listed(self) -> np.ndarray:
        """The length of each ranking; an unreadable one is empty."""
        return _stacked(self.study, "n_listed") * (self.status == Status.OK)

    @cached_property
    def found(self) -> np.ndarray:
        """Whether each unit stands within the cutoff."""
        return self.within(self.scoring)

    def within(self, scoring: Scoring) -> np.ndarray:
        """The same for another cutoff."""
        return self.rank <= self.spread(cutoffs(self.study.key.sizes, scoring)[self.item])

    @cached_property
    def _answer(self) -> np.ndarray:
        return self.spread(np.arange(len(self.item)))

    @cached_property
    def key_rows(self) -> np.ndarray:
        """Each unit's row in the key's units."""
        return self.study.key.unit_rows(self.item)

    def from_key(self, column: str) -> np.ndarray:
        """A column of the key's units, per unit."""
        return self.study.key.units[column].to_numpy()[self.key_rows]

    def spread(self, per_answer: np.ndarray) -> np.ndarray:
        """Repeat each answer's value for its units."""
        return np.repeat(per_answer, self.n_affected)

    def total(self, per_unit: np.ndarray) -> np.ndarray:
        """Sum each answer's units."""
        return np.bincount(self._answer, per_unit)

    def share(self, part: np.ndarray, weight: np.ndarray) -> np.ndarray:
        """Per answer, the sum of ``part`` over the sum of ``weight``; NaN for no weight."""
        with np.errstate(invalid="ignore"):
            return self.total(part) / self.total(weight)

    def share_of(self, marked: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        """Per answer, the share of the chosen units that are marked."""
        return self.share(marked & chosen, chosen)

    def keys(self) -> pd.DataFrame:
        """The scores frame's keys, settings, marks and status."""
        info = [self.study.system_info[name] for name in self.study.runs]
        items = self.study.key.items
        columns = {
            "system": _names(list(self.study.runs), self.system),
            **{
                name: items[name].array.take(self.item)
                for name in ("item_id", "source_id", "partition")
            },
            "repeat": _stacked(self.study, "repeat"),
            "parser": _names([self.scoring.parser], np.zeros_like(self.item)),
            "budget": float(self.scoring.budget or np.nan),
            "post_hoc": np.array([system.post_hoc for system in info])[self.system],
            "scripted": np.array([system.scripted for system in info])[self.system],
            "status": _names(list(STATUS_NAMES), self.status),
            "n_affected": self.n_affected,
            "cutoff": self.cutoff,
        }
        return pd.DataFrame(columns)

    def selection(self) -> dict[str, np.ndarray]:
        """The scores that go by id alone."""
        n_found = self.total(self.found)
        edited = self.from_key("edited")
        return {
            "n_found": n_found.astype(np.int64),
            "recall": n_found / self.n_affected,
            "complete": (n_found == self.n_affected).astype(float),
            "edited_found": self.total(self.found * edited),
            "downstream_recall": self.share(self.found * (1 - edited), 1 - edited),
        }

    @cached_property
    def _numbers(self) -> np.ndarray:
        """How many numbers each unit holds; NaN where the key or the answer has no text."""
        has_text = self.spread(_stacked(self.study, "has_text"))
        return np.where(has_text, self.from_key("n_numbers"), np.nan)

    @cached_property
    def _copies(self) -> tuple[np.ndarray, np.ndarray]:
        """Whether each unit was copied exactly, and how many of its numbers were."""
        kept = np.concatenate([run.kept for run in self.study.runs.values()])
        return kept < 0, np.where(kept < 0, self._numbers, kept)

    def copying(self) -> dict[str, np.ndarray]:
        """The scores that compare returned text with the key's."""
        numbers = self._numbers
        copied, kept = self._copies
        comparable = np.where(np.isnan(numbers), np.nan, self.found)
        return {
            "copy_exact": self.share(copied & self.found, comparable),
            "numeric_span": self.share(kept * self.found, numbers),
        }

    def number_losses(self) -> dict[str, np.ndarray]:
        """What the numeric-span score loses with missed units, and in altered copies."""
        lost = self._numbers - self._copies[1]
        return {
            "numbers_missed": self.share(self._numbers * ~self.found, self._numbers),
            "numbers_altered": self.share(lost * self.found, self._numbers),
        }

    def tokens(self) -> dict[str, np.ndarray]:
        """The token counts, if any run has them."""
        counts = {name: _stacked(self.study, name) for name in TOKEN_COLUMNS}
        known = any((count >= 0).any() for count in counts.values())
        return {name: np.where(n < 0, np.nan, n) for name, n in counts.items() if known}

    def absences(self) -> dict[str, "np.ndarray | pd.Series"]:
        """What a scored table needs to treat absent items as the study does, if there are any."""
        rules = [run.missing_rule for run in self.study.runs.values()]
        skipped = "skip" in rules and self.study.coverage["partial"].any()
        if not (skipped or (self.status == Status.MISSING).any()):
            return {}
        codes = self.study.key.partition_codes
        return {
            "missing_rule": _names(rules, self.system),
            "partition_size": np.bincount(codes)[codes[self.item]],
        }

    def completion_depth(self) -> np.ndarray:
        """The rank of each answer's last affected unit."""
        return np.maximum.reduceat(self.rank, np.cumsum(self.n_affected) - self.n_affected).astype(
            float
        )

    def with_edit_pinned(self) -> "Prefix":
        """The same rankings with the edited unit moved, or added, to the top."""
        edited = self.from_key("edited") == 1
        was_at = self.spread(self.total(np.where(edited, self.rank, 0)))
        return replace(self, rank=np.where(edited, 1, self.rank + (self.rank < was_at)))


def cutoffs(n_affected: "pd.Series | np.ndarray", scoring: Scoring) -> np.ndarray:
    """The cutoff for each of these sizes of the affected set."""
    sizes, which = np.unique(n_affected, return_inverse=True)
    return np.array([scoring.cutoff(int(size)) for size in sizes])[which]


def _stacked(study: Study, column: str) -> np.ndarray:
    return np.concatenate([run.column(column) for run in study.runs.values()])


def _names(names: list[str], codes: np.ndarray) -> pd.Series:
    return pd.Series(pd.Series(names).array.take(codes), copy=False)
