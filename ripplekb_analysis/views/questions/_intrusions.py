"""Which distractors does a system fall for?"""

from .. import render
from ..render import telling, wording
from ..render.extremes import clear_gaps, has_pairs
from ..render.frames import ESTIMATE_COLUMNS
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid
from ..render.telling import real_rows

# Each kind's heading, its name in a sentence, and what it is.
_KINDS = {
    "feeder": ("Feeder", "feeders", "A feeder is an input of an affected unit."),
    "same_subject": ("Same subject", "same-subject sentences", ""),
    "decoy": ("Decoy", "decoys", "A decoy is derived from units that the edit does not reach."),
    "unmoved": ("Unmoved", "unmoved units", "The edit reaches an unmoved unit but leaves it true."),
    "unrelated": ("Unrelated", "unrelated remarks", ""),
}
_LABELS = {kind: label for kind, (label, _, _) in _KINDS.items()}
QUESTION = Question(
    "intrusions",
    "Distractors",
    columns=(*ESTIMATE_COLUMNS, "kind", "chance"),
    worth_drawing=lambda frame: bool((frame["estimate"] > 0).any()),
)


def _notes(frame: Frame) -> list[str]:
    meanings = [meaning for kind, (*_, meaning) in _KINDS.items() if kind in {*frame["kind"]}]
    return [
        "The share of each kind of unaffected unit that is ranked above the last downstream unit "
        "listed, whatever the cutoff, on the items where one is listed. Lower is better.",
        " ".join(filter(None, meanings)),
    ]


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Distractors ranked too high, by kind, from ``diagnostics.intrusions``."""
    totals = {"Chance": lambda row: wording.percent(row["chance"]), **ITEMS}
    title, notes = "Unaffected units ranked above a downstream one", _notes(frame)
    return grid(
        title, frame, study, across="kind", labels=_LABELS, totals=totals, rank_by=(), notes=notes
    )


@QUESTION.as_figure
def figure(frame: Frame, *, study: Study | None = None, ax: Axes | None = None) -> Axes:
    """Distractors ranked too high, by kind, from ``diagnostics.intrusions``."""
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


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The systems that clearly fall for one kind of distractor more than for another."""
    real, name = real_rows(frame, study)
    sentences = (
        f"{name(high['system'])} ranks {wording.with_interval(high)} of {_KINDS[high['kind']][1]} "
        f"above a downstream unit, against {wording.with_interval(low)} of "
        f"{_KINDS[low['kind']][1]}; a random order gives {wording.percent(high['chance'])}."
        for high, low in clear_gaps(real)
    )
    none = "No real system clearly falls for one kind of distractor more than for another."
    return telling.first_few(sentences, "such systems") or [none] * has_pairs(real)
