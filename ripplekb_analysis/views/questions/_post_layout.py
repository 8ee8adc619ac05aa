"""The post's layout."""

from __future__ import annotations

import pandas as pd

from ...study import Study
from ..render import origins, wording
from ..render.frames import ESTIMATE_COLUMNS, require
from ..render.question import Question
from ..render.shapes import grid
from ..render.table import Table


def table(frame: pd.DataFrame, *, study: Study | None = None) -> Table:
    """Computed scores in the three columns of the published table.

    Parameters
    ----------
    frame : DataFrame
        The result of ``estimate``; ``method="percentile"`` gives the published kind of interval.
    study : Study, optional
        Supplies the systems' labels.

    Returns
    -------
    Table
    """
    require(frame, ESTIMATE_COLUMNS, "estimate")
    title, notes = f"{origins.kind(frame)} scores in the post's layout", []
    if wording.only(frame, "method") == "percentile":
        title += " and interval method"
        notes.append("Percentile intervals are too narrow near 0% and 100%.")
    return grid(title, frame, study, notes=notes)


QUESTION = Question("post_layout", "The post's layout", "estimate", table=table)
