"""Which distractors does a system fall for?"""

from __future__ import annotations

import pandas as pd

from ...study import Study
from .. import render
from ..render import telling, wording
from ..render.extremes import clear_gaps, has_pairs
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import ITEMS, grid
from ..render.table import Table
from ..render.telling import real_rows

FRAME = ((*ESTIMATE_COLUMNS, "kind", "chance"), "diagnostics.intrusions")
# Each kind's heading, its name in a sentence, and what it is.
_KINDS = {
    "feeder": ("Feeder", "feeders", "A feeder is an input of an affected unit."),
    "same_subject": ("Same subject", "same-subject sentences", ""),
    "decoy": ("Decoy", "decoys", "A decoy is derived from units that the edit does not reach."),
    "unmoved": ("Unmoved", "unmoved units", "The edit reaches an unmoved unit but leaves it true."),
    "unrelated": ("Unrelated", "unrelated remarks", ""),
}
_LABELS = {kind: label for kind, (label, _, _) in _KINDS.items()}


def _notes(frame: pd.DataFrame) -> list[str]:
    meanings = [meaning for kind, (*_, meaning) in _KINDS.items() if kind in {*frame["kind"]}]
    return [
        "The share of each kind of unaffected unit that is ranked above the last downstream unit "
        "listed, whatever the cutoff, on the items where one is listed. Lower is better.",
        " ".join(filter(None, meanings)),
    ]


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Distractors ranked too high, by kind, from ``diagnostics.intrusions``."""
    require(frame, *FRAME)
    totals = {"Chance": lambda row: wording.percent(row["chance"]), **ITEMS}
    title = "Unaffected units ranked above a downstream one"
    return grid(
        title,
        frame,
        study,
        across="kind",
        labels=_LABELS,
        totals=totals,
        rank_by=(),
        notes=_notes(frame),
    )


@render.titled
def figure(
    frame: pd.DataFrame, *, study: Study | None = None, ax: render.Axes | None = None
) -> render.Axes:
    """Distractors ranked too high, by kind, from ``diagnostics.intrusions``."""
    require(frame, *FRAME)
    fullest = frame[frame["n_items"] == frame["n_items"].max()]
    return render.dots(
        "Which distractors does each system fall for?",
        frame.assign(kind=frame["kind"].map(_LABELS)),
        study,
        ax,
        series="kind",
        axis_label="Ranked too high",
        rank_by=(),
        mark=("Chance", fullest["chance"].mean()),
        notes=_notes(frame),
    )


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """The systems that clearly fall for one kind of distractor more than for another."""
    real, name = real_rows(frame, study, *FRAME)
    sentences = (
        f"{name(high['system'])} ranks {wording.with_interval(high)} of {_KINDS[high['kind']][1]} "
        f"above a downstream unit, against {wording.with_interval(low)} of "
        f"{_KINDS[low['kind']][1]}; a random order gives {wording.percent(high['chance'])}."
        for high, low in clear_gaps(real)
    )
    none = "No real system clearly falls for one kind of distractor more than for another."
    return telling.first_few(sentences, "such systems") or [none] * has_pairs(real)


QUESTION = Question(
    "intrusions",
    "Distractors",
    "diagnostics.intrusions",
    table,
    figure,
    findings,
    worth_drawing=lambda frame: bool((frame["estimate"] > 0).any()),
)
