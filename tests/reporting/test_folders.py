import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.reporting.folders import choose_folders
from ripplekb_analysis.reporting.manifest import make_manifest
from ripplekb_analysis.reporting.publishing import publish
from ripplekb_analysis.reporting.settings import check_settings
from ripplekb_analysis.reporting.subject import Subject
from tests.studies import random_study


def subject_of(study, **parameters):
    return Subject.load({"study": study, **parameters})


def publish_files(subject):
    target = choose_folders(subject)
    publish({"results/report.html": b"page"}, make_manifest(subject), target)
    return target


@pytest.mark.parametrize(
    ("parameters", "name"),
    [
        ({"budget": 2, "seed": 0}, "depots"),
        ({"partitions": ["report", "Development"]}, "depots-development+report"),
        ({"systems": "s01", "post_hoc": False}, "depots-s01-no-post-hoc"),
        ({"budget": 1.5, "parser": "unfence"}, "depots-budget1.5-unfence"),
        ({"k": 10, "method": "wilson", "seed": 7}, "depots-k10-wilson-seed7"),
        ({"confidence_level": 0.9, "n_resamples": 500}, "depots-level0.9-resamples500"),
        ({"missing": "skip"}, "depots-missing-skip"),
        ({"runs": "depots/runs/s00.jsonl"}, "depots-s00"),
    ],
)
def test_the_default_name_shows_each_changed_setting(study, parameters, name):
    assert subject_of(study, **parameters).default_name == name


def test_a_study_narrowed_beforehand_is_named_like_one_narrowed_by_parameters(study):
    choice = {"partitions": ["report"], "systems": ["s00"]}
    narrowed = subject_of(rk.load(study).select(**choice))
    assert narrowed.default_name == "depots-report-s00"
    assert narrowed.identity == subject_of(study, **choice).identity


def test_any_study_name_gives_one_plain_folder_name(study):
    loaded = rk.load(study)

    @settings(derandomize=True, max_examples=60, deadline=None, database=None)
    @given(st.text() | st.sampled_from(["a/../b", "..", "é" * 300]))
    def check(name):
        default = Subject(replace(loaded, name=name), check_settings({})).default_name
        assert Path("results", default).resolve().parent == Path("results").resolve()
        assert len(default.encode()) < 200

    check()


def test_two_studies_of_one_name_keep_their_own_reports(study):
    namesake = random_study(Path("elsewhere/depots"), n_items=10, n_systems=2, seed=1)
    first, second = (publish_files(subject_of(folder)) for folder in (study, namesake))
    assert first.name == "depots" != second.name
    shutil.copy(study / "runs/s00.jsonl", study / "runs/added.jsonl")
    assert publish_files(subject_of("depots")) == first
    assert publish_files(subject_of(namesake)) == second


@pytest.mark.parametrize("file", ["results/depots/manifest.json", "figures/depots/a.png"])
def test_a_folder_that_is_no_report_is_refused(study, file):
    Path(file).parent.mkdir(parents=True)
    Path(file).write_text('{"outputs": "of another tool"}')
    with pytest.raises(rk.InputError, match="not an earlier report"):
        rk.report(study)


def test_a_budget_that_a_scored_table_lacks_is_refused_before_any_notebook_runs(study):
    rk.score(rk.load(study)).to_csv("scores.csv", index=False)
    with pytest.raises(rk.InputError, match=r"^The scored table 'scores' has no rows"):
        rk.report("scores.csv", budget=3)


def test_a_notebook_may_be_saved_into_its_own_results_folder(study, contents):
    Path("results/depots").mkdir(parents=True)
    Path("results/depots/executed.ipynb").write_text("{}")
    rk.reporting.start({"study": study}, "trial")
    assert contents(Path("results/depots")).keys() == {"executed.ipynb", "manifest.json"}


def test_an_out_that_is_a_file_is_refused(study):
    with pytest.raises(rk.InputError, match="choose another out"):
        rk.report(study, out=study / "items.jsonl")


def test_the_example_keeps_the_identity_that_its_first_reports_have():
    assert Subject.load({}).identity == "8b8fb1cbe8af"


def test_a_label_names_the_same_report_as_its_system(study):
    (study / "study.toml").write_text('[systems.s00]\nlabel = "Mine"\npost_hoc = true')
    assert subject_of(study, systems="Mine †").identity == subject_of(study, systems="s00").identity


def test_a_tables_only_depth_is_the_reports(study):
    subject = subject_of(rk.score(rk.load(study), k=7))
    assert (subject.scoring.k, subject.analysis["budget"]) == (7, None)


def test_frames_that_differ_keep_their_own_reports(study):
    scores = rk.score(rk.load(study))
    first = publish_files(subject_of(scores))
    assert publish_files(subject_of(scores[scores["system"] == "s00"])) != first
    assert publish_files(subject_of(scores.copy())) == first
