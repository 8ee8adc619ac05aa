"""Files as each release wrote them. Add a folder per release, and never rewrite one."""

import shutil
from pathlib import Path

import pytest

import ripplekb_analysis as rk
from tests.benchmark.reviewing.made_up import BLIND, fill_stage

RELEASES = sorted(Path(__file__).parent.glob("[0-9]*"))


@pytest.mark.parametrize("name", ["study", "scores.csv"])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_a_study_and_its_scores_open(release, name):
    scores = rk.score(rk.load(release / name), budget=1)
    assert scores["item_id"].tolist() == ["007", "1e5", "NA"] * 2
    assert scores["partition"].tolist() == ["report", "report", "development"] * 2
    assert scores["n_found"].tolist() == [1, 1, 1, 2, 2, 2]


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_an_exported_review_goes_on(release, tmp_path):
    folder = shutil.copytree(release / "review", tmp_path / "review")
    fill_stage(folder, "1-blind", BLIND)
    agreement = rk.benchmark.review_agreement(rk.load(release / "study"), folder)
    assert agreement["agreement"][0] == 13 / 15


@pytest.mark.parametrize("name", ["partial", "partial.csv"])
def test_a_partial_run_keeps_its_name_items_and_tokens(name):
    study = rk.load(RELEASES[1] / name)
    assert study.coverage["partial"].to_dict() == {"=1+1": True, "whole": False}
    scores = rk.score(study).query("system == '=1+1'")
    assert scores[["item_id", "complete", "output_tokens"]].to_numpy().tolist() == [["007", 1, 30]]


def test_a_saved_retrieval_study_keeps_its_partitions():
    scores = rk.score(rk.load(RELEASES[1] / "judged"))
    assert scores[["item_id", "partition", "recall"]].to_numpy().tolist() == [
        ["007", "report", 0.5],
        ["NA", "development", 1],
    ]
