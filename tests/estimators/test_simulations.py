"""Short runs of the simulations under benchmarks/."""

import pytest

from benchmarks.calibration import ALIKE, PLANNED, false_partition_findings, planned_power, rates
from benchmarks.coverage import GRID, coverage


def test_default_interval_covers_where_the_percentile_does_not():
    result = coverage(GRID["completion"]["1%"], 30, n_trials=400)
    assert result["bounded"] > 0.94 and result["percentile"] < 0.35


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ("unequal repeats", "97%"),
        ("skew, rare unreadable replies", "recall 0.9, 5% unreadable, tied"),
    ],
)
def test_findings_keep_their_level_where_the_test_alone_does_not(kind, name):
    result = rates(ALIKE[kind][name], 30, n_trials=500)
    assert result["test"] > 0.09 and result["finding"] < 0.055


@pytest.mark.parametrize("name", ["99% − 90%", "recall 0.70 − 0.64"])
def test_planned_power_is_near_the_rejection_rate(name):
    simulated = rates(PLANNED[name], 90, n_trials=1200)["test"]
    assert 0.4 < simulated < 0.95
    assert planned_power(PLANNED[name], 90) == pytest.approx(simulated, abs=0.04)


@pytest.mark.parametrize("name", ["1%", "recall 0.95"])
def test_partition_test_keeps_its_level_near_the_bounds(name):
    assert false_partition_findings(ALIKE["symmetric"][name], n_trials=600) < 0.065
