"""What if the answer key is wrong?"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Unpack

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..estimators import estimate
from ..io.progress import with_progress
from ..options import Interval, Options, check_between, check_whole_number, for_estimate
from ..scoring.prefix import Prefix, cutoffs
from ..study import Study, ragged_rows
from .answer_values import by_system, labelled, prefix_of
from .requirements import require, require_rankings
from .whole_rankings import candidate_ranks

SHARES = (0.05, 0.1, 0.2)
_ANALYSIS = "Perturbing the key"
Draw = Callable[[], np.ndarray]


def check(study: Study) -> None:
    def has_items(one: Study) -> bool:
        return one.kind == "items" and all(run.reread for run in one.runs.values())

    def can_err(one: Study) -> bool:
        spare = one.key.items["n_candidates"] > one.key.items["n_affected"]
        return spare.any() or (one.key.units["hops"] > 0).any()

    require_rankings(study, _ANALYSIS)
    require(study, has_items, _ANALYSIS, "items with their candidate units")
    require(study, can_err, _ANALYSIS, "edges or candidates to perturb")


def key_errors(
    study: Study,
    dropped: Iterable[float] = SHARES,
    added: Iterable[float] = SHARES,
    *,
    n_keys: int | None = None,
    **options: Unpack[Options],
) -> pd.DataFrame:
    """Scores and orderings under answer keys with random errors of a stated size.

    Every system is scored on the same perturbed keys, and the cutoff follows the perturbed G.
    The errors fall at random; a real key's errors need not.

    Parameters
    ----------
    dropped : list of float
        The probability that an edge is dropped, and with it whatever only that edge reached.
    added : list of float
        Unaffected candidates that join the key, on average, as a share of G.
    n_keys : int, optional
        Keys drawn per share: 200 by default, falling to 40 on large studies.

    Returns
    -------
    DataFrame
        ``estimate``'s columns, with ``error`` (``none``, ``edges dropped``, ``units added``) and
        ``share``. Under an error, ``estimate`` is the mean over ``n_keys`` keys, and the interval
        is the range in which one such key puts the score (``method`` ``keys``). ``rank`` is the
        place among the real systems that cover the same items, and ``order_kept`` the share of
        keys that leave it as it was.
    """
    check(study)
    if n_keys is None:
        n_keys = int(np.clip(30_000 // len(study.items), 40, 200))
    check_whole_number("n_keys", n_keys, 1, 100_000)
    interval, prefix = Interval(**for_estimate(options)), prefix_of(study, options)
    errors = _KeyErrors(study, np.random.default_rng(interval.seed))
    scenarios = errors.scenarios(dropped, added)
    as_given = estimate(prefix.keys().assign(**prefix.selection()), **for_estimate(options))
    ranked = _Rankings(prefix, errors)

    def placed(frame: pd.DataFrame, by_key: np.ndarray) -> pd.DataFrame:
        rank = _places(frame, frame["estimate"].to_numpy()[None])[0]
        kept = np.where(frame["scripted"], np.nan, (_places(frame, by_key) == original).mean(0))
        return frame.assign(rank=rank, order_kept=kept, n_keys=len(by_key))

    original = _places(as_given, means := as_given["estimate"].to_numpy()[None])
    frames = [labelled(placed(as_given, means), error="none", share=0.0)]
    tails = (1 - interval.confidence_level) / 2, (1 + interval.confidence_level) / 2
    for name, share, draw in with_progress(scenarios, _ANALYSIS):
        by_key = np.array([ranked.means(draw()) for _ in range(n_keys)]).round(12)
        # With these quantiles, one more key falls within the range as often as the level says.
        low, high = np.quantile(by_key, tails, axis=0, method="weibull")
        mean = by_key.mean(axis=0).round(12)
        ends = {"conf_low": np.minimum(low, mean), "conf_high": np.maximum(high, mean)}
        frame = as_given.assign(estimate=mean, **ends, method="keys")
        frames.append(labelled(placed(frame, by_key), error=name, share=share))
    return by_system(frames)


class _KeyErrors:
    """Draws keys, each a mask over the rows: every candidate of every item, the affected first."""

    def __init__(self, study: Study, rng: np.random.Generator) -> None:
        self.rng = rng
        self.rows: list[dict[str, int]] = []
        edges, start = [], 0
        for item in study.items:
            affected = {*(first := item.affected_ids())}
            ids = dict.fromkeys([*first, *(unit.unit_id for unit in item.units())])
            row = {unit_id: at for at, unit_id in enumerate(ids, start)}
            inside = (edge for edge in dict.fromkeys(item.edges or ()) if affected.issuperset(edge))
            edges += [(row[source], row[target]) for source, target in inside]
            self.rows.append(row)
            start += len(row)
        self.edges = np.array(edges, int).reshape(-1, 2)
        sizes = np.array([len(row) for row in self.rows])
        n_affected = study.key.items["n_affected"].to_numpy()
        self.starts = np.cumsum(sizes) - sizes
        self.affected = np.arange(start) < np.repeat(self.starts + n_affected, sizes)
        self.odds = np.repeat(n_affected / np.maximum(sizes - n_affected, 1), sizes)
        self.needs_no_edge = self.affected.copy()
        self.needs_no_edge[self.affected] = ~(study.key.units["hops"].to_numpy() > 0)

    def scenarios(
        self, dropped: Iterable[float], added: Iterable[float]
    ) -> list[tuple[str, float, Draw]]:
        found: list[tuple[str, float, Draw]] = []
        for name, shares, draw, possible in (
            ("edges dropped", dropped, self.drop_edges, len(self.edges) > 0),
            ("units added", added, self.add_units, not self.affected.all()),
        ):
            for share in shares if possible else ():
                check_between(f"a share of {name}", share, 0, 1)
                found.append((name, float(share), partial(draw, share)))
        return found

    def drop_edges(self, share: float) -> np.ndarray:
        source, target = self.edges[self.rng.random(len(self.edges)) >= share].T
        reached = self.needs_no_edge.copy()
        while (step := reached[source] & ~reached[target]).any():
            reached[target[step]] = True
        return reached

    def add_units(self, share: float) -> np.ndarray:
        return self.affected | (self.rng.random(len(self.odds)) < share * self.odds)


class _Rankings:
    """Every candidate's rank, with a column per system and repeat, to score against many keys."""

    def __init__(self, prefix: Prefix, errors: _KeyErrors) -> None:
        self.scoring, self.starts = prefix.scoring, errors.starts
        turn = pd.Series(prefix.item).groupby([prefix.system, prefix.item]).cumcount().to_numpy()
        column, codes = pd.factorize(prefix.system * (turn.max() + 1) + turn)
        self.system = codes // (turn.max() + 1)
        self.weight = np.zeros((len(self.starts), len(codes)))
        share = 1 / prefix.n_repeats
        self.weight[prefix.item, column] = share / np.bincount(prefix.system, share)[prefix.system]
        sizes = np.array([len(row) for row in errors.rows])
        cells = ragged_rows(sizes, prefix.item) * len(codes) + np.repeat(column, sizes[prefix.item])
        rank = candidate_ranks(prefix, errors.rows)
        # Ranks and counts mostly fit a byte, which makes each key quicker to score.
        self.absent = max(int(rank.max(initial=0, where=rank < np.inf)), int(sizes.max())) + 1
        self.rank = np.full((sizes.sum(), len(codes)), self.absent, np.min_scalar_type(self.absent))
        self.rank.ravel()[cells] = np.minimum(rank, self.absent)

    def means(self, member: np.ndarray) -> np.ndarray:
        """Each system's recall and completion on one key, in ``estimate``'s order."""
        rows = np.flatnonzero(member)
        edges = np.append(np.searchsorted(rows, self.starts), len(rows))
        sizes, small = np.diff(edges), self.rank.dtype
        reach = cutoffs(sizes, self.scoring).clip(max=self.absent - 1).astype(small).repeat(sizes)
        of_item = csr_array((np.ones(len(rows), small), np.arange(len(rows)), edges))
        n_found = of_item @ (self.rank.take(rows, axis=0) <= reach[:, None])
        recall = (1 / sizes) @ (n_found * self.weight)
        complete = np.einsum("ic,ic->c", n_found == sizes.astype(small)[:, None], self.weight)
        return np.ravel([np.bincount(self.system, one) for one in (recall, complete)], "F")


def _places(frame: pd.DataFrame, by_key: np.ndarray) -> np.ndarray:
    """Per key, each row's place among its rivals, from 1, with ties sharing the better one."""
    values = pd.DataFrame(np.where(frame["scripted"], np.nan, by_key.round(10)).T)
    rivals = values.groupby([frame["metric"], frame["item_set"]])
    return rivals.rank(method="min", ascending=False).to_numpy().T
