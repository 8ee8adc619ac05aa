"""The explorer in real JupyterLab, opened by ``ripplekb explore``."""

from io import BytesIO
from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import ProxyHandler, build_opener

import pytest
from PIL import Image

import ripplekb_analysis as rk
from ripplekb_analysis.views.questions import QUESTIONS, question

expect = pytest.importorskip("playwright.sync_api", reason="playwright is not installed").expect

from tests.explorer.lab import PATIENCE_MS, choose, explorer_page, find_chromium, serving  # noqa: E402


def headline_cells(study, **scoring):
    estimates = rk.estimate(rk.score(study, **scoring))
    table = rk.tables.headline(
        estimates, study=study, chance=rk.diagnostics.chance(study, **scoring)
    )
    return [cell for row in table.rows if not isinstance(row, str) for cell in row]


def open_view(page, name):
    record = question(name)
    choose(page, "View", record.title)
    expect(page.locator(".rk-source")).to_contain_text(f"rk.tables.{name}(")


def go_to(page, typed):
    choose(page, "View", "Items")
    box = page.get_by_label("Id", exact=True)
    box.fill(typed)
    box.press("Enter")
    expect(box).to_have_value("")
    expect(page.locator(".rk-source")).to_contain_text("rk.show_item(")


def contrast(element, left=2):
    """The range of brightness, from 0 to 1, in the element as the screen shows it."""
    image = Image.open(BytesIO(element.screenshot())).convert("L")
    darkest, lightest = image.crop((left, 2, image.width - 2, image.height - 2)).getextrema()
    return (lightest - darkest) / 255


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """One server, kernel and page for all the tests, and the server's address."""
    if not find_chromium():
        pytest.skip("there is no Chromium; `playwright install chromium` fetches one")
    folder = tmp_path_factory.mktemp("lab")
    foreign = folder / ".jupyter/data/kernels/python3/kernel.json"
    foreign.parent.mkdir(parents=True)
    foreign.write_text('{"argv": ["no-such-python"], "display_name": "x", "language": "python"}')
    expect.set_options(timeout=PATIENCE_MS)
    with serving(folder) as address, explorer_page(address, width=1280, height=1600) as page:
        yield page, address


@pytest.fixture
def page(lab):
    lab[0].set_viewport_size({"width": 1280, "height": 1600})
    return lab[0]


def test_the_server_asks_for_its_token(lab):
    with pytest.raises(HTTPError, match="403"):
        build_opener(ProxyHandler({})).open(urljoin(lab[1], "/api/contents"))


def test_changing_partition_and_budget_shows_the_librarys_numbers(page):
    study = rk.load()
    held_out = study.select(partitions="report")
    steps = [headline_cells(study), headline_cells(held_out), headline_cells(held_out, budget=3)]
    assert steps[0] != steps[1] != steps[2]
    open_view(page, "headline")
    cells = page.locator(".rk-content td")
    expect(cells).to_have_text(steps[0])
    choose(page, "Partitions", "report")
    expect(cells).to_have_text(steps[1])
    choose(page, "Budget", "3 × G")
    expect(cells).to_have_text(steps[2])
    choose(page, "Partitions", study.partitions)
    choose(page, "Budget", "2 × G")
    expect(cells).to_have_text(steps[0])
    expect(page.locator(".jp-OutputArea img")).to_have_count(1)


def test_no_table_loses_a_column_at_1280_px(page):
    offered = page.locator(".rk-views option").evaluate_all("all => all.map(one => one.value)")
    hidden = {}
    for record in QUESTIONS:
        if record.table and record.title in offered:
            open_view(page, record.name)
            box = page.locator(".rk-content .scroll")
            hidden[record.name] = box.evaluate("box => box.scrollWidth - box.clientWidth")
    assert "comparisons" in hidden and not {name for name in hidden if hidden[name] > 1}, hidden


def test_text_stays_legible_at_1000_px(page):
    page.set_viewport_size({"width": 1000, "height": 1600})
    open_view(page, "headline")
    assert page.locator(".rk-content").bounding_box()["width"] > 500
    assert 7 * page.locator(".rk-figure").bounding_box()["width"] / 219 > 11
    go_to(page, "1")
    scale = page.locator(".rk-item svg").evaluate("svg => svg.getScreenCTM().a")
    assert 10 * scale > 8.9


def test_an_id_opens_that_item_and_next_goes_on_from_it(page):
    ids = rk.find_items(rk.load())
    go_to(page, "2")
    expect(page.locator(".rk-item")).to_contain_text(f"Item {ids[1]} ")
    page.locator(".rk-browser").get_by_role("button", name="Next").click()
    expect(page.locator(".rk-item")).to_contain_text(f"Item {ids[2]} ")


def test_an_id_outside_the_filter_is_opened(page):
    go_to(page, "2")
    choose(page, "A", "Chain expansion")
    choose(page, "Show", "A does not complete")
    expect(page.locator(".rk-source")).to_contain_text("'incomplete'")
    item_id = rk.find_items(rk.load(), "complete", systems="chain")[0]
    go_to(page, item_id)
    expect(page.locator(".rk-message")).to_contain_text(f"Item {item_id} is outside")
    expect(page.locator(".rk-browser").get_by_role("button", name="Next")).to_be_enabled()


def test_choosing_bs_system_as_a_swaps_them_and_copies_differ_by_word(page):
    go_to(page, "6")
    choose(page, "A", "Chain expansion")
    choose(page, "B", "SmolLM2 360M Instruct")
    expect(page.locator(".rk-item")).to_contain_text("B: SmolLM2")
    choose(page, "A", "SmolLM2 360M Instruct")
    expect(page.locator(".rk-item")).to_contain_text("B: Chain expansion")
    removed = page.locator(".rk-item .text del").all_text_contents()
    words = {word for unit in rk.load().items[5].units() for word in unit.text.split()}
    assert removed and words.issuperset(" ".join(removed).split())


def test_keys_in_a_dropdown_are_not_notebook_commands(page):
    cells = page.locator(".jp-CodeCell").count()
    page.get_by_label("Intervals", exact=True).focus()
    for key in "madd":
        page.keyboard.press(key)
    page.wait_for_timeout(500)
    assert page.locator(".jp-CodeCell").count() == cells
    expect(page.locator(".rk-explorer")).to_be_visible()


@pytest.mark.parametrize("theme", ["Dark", "Light"])
def test_selected_names_and_arrows_show_in_both_themes(page, theme):
    page.get_by_role("menuitem", name="Settings", exact=True).click()
    page.get_by_text("Theme", exact=True).click()
    page.get_by_text(f"JupyterLab {theme}", exact=True).click()
    expect(page.locator("body")).to_have_attribute("data-jp-theme-name", f"JupyterLab {theme}")
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    go_to(page, "1")
    page.locator(".rk-systems select").focus()
    name, arrow = page.locator(".rk-systems option").first, page.locator(".rk-views select")
    assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    assert contrast(name) > 0.4 and contrast(page.locator(".rk-item .tip").first) > 0.4
    assert contrast(arrow, left=int(arrow.bounding_box()["width"]) - 16) > 0.4


def test_pasted_lines_run_twice_and_inline_figures_still_show(page):
    open_view(page, "headline")
    lines = page.locator(".rk-source").text_content()
    page.locator(".jp-CodeCell .cm-content").last.click()
    for code in (lines, lines, "import matplotlib.pyplot as plt; plt.plot([1, 2])"):
        page.keyboard.press("Escape")
        page.keyboard.press("b")
        cell = page.locator(".jp-CodeCell").last
        cell.locator(".cm-content").click()
        page.keyboard.insert_text(code)
        page.keyboard.press("Control+Enter")
        expect(cell.locator(".jp-RenderedImage img")).to_have_count(1)
        cell.locator(".cm-content").click()
    page.locator(".rk-explorer").evaluate("old => old.classList.add('old')")
    page.locator(".jp-CodeCell .cm-content", has_text="rk.explore(").click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".rk-explorer:not(.old) .rk-source")).to_be_visible()
