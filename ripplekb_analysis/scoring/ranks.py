"""From items and answers to the rank and copy result of every affected unit."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf, nan
from pathlib import Path
from struct import Struct

import numpy as np
import pandas as pd

from ..errors import InputError, Source, position
from ..items import Answer, Item, partition_names, plain_id
from ..status import Status
from ..study import Key, Run, ragged_rows
from .numbers import numbers_kept, numeric_spans
from .parsers import parse_answer

Numbered = Iterable[tuple[int, Answer]]

TOKEN_COLUMNS = ["input_tokens", "output_tokens"]
_STATUSES = ["strict", "unfence", "extract"]
_COLUMNS = pd.Index(["item", "repeat", "line", "has_text", *_STATUSES, "n_listed", *TOKEN_COLUMNS])
_as_row = Struct(f"{len(_COLUMNS)}q").pack
_LARGEST_COUNT = 2**31 - 1
_DISAGREE = (
    '"response" and "ranking" disagree; remove "response" to score the ids, '
    'or "ranking" to score the reply'
)


def answer_key(items: Sequence[Item]) -> Key:
    """The affected units of each item, and what is known of them."""
    partitions = partition_names([item.partition for item in items])
    item_rows, unit_rows = [], []
    for item, partition in zip(items, partitions, strict=True):
        texts = {unit.unit_id: unit.text for part in item.documents for unit in part.units}
        hops: dict[str, float] = {**item.hops()}
        hops |= {unit_id: nan for unit_id in item.affected or () if unit_id not in hops}
        item_rows.append((item.item_id, item.source, partition, len(hops), len(texts) or nan))
        for unit_id, distance in hops.items():
            text = texts.get(unit_id)
            edited = float(distance == 0) if item.edit else nan
            n_numbers = nan if text is None else len(numeric_spans(text))
            unit_rows.append((unit_id, edited, distance, n_numbers, text))
    return Key(
        pd.DataFrame(
            item_rows, columns=["item_id", "source_id", "partition", "n_affected", "n_candidates"]
        ),
        pd.DataFrame(unit_rows, columns=["unit_id", "edited", "hops", "n_numbers", "text"]),
    )


def parse_run(key: Key, numbered_answers: Numbered, path: Path | Source | None = None) -> Run:
    """Parse each answer once, keeping only what scores need.

    The run has a ``missing`` answer for each item that it lacks in a partition that it touches.
    Errors cite the answers' numbers and ``path``; without one, the run holds on to its answers.
    """
    held = list(numbered_answers) if path is None else []
    wanted, rows = key.affected_by_item, bytearray()
    places: list[int] = []  # of each affected unit in turn; -1 if absent
    altered: dict[int, int] = {}  # how many numbers are kept in each copy that is not exact
    outside: list[tuple[int, str]] = []
    limited = False
    for line, answer in held or numbered_answers:
        if (known := wanted.get(answer.item_id)) is None:
            outside.append((line, answer.item_id))
            continue
        if not 0 <= answer.repeat <= _LARGEST_COUNT:
            raise InputError(f"repeat is {answer.repeat}; number repeats from 0 or 1", path, line)
        parsed, ids, entries = parse_answer(answer)
        if answer.ranking is not None and answer.ranking != ids and not answer.failure:
            raise InputError(_DISAGREE, path, line)
        item, affected = known
        n_in, n_out = answer.input_tokens, answer.output_tokens
        rows += _as_row(
            item,
            answer.repeat,
            line,
            answer.response is not None,
            parsed.strict,
            parsed.unfence,
            parsed.extract,
            len(ids),
            -1 if n_in is None or abs(n_in) > _LARGEST_COUNT else n_in,
            -1 if n_out is None or abs(n_out) > _LARGEST_COUNT else n_out,
        )
        limited = limited or answer.asked is not None
        for unit_id, text in affected:
            try:
                place = ids.index(unit_id)
            except ValueError:
                place = -1
            else:
                if entries and (copy := entries[place].text) != text:
                    altered[len(places)] = numbers_kept(text, copy)
            places.append(place)

    answers = np.frombuffer(rows, np.int64).reshape(-1, len(_COLUMNS))
    if outside:
        refuse_respelled(outside, key.items["item_id"].drop(answers[:, 0]), path)
    ranks = np.frombuffer(Struct(f"{len(places)}q").pack(*places), np.int64) + 1
    has_text = np.repeat(answers[:, 3], key.sizes[answers[:, 0]])
    kept = np.where((ranks > 0) & has_text, -1, 0)
    kept[[*altered]] = [*altered.values()]
    run = _assembled(key, answers, ranks, kept, path)
    rule, reread = "skip" if limited else "zero", held.copy if held else None
    return replace(run, lines_outside_key=len(outside), reread=reread, missing_rule=rule)


def refuse_respelled(
    outside: list[tuple[int, str]], unanswered: Iterable[str], path: Path | Source | None
) -> None:
    """Refuse ``Q1`` or ``7`` where ``q1`` or ``007`` would count as absent."""
    spelled = {plain_id(item_id): item_id for item_id in unanswered}
    for line, item_id in outside:
        if meant := spelled.get(plain_id(item_id)):
            cause = f"item {item_id!a} is spelled {meant!a} in the key; write it the same way"
            raise InputError(cause, path, line)


def ranked_run(
    key: Key, item: np.ndarray, n_listed: np.ndarray, ranks: np.ndarray, path: Path | Source | None
) -> Run:
    """A run of id lists, one for each ``item`` (a position in the key).

    ``ranks`` (0 if absent) has an entry for each affected unit of these items in turn.
    """
    answers = _without_reply(item, 0, Status.OK)
    answers[:, _COLUMNS.get_loc("n_listed")] = n_listed
    return _assembled(key, answers, ranks, np.zeros(len(ranks), np.int32), path)


def _without_reply(item: np.ndarray, repeat: int, status: Status) -> np.ndarray:
    answers = np.tile([0, repeat, 0, False, *[status] * len(_STATUSES), 0, -1, -1], (len(item), 1))
    answers[:, 0] = item
    return answers


def _assembled(
    key: Key, answers: np.ndarray, ranks: np.ndarray, kept: np.ndarray, path: Path | Source | None
) -> Run:
    """Check the parsed answers, add the missing items and put all in the key's order."""
    if not len(answers):
        raise InputError(
            "the run shares no item with the key; check that it was made on this benchmark "
            f"(the key's first item is {key.items['item_id'].iloc[0]!r})",
            path,
            1 if isinstance(path, Path) else None,
        )
    partition = key.partition_codes
    absent = np.bincount(partition[answers[:, 0]], minlength=len(partition))[partition] > 0
    absent[answers[:, 0]] = False
    missing = _without_reply(np.flatnonzero(absent), answers[:, 1].min(), Status.MISSING)
    answers = np.concatenate([answers, missing])
    sizes = key.sizes[answers[:, 0]]
    if (np.diff(answers[:, 0]) <= 0).any() or len(missing):
        order = np.lexsort((answers[:, 1], answers[:, 0]))
        padding, unit_order = np.zeros(sizes.sum() - len(ranks), int), ragged_rows(sizes, order)
        ranks, kept = (np.append(values, padding)[unit_order] for values in (ranks, kept))
        answers = answers[order]

    for twin in np.flatnonzero((np.diff(answers[:, 0]) == 0) & (np.diff(answers[:, 1]) == 0)):
        item, _, first_line = answers[twin, :3]
        raise InputError(
            f"item {key.items['item_id'].iloc[item]!r} was already answered on "
            f"{position(path, first_line)}; "
            'remove one, or give them different "repeat" numbers',
            path,
            answers[twin + 1, 2],
        )
    # Where no reply came, the copy metrics are those of the rest of the run.
    answers[answers[:, 4] != Status.OK, 3] = answers[:, 3].any()
    return Run(
        pd.DataFrame(answers, columns=_COLUMNS, copy=False),
        np.where(ranks, ranks, inf).astype(np.float32),
        kept.astype(np.int32),
        path if isinstance(path, Path) else None,
    )
