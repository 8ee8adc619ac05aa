import json
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from sklearn.metrics import cohen_kappa_score

import ripplekb_analysis as rk
from ripplekb_analysis.benchmark.reviewing.record import Judgement, closure_edges
from ripplekb_analysis.benchmark.reviewing.revising import revised_key
from ripplekb_analysis.cli import main
from ripplekb_analysis.items import Edit, Item
from tests.benchmark.reviewing import made_up

LIBREOFFICE = shutil.which("soffice") or shutil.which("libreoffice")


@pytest.fixture(scope="module")
def adjudicated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("review")
    return made_up.adjudicate(made_up.make_study(folder / "old"), folder / "review", folder / "new")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_hand_worked_result(study):
    """Item 007 loses C, item 1e5 gains E, and item NA keeps its key."""
    keys = {item.item_id: "".join(sorted(item.affected_ids())) for item in study.items}
    assert keys == {"007": "AB", "1e5": "ABCE", "NA": "ABC"}
    scores = rk.benchmark.both_keys(study).set_index(["system", "metric", "variant"])["estimate"]
    expected = {
        # A, B: two of three before; then all of 007, half of 1e5 and two thirds of NA.
        ("short", "recall"): (2 / 3, (1 + 1 / 2 + 2 / 3) / 3),
        ("short", "complete"): (0, 1 / 3),
        ("short", "downstream_recall"): (1 / 2, (1 + 1 / 3 + 1 / 2) / 3),
        # D, E, C, A, B: the cutoff of 007 shrinks from six to four, which shuts out B.
        ("late", "recall"): (1, (1 / 2 + 1 + 1) / 3),
        ("late", "complete"): (1, 2 / 3),
        ("late", "edited_found"): (1, 1),
    }
    for row, (before, after) in expected.items():
        found = [scores[(*row, variant)] for variant in ("original", "adjudicated", "change")]
        assert found == pytest.approx([before, after, after - before])


@pytest.mark.skipif(not LIBREOFFICE, reason="LibreOffice is not installed")
def test_workbooks_resaved_by_libreoffice_change_the_key_as_worked_by_hand(tmp_path):
    old, review, new = (
        made_up.make_study(tmp_path / "old").path,
        tmp_path / "review",
        tmp_path / "new",
    )
    before = contents(old)

    def step(name, *options):
        result = CliRunner().invoke(main, ["review", name, str(old), str(review), *options])
        assert result.exit_code == 0, result.output
        return result.output

    def resave(paths):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        convert = ["--headless", "--convert-to", "xlsx", "--outdir", tmp_path / "saved"]
        subprocess.run([LIBREOFFICE, profile, *convert, *paths], check=True, capture_output=True)
        for path in paths:
            (tmp_path / "saved" / path.name).replace(path)

    step("export")
    resave(made_up.fill_stage(review, "1-blind", made_up.BLIND))
    assert "Blind: units" in step("check")
    resave(made_up.fill_stage(review, "2-check", made_up.CHECK))
    assert "edge B to C" in step("adjudicate")
    made_up.fill(review / "3-adjudication.xlsx", made_up.RULINGS)
    resave([review / "3-adjudication.xlsx"])
    assert "Changes to the key" in step("apply", "-o", str(new))

    assert_hand_worked_result(rk.load(new))
    assert contents(old) == before


def test_the_library_gives_the_same_result(adjudicated):
    assert_hand_worked_result(adjudicated)


def test_the_new_study_keeps_all_else(adjudicated):
    lines = [json.loads(line) for line in adjudicated.files[0].read_text().splitlines()]
    assert [line["note"] for line in lines] == ["kept"] * 3
    assert lines[0]["edges"] == [["A", "B"], ["D", "B"]]
    assert "edges" not in lines[1]
    assert adjudicated.system_info["late"].label == "=1+1"
    assert "reviewed and adjudicated" in adjudicated.description


def test_agreement_equals_hand_counts_and_scikit_learn(adjudicated):
    frame = rk.benchmark.review_agreement(adjudicated)
    between = frame[frame["other"] == "B"].set_index(["stage", "subject"])
    counts = between[["n_judgements", "agreement", "items_identical"]]
    assert counts.loc["blind", "units"].tolist() == pytest.approx([15, 13 / 15, 1])
    assert counts.loc["check", "units"].tolist() == pytest.approx([12, 11 / 12, 2])
    assert counts.loc["check", "edges"].tolist() == pytest.approx([6, 5 / 6, 2])
    blind = rk.benchmark.review_judgements(adjudicated, stage="blind")
    pairs = [("first", "second"), ("first", "in_key"), ("second", "in_key")]
    expected = [cohen_kappa_score(blind[one], blind[other]) for one, other in pairs]
    assert frame["kappa"][:3].tolist() == pytest.approx(expected)


def test_the_tables_list_what_was_disputed_and_what_changed(adjudicated):
    assert rk.tables.disagreements(rk.benchmark.review_judgements(adjudicated)).rows == [
        ["1e5", "unit E", "no", "A", "B", "yes"],
        ["NA", "edge B to C", "yes", "A", "B", "yes"],
    ]
    changes = rk.benchmark.key_changes(adjudicated)
    assert rk.tables.key_changes(changes).rows == [
        ["007", "", "C", "3", "2", "1", "kept"],
        ["1e5", "E", "", "3", "4", "0", "dropped"],
    ]
    assert "2 of the 3 items" in rk.findings.key_changes(changes)[0]
    assert "from 100% to 67%" in " ".join(
        rk.findings.both_keys(rk.benchmark.both_keys(adjudicated))
    )


def test_a_selection_is_scored_under_both_keys_alone(adjudicated):
    frame = rk.benchmark.both_keys(adjudicated.select(partitions="development", systems="short"))
    assert set(frame["system"]) == {"short"}
    assert set(frame.loc[frame["variant"] == "change", "estimate"]) == {0}


@given(st.data())
def test_the_revised_key_is_exactly_the_accepted_units(data):
    pairs = st.tuples(st.sampled_from("abcde"), st.sampled_from("abcde"))
    item = Item("i", edit=Edit("a"), edges=data.draw(st.lists(pairs, max_size=8)))
    places = [(None, unit_id) for unit_id in "bcde"] + closure_edges(item)
    judgements = [
        Judgement("i", unit_id, True, (data.draw(st.booleans()),) * 2, source)
        for source, unit_id in places
    ]
    revised = replace(item, **{"edges": None} | revised_key(item, judgements))
    accepted = {one.unit_id for one in judgements[:4] if one.answers[0]}
    assert set(revised.affected_ids()) == {"a", *accepted}
    rejected = {(one.depends_on, one.unit_id) for one in judgements[4:] if not one.answers[0]}
    assert set(revised.edges or ()) <= set(item.edges) - rejected


def test_a_second_review_keeps_the_first_and_the_original_key(adjudicated, tmp_path):
    """The second review takes C from item NA, and leaves the other two alone."""
    folder, before = tmp_path / "again", adjudicated.path / "review"
    rk.benchmark.export_review(adjudicated, folder, partitions="development")
    made_up.fill_stage(folder, "1-blind", made_up.BLIND)
    rk.benchmark.export_check(adjudicated, folder)
    answers = made_up.KEY | made_up.EDGES | {("NA", "C"): "no"}
    made_up.fill_stage(folder, "2-check", dict.fromkeys("AB", answers))
    twice = rk.load(rk.benchmark.apply_review(adjudicated, folder, tmp_path / "twice"))

    after = twice.path / "review"
    for old, new in [
        (before / "review.json", "review-1.json"),
        (before / "original-items.jsonl", "original-items.jsonl"),
        (adjudicated.files[0], "items-after-review-1.jsonl"),
    ]:
        assert old.read_bytes() == (after / new).read_bytes()
    changes = rk.benchmark.key_changes(twice)[["item_id", "added", "removed"]]
    assert changes.to_numpy().tolist() == [["007", "", "C"], ["1e5", "E", ""], ["NA", "", "C"]]
    first = rk.benchmark.review_agreement(twice, after / "review-1.json")
    assert first.equals(rk.benchmark.review_agreement(adjudicated))
    assert set(rk.benchmark.review_judgements(twice)["item_id"]) == {"NA"}
