"""Nothing that a user saved or changed is lost."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.reporting import driver
from ripplekb_analysis.reporting.folders import Folders
from ripplekb_analysis.reporting.manifest import UNSEALED, make_manifest, sealed
from ripplekb_analysis.reporting.outline import Outline
from ripplekb_analysis.reporting.publishing import add
from ripplekb_analysis.reporting.subject import Subject

RESULTS = Path("results/depots")


def report(study, text="first", table="a.csv", **parameters):
    """Publish a made-up report, as the driver does after the notebooks."""
    subject = Subject.load({"study": study, **parameters})
    files = dict.fromkeys(
        [f"results/{table}", "results/report.html", "figures/a.png"], text.encode()
    )
    files["results/01.ipynb"] = sealed(json.dumps({"text": text} | UNSEALED).encode())
    return driver._publish(files, Outline([]), subject, make_manifest(subject))


def save_alone(study, name, notebook="trial", **scoring):
    session = rk.reporting.start({"study": study}, notebook)
    session.table(name, rk.tables.headline(rk.estimate(rk.score(session.study, **scoring))))


def add_run(study, name):
    shutil.copy(study / "runs/s00.jsonl", study / f"runs/{name}.jsonl")


def test_an_untouched_report_is_replaced_without_a_word(study, contents, capsys):
    report(study)
    (RESULTS / "notes.txt").write_text("mine")
    report(study, "second")
    found = contents(RESULTS)
    assert {*found} == {
        "a.csv",
        "01.ipynb",
        "manifest.json",
        "notes.txt",
        "paper.tex",
        "report.html",
    }
    assert (found["notes.txt"], found["a.csv"]) == (b"mine", b"second")
    assert [path.name for path in Path("results").iterdir()] == ["depots"]
    assert not capsys.readouterr().err


@pytest.mark.parametrize(
    "file",
    [
        "figures/depots/a.png",
        *(RESULTS / name for name in ("a.csv", "01.ipynb", "manifest.json", "paper.tex")),
    ],
)
def test_each_edit_is_set_aside_and_the_place_is_told(study, capsys, file):
    report(study)
    path = Path(file)
    for number in (1, 2):
        edited = path.read_bytes() + b" " * number
        path.write_bytes(edited)
        report(study, f"text {number}")
        aside = path.parent / f"set-aside/{number}"
        assert [one.read_bytes() for one in aside.iterdir()] == [edited]
        assert str(aside.resolve()) in capsys.readouterr().err


def test_a_report_without_hashes_keeps_all_that_differs(study, contents):
    report(study)
    manifest = json.loads((RESULTS / "manifest.json").read_text())
    first_release = {
        k: v for k, v in manifest.items() if k not in ("sha256", "saved_by", *UNSEALED)
    }
    (RESULTS / "manifest.json").write_text(json.dumps(first_release))
    (RESULTS / "a.csv").write_text("edited")
    report(study)
    assert contents(RESULTS / "set-aside/1").keys() == {"a.csv", "manifest.json"}
    assert (RESULTS / "set-aside/1/a.csv").read_text() == "edited"


def test_an_output_that_the_new_report_lacks_is_set_aside(study):
    report(study)
    report(study, table="b.csv")
    assert not (RESULTS / "a.csv").exists()
    assert (RESULTS / "set-aside/1/a.csv").read_text() == "first"


def test_what_a_notebook_saved_stays_until_the_study_changes(study):
    save_alone(study, "mine")
    save_alone(study, "a")
    mine, own_a = ((RESULTS / name).read_bytes() for name in ("mine.csv", "a.csv"))
    report(study)
    assert (RESULTS / "mine.csv").read_bytes() == mine
    assert (RESULTS / "set-aside/1/a.csv").read_bytes() == own_a
    add_run(study, "new")
    report(study)
    assert (RESULTS / "set-aside/2/mine.csv").read_bytes() == mine


def test_a_notebook_overwrites_only_its_own_untouched_files(study):
    save_alone(study, "mine")
    save_alone(study, "mine", k=3)
    assert not (RESULTS / "set-aside").exists()
    (RESULTS / "mine.tex").write_text("edited")
    save_alone(study, "mine", k=4)
    assert [path.read_text() for path in (RESULTS / "set-aside/1").iterdir()] == ["edited"]
    before = (RESULTS / "mine.csv").read_bytes()
    save_alone(study, "mine", "another", k=5)
    assert (RESULTS / "set-aside/2/mine.csv").read_bytes() == before


def test_a_notebook_alone_neither_mixes_inputs_nor_deletes(study, contents, capsys):
    report(study)
    before = contents(RESULTS)
    for added in ("one", "two"):
        add_run(study, added)
        save_alone(study, added)
    assert contents(RESULTS) == before
    tables = {name for name in contents(Path("results/depots-draft")) if name.endswith(".csv")}
    assert tables == {"two.csv", "set-aside/1/one.csv"}
    assert str(Path("results/depots-draft/set-aside/1").resolve()) in capsys.readouterr().out


def test_a_notebook_left_open_does_not_write_old_scores_into_a_newer_report(
    study, contents, capsys
):
    session = rk.reporting.start({"study": study}, "trial")
    add_run(study, "new")
    report(study)
    before = contents(RESULTS)
    session.table("a", rk.tables.headline(rk.estimate(rk.score(session.study))))
    assert contents(RESULTS) == before
    assert Path("results/depots-draft/a.csv").exists()
    assert f"Tables go to {Path('results/depots-draft').resolve()}" in capsys.readouterr().out


@settings(max_examples=25)
@given(st.lists(st.sampled_from(["report", "edit", "save", "other seed"]), max_size=7))
def test_no_order_of_work_loses_a_users_bytes(study, contents, steps):
    out, loaded, seed, mine = Path(mkdtemp(dir=".")), rk.load(study), 0, []
    folder = Folders(out, "r")
    for number, step in enumerate(["report", *steps, "report"]):
        chosen, text = {"out": out, "name": "r", "seed": seed}, f"{step} {number}".encode()
        if step == "report":
            report(loaded, text.decode(), **chosen)
        elif step == "edit":
            folder["results/a.csv"].write_bytes(text)
        elif step == "save":
            subject = Subject.load({"study": loaded, **chosen})
            files = {"results/a.csv": text, "results/mine.csv": text + b"!"}
            add(files, subject, make_manifest(subject), f"notebook {number}")
        seed += step == "other seed"
        on_disk = {*contents(out).values()}
        # An edit replaces what the user finds there, by their own hand.
        mine = [kept for kept in mine if step != "edit" or kept in on_disk]
        mine += {"edit": [text], "save": [text, text + b"!"]}.get(step, [])
        assert {*mine} <= on_disk


def test_reports_that_publish_at_once_leave_one_whole(study, contents):
    loaded = rk.load(study)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda number: report(loaded, f"text {number}"), range(6)))
    found = contents(RESULTS)
    assert found["a.csv"] == found["report.html"] == Path("figures/depots/a.png").read_bytes()
    assert not (RESULTS / "set-aside").exists()


def test_a_report_can_be_made_from_inside_its_own_folder(study, monkeypatch):
    report(study)
    monkeypatch.chdir(RESULTS)
    report(study, "second", out="../..")
    assert Path("a.csv").read_text() == "second"


def test_an_open_file_costs_neither_report(study, contents, monkeypatch, capsys):
    report(study)
    before, rename = contents(RESULTS), Path.rename

    def as_on_windows(source, target):
        if source == (RESULTS / "report.html").resolve():
            raise PermissionError(13, "in use", str(source))
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    assert report(study, "second").name == "depots-new1"
    assert contents(RESULTS) == before
    assert Path("results/depots-new1/a.csv").read_text() == "second"
    assert "report.html is open" in capsys.readouterr().err


@pytest.mark.parametrize("moves_done", range(10))
def test_an_interruption_restores_both_folders(study, contents, monkeypatch, moves_done):
    report(study)
    (RESULTS / "a.csv").write_text("edited")
    before = contents(Path("results")), contents(Path("figures"))
    rename, moves = Path.rename, []

    def interrupted(source, target):
        moves.append(rename(source, target))
        if len(moves) == moves_done + 1:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "rename", interrupted)
    with pytest.raises(KeyboardInterrupt):
        report(study, "second")
    assert (contents(Path("results")), contents(Path("figures"))) == before
