import shutil

import openpyxl
import pytest

import ripplekb_analysis as rk
from ripplekb_analysis import benchmark
from ripplekb_analysis.benchmark.reviewing.record import OpenReview
from tests.benchmark.reviewing import made_up
from tests.benchmark.reviewing.made_up import BLIND, CHECK, KEY, edit_workbook, fill, fill_stage
from tests.studies import AWKWARD_NAMES, five_sentence_item, write_study


@pytest.fixture
def study(tmp_path):
    return made_up.make_study(tmp_path / "study")


@pytest.fixture
def blind(study, tmp_path):
    """A review folder with both blind workbooks returned."""
    benchmark.export_review(study, tmp_path / "review")
    fill_stage(tmp_path / "review", "1-blind", BLIND)
    return tmp_path / "review"


@pytest.fixture
def checked(study, blind):
    benchmark.export_check(study, blind)
    fill_stage(blind, "2-check", CHECK)
    return blind


def exported(folder, item):
    study = rk.load(write_study(folder / "study", [item], {}))
    return study, benchmark.export_review(study, folder / "review")[0]


def test_a_blind_workbook_has_the_same_bytes_under_another_key(tmp_path):
    other = five_sentence_item(edges=[["D", "E"]])
    other["edit"]["unit_id"] = "D"
    other["documents"][0]["units"][1]["role"] = "unrelated"
    _, first = exported(tmp_path / "1", five_sentence_item())
    _, second = exported(tmp_path / "2", other)
    assert first.read_bytes() == second.read_bytes()


def test_awkward_text_stays_text(tmp_path):
    names = [*AWKWARD_NAMES, "007", "http://example.org", "{=1+1}", " spaced ", "<r>a & b</r>"]
    units = [{"unit_id": name, "text": name} for name in names]
    edit = {"unit_id": "=1+1", "description": "=2+2"}
    item = five_sentence_item(documents=[{"units": units}], edit=edit, edges=[["=1+1", "007"]])
    study, path = exported(tmp_path, item)
    cells = openpyxl.load_workbook(path)["Units"]["E"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in names]
    fill_stage(path.parent, "1-blind", {who: {("007", " spaced "): "yes"} for who in "AB"})
    answers = benchmark.review_judgements(study, path.parent)
    assert answers.loc[answers["first"], "unit_id"].tolist() == [" spaced "]


def test_sorted_rows_and_a_title_change_nothing(study, blind):
    before = benchmark.review_judgements(study, blind)

    def rearrange(book):
        header, *rows = book["Units"].values
        del book["Units"]
        sheet = book.create_sheet("Units")
        for row in [["My review"], [], header, *reversed(rows)]:
            sheet.append(row)

    edit_workbook(blind / "1-blind-A.xlsx", rearrange)
    assert benchmark.review_judgements(study, blind).equals(before)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (
            lambda book: book["Units"].cell(3, 6, "maybe"),
            "line 3: Answer is 'maybe'; write yes or no",
        ),
        (lambda book: book["Units"].delete_rows(3), "lacks unit 'D' of item '007'"),
        (lambda book: book["Units"].cell(3, 4, "A"), "line 3: .* unit 'A' of item '007' twice"),
        (lambda book: book["Units"].cell(2, 1, 7), "line 2: .* item '7' although it is not asked"),
        (lambda book: book["About"].cell(2, 2, "2"), "has review format 2; upgrade"),
        (lambda book: book["About"].cell(2, 3, "r0"), "belongs to review 'r0'"),
        (lambda book: book.remove(book["About"]), "unknown sheet 'About'"),
    ],
)
def test_a_damaged_workbook_is_refused(study, blind, change, cause):
    edit_workbook(blind / "1-blind-A.xlsx", change)
    with pytest.raises(rk.InputError, match=f"1-blind-A.xlsx.*{cause}"):
        benchmark.export_check(study, blind)


def test_the_key_is_not_shown_before_both_reviewers_finish(study, blind):
    fill(blind / "1-blind-B.xlsx", {place: "yes" for place in KEY if place[0] != "NA"})
    with pytest.raises(rk.InputError, match="line 12: item 'NA' has no answer"):
        benchmark.export_check(study, blind)
    assert not list(blind.glob("2-*"))


def test_one_reviewers_workbook_cannot_count_twice(study, blind):
    shutil.copy(blind / "1-blind-A.xlsx", blind / "1-blind-B.xlsx")
    with pytest.raises(rk.InputError, match="belongs to reviewer 'A', not 'B'"):
        benchmark.export_check(study, blind)


def test_blind_answers_cannot_change_once_the_key_is_shown(study, checked):
    before = benchmark.review_agreement(study, checked)
    fill(checked / "1-blind-A.xlsx", KEY)
    (checked / "2-check-A.xlsx").unlink()
    assert benchmark.export_check(study, checked) == [checked / "2-check-A.xlsx"]
    fill(checked / "2-check-A.xlsx", CHECK["A"])
    assert benchmark.review_agreement(study, checked).equals(before)


@pytest.mark.parametrize(
    ("place", "answer", "cause"),
    [
        (("1e5", "E"), None, "Units has no answer on unit 'E' of item '1e5'"),
        (("NA", "B", "A"), None, "Edges has no answer on the edge from 'A' to 'B' of item 'NA'"),
        (("NA", "A"), "no", "is the edited one"),
    ],
)
def test_an_unfinished_check_is_refused(study, checked, place, answer, cause):
    fill(checked / "2-check-B.xlsx", CHECK["B"] | {place: answer})
    with pytest.raises(rk.InputError, match=cause):
        benchmark.export_adjudication(study, checked)


def test_no_key_is_written_while_a_disagreement_is_open(study, checked, tmp_path):
    with pytest.raises(rk.InputError, match="differ on 2 point"):
        benchmark.apply_review(study, checked, tmp_path / "new")
    fill(benchmark.export_adjudication(study, checked), {("1e5", "E"): "no"})
    with pytest.raises(rk.InputError, match="rows still to answer: 1"):
        benchmark.apply_review(study, checked, tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_reviewers_who_agree_need_no_adjudicator(study, checked, tmp_path):
    fill(checked / "2-check-B.xlsx", CHECK["A"])
    assert benchmark.export_adjudication(study, checked) is None
    (tmp_path / "empty").mkdir()
    new = rk.load(benchmark.apply_review(study, checked, tmp_path / "empty"))
    assert benchmark.key_changes(new)["changed"].tolist() == [True, True, False]


def test_no_step_replaces_anyones_work(study, checked):
    fill(benchmark.export_adjudication(study, checked), made_up.RULINGS)
    before = {path: path.read_bytes() for path in checked.iterdir()}
    for step in (benchmark.export_review, benchmark.export_check, benchmark.export_adjudication):
        with pytest.raises(rk.InputError, match="exist"):
            step(study, checked)
    for out, cause in ((study.path, "not empty"), (study.path / "new", "inside the original")):
        with pytest.raises(rk.InputError, match=cause):
            benchmark.apply_review(study, checked, out)
    assert {path: path.read_bytes() for path in checked.iterdir()} == before


def test_a_study_that_changed_meanwhile_is_refused(study, blind):
    study.files[0].write_text(study.files[0].read_text().replace('["B", "C"]', '["B", "E"]'))
    with pytest.raises(rk.InputError, match="items differ from those exported"):
        benchmark.export_check(rk.load(study.path), blind)


@pytest.mark.parametrize("reviewers", [["A"], ["A", "a"], ["A", "B", "C"], "AB", ["A", "../B"]])
def test_two_plain_names_are_needed(study, tmp_path, reviewers):
    with pytest.raises(rk.InputError, match=r"two reviewers|cannot name a file"):
        benchmark.export_review(study, tmp_path / "review", reviewers=reviewers)


def test_a_sample_leaves_the_other_items_as_they_are(study, tmp_path):
    folder = tmp_path / "review"
    benchmark.export_review(study.select(partitions="report"), folder, items=1)
    fill_stage(folder, "1-blind", BLIND)
    benchmark.export_check(study, folder)
    fill_stage(folder, "2-check", dict.fromkeys("AB", CHECK["A"]))
    new = rk.load(benchmark.apply_review(study, folder, tmp_path / "new"))
    assert sum(one != other for one, other in zip(study.items, new.items, strict=True)) == 1
    told = rk.findings.key_changes(benchmark.key_changes(new), study=new)
    assert told[1] == "The key of the other 2 items was not reviewed."


def test_a_record_in_format_1_stays_readable(study, tmp_path):
    record = """{"format_version": 1, "reviewers": ["A", "B"], "item_ids": ["007"],
        "text_sha256": "4e173dffc09f6f9377eba0459300c042856427c09dd1080cd186f9501fd750dc",
        "key_sha256": "c04105e0a8609ed2edebc547eb68e765aa7150b1a2eca5ae08a136f1bcb49b63",
        "blind": [{"item_id": "007", "unit_id": "C", "in_key": true, "answers": [true, false]}],
        "check": [{"item_id": "007", "unit_id": "C", "depends_on": "B", "in_key": true,
            "answers": [true, false], "comments": ["", "why"], "ruling": false}]}"""
    (tmp_path / "review.json").write_text(record)
    assert OpenReview(study, tmp_path).items == [study.items[0]]
    edge = benchmark.review_judgements(study, tmp_path).iloc[1]
    assert edge[["depends_on", "second_comment", "ruling"]].tolist() == ["B", "why", False]
    (tmp_path / "review.json").write_text('{"format_version": 2}')
    with pytest.raises(rk.InputError, match="upgrade"):
        benchmark.review_judgements(study, tmp_path)


def test_the_two_blind_workbooks_differ_only_in_the_reviewer(study, tmp_path):
    paths = benchmark.export_review(study, tmp_path / "review", reviewers=["A", "Zoë & co"])
    first, second = map(openpyxl.load_workbook, paths)
    assert list(first["Units"].values) == list(second["Units"].values)
    assert [book["About"]["E2"].value for book in (first, second)] == ["A", "Zoë & co"]
    assert first["About"]["A1"].font.b and second["About"]["A1"].font.b


@pytest.mark.parametrize("failing", ["zipfile.ZipFile.write", "zipfile.ZipFile.writestr"])
def test_a_failed_write_is_a_clean_error_and_can_be_repeated(study, tmp_path, monkeypatch, failing):
    def full(*arguments, **options):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(failing, full)
        with pytest.raises(rk.InputError, match=r"1-blind-A\.xlsx: cannot be written.*No space"):
            benchmark.export_review(study, tmp_path / "review")
    assert len(benchmark.export_review(study, tmp_path / "review")) == 2


def test_a_row_is_tall_enough_for_its_longest_cell(tmp_path):
    texts = ["Short.", "word " * 100, "語" * 100, "one\ntwo\nthree\nfour", "word " * 6000]
    units = [{"unit_id": name, "text": text} for name, text in zip("ABCDE", texts, strict=True)]
    units += ({"unit_id": f"u{number}", "text": "Short."} for number in range(50))
    edit = {"unit_id": "A", "description": "1 is 2"}
    _, path = exported(tmp_path, five_sentence_item(documents=[{"units": units}], edit=edit))
    rows = openpyxl.load_workbook(path)["Units"].row_dimensions
    short, long, wide, broken, endless = (rows[line].height / 15 for line in range(2, 7))
    assert short < 2 and long >= 500 / 56 and wide >= 200 / 56 and broken >= 4
    assert 400 < 15 * endless <= 409  # the most that Excel allows
