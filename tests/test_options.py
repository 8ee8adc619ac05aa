import inspect

import numpy as np
import pandas as pd
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis import options


@pytest.mark.parametrize(
    ("function", "defined"),
    [
        (rk.score, options.SCORING),
        (rk.estimate, options.INTERVAL),
        (rk.compare, options.INTERVAL),
        (rk.load, options.LOADING),
    ],
)
def test_signatures_have_the_defined_defaults(function, defined):
    parameters = inspect.signature(function).parameters
    assert {name: parameters[name].default for name in defined} == {
        name: option.default for name, option in defined.items()
    }


def test_a_diagnostic_takes_the_options_of_score_and_estimate():
    assert [*options.Options.__annotations__] == [*options.SCORING, *options.INTERVAL]


def test_a_depth_that_was_not_given_stays_so():
    assert options.for_score({"budget": None, "seed": 1}) == {"budget": None}
    assert options.for_estimate({"budget": 2, "seed": 1}) == {"seed": 1}


def test_cutoffs_have_no_rounding_error():
    assert options.Scoring(1.1).cutoff(50) == options.Scoring(np.float32(1.1)).cutoff(50) == 55
    assert options.Scoring(5 / 3).cutoff(3) == 5


def test_k_is_the_cutoff_of_rows_with_no_budget():
    scores = pd.DataFrame({"budget": [2, np.nan], "cutoff": [8, 10]})
    assert options.fixed_k(scores).fillna(0).tolist() == [0, 10]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"budget": 2, "k": 5}, "either budget or k"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"seed": None}, "seed must be a whole number"),
        ({"parser": "lax"}, "unknown parser 'lax'; use one of: strict, unfence, extract"),
        ({"missing": "drop"}, "unknown missing 'drop'"),
        ({"min_relevance": float("nan")}, "min_relevance must be a number, not nan"),
        ({"columns": ["a"]}, "columns must map"),
        ({"wide": True}, "wide must be text"),
        ({"budgte": 1}, "unknown option 'budgte'"),
    ],
)
def test_bad_options(given, message):
    with pytest.raises(rk.InputError, match=message):
        options.check_options(given, options.OPTIONS)
