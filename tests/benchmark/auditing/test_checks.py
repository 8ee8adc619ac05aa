from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.auditing.candidates import Candidates
from ripplekb_analysis.benchmark.auditing.concentration import shape_classes
from ripplekb_analysis.benchmark.auditing.results import share_verdict
from ripplekb_analysis.benchmark.auditing.shortcuts import SHORTCUTS
from ripplekb_analysis.benchmark.criteria import SHA256
from ripplekb_analysis.benchmark.lexical import bm25_scores, content_words
from ripplekb_analysis.cli import main
from ripplekb_analysis.items import Document, Edit, Item, Unit
from tests.studies import five_sentence_item, random_study, write_study


def item_of(texts, edges=()):
    units = [Unit(str(at), text) for at, text in enumerate(texts)]
    edges = [(str(source), str(target)) for source, target in edges]
    return Item("i", edit=Edit("0"), documents=[Document(units=units)], edges=edges)


def audited(folder, items):
    return rk.benchmark.audit(rk.load(write_study(folder, items, {}))).set_index("check")


def test_the_criteria_are_those_fixed_before_the_first_build():
    assert SHA256 == {
        "recipe": "853671834b092c1bcf0ea553cdca4fc7dd4398caf0592c8953358ffb0d3f0f20",
        "hard": "5132f6142b42baa006693b57b3276d1252517005d2ed8330d3d95e7fec18ff9c",
    }


@settings(max_examples=40)
@given(st.lists(st.integers(0, 2), min_size=6, max_size=6), st.integers(1, 3), st.booleans())
def test_completion_is_the_mean_over_every_order_of_ties(scores, size, pin_edit):
    def completes(order):
        ranking = sorted(order, key=lambda at: (not (pin_edit and at == 0), -scores[at]))
        return set(range(size)) <= set(ranking[: 2 * size])

    candidates = Candidates([item_of("abcdef", [(0, at) for at in range(1, size)])])
    expected = np.mean([completes(order) for order in permutations(range(6))])
    found = candidates.completion(np.array(scores, float), pin_edit=pin_edit)
    assert found == pytest.approx(expected)


TEXTS = st.lists(st.sampled_from(["North", "north", "the", "1,204", "1204", "?"])).map(" ".join)


@settings(max_examples=60)
@given(st.lists(st.tuples(TEXTS.filter(bool), st.lists(TEXTS, min_size=1)), min_size=1, max_size=3))
def test_bm25_of_all_items_at_once_is_that_of_bm25s_on_each(cases):
    items = [item_of(texts) for _, texts in cases]
    for item, (query, _) in zip(items, cases, strict=True):
        item.edit.description = query
    expected = [bm25_scores(content_words(q), [*map(content_words, texts)]) for q, texts in cases]
    assert SHORTCUTS["bm25"].scores(Candidates(items)) == pytest.approx(np.concatenate(expected))


def test_items_without_a_word_are_audited(tmp_path):
    units = [{"unit_id": str(at), "text": ""} for at in range(6)]
    item = {"edit": {"unit_id": "0", "description": "?"}, "documents": [{"units": units}]}
    checks = audited(tmp_path, [item | {"item_id": n, "edges": [[0, 1]]} for n in range(10)])
    # The one downstream unit must fall in three places out of five.
    tied = checks.loc[["classifier", "names_by_depth", "entity_opening"], "value"]
    assert tied.tolist() == pytest.approx([0.6] * 3)


def test_shapes_are_isomorphism_classes():
    graphs = [
        [(0, 1), (0, 2), (1, 3)],
        [(0, 3), (0, 2), (2, 1), (5, 1)],  # the same, renamed and with a feeder
        [(0, 1), (1, 2), (1, 3)],  # the same degrees, but the fork comes later
        [(0, 1), (0, 2), (1, 3), (3, 4)],
        [(0, 1), (0, 2), (1, 3), (2, 4)],  # the same degrees again
    ]
    classes = shape_classes([item_of("abcdef", edges) for edges in graphs])
    assert classes[0] == classes[1]
    assert len(set(classes)) == 4


def test_names_are_told_from_other_capitalised_openings():
    openings = {
        "North stores 120 crates.": True,
        "Combined stock at North is high.": False,
        "The combined stock is low.": False,
        "The Harbour total is 5.": True,
        "At Harbour, all is well.": False,
        "“Müller” holds 7.": True,
        "12 crates are lost.": False,
        "": False,
    }
    assert Candidates([item_of(openings)]).entity_openings.tolist() == list(openings.values())


@pytest.mark.parametrize("n", [1, 3, 10, 30, 90])
def test_a_small_study_fails_only_beyond_luck(n):
    for count in range(n + 1):
        rejects = binomtest(count, n, 0.25, alternative="greater").pvalue <= 0.01
        expected = "pass" if count <= n / 4 else "fail" if rejects else "inconclusive"
        assert share_verdict(count / n, 0.25, n) == expected


def test_a_full_study_is_held_to_the_limit_itself():
    assert [share_verdict(count / 100, 0.25, 100) for count in (25, 26)] == ["pass", "fail"]


def test_the_five_sentence_item_gives_hand_worked_values(tmp_path):
    checks = audited(tmp_path, [five_sentence_item()])
    # The reading order is A D E B C, so each affected unit fills one fifth.
    assert checks.loc["fifth_share", "value"] == pytest.approx(1 / 3)
    # The cutoff of six takes in all five units, which one item cannot tell from luck.
    assert checks.loc["bm25", ["value", "verdict"]].tolist() == [1, "inconclusive"]
    assert checks.loc["chance_recall", ["value", "verdict"]].tolist() == [1, "off target"]
    assert checks.loc["units", ["value", "verdict"]].tolist() == [1, "fail"]
    assert checks.loc["classifier", "detail"] == "needs 10 sources"
    assert set(checks["criteria_sha256"]) == {SHA256["recipe"]}


def test_the_classifier_never_sees_the_source_that_it_is_tested_on(tmp_path):
    def item(source, copy):
        # Each source has its own word for affected units, and another for the rest.
        marks = [f"{'x' * source}{'yes' if at < 3 else 'non'}" for at in range(12)]
        return {
            "item_id": f"{source}-{copy}",
            "source_id": str(source),
            "edit": {"unit_id": "0"},
            "documents": [{"units": [{"unit_id": at, "text": t} for at, t in enumerate(marks)]}],
            "edges": [[0, 1], [0, 2]],
        }

    checks = audited(tmp_path, [item(source, copy) for source in range(10) for copy in range(5)])
    # All units tie: two affected ones must fall in the five places left, out of eleven.
    assert checks.loc["classifier", "value"] == pytest.approx(5 / 11 * 4 / 10)


def test_the_order_of_items_changes_no_value(tmp_path):
    folder = random_study(tmp_path, 30, 0)
    before = rk.benchmark.audit(rk.load(folder))["value"]
    lines = (folder / "items.jsonl").read_text().splitlines(keepends=True)
    (folder / "items.jsonl").write_text("".join(reversed(lines)))
    pd.testing.assert_series_equal(rk.benchmark.audit(rk.load(folder))["value"], before)


def test_each_check_uses_the_items_that_have_what_it_needs(tmp_path):
    bare = {"item_id": "x", "affected": ["a"], "documents": [{"units": [{"unit_id": "a"}]}]}
    checks = audited(tmp_path, [five_sentence_item(), bare, {"item_id": "y", "affected": ["a"]}])
    assert checks.loc[["identifier_text", "length", "shape_share"], "n_items"].tolist() == [2, 1, 1]
    alone = audited(tmp_path, [bare])
    assert alone.loc["length", ["verdict", "detail"]].tolist() == [
        "not checked",
        "needs the units' text",
    ]


@pytest.mark.parametrize(
    "files",
    [
        {"qrels": "q 0 a 1\n", "runs/s": "q Q0 a 1 1.0 s\n"},
        {"scores.csv": "system,item_id,recall\ns,1,0.5\n"},
    ],
)
def test_a_study_without_items_is_told_that_nothing_was_checked(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    result = CliRunner().invoke(main, ["audit", str(tmp_path)])
    assert result.exit_code == 0
    assert "could check nothing" in result.output
    with pytest.raises(rk.InputError, match="need the candidate units"):
        rk.plots.audit(rk.benchmark.audit(rk.load(tmp_path)))


def test_csv_output_holds_nothing_but_the_frame(tmp_path):
    write_study(tmp_path, [five_sentence_item()], {})
    result = CliRunner().invoke(main, ["audit", str(tmp_path), "--format", "csv"])
    assert result.stdout == rk.benchmark.audit(rk.load(tmp_path)).to_csv(index=False)
    assert "The items fail" in result.stderr
