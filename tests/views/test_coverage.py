"""Every table says which lines were absent and which partitions were scored."""

import pandas as pd
import pytest

import ripplekb_analysis as rk
from tests.studies import five_sentence_item, write_study
from tests.views.catalogue import OF_SYSTEMS, answer

ZERO = "Absent lines, which score zero: nearly 2."
SKIPPED = "Absent lines in the partitions of partial runs, which are left out: pilot 6."


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Ten development items and twenty report items; every answer that is given is right."""
    items = [five_sentence_item(f"{n}", "development" if n < 10 else "report") for n in range(30)]
    lines = [{"item_id": item["item_id"], "ranking": [*"ABC"]} for item in items]
    failed = [
        {"item_id": item["item_id"], "failure": "provider_error", "error": "no route"}
        for item in items
    ]
    runs = {"whole": lines, "nearly": lines[2:], "pilot": lines[:4], "down": failed}
    return rk.load(write_study(tmp_path_factory.mktemp("study"), items, runs))


@pytest.mark.parametrize("with_study", [True, False])
def test_a_partial_run_is_listed_apart(study, with_study):
    given = {"study": study} if with_study else {}
    table = rk.tables.headline(rk.estimate(rk.score(study)), **given)
    assert table.rows[2] == "Partial run (4 of 30 items), not ranked with the above"
    assert [row[1].split()[0] for row in (*table.rows[:2], table.rows[3])] == [
        "100%",
        "93%",
        "100%",
    ]
    assert {ZERO, SKIPPED} <= {*table.notes}
    assert {ZERO, SKIPPED} <= {*rk.tables.comparisons(rk.compare(rk.score(study)), **given).notes}


@pytest.mark.parametrize("name", ["recovery", "failures", "misses", "ranks", "budget_curve"])
def test_diagnostics_count_absent_lines(study, name):
    (record,) = (record for record in OF_SYSTEMS if record.name == name)
    assert {ZERO, SKIPPED} <= {*record.table(answer(record, study), study=study).notes}


@pytest.mark.parametrize(
    "name", ["ranks", "power", "fragility", "robustness", "calibrate_cutoff", "recovery"]
)
def test_a_frame_alone_tells_of_absent_lines(name):
    scores = rk.score(rk.load().select(systems=["bm25", "chain"]))
    absent = (scores["system"] == "chain") & (scores["item_id"] < "003")
    (record,) = (record for record in OF_SYSTEMS if record.name == name)
    notes = record.table(answer(record, rk.load(scores[~absent]))).notes
    assert f"Absent lines, which score zero: chain {absent.sum()}." in notes


def test_trec_runs_are_not_said_to_have_replies(tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "qrels.txt").write_text("q1 0 a 1\n")
    (tmp_path / "runs" / "mine.txt").write_text("q1 Q0 a 1 0.9 mine\n")
    study = rk.load(tmp_path)
    table = rk.tables.headline(rk.estimate(rk.score(study)), study=study)
    assert "Readable" not in table.header and not any("parser" in note for note in table.notes)


def test_only_scored_partitions_are_named(study):
    alone, pair = study.select(systems="pilot"), study.select(systems=["pilot", "whole"])
    table = rk.tables.headline(rk.estimate(rk.score(alone)), study=alone)
    assert table.rows[0] == "Partial run (4 of 30 items)"
    assert "Items of the development partition." in table.notes
    paired = rk.tables.comparisons(rk.compare(rk.score(pair)), study=pair)
    assert "Items of the development partition." in paired.notes


def test_a_run_with_no_item_in_the_selection_has_no_place(study):
    report = study.select(partitions="report")
    table = rk.tables.recovery(rk.diagnostics.recovery(report), study=report)
    assert [row[0] for row in table.rows] == ["nearly", "whole"]


@pytest.mark.parametrize("with_study", [True, False])
def test_a_run_that_stops_in_a_later_partition_is_listed_apart(study, with_study):
    whole = rk.score(study.select(systems="whole"))
    early = whole[whole["item_id"].astype(int) < 15].assign(system="early")
    both = rk.load(pd.concat([early, whole])[["system", "item_id", "partition", "complete"]])
    frame = rk.estimate(rk.score(both), by="partition")
    rows = rk.tables.partitions(frame, study=both if with_study else None).rows
    assert rows[1] == "Partial run (15 of 30 items), not ranked with the above"
    assert [rows[0][0], rows[2][0]] == ["whole", "early"]


def test_a_run_without_a_score_is_named_with_its_cause(study):
    estimates = rk.estimate(rk.score(study))
    table, told = (view.headline(estimates, study=study) for view in (rk.tables, rk.findings))
    assert table.notes[-1] == "Not scored: down (every request failed)."
    assert told[-1] == table.notes[-1] and told[-1].weight > 1


@pytest.mark.parametrize(
    "name", ["headline", "comparisons", "recovery_by_hops", "breakdown", "power"]
)
def test_a_study_does_not_speak_for_scores_that_were_filtered(study, name):
    (record,) = (record for record in OF_SYSTEMS if record.name == name)
    whole = record.table(answer(record, study), study=study).notes
    assert {"Items of the development and report partitions.", ZERO} <= {*whole}
    notes = record.table(answer(record, study.select(partitions="report")), study=study).notes
    assert not any(note.startswith(("Items of", "Absent")) for note in notes)
