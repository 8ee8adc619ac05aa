"""Who is in a result frame: their labels, their marks and the blocks in which they are listed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from ...items import NO_PARTITION
from ...study import Study
from .escaping import one_line
from .frames import metrics_of, records
from .wording import Record, counted, listed, only, provenance

SCRIPTED_HEADING = "Scripted controls"


class Block(NamedTuple):
    """Systems that may be read against each other, with their rows; the main one has no heading."""

    heading: str
    systems: dict[str, list[Record]]
    other_items: bool


class Roster:
    """Labels and marks for the systems of a frame, from the study or from its own columns."""

    def __init__(self, frame: pd.DataFrame, study: Study | None = None) -> None:
        self._info = study.system_info if study else {}
        self._partitions = study.partitions if study else [NO_PARTITION]
        columns = [column for column in ("system", "baseline") if column in frame]
        self.systems = list(dict.fromkeys(n for c in columns for n in frame[c].dropna().unique()))
        self.post_hoc = self._marked(frame, "post_hoc")
        self.scripted = self._marked(frame, "scripted")
        self.is_reference = only(frame, "origin") == "published" or only(frame, "method") == "exact"
        self._uses = Counter(info.label for info in self._info.values())

    def _marked(self, frame: pd.DataFrame, mark: str) -> set[str]:
        marked = {n for n in self.systems if n in self._info and getattr(self._info[n], mark)}
        for names, flags in (("system", mark), ("baseline", f"baseline_{mark}")):
            if flags in frame:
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
        notes = [*own, provenance(frame)]
        if self._partitions != [NO_PARTITION] and "partition" not in frame:
            noun = "partitions" if len(self._partitions) > 1 else "partition"
            notes.append(f"Items of the {listed(self._partitions)} {noun}.")
        if self.post_hoc and not any("marked †" in note for note in own):
            notes.append("† Added after the first results were seen.")
        if self.scripted:
            notes.append("Scripted controls are faults planted in a ranking, not real systems.")
        return [note for note in notes if note]

    def real(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The rows that involve no scripted control."""
        columns = [column for column in ("system", "baseline") if column in frame]
        return frame[~frame[columns].isin(self.scripted).any(axis=1)]

    def blocks(self, frame: pd.DataFrame, rank_by: Sequence[str] | None = None) -> list[Block]:
        """The systems that cover the most items, those on other items, then scripted controls.

        Within a block they are ranked on the metrics ``rank_by``, or else listed by label. By
        default those are completion and recall, if the frame has them.
        """
        rows = records(frame)
        if rank_by is None:
            present = metrics_of(frame) if "metric" in frame else []
            rank_by = [metric for metric in present if metric in ("complete", "recall")]
        best: dict[tuple[str, str], float] = {}
        own_rows: dict[str, list[Record]] = {}
        for row in rows:
            own_rows.setdefault(row["system"], []).append(row)
            if row.get("metric") in rank_by and pd.notna(row["estimate"]):
                best.setdefault((row["system"], row["metric"]), round(row["estimate"], 12))

        def standing(system: str) -> tuple:
            return *(-best.get((system, m), -1e9) for m in rank_by), self.label(system).casefold()

        sizes = {name: max(r.get("n_items", 0) for r in own) for name, own in own_rows.items()}
        members: dict[tuple[bool, object], list[str]] = {}
        for system in sorted(own_rows, key=standing):
            # Without a hash of the items, only a ranked table's counts can show that they differ.
            items = own_rows[system][0].get("item_set", sizes[system] if rank_by else None)
            members.setdefault((system in self.scripted, str(items)), []).append(system)

        def size(key: tuple[bool, object]) -> int:
            return max(sizes[system] for system in members[key])

        keys = sorted(members, key=lambda key: (key[0], -size(key), -len(members[key])))
        blocks = []
        for key in keys:
            scripted, items = key
            heading = SCRIPTED_HEADING if scripted else ""
            if items != keys[0][1]:
                apart = f"ther items ({counted(size(key), 'item')}), not ranked with the above"
                heading = f"{heading} on o{apart}" if scripted else f"O{apart}"
            blocks.append(
                Block(heading, {s: own_rows[s] for s in members[key]}, items != keys[0][1])
            )
        return blocks
