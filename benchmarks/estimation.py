"""``estimate`` and ``compare`` against scipy.stats: ``python -m benchmarks.estimation``.

We start from a whole scores frame with string ids. scipy is handed ready arrays, and is called in
whichever of several ways proves fastest on this machine.
"""

import time
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import stats

import ripplekb_analysis as rk
from ripplekb_analysis.items import PARTITIONS
from ripplekb_analysis.metrics import HEADLINE_METRICS, SCORE_COLUMNS

from .timing import side_by_side

N_RESAMPLES = 10_000
ESTIMATE_GOALS = {(150, 16): 3, (2_000, 8): 15, (20_000, 2): 200}
PERCENTILE_GOALS = {(2_000, 8): 15}
COMPARE_GOAL = 10


def made_up_scores(n_items, n_systems):
    """A frame like ``score``'s, and its metrics as an array of system × metric × item."""
    rng = np.random.default_rng(0)
    affected = rng.integers(4, 8, n_items)
    found = rng.binomial(affected, np.linspace(0.55, 0.95, n_systems)[:, None])
    values = np.stack([found / affected, found == affected], axis=1)
    ids = [f"{code:08x}" for code in rng.choice(2**32, n_items, replace=False)]
    items = {
        "item_id": ids,
        "source_id": [f"2hop__{name}" for name in ids],
        "partition": rng.choice(PARTITIONS, n_items),
        "n_affected": affected,
        "cutoff": 2 * affected,
    }
    fixed = {"repeat": 0, "parser": "strict", "budget": 2.0, "post_hoc": False, "scripted": False}
    frame = pd.DataFrame({name: np.tile(column, n_systems) for name, column in items.items()})
    frame = frame.assign(
        system=np.repeat([f"s{at:02d}" for at in range(n_systems)], n_items),
        status="ok",
        n_found=found.ravel(),
        recall=values[:, 0].ravel(),
        complete=values[:, 1].ravel(),
        **fixed,
    )
    return frame.reindex(columns=SCORE_COLUMNS), values


def scipy_intervals(columns, batch, together, n_resamples=N_RESAMPLES):
    """Percentile intervals, from one call for all columns or one call for each."""
    results = [
        stats.bootstrap(
            (data,),
            np.mean,
            axis=-1,
            vectorized=True,
            method="percentile",
            n_resamples=n_resamples,
            batch=batch,
            random_state=np.random.default_rng(0),
        ).confidence_interval
        for data in ([columns] if together else columns)
    ]
    return np.hstack([np.reshape(result, (2, -1)) for result in results]).T


def scipy_comparisons(values, batch, n_resamples=N_RESAMPLES):
    """A sign-flip test and a bootstrap of the differences for each pair, both metrics at once."""
    rows = []
    for ours, theirs in combinations(values, 2):
        test = stats.permutation_test(
            (ours - theirs,),
            np.mean,
            axis=-1,
            vectorized=True,
            permutation_type="samples",
            n_resamples=n_resamples,
            batch=batch,
            random_state=np.random.default_rng(0),
        )
        ends = scipy_intervals(ours - theirs, batch, True, n_resamples)
        rows.append(np.column_stack([ends, test.pvalue]))
    return np.vstack(rows)


def fastest(ways, trial):
    """The keywords under which a short trial runs quickest."""

    def seconds(way):
        start = time.perf_counter()
        trial(**way)
        return time.perf_counter() - start

    return min(ways, key=lambda way: min(seconds(way) for _ in range(3)))


def check_intervals(ours, theirs, n_items, share):
    """The ends agree to a share of the width, give or take the step of one item."""
    gap = np.abs(ours[["conf_low", "conf_high"]].to_numpy() - theirs[:, :2])
    assert (gap <= share * np.diff(theirs[:, :2]) + 1.001 / n_items).all(), gap.max()


def time_estimate(n_items, n_systems, goal):
    scores, values = made_up_scores(n_items, n_systems)
    columns = values.reshape(-1, n_items)
    ways = [
        {
            "batch": max(size // (n_items * (len(columns) if together else 1)), 1),
            "together": together,
        }
        for size in (2**15, 2**17, 2**19, 2**21, 2**23)
        for together in (True, False)
    ]
    way = fastest(
        ways, partial(scipy_intervals, columns, n_resamples=2 * 10**6 // n_items // 4 + 100)
    )
    peers = {f"scipy.stats.bootstrap {way}": partial(scipy_intervals, columns, **way)}
    work = f"estimate, {n_items:,} items × {n_systems} systems"
    ours, theirs = side_by_side(work, partial(rk.estimate, scores), peers, goal, rounds=3)
    assert np.allclose(ours["estimate"], columns.mean(axis=1), rtol=0, atol=1e-12)
    check_intervals(ours, theirs, n_items, 0.1)
    percentile = partial(rk.estimate, scores, method="percentile")
    goal = PERCENTILE_GOALS.get((n_items, n_systems))
    ours, _ = side_by_side(f"{work}, percentile", percentile, peers, goal, rounds=3)
    check_intervals(ours, theirs, n_items, 0.04)


def time_compare(n_items=150, n_systems=16):
    scores, values = made_up_scores(n_items, n_systems)
    ways = [{"batch": batch} for batch in (100, 300, 1000, 3000, None)]
    way = fastest(ways, partial(scipy_comparisons, values[:2]))
    peers = {
        f"scipy.stats.permutation_test and bootstrap {way}": partial(
            scipy_comparisons, values, **way
        )
    }
    work = f"compare, all pairs of {n_systems} systems on {n_items} items"
    ours, theirs = side_by_side(work, partial(rk.compare, scores), peers, COMPARE_GOAL, rounds=1)
    assert list(ours["metric"][:2]) == list(HEADLINE_METRICS)
    check_intervals(ours, theirs, n_items, 0.1)
    # scipy doubles a tail that it estimates from random draws, and adds one draw to it.
    tail = ours["p_value"] / 2
    noise = 2 * np.sqrt(tail * (1 - tail) / N_RESAMPLES)
    assert (abs(ours["p_value"] - theirs[:, 2]) <= 5 * noise + 5 / N_RESAMPLES).all()


def main():
    for (n_items, n_systems), goal in ESTIMATE_GOALS.items():
        time_estimate(n_items, n_systems, goal)
    time_compare()


if __name__ == "__main__":
    main()
