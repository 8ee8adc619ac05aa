"""What the post's text implies."""

from math import floor

from ... import diagnostics
from ..render import wording
from ..render.frames import records
from ..render.question import Frame, Question, Study, Table
from ..render.shapes import ITEMS, Cell, listing, text_of
from ..render.telling import by_system, real_rows

_LLAMA = "Llama 3.3 70B"
QUESTION = Question(
    "published_implications",
    "The post's text, deduced",
    columns=("system", "quantity", "metric", "low", "high", "n_items", "reason"),
    explorable=False,
)


def _bounds(row: wording.Record) -> str:
    if row["high"] == 1:
        return f"at least {floor(100 * row['low'])}%"
    return " to ".join(wording.score(row[end], row["metric"]) for end in ("low", "high"))


@QUESTION.as_table
def table(frame: Frame, *, study: Study | None = None) -> Table:
    """Each bound with its reason, from ``diagnostics.published_implications``."""
    columns: dict[str, Cell] = {"Quantity": text_of("quantity"), "Value": _bounds, **ITEMS}
    reasons = frame.drop_duplicates("reason")
    notes = ["Deduced from the published figures (2G)."]
    notes += (f"{row['system']}: {row['reason']}" for row in records(reasons))
    title = "What the post's text implies, deduced"
    return listing(title, frame, None, columns, text=["Quantity"], notes=notes)


@QUESTION.as_findings
def findings(frame: Frame, *, study: Study | None = None) -> list[str]:
    """Qwen3 without fences and Opus's one miss, from ``diagnostics.published_implications``."""
    frame, name = real_rows(frame, None)
    rows, told = {row["quantity"]: row for row in records(frame)}, []
    complete, recall = (rows.get(f"{score} when unfenced") for score in ("Completion", "Recall"))
    if complete and recall:
        llama = by_system(diagnostics.published())[_LLAMA]
        told.append(
            f"Deduced, at 2G: on its {complete['n_items']} unfenced replies "
            f"{name(complete['system'])} completes {_bounds(complete)} with recall "
            f"{_bounds(recall)}. That is level with {_LLAMA} on all items "
            f"({wording.percent(llama['complete']['estimate'])} and "
            f"{wording.score(llama['recall']['estimate'])}), so delivery can account for the gap."
        )
    if row := rows.get("Missed only the edited sentence"):
        told.append(
            f"Deduced, at 2G: {name(row['system'])} missed only the edited sentence on "
            f"{_bounds(row)} of the items."
        )
    return told
