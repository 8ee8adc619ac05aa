"""What the post's text implies."""

from math import floor

import pandas as pd

from ... import diagnostics
from ...study import Study
from ..render import wording
from ..render.frames import records, require
from ..render.question import Question
from ..render.shapes import ITEMS, Cell, listing, text_of
from ..render.table import Table
from ..render.telling import by_system, real_rows

_COLUMNS = ("system", "quantity", "metric", "low", "high", "n_items", "reason")
_SOURCE = "diagnostics.published_implications"
_LLAMA = "Llama 3.3 70B"


def _bounds(row: wording.Record) -> str:
    if row["high"] == 1:
        return f"at least {floor(100 * row['low'])}%"
    return " to ".join(wording.score(row[end], row["metric"]) for end in ("low", "high"))


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Each bound with its reason, from ``diagnostics.published_implications``."""
    require(frame, _COLUMNS, _SOURCE)
    columns: dict[str, Cell] = {"Quantity": text_of("quantity"), "Value": _bounds, **ITEMS}
    reasons = frame.drop_duplicates("reason")
    notes = ["Deduced from the published figures (2G)."]
    notes += (f"{row['system']}: {row['reason']}" for row in records(reasons))
    title = "What the post's text implies, deduced"
    return listing(title, frame, None, columns, text=["Quantity"], notes=notes)


def findings(frame: pd.DataFrame, *, study: Study | None = None) -> list[str]:
    """Qwen3 without fences and Opus's one miss, from ``diagnostics.published_implications``."""
    frame, name = real_rows(frame, None, _COLUMNS, _SOURCE)
    rows, told = {row["quantity"]: row for row in records(frame)}, []
    complete, recall = (rows.get(f"{score} when unfenced") for score in ("Completion", "Recall"))
    if complete and recall:
        llama = by_system(diagnostics.published())[_LLAMA]
        told.append(
            f"Deduced: on its {complete['n_items']} unfenced replies {name(complete['system'])} "
            f"completes {_bounds(complete)} with recall {_bounds(recall)}. That is level with "
            f"{_LLAMA} on all items ({wording.percent(llama['complete']['estimate'])} and "
            f"{wording.score(llama['recall']['estimate'])}), so delivery can account for the gap."
        )
    if row := rows.get("Missed only the edited sentence"):
        told.append(
            f"Deduced: {name(row['system'])} missed only the edited sentence on {_bounds(row)} of "
            "the items."
        )
    return told


QUESTION = Question(
    "published_implications",
    "The post's text, deduced",
    _SOURCE,
    table=table,
    findings=findings,
    explorable=False,
)
