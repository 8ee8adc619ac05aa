"""What the page makes of notebooks' outputs, without running any."""

import re
from base64 import b64encode
from io import BytesIO

import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from PIL import Image

from ripplekb_analysis.reporting.manifest import make_manifest
from ripplekb_analysis.reporting.opening import key_findings, system_lines
from ripplekb_analysis.reporting.outline import read_outline
from ripplekb_analysis.reporting.page import render_page
from ripplekb_analysis.reporting.subject import Subject


def shown(kind, **about):
    metadata = {"ripplekb": {"kind": kind, **about}}
    output = new_output("display_data", {"text/plain": ""}, metadata=metadata)
    return new_code_cell(outputs=[output])


def heading(title, *tags):
    return new_markdown_cell(f"## {title}\n\nAbout {title}.", metadata={"tags": [*tags]})


def outline(*cells):
    return read_outline([new_notebook(cells=[*cells])])


@pytest.fixture
def page(study):
    subject = Subject.load({"study": study})
    return lambda *cells: render_page(outline(*cells), subject, make_manifest(subject))


def test_the_six_weightiest_open_the_page_and_a_question_gives_one():
    weights = {"leader": 3, "partial": 1.5, "fences": 0.31, "more fences": 0.3, "spans": 0.4}
    weights |= {"a": 0.1, "b": 0.2, "c": 0.06, "noise": 0.04, "fragility": 0}
    questions = [["leader", "partial"], ["more fences", "fences"], *zip([*weights][4:])]
    cells = [shown("findings", sentences=[(s, weights[s]) for s in own]) for own in questions]
    chosen = [*key_findings(outline(*cells))]
    assert chosen == ["leader", "partial", "spans", "fences", "b", "a"]
    assert not key_findings(outline(*cells[-2:]))
    mine = shown("findings", sentences=[("mine", 0)], key=True)
    assert [*key_findings(outline(*cells, mine))] == ["mine", *chosen[:5]]


def test_a_note_stands_once_and_in_the_open(page):
    def table(name, folded=False):
        return shown("table", name=name, content=f"[{name}]", notes=["Same."], folded=folded)

    html = page(
        *(heading("Minor", "closed"), table("minor")),
        *(heading("One"), table("folded", True), shown("note"), heading("Two")),
        *(table("open"), table("later")),
    )
    marks = re.findall(r"\[[a-z]+\]|Same\.", html.partition("<body>")[2])
    assert marks == ["[folded]", "[open]", "Same.", "[later]", "[minor]"]


def test_a_section_shows_the_two_weightiest_sentences_that_the_opening_lacks(page):
    sentences = [("[c]", 0), ("[top]", 2), ("[b]", 0.01), ("[a]", 0.02)]
    html = page(
        heading("One"),
        shown("findings", name="headline", sentences=sentences),
        shown("findings", sentences=[("[mine]", 0)]),
    )
    marks = re.findall(r"\[[a-z]+\]|<details", html.partition("<main>")[2].partition("</main>")[0])
    assert marks == ["[b]", "[a]", "[mine]", "<details", "[c]", "[top]"]


def test_the_finding_that_the_opening_links_to_is_in_view(page):
    sentences = [("[faithful]", 0.02), ("[alters]", 0.3), ("[also]", 0.01)]
    html = page(heading("Copying"), shown("findings", name="copying", sentences=sentences))
    marks = re.findall(r"\[[a-z]+\]|<details", html.partition("<main>")[2].partition("</main>")[0])
    assert marks == ["[faithful]", "[alters]", "<details", "[also]"]


def test_a_section_that_folds_all_it_shows_is_closed():
    first, second = (shown("table", folded=True) for _ in range(2))
    made = outline(heading("All"), first, heading("Part"), second, shown("table"))
    assert [section.title for section in made.main] == ["Part"]


def test_a_question_without_an_answer_is_only_listed(page):
    html = page(heading("Copying"), shown("lack", content="It needs replies."))
    assert "About Copying" not in html
    assert html.index("cannot answer") < html.index("Copying</strong> It needs replies.")


def test_a_caveat_stands_beside_the_leader_and_the_scores(page):
    html = page(
        shown("findings", sentences=[("[leader]", 3), ("[second]", 2)]),
        shown("table", name="headline", content="[scores]"),
        *(heading("Audit", "closed"), shown("caveat", content="[caveat]")),
    )
    marks = re.findall(r"\[(leader|second|scores|caveat)\]", html)
    assert marks == ["leader", "caveat", "second", "leader", "second", "scores", "caveat"]


def test_the_page_states_its_settings(study):
    chosen = {"partitions": "report", "budget": 3, "confidence_level": 0.9, "post_hoc": False}
    subject = Subject.load({"study": study, **chosen})
    text = " ".join(render_page(outline(), subject, make_manifest(subject)).split())
    assert "6 items in report · 2 systems · ranges in parentheses are 90% intervals" in text
    assert "top 3 × G, and completion (Complete-closure@3G)" in text
    assert "without † systems · parser strict · cutoff 3G · 90% bounded intervals · 10,000" in text


def test_heavy_figures_are_made_lighter(page):
    png = BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (500, 500, 3), "u1")).save(png, "png")
    output = new_output("display_data", {"image/png": b64encode(png.getvalue()).decode()})
    assert output.data["image/png"] in page(new_code_cell(outputs=[output]))
    assert len(page(new_code_cell(outputs=[output] * 12))) < 5_000_000


def test_a_partial_run_follows_the_others_and_says_its_share(study):
    first_lines = (study / "runs/s01.jsonl").read_text().splitlines(keepends=True)[:3]
    (study / "runs/part.jsonl").write_text("".join(first_lines))
    *_, last = system_lines(Subject.load({"study": study})).values()
    assert last == ("part", "saved replies for 3 of 10 items")


def test_a_systems_line_tells_how_it_ran_but_not_where(study):
    (study / "study.toml").write_text(
        '[systems.s00]\nlabel = "Mine"\nmodel = "m-1"\ntemperature = 0.0\nbase_url = "http://private"'
    )
    lines = dict(system_lines(Subject.load({"study": study})).values())
    assert lines == {"Mine": "model m-1; temperature 0.0", "s01": "saved replies for 10 items"}


def test_the_opening_does_not_repeat_a_caveat_inside_a_finding(page):
    findings = shown("findings", sentences=[("Names solve it. The items fail.", 1.5)], name="audit")
    html = page(heading("Audit", "closed"), findings, shown("caveat", content="Names solve it."))
    opening = html[: html.index("About Audit")]
    assert opening.count("Names solve it.") == 1 and "The items fail." in opening
