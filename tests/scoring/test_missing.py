"""The missing rule, and runs that cannot be scored."""

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import ripplekb_analysis as rk
from ripplekb_analysis.io.score_files import write_scores
from tests.studies import five_sentence_item, reply

# Items 0 to 9 are for development, and 10 to 39 for the report.
ITEMS = [five_sentence_item(str(at), "report" if at > 9 else "development") for at in range(40)]


def lines(numbers, **fields):
    return [{"item_id": str(at), "ranking": ["A", "B", "C"], **fields} for at in numbers]


def covered(study, system="s"):
    return study.coverage.loc[system, ["n_items", "n_expected", "n_absent", "partial"]].tolist()


def mean(study, system="s"):
    return rk.score(study).groupby("system")["complete"].mean()[system]


@pytest.mark.parametrize(
    ("answered", "missing", "coverage", "complete"),
    [
        (range(40), "auto", [40, 40, 0, False], 1),
        (range(4, 40), "auto", [40, 40, 4, False], 0.9),
        (range(5, 40), "auto", [35, 40, 5, True], 1),
        (range(13, 40), "auto", [30, 30, 3, False], 0.9),
        (range(14, 40), "auto", [26, 30, 4, True], 1),
        (range(1, 40), "skip", [39, 40, 1, True], 1),
        (range(20), "zero", [40, 40, 20, False], 0.5),
    ],
)
def test_the_rule_holds_for_runs_tables_and_what_is_written(
    tmp_path, answered, missing, coverage, complete
):
    study = rk.load(ITEMS, {"s": lines(answered), "all": lines(range(40))}, missing=missing)
    scores = rk.score(study)
    own_table = scores.loc[scores["status"] == "ok", ["system", "item_id", "partition", "recall"]]
    write_scores(scores[scores["system"] == "s"], tmp_path / "alone.csv")
    for one in (
        study,
        rk.load(own_table, missing=missing),
        rk.load(tmp_path / "alone.csv"),
        rk.load(study.save(tmp_path / "runs")),
        rk.load(rk.load(own_table, missing=missing).save(tmp_path / "table")),
    ):
        assert (covered(one), mean(one)) == (coverage, complete)


def test_the_decision_is_made_before_any_selection(tmp_path):
    chosen = rk.load(ITEMS, {"s": lines(range(4, 40))}).select(partitions="development")
    for one in (chosen, rk.load(rk.score(chosen)), rk.load(chosen.save(tmp_path))):
        assert (covered(one), mean(one)) == ([10, 10, 4, False], 0.6)
    partial = rk.load(ITEMS, {"s": lines(range(1, 20))})
    assert covered(partial.select(partitions="development")) == [9, 10, 1, True]
    assert partial.notes == ["s: a partial run, scored on 19 of 40 items."]
    assert rk.load(ITEMS, {"s": lines(range(5))}).notes[0].endswith("5 of 40 items.")


def test_a_saved_decision_does_not_outlive_its_run(tmp_path):
    run = rk.load(ITEMS, {"s": lines(range(40))}).save(tmp_path) / "runs" / "s.jsonl"
    run.write_text("".join(run.read_text().splitlines(keepends=True)[:20]))
    assert covered(rk.load(tmp_path)) == [20, 40, 20, True]


def test_scores_that_were_cut_are_judged_anew():
    scores = rk.score(rk.load(ITEMS, {"all": lines(range(39)), "s": lines(range(40))}))
    assert covered(rk.load(scores[:60])) == [20, 40, 20, True]


def test_a_pilot_is_partial_whatever_the_share():
    assert covered(rk.load(ITEMS, {"s": lines(range(39), asked=39)})) == [39, 40, 1, True]


def test_a_partial_run_is_paired_on_shared_items():
    scores = rk.score(rk.load(ITEMS, {"s": lines(range(20)), "all": lines(range(40))}))
    assert rk.compare(scores)["estimate"].eq(0).all()


def test_partial_runs_on_different_items_are_no_pair():
    study = rk.load(ITEMS, {"a": lines(range(10, 20)), "b": lines(range(20, 30))})
    assert not study.has_real_pair
    assert not rk.load(rk.score(study)).has_real_pair


def test_a_tables_missing_rows_are_absent_lines():
    rows = [("s", at, 0, "ok", 1) for at in range(4)] + [("s", 0, 1, "ok", 1)]
    rows += [("s", 1, 1, "missing", 0), ("s", 4, 0, "missing", 0)]
    study = rk.load(pd.DataFrame(rows, columns=["system", "item_id", "repeat", "status", "recall"]))
    assert (covered(study), mean(study)) == ([4, 5, 1, True], 1)
    assert study.notes[-1] == "s: left out 3 absent repeat(s) of answered items."


def test_a_reported_failure_is_an_answer():
    failures = lines(range(20), ranking=None, failure="provider_error", error="Overloaded")
    study = rk.load(ITEMS, {"s": failures + lines(range(20, 40))})
    assert (covered(study), mean(study)) == ([40, 40, 0, False], 0.5)
    assert study.notes == ["s: the provider said of 20 request(s): Overloaded."]


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        (lines(range(3), ranking=None, failure="expired"), "every request failed"),
        ({"1": {"error": {"message": "No credit"}}}, "every request failed.*No credit"),
        (lines(range(10), ranking=["a"]), "no ranked id is in the key.*'a'.*'A'"),
        ({str(at): reply(ITEMS[0], "xy") for at in range(10)}, "no ranked id"),
        ({str(at): {"x": 1.0} for at in range(10)}, "no ranked id"),
    ],
)
def test_a_run_that_cannot_be_scored_is_listed_apart(run, cause):
    study = rk.load(ITEMS, {"bad": run, "s": lines(range(40))})
    assert (study.systems, [*study.unscored]) == (["s"], ["bad"])
    assert study.notes[0].startswith("bad has no score")
    with pytest.raises(rk.InputError, match=cause):
        study.select(systems="bad")
    with pytest.raises(rk.InputError, match=cause):
        rk.load(ITEMS, {"bad": run})


@pytest.mark.parametrize(
    "run",
    [
        lines(range(40), ranking=["D"]),
        lines(range(9), ranking=["a"]),
        lines(range(40), ranking=None, failure="refused"),
    ],
)
def test_a_run_that_is_only_bad_scores_zero(run):
    assert mean(rk.load(ITEMS, {"s": run})) == 0


def test_a_tables_system_whose_requests_all_failed():
    table = {"system": ["a", "b"], "item_id": [1, 1], "status": ["ok", "expired"], "recall": [1, 0]}
    study = rk.load(table)
    assert (study.systems, [*study.unscored]) == (["a"], ["b"])


def test_a_saved_selection_is_scored_as_it_was(tmp_path):
    run = lines(range(10), ranking=None, failure="expired") + lines(range(10, 40))
    chosen = rk.load(ITEMS, {"s": run}).select(partitions="development")
    assert_frame_equal(rk.score(rk.load(chosen.save(tmp_path))), rk.score(chosen))
