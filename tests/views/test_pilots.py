"""What is said of a part of a study does not pass for the whole."""

import pandas as pd
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis.reporting import opening
from tests.studies import five_sentence_item, write_study


def rows(system, items, repeat=0, **columns):
    return pd.DataFrame({"system": system, "item_id": [*items], "repeat": repeat, **columns})


def table(*parts):
    return rk.load(pd.concat(parts, ignore_index=True))


def notes(made):
    return [note for note in made.notes if note.startswith(("Items of", "Absent"))]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The full run finds the edit and one of its two dependents; the pilot, the edit alone."""
    items = [five_sentence_item(f"{n}", "selection" if n % 2 else "report") for n in range(60)]
    runs = {
        "full": [{"item_id": f"{n}", "ranking": [*"AB"]} for n in range(60)],
        "pilot": [{"item_id": f"{n}", "ranking": ["A"]} for n in range(20)],
    }
    return rk.load(write_study(tmp_path_factory.mktemp("study"), items, runs))


def test_findings_on_the_whole_study_come_from_its_full_runs(study):
    (recovery,) = rk.findings.recovery(rk.diagnostics.recovery(study), study=study)
    assert recovery.startswith("full finds the edited sentence in 100% of items, but only 50%")
    gaps = rk.diagnostics.partition_differences(study)
    assert "for full, " in rk.findings.partition_differences(gaps, study=study)[0]


def test_a_finding_on_a_pilot_gives_its_size(study):
    frame = rk.diagnostics.recovery(study).query("system == 'pilot'")
    assert rk.findings.recovery(frame, study=study)[0].startswith("pilot (run on 20 items) finds")


def test_a_heading_counts_a_run_and_not_its_largest_subgroup():
    study = table(
        rows("a", range(40), recall=1, partition=["x"] * 30 + ["y"] * 10),
        rows("b", range(30), recall=1, partition="x"),
    )
    scores = rk.score(study).assign(odd=lambda rows: rows["item_id"].astype(int) % 2)
    frame = rk.estimate(scores, by="odd")
    assert "Other items (30 items)" in rk.tables.breakdown(frame, study=study).to_markdown()
    assert "Other items, not" in rk.tables.breakdown(frame).to_markdown()


def test_results_on_a_part_by_design_keep_the_notes_of_the_study():
    study = table(
        rows("a", range(50), recall=1, partition="report"),
        rows("a", range(20), 1, recall=0, partition="report"),
    )
    assert notes(rk.tables.repeat_variance(rk.diagnostics.repeat_variance(study), study=study)) == [
        "Items of the report partition.",
        "Absent repeats, which are left out: a 30.",
    ]
    assert opening._extent(study, "a", told=True) == ["2 repeats of 20 items"]
    study = table(
        rows("a", range(35), recall=1, partition="report"),
        rows("b", range(20, 50), recall=0, partition="report"),
    )
    made = rk.tables.comparisons(rk.compare(rk.score(study)), study=study)
    assert notes(made)[0] == "Items of the report partition."


def test_a_filter_on_one_system_takes_away_the_notes_of_the_study():
    key = {f"{n}": ["u"] for n in range(20)}
    study = rk.load(key, runs={"a": key, "b": {item: ["u"] for item in [*key][2:]}})
    scores = rk.score(study)
    assert notes(rk.tables.headline(rk.estimate(scores), study=study)) == [
        "Absent lines, which score zero: b 2."
    ]
    assert not notes(rk.tables.headline(rk.estimate(scores.query("status == 'ok'")), study=study))


def test_a_depth_that_puts_completion_out_of_reach_is_told():
    key = {"a": [*"u"], "b": [*"uv"], "c": [*"uvw"], "d": [*"uv"]}
    study = rk.load(key, runs={"perfect": key})
    told = rk.findings.headline(rk.estimate(rk.score(study, k=2)), study=study)
    assert "75%" in told[0]
    assert told[-1] == (
        "G is above 2 in 1 of the study's 4 items, so at depth 2 even a perfect ranking would "
        "complete 75%."
    )
    assert len(rk.findings.headline(rk.estimate(rk.score(study, k=3)), study=study)) == 1


def test_a_table_without_replies_names_its_depth_and_no_parser():
    study = table(rows("a", range(30), **{"recall@10": [1, 0.5, 0] * 10}))
    made = rk.tables.power(rk.diagnostics.power(study), study=study)
    assert "Complete-closure@10" in made.rows
    assert not any("parser" in note for note in made.notes)


def test_parsers_are_compared_on_the_answers_that_all_have_read():
    recall = [0] * 10 + [1] * 20
    study = table(
        rows("a", range(30), recall=recall, parser="strict"),
        rows("a", range(10), recall=0, parser="unfence"),
        rows("a", range(30), recall=recall, parser="extract"),
    )
    frame = rk.diagnostics.reparse(study)
    assert ({*frame["estimate"]}, {*frame["n_items"]}) == ({0}, {10})


def test_a_built_hard_study_says_whose_edition_it_is(tmp_path):
    for edition, is_told in (("hard", True), ("recipe", False)):
        built = rk.benchmark.build(
            rk.io.EXAMPLE / "facts.csv", tmp_path / edition, items=2, edition=edition
        )
        assert ("not the post's" in opening.limits(rk.load(built))) == is_told
