"""Whole reports as a co-author gets them: the page in a browser, and paper.tex in pdflatex."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright

import ripplekb_analysis as rk
from tests.explorer.lab import find_chromium
from tests.studies import random_study

needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
VISIBLE = "elements => elements.filter(one => one.checkVisibility()).length"


def overfull_boxes(page):
    """Compile the paper beside a page, and give what pdflatex found too large."""
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    result = subprocess.run(command, cwd=page.parent, capture_output=True, errors="replace")
    assert result.returncode == 0, result.stdout
    return re.findall(r"Overfull.*|Float too large.*", result.stdout)


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return rk.report(out=tmp_path_factory.mktemp("report"), n_resamples=500, progress=False)


@pytest.fixture
def opened(example, tmp_path):
    """Opens a copy of the page, far from its folder, at a width."""
    if not (chromium := find_chromium()):
        pytest.skip("needs Chromium")
    alone = shutil.copy(example, tmp_path)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)

        def at(width):
            page = browser.new_page(viewport={"width": width, "height": 800})
            page.goto(f"file://{alone}")
            return page

        yield at
        browser.close()


def test_the_first_screen_says_what_is_measured_who_leads_and_what_to_distrust(opened):
    page = opened(1280)
    findings = page.locator("#findings")
    box = findings.bounding_box()
    assert box["y"] + box["height"] <= 800
    assert 1 < findings.locator("li").count() <= 6
    assert re.search("Recall is the share.*completion", page.locator("header").inner_text())
    assert re.search(r"(?s)Chain expansion.*99%.*names", findings.locator("li").first.inner_text())


def test_the_main_text_keeps_to_its_length(opened):
    page = opened(1280)
    assert page.locator("table").evaluate_all(VISIBLE) <= 10
    assert page.locator("img").evaluate_all(VISIBLE) <= 10
    assert len(re.findall(r"\S*[^\W\d]\S*", page.locator("body").inner_text())) <= 1800


def test_sent_alone_the_page_has_no_dead_link(opened):
    page = opened(1280)
    links = page.locator("a").evaluate_all("links => links.map(one => one.getAttribute('href'))")
    dead = [link for link in links if not (link[0] == "#" and page.locator(link).count() == 1)]
    assert dead == ["https://telegrapher.ai/blog/ripplekb/"]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")


@pytest.mark.parametrize("width", [400, 1280])
def test_nothing_overflows_and_figures_can_be_read(opened, width):
    page = opened(width)
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    # A figure is saved at 240 dots an inch with type of 7 pt or more.
    sizes = page.evaluate("[...document.images].map(i => 7 * 240 / 72 * i.width / i.naturalWidth)")
    assert min(sizes) >= 9


def test_a_table_scrolls_with_its_names_in_view(opened):
    table = opened(400).locator(".ripplekb-table .scroll:visible").first
    assert table.evaluate("box => { box.scrollLeft = 1000; return box.scrollLeft }") > 0
    name = table.get_by_text("Chain expansion").bounding_box()
    assert 0 <= name["x"] < name["x"] + name["width"] < 300


def test_in_print_no_table_is_cut_off(opened):
    page = opened(672)  # A4 less its margins
    page.emulate_media(media="print")
    assert page.evaluate("document.documentElement.scrollWidth") <= 672
    assert not page.locator("summary").evaluate_all(VISIBLE)


@needs_pdflatex
def test_the_examples_paper_fits(example):
    assert not overfull_boxes(example)
    source = example.with_name("paper.tex").read_text()
    assert r"\input{headline.tex}" in source
    assert "do not reproduce the published ones" in source
    assert "reversals" not in source
    assert "recall_against_completion.pdf" in source


@needs_pdflatex
def test_a_paper_with_15_long_names_fits(tmp_path):
    study = random_study(tmp_path / "a_study & co", 20, 15)
    for run in (study / "runs").iterdir():
        name = f"meta-llama_Meta-Llama-3.1-70B-Instruct-Turbo_50%_#{run.stem}-2026-01-15"
        run.rename(run.with_stem(name))
    page = rk.report(study, out=tmp_path, name="50% #1~{x}", n_resamples=100, progress=False)
    assert not overfull_boxes(page)
    assert not page.with_name("00_paper.ipynb").exists()
