"""Which systems are compared, on which items, and in which family of tests."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..errors import unknown_name
from ..io.progress import with_progress
from .blocks import MARKS, Blocks, with_provenance
from .columns import TOLERANCE
from .samples import Sample, summarise


class Differences(NamedTuple):
    """System minus baseline on one metric, for each item where both have a value."""

    values: np.ndarray
    sources: np.ndarray | None
    bounds: tuple[float, float]

    def sample(self) -> Sample:
        return summarise(self.values, self.sources, self.bounds)


@dataclass(frozen=True, eq=False)
class Pairs:
    """The rows of a comparison: a system's block, a baseline's block and a metric for each."""

    blocks: Blocks
    system: np.ndarray
    baseline: np.ndarray
    metric: np.ndarray
    family: np.ndarray  # equal for the rows that are corrected together

    def differences(self, row: int) -> Differences:
        """The paired differences of one row."""
        blocks, metric = self.blocks, self.metric[row]
        ours, theirs = blocks.spans[self.system[row]], blocks.spans[self.baseline[row]]
        values, others = blocks.values[metric][ours], blocks.values[metric][theirs]
        sources = blocks.sources(ours)
        if not np.array_equal(blocks.item[ours], blocks.item[theirs]):
            aligned = np.full(len(blocks.item_ids), np.nan)
            aligned[blocks.item[theirs]] = others
            others = aligned[blocks.item[ours]]
        gaps = values - others
        if not (shared := ~np.isnan(gaps)).all():
            gaps, sources = gaps[shared], None if sources is None else sources[shared]
        width = blocks.bounds[metric][1] - blocks.bounds[metric][0]
        scale = width if width < np.inf else np.nanmax(np.abs(values), initial=0)
        return Differences(gaps * (np.abs(gaps) > TOLERANCE * scale), sources, (-width, width))

    def __iter__(self) -> Iterator[Differences]:
        return map(self.differences, with_progress(range(len(self.metric)), "Comparing"))

    def frame(self, results: Mapping[str, object]) -> pd.DataFrame:
        """Result columns after the names of each row, and before its settings and marks."""
        keys = {name: values.take(self.baseline) for name, values in self.blocks.keys.items()}
        columns = {"metric": self.metric, **results}
        frame = with_provenance(self.blocks, self.system, columns, {"baseline": keys["system"]})
        return frame.assign(**{f"baseline_{name}": keys[name] for name in MARKS if name in keys})


def pair_up(blocks: Blocks, baseline: object = None) -> Pairs:
    """Each system against the baseline or, without one, every pair of a group.

    Without a baseline no scripted system is paired with a real one.
    """
    names = list(blocks.keys["system"])
    if baseline is not None and baseline not in names:
        raise unknown_name("baseline", baseline, dict.fromkeys(names))
    scripted = np.asarray(blocks.keys.get("scripted", [False] * len(names)), bool)
    pairs = []
    for group in np.unique(blocks.group):
        for first, second in combinations(np.flatnonzero(blocks.group == group).tolist(), 2):
            if baseline is not None and names[first] == baseline:
                first, second = second, first
            if (
                scripted[first] == scripted[second]
                if baseline is None
                else names[second] == baseline
            ):
                pairs.append((scripted[first] | scripted[second], group, first, second))

    metrics = list(blocks.values)
    rows = np.repeat(np.array(sorted(pairs), int).reshape(-1, 4), len(metrics), axis=0)
    apart, groups, system, against = rows.T
    metric = np.tile(np.arange(len(metrics)), len(pairs))
    family = (groups * 2 + apart) * len(metrics) + metric
    return Pairs(blocks, system, against, np.array(metrics)[metric], family)
