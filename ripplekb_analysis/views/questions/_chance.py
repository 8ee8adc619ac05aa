"""What does a random order score?"""

from __future__ import annotations

from dataclasses import replace

import pandas as pd

from ...study import Study
from .. import render
from ..render import frames, telling, wording
from ..render.frames import ESTIMATE_COLUMNS, records, require
from ..render.question import Question
from ..render.shapes import CHANCE_NOTE, ITEMS, grid
from ..render.table import Table

FRAME = (ESTIMATE_COLUMNS, "diagnostics.chance")


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """The exact expectations, from ``diagnostics.chance``."""
    require(frame, *FRAME)
    return replace(grid("Chance levels", frame, None, totals=ITEMS), notes=[CHANCE_NOTE])


@render.titled
def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """The exact expectations, from ``diagnostics.chance``."""
    require(frame, *FRAME)
    return render.dots("What does a random order score?", frame, None, ax, notes=[CHANCE_NOTE])


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The levels in a sentence."""
    require(frame, *FRAME)
    sentences = []
    for group, part in frames.groups(frame, frames.group_columns(frame)):
        levels = (
            f"{wording.metric_noun(r['metric'])} {wording.with_interval(r)}" for r in records(part)
        )
        text = (
            f"A random order is expected to reach {wording.listed(levels)}{wording.at_depth(part)}."
        )
        sentences += telling.within(group, [text])
    return sentences


QUESTION = Question(
    "chance",
    "Chance",
    "diagnostics.chance",
    table,
    figure,
    findings,
    worth_drawing=lambda frame: False,
    explorable=False,
)
