"""What does a more lenient parser restore?"""

from typing import Unpack

import pandas as pd

from ..estimators.columns import headline_metrics
from ..options import PARSERS, Options, for_score
from ..scoring import score
from ..study import Study
from .answer_values import estimate_groups, paired_change
from .requirements import require

_ANSWER = ["system", "item_id", "repeat"]


def check(study: Study) -> None:
    require(study, _lenient_parsers, "Reparsing", "raw responses or scores under two parsers")


def reparse(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The strict score, the score under each lenient parser, and the paired changes.

    Gives ``estimate``'s columns and ``variant``: ``strict``, ``unfence`` and their ``change``, then
    ``extract`` and its ``extract change`` from strict. The option ``parser`` has no effect. Systems
    that give only ids have no rows, and a scored table gives the parsers that it holds, on the
    answers that it holds under all of them.
    """
    check(study)
    if study.table is None:
        study = study.select(systems=study.replying_systems)
    depth = {name: value for name, value in for_score(options).items() if name != "parser"}
    scores = {
        one: score(study, parser=one, **depth) for one in ("strict", *_lenient_parsers(study))
    }
    strict = scores.pop("strict")
    if study.table is not None:
        strict = strict.merge(_read_most_often(strict, scores))
        scores = {one: strict[_ANSWER].merge(own, how="left") for one, own in scores.items()}
    metrics, parsers = headline_metrics(strict), {"strict": "strict"}
    variants: dict[str, dict[str, pd.Series]] = {}
    for parser, lenient in scores.items():
        changed = "change" if parser == "unfence" else f"{parser} change"
        old, new, change = paired_change(strict, lenient, metrics)
        variants |= {"strict": old | _readable(strict), parser: new | _readable(lenient)}
        variants[changed], parsers[parser], parsers[changed] = change, parser, parser
    frame = estimate_groups(strict, "variant", variants, options)
    frame["parser"], is_count = frame["variant"].map(parsers), frame["metric"] == "ok"
    counts = (frame["estimate"] * frame["n_items"]).round(6).where(is_count)
    frame["n_readable"] = counts.groupby([frame["system"], frame["parser"]]).transform("max")
    return frame[~is_count & (frame["n_items"] > 0)].reset_index(drop=True)


def _read_most_often(strict: pd.DataFrame, lenient: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each system's answers that the same parsers have read: all of them, or else the first."""
    held = [own[_ANSWER].assign(held=0.5**at) for at, own in enumerate(lenient.values())]
    answers = pd.concat(held).merge(strict[_ANSWER]).groupby(_ANSWER, as_index=False).sum()
    most = answers.groupby("system")["held"].transform("max")
    return answers.loc[answers["held"] == most, _ANSWER]


def _readable(scores: pd.DataFrame) -> dict[str, pd.Series]:
    return {"ok": (scores["status"] == "ok").astype(float).where(scores["status"].notna())}


def _lenient_parsers(study: Study) -> list[str]:
    """Those under which an answer is scored that is also scored strictly."""
    if (table := study.table) is None:
        return list(PARSERS[1:]) if study.replying_systems else []
    strict = table.loc[table["parser"] == "strict", _ANSWER].drop_duplicates()
    held = {*table[table["parser"] != "strict"].merge(strict, on=_ANSWER)["parser"].unique()}
    return [parser for parser in PARSERS if parser in held]
