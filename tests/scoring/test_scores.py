import json
from math import inf, nan

import numpy as np
import pandas as pd
import pytest
import pytrec_eval
from pandas.testing import assert_frame_equal

import ripplekb_analysis as rk
from ripplekb_analysis.metrics import SCORE_COLUMNS
from tests.studies import five_sentence_item, random_study, reply, write_study

ITEM = five_sentence_item()
COLUMNS = list(SCORE_COLUMNS[SCORE_COLUMNS.index("n_found") :])


def scored(folder, line, item=ITEM, **options):
    study = rk.load(write_study(folder, [item], {"s": [{"item_id": "007", **line}]}))
    return rk.score(study, **options).iloc[0]


# A holds one number, B one and C two. With a budget of 1 the cutoff is 3.
@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ({"response": reply(ITEM, "ABCDE")}, [3, 1, 1, 1, 1, 1, 1, 3]),
        ({"response": reply(ITEM, "ADEBC")}, [1, 1 / 3, 0, 1, 0, 1, 1 / 4, 5]),
        ({"response": reply(ITEM, "BCDE")}, [2, 2 / 3, 0, 0, 1, 1, 3 / 4, inf]),
        ({"response": reply(ITEM, "DE")}, [0, 0, 0, 0, 0, nan, 0, inf]),
        ({"response": reply(ITEM, "AAZBC")}, [1, 1 / 3, 0, 1, 0, 1, 1 / 4, 5]),
        (
            {"response": reply(ITEM, "ABC", C="below 1250, 7 days")},
            [3, 1, 1, 1, 1, 2 / 3, 3 / 4, 3],
        ),
        (
            {"response": reply(ITEM, "ABC", A="North stores 120 crates. ")},
            [3, 1, 1, 1, 1, 2 / 3, 1, 3],
        ),
        ({"response": reply(ITEM, "ABC", fenced=True)}, [0, 0, 0, 0, 0, nan, 0, inf]),
        ({"response": None}, [0, 0, 0, 0, 0, nan, nan, inf]),
        ({"ranking": list("CEAB")}, [2, 2 / 3, 0, 1, 1 / 2, nan, nan, 4]),
    ],
)
def test_hand_worked_scores(tmp_path, line, expected):
    assert scored(tmp_path, line, budget=1)[COLUMNS].tolist() == pytest.approx(
        expected, nan_ok=True
    )


def test_the_first_mention_is_the_copy_that_counts(tmp_path):
    entries = [{"unit_id": "A", "text": text} for text in ("wrong", "North stores 120 crates.")]
    assert scored(tmp_path, {"response": json.dumps({"ranking": entries})})["copy_exact"] == 0


def test_the_cutoff_is_exact(tmp_path):
    item = {"item_id": "007", "affected": [str(unit) for unit in range(50)]}
    assert np.ceil(1.1 * 50) == 56
    assert scored(tmp_path, {"ranking": []}, item, budget=1.1)["cutoff"] == 55
    assert scored(tmp_path, {"ranking": []}, budget=1.5)["cutoff"] == 5
    assert scored(tmp_path, {"ranking": []}, budget=5 / 3)["cutoff"] == 5
    assert scored(tmp_path, {"ranking": []}, item, budget=0.1 + 0.2)["cutoff"] == 15
    fixed = scored(tmp_path, {"ranking": list("DABC")}, k=3)
    assert (fixed["cutoff"], fixed["n_found"], np.isnan(fixed["budget"])) == (3, 2, True)


@pytest.mark.parametrize(
    "options",
    [
        {"budget": 0},
        {"budget": nan},
        {"budget": "2"},
        {"k": 2.5},
        {"k": True},
        {"budget": 2, "k": 3},
        {"parser": "lax"},
    ],
)
def test_bad_options(tmp_path, options):
    with pytest.raises(rk.InputError):
        scored(tmp_path, {"ranking": []}, **options)


def test_missing_items_absent_repeats_and_partitions_not_run(tmp_path):
    items = [five_sentence_item(name) for name in "abc"] + [five_sentence_item("d", "selection")]
    good = reply(ITEM, "ABC")
    lines = [
        {"item_id": "b", "repeat": 2, "response": good},
        {"item_id": "elsewhere", "response": good},
        {"item_id": "a", "repeat": 2, "response": "no"},
        {"item_id": "a", "repeat": 1, "response": good},
    ]
    study = rk.load(write_study(tmp_path, items, {"s": lines}), missing="zero")
    scores = rk.score(study)
    assert tuple(scores.columns) == (*SCORE_COLUMNS, "missing_rule", "partition_size")
    assert scores[
        ["item_id", "repeat", "status", "recall", "numeric_span"]
    ].to_numpy().tolist() == [
        ["a", 1, "ok", 1, 1],
        ["a", 2, "not_json", 0, 0],
        ["b", 2, "ok", 1, 1],
        ["c", 1, "missing", 0, 0],
    ]
    assert rk.estimate(scores)["estimate"].tolist() == [0.5, 0.5]
    assert study.notes == [
        "s: 1 missing item(s) score zero.",
        "s: left out 1 line(s) outside the key.",
        "s: left out 1 absent repeat(s) of answered items.",
    ]
    with pytest.raises(rk.InputError, match="selection is empty"):
        study.select(partitions="selection")


@pytest.mark.parametrize("seed", range(3))
def test_recall_equals_pytrec_eval(tmp_path, seed):
    study = rk.load(random_study(tmp_path, 60, 2, seed=seed, raw=False))
    qrels = {}
    for item in map(json.loads, (tmp_path / "items.jsonl").read_text().splitlines()):
        qrels[item["item_id"]] = {unit: 1 for edge in item["edges"] for unit in edge}
    oracle = pytrec_eval.RelevanceEvaluator(qrels, {"Rprec_mult.2.0", "recall.5"})
    for system in study.systems:
        lines = map(json.loads, (tmp_path / "runs" / f"{system}.jsonl").read_text().splitlines())
        run = {x["item_id"]: {u: -float(at) for at, u in enumerate(x["ranking"])} for x in lines}
        expected = pd.DataFrame(oracle.evaluate(run)).T.sort_index()
        one = study.select(systems=system)
        assert np.allclose(rk.score(one)["recall"], 2 * expected["Rprec_mult_2.00"])
        assert np.allclose(rk.score(one, k=5)["recall"], expected["recall_5"])


def test_selecting_equals_filtering(tmp_path):
    folder = random_study(tmp_path, 40, 3, repeats=2, faults=0.3)
    (folder / "study.toml").write_text("[systems.s01]\npost_hoc = true\n")
    study = rk.load(folder)
    scores = rk.score(study, parser="unfence")
    expected = scores[(scores["partition"] != "selection") & (scores["system"] != "s01")]
    chosen = study.select(partitions=["Report", "development"], post_hoc=False)
    assert_frame_equal(rk.score(chosen, parser="unfence"), expected.reset_index(drop=True))
    assert [item.item_id for item in chosen.items] == chosen.key.items["item_id"].tolist()
    with pytest.raises(rk.InputError, match="'test'; use one of: development, selection, report"):
        study.select(partitions=["test"])
    with pytest.raises(rk.InputError, match="'s9'; use one of: s00, s01, s02"):
        study.select(systems=["s9"])


@pytest.mark.parametrize("written", ["Łódź 1/2", r"\u0141\u00F3d\u017a 1\/2"])
def test_a_copy_is_exact_however_its_json_is_written(written):
    key = [{"item_id": "1", "affected": ["a", "b"], "documents": {"a": "Łódź 1/2", "b": "é 3"}}]
    entries = f'{{"unit_id": "a", "text": "{written}"}}, {{"unit_id": "b", "text": "è 3"}}'
    row = rk.score(rk.load(key, {"s": {"1": f'{{"ranking": [{entries}]}}'}})).iloc[0]
    assert (row["copy_exact"], row["numeric_span"]) == (0.5, 1)


def test_an_answer_is_complete_when_its_depth_is_within_the_cutoff():
    scores = rk.score(rk.load(), budget=1.5)
    assert (scores["complete"] == (scores["completion_depth"] <= scores["cutoff"])).all()
