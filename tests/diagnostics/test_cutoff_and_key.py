import os
from math import inf

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import ripplekb_analysis as rk
from ripplekb_analysis.diagnostics import calibrate_cutoff, key_errors
from tests.studies import five_sentence_item, random_study, write_study


def study_with_depths(folder, calibration, held_out):
    depths = [*calibration, *held_out]
    items = [
        five_sentence_item(str(at), "development" if at < len(calibration) else "report")
        for at in range(len(depths))
    ]
    lines = [
        {"item_id": str(at), "ranking": ["A"] if depth == inf else [*"A" * (depth - 2), "B", "C"]}
        for at, depth in enumerate(depths)
    ]
    return rk.load(write_study(folder, items, {"s": lines}))


def test_the_cutoff_is_the_conformal_order_statistic(tmp_path):
    study = study_with_depths(tmp_path, [11, 3, 9, 4, 8, 5, 7, 6, inf], [4, 9, 10, inf])
    row = calibrate_cutoff(study, target=0.7).iloc[0]  # ceil(10 × 0.7) = 7
    assert (row["k"], row["n_calibration"], row["n_items"], row["complete"]) == (9, 9, 4, 0.5)
    assert row["sentences_read"] == (4 + 9 + 9 + 1) / 4
    assert row["stale_per_100"] == 100 * (0 + 0 + 1 + 2) / 4
    assert calibrate_cutoff(study, target=0.8)["k"].tolist() == [11]
    assert calibrate_cutoff(study, target=0.5, calibrate_on=["report"])["k"].tolist() == [10]
    for target in (0.9, 0.95):  # an absent unit, then too few items
        unreachable = calibrate_cutoff(study, target=target).iloc[0]
        assert unreachable["k"] == inf
        assert np.isnan(unreachable["complete"])
    with pytest.raises(rk.InputError, match="unknown partition 'dev'"):
        calibrate_cutoff(study, calibrate_on=["dev"])


@pytest.mark.parametrize("target", [0.8, 0.9])
def test_the_cutoff_meets_its_target_on_held_out_items(tmp_path, target):
    """Each of 400 systems is one simulated study: 60 items to calibrate on and 90 held out."""
    rng = np.random.default_rng(0)
    system, item = np.divmod(np.arange(400 * 150), 150)
    depth = 20 + rng.geometric(0.01, len(item))
    partition = np.where(item < 60, "selection", "report")
    columns = {"system": system, "item_id": item, "partition": partition, "completion_depth": depth}
    pd.DataFrame(columns).assign(recall=0.0).to_parquet(tmp_path / "t.parquet")
    reached = calibrate_cutoff(rk.load(tmp_path), target=target)["complete"]
    error = 3 * reached.sem()
    assert target - error <= reached.mean() <= target + 1 / 61 + 0.003 + error


def test_the_cutoff_meets_its_target_when_sources_are_shared(tmp_path):
    """Five items share each source and its depth, so 60 of them are worth only 12."""
    system, item = np.divmod(np.arange(400 * 150), 150)
    depth = np.random.default_rng(0).integers(20, 10_000, len(item) // 5).repeat(5)
    keys = {"system": system, "item_id": item, "source_id": item // 5, "recall": 0.0}
    partition = np.where(item < 60, "validation", "test")
    table = pd.DataFrame({**keys, "partition": partition, "completion_depth": depth})
    table.to_parquet(tmp_path / "t.parquet")
    rows = calibrate_cutoff(rk.load(tmp_path))
    assert set(rows["n_sources"]) == {12}
    assert rows["complete"].mean() == pytest.approx(12 / 13, abs=3 * rows["complete"].sem())


def test_a_source_that_calibrates_is_not_held_out(tmp_path):
    sources = {"0": "x", "1": "y", "2": "x", "3": "z"}
    items = [
        five_sentence_item(name, "dev" if name < "2" else "test", source_id=source)
        for name, source in sources.items()
    ]
    lines = [{"item_id": name, "ranking": list("ABC")} for name in sources]
    study = rk.load(write_study(tmp_path, items, {"s": lines}))
    assert calibrate_cutoff(study, 0.5)[["k", "n_items"]].to_numpy().tolist() == [[3, 1]]
    with pytest.raises(rk.UnsupportedError, match="which the selection lacks"):
        calibrate_cutoff(study.select(partitions="test"))


def test_key_errors_give_the_spread_of_single_keys(tmp_path):
    """With half the edges dropped, each item is complete with chance 3/4, independently."""
    items = [five_sentence_item(str(at)) for at in range(50)]
    lines = [{"item_id": item["item_id"], "ranking": list("AAB?")} for item in items]
    study = rk.load(write_study(tmp_path, items, {"s": lines}))
    row = key_errors(study, dropped=[0.5], added=[], n_keys=1500).iloc[-1]
    expected = stats.binom.ppf([0.025, 0.975], 50, 0.75) / 50
    assert [row["conf_low"], row["conf_high"]] == pytest.approx(expected, abs=0.021)
    assert (row["metric"], row["method"], row["n_keys"]) == ("complete", "keys", 1500)


def test_a_key_that_hardly_errs_gives_the_headline(tmp_path):
    folder = random_study(tmp_path, repeats=3, faults=0.3)
    for name, kept in (("s00", 85), ("s01", 40)):  # absent repeats, a missing item, a partial run
        path = folder / "runs" / f"{name}.jsonl"
        path.write_text("".join(path.read_text().splitlines(True)[:kept]))
    frame = key_errors(rk.load(folder), dropped=[1e-12], added=[1e-12], n_keys=2, k=7)
    given, *perturbed = (list(rows["estimate"]) for _, rows in frame.groupby("error", sort=False))
    assert perturbed == [pytest.approx(given)] * 2


def test_key_errors_match_their_expectation(tmp_path):
    items = [five_sentence_item(str(at)) for at in range(50)]
    rankings = {"first-two": "AB", "no-edit": "BCDE"}
    runs = {
        system: [{"item_id": item["item_id"], "ranking": list(ids)} for item in items]
        for system, ids in rankings.items()
    }
    frame = key_errors(rk.load(write_study(tmp_path, items, runs)), dropped=[0.5], added=[0.2])
    estimate = frame.set_index(["system", "error", "metric"]).sort_index()["estimate"]
    # With half the edges dropped the key is A (1/2), AB (1/4) or ABC (1/4).
    assert estimate["first-two", "edges dropped", "complete"] == pytest.approx(3 / 4, abs=0.02)
    assert estimate["no-edit", "edges dropped", "recall"] == pytest.approx(1 / 8 + 1 / 6, abs=0.02)
    # D and E each join with probability 0.2 × 3 / 2.
    expected = 0.49 * 2 / 3 + 0.42 * 2 / 4 + 0.09 * 2 / 5
    assert estimate["first-two", "units added", "recall"] == pytest.approx(expected, abs=0.01)
    recall = frame.query("system == 'no-edit' and metric == 'recall'")
    assert recall[["rank", "order_kept"]].to_numpy().tolist() == [[1, 1], [2, 0], [1, 1]]


def test_the_unperturbed_key_gives_the_headline(tmp_path):
    study = rk.load(random_study(tmp_path, repeats=2, faults=0.3)).select(partitions="report")
    frame = key_errors(study, n_keys=2, budget=1.5).query("error == 'none'")
    expected = rk.estimate(rk.score(study, budget=1.5))
    assert frame[expected.columns].to_csv(index=False) == expected.to_csv(index=False)


def test_a_run_that_changed_on_disk_is_refused(tmp_path):
    items = [five_sentence_item()]
    study = rk.load(write_study(tmp_path, items, {"s": [{"item_id": "007", "ranking": [*"AB"]}]}))
    before = (path := tmp_path / "runs" / "s.jsonl").stat()
    write_study(tmp_path, items, {"s": [{"item_id": "007", "ranking": [*"BA"]}]})
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))  # only the ranks can tell
    with pytest.raises(rk.InputError, match="has changed since it was loaded"):
        key_errors(study)
