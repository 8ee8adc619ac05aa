"""What the headers of a scored table mean: which column, which metric and how deep."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from ..errors import FROM_MEMORY, InputError
from ..metrics import HEADLINE_METRICS, SCORE_METRICS
from .headers import Head, Wanted, squeezed, stem

ALIASES = {
    "model": "system",
    **dict.fromkeys(("item", "query id", "qid"), "item_id"),
    "split": "partition",
    **dict.fromkeys(("complete closure", "completion"), "complete"),
}
MEASURE, VALUE = ("measure", "metric", "variable"), ("value", "score")
DEPTH = re.compile(r"(?:k=?)?(\d{1,9})|(\d{1,9}(?:[.,]\d+)?)?[x×*]?g|(k)", re.ASCII)
_PERCENT = re.compile(r"\(?\[?\s*(in\s*)?%\s*\]?\)?")
_WORDS = "recall|rec|complete[ _-]?closure|complete|completion"
# A depth without an @, as in recall_10, Recall.10, hits at 5, top10 or score_3G.
_WORDED_DEPTH = re.compile(
    rf"(?<![a-z0-9])(?:(?:(?:{_WORDS}|r|hit[ _]?rate|hits?|success)[ _]?(?:at|top|cut)?|at|top|k)"
    r"[\W_]*([1-9]\d*)(?![\da-z]|[.,/–-]\d)|(\d+(?:\.\d+)?g)(?![a-z]))"
)
_METRIC_AND_DEPTH = re.compile(rf"({_WORDS})(at|top|cut|k)?(\d+[gk]?|k)")

_SUMS_UP = (
    "all|average|avg|a?mean|median|overall|summary|summe|sum|totale?|subtotal|aggregate|std?dev|std"
    "|macro|micro|gesamt|mittelwert|durchschnitt|moyenne|promedio|σ"
    "|min(?:imum|(?!d))|max(?:imum)?|sd|variance"
)
_BESIDE = "grand|sub|weighted|column|of|over|across|the|recall|score|item|query|queries|topic|dev"
# Total, Macro average, Mean (n=150) or All 150 items; but total-3 is an id.
SUMMARY = re.compile(
    rf"(?=.*(?:{_SUMS_UP}))(?:[\W_]|(?:{_SUMS_UP}|{_BESIDE})d?s?|\d+(?= [iqt])|n ?= ?\d+)++"
    r"(?:(?<=\().*\))?",
    re.IGNORECASE,
)
OTHER_MEASURE = re.compile(
    r"(?i)(?<![a-z])(n?dcg|(?<!-)precision|mrr|f1|(p|m?ap|rr)(?=@))(?![a-z])"
)


def depth_in(header: str) -> str:
    """The depth that a name states, as ``10``, ``2g`` or ``k``; "" for none and ? if unclear."""
    text = re.sub(r"(?<=\d)k\b", "000", _PERCENT.sub("", header).lower())
    text = re.sub(r"[ _]at[ _]?k\b(?!\W*\d)", "@k", text)
    if "@" in text:
        typed = "".join(text.partition("@")[2].split())
    elif worded := _WORDED_DEPTH.search(text):
        typed = worded[1] or worded[2]
    else:
        return ""
    k, times, any_k = found.groups() if (found := DEPTH.fullmatch(typed)) else ("0", None, None)
    depth = any_k or (str(int(k)) if k else f"{float((times or '1').replace(',', '.'))!r}g")
    return "?" if depth in ("0", "0.0g") else depth


def metric_in(name: str) -> str | None:
    """The metric that a name stands for, also as other tools spell it: ``R@10``, ``recall_10``."""
    word = stem(re.sub(r"\(rel=\d+\)", "", name))
    if (worded := _METRIC_AND_DEPTH.fullmatch(word)) and depth_in(name):
        word = worded[1]
    if word == "rec" or (word == "r" and "@" in name):
        return "recall"
    known = {squeezed(metric): metric for metric in SCORE_METRICS}
    return (known | dict.fromkeys(("completeclosure", "completion"), "complete")).get(word)


def _is_long(headers: Iterable[str]) -> bool:
    """Whether a table has a row per measure, with the score in one column."""
    present = {*map(squeezed, headers)}
    return bool(present & {*MEASURE} and present & {*VALUE})


class ScoreHeaders(Wanted):
    """A table needs ids and either recall or completion, in columns or in rows."""

    def claims(self, headers: Sequence[str]) -> dict[str, list[int]]:
        """Beside a column that is plainly recall, one such as ``recall_2`` is the user's own."""
        claims = super().claims(headers)
        if "recall" not in claims:
            settled, mapped = {*claims}, self.mapped(headers)
            for place, header in enumerate(headers):
                name = mapped.get(place, header)
                if (metric := metric_in(name)) and metric not in settled:
                    claims.pop(name, None)
                    claims.setdefault(metric, []).append(place)
        return claims

    def reads(self, headers: Sequence[str], place: int) -> bool:
        """A column of values is read too."""
        return super().reads(headers, place) or (
            _is_long(headers) and squeezed(headers[place]) in VALUE
        )

    def lacking(self, headers: Sequence[str]) -> list[str]:
        """What a row lacks to be the header."""
        scored = self.claims(headers).keys() & HEADLINE_METRICS
        return super().lacking(headers) + ([] if scored or _is_long(headers) else ["recall"])

    def complaint(self, lacking: Sequence[str], headers: Sequence[str]) -> str:
        """Say what else the file seems to be."""
        words = " ".join(headers).split()
        if (len(words) >= 4 and words[1] in ("Q0", "0")) or {"docno", "corpus-id"} & {*headers}:
            return (
                "this seems to be a TREC run or qrels; give the qrels, with grades, then the runs"
            )
        others = len(headers) - len(self.claims(headers))
        wide = "; if each column is a system, add --wide recall" * (
            "recall" in lacking and others > 1
        )
        return f"{super().complaint(lacking, headers)}{wide}; or {FROM_MEMORY}"


class WideHeaders(Wanted):
    """Every column that says nothing of the item is a system."""

    def reads(self, headers: Sequence[str], place: int) -> bool:
        """Any column may be a system."""
        return True

    def find(self, rows: Iterable[Head]) -> int:
        """The row that names the ids or, without one, the first that has several columns."""
        heads = list(rows)
        with suppress(InputError):
            return super().find(heads)
        filled = [at for at, (_, cells) in enumerate(heads) if any(cells)]
        if not filled:
            return super().find(heads)
        return min(filled, key=lambda at: (not any(heads[at][1][1:]), heads[at][0] or 0))
