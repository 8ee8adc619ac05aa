"""Each diagnostic's ``check`` refuses exactly the studies that the diagnostic refuses."""

from importlib import import_module

import pytest

import ripplekb_analysis as rk
from tests.studies import random_study

NAMES = """budget_curve calibrate_cutoff chance chance_curve copying delivery failures fragility
item_causes key_errors misses order_changes partition_differences pinned power ranks recovery
recovery_by_hops reparse repeat_variance reversals robustness"""


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    folder = tmp_path_factory.mktemp("studies")
    raw = rk.load(random_study(folder / "raw", 10, 2, repeats=2))
    scores = rk.score(raw)
    scores.to_csv(folder / "whole.csv", index=False)
    for metric in ("recall", "complete"):
        bare = scores[["system", "item_id", "repeat", "partition", metric]]
        bare.to_csv(folder / f"{metric}.csv", index=False)
    return {
        "raw": lambda: raw,
        "narrow": lambda: raw.select(partitions="report", systems="s00"),
        "ids": lambda: rk.load(random_study(folder / "ids", 10, 2, raw=False)),
        "whole": lambda: rk.load(folder / "whole.csv"),
        "recall": lambda: rk.load(folder / "recall.csv"),
        "complete": lambda: rk.load(folder / "complete.csv"),
    }


@pytest.mark.parametrize("kind", ["raw", "narrow", "ids", "whole", "recall", "complete"])
def test_check_agrees_with_the_diagnostic(studies, kind):
    study, supported = studies[kind](), set()
    for name in NAMES.split():
        try:
            import_module(f"ripplekb_analysis.diagnostics._{name}").check(study)
        except rk.UnsupportedError:
            with pytest.raises(rk.UnsupportedError):
                getattr(rk.diagnostics, name)(study)
            continue
        frame = getattr(rk.diagnostics, name)(study, n_resamples=100)
        supported.add(name)
        if kind == "complete":
            assert set(frame.get("metric", ())) <= {"complete"}
    assert {"power", "ranks"} <= supported
    assert ("reversals" in supported) == (kind != "complete")
    assert kind != "raw" or supported == set(NAMES.split())
