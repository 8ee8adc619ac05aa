"""The explorer's widgets, driven from Python."""

from html import escape
from pathlib import Path

import nbformat
import pytest
from matplotlib import pyplot

import ripplekb_analysis as rk
from ripplekb_analysis.options import OPTIONS
from ripplekb_analysis.reporting.lab import explorer_notebook
from ripplekb_analysis.views.questions import QUESTIONS
from ripplekb_analysis.views.render.picture import take_picture
from tests.studies import AWKWARD_NAMES, random_study

EXPLORABLE = {record.title: record for record in QUESTIONS if record.explorable}
QUICK = {"n_resamples": 100}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = random_study(tmp_path_factory.mktemp("study"), n_items=15, repeats=2, faults=0.2)
    (folder / "study.toml").write_text("[systems.s00]\npost_hoc = true\n")
    return rk.load(folder)


def scored_table(study, folder, **scoring):
    scores = rk.score(study, **scoring).query("repeat == 0")
    scores["system"] = scores["system"].map(dict(zip(study.systems, AWKWARD_NAMES, strict=False)))
    columns = ["system", "item_id", "recall", "budget", "cutoff", "parser"]
    scores[columns].to_csv(folder / "scores.csv", index=False)
    return folder / "scores.csv"


def trec_study(_study, folder):
    (folder / "runs").mkdir()
    (folder / "qrels").write_text("1 0 a 1\n1 0 b 1\n2 0 a 1\n")
    (folder / "runs/x").write_text("1 Q0 a 1 2 x\n1 Q0 b 2 1 x\n2 Q0 a 1 1 x\n")
    (folder / "runs/y").write_text("1 Q0 c 1 2 y\n1 Q0 b 2 1 y\n2 Q0 a 1 1 y\n")
    return folder


def titles_of(explorer):
    return [title for title, _ in explorer.view.options]


def assert_the_lines_reproduce_the_view(explorer):
    shown, made = explorer.content.value, {}
    assert explorer.source, shown
    for _ in range(2):  # pasted lines can be run twice, and leave the parameters alone
        pyplot.close("all")
        exec(explorer.source, made)
    assert not made.keys() & {"study", "runs", *OPTIONS}
    if "page" in made:
        assert made["page"].to_html() in shown
        assert made["page"].item_id in made["item_ids"]
    else:
        assert "table" not in made or made["table"].to_html() in shown
        assert "ax" not in made or take_picture(made["ax"].figure).base64 in shown
        assert shown.count("<li>") == len(made.get("findings", ()))


@pytest.mark.parametrize("title", ["Items", *EXPLORABLE])
def test_the_python_lines_reproduce_each_view(study, title):
    narrowed = study.select(partitions=["selection", "report"])
    explorer = rk.explore(narrowed, post_hoc=False, budget=1.1, seed=3, **QUICK)
    if title not in titles_of(explorer):
        with pytest.raises(rk.UnsupportedError):
            EXPLORABLE[title].function(narrowed, **EXPLORABLE[title].keywords)
        return
    explorer.view.value = title
    assert_the_lines_reproduce_the_view(explorer)
    assert not pyplot.get_fignums()
    if record := EXPLORABLE.get(title):
        shown = [tag in explorer.content.value for tag in ("<img", "<table")]
        assert shown == [bool(record.figure), bool(record.table)]


def test_by_chooses_the_property(study):
    explorer = rk.explore(study, **QUICK)
    explorer.view.value, explorer.by.value = "By a property of the item", "depth"
    assert "by='depth'" in explorer.source and "<img" in explorer.content.value
    assert_the_lines_reproduce_the_view(explorer)


def test_every_control_reaches_the_view_and_no_file_is_read_again(study, monkeypatch):
    explorer = rk.explore(study, **QUICK)
    controls = explorer.controls
    changes = [
        (controls.partitions, ["report"]),
        (controls.post_hoc, False),
        (controls.systems, ["s00", "s01"]),
        (controls.budget, 3),
        (controls.k, 5),
        (controls.parser, "unfence"),
        (controls.method, "percentile"),
    ]
    with monkeypatch.context() as patch:
        patch.setattr("ripplekb_analysis.io.run_sources._opened", None)
        for control, value in changes:
            before = explorer.content.value
            control.value = value
            assert explorer.content.value != before
            assert explorer.content.value.count("<img") == 1
    chosen = study.select(partitions="report", systems="s01")
    scores = rk.score(chosen, k=5, parser="unfence")
    table = rk.tables.headline(rk.estimate(scores, method="percentile", **QUICK), study=chosen)
    assert all(f">{cell}<" in explorer.content.value for cell in table.rows[0])


def test_the_items_view_rescores_without_reading_its_replies_again(study, monkeypatch):
    explorer = rk.explore(study, **QUICK)
    explorer.view.value = "Items"
    monkeypatch.setattr("ripplekb_analysis.io.run_sources._opened", None)
    monkeypatch.setattr(pyplot, "figure", None)  # nor may a hidden view be drawn
    explorer.controls.parser.value, explorer.controls.k.value = "unfence", 3
    assert explorer.content.value.count("cutoff: 3 read") == 2


def test_browsing_filters_steps_and_follows_the_selection(study):
    explorer = rk.explore(study, **QUICK)
    browser = explorer.browser
    explorer.view.value = "Items"
    browser.first.value, browser.second.value, browser.repeat.value = "s02", "s00", 1
    browser.where.value = "first_only"
    complete = (
        rk.score(study)
        .query("repeat == 1")
        .pivot(index="item_id", columns="system", values="complete")
    )
    expected = complete.index[complete["s02"] > complete["s00"]]
    assert browser.position.max == len(expected) > 2
    browser.position.value = 1
    browser.forward.click()
    assert f"Item {expected[1]}<" in explorer.content.value
    assert_the_lines_reproduce_the_view(explorer)

    browser.search.value = "nowhere"
    assert "No item has the id" in explorer.content.value
    browser.search.value = expected[2]
    assert f"Item {expected[2]}<" in explorer.content.value
    explorer.controls.systems.value = ["s01"]
    assert (browser.first.value, browser.second.value) == ("s01", "s01")
    assert "needs two different systems" in explorer.content.value


def test_a_jump_leaves_the_filter_or_says_why_it_cannot(study):
    explorer = rk.explore(study, partitions="report", **QUICK)
    browser, chosen = explorer.browser, study.select(partitions="report")
    explorer.view.value, browser.where.value = "Items", "complete"
    outside = rk.find_items(chosen, "incomplete", systems=browser.first.value)[0]
    browser.search.value = outside
    assert f"Item {outside}<" in explorer.content.value and browser.where.value == "all"
    assert not browser.forward.disabled
    browser.search.value = rk.find_items(study.select(partitions="selection"))[0]
    assert "in the selection partition, which is not selected" in explorer.content.value


def test_a_and_b_stay_two_systems(study):
    explorer = rk.explore(study, **QUICK)
    first, second = explorer.browser.first, explorer.browser.second
    explorer.view.value = "Items"
    one, other = first.value, second.value
    first.value = other
    assert (first.value, second.value) == (other, one)
    for selected in ([one], study.systems, [*{*study.systems} - {one}], study.systems):
        explorer.controls.systems.value = selected
        assert len({first.value, second.value}) == min(len(selected), 2)


def test_returning_to_a_view_computes_and_draws_nothing(study, monkeypatch):
    explorer = rk.explore(study, **QUICK)
    first, shown = explorer.view.value, (explorer.content.value, explorer.source)
    explorer.view.value = "Items"
    monkeypatch.setattr(rk, "score", None)
    explorer.view.value = first
    assert (explorer.content.value, explorer.source) == shown


def test_a_selection_is_made_once_while_it_stays(study, monkeypatch):
    explorer = rk.explore(study, partitions="report", **QUICK)
    monkeypatch.setattr(rk.Study, "select", None)
    explorer.controls.budget.value = 3
    assert "<img" in explorer.content.value and "budget=3" in explorer.source


def test_a_frame_is_explored_and_its_lines_run(study):
    scores = rk.score(study)[["system", "item_id", "repeat", "recall"]]
    explorer = rk.explore(scores, **QUICK)
    for title in (explorer.view.value, "Items"):
        explorer.view.value = title
        assert_the_lines_reproduce_the_view(explorer)


def test_an_empty_selection_or_an_error_replaces_the_view(study, monkeypatch):
    explorer = rk.explore(study, **QUICK)
    explorer.controls.systems.value = []
    assert "select at least one system" in explorer.content.value
    assert "<img" not in explorer.content.value and not explorer.source
    monkeypatch.setattr(rk, "estimate", lambda *_, **__: int("<b>"))
    explorer.controls.systems.value = ["s01"]
    assert "ValueError" in explorer.content.value and "<b>" not in explorer.content.value


@pytest.mark.parametrize("write", [scored_table, trec_study])
def test_a_lesser_study_is_offered_exactly_the_views_that_it_supports(study, tmp_path, write):
    explorer = rk.explore(write(study, tmp_path), **QUICK)
    for title in titles_of(explorer):
        explorer.view.value = title
        assert "rk-message" not in explorer.content.value
        assert "<b>x" not in explorer.content.value
    for title in EXPLORABLE.keys() - {*titles_of(explorer)}:
        if (record := EXPLORABLE[title]).diagnostic.startswith("diagnostics."):
            with pytest.raises(rk.UnsupportedError):
                record.function(explorer.study, **record.keywords)


@pytest.mark.parametrize("scoring", [{"k": 4}, {"budget": 3.3, "parser": "unfence"}])
def test_a_scored_table_opens_at_the_setting_that_it_holds(study, tmp_path, scoring):
    explorer = rk.explore(scored_table(study, tmp_path, **scoring), **QUICK)
    assert explorer.controls.scoring == scoring
    assert escape(AWKWARD_NAMES[1]) in explorer.content.value
    assert_the_lines_reproduce_the_view(explorer)


def test_the_command_reopens_its_notebook_and_overwrites_none(study, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("a/depots", "b/depots"):
        random_study(Path(folder), n_items=3)
    first = explorer_notebook({"study": "a/depots"})
    notebook = nbformat.read(first, as_version=4)
    notebook.cells.append(nbformat.v4.new_markdown_cell("my notes"))
    nbformat.write(notebook, first)
    assert explorer_notebook({"study": "b/depots"}).name == "explore-depots-2.ipynb"
    assert explorer_notebook({"study": "a/depots"}) == first
    assert "my notes" in first.read_text()
