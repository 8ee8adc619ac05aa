"""What does a random order score?"""

from dataclasses import replace

from .. import render
from ..render import frames, telling, wording
from ..render.frames import records
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import CHANCE_NOTE, ITEMS, grid

QUESTION = Question("chance", "Chance", worth_drawing=lambda frame: False, explorable=False)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The exact expectations, from ``diagnostics.chance``."""
    return replace(grid("Chance levels", frame, None, totals=ITEMS), notes=[CHANCE_NOTE])


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """The exact expectations, from ``diagnostics.chance``."""
    return render.dots("What does a random order score?", frame, None, ax, notes=[CHANCE_NOTE])


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The levels in a sentence."""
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
