"""The records of questions agree with the exports, the diagnostics and the API page."""

import pandas as pd
import pytest

import ripplekb_analysis as rk
from docs import write_api
from ripplekb_analysis.views.questions import QUESTIONS, question
from tests.studies import random_study
from tests.views.catalogue import OF_SYSTEMS, answer, marked_results


@pytest.mark.parametrize(
    ("views", "kind"), [(rk.tables, "table"), (rk.plots, "figure"), (rk.findings, "findings")]
)
def test_the_exports_are_the_records_views(views, kind):
    exported = {name: view for name, view in vars(views).items() if not name.startswith("_")}
    exported.pop("caption_of", None)
    assert exported == {
        (kind == "figure" and record.figure_name) or record.name: getattr(record, kind)
        for record in QUESTIONS
        if getattr(record, kind)
    }


def test_the_api_page_lists_every_public_name():
    text = write_api.PAGE.read_text("utf-8")
    assert text == write_api.page(), "run: make docs"
    for module in ("tables", "plots", "findings", *write_api.MODULES):
        own = getattr(rk, module)
        for name in getattr(own, "__all__", dir(own)):
            assert (
                name.startswith("_")
                or name in ("tables", "plots", "findings")
                or f"`rk.{module}.{name}`" in text
            )


@pytest.fixture(scope="module")
def lesser_studies(tmp_path_factory):
    study = rk.load(random_study(tmp_path_factory.mktemp("study"), 20, 2, raw=False))
    scores = rk.score(study)
    apart = scores[(scores["system"] == "s00") == (scores["partition"] == "report")]
    tables = [scores, apart, scores[["system", "item_id", "recall"]]]
    tables.append(scores[["system", "item_id", "complete"]])
    narrowed = [study.select(partitions="report"), study.select(systems="s00")]
    return [study, *narrowed, *map(rk.load, tables)]


@pytest.mark.parametrize("record", [r for r in OF_SYSTEMS if r.explorable], ids=lambda r: r.name)
def test_a_question_that_suits_a_study_is_answered(record, lesser_studies):
    for study in lesser_studies:
        if record.suits(study):
            frame = answer(record, study)
            assert record.table is None or record.make_table(frame, study).rows
            assert all(text.endswith(".") for text in record.make_findings(frame, study))
        elif record.check is None:
            with pytest.raises(rk.UnsupportedError):
                answer(record, study)


def test_controls_are_shown_only_where_they_show_a_fault():
    study = rk.load()
    shown = {}
    for name in ("headline", "comparisons", "recovery", "reparse", "copying"):
        frame = answer(question(name), study)
        shown[name] = {s for s in question(name).shown(frame, study)["system"] if "script" in s}
        assert question(name).make_table(frame, study).data is frame
    assert shown == {
        "headline": set(),
        "comparisons": set(),
        "recovery": {"scripted-no-edit"},
        "reparse": {"scripted-fenced"},
        "copying": {"scripted-miscopy"},
    }


def test_a_figure_with_nothing_to_show_is_not_drawn():
    study = rk.load().select(systems=["bm25", "chain"])
    for name in ("delivery", "reversals"):
        assert question(name).make_figure(answer(question(name), study), study) is None


@pytest.mark.parametrize("record", [r for r in OF_SYSTEMS if r.table], ids=lambda r: r.name)
def test_the_order_of_columns_changes_no_table(record):
    study, frames = marked_results()
    frame = frames[record.name]
    turned = record.table(frame[frame.columns[::-1]], study=study)
    assert turned.rows == record.table(frame, study=study).rows


def test_groups_are_found_by_name():
    scores = rk.score(rk.load().select(systems=["bm25", "chain"])).assign(size=lambda s: s.cutoff)
    for by, groups in (("partition", 3), ("size", 4)):
        moved = rk.estimate(scores, by=by).set_index(by).reset_index()
        assert len(rk.plots.intervals(moved).get_yticklabels()) == 2 * groups


def test_rows_that_nothing_tells_apart_are_refused():
    frame = rk.estimate(rk.score(rk.load().select(systems="bm25")))
    for view in (rk.tables.headline, rk.plots.intervals, rk.findings.headline):
        with pytest.raises(rk.InputError, match="several rows for 'bm25'"):
            view(pd.concat([frame, frame]))


def test_systems_keep_the_headline_order():
    study, frames = marked_results()
    ranked = rk.tables.headline(frames["headline"], study=study)
    order = [row[0] for row in ranked.rows if not isinstance(row, str)]
    for name in ("partitions", "recovery", "misses", "budget_curve", "copying", "calibrate_cutoff"):
        rows = getattr(rk.tables, name)(frames[name], study=study).rows
        assert [row[0] for row in rows if not isinstance(row, str) and row[0]] == order, name
