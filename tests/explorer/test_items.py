"""Item filters and pages, on the five-sentence item: A is edited, and A, B and C are affected."""

import re
from html import unescape
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.items import Edit, Item
from ripplekb_analysis.views.explorer.graph import BOX_HEIGHT, lay_out
from ripplekb_analysis.views.explorer.item_search import ids_like
from ripplekb_analysis.views.explorer.rankings import word_diff
from tests.studies import five_sentence_item, reply, write_study

ITEM = five_sentence_item()
# What "one" and "two" rank for each item.
RANKINGS = {
    "agreed": ("ABC", "CBA"),
    "won": ("ABC", "AB"),
    "no edit": ("BC", "ABC"),
    "shallow": ("AB", "AD"),
    "lost": ("B", "E"),
}


def load(folder, response):
    return rk.load(
        write_study(folder, [ITEM], {"<b>x": [{"item_id": "007", "response": response}]})
    )


def text_of(html):
    """What a reader sees, without the graph."""
    html = re.sub(r"(?s)<(style|svg).*?</\1>", "", html)
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


@pytest.mark.parametrize(
    ("where", "systems", "expected"),
    [
        ("first_only", ["one", "two"], ["won"]),
        ("first_only", ["two", "one"], ["no edit"]),
        ("none_complete", None, ["shallow", "lost", "absent"]),
        ("incomplete", "two", ["won", "shallow", "lost", "absent"]),
        ("complete", "one", ["agreed", "won"]),
        ("edited_only", "one", ["no edit"]),
        ("downstream_only", "one", ["shallow"]),
        ("both", "one", ["lost"]),
        ("unreadable", "one", ["absent"]),
    ],
)
def test_filters(tmp_path, where, systems, expected):
    items = [five_sentence_item(name) for name in [*RANKINGS, "absent"]]
    items.append(five_sentence_item("not run", partition="development"))
    runs = {
        system: [{"item_id": name, "ranking": [*ids[at]]} for name, ids in RANKINGS.items()]
        for at, system in enumerate(["one", "two"])
    }
    runs["control"] = [{"item_id": "lost", "ranking": [*"ABC"]}]
    study = rk.load(
        write_study(tmp_path, items, runs, "[systems.control]\nscripted = true"), missing="zero"
    )
    assert rk.find_items(study, where, systems=systems) == expected


def test_a_page_shows_roles_the_cutoff_misses_and_altered_copies(tmp_path):
    response = reply(ITEM, "BBZDC", B="Combined stock is 1204 crates.")
    html = rk.show_item(load(tmp_path, response), "007", k=4).to_html()
    landmarks = [
        "The edit A 120 → 180",
        "A: <b>x Incomplete",
        "Missed 2 of 3: A left out; C ranked 5",
        response,
        "1 B affected, 1 hop altered copy",
        "2 B repeated id",
        "3 Z unknown id",
        "4 D feeder South stores 1,084 crates.",
        "cutoff: 4 read",
        "5 C affected, 2 hops",
        "A edited left out North stores 120 crates.",
    ]
    assert re.search(".*".join(map(re.escape, landmarks)), text_of(html)), text_of(html)
    assert "is <del>1,204 </del><ins>1204 </ins>crates" in html
    assert (html.count("<rect"), html.count('class="edge'), html.count("missed by A")) == (4, 3, 2)


def test_a_fenced_reply_has_a_ranking_only_under_unfence(tmp_path):
    study = load(tmp_path, reply(ITEM, "ABC", fenced=True))
    strict, unfence = (
        text_of(rk.show_item(study, "007", parser=p).html) for p in ("strict", "unfence")
    )
    assert "Unreadable: Fenced" in strict and "```json" in strict and "cutoff" not in strict
    assert "Complete" in unfence and "3 C affected" in unfence


def test_an_odd_reply_stays_text(tmp_path):
    response = reply(ITEM, "A", A="<img src=x>\ud800")
    html = rk.show_item(load(tmp_path, response), "007").to_html()
    assert b"<img" not in html.encode() and "<b>" not in html


def test_a_long_ranking_lists_its_top_and_its_affected_units(tmp_path):
    ids = ["A", *map(str, range(997)), "B", "E"]
    text = text_of(rk.show_item(load(tmp_path, reply(ITEM, ids)), "007", k=100).html)
    assert "40 unaffected cutoff: 100 read 898 unaffected 999 B" in text


@given(st.text("ab 1,", max_size=20), st.text("ab 1,", max_size=20))
def test_a_diff_holds_both_texts(original, copy):
    stretches = word_diff(original, copy)
    assert "".join(text for mark, text in stretches if mark != "ins") == original
    assert "".join(text for mark, text in stretches if mark != "del") == copy


@given(st.lists(st.tuples(*[st.sampled_from("ABCDEF")] * 2), max_size=12))
def test_any_graph_is_laid_out_whole_without_overlap(edges):
    item = Item("1", edit=Edit("A"), edges=[("A", "B"), *edges])
    layout = lay_out(item)
    assert {*item.affected_ids()} <= layout.boxes.keys()
    assert all(0 <= x < layout.width and 0 <= y < layout.height for x, y in layout.boxes.values())
    for (x, y), (other_x, other_y) in combinations(layout.boxes.values(), 2):
        assert x != other_x or abs(y - other_y) > BOX_HEIGHT


def test_a_copy_of_another_sentence_is_not_compared_piece_by_piece():
    original, copy = "North stores 120 crates of tea.", "The depot of South opens at dawn."
    assert word_diff(original, copy) == [("del", original), ("ins", copy)]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [("2", ["2"]), ("7", ["q-007"]), ("Q-007", ["q-007"]), ("1", []), ("q", ["q-007", "q-17"])],
)
def test_an_id_is_found_as_typed_or_by_its_whole_number(typed, expected):
    assert ids_like(typed, ["12", "002", "2", "q-007", "q-17"]) == expected


def test_the_compact_page_ends_at_the_cutoff_and_lists_what_was_missed(tmp_path):
    study = load(tmp_path, reply(ITEM, "BDEC"))
    html = rk.show_item(study, "007", k=2, compact=True).to_html()
    assert re.search("1 B.*2 D.*cutoff: 2 read.*A edited left out.*C.* ranked 4", text_of(html))
    assert not re.search("<(svg|pre|script)|<code>E<", html)
