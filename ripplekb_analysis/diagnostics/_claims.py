"""The post's claims: what its own figures settle, and what a study shows."""

from collections.abc import Callable, Iterator
from itertools import compress
from math import floor
from typing import Any, Unpack

import pandas as pd

from .. import diagnostics
from ..errors import UnsupportedError
from ..estimators import compare
from ..options import Options, for_estimate
from ..scoring import score
from ..study import Study, check_study
from ._beside_published import beside_published, published_rows
from ._published import ENDS
from ._published_implications import OPUS, published_implications
from ._published_pairs import published_pairs
from .rounded_table import ROUNDING

_BM25, _RERANK, _SONNET = "BM25 on the edit", "BM25 + embedding rerank", "Claude Sonnet 5"
_CELLS = [m + end for m in ("completion", "recall") for end in ("", "'s low end", "'s high end")]


def claims(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """Set each claim of the post beside what its figures settle and what this study shows.

    Each system that is mapped to a published row adds a reproduction check: its six figures, on
    all the study's items and by the post's method, against the published ones as rounded.

    The options are those of ``score`` and ``estimate``, but scores are always at 2G.

    Returns
    -------
    DataFrame
        ``claim``; ``deduced``, from the published figures; and ``computed``, from the study's real
        systems. A reproduction check also has its ``published_row`` and ``n_cells_matched``.
        ``rebuilt`` says that this package built the items, so they cannot be the authors'.
    """
    check_study(study)
    interval = for_estimate(options)
    shown, pairs = _Shown(study, interval), published_pairs()
    pairs = pairs.set_index(["system", "baseline", "metric"])
    gaps = pairs.loc[pairs["verdict"] == "differs", "difference"].unstack()
    reversed_pairs = gaps.index[gaps["complete"] * gaps["recall"] < 0]
    led = sum(_SONNET in pair for pair in gaps["complete"].dropna().index)
    rerank = pairs.loc[_RERANK, _BM25, "complete"]
    unfenced, _, only_edit = published_implications()["low"]

    rows: list[tuple[str, str, Callable[[], str]]] = [
        (
            "Recall and completion order systems differently.",
            f"Settled: {len(reversed_pairs)} pairs reverse, whatever the pairing.",
            shown.reversals,
        ),
        (
            "Opus 5 beats BM25 on recall, yet completes fewer items.",
            "Settled." if (OPUS, _BM25) in reversed_pairs else "Open.",
            lambda: shown.pair(OPUS, _BM25),
        ),
        (
            "Reranking BM25 may raise recall and lower completion.",
            f"Open: for completion, p is {rerank['p_low']:.3f} to {rerank['p_high']:.2f}.",
            lambda: shown.pair(_RERANK, _BM25),
        ),
        ("Sonnet 5 completes the most.", f"Settled against {led} rivals.", shown.leader),
        ("Random order finds half, yet rarely completes.", "Published.", shown.chance),
        (
            "The edited sentence is not always found.",
            f"Opus missed only that on at least {floor(100 * only_edit)}% of items.",
            shown.edit_found,
        ),
        (
            "Code fences are a separate loss.",
            f"Qwen3 completes {unfenced:.0%} of its unfenced replies.",
            shown.fences,
        ),
        ("Recovered units are copied exactly.", "Open: only Opus's rate is given.", shown.copying),
        ("No shortcut completes over 20%.", "Open: it lists no name-following.", shown.bm25),
    ]
    told = [{"claim": claim, "deduced": text, "computed": _try(say)} for claim, text, say in rows]
    columns = ["claim", "deduced", "computed", "published_row", "n_cells_matched"]
    frame = pd.DataFrame([*told, *_reproduction(study, interval)], columns=columns)
    return frame.assign(rebuilt=any("rules" in item.built for item in study.items))


def _try(say: Callable[[], str]) -> str:
    try:
        return say()
    except UnsupportedError:
        return "This study cannot tell."


def _percent(share: float) -> str:
    """Whole percentages, except where they would pass for none or all."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def _extreme(means: pd.Series, which: str) -> str:
    value = means.agg(which)
    names = means.index[(means - value).abs() < 1e-9]
    return f"{_percent(value)} ({names[0] if len(names) == 1 else f'{len(names)} systems'})"


class _Shown:
    """What a study's real systems show of each claim, in a few words."""

    def __init__(self, study: Study, interval: dict[str, Any]) -> None:
        self._study, self._interval = study, interval
        self._system = {row: name for name, row in published_rows(study).items()}

    def _real(self, at_least: int = 1) -> Study:
        """Partial runs are left out, since their means are on other items."""
        study, partial = self._study, self._study.coverage["partial"]
        names = [name for name in study.real_systems if not partial[name]]
        if len(names) < at_least:
            raise UnsupportedError("Too few real systems.")
        return study.select(systems=names)

    def _means(self, column: str, parser: str = "strict", readable: bool = False) -> pd.Series:
        """Each system's mean over items, by label."""
        scores = score(self._real(), budget=2, parser=parser)
        scores = scores[scores["status"] == "ok"] if readable else scores
        if column not in scores or scores[column].isna().all():
            raise UnsupportedError(f"No {column}.")
        means = scores.groupby(["system", "item_id"])[column].mean().groupby("system").mean()
        return means.dropna().rename(lambda name: self._study.system_info[name].label)

    def reversals(self) -> str:
        n_firm = diagnostics.reversals(self._real(2), budget=2, **self._interval)["firm"].sum()
        return f"Firm reversals: {n_firm or 'none'}."

    def pair(self, row: str, baseline_row: str) -> str:
        if not {row, baseline_row} <= self._system.keys():
            were_run = {row, baseline_row} <= {*published_rows(self._study.whole).values()}
            return "Not selected." if were_run else "Not run."
        system, baseline = self._system[row], self._system[baseline_row]
        scores = score(self._study.select(systems=[system, baseline]), budget=2)
        gaps = compare(scores, baseline=baseline, **self._interval).set_index("metric")
        gap = gaps["estimate"].dropna()
        if len(gap) < 2:
            raise UnsupportedError("Both metrics are needed.")
        firm = ("neither", "one", "both")[gaps["finding"].sum()]
        told = f"Recall {gap['recall']:+.2f}, completion {100 * gap['complete']:+.0f} pp"
        return f"{told.replace('-', '−')}; {firm} firm."

    def leader(self) -> str:
        return f"Highest: {_extreme(self._means('complete'), 'max')}."

    def chance(self) -> str:
        level = diagnostics.chance(self._study, budget=2).set_index("metric")["estimate"]
        return f"Chance: recall {level['recall']:.2f}, completion {_percent(level['complete'])}."

    def edit_found(self) -> str:
        means = self._means("edited_found", readable=True)
        if len(means) > 1:
            means = means.drop("Random ordering", errors="ignore")
        return f"Lowest, when readable: {_extreme(means, 'min')}."

    def fences(self) -> str:
        gains = (self._means("complete", "unfence") - self._means("complete")).clip(lower=0)
        if gains.any():
            return f"Most lost: {_extreme(gains, 'max').replace('%', ' pp', 1)}."
        gains = self._means("recall", "unfence") - self._means("recall")
        if gains.max() > 0:
            return f"No completion lost, but recall: up to {gains.max():.2g} ({gains.idxmax()})."
        return "None lost to fences."

    def bm25(self) -> str:
        if _BM25 not in self._system:
            return "See the audit."
        scores = score(self._study.select(systems=self._system[_BM25]), budget=2)
        return f"BM25: {_percent(scores['complete'].mean())}; see the audit."

    def copying(self) -> str:
        return f"Lowest: {_extreme(self._means('copy_exact'), 'min')}."


def _reproduction(study: Study, interval: dict[str, Any]) -> Iterator[dict]:
    """The six figures of each mapped system, against those of its published row."""
    if not (mapped := published_rows(study)):
        return
    try:
        pooled = study.whole.select(systems=list(mapped))
        as_in_post: dict[str, Any] = interval | {"method": "percentile"}
        both = beside_published(pooled, **as_in_post)
    except UnsupportedError:
        return
    for system, row in mapped.items():
        ours, theirs = (
            both[(both["system"] == name) & (both["origin"] == origin)]
            .set_index("metric")
            .reindex(["complete", "recall"])
            for name, origin in ((system, "computed"), (row, "published"))
        )
        matches = ((ours[ENDS] - theirs[ENDS]).abs() <= ROUNDING).to_numpy().ravel()
        matched, others = int(matches.sum()), ", ".join(compress(_CELLS, ~matches))
        result = f"{matched} of 6 match" + (f"; not {others}" if 3 < matched < 6 else "")
        label, n_items = study.system_info[system].label, ours["n_items"].max()
        yield {
            "claim": f"{row}: {_as_printed(theirs)}.",
            "deduced": "Published.",
            "computed": f"{label}, {n_items:,.0f} items: {_as_printed(ours)}. {result}.",
            "published_row": row,
            "n_cells_matched": matched,
        }


def _as_printed(cells: pd.DataFrame) -> str:
    complete, recall = cells[ENDS].to_numpy()
    text = "{:.0f}% ({:.0f}–{:.0f}), {:.2f} ({:.2f}–{:.2f})".format(*100 * complete, *recall)
    return text.replace("nan", "n/a")
