"""The Table class: any text comes out as that text, in every format."""

import csv
import re
import shutil
import subprocess
from html.parser import HTMLParser
from itertools import product
from random import Random
from string import ascii_letters, printable

import mistune
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ripplekb_analysis as rk
from ripplekb_analysis.views import Table
from tests.studies import AWKWARD_NAMES
from tests.views.catalogue import estimates, marked_results, names_in

NAMES = [
    *AWKWARD_NAMES,
    *("a/../b", "_x_", "a|b", "*x*", "[x](y)", "(x)", "`x`", "a--b", "\\input{x}", "#1 ~{", "&lt;"),
    *("1. x", "Müller", "zephyr-β", '"x"'),
]
LONG_NAMES = [
    f"meta-llama/Meta-Llama-3.1-{n}B-Instruct-Turbo_fp8_temperature-0.7" for n in range(15)
]
needs_pdflatex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is absent")


def table_of(text):
    return Table(text, pd.DataFrame(), [text, "n"], [text, [text, "1"]], [text])


class Texts(HTMLParser):
    """The tags of a page, and its pieces of text."""

    def __init__(self, page):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(page)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts += [data.strip()] if data.strip() else []


def rendered(table):
    markdown = mistune.create_markdown(escape=False, plugins=["table", "math", "strikethrough"])
    return Texts(table.to_html()), Texts(markdown(table.to_markdown()))


def check_stays_text(name):
    for page, plain in zip(rendered(table_of(name)), rendered(table_of("x")), strict=True):
        assert page.texts == [name, name, "n", name, name, "1", name]
        assert page.tags == plain.tags


@pytest.mark.parametrize("name", NAMES)
def test_names_stay_text_in_html_and_markdown(name):
    check_stays_text(name)
    assert table_of(name).to_text().count(name) == 5


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.text("ab1 _*`~$|<>&;#[]()!.-+=:\\", min_size=1, max_size=8).map(str.strip).filter(bool))
def test_any_punctuation_stays_text(name):
    check_stays_text(name)


def test_a_line_break_cannot_split_a_row():
    table = table_of("a\nb")
    assert "| a b | 1 |" in table.to_markdown()
    assert r"a b & 1 \\" in table.to_latex()
    assert "a b  1" in table.to_text()


def test_csv_keeps_raw_names_and_unrounded_numbers():
    frame = estimates(*((name, 1 / 3, 2 / 3, {"post_hoc": True}) for name in NAMES))
    rows = list(csv.DictReader(rk.tables.headline(frame).to_csv().splitlines()))
    assert [row["system"].removeprefix("'") for row in rows[::2]] == NAMES
    assert {float(row["estimate"]) for row in rows} == {1 / 3, 2 / 3}


def test_text_is_aligned():
    table = Table("T", pd.DataFrame(), ["Who", "n"], [["a", "10"], "Apart", ["bbbb", "2"]], ["N."])
    assert repr(table) == "T\n\nWho    n\n----  --\na     10\n\nApart\nbbbb   2\n\nN.\n"


def test_columns_are_chosen_and_renamed_by_header():
    table = rk.tables.headline(estimates(("a", 0.2, 0.5)))
    chosen = table.select({"recall": "R", "Items": "n"})
    assert (chosen.header, chosen.rows) == (
        ["System", "R", "n"],
        [["a", "0.50 (0.45–0.55)", "150"]],
    )
    assert "Recall" not in table.to_latex(columns=["System", "Complete-closure@2G"], float=False)
    with pytest.raises(rk.InputError, match="unknown column 'F1'; use one of: System, Complete"):
        table.to_latex(columns=["F1"])


def test_head_counts_the_rows_left_to_the_csv():
    rows = [["a", "1"], "Apart", ["b", "2"], ["c", "3"]]
    table = Table("T", pd.DataFrame({"n": [1, 2, 3]}), ["Who", "n"], rows)
    assert table.head(1).rows == [["a", "1"], "… and 2 more rows, in the CSV"]
    assert table.head(1).to_csv() == "n\n1\n2\n3\n"
    assert table.head(3).rows == rows


def test_html_can_leave_out_the_title_and_notes():
    table = Table("Title", pd.DataFrame(), ["Who"], [["a"]], ["One.", "Two."])
    assert Texts(table.to_html(title=False, notes=["Two."])).texts == ["Who", "a", "Two."]


def test_a_formula_stays_text_in_the_csv():
    assert "\n=1+1" not in rk.tables.headline(estimates(("=1+1", 0, 0))).to_csv()


def compiled(folder, parts, packages=""):
    """The log of a two-column paper, which must have nothing that overflows."""
    (folder / "all.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs}\textwidth455pt\columnsep17pt"
        + packages
        + "\\begin{document}\n"
        + "\\clearpage\n".join(parts)
        + "x\\end{document}\n",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout[-1500:]
    log = (folder / "all.log").read_text(errors="replace")
    assert not re.findall("(?:Overfull|Float too large|Missing character).*", log)
    return log


@needs_pdflatex
def test_every_table_fits(tmp_path):
    study, frames = marked_results()
    names = [name for name in names_in(rk.tables) if name in frames]
    compiled(tmp_path, [getattr(rk.tables, n)(frames[n], study=study).to_latex() for n in names])


@needs_pdflatex
def test_the_posts_table_fits_one_column_and_a_wider_one_takes_the_page(tmp_path):
    post = rk.tables.published(rk.diagnostics.published())
    wide = rk.tables.headline(estimates(*((name, 0.5, 0.5) for name in LONG_NAMES)))
    boxes = [
        rf"\sbox0{{{t.to_latex(float=False)}}}\typeout{{WIDTH \the\wd0}}" for t in (post, wide)
    ]
    floats = [post.to_latex(caption="R & 5%", label="tab:post"), wide.to_latex()]
    widths = re.findall(r"WIDTH ([\d.]+)pt", compiled(tmp_path, [*boxes, *floats]))
    assert float(widths[0]) <= 219 < float(widths[1]) <= 455
    assert floats[0].startswith(r"\begin{table}[") and floats[1].startswith(r"\begin{table*}[")
    assert r"\caption{R \& 5\%}\label{tab:post}" in floats[0]
    assert not re.search("makebox|resizebox|llap|rlap|caption", boxes[0] + boxes[1])


@needs_pdflatex
@pytest.mark.parametrize("packages", ["", r"\usepackage[T1]{fontenc}"])
def test_tables_of_any_shape_fit_and_lose_no_cell(tmp_path, packages):
    random = Random(0)

    def text(most):
        letters = random.choice(["abcdefgh mW/_-", ascii_letters, printable[:95], "模型é "])
        return "".join(random.choices(letters, k=random.randint(1, most)))

    parts = []
    for n_rows, n_columns, most in product([2, 50], [1, 3, 12], [8, 30, 90]):
        cells = [[f"{r}.{c:02}9" for c in range(n_columns)] for r in range(n_rows)]
        rows = [text(2 * most), *([text(most), text(most), *row] for row in cells)]
        header = ["System", "Baseline", *(text(most // 2) for _ in range(n_columns))]
        parts.append(Table(text(40), pd.DataFrame(), header, rows, [text(200)], 2).to_latex())
        assert all(cell in parts[-1] for row in cells for cell in row)
    compiled(tmp_path, parts, packages)


@needs_pdflatex
def test_any_character_and_any_length_compiles(tmp_path):
    codes = [*range(0x250), *range(0x391, 0x3CA), *range(0x2010, 0x2030), 0x4E2D, 0x1F600]
    long = Table("All", pd.DataFrame(), ["Text", "n"], [[chr(code) * 2, "1"] for code in codes])
    compiled(tmp_path, [table.to_latex() for table in (long, *map(table_of, NAMES))])


def test_latex_of_awkward_names():
    assert r"a\_b \& 5\% & 1 \\" in table_of("a_b & 5%").to_latex()
    assert r"\$x\textasciicircum{}\$ & 1 \\" in table_of("$x^$").to_latex()
    assert r"a-{}-b \textless{}x\textgreater{} & 1 \\" in table_of("a--b <x>").to_latex()
