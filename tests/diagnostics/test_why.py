import json
import random
import re
from math import inf

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import ripplekb_analysis as rk
from ripplekb_analysis.cli import main
from ripplekb_analysis.items import Answer
from ripplekb_analysis.scoring import parse_run
from ripplekb_analysis.views.questions import (
    _breakdown,
    _intrusions,
    _recovery_by_rule,
    _token_cost,
)
from tests.studies import five_sentence_item, random_study, reply, write_lines, write_study

KEYS = ["system", "item_id", "repeat"]


def seven_sentence_item(item_id, **fields):
    """The five, with a remark F and a decoy G that is derived from D."""
    item = five_sentence_item(item_id, **fields)
    item["documents"][0]["units"] += [{"unit_id": one, "text": "More."} for one in "FG"]
    item["edges"].append(["D", "G"])
    rules = {"A": {"op": "given"}, "B": {"op": "sum"}, "C": {"op": "below"}}
    return item | {"construction": {"measure": "stock", "rules": rules}}


@pytest.fixture
def small(tmp_path):
    items = [
        seven_sentence_item("1", tags={"topic": "=x", "level": 1}),
        seven_sentence_item("2", tags={"topic": ["y"], "level": 2}),
        seven_sentence_item("3", edges=[["A", "B"], ["A", "C"], ["D", "B"]]),
    ]
    run = [
        {"item_id": "1", "ranking": [*"DBxDGCEAF"]},
        {"item_id": "2", "ranking": [*"ADE"]},
        {"item_id": "3", "response": reply(items[2], "ABC", fenced=True)},
    ]
    return rk.load(write_study(tmp_path, items, {"s": run}))


def test_units_by_hand(small):
    frame = rk.units(small, budget=1).set_index(["item_id", "unit_id"])
    shown = frame.loc["1", ["kind", "affected", "rank", "in_cutoff", "hops", "rule"]].sort_index()
    assert shown.astype(object).fillna("").to_numpy().tolist() == [
        ["edited", True, 8, False, 0, "given"],
        ["downstream", True, 2, True, 1, "sum"],
        ["downstream", True, 6, False, 2, "below"],
        ["feeder", False, 1, True, "", ""],
        ["same_subject", False, 7, False, "", ""],
        ["unrelated", False, 9, False, "", ""],
        ["decoy", False, 5, False, "", ""],
    ]
    assert {*frame.loc["3", "rank"]} == {inf}
    assert rk.units(small, parser="unfence").query("item_id == '3'")["in_cutoff"].sum() == 3


@pytest.mark.parametrize("options", [{}, {"k": 3}, {"budget": 1.1, "parser": "unfence"}])
@pytest.mark.parametrize("seed", range(3))
def test_units_sum_to_the_scores(tmp_path, seed, options):
    random_study(tmp_path, seed=seed, repeats=2, faults=0.3)
    run = tmp_path / "runs" / "s01.jsonl"
    run.write_text("".join(run.read_text().splitlines(True)[3 + 10 * seed :]))
    study = rk.load(tmp_path).select(partitions=["report", "development"])
    frame, scores = rk.units(study, **options), rk.score(study, **options).set_index(KEYS)
    affected = frame[frame["affected"]].groupby(KEYS)
    assert affected["in_cutoff"].sum().tolist() == scores["n_found"].tolist()
    assert affected["in_cutoff"].mean().tolist() == scores["recall"].tolist()
    assert affected["rank"].max().tolist() == scores["completion_depth"].tolist()
    edited = frame.loc[frame["kind"] == "edited", "in_cutoff"]
    assert edited.tolist() == scores["edited_found"].tolist()


def test_units_without_candidates_and_without_rankings(tmp_path):
    (tmp_path / "qrels").write_text("q 0 a 1\nq 0 b 1\nq 0 c 0\n")
    (tmp_path / "run.txt").write_text("q Q0 c 1 2 t\nq Q0 b 2 1 t\n")
    study = rk.load(tmp_path / "qrels", tmp_path / "run.txt")
    assert rk.units(study)[["unit_id", "rank"]].to_numpy().tolist() == [["a", inf], ["b", 2]]
    for diagnostic in (rk.diagnostics.intrusions, rk.diagnostics.recovery_by_rule):
        with pytest.raises(rk.UnsupportedError, match="this study lacks"):
            diagnostic(study)
    with pytest.raises(rk.UnsupportedError, match="each item's depth"):
        rk.diagnostics.breakdown(study, by="depth")


def test_runs_are_read_again_only_once_whatever_the_selection(tmp_path):
    items = [
        {"item_id": name, "partition": name, "affected": ["a"], "documents": [*"ab"]}
        for name in ("dev", "report")
    ]
    answers = [{"item_id": "dev", "ranking": [*"ba"]}, {"item_id": "report", "ranking": ["a"]}]
    write_lines(path := tmp_path / "run.jsonl", answers)
    study = rk.load(items, [path])
    assert rk.units(study.select(partitions="dev"))["rank"].tolist() == [2, 1]
    path.unlink()
    assert rk.units(study.select(partitions="report"))["rank"].tolist() == [1, float("inf")]


def test_a_run_that_changed_since_loading_is_refused(small):
    write_lines(small.runs["s"].path, [{"item_id": "1", "ranking": ["A"]}])
    with pytest.raises(rk.InputError, match="has changed since"):
        rk.units(small)


def test_intrusions_by_hand(small):
    frame = rk.diagnostics.intrusions(small).set_index("kind")
    expected = {"feeder": 1, "same_subject": 0, "decoy": 1, "unrelated": 0}
    assert frame["estimate"].to_dict() == expected
    assert ({*frame["n_items"]}, {*frame["chance"]}) == ({1}, {2 / 3})


def test_breakdown_by_hand(small):
    def recall(by):
        frame = rk.diagnostics.breakdown(small, by=by, k=3).query("metric == 'recall'")
        return dict(zip(frame[by].astype(object).fillna("none"), frame["estimate"], strict=True))

    assert recall("depth") == {1: 0, 2: 1 / 3}
    assert recall("topic") == {"=x": 1 / 3, "['y']": 1 / 3, "none": 0}
    assert recall("level") == {1: 1 / 3, 2: 1 / 3, "none": 0}
    assert recall("measure") == {"stock": 2 / 9}
    assert recall("n_candidates") == {7: 2 / 9}
    assert recall("rule") == {"below": 0, "sum": 1 / 3}
    with pytest.raises(rk.InputError, match=r"unknown property 'topc'.*measure, level, topic"):
        recall("topc")


@pytest.fixture(scope="module")
def planted():
    """The example's items, ranked perfectly but for one planted fault, and at random."""
    study, rng = rk.load(runs=[]), random.Random(0)

    def run(demerit):
        for item in study.items:
            rules, affected = item.construction["rules"], item.affected_ids()
            order = {
                unit.unit_id: (demerit(item, unit, rules.get(unit.unit_id, {}).get("op")))
                + (unit.unit_id not in affected)
                for unit in item.units()
            }
            yield 0, Answer(item.item_id, ranking=sorted(order, key=order.get))

    faults = {
        "feeders": lambda item, unit, op: -2 * (unit.role == "feeder"),
        "thresholds": lambda item, unit, op: 2 * (op in ("above", "below")),
        "deep": lambda item, unit, op: 2 * (item.hops().get(unit.unit_id, 0) > 2),
        "random": lambda *_: 1e6 * rng.random(),
    }
    return study.with_runs({name: parse_run(study.key, run(one)) for name, one in faults.items()})


def test_a_ranker_that_prefers_feeders_is_caught(planted):
    frame = rk.diagnostics.intrusions(planted.select(systems=["feeders", "random"]))
    shares = frame.pivot(index="kind", columns="system", values="estimate")
    assert shares["feeders"].to_dict() == {
        "feeder": 1,
        "same_subject": 0,
        "decoy": 0,
        "unrelated": 0,
    }
    assert np.allclose(shares["random"], frame["chance"].iloc[0], atol=0.06)
    (sentence,) = _intrusions.findings(frame)
    assert sentence.startswith(
        "feeders ranks 100% (98–100) of feeders above a downstream unit, against 0%"
    )
    assert _intrusions.findings(frame[frame["system"] == "random"])[0].startswith("No real system")


def test_a_ranker_that_drops_thresholds_is_caught(planted):
    frame = rk.diagnostics.recovery_by_rule(planted.select(systems=["thresholds", "random"]))
    own = frame[frame["system"] == "thresholds"].set_index("rule")["estimate"]
    assert (own[["above", "below"]] < 0.1).all()
    assert (own.drop(["above", "below"]) == 1).all()
    (sentence,) = _recovery_by_rule.findings(frame)
    assert re.fullmatch(
        r"Recall for thresholds is 0\.0.* rule '(above|below)', against 1\.00.*", sentence
    )


def test_a_ranker_that_stops_at_two_hops_is_caught(planted):
    frame = rk.diagnostics.breakdown(planted.select(systems=["deep", "random"]), by="depth")
    (sentence,) = _breakdown.findings(frame)
    told = r"Completion for deep falls from 100% .*hops: [12]\) to 0% .*hops: [3-9]\)\."
    assert re.fullmatch(told, sentence)
    assert _breakdown.table(frame).header[:2] == ["System", "Depth in hops"]


def test_groups_that_do_not_differ_are_rarely_told_apart():
    rng, told = np.random.default_rng(0), 0
    rows = pd.MultiIndex.from_product([[*"abcd"], range(120)], names=KEYS[:2]).to_frame(index=False)
    for _ in range(100):
        scores = rows.assign(tag=rows["item_id"] % 6, complete=rng.integers(0, 2, len(rows)))
        told += "falls" in _breakdown.findings(rk.estimate(scores, by="tag"))[0]
    assert told <= 8


def test_the_command_line_groups_by_a_property(small):
    printed = CliRunner().invoke(
        main, ["table", str(small.path), "--by", "depth", "--format", "csv"]
    )
    assert printed.stdout == rk.diagnostics.breakdown(small, by="depth").to_csv(index=False)


def with_usage(tmp_path, count):
    """Twenty items that grow by 400 bytes each, of which every fourth is completed."""
    items = [five_sentence_item(f"{number:02}") for number in range(20)]
    for number, item in enumerate(items):
        item["documents"][0]["units"][2]["text"] = "word " * 80 * (number + 1)
    lines = [
        {
            "item_id": item["item_id"],
            "ranking": [*"ABC"][: 3 - (number % 4 > 0)],
            "input_tokens": count(300 + 100 * number),
            "output_tokens": 50,
        }
        for number, item in enumerate(items)
    ]
    silent = [{"item_id": item["item_id"], "ranking": []} for item in items]
    idle = [line | {"output_tokens": 9} for line in silent]
    return rk.load(write_study(tmp_path, items, {"model": lines, "silent": silent, "idle": idle}))


def test_token_cost_by_hand(tmp_path):
    frame = rk.diagnostics.token_cost(with_usage(tmp_path, int))
    assert frame[["system", "metric", "estimate", "per_complete"]].to_numpy().tolist() == [
        ["idle", "output_tokens", 9, inf],
        ["model", "input_tokens", 1250, 5000],
        ["model", "output_tokens", 50, 200],
    ]
    assert _token_cost.findings(frame) == [
        "A completed item costs 5,200 tokens with model.",
        "idle completed no item that has token counts.",
    ]
    assert _token_cost.table(frame).rows[1][-2:] == ["5,200", "20"]


@pytest.mark.parametrize(
    ("count", "named"),
    [
        (lambda n: min(n, 2048), "18, 19"),
        (lambda n: min(n, 1950), "17, 18, 19"),
        (lambda n: n if n < 2200 else 700, "19"),
    ],
)
def test_a_prompt_that_was_cut_short_is_named(tmp_path, count, named):
    frame = rk.diagnostics.token_cost(with_usage(tmp_path, count).select(systems="model"))
    assert {*frame["truncated"]} == {named}
    assert f"to model ({' and '.join(named.rsplit(', ', 1))})" in _token_cost.findings(frame)[0]


def tagged(tags):
    items = [{"item_id": f"q{at}", "affected": ["a"], "tags": one} for at, one in enumerate(tags)]
    return rk.load(items, {"sys": {item["item_id"]: ["a"] for item in items}})


@pytest.mark.parametrize("name", ["status", "budget", "k"])
def test_a_tag_is_not_taken_for_a_column_of_the_scores(name):
    with pytest.raises(rk.InputError, match=f"the tag '{name}' .* rename it"):
        rk.diagnostics.breakdown(tagged([{name: 1}, {name: 2}]), by=name)


def test_groups_too_small_to_compare_give_no_sentence():
    frame = rk.diagnostics.breakdown(tagged([{"lang": "de"}, {"lang": "en"}]), by="lang")
    assert rk.findings.breakdown(frame) == []


def test_an_absent_line_keeps_a_system_in_the_range_of_costs():
    def run(first, tokens):
        line = {"ranking": ["u"], "input_tokens": 500, "output_tokens": tokens}
        return [{"item_id": f"{n}", **line} for n in range(first, 50)]

    runs = {"a": run(0, 900), "b": run(1, 10), "pilot": run(45, 1)}
    study = rk.load({f"{n}": ["u"] for n in range(50)}, runs=runs)
    assert rk.findings.token_cost(rk.diagnostics.token_cost(study), study=study) == [
        "A completed item costs from 510 tokens with b to 1,400 tokens with a."
    ]


def test_the_name_of_a_rule_does_not_move_its_interval():
    lines = (rk.io.EXAMPLE / "items.jsonl").read_bytes().splitlines()

    def lower_ends(name):
        items = [json.loads(line) for line in lines[:10]]
        for item in items:
            for rule in item["construction"]["rules"].values():
                rule["op"] = name
        runs = {"m": {item["item_id"]: item["edges"][0] for item in items}}
        return rk.diagnostics.recovery_by_rule(rk.load(items, runs=runs))["conf_low"].tolist()

    assert lower_ends("percent_change") == lower_ends("percent_delta")


def test_reversals_keep_their_grouping_without_a_pair(small):
    alone = small.select(systems=small.systems[0])
    assert "partition" in rk.diagnostics.reversals(alone, by="partition")
