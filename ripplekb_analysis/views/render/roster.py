"""Who is in a result frame: their labels, their marks and the blocks in which they are listed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ...errors import UnsupportedError
from ...options import Scoring
from ...scoring import score
from ...scoring.prefix import Prefix
from ...study import Study
from .coverage import coverage_notes, partial_size, run_size, total
from .escaping import one_line
from .frames import metrics_of, records, system_columns, without
from .wording import Record, counted, is_calibrated, only, settings

SCRIPTED_HEADING = "Scripted controls"
_ORDERS: WeakKeyDictionary[Study, dict[tuple, dict[str, int]]] = WeakKeyDictionary()


class Block(NamedTuple):
    """Systems that may be read against each other, with their rows; the main one has no heading."""

    heading: str
    systems: dict[str, list[Record]]
    other_items: bool


class Roster:
    """Labels and marks for the systems of a frame, from the study or from its own columns."""

    def __init__(self, frame: pd.DataFrame, study: Study | None = None) -> None:
        self._info = study.system_info if study else {}
        self._frame, self._study = frame, study
        columns = system_columns(frame)
        self.systems = list(dict.fromkeys(n for c in columns for n in frame[c].dropna().unique()))
        self.post_hoc = self._marked(frame, "post_hoc")
        self.scripted = self._marked(frame, "scripted")
        self.is_reference = only(frame, "origin") == "published" or only(frame, "method") == "exact"
        self._uses = Counter(info.label for info in self._info.values())

    def _marked(self, frame: pd.DataFrame, mark: str) -> set[str]:
        marked = {n for n in self.systems if n in self._info and getattr(self._info[n], mark)}
        for names, flags in (("system", mark), ("baseline", f"baseline_{mark}")):
            if flags in frame and not self._info.keys() >= {*self.systems}:
                marked |= {*frame.loc[frame[flags].eq(True), names]} - self._info.keys()
        return marked

    def label(self, system: str) -> str:
        """The name that a reader sees, with † and the word "scripted" where they apply."""
        label = self._info[system].label if system in self._info else str(system)
        if self._uses[label] > 1 and label != system:
            label += f" ({system})"
        if system in self.scripted and "scripted" not in label.lower():
            label += " (scripted)"
        return one_line(label) + (" †" if system in self.post_hoc else "")

    def notes(self, frame: pd.DataFrame, own: Sequence[str] = ()) -> list[str]:
        """A view's own notes, then how the frame was made and what the marks in use mean."""
        has_replies = not self._study or self._study.has_replies
        notes = [*own, *settings(frame if has_replies else frame.assign(parser=None))]
        if not self.is_reference:
            notes += coverage_notes(frame, self._study, self.label)
        if self.post_hoc and not any("marked †" in note for note in own):
            notes.append("† Added after the first results were seen.")
        if self.scripted:
            notes.append("Scripted controls are faults planted in a ranking, not real systems.")
        return [note for note in notes if note]

    def real(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows that involve no scripted control."""
        return without(frame, self.scripted)

    @property
    def order(self) -> dict[str, int]:
        """Each system's place in the study's headline table; empty without a study."""
        if self._study is None or self.is_reference:
            return {}
        budget, k = only(self._frame, "budget"), only(self._frame, "k")
        k = None if budget or not k or is_calibrated(self._frame) else int(k)
        chosen = (budget, k, only(self._frame, "parser") or "strict")
        orders = _ORDERS.setdefault(self._study, {})
        if chosen not in orders:
            orders[chosen] = self._headline_order(self._study, *chosen)
        return orders[chosen]

    def in_order(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows in the study's order of systems; a pair goes by its leading member."""
        columns = system_columns(frame)
        if not columns or not (order := self.order):
            return frame
        places = np.sort([[order.get(n, np.inf) for n in frame[c].tolist()] for c in columns], 0)
        return frame.iloc[np.lexsort(places[::-1])]

    def _headline_order(
        self, study: Study, budget: float | None, k: int | None, parser: str
    ) -> dict[str, int]:
        if not study.systems:
            return {}
        try:
            means = _mean_scores(study, budget, k, parser)
        except UnsupportedError:  # a scored table that holds other settings
            return {}
        standing = {s: (-c, -r, self.label(s).casefold()) for s, (c, r) in means.items()}
        return {system: at for at, system in enumerate(sorted(standing, key=standing.__getitem__))}

    def blocks(self, frame: pd.DataFrame, rank_by: Sequence[str] | None = None) -> list[Block]:
        """The systems that cover the most items, those on other items, then scripted controls.

        Within a block they are ranked on the metrics ``rank_by``. Without any they keep the
        study's order, or failing that go by the frame's completion and recall, then by label.
        """
        order = {} if rank_by else self.order
        if rank_by is None:
            present = metrics_of(frame) if "metric" in frame else []
            rank_by = [metric for metric in present if metric in ("complete", "recall")]
        best: dict[tuple[str, str], float] = {}
        own_rows: dict[str, list[Record]] = {}
        for row in records(frame):
            own_rows.setdefault(row["system"], []).append(row)
            if row.get("metric") in rank_by and pd.notna(row["estimate"]):
                best.setdefault((row["system"], row["metric"]), round(row["estimate"], 12))

        def standing(system: str) -> tuple:
            scores = (-best.get((system, metric), -1e9) for metric in rank_by)
            return order.get(system, len(order)), *scores, self.label(system).casefold()

        sizes = {name: total(own) for name, own in own_rows.items()}
        members: dict[tuple[bool, str], list[str]] = {}
        for system in sorted(own_rows, key=standing):
            # Without a hash of the items, only a ranked table's counts can show that they differ.
            size_alone = sizes[system] if rank_by else None
            items = sorted({str(row.get("item_set", size_alone)) for row in own_rows[system]})
            members.setdefault((system in self.scripted, str(items)), []).append(system)

        size = {key: max(sizes[system] for system in names) for key, names in members.items()}
        keys = sorted(members, key=lambda key: (key[0], -size[key], -len(members[key])))
        blocks, whole = [], None if only(frame, "partition") else self._study
        for key in keys:
            systems, apart = {s: own_rows[s] for s in members[key]}, key[1] != keys[0][1]
            parts = [SCRIPTED_HEADING] * key[0]
            if share := partial_size(systems, whole, size[keys[0]]):
                parts.append(f"Partial {'runs' if len(systems) > 1 else 'run'} ({share})")
            elif apart:
                count = run_size(frame, systems, whole)
                parts.append("Other items" + f" ({counted(count, 'item')})" * bool(count))
            heading = " · ".join(parts) + ", not ranked with the above" * apart
            blocks.append(Block(heading, systems, apart))
        return blocks


def _mean_scores(study: Study, budget: float | None, k: int | None, parser: str) -> dict[str, list]:
    """Each system's completion and recall; from runs without a scores frame, for the explorer."""
    if study.table is not None:
        items = score(study, budget=budget, k=k, parser=parser).groupby(["system", "item_id"])
        means = items[["complete", "recall"]].mean().groupby("system").mean().fillna(0)
        return dict(zip(means.index, means.to_numpy().round(12).tolist(), strict=True))
    prefix = Prefix.of(study, Scoring(budget, k, parser))
    recall, weight = prefix.total(prefix.found) / prefix.n_affected, 1 / prefix.n_repeats
    *sums, size = (np.bincount(prefix.system, one * weight) for one in (recall == 1, recall, 1))
    return dict(zip(study.runs, (sums / size).T.round(12).tolist(), strict=False))
