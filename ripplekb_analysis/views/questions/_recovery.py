"""Is the edited sentence found as often as the units downstream of it?"""

from .. import render
from ..render import telling, variants, wording
from ..render.frames import of_metric
from ..render.question import Axes, Frame, Question, Study, Table
from ..render.shapes import ITEMS, grid

QUESTION = Question(
    "recovery",
    "Edit and downstream",
    metrics=("edited_found", "downstream_recall", "edit_gap"),
    chance="diagnostics.chance",
    detects=lambda frame: (frame["metric"] == "edit_gap") & (frame["estimate"] < 0),
)


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """The edited sentence against its consequences, from ``diagnostics.recovery``."""
    title = "Recovery of the edited sentence and of downstream units"
    notes = ["The gap is paired by item; below zero, the edited sentence is found less often."]
    totals = {}
    if frame["n_items"].nunique() > 1:
        totals = ITEMS
    if frame.groupby("system")["n_items"].nunique().max() > 1:
        notes.append("Downstream recall and the gap leave out items with nothing downstream.")
    return grid(title, frame, study, totals=totals, notes=notes)


@QUESTION.as_figure
def figure(
    frame: Frame, *, study: Study | None = None, ax: Axes | None = None, chance: Frame | None = None
) -> Axes:
    """Both shares found. ``chance`` is from ``diagnostics.chance``, and holds for either."""
    return render.dots(
        "Is the edited sentence found as often as its consequences?",
        variants.with_change(frame, frame["metric"] == "edit_gap"),
        study,
        ax,
        axis_label="Share found within the cutoff",
        mark=None if chance is None else ("Chance", of_metric(chance, "recall")["estimate"].mean()),
        margin=lambda row: row["change"],
        notes=["On the right: the paired gap, edited minus downstream."],
    )


def _is_clear(gap: wording.Record, widening: float) -> bool:
    inner_end = gap["conf_low" if gap["estimate"] > 0 else "conf_high"]
    return abs(gap["estimate"]) > widening * abs(gap["estimate"] - inner_end)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """The widest gap each way, among those that are more than noise."""
    real, name = telling.real_rows(frame, study)
    systems = [own for own in telling.by_system(real).values() if "edit_gap" in own]
    widening = telling.widening(frame, len(systems))
    clear = [own for own in systems if _is_clear(own["edit_gap"], widening)]
    pilots = telling.pilots(study)
    sentences: list[str] = []
    # Finding the edit first is what one expects, so that lean matters less.
    for sign, weight in ((-1, 1.0), (1, 0.25)):
        leaning = [own for own in clear if sign * own["edit_gap"]["estimate"] > 0]
        if (
            leaning := [own for own in leaning if own["edit_gap"]["system"] not in pilots]
            or leaning
        ):
            own = max(leaning, key=lambda own: abs(own["edit_gap"]["estimate"]))
            share = own["edited_found"]["estimate"]
            items = (
                f"{'only ' * (sign < 0)}{wording.percent(share)} of items" if share else "no item"
            )
            rest = "only " * (sign > 0) + wording.percent(own["downstream_recall"]["estimate"])
            text = (
                f"{name(own['edit_gap']['system'])} finds the edited sentence in {items}, "
                f"but {rest} of the units that depend on it."
            )
            sentences.append(telling.Finding(text, weight * abs(own["edit_gap"]["estimate"])))
    none = "No real system clearly finds the edited sentence more or less often than the rest."
    return sentences or [none] * bool(systems)
