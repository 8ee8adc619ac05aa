"""Made-up populations whose true means are known, for the simulations."""

from typing import NamedTuple

import numpy as np
import pandas as pd


class System(NamedTuple):
    """A system that finds each affected unit with chance ``rate`` if its reply is readable.

    ``repeats`` keeps only that many of the population's.
    """

    rate: float
    unreadable: float = 0.0
    repeats: int | None = None

    @property
    def mean(self):
        return self.rate * (1 - self.unreadable)


class Population(NamedTuple):
    """One system, or a system and its baseline, on items of one metric.

    A ``complete`` item is one trial and a ``recall`` item four to seven. ``tied`` is the chance
    that the two systems draw the same luck on an item. Sources hold ``source_sizes`` items in
    turn, and an item takes its source's luck with chance ``shared``.
    """

    metric: str
    system: System
    baseline: System | None = None
    tied: float = 0.0
    source_sizes: tuple[int, ...] = (1,)
    shared: float = 0.0
    repeats: int = 1

    @property
    def truth(self):
        return self.system.mean - (self.baseline.mean if self.baseline else 0)

    def draw(self, n_items, n_trials, rng):
        """A scores frame that holds ``n_trials`` studies, told apart by ``trial``."""
        source = np.repeat(np.arange(n_items), np.resize(self.source_sizes, n_items))[:n_items]
        shape = (n_trials, n_items, self.repeats)
        units = np.ones((*shape[:2], 1), int)
        if self.metric == "recall":
            units = rng.integers(4, 8, units.shape)

        def luck():
            """A uniform number for the reply, then one for each unit."""
            of_source = rng.random((n_trials, n_items, 1, 8))[:, source]
            follows = rng.random((*shape, 1)) < self.shared
            return np.where(follows, of_source, rng.random((*shape, 8)))

        def rows(name, system, drawn):
            found = (drawn[..., 1:] < system.rate) & (np.arange(7) < units[..., None])
            values = found.sum(axis=-1) / units * (drawn[..., 0] >= system.unreadable)
            trial, item, repeat = np.indices(shape).reshape(3, -1)
            keys = {"trial": trial, "item_id": item, "source_id": source[item], "repeat": repeat}
            frame = pd.DataFrame({"system": name, **keys, self.metric: values.ravel()})
            return frame[repeat < (system.repeats or self.repeats)]

        ours = luck()
        frames = [rows("a", self.system, ours)]
        if self.baseline:
            theirs = np.where(rng.random((*shape, 1)) < self.tied, ours, luck())
            frames.append(rows("b", self.baseline, theirs))
        return pd.concat(frames, ignore_index=True)
