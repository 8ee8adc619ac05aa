import datetime
import gzip
import io
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

import ripplekb_analysis as rk
from ripplekb_analysis.metrics import SCORE_COLUMNS
from tests.studies import AWKWARD_NAMES, random_study

CLEAN = """\
system,item_id,partition,recall,complete
Müller,007,report,0.75,0
Müller,1e5,development,1,1
Müller,NA,report,0.125,0
b,007,report,1,1
b,1e5,development,0.5,0
b,NA,report,0,0
"""
HEADER, *ROWS = CLEAN.splitlines()
CELLS = [HEADER.split(",")] + [
    [*row.split(",")[:3], float(row.split(",")[3]), row.endswith("1")] for row in ROWS
]
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def saved(folder, content, name="scores.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def table(folder, content, name="scores.csv", **options):
    return rk.load(saved(folder, content, name), **options).table


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def open_document():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = [f"<table:table-row>{''.join(map(cell.format, row))}</table:table-row>" for row in CELLS]
    with zipfile.ZipFile(file := io.BytesIO(), "w") as parts:
        parts.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        parts.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        parts.writestr("content.xml", f'<table:table table:name="A">{"".join(rows)}</table:table>')
    return file.getvalue()


def written(write):
    write(pd.DataFrame(CELLS[1:], columns=CELLS[0]), file := io.BytesIO())
    return file.getvalue()


def test_a_clean_table_has_its_values_and_the_defaults(tmp_path):
    scores = table(tmp_path, CLEAN)
    assert scores["item_id"].tolist() == scores["source_id"].tolist() == ["007", "1e5", "NA"] * 2
    assert scores["recall"].tolist() == [0.75, 1, 0.125, 1, 0.5, 0]
    assert scores["complete"].tolist() == [0, 1, 0, 1, 0, 0]
    defaults = scores[["repeat", "parser", "budget", "post_hoc", "scripted"]].drop_duplicates()
    assert defaults.to_numpy().tolist() == [[0, "strict", 2.0, False, False]]
    assert scores[["status", "n_affected", "copy_exact"]].isna().all(axis=None)


FORMS = {
    "bom.csv": CLEAN.encode("utf-8-sig"),
    "utf16.csv": CLEAN.encode("utf-16"),
    "utf16-big-endian.tsv": ("\ufeff" + CLEAN.replace(",", "\t")).encode("utf-16-be"),
    "windows-1252.csv": CLEAN.encode("cp1252"),
    "crlf.csv": CLEAN.replace("\n", "\r\n"),
    "cr.csv": CLEAN.replace("\n", "\r"),
    "no-last-break.csv": CLEAN.strip(),
    "tabs.tsv": CLEAN.replace(",", "\t"),
    "tabs.csv": CLEAN.replace(",", "\t"),
    "semicolons.csv": SEMICOLONS,
    "semicolons-points.csv": CLEAN.replace(",", ";"),
    "semicolons-padded.csv": SEMICOLONS.replace(";1;1", ";1,000;1"),
    "sep-line.csv": "sep=;\n" + SEMICOLONS,
    "quoted-commas.csv": '"' + SEMICOLONS.replace(";", '","').replace("\n", '"\n"')[:-1],
    "titles.csv": 'Recall, by system; 5" disks\n,,,,\n"May\n2026",,,,\n\n' + CLEAN,
    "empty-rows.csv": CLEAN.replace("\nb", "\n\n,,,,\n  \n,,\nb") + "\n\n",
    "spare-separators.csv": HEADER + "\n" + "".join(f"{row},\n" for row in ROWS),
    "spare-in-header.csv": CLEAN.replace("complete", "complete,,"),
    "joined-files.csv": CLEAN.replace("b,007", f"{HEADER}\nb,007"),
    "spaces.csv": CLEAN.replace(",", " , "),
    "index.csv": written(pd.DataFrame.to_csv),
    "index-read-back.csv": b"Unnamed: 0" + written(pd.DataFrame.to_csv),
    "headers.csv": CLEAN.replace(HEADER, " SYSTEM,Item ID,Partition ,RECALL,Complete"),
    "aliases.csv": CLEAN.replace(HEADER, "model,item-id,split,Recall@2G,Complete-closure@2G"),
    "flags.csv": CLEAN.replace(",1\n", ",TRUE\n", 1)
    .replace(",1\n", ",yes\n")
    .replace(",0\n", ",No\n"),
    "percent.csv": CLEAN.replace("0.75", "75%").replace("0.125", "12.5 %"),
    "percent-header.csv": "system,item_id,split,Recall @ 2G (%)\n"
    + "".join(f"{a},{b},{c},{100 * d}\n" for a, b, c, d, _ in CELLS[1:]),
    "capital.csv": CLEAN.replace("report", "Report", 1),
    "gzip.csv.gz": gzip.compress(CLEAN.encode(), mtime=0),
    "book.XLSX": workbook(notes=[["Read me"]], scores=[["Title"], [], *CELLS[:3], [], *CELLS[3:]]),
    "merged.xlsx": written(lambda frame, to: frame.set_index(["system", "item_id"]).to_excel(to)),
    "book.ods": open_document(),
    "plain.parquet": written(pd.DataFrame.to_parquet),
    "indexed.parquet": written(lambda frame, to: frame.set_axis([*"uvwxyz"]).to_parquet(to)),
    "categories.parquet": written(lambda frame, to: frame.astype("category").to_parquet(to)),
    "lines.jsonl": written(lambda frame, to: frame.to_json(to, orient="records", lines=True)),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_gives_the_clean_result(tmp_path, name):
    assert_frame_equal(table(tmp_path, FORMS[name], name), table(tmp_path, CLEAN), check_exact=True)


SHORT = "system,item_id,recall"
REFUSED = [
    ("", 1, "empty"),
    (SHORT + "\n", 1, "no rows"),
    ("Title\nsystem,item_id,score\na,1,1", 2, "no column for recall.*--columns"),
    (CLEAN + "b,x,rep", 8, "cut off"),
    (SHORT + "\na,1,0.25\na,2,0.", 3, "cut off inside a number"),
    (SHORT + '\n"a,1,1\na",2,1', 2, "stray quotation mark"),
    (CLEAN + "b,x,report,0,5,0\n", 8, "6 cell"),
    (SHORT + ',note\na,1,1,"open\na,2,1,x\n', 2, "never closed"),
    (CLEAN + ROWS[1], 8, "already has a row for item '1e5' on line 3"),
    (SHORT + ',note\n\na,1,1,"two\nlines"\n \na,2,NaN,', 6, "recall is 'NaN'"),
    (SHORT + "\na,1,", 2, "recall is empty"),
    (SHORT + "\na,1,#DIV/0!", 2, "DIV"),
    (SHORT + "\na,1,0.5\na,2,75", 3, "from 0 to 1.*75%"),
    (SHORT + "\na,1,-0.1", 2, "from 0 to 1"),
    (SHORT + "\na,1,inf", 2, "from 0 to 1"),
    ("system;item_id;recall\na;1;0,5\na;2;0.5\na;3;0,25", 3, "one decimal mark"),
    (SHORT + "\n,1,1", 2, "system is empty"),
    (SHORT + "\na,,1", 2, "item_id is empty"),
    (SHORT + ",complete\na,1,0.8,TRUE", 2, "recall is below 1"),
    (SHORT + ",complete\na,1,1.00,0", 2, "rounded up"),
    (SHORT + ",complete\na,1,1,maybe", 2, "TRUE or FALSE"),
    (SHORT + ",n_affected\na,1,0.33,3\na,2,1.00,400", 3, "may not be complete"),
    (SHORT + ",n_found,n_affected\na,1,0.5,3,4", 2, "not n_found / n_affected"),
    (SHORT + ',n_affected\na,1,1,"1,000"', 2, "fraction or thousands"),
    (SHORT + ",cutoff,n_affected\na,1,1,10,4", 2, "not the budget"),
    (SHORT + ",status\na,1,0.5,fenced", 2, "scores 0"),
    (SHORT + ",status\na,1,0.5,done", 2, "use one of: ok, missing"),
    (SHORT + ",parser\na,1,0.5,lenient", 2, "strict, unfence"),
    (SHORT + ",budget\na,1,0.5,", 2, "give the row a budget"),
    (SHORT + ",budget,k\na,1,0.5,2,10", 2, "either a budget or a fixed k"),
    (SHORT + ",Recall\na,1,1,0", 1, "both mean recall"),
    (SHORT + ",recall@3G\na,1,1,0", 1, "both mean recall"),
    (SHORT + "@2G,Recall@2.0G\na,1,1,0", 1, "both mean recall"),
    (SHORT + "@5,recall@9,complete\na,1,1,1,1", 1, "both mean recall"),
    (SHORT + "@2G,complete@3G\na,1,1,1", 1, "different depths"),
    (SHORT + "@3G,budget\na,1,1,2", 2, "disagrees with the header"),
    (SHORT + "@top\na,1,1", 1, "unclear"),
    (SHORT + "@k\na,1,1", 2, "give the row a budget"),
    (SHORT + ",split\na,1,1,report\nb,1,1,selection", 3, "selection here and report on line 2"),
    (SHORT + ",source_id\na,1,1,x\nb,1,1,y", 3, "source_id y here and x"),
    (SHORT + "\na,007,1\nb,7,1", 3, "'7' looks like .* '007' on line 2"),
    (SHORT + "\na,1e5,1\nb,1.00E+05,1", 3, "looks like"),
    (SHORT + "\nbm25,1,1\nBM25,2,1", 3, "spelling of 'bm25' on line 2"),
]


@pytest.mark.parametrize(("content", "line", "cause"), REFUSED, ids=[case[2] for case in REFUSED])
def test_a_fault_names_the_file_the_line_and_the_cause(tmp_path, content, line, cause):
    with pytest.raises(rk.InputError, match=rf"scores\.csv, line {line}: .*{cause}"):
        table(tmp_path, content)


def test_a_cut_off_json_line_is_refused(tmp_path):
    with pytest.raises(rk.InputError, match=r"line 6: .*cut off"):
        table(tmp_path, FORMS["lines.jsonl"][:-9], "scores.jsonl")


@pytest.mark.parametrize("item_id", [datetime.date(2026, 1, 2), 1.1, 12345678901234567890])
def test_an_id_that_a_workbook_may_have_altered_is_refused(tmp_path, item_id):
    rows = [SHORT.split(","), ["a", "x", 1], ["a", item_id, 1]]
    with pytest.raises(rk.InputError, match=r"line 3: .*format the column as text"):
        table(tmp_path, workbook(scores=rows), "scores.xlsx")


def test_whole_numbers_in_a_workbook_are_ids(tmp_path):
    scores = table(tmp_path, workbook(scores=[SHORT.split(","), [4.1, 7, 1]]), "scores.xlsx")
    assert scores.loc[0, ["system", "item_id"]].tolist() == ["4.1", "7"]


def test_two_sheets_of_scores_are_refused_unless_one_is_named(tmp_path):
    path = saved(tmp_path, workbook(old=CELLS, new=CELLS[:2]), "scores.xlsx")
    with pytest.raises(rk.InputError, match="'old' and 'new'"):
        rk.load(path)
    assert len(rk.io.read_table(path, ["recall"], sheet="new").cells) == 1


def test_ids_that_differ_only_as_text_stay_apart(tmp_path):
    assert table(tmp_path, SHORT + "\na,007,1\na,7,0")["item_id"].tolist() == ["007", "7"]


def test_a_mapping_names_and_chooses_columns(tmp_path):
    text = "Engine,Query,Hit rate,recall\na,1,0.5,0.9\n"
    columns = {"engine": "system", "Query": "item_id", "Hit rate": "recall"}
    scores = table(tmp_path, text, columns=columns)
    assert scores.loc[0, ["system", "recall", "unused recall"]].tolist() == ["a", 0.5, 0.9]
    with pytest.raises(rk.InputError, match="no header 'Fold' to map; use one of: Engine"):
        table(tmp_path, text, columns=columns | {"Fold": "partition"})


def test_a_named_encoding_is_used(tmp_path):
    text = f"{SHORT}\nПоиск,1,1\n".encode("cp1251")
    assert table(tmp_path, text, encoding="cp1251")["system"].tolist() == ["Поиск"]
    with pytest.raises(rk.InputError, match="cannot be read as"):
        table(tmp_path, text, encoding="no-such")


@pytest.mark.parametrize(
    ("headers", "cells", "options"),
    [
        ("@3G", "", {"budget": 3}),
        ("@1.5G", "", {"budget": 1.5}),
        ("@G", "", {"budget": 1}),
        (",budget", ",3G", {"budget": 3}),
        ("@10", "", {"k": 10}),
        ("@k,k", ",10", {"k": 10}),
        (",k", ",10", {"k": 10}),
    ],
)
def test_another_depth_never_passes_for_2g(tmp_path, headers, cells, options):
    study = rk.load(saved(tmp_path, f"{SHORT}{headers}\na,1,0.5{cells}\n"))
    assert rk.score(study, **options)["recall"].tolist() == [0.5]
    with pytest.raises(rk.InputError, match="no rows for the strict parser at 2G"):
        rk.score(study, budget=2)


def test_counts_undo_the_rounding_of_recall(tmp_path):
    scores = table(tmp_path, SHORT + ",n_found,n_affected\na,1,0.67,2,3\na,2,1.00,399,400")
    assert scores[["recall", "complete"]].to_numpy().tolist() == [[2 / 3, 0], [399 / 400, 0]]


def test_an_absent_item_scores_zero_only_where_the_system_was_run(tmp_path):
    text = (
        "system,item_id,split,recall,n_affected,cutoff\n"
        "a,1,report,1,4,8\na,2,report,1,5,10\na,3,selection,1,4,8\nb,1,report,1,4,8\n"
    )
    added = table(tmp_path, text, missing="zero").iloc[4:]
    shown = ["system", "item_id", "status", "recall", "complete", "cutoff"]
    assert added[shown].to_numpy().tolist() == [["b", "2", "missing", 0, 0, 10]]
    assert added[["edited_found", "copy_exact", "completion_depth"]].isna().all(axis=None)


def test_own_columns_follow_as_numbers_flags_or_text(tmp_path):
    text = SHORT + ',model,Cost,cached,zip,size\na,1,1,x,0.5,yes,01,"1,234"\na,2,1,y,,no,10,5\n'
    own = table(tmp_path, text).iloc[:, -5:]
    assert own.drop(columns="Cost").to_dict("list") == {
        "model": ["x", "y"],
        "cached": [True, False],
        "zip": ["01", "10"],
        "size": ["1,234", "5"],
    }
    np.testing.assert_array_equal(own["Cost"], [0.5, np.nan])


def test_awkward_names_stay_as_typed(tmp_path):
    text = SHORT + "".join(f"\n{name},1,1" for name in AWKWARD_NAMES)
    assert table(tmp_path, text)["system"].tolist() == AWKWARD_NAMES


def test_a_file_without_partitions_takes_them_from_the_others(tmp_path):
    saved(tmp_path, SHORT + "\na,1,1\n", "a.csv")
    saved(tmp_path, SHORT + ",split\nb,1,1,report\n", "b.csv")
    assert rk.load(tmp_path).table["partition"].tolist() == ["report", "report"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return rk.load(random_study(tmp_path_factory.mktemp("study"), repeats=2, faults=0.3))


@pytest.mark.parametrize("options", [{}, {"k": 7}, {"budget": 1.1, "parser": "unfence"}])
@pytest.mark.parametrize("suffix", ["csv", "parquet"])
def test_saved_scores_load_back_bit_for_bit(tmp_path, study, suffix, options):
    scores = rk.score(study, **options)
    getattr(scores, f"to_{suffix}")(path := tmp_path / f"scores.{suffix}", index=False)
    assert_frame_equal(rk.score(rk.load(path), **options), scores, check_exact=True)


def test_parquet_files_of_several_machines_combine(tmp_path, study):
    scores = rk.score(study)
    for (system, partition), part in scores.groupby(["system", "partition"]):
        part.to_parquet(tmp_path / f"{system}-{partition}.parquet")
    joined = rk.score(rk.load(tmp_path)).sort_values(["system", "item_id", "repeat"])
    assert_frame_equal(joined.reset_index(drop=True), scores, check_exact=True)

    scores.tail(1).to_parquet(tmp_path / "twice.parquet")
    with pytest.raises(rk.InputError, match=r"twice\.parquet, row 1: .*s02-report\.parquet"):
        rk.load(tmp_path)


def loads_or_is_refused(path):
    try:
        scores = rk.load(path).table
    except rk.InputError as error:
        assert path.name in str(error)
    else:
        assert scores["complete"].isin([0, 1]).all()
        if scores["recall"].notna().any():  # a damaged header can leave completion alone
            assert scores["recall"].between(0, 1).all()
            assert (scores["complete"] == (scores["recall"] == 1)).all()


@settings(max_examples=200, deadline=None, derandomize=True)
@given(
    name=st.sampled_from(sorted(FORMS)),
    place=st.floats(0, 1),
    removed=st.sampled_from([0, 1, 3, 40, 10**6]),
    added=st.binary(max_size=4) | st.text('",;\t\n\r%-.e0@ ', max_size=4).map(str.encode),
)
def test_a_damaged_file_raises_only_input_error(tmp_path_factory, name, place, removed, added):
    data = FORMS[name].encode() if isinstance(FORMS[name], str) else FORMS[name]
    at = int(place * len(data))
    damaged = data[:at] + added + data[at + removed :]
    loads_or_is_refused(saved(tmp_path_factory.getbasetemp(), damaged, name))


ODD_CELLS = ["", "0", "1", "2", "0.5", "1,000", "1e999", "-0", "inf", "NaN", "%", "ok", "2G", "yes"]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.dictionaries(
        st.sampled_from([*SCORE_COLUMNS[2:], "k", "Recall@10", "own"]),
        st.lists(st.sampled_from(ODD_CELLS), min_size=3, max_size=3),
        max_size=3,
    )
)
def test_odd_cells_raise_only_input_error(tmp_path_factory, odd):
    plain = {"system": [*"aab"], "item_id": [*"121"], "recall": [0, 1, 0.5]}
    pd.DataFrame(plain | odd).to_csv(path := tmp_path_factory.getbasetemp() / "odd.csv")
    loads_or_is_refused(path)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(
    name=st.text("aZ éüßÅñ€†–“", min_size=1, max_size=12).map(lambda text: f"Mod{text}el"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_unicode_names_survive_decoding(tmp_path_factory, name, encoding):
    path = saved(tmp_path_factory.getbasetemp(), f"{SHORT}\n{name},1,1\n".encode(encoding))
    assert rk.io.read_table(path, ["system"]).text("system").tolist() == [name]
