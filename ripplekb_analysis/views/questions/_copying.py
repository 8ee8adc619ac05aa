"""Copying."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table
from ..render.telling import by_system, first_few, real_rows


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Exact copying and the numeric-span score with its losses, from ``diagnostics.copying``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.copying")
    note = (
        "Exact copying is judged on the affected units that were found, and is undefined (n/a) if "
        "there were none. The other three columns sum to 1. Runs without text are left out."
    )
    return grid("Copying of affected units", frame, study, notes=[note])


def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Exact copying and the numeric-span score with its losses, from ``diagnostics.copying``."""
    require(frame, ESTIMATE_COLUMNS, "diagnostics.copying")
    note = "Exact copying is judged on the units found; the other three sum to 1."
    return render.dots(
        "Is the text copied faithfully?", frame, study, ax, axis_label="Share", notes=[note]
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The least faithful copiers and where their numbers go, from ``diagnostics.copying``."""
    real, name = real_rows(frame, study, ESTIMATE_COLUMNS, "diagnostics.copying")
    systems = by_system(real)
    exact = {s: own["copy_exact"]["estimate"] for s, own in systems.items() if "copy_exact" in own}
    sentences = []
    for system in sorted(systems, key=lambda system: exact.get(system, 2)):
        shown = {metric: wording.score(row["estimate"]) for metric, row in systems[system].items()}
        if system not in exact:
            sentences.append(f"{name(system)} finds no affected unit, so its copying is undefined.")
            continue
        text = (
            f"{name(system)} copies {wording.percent(exact[system])} of the units it finds exactly"
        )
        if {"numeric_span", "numbers_missed", "numbers_altered"} <= shown.keys():
            text += (
                f"; its numeric-span score of {shown['numeric_span']} loses "
                f"{shown['numbers_missed']} with missed units and {shown['numbers_altered']} to "
                "altered numbers"
            )
        sentences.append(f"{text}.")
    return first_few(sentences, "systems")


QUESTION = Question(
    "copying", "Copying", "diagnostics.copying", table=table, figure=figure, findings=findings
)
