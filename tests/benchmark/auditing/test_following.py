"""Name-following and the graph classifier, on items whose outcomes are planted."""

from math import comb
from random import Random

import pytest

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.auditing.mentions import named_in_text
from ripplekb_analysis.benchmark.criteria import SHA256
from tests.studies import write_study

FOLLOWING = ["names_by_breadth", "names_by_depth", "names_by_branch"]


def item_of(number, parents, moved, kinds=None, edition="hard"):
    """Unit 0 is edited, and unit n mentions parents[n]. The text gives nothing away."""
    order = Random(number).sample([0, *parents], len(parents) + 1)
    rules = {
        str(unit): {"op": (kinds or {}).get(unit, "cap"), "inputs": [str(parent)]}
        for unit, parent in parents.items()
    }
    return {
        "item_id": number,
        "edit": {"unit_id": "0"},
        "documents": [{"units": [{"unit_id": unit, "text": "it is so"} for unit in order]}],
        "edges": [[parents[unit], unit] for unit in moved],
        "construction": {"edition": edition, "rules": rules},
    }


def chains(lengths):
    """Chains that hang from the edit: 101, 102 and so on, then 201, 202."""
    return {
        100 * chain + step: 100 * chain + step - 1 if step > 1 else 0
        for chain, length in enumerate(lengths, 1)
        for step in range(1, length + 1)
    }


def audited(folder, items):
    return rk.benchmark.audit(rk.load(write_study(folder, items, {}))).set_index("check")


def test_names_lead_from_the_subject_through_labelled_figures():
    texts = [
        "On file, Ąžuolynas has 84 hectares.",
        "The North total adds the area of Ąžuolynas to the area of the Pitch Lake.",
        "On file, the Pitch Lake has 10 hectares.",
        "The South fee is twice the North total.",
        "The North office is closed.",
    ]
    assert named_in_text(texts, 0).hops == {0: 0, 1: 1, 3: 2}


def test_names_without_capitals_are_followed_too():
    texts = [
        "The head count is 9.",
        "The road grant is twice the head count.",
        "The bus fare is 2.",
    ]
    assert named_in_text(texts, 0).hops == {0: 0, 1: 1}


@pytest.mark.parametrize(
    ("lengths", "moved", "check", "direction"),
    [
        ([5, 5, 5, 5], [101, 201, 301], "names_by_breadth", "nearest first"),
        ([5, 9, 5, 5], [201, 202, 203], "names_by_depth", "longest chain first"),
        ([8, 3, 8, 8], [201, 202, 203], "names_by_depth", "shortest chain first"),
        ([8, 3, 8, 8], [201, 202, 203], "names_by_branch", "smallest first"),
        ([5, 9, 5, 5], [201, 202, 203], "names_by_branch", "largest first"),
    ],
)
def test_each_order_catches_the_leak_that_suits_it(tmp_path, lengths, moved, check, direction):
    checks = audited(tmp_path, [item_of(n, chains(lengths), moved) for n in range(8)])
    assert checks.loc[check, "value"] == pytest.approx(1)
    assert checks.loc[check, "verdict"] == "fail"
    assert checks.loc[check, "detail"] == f"{direction}, on the true graph"
    assert set(checks["criteria_sha256"]) == {SHA256["hard"]}


def one_chain_moves(number, telling):
    top = 100 * Random(-number).randint(1, 8)
    moved = [top + 1, top + 2, top + 3, top + 4]
    return item_of(number, chains([7] * 8), moved, {top + 1: "sum"} if telling else {})


def test_a_change_that_no_order_or_kind_foretells_passes(tmp_path):
    checks = audited(tmp_path, [one_chain_moves(n, telling=False) for n in range(100)])
    assert set(checks.loc[[*FOLLOWING, "classifier"], "verdict"]) == {"pass"}
    # Breadth on the true graph completes nothing, so chance counts: four units in nine places.
    assert checks.loc["names_by_breadth", "value"] == pytest.approx(comb(9, 4) / comb(56, 4))


def test_the_classifier_learns_a_kind_of_rule_that_tells(tmp_path):
    checks = audited(tmp_path, [one_chain_moves(n, telling=True) for n in range(30)])
    assert checks.loc["classifier", ["value", "verdict"]].tolist() == [1, "fail"]
    assert "fail" not in set(checks.loc[FOLLOWING, "verdict"])


def test_the_classifier_learns_that_a_cap_which_repeats_its_limit_binds(tmp_path):
    items = [one_chain_moves(n, telling=False) for n in range(30)]
    for item in items:
        moved = {unit for _, unit in item["edges"]}
        for unit in item["documents"][0]["units"]:
            unit["text"] = f"at most 50, so {40 if unit['unit_id'] in moved else 50}"
    assert audited(tmp_path, items).loc["classifier", "value"] == pytest.approx(1)


def test_one_item_of_another_edition_brings_the_recipes_criteria(tmp_path):
    items = [item_of(n, chains([3, 3]), [101], edition=e) for n, e in enumerate(["hard", None])]
    assert set(audited(tmp_path, items)["edition"]) == {"recipe"}


def test_name_following_fails_hard_items_and_no_recipe_items():
    study = rk.load(runs=[]).select(partitions="development")
    checks = rk.benchmark.audit(study).set_index("check").loc[FOLLOWING]
    assert set(checks["verdict"]) == {"known shortcut"}
    for item in study.items:
        item.construction["edition"] = "hard"
    checks = rk.benchmark.audit(study).set_index("check").loc[FOLLOWING]
    assert set(checks["verdict"]) == {"fail"}


@pytest.mark.parametrize("rules", [None, [1], {"1": 2}, {"101": {"op": "sum", "inputs": ["x"]}}])
def test_a_damaged_record_does_not_stop_the_audit(tmp_path, rules):
    items = [item_of(n, chains([3, 3]), [101]) for n in range(10)]
    items[0]["construction"]["rules"] = rules
    assert audited(tmp_path, items).loc["names_by_depth", "n_items"] == 10
