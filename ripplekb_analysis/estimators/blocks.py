"""From a scores frame to checked per-item arrays, one block for each system and group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError
from ..options import fixed_k
from .codes import combined_codes, item_codes, sorted_codes, source_codes
from .columns import Bounds, Names, checked_by, checked_metrics, metric_values
from .groups import grouped
from .samples import Sample, run_starts, summarise

SETTINGS = ("parser", "budget", "k")
MARKS = ("post_hoc", "scripted")


@dataclass(frozen=True, eq=False)
class Blocks:
    """Per-item values, repeats averaged, with the items in the same order in every block.

    Block ``i`` is entry ``i`` of each of ``keys`` and the slice ``spans[i]`` of every other array.
    """

    keys: dict[str, Any]  # system, the by columns, then the settings and marks that the frame has
    by: list[str]
    group: np.ndarray  # per block: equal where the by columns and settings are
    spans: list[slice]
    item_ids: np.ndarray
    item: np.ndarray  # positions in item_ids
    source: np.ndarray | None  # codes; None where no two items share a source
    values: dict[str, np.ndarray]
    bounds: dict[str, tuple[float, float]]
    counts: dict[str, np.ndarray]  # per block: n_readable, n_missing and n_skipped, if known

    def sources(self, rows: slice | np.ndarray) -> np.ndarray | None:
        """The source codes of these rows."""
        return None if self.source is None else self.source[rows]

    def sample(self, block: int, metric: str) -> Sample:
        """One block's values of a metric."""
        span = self.spans[block]
        return summarise(self.values[metric][span], self.sources(span), self.bounds[metric])

    def absent(self, block: Sequence[int] | np.ndarray, prefix: str = "") -> dict[str, np.ndarray]:
        """The columns that count these blocks' absent lines."""
        names = [name for name in ("n_missing", "n_skipped") if name in self.counts]
        return {prefix + name: self.counts[name][np.asarray(block, int)] for name in names}

    def item_sets(self) -> list[str]:
        """The ``item_set`` of each block."""
        hashes = pd.util.hash_array(self.item_ids, categorize=False)
        return [item_set(hashes[self.item[span]]) for span in self.spans]


def item_set(hashes: np.ndarray) -> str:
    """A short name for a set of items, from pandas' hashes of their ids."""
    return f"{hashes.sum():016x}"[:10]


def split_scores(
    scores: pd.DataFrame, metrics: Names = None, by: Names = None, bounds: Bounds = None
) -> Blocks:
    """Check a frame, average its repeats and part it by system, ``by``, parser and budget."""
    limits = checked_metrics(scores, metrics, bounds)
    by = checked_by(scores, by, limits)
    keys = _key_columns(scores, by)
    system = sorted_codes(keys["system"])
    n_systems = int(system.max(initial=0)) + 1
    group = combined_codes((sorted_codes(keys[name]) for name in list(keys)[1:]), len(scores))
    block = system * (group.max(initial=0) + 1) + group
    item, item_ids = item_codes(scores["item_id"], n_systems)

    order, starts = _sort_rows(scores, block * len(item_ids) + item)
    row = order[starts]
    edges = np.append(run_starts(block[row]), len(row))
    first = row[edges[:-1]]
    source = source_codes(scores, group * len(item_ids) + item, n_systems)

    def per_item(values: np.ndarray) -> np.ndarray:
        return values[row] if len(row) == len(order) else _nan_means(values[order], starts)

    counts = {}
    if "status" in scores:
        codes, names = scores["status"].array.factorize()  # code −1: unknown
        readable = np.array([*(name == "ok" for name in names), np.nan])[codes]
        missing = np.array([*(name == "missing" for name in names), False])[codes]
        counts["n_readable"] = np.add.reduceat(per_item(readable), edges[:-1]).round(6)
        counts["n_missing"] = np.add.reduceat(missing[order], starts[edges[:-1]], dtype=int)
    if {"missing_rule", "partition_size", "partition"} <= {*scores} and {*by} <= {"partition"}:
        skipped = _skipped(scores.iloc[row], block[row])
        counts |= {"n_skipped": skipped} if skipped.any() else {}
    marks = {
        name: np.logical_or.reduceat(_flags(scores[name])[order], starts[edges[:-1]])
        for name in MARKS
        if name in scores and name not in keys
    }
    return Blocks(
        keys={name: _values(keys[name]).take(first) for name in keys} | marks,
        by=by,
        group=group[first],
        spans=[slice(*edge) for edge in pairwise(edges)],
        item_ids=item_ids,
        item=item[row],
        source=None if source is None else source[row],
        values={name: per_item(metric_values(scores, name, limits[name])) for name in limits},
        bounds=limits,
        counts=counts,
    )


def with_provenance(
    blocks: Blocks,
    block: Sequence[int] | np.ndarray,
    results: Mapping[str, object],
    after_system: Mapping[str, object] | None = None,
) -> pd.DataFrame:
    """Result columns between the keys of their blocks and those blocks' settings and marks."""
    keys = {name: values.take(np.asarray(block, int)) for name, values in blocks.keys.items()}
    front = {"system": keys["system"], **(after_system or {})}
    front |= {name: keys[name] for name in blocks.by}
    if clash := [name for name in blocks.by if name in results or name in (after_system or ())]:
        raise InputError(f"cannot group by {clash[0]!r}, a column of the result; rename it")
    return grouped(pd.DataFrame({**front, **results, **keys}, copy=False), blocks.by)


def _key_columns(scores: pd.DataFrame, by: list[str]) -> dict[str, pd.Series]:
    keys = {name: scores[name] for name in ["system", *by, *SETTINGS] if name in scores}
    if "budget" in scores and "cutoff" in scores and "k" not in scores:
        keys["k"] = fixed_k(scores)
    return keys


def _values(column: pd.Series) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _sort_rows(scores: pd.DataFrame, key: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows in order of key and repeat, and where each key starts in that order."""
    repeat = sorted_codes(scores["repeat"]) if "repeat" in scores else np.zeros_like(key)
    full_key = key * (repeat.max(initial=0) + 1) + repeat
    if (full_key[1:] > full_key[:-1]).all():
        return np.arange(len(key)), run_starts(key)
    order = np.argsort(full_key)
    if (twice := np.diff(full_key[order]) == 0).any():
        row = scores.iloc[order[twice.argmax()]]
        raise InputError(
            f"system '{row['system']}' has two rows for item '{row['item_id']}'; "
            "number repeated runs in a 'repeat' column, or name what parts them in by="
        )
    return order, run_starts(key[order])


def _nan_means(values: np.ndarray, starts: np.ndarray) -> np.ndarray:
    defined = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        return np.add.reduceat(np.where(defined, values, 0), starts) / np.add.reduceat(
            defined, starts, dtype=int
        )


def _flags(column: pd.Series) -> np.ndarray:
    if column.dtype == bool:
        return column.to_numpy()
    column = column.astype(object)
    if not column.dropna().isin([True, False]).all():
        raise InputError(f"{column.name} must hold True or False")
    return column.isin([True]).to_numpy()


def _skipped(items: pd.DataFrame, block: np.ndarray) -> np.ndarray:
    """Per block, how many items of its partitions a partial run has no row for."""
    size = items["partition_size"].astype(float).where(items["missing_rule"].isin(["skip"]))
    parts = pd.Series(size.to_numpy()).groupby([block, sorted_codes(items["partition"])])
    return (parts.first() - parts.size()).groupby(level=0).sum().to_numpy(int)
