"""The scores frame."""

import pandas as pd

from ..errors import UnsupportedError
from ..options import Scoring, fixed_k
from ..study import Study, check_study
from .prefix import Prefix


def score(
    study: Study, *, budget: float | None = None, k: int | None = None, parser: str = "strict"
) -> pd.DataFrame:
    """Score every answer of every system.

    Parameters
    ----------
    study : Study
        What ``load`` returned. A scored table gives its stored rows.
    budget : float, optional
        Read ceil(budget × G) entries, where G is the number of affected units. The default is 2,
        or the depth of a table that holds only one.
    k : int, optional
        Read a fixed number of entries instead.
    parser : {"strict", "unfence", "extract"}
        ``unfence`` also reads the inside of one fence that encloses the whole reply, and
        ``extract`` the last object of the specified shape anywhere in it.

    Returns
    -------
    DataFrame
        A row per system, item and repeat. An unreadable answer scores zero; ``load``'s
        ``missing`` decides about absent ones.
    """
    check_study(study)
    scoring = Scoring(budget, k, parser)
    if study.table is not None:
        return _stored_rows(study.name, study.table, scoring, budget is None and k is None)
    prefix = Prefix.of(study, scoring)
    return prefix.keys().assign(
        **prefix.selection(),
        **prefix.copying(),
        completion_depth=prefix.completion_depth(),
        **prefix.tokens(),
        **prefix.absences(),
    )


def _stored_rows(name: str, table: pd.DataFrame, scoring: Scoring, any_depth: bool) -> pd.DataFrame:
    k = fixed_k(table)
    at_depth = (
        k == scoring.k if scoring.budget is None else table["budget"] == float(scoring.budget)
    )
    if any_depth and k.nunique() + table["budget"].nunique() == 1:
        at_depth[:] = True
    rows = table[at_depth & (table["parser"] == scoring.parser)]
    if rows.empty:
        settings = table[["parser", "budget"]].assign(k=k).drop_duplicates()
        held = "; ".join(
            f"parser {parser} with " + (f"k {k:g}" if pd.isna(budget) else f"budget {budget:g}")
            for parser, budget, k in settings.itertuples(index=False)
        )
        raise UnsupportedError(
            f"The scored table {name!r} has no rows for the {scoring.parser} parser at "
            f"{scoring.depth_label}. It holds: {held}. "
            "Choose with --k, --budget or --parser. If its recall was read to another depth, say "
            "so, as in --columns recall=recall@10."
        )
    return rows.reset_index(drop=True)
