"""Choosing the one failed item that a report shows."""

from collections.abc import Mapping
from typing import Any

from ..errors import UnsupportedError
from ..scoring import score
from ..study import Study
from ..views.explorer.item_page import show_item
from ..views.explorer.item_search import named_systems, one_repeat
from ..views.render.roster import Roster


def failed_item(study: Study, scoring: Mapping[str, Any]) -> tuple[str, str]:
    """A sentence and the HTML of a small item on which the best system that fails does so.

    Beside it stands the best other system, on an item that this one completes if there is any.
    """
    if not study.runs:
        raise UnsupportedError("Showing an item needs rankings, which a scored table lacks.")
    real = study.select(systems=named_systems(study, None))
    scores = one_repeat(score(real, **scoring), None)
    means = scores.groupby("system")[["complete", "recall"]].mean()
    order = [*means.sort_values(["complete", "recall"], ascending=False).index]
    failed = scores[(scores["complete"] == 0) & (scores["status"] == "ok")]
    if failed.empty:
        raise UnsupportedError("No readable ranking of a real system is incomplete.")
    # The leader's rare slip says less than its nearest rival's usual one.
    failing = next(name for name in (*order[1:], order[0]) if name in {*failed["system"]})
    other = [name for name in order if name != failing][:1]
    completed = scores.loc[scores["system"].isin(other) & (scores["complete"] == 1), "item_id"]
    own = failed[failed["system"] == failing]
    own = own.assign(both_fail=~own["item_id"].isin(completed), missed=1 - own["recall"])
    chosen = own.sort_values(["both_fail", "n_affected", "missed"]).iloc[0]
    size = int(chosen["n_affected"])
    sentence = (
        f"{Roster(scores, study).label(failing)} finds {round(chosen['recall'] * size):,} of this "
        f"item's {size:,} affected units, so the item counts as incomplete."
    )
    page = show_item(study, chosen["item_id"], systems=[*other, failing], compact=True, **scoring)
    return sentence, page.to_html()
