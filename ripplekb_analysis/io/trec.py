"""Judgements as a key, and documents with scores or ranks as a run."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..errors import InputError, Source, UnscorableRun, position
from ..items import NO_PARTITION, Answer, partition_names
from ..scoring.ranks import ranked_run, refuse_respelled
from ..study import Key, Run
from .entries import OF_THE_QUERY, QRELS, RUN, Entries, Listing, read_entries

_TEXT = pa.string()
# The document id settles a full tie, as in trec_eval, so that the order of lines never matters.
_ORDER = [
    ("place", "ascending"),
    ("score", "descending"),
    ("rank", "ascending"),
    ("document", "descending"),
]
_ROWS_PER_LOOKUP = 2**15  # hash tables of this size stay in the processor's cache


class Qrels(NamedTuple):
    """A key, the queries left out of it for having nothing relevant, and every judged id."""

    key: Key
    left_out: Sequence[str] = ()
    judged: pa.Array = None


def read_qrels(source: Listing, min_relevance: float | None = None) -> Qrels:
    """Read grades; those above 0, or else from ``min_relevance`` up, are affected."""
    qrels, origin, empty = read_entries(source, QRELS, "the key")
    if "rank" in qrels.column_names:
        raise InputError("these are ranks, not judgements; give the key before its runs", origin)
    qrels = qrels.sort_by("query")
    grades = qrels.drop_columns(["query", "document", "line"])[0].to_numpy()
    relevant = grades > 0 if min_relevance is None else grades >= min_relevance
    if not relevant.any():
        wanted = "above 0" if min_relevance is None else f"of {min_relevance:g} or more"
        cause = f"the key is empty: no document has a relevance {wanted}"
        raise InputError(cause, origin, 1 if isinstance(origin, Path) else None)
    queries, starts = _stretches(qrels["query"])
    _find(qrels, starts, pa.array([], _TEXT), np.zeros(len(queries), int), origin)
    sizes = np.add.reduceat(relevant, starts[:-1], dtype=np.int64)
    ids = queries.filter(sizes > 0).to_pandas()
    items = {"item_id": ids, "source_id": ids, "partition": NO_PARTITION}
    for name in {*OF_THE_QUERY} & {*qrels.column_names}:
        given = _one_per_query(qrels, name, starts, origin).filter(sizes > 0).to_pandas()
        items[name] = given.where(given != "", items[name])
    if "partition" in qrels.column_names:
        items["partition"] = partition_names(items["partition"])
    unknown = dict.fromkeys(["edited", "hops", "n_numbers", "text"], np.nan)
    key = Key(
        pd.DataFrame(items | {"n_affected": sizes[sizes > 0], "n_candidates": np.nan}),
        pd.DataFrame({"unit_id": qrels["document"].filter(relevant).to_pandas(), **unknown}),
    )
    left_out = [*queries.filter(sizes == 0).to_pylist(), *empty]
    return Qrels(key, left_out, qrels["document"].combine_chunks())


def _one_per_query(
    qrels: pa.Table, name: str, starts: np.ndarray, origin: Path | Source
) -> pa.ChunkedArray:
    first = qrels[name].take(np.repeat(starts[:-1], np.diff(starts)))
    for row in qrels.filter(pc.not_equal(qrels[name], first))[:1].to_pylist():
        cause = f"query {row['query']!r} has a second {name} here, {row[name]!r}; give it one"
        raise InputError(cause, origin, row["line"])
    return qrels[name].take(starts[:-1])


def read_trec_run(source: Listing, qrels: Qrels, name: str = "the run") -> Run:
    """The rank of each relevant document, in the order of score and then of the rank column."""
    entries = read_entries(source, RUN, name)
    run, queries, starts = _ordered(entries.table)
    key, origin = qrels.key, entries.origin
    ids = pd.Index([*queries.to_pylist(), *entries.empty_queries], dtype=object)
    n_listed = np.pad(np.diff(starts), (0, len(entries.empty_queries)))
    item = pd.Index(key.items["item_id"]).get_indexer(ids)
    in_key = item >= 0
    sizes = np.where(in_key, key.items["n_affected"].to_numpy()[item], 0)
    relevant = pa.array(key.units["unit_id"].to_numpy()[key.unit_rows(item[in_key])], _TEXT)

    ranks = np.zeros(len(relevant), int)
    if len(run):
        row = _find(run, starts, relevant, sizes[: len(queries)], origin)
        first = np.repeat(starts[:-1], sizes[: len(queries)])
        ranks[: len(row)] = np.where(row < 0, 0, row + 1 - first)
    # What came from memory is kept as it was read, since its owner may change it.
    reread = partial(_answers, source.absolute() if isinstance(source, Path) else entries)
    foreign = ~in_key & ~ids.isin(qrels.left_out)
    if outside := int(n_listed[foreign].sum()):
        unanswered = key.items["item_id"].drop(item[in_key])
        refuse_respelled([(0, query) for query in ids[foreign]], unanswered, origin)
    return replace(
        ranked_run(key, item[in_key], n_listed[in_key], ranks, origin),
        path=source if isinstance(source, Path) else None,
        lines_outside_key=outside,
        reread=reread,
        notes=_against_ranks(run, starts, origin),
    )


def _answers(source: Path | Entries) -> Iterator[tuple[int, Answer]]:
    entries = read_entries(source, RUN, "") if isinstance(source, Path) else source
    run, queries, starts = _ordered(entries.table)
    for query, (start, end) in zip(queries.to_pylist(), pairwise(starts), strict=True):
        yield 0, Answer(query, ranking=run["document"][start:end].to_pylist())
    yield from ((0, Answer(query, ranking=[])) for query in entries.empty_queries)


def _ordered(run: pa.Table) -> tuple[pa.Table, pa.Array, np.ndarray]:
    """A run with a score and a rank, each query's best first; its queries and their starts."""
    if "value" in run.column_names:
        run = run.rename_columns({"value": "rank" if _counts_up(run, "value") else "score"})
    for name in {"score", "rank"} - {*run.column_names}:
        run = run.append_column(name, pa.array(np.zeros(len(run))))
    queries, starts = _stretches(run["query"])
    if not _in_order(run, queries, starts):
        distinct = queries.dictionary_encode()
        place = np.repeat(distinct.indices.to_numpy(), np.diff(starts))
        run = run.combine_chunks().append_column("place", pa.array(place)).sort_by(_ORDER)
        queries, starts = distinct.dictionary, np.pad(np.bincount(place).cumsum(), (1, 0))
    return run, queries, starts


def _counts_up(run: pa.Table, column: str) -> bool:
    """Whether every query's values are consecutive whole numbers from 0 or 1, as ranks are."""
    value = run[column].to_numpy()
    if (value != np.floor(value)).any():
        return False
    query = run["query"].combine_chunks().dictionary_encode().indices.to_numpy()
    value, sizes = value[np.lexsort((value, query))], np.bincount(query)
    starts = np.cumsum(sizes) - sizes
    expected = np.arange(len(value)) + np.repeat(value[starts] - starts, sizes)
    return bool(np.isin(value[starts], (0, 1)).all() and (value == expected).all())


def _against_ranks(run: pa.Table, starts: np.ndarray, origin: Path | Source) -> tuple[str, ...]:
    """Note where the scores overrule the rank column, and refuse if they always reverse it."""
    score, rank = run["score"].to_numpy(), run["rank"].to_numpy()
    if (rank[:100] != np.floor(rank[:100])).any() and _counts_up(run, "score"):
        raise InputError("the ranks are fractions and the scores count up; swap the two", origin)
    same_query = np.ones(len(run) + 1, bool)
    same_query[starts] = False
    falls = np.flatnonzero((rank[1:] < rank[:-1]) & same_query[1:-1])
    if not len(falls):
        return ()
    # Rows of equal score are in the order of rank, so each tie's ends are its extremes.
    ties = np.flatnonzero(~same_query | np.pad(score[1:] != score[:-1], 1))
    lowest, highest = rank[ties[:-1]], rank[ties[1:] - 1]
    if (lowest[:-1] >= highest[1:])[same_query[ties[1:-1]]].all():
        raise UnscorableRun(
            "the scores rise as the ranks do, as distances would, but the highest score is read "
            "first; to order by rank, negate the scores or set them all to 0",
            origin,
        )
    n_queries = len(np.unique(np.searchsorted(starts, falls, "right")))
    return (f"scores and ranks disagree in {n_queries:,} of the queries; the scores decide.",)


def _stretches(query: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The query of each stretch of equal rows, and where the stretches start and end."""
    encoded = pc.run_end_encode(query.combine_chunks())
    return encoded.values, np.concatenate([[0], encoded.run_ends]).astype(int)


def _in_order(run: pa.Table, queries: pa.Array, starts: np.ndarray) -> bool:
    score, rank = run["score"].to_numpy(), run["rank"].to_numpy()
    follows = (score[1:] < score[:-1]) | ((score[1:] == score[:-1]) & (rank[1:] > rank[:-1]))
    follows[starts[1:-1] - 1] = True
    return bool(follows.all()) and len(queries.unique()) == len(queries)


def _find(
    table: pa.Table,
    starts: np.ndarray,
    wanted: pa.Array,
    n_wanted: np.ndarray,
    origin: Path | Source,
) -> np.ndarray:
    """The row of each query's wanted documents, or -1. A repeated document is an error."""
    wanted_starts = np.concatenate([[0], np.cumsum(n_wanted)])
    cuts = np.unique(starts[:-1] // _ROWS_PER_LOOKUP, return_index=True)[1]

    def look_up(queries: tuple[int, int]) -> np.ndarray:
        first, last = queries
        rows = table[starts[first] : starts[last]]
        sought = wanted[wanted_starts[first] : wanted_starts[last]]
        codes = pa.concat_arrays([*rows["document"].chunks, sought]).dictionary_encode().indices
        counts = np.concatenate([np.diff(starts[first : last + 1]), n_wanted[first:last]])
        query = np.repeat(np.tile(np.arange(first, last), 2), counts)
        listed, needed = np.split(query * len(codes) + codes.to_numpy(), [len(rows)])
        order = np.argsort(listed, kind="stable")
        ordered = listed[order]
        for twin in ordered[1:][ordered[1:] == ordered[:-1]]:
            one, other, *_ = rows.filter(pa.array(listed == twin)).sort_by("line").to_pylist()
            what = f"document {one['document']!r} of query {one['query']!r}"
            cause = f"{what} is also on {position(origin, one['line'])}; remove one"
            raise InputError(cause, origin, other["line"])
        found = order[np.searchsorted(ordered, needed).clip(max=len(rows) - 1)]
        return np.where(listed[found] == needed, found + starts[first], -1)

    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return np.concatenate([*pool.map(look_up, pairwise([*cuts, len(n_wanted)]))])
