"""The study's scores, laid out as the post lays out its own."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from ..render import origins, wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Three columns, from ``estimate``. ``method="percentile"`` gives the post's intervals."""
    require(frame, ESTIMATE_COLUMNS, "estimate")
    title, notes = f"{origins.kind(frame)} scores in the post's layout", []
    if wording.only(frame, "method") == "percentile":
        title += " and interval method"
        notes.append("Percentile intervals are too narrow near 0% and 100%.")
    return grid(title, frame, study, notes=notes)


QUESTION = Question("post_layout", "The post's layout", "estimate", table, explorable=False)
