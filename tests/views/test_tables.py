"""What the tables say."""

import subprocess
import sys

import pandas as pd
import pytest

import ripplekb_analysis as rk
from tests.views.catalogue import (
    PUBLISHED,
    estimates,
    hand_worked_study,
    marked_results,
    names_in,
)


def first_cells(table):
    return [row if isinstance(row, str) else row[0] for row in table.rows]


def test_headline_ranks_only_systems_on_the_same_items():
    frame = estimates(
        ("low", 0.2, 0.9, {"n_readable": 120}),
        ("part", 0.99, 0.99, {"n_items": 90, "n_readable": 90, "item_set": "some"}),
        ("plant", 1, 1, {"scripted": True}),
        ("late", 0.5, 0.7, {"post_hoc": True}),
        ("tied", 0.5, 0.8),
        n_readable=150,
    )
    chance = estimates(("chance", 0.01, 0.54), method="exact")
    assert rk.tables.headline(frame, chance=chance).rows == [
        ["tied", "50% (45–55)", "0.80 (0.75–0.85)", "150", "150"],
        ["late †", "50% (45–55)", "0.70 (0.65–0.75)", "150", "150"],
        ["low", "20% (15–25)", "0.90 (0.85–0.95)", "150", "120"],
        ["Chance", "1%", "0.54", "150", ""],
        "Other items (90 items), not ranked with the above",
        ["part", "99% (94–100)", "0.99 (0.94–1.00)", "90", "90"],
        "Scripted controls",
        ["plant (scripted)", "100% (95–100)", "1.00 (0.95–1.00)", "150", "150"],
    ]


def test_as_many_items_are_not_the_same_items():
    scores = pd.DataFrame({"system": [*"aabbcc"], "item_id": [*"121234"], "recall": 0.5})
    table = rk.tables.headline(rk.estimate(scores, metrics=["recall"]))
    assert first_cells(table) == ["a", "b", "Other items (2 items), not ranked with the above", "c"]


def test_each_group_is_ranked_by_itself():
    scores = pd.DataFrame(
        {"system": [*"aabb"], "item_id": [*"1212"], "partition": ["report", "development"] * 2}
    ).assign(complete=[1, 0, 0, 1], recall=[1, 0, 0, 1])
    table = rk.tables.headline(rk.estimate(scores, by="partition"))
    assert first_cells(table) == ["Partition: development", "b", "a", "Partition: report", "a", "b"]


def test_parsers_and_depths_are_never_mixed(tmp_path):
    study = hand_worked_study(tmp_path).select(systems="fences")
    settings = [{"k": 3}, {"k": 3, "parser": "unfence"}, {"budget": 1.5}]
    scores = pd.concat(rk.score(study, **one) for one in settings)
    table = rk.tables.headline(rk.estimate(scores))
    assert table.header[1:3] == ["Complete-closure", "Recall"]
    headings, rows = table.rows[::2], table.rows[1::2]
    assert {heading: row[1].split()[0] for heading, row in zip(headings, rows, strict=True)} == {
        "Parser: strict, k: 3": "0%",
        "Parser: unfence, k: 3": "100%",
        "Parser: strict, budget: 1.5G": "0%",
    }


def test_hand_worked_cells(tmp_path):
    study = hand_worked_study(tmp_path)

    def cells(name, *start):
        table = getattr(rk.tables, name)(getattr(rk.diagnostics, name)(study, k=3))
        at = next(at for at, row in enumerate(table.rows) if row[: len(start)] == [*start])
        return [[cell.split(" (")[0] for cell in row] for row in table.rows[at : at + 2]]

    assert cells("recovery", "skips")[0] == ["skips", "0.00", "1.00", "−1.00"]
    assert cells("recovery_by_hops", "skips")[0] == ["skips", "0.00", "1.00", "1.00"]
    assert cells("failures", "erratic")[0][1:] == [
        *("8 · 67%", "0 · 0%", "0 · 0%", "0 · 0%", "4 · 33%", "12")
    ]
    assert cells("misses", "erratic") == [
        ["erratic", "edited", "0 · 0%", "4 · 33%", "0 · 0%"],
        ["", "downstream", "0 · 0%", "8 · 33%", "0 · 0%"],
    ]
    assert cells("pinned", "skips")[0] == ["skips", "Complete-closure@3", "0%", "100%", "+100 pp"]
    assert cells("reparse", "fences") == [
        ["fences", "Complete-closure@3", "0%", "100%", "+100 pp"],
        ["", "Recall@3", "0.00", "1.00", "+1.00"],
    ]
    assert cells("delivery", "fences") == [
        ["fences", "Readable", "0", "0%"],
        ["", "Fenced", "12", "100%"],
    ]
    # Of the four numbers, 120 goes with A and 1,204 is altered.
    assert cells("copying", "skips")[0] == ["skips", "0.50", "0.50", "0.25", "0.25"]
    assert cells("copying", "fences")[0][:3] == ["fences", "n/a", "0.00"]


def test_comparisons_follow_the_finding(tmp_path):
    pairs = rk.compare(rk.score(hand_worked_study(tmp_path), k=3), metrics=["complete"])
    # Eight wins and no loss: p = 2 / 2^8, which Holm triples.
    row = rk.tables.comparisons(pairs).rows[1]
    assert row[:2] + row[3:] == ["erratic", "fences", "8/4/0", "12", "0.008", "0.023", "higher"]
    unfound = pairs.assign(finding=False)
    assert rk.tables.comparisons(unfound).rows[1][-1] == "tentative"
    assert rk.tables.comparisons(unfound.assign(p_adjusted=0.05)).rows[1][-1] == ""


def test_with_a_study_the_better_placed_system_comes_first(tmp_path):
    study = hand_worked_study(tmp_path)
    pairs = rk.compare(rk.score(study, k=3), metrics=["recall"], method="percentile")
    table = rk.tables.comparisons(pairs, study=study)
    names, difference, outcomes = table.rows[-1][:2], *table.rows[-1][2:4]
    assert (names, difference[:5], outcomes) == (["skips", "fences"], "+0.67", "12/0/0")
    assert any(note.startswith("With percentile intervals") for note in table.notes)


def test_an_infinite_cutoff_is_put_in_words():
    study, frames = marked_results()
    text = rk.tables.calibrate_cutoff(frames["calibrate_cutoff"].assign(k=float("inf"))).to_text()
    assert text.count("none reaches the target") == len(study.systems)
    assert " inf" not in text


def test_published_figures_say_what_they_are():
    _, frames = marked_results()
    published, prose, rederived = (getattr(rk.tables, name)(frames[name]) for name in PUBLISHED)
    assert published.rows[0] == ["Random ordering", "1% (0–3)", "0.54 (0.51–0.57)"]
    assert published.rows[-1] == ["Claude Opus 5 †", "0% (0–0)", "0.79 (0.78–0.81)"]
    assert set(rk.diagnostics.PUBLISHED_CAVEATS) < set(published.notes)
    assert [row[2] for row in prose.rows if "Not comparable" in row[3]] == ["0.999", "0.28"]
    assert rederived.rows[-1] == ["Claude Opus 5 †", "0 of 150", "0–0%", "0–0%", "0–2%"]
    assert rederived.rows[3][1] == "80 (or 79) of 150"
    assert "inferred" in rederived.notes[0]

    beside = rk.tables.beside_published(frames["beside_published"])
    assert beside.rows[0][:2] == ["s03", "Computed"]
    assert beside.rows[1] == ["", "Published: Claude Opus 5 †", *published.rows[-1][1:], "150"]
    assert beside.notes[0].startswith("Only runs on the authors' own items")


@pytest.mark.parametrize("name", names_in(rk.tables))
def test_every_table_keeps_its_frame_and_sets_scripted_controls_apart(name):
    study, frames = marked_results()
    frame = frames[name].copy()
    table = getattr(rk.tables, name)(frame, study=study)
    assert table.data is frame
    pd.testing.assert_frame_equal(frame, frames[name])
    heading = ""
    for row in table.rows:
        if isinstance(row, str):
            heading = row
            continue
        assert len(row) == len(table.header)
        assert not any(cell.split(" ")[0] in ("nan", "inf", "None") for cell in row)
        if "planted (scripted)" in row or ("Scripted controls" in heading and row[0]):
            assert "Scripted controls" in heading and "planted (scripted)" in row
    with pytest.raises(rk.InputError, match="has no column"):
        getattr(rk.tables, name)(pd.DataFrame({"x": [1]}))


def test_the_headline_imports_nothing_heavy():
    code = (
        "import sys, ripplekb_analysis as rk; rk.tables.headline; rk.tables.comparisons;"
        "print({'matplotlib', 'seaborn', 'scipy.stats', 'jinja2', 'IPython'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_published_figures_are_never_titled_computed():
    frame = rk.diagnostics.published()
    assert rk.tables.headline(frame).title == "Published scores"
    assert rk.plots.caption_of(rk.plots.intervals(frame)).title == "Published scores"
    assert "as published" in rk.plots.caption_of(rk.plots.recall_against_completion(frame)).title


def test_a_table_names_its_partition():
    study = rk.load().select(partitions="report")
    table = rk.tables.headline(rk.estimate(rk.score(study)), study=study)
    assert "Items of the report partition." in table.notes
