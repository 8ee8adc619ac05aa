"""Each rule of construction, broken in turn in a hand-worked item."""

from collections import Counter

import pytest

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.generator.construction import rule_checks, rule_descriptions
from tests.studies import five_sentence_item, write_study

SMALL = {"documents", "units", "affected"}


def worked(**changes):
    """The five-sentence item with its rules: 120 + 1,084 = 1,204, which 180 takes past 1,250."""
    rules = {
        "A": {"op": "given", "value": "120"},
        "D": {"op": "given", "value": "1084"},
        "B": {"op": "sum", "value": "1204", "inputs": ["A", "D"]},
        "C": {"op": "below", "value": True, "inputs": ["B"], "constant": "1250"},
    }
    for key, change in changes.items():
        rules[key] |= change
    return five_sentence_item(construction={"subject": "North", "rules": rules})


def problems(folder, *items):
    frame = rk.benchmark.construction_problems(rk.load(write_study(folder, items, {})))
    return {row.rule: row.problem for row in frame.itertuples() if row.rule not in SMALL}


def test_the_example_breaks_no_rule_and_all_are_checked():
    study = rk.load()
    assert rk.benchmark.construction_problems(study).empty
    assert Counter(rule for _, rule, _ in rule_checks(study)) == dict.fromkeys(
        rule_descriptions("recipe"), 150
    )


def test_an_item_without_rules_is_checked_as_far_as_it_can_be(tmp_path):
    study = rk.load(write_study(tmp_path, [five_sentence_item()], {}))
    assert rk.benchmark.construction_problems(study).to_numpy().tolist() == [
        ["007", "documents", "has 2, not 3 to 4"],
        ["007", "units", "has 5, not 14 to 26"],
        ["007", "affected", "has 3, not 4 to 7"],
    ]
    coverage = Counter(rule for _, rule, _ in rule_checks(study))
    assert (coverage["value_tokens"], coverage["changes"]) == (1, 0)


def test_the_worked_item_lacks_only_decoys(tmp_path):
    assert set(problems(tmp_path, worked())) == {"distractors"}


@pytest.mark.parametrize(
    ("changes", "rule", "ending"),
    [
        ({"B": {"value": "1205"}}, "true_before", ": B"),
        ({"B": {"value": "1205"}}, "stated", ": B"),
        ({"C": {"constant": "1300"}}, "changes", ": C"),
        ({"B": {"inputs": ["A", "A"]}}, "edges", ": D → B"),
        ({"B": {"inputs": ["A", "C"]}}, "true_before", "a cycle or a wrong input"),
        ({"B": {"inputs": ["A", "Z"]}}, "changes", "a cycle or a wrong input"),
    ],
)
def test_a_broken_rule_names_its_unit(tmp_path, changes, rule, ending):
    assert problems(tmp_path, worked(**changes))[rule].endswith(ending)


def test_a_change_that_the_key_misses_is_found(tmp_path):
    item = worked() | {"edges": [["A", "B"], ["D", "B"]]}
    assert problems(tmp_path, item)["changes"].endswith(": C")


@pytest.mark.parametrize(
    ("text", "leaks"), [("Up from 120.", True), ("Soon 180.0.", True), ("Now 1,120.", False)]
)
def test_an_edited_value_downstream_is_found_as_a_whole_number(tmp_path, text, leaks):
    item = five_sentence_item()
    item["documents"][1]["units"][0]["text"] = text
    assert ("value_tokens" in problems(tmp_path, item)) == leaks


def test_the_edited_unit_must_show_the_old_value(tmp_path):
    item = five_sentence_item()
    item["documents"][0]["units"][0]["text"] = "North stores 180 crates."
    assert set(problems(tmp_path, item)) == {"old_value_shown"}


def test_five_hops_in_one_document(tmp_path):
    item = {
        "item_id": "1",
        "edit": {"unit_id": "a"},
        "documents": [{"units": [{"unit_id": key} for key in "abcdef"]}],
        "edges": [list(pair) for pair in ("ab", "bc", "cd", "de", "ef")],
    }
    assert problems(tmp_path, item) == {
        "hops": "too many hops from the edit: f",
        "across_documents": "all affected units are in one document",
    }


def test_one_subject_in_two_items(tmp_path):
    assert "own_source" in problems(tmp_path, worked(), worked() | {"item_id": "008"})


def test_another_tools_construction_field_is_passed_over(tmp_path):
    assert not problems(tmp_path, five_sentence_item(construction="by hand"))


def test_a_damaged_rule_is_a_problem_of_its_item_alone(tmp_path):
    damaged = worked(B={"op": "average"}) | {"item_id": "008"}
    study = rk.load(write_study(tmp_path, [worked(C={"constant": "1300"}), damaged], {}))
    found = rk.benchmark.construction_problems(study)
    assert {("007", "changes"), ("008", "true_before")} <= set(
        zip(found["item_id"], found["rule"], strict=True)
    )
