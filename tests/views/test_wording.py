"""Rounding for display."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ripplekb_analysis.views.render import wording


@pytest.mark.parametrize(
    ("value", "percent", "decimal"),
    [
        (0, "0%", "0.00"),
        (1, "100%", "1.00"),
        (0.125, "13%", "0.13"),
        (1 / 150, "1%", "0.01"),
        (1 / 1500, "0.1%", "0.001"),
        (1e-7, "<0.01%", "<0.0001"),
        (0.999, "99.9%", "0.999"),
        (1 - 1e-7, ">99.99%", ">0.9999"),
        (0.1 + 0.2 - 0.3, "0%", "0.00"),
        (float("nan"), "n/a", "n/a"),
    ],
)
def test_scores(value, percent, decimal):
    assert (wording.score(value, "complete"), wording.score(value, "recall")) == (percent, decimal)


@settings(derandomize=True, deadline=None)
@given(st.integers(1, 10**7), st.integers(1, 10**7))
def test_only_none_is_0_and_only_all_is_100(completed, failed):
    shown = wording.percent(completed / (completed + failed)).removesuffix("%")
    assert 0 < float(shown.lstrip("<>")) < 100


def test_an_interval_never_rounds_to_no_width_at_a_bound():
    assert wording.span(0, 0.002, "complete") == "0–0.2"
    assert wording.span(0.998, 1, "complete") == "99.8–100"
    assert wording.span(0.002, 0.998, "complete") == "0–100"


def test_differences_keep_their_sign():
    row = {"baseline": "b", "metric": "complete", "estimate": -0.07}
    row |= {"conf_low": -0.14, "conf_high": -0.002}
    assert wording.with_interval(row) == "−7 pp (−14 to −0.2)"
    assert wording.difference(-0.0, "recall") == "0.00"
    assert wording.difference(0.031, "recall") == "+0.03"


def test_a_p_value_does_not_round_onto_the_usual_level():
    shown = [wording.p_value(p) for p in (0.0499, 0.0501, 0.0004, 1)]
    assert shown == ["0.0499", "0.0501", "<0.001", "1.000"]


def test_counts_and_lists():
    assert [wording.count(n) for n in (1500, 2.5, 149.99)] == ["1,500", "2.5", "149.99"]
    assert wording.listed("a") == "a"
    assert wording.listed("abc", 2) == "a, b and c"
    assert wording.listed("abcd", 2) == "a, b and 2 others"
