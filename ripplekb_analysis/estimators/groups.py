"""How a result frame records the columns that group its rows."""

from collections.abc import Sequence

import pandas as pd

GROUPED_BY = "grouped_by"


def grouping(frame: pd.DataFrame) -> list[str]:
    """The columns besides ``system`` and ``metric`` that group a result, wherever they stand."""
    recorded = frame[GROUPED_BY].dropna().unique() if GROUPED_BY in frame else ()
    names = f", {', '.join(recorded)}, "
    place = {name: names.find(f", {name}, ") for name in frame.columns}  # a name may hold a comma
    return sorted((name for name in place if place[name] >= 0), key=place.__getitem__)


def grouped(frame: pd.DataFrame, by: Sequence[str]) -> pd.DataFrame:
    """The frame with a record that these columns group it."""
    return frame.assign(**{GROUPED_BY: ", ".join(by)}) if by else frame
