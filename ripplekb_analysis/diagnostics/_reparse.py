"""What does a more lenient parser restore?"""

from typing import Unpack

import pandas as pd

from ..options import PARSERS, Options, for_score
from ..scoring import score
from ..study import Study
from .answer_values import before_and_after, by_system
from .requirements import replying_systems, require

_ANSWER = ["system", "item_id", "repeat"]


def check(study: Study) -> None:
    require(study, _lenient_parsers, "Reparsing", "raw responses or scores under two parsers")


def reparse(study: Study, **options: Unpack[Options]) -> pd.DataFrame:
    """The strict score, the score under each lenient parser, and the paired changes.

    Gives ``estimate``'s columns and ``variant``: ``strict``, ``unfence`` and their ``change``, then
    ``extract`` and its ``extract change`` from strict. The option ``parser`` has no effect. Systems
    that give only ids have no rows, and a scored table gives the parsers that it holds.
    """
    check(study)
    if study.table is None:
        study = study.select(systems=replying_systems(study))
    depth = {name: value for name, value in for_score(options).items() if name != "parser"}
    strict, frames = score(study, **depth), []
    for parser in _lenient_parsers(study):
        before, after = strict, score(study, parser=parser, **depth)
        if study.table is not None:
            before, after = _paired(before, after), _paired(after, before)
        frame = before_and_after(before, after, ("strict", parser), options)
        frames.append(frame.replace({"variant": {"change": _change_name(parser)}}))
    return by_system(frames).drop_duplicates(["system", "variant", "metric"], ignore_index=True)


def _change_name(parser: str) -> str:
    return "change" if parser == "unfence" else f"{parser} change"


def _lenient_parsers(study: Study) -> list[str]:
    """Those under which an answer is scored that is also scored strictly."""
    if (table := study.table) is None:
        return list(PARSERS[1:]) if replying_systems(study) else []
    strict = table.loc[table["parser"] == "strict", _ANSWER].drop_duplicates()
    held = {*table[table["parser"] != "strict"].merge(strict, on=_ANSWER)["parser"].unique()}
    return [parser for parser in PARSERS if parser in held]


def _paired(scores: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    return scores.merge(other[_ANSWER], on=_ANSWER).sort_values(_ANSWER, ignore_index=True)
