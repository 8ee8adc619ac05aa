"""What does a completed item cost in tokens, and did the server cut a prompt short?"""

from typing import Unpack

import numpy as np
import pandas as pd

from ..estimators import estimate
from ..options import Options, for_estimate, for_score
from ..scoring import score
from ..scoring.ranks import TOKEN_COLUMNS
from ..study import Study
from .answer_values import by_system
from .requirements import require

_MOST_BYTES_PER_TOKEN = 10  # prose takes about 4
_CONTEXT_LENGTHS = [2**power for power in range(9, 21)]


def _has_usage(study: Study) -> bool:
    if study.table is not None:
        counts = study.table.filter(TOKEN_COLUMNS).select_dtypes("number")
        return bool(counts.notna().any(axis=None))
    return any((run.answers[TOKEN_COLUMNS] >= 0).any(axis=None) for run in study.runs.values())


def check(study: Study) -> None:
    require(study, _has_usage, "Token cost", "a run with token counts")


def token_cost(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Input and output tokens per answer and per completed item, for systems that have usage.

    Gives ``estimate``'s columns, and ``per_complete``: the mean count over the completion of the
    same answers, infinite if none is complete. ``n_truncated`` counts the items whose prompt the
    server seems to have cut short, and ``truncated`` names them. docs/why.md has the rules.
    """
    check(study)
    scores = score(study, **for_score(options))
    frames = []
    for metric in scores.filter(TOKEN_COLUMNS).select_dtypes("number"):
        if len(used := scores[scores[metric].notna()]):
            items = used.groupby(["system", "item_id"])[[metric, "complete"]].mean()
            totals = items.groupby("system").sum()
            frame = estimate(used, metrics=metric, **for_estimate(options))
            cost = frame["system"].map(totals[metric] / totals["complete"])
            frames.append(frame.assign(per_complete=cost))
    frame = by_system(frames)
    sizes = {
        item.item_id: sum(len((unit.text or "").encode()) for unit in item.units())
        for item in study.items
    }
    counts = pd.to_numeric(scores.get("input_tokens", np.nan), errors="coerce")
    prompts = scores.assign(size=scores["item_id"].map(sizes), input_tokens=counts)
    known = prompts[(prompts["size"] > 0) & (prompts["input_tokens"] > 0)]
    cut = {system: _truncated(own) for system, own in known.groupby("system")}
    return frame.assign(
        n_truncated=[len(cut[system]) if system in cut else np.nan for system in frame["system"]],
        truncated=[", ".join(cut.get(system, ())) for system in frame["system"]],
    )


def _truncated(prompts: pd.DataFrame) -> list[str]:
    # A cached prompt can be counted in part, so an item goes by its highest count.
    items = prompts.groupby("item_id")[["size", "input_tokens"]].max().sort_values("size")
    size, count = items["size"], items["input_tokens"]
    cut = (count * _MOST_BYTES_PER_TOKEN < size) | (count < 0.75 * count.expanding(5).median())
    at_most = count == count.max()
    is_plateau = at_most.sum() >= 3 and size[at_most].max() > 1.05 * size[at_most].min()
    if is_plateau or count.max() in _CONTEXT_LENGTHS:
        cut |= at_most
    return sorted(items.index[cut])
