"""The tests against simulation: ``python -m benchmarks.calibration``.

False findings are counted where the means are equal, true ones where they are not, and planned
power is set beside the test's rejection rate. The grids were fixed before the first run.
"""

import numpy as np
import pandas as pd
from tqdm import tqdm

import ripplekb_analysis as rk
from ripplekb_analysis.estimators.blocks import split_scores
from ripplekb_analysis.estimators.sensitivity import PowerModel
from ripplekb_analysis.estimators.significance import excludes_zero
from ripplekb_analysis.estimators.unpaired import difference_intervals, permutation_p
from ripplekb_analysis.options import Interval

from .coverage import EVEN, SIZES, UNEVEN
from .populations import Population, System

ALPHA = 0.05
N_TRIALS = 4000
FALSE_GOAL = 0.055


def level(metric, system, baseline=None, **more):
    """Two systems with the same mean."""
    return Population(metric, system, baseline or system, **more)


def once_against_ten(metric, rate, unreadable=0.0, **more):
    return level(metric, System(rate, unreadable, 1), System(rate, unreadable), repeats=10, **more)


def better_but_unreadable(mean, unreadable, **more):
    return level("recall", System(mean / (1 - unreadable), unreadable), System(mean), **more)


ALIKE = {
    "symmetric": {
        "1%": level("complete", System(0.01)),
        "50%": level("complete", System(0.5)),
        "95%": level("complete", System(0.95)),
        "recall 0.02": level("recall", System(0.02)),
        "recall 0.54": level("recall", System(0.54)),
        "recall 0.95": level("recall", System(0.95)),
    },
    "skew, rare unreadable replies": {
        "recall 0.98, 2% unreadable": better_but_unreadable(0.98, 0.02),
        "recall 0.9, 2% unreadable, tied": better_but_unreadable(0.9, 0.02, tied=1.0),
        "recall 0.9, 5% unreadable, tied": better_but_unreadable(0.9, 0.05, tied=1.0),
        "recall 0.9, 10% unreadable": better_but_unreadable(0.9, 0.1),
        "recall 0.7, 30% unreadable": better_but_unreadable(0.7, 0.3),
    },
    "unequal repeats": {
        "97%": once_against_ten("complete", 0.97),
        "90%": once_against_ten("complete", 0.9),
        "50%": once_against_ten("complete", 0.5),
        "recall 0.95, 2% unreadable": once_against_ten("recall", 0.95, 0.02),
    },
    "shared sources": {
        "50%, threes": level("complete", System(0.5), **EVEN),
        "20%, uneven": level("complete", System(0.2), **UNEVEN),
        "90%, threes, unequal repeats": once_against_ten("complete", 0.9, **EVEN),
        "recall 0.9, uneven, 10% unreadable": better_but_unreadable(0.9, 0.1, **UNEVEN),
    },
}
# Independent systems, the first further from 0.5, as ``power`` plans by default.
PLANNED = {
    "0% − 5%": Population("complete", System(0), System(0.05)),
    "65% − 50%": Population("complete", System(0.65), System(0.5)),
    "99% − 90%": Population("complete", System(0.99), System(0.9)),
    "recall 0.70 − 0.64": Population("recall", System(0.7), System(0.64)),
    "recall 0.99 − 0.97": Population("recall", System(0.99), System(0.97)),
    "recall 0.90 − 0.81": Population("recall", System(0.9), System(0.9, 0.1)),
    "70% − 50%, threes": Population("complete", System(0.7), System(0.5), **EVEN),
    "70% − 50%, uneven": Population("complete", System(0.7), System(0.5), **UNEVEN),
    "60% − 50%, three repeats": Population("complete", System(0.6), System(0.5), repeats=3),
    "97% − 85%, two repeats": Population(
        "complete", System(0.97), System(0.85), shared=0.5, repeats=2
    ),
}


def rates(population, n_items, n_trials=N_TRIALS):
    """How often the paired test rejects, and how often that is a finding."""
    scores = population.draw(n_items, n_trials, np.random.default_rng([0, n_items]))
    rows = rk.compare(scores, metrics=population.metric, by="trial")
    return {"test": (rows["p_adjusted"] < ALPHA).mean(), "finding": rows["finding"].mean()}


def samples(population, n_items, n_trials, seed):
    """The first system's scores in each simulated study."""
    alone = population._replace(baseline=None)
    scores = alone.draw(n_items, n_trials, np.random.default_rng([seed, n_items]))
    blocks = split_scores(scores, population.metric, "trial")
    return [blocks.sample(at, population.metric) for at in range(n_trials)]


def planned_power(population, n_items, n_pilot=60_000):
    """The power for the true difference, from a pilot too large to add noise."""
    [pilot] = samples(population, n_pilot, 1, seed=1)
    n_sources = round(n_items * pilot.n_sources / n_pilot)
    return PowerModel(pilot).power(abs(population.truth), ALPHA, n_sources)


def false_partition_findings(population, n_trials=N_TRIALS, sizes=(30, 90)):
    """How often two partitions of one system are found to differ."""
    firsts, seconds = (samples(population, n, n_trials, seed) for seed, n in enumerate(sizes))
    rejected = [pair for pair in zip(firsts, seconds, strict=True) if permutation_p(*pair) < ALPHA]
    if not rejected:
        return 0.0
    low, high = difference_intervals(rejected, Interval()).T
    return excludes_zero({"conf_low": low, "conf_high": high, "method": "bounded"}).sum() / n_trials


def simulated(populations, measure):
    cells = [(name, n) for name in populations for n in SIZES]
    rows = [measure(populations[name], n) for name, n in tqdm(cells, disable=None)]
    table = pd.DataFrame(rows, pd.MultiIndex.from_tuples(cells, names=["population", "items"]))
    print(table.round(4).to_string(), end="\n\n", flush=True)
    return table


def main():
    false = pd.concat({kind: simulated(group, rates) for kind, group in ALIKE.items()})
    print(false.groupby(level=0, sort=False).max().round(4).to_string())
    verdict = "met" if false["finding"].max() <= FALSE_GOAL else "MISSED"
    print(
        f"false findings: at most {false['finding'].max():.2%}; goal {FALSE_GOAL:.1%}: {verdict}\n"
    )

    true = simulated(PLANNED, lambda *cell: rates(*cell) | {"planned": planned_power(*cell)})
    true["lost to the rule"] = true["test"] - true["finding"]
    true["planned, off by"] = (true["planned"] - true["test"]).abs()
    print(true.iloc[:, 3:].groupby("items").agg(["mean", "max"]).round(3).to_string(), end="\n\n")

    between = [false_partition_findings(one) for group in ALIKE.values() for one in group.values()]
    print(f"false findings between partitions: {min(between):.1%} to {max(between):.1%}")


if __name__ == "__main__":
    main()
