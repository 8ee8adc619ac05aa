"""The two shapes that tables take: a grid of estimates, and a list of a frame's rows."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pandas as pd

from ...errors import InputError
from ...study import Study
from . import wording
from .frames import group_columns, group_label, groups, heading, matching, records, values_of
from .roster import SCRIPTED_HEADING, Roster
from .table import Row, Table
from .wording import Record

Cell = Callable[[Record], str]
CHANCE_NOTE = "Chance is the exact expectation for a random order of each item's candidates."


def grid(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    *,
    across: str = "metric",
    down: str | None = None,
    labels: Mapping[Any, str] | None = None,
    cell: Cell = wording.with_interval,
    totals: Mapping[str, Cell] | None = None,
    rank_by: Sequence[str] | None = None,
    chance: pd.DataFrame | None = None,
    notes: Sequence[str] = (),
) -> Table:
    """Estimates with a row per system and value of ``down``, and a column per value of ``across``.

    ``labels`` renames values of either column. ``totals`` adds columns, which are read from the
    row's estimate on the most items. Any other grouping column divides the table into sections.
    """
    roster, at = Roster(frame, study), wording.depth(frame)
    stub = [down] if down else []

    def label(column: str, value: object) -> str:
        usual = wording.metric_label(str(value), at) if column == "metric" else str(value)
        return (labels or {}).get(value, usual)

    columns, lines = values_of(frame, across), values_of(frame, down) if down else [None]
    totals = totals or {}

    def system_rows(name: str, own: list[Record]) -> list[Row]:
        found = {(row[down] if down else None, row[across]): row for row in own}
        if len(found) < len(own):
            raise InputError(f"the frame has several rows for one cell of {name!r}; select one")
        rows: list[Row] = []
        for line in lines:
            if present := [found[line, column] for column in columns if (line, column) in found]:
                fullest = max(present, key=lambda row: row.get("n_items", 0))
                rows.append(
                    [
                        "" if rows else name,
                        *(label(column, line) for column in stub),
                        *(cell(found[line, c]) if (line, c) in found else "" for c in columns),
                        *(total(fullest) for total in totals.values()),
                    ]
                )
        return rows

    body: list[Row] = []
    for group, part in groups(frame, group_columns(frame, [across, *stub])):
        for place, block in enumerate(roster.blocks(part, rank_by)):
            body += filter(None, [heading(group_label(group), block.heading)])
            for system, own in block.systems.items():
                body += system_rows(roster.label(system), own)
            if not place and (lucky := system_rows("Chance", matching(chance, group))):
                body += lucky
                notes = [*dict.fromkeys([*notes, CHANCE_NOTE])]

    header = ["System", *(column.capitalize() for column in stub)]
    header += [*(label(across, column) for column in columns), *totals]
    return Table(title, frame, header, body, roster.notes(frame, notes), 1 + len(stub))


def listing(
    title: str,
    frame: pd.DataFrame,
    study: Study | None,
    columns: Mapping[str, Cell],
    *,
    by: Sequence[str] = (),
    shown: pd.DataFrame | None = None,
    names: Sequence[str] = ("System", "Baseline"),
    text: Sequence[str] = (),
    notes: Sequence[str] = (),
) -> Table:
    """A line per row of the frame (or of ``shown``), after the system or pair that it is about.

    ``by`` divides it into sections. ``names`` heads the systems' columns, and the columns listed
    in ``text`` are aligned left like those.
    """
    roster, at = Roster(frame, study), wording.depth(frame)
    who = [column for column in ("system", "baseline") if column in frame]
    body: list[Row] = []
    for group, part in groups(frame if shown is None else shown, by):
        metric = wording.metric_label(group.pop("metric"), at) if "metric" in group else ""
        rows = records(part)
        for scripted in (False, True):
            lines: list[Row] = [
                [*(roster.label(row[c]) for c in who), *(cell(row) for cell in columns.values())]
                for row in rows
                if any(row[column] in roster.scripted for column in who) == scripted
            ]
            if lines:
                section = heading(metric, group_label(group), SCRIPTED_HEADING * scripted)
                body += [section, *lines] if section else lines
    header = [*names[: len(who)], *columns]
    left = [place for place, name in enumerate(header) if place < len(who) or name in text]
    return Table(title, frame, header, body or ["None"], roster.notes(frame, notes), left)


def text_of(column: str) -> Cell:
    return lambda row: str(row[column]) if pd.notna(row[column]) else ""


def count_of(column: str) -> Cell:
    return lambda row: wording.count(row[column]) if pd.notna(row.get(column)) else ""


def p_of(column: str) -> Cell:
    return lambda row: wording.p_value(row[column])


ITEMS = {"Items": count_of("n_items")}
