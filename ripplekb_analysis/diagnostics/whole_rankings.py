"""The ranks of unaffected candidates too, for which the runs must be read again."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd

from ..errors import InputError
from ..io.progress import with_progress
from ..io.runs import rankings
from ..scoring.prefix import Prefix
from ..study import Study

_Lists = tuple[np.ndarray, ...]
# Kept per run and parser while the study lives, so that the explorer reads a file only once.
_READ: WeakKeyDictionary[object, dict[str, _Lists]] = WeakKeyDictionary()


def candidate_ranks(prefix: Prefix, candidates: Sequence[Collection[str]]) -> np.ndarray:
    """For each answer in turn, the rank of each of its item's candidates; infinite if absent."""
    study, items = prefix.study, prefix.study.key.items
    sizes, item_ids = np.array([len(ids) for ids in candidates]), items["item_id"].to_numpy(object)
    rows = pd.Index(_codes(map(hash, chain.from_iterable(candidates)), items.index.repeat(sizes)))
    # What takes a row of all items' candidates to its place in the result, per answer.
    shift = np.cumsum(sizes[prefix.item]) - np.cumsum(sizes)[prefix.item]
    rank = np.full(sizes[prefix.item].sum(), np.inf, np.float32)
    for at, (system, run) in enumerate(with_progress(study.runs.items(), "Reading runs again")):
        keys = zip(item_ids[run.answers["item"]], run.answers["repeat"].tolist(), strict=True)
        selected = pd.Index(np.fromiter(map(hash, keys), np.int64))
        listing, n, hashes = _lists(study, system, prefix.scoring.parser)
        own = np.repeat(selected.get_indexer(listing), n)
        answer = np.flatnonzero(prefix.system == at)[own[own >= 0]]
        row = rows.get_indexer(hashes[own >= 0] + prefix.item[answer])
        place = (np.arange(1, len(own) + 1) - np.repeat(np.cumsum(n) - n, n))[own >= 0]
        place = place.astype(np.float32)
        np.minimum.at(rank, (row + shift[answer])[row >= 0], place[row >= 0])  # the first mention

    unit_ids, item = study.key.units["unit_id"].tolist(), items.index.repeat(items["n_affected"])
    affected = rows.get_indexer(_codes(map(hash, unit_ids), item))[prefix.key_rows]
    if (changed := rank[affected + prefix.spread(shift)] != prefix.rank).any():
        run = [*study.runs.values()][prefix.spread(prefix.system)[changed.argmax()]]
        raise InputError("the run has changed since it was loaded; load the study again", run.path)
    return rank


def _lists(study: Study, system: str, parser: str) -> _Lists:
    """The hash of each readable answer's item and repeat, its length, and the hashes of its ids."""
    read = _READ.setdefault(study.runs[system].reread, {})
    if parser not in read:
        answers, lengths, hashes = [], [], list[int]()
        for item_id, repeat, ids in rankings(study.whole, system, parser):
            answers.append(hash((item_id, repeat)))
            lengths.append(len(ids))
            hashes += map(hash, ids)
        read[parser] = tuple(np.array(one, np.int64) for one in (answers, lengths, hashes))
    return read[parser]


def _codes(hashes: Iterable[int], item: np.ndarray) -> np.ndarray:
    """A 64-bit code for each unit id within its item; a dict per item takes twice as long."""
    return np.fromiter(hashes, np.int64, len(item)) + np.asarray(item)
