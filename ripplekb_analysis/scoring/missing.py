"""The ``missing`` rule: whether the items that a run lacks score zero or are left out."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..status import Status
from ..study import Key, Run, settings_of


def is_partial(n_absent: Any, n_expected: Any) -> Any:
    """Whether a run lacks more than a tenth of the items of the partitions that it touches."""
    return 10 * n_absent > n_expected


def settled_run(key: Key, run: Run, missing: str) -> Run:
    """A run that has a row for each absent item, with those rows kept or dropped."""
    absent = run.column("strict") == Status.MISSING
    if missing == "auto":
        partial = absent.any() and is_partial(absent.sum(), run.answers["item"].nunique())
        missing = "skip" if partial else run.missing_rule
    if missing == "skip" and absent.any():
        run = run.rows(key, ~absent)
    return replace(run, missing_rule=missing)


def settled_table(table: pd.DataFrame, missing: str) -> pd.DataFrame:
    """The same for a scored table, whose ``missing_rule`` column tells an earlier decision."""
    absent = (table["status"] == "missing").to_numpy(bool, na_value=False)
    if not absent.any() and "missing_rule" not in table:
        return table
    setting = settings_of(table)
    rows = table[["item_id", "partition"]].assign(setting=setting, answered=~absent)
    answered = rows.groupby(["setting", "item_id"])["answered"].transform("any")
    touched = rows.groupby(["setting", "partition"])["answered"].transform("any")
    stated = table.get("missing_rule", pd.Series(np.nan, table.index))

    skip = np.full(len(table), missing == "skip")
    if missing == "auto":
        due = rows.assign(answered=answered)[touched].drop_duplicates(["setting", "item_id"])
        counts = due.groupby("setting")["answered"].agg(["size", "sum"]).reindex(setting)
        skip = is_partial(counts["size"] - counts["sum"], counts["size"]).to_numpy()
        # Rows that the reader filled in state nothing, so a table that was cut is judged anew.
        skip = skip & ~(stated == "zero").groupby(setting).transform("all").to_numpy()
        skip |= (stated == "skip").groupby(setting).transform("any").to_numpy()

    size = rows.groupby("partition")["item_id"].transform("nunique")
    if "partition_size" in table:
        stated_size = pd.to_numeric(table["partition_size"], errors="coerce")
        size = np.fmax(size, stated_size.groupby(rows["partition"]).transform("max").where(skip))
    table = table.assign(
        missing_rule=np.where(skip, "skip", "zero"), partition_size=size.astype(int)
    )
    scores_zero = ~skip & ~answered & (touched | (missing == "zero"))
    return table[~absent | scores_zero].reset_index(drop=True)
