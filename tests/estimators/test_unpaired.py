import numpy as np
import pytest
from scipy import stats

from ripplekb_analysis.estimators.samples import summarise
from ripplekb_analysis.estimators.unpaired import difference_intervals, permutation_p
from ripplekb_analysis.options import Interval
from tests.estimators.frames import recalls

RANDOM = np.random.default_rng(0)


def sample(values, sources=None):
    return summarise(np.asarray(values, float), sources, (0, 1))


@pytest.mark.parametrize(
    ("x", "n", "y", "m"),
    [(2, 30, 0, 90), (30, 30, 80, 90), (9, 30, 50, 90), (900, 3000, 3500, 9000)],
)
def test_binary_data_give_fishers_test(x, n, y, m):
    tails = (
        stats.fisher_exact([[x, n - x], [y, m - y]], side).pvalue for side in ("less", "greater")
    )
    ours = permutation_p(sample(np.arange(n) < x), sample(np.arange(m) < y))
    assert ours == pytest.approx(2 * min(tails), rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (recalls(30, 0.62, 1), recalls(90, 0.7, 2)),
        (recalls(30, 0.97, 1), recalls(90, 0.995, 2)),
        (recalls(30, 0.03, 1), recalls(30, 0.01, 2)),
        (RANDOM.random(25) ** 1.5, RANDOM.random(40)),
        (RANDOM.random(5), RANDOM.random(6)),
    ],
)
def test_p_agrees_with_scipys_permutations(first, second):
    theirs = stats.permutation_test(
        (first, second), lambda x, y, axis: x.sum(axis), n_resamples=40_000, random_state=0
    ).pvalue
    assert permutation_p(sample(first), sample(second)) == pytest.approx(
        theirs, rel=0.05, abs=0.004
    )
    assert permutation_p(sample(second), sample(first)) == permutation_p(
        sample(first), sample(second)
    )


def test_separated_samples_have_the_least_possible_p():
    ours = permutation_p(sample(np.linspace(0, 0.4, 20)), sample(np.linspace(0.5, 1, 20)))
    assert ours == pytest.approx(2 / 137_846_528_820, abs=0, rel=1e-9)  # 40 choose 20


def test_equal_constants_do_not_differ():
    assert permutation_p(sample([0.7] * 30), sample([0.7] * 90)) == 1


def test_sources_are_dealt_whole():
    sources = np.arange(30) // 10
    assert permutation_p(sample([1] * 30, sources), sample([0] * 30, sources)) == pytest.approx(
        2 / 20
    )


def test_interval_treats_the_two_samples_as_independent():
    values = recalls(90, 0.6)
    theirs = stats.bootstrap(
        (values, values),
        lambda x, y, axis: x.mean(axis) - y.mean(axis),
        method="percentile",
        random_state=0,
    )
    ours = difference_intervals([(sample(values), sample(values))], Interval("percentile"))[0]
    assert ours == pytest.approx(theirs.confidence_interval, abs=0.15 * theirs.standard_error)


def test_interval_has_width_when_nothing_completes():
    ours = difference_intervals([(sample([0] * 30), sample([0] * 90))], Interval())[0]
    assert ours == pytest.approx([0.05 ** (1 / 90) - 1, 1 - 0.05 ** (1 / 30)], rel=0.07)
