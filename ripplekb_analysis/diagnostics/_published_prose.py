"""The figures in the post's text."""

import pandas as pd

from ..io.reference import PUBLISHED


def published_prose() -> pd.DataFrame:
    """The figures that were published outside the table.

    Returns
    -------
    DataFrame
        ``system``, ``post_hoc``, ``quantity``, ``value``, ``comparable`` (false where our
        definition may differ), ``note`` and ``origin``.
    """
    return pd.DataFrame(PUBLISHED["prose"]).assign(origin="published")
