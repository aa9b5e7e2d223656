"""Spreadsheets and Parquet, written by the libraries that users write them with."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from gistmill import GistmillError
from gistmill.corpus import files, read_corpus, read_records
from gistmill.record import Record

LONG = "Rain fell. " * 20_000


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_excel(tmp_path):
    rows = [["News of May"], [], [None, "ID", "Text", "Abstract"], [None, "007", "NA", "null"]]
    path = workbook(tmp_path / "a.xlsx", notes=[["to do"]], news=[*rows, [], [None, 12, "Rain."]])
    assert read_records(path) == [Record(("NA",), "007", ("null",)), Record(("Rain.",), "12")]
    with pytest.raises(GistmillError, match="sheets may, june"):
        read_records(workbook(tmp_path / "b.xlsx", may=rows, june=rows))


def test_parquet_and_csv_from_pandas(tmp_path):
    table = pd.DataFrame(
        {"id": [7, 8], "documents": [["A.", "B."], [LONG]], "summary": ["A.", None]}
    )
    expected = [Record(("A.", "B."), "7", ("A.",)), Record((LONG,), "8")]
    table.to_parquet(tmp_path / "a.parquet")
    table.to_csv(tmp_path / "a.csv")
    assert read_records(tmp_path / "a.parquet") == read_records(tmp_path / "a.csv") == expected


def test_arrays_in_a_csv_are_read_as_lists(tmp_path):
    texts = ["It's 'a' 'b'.", 'Say "no" \\', "array(nan) ...\n] [", "Rain fell. " * 20]
    table = pd.DataFrame({"id": ["a"], "documents": [texts], "extracts": [[texts, ["A."], []]]})
    table["references"] = [["A.", None, "B."]]
    table.to_parquet(tmp_path / "a.parquet")
    pd.read_parquet(tmp_path / "a.parquet").to_csv(tmp_path / "a.csv")
    assert "\n '" in (tmp_path / "a.csv").read_text()
    assert read_records(tmp_path / "a.csv") == read_records(tmp_path / "a.parquet")


@pytest.mark.parametrize(
    ("cell", "documents"),
    [
        ("['first text' 'second text']", ("first text", "second text")),
        ("['a' , nan, 'b' ]", ("a", "", "b")),
        ([*np.array(["a", "b"])], ("a", "b")),
        ("['Rain' she said] and left.", ("['Rain' she said] and left.",)),
    ],
)
def test_a_cell_is_a_list_only_if_all_of_it_is(tmp_path, cell, documents):
    pd.DataFrame({"documents": [cell]}).to_csv(tmp_path / "a.csv")
    assert read_records(tmp_path / "a.csv")[0].documents == documents


def test_an_array_that_numpy_cut_short_is_refused(tmp_path):
    pd.DataFrame({"documents": [np.array(["Rain."] * 1001)]}).to_csv(tmp_path / "a.csv")
    with pytest.raises(GistmillError, match=r"line 2: .* numpy cut short"):
        read_records(tmp_path / "a.csv")


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.jsonl.gz"])
def test_a_damaged_file_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"not what its name says")
    with pytest.raises(GistmillError, match=f"{name} can't be read"):
        read_records(tmp_path / name)


def test_one_bad_document_spares_its_folder(tmp_path):
    (tmp_path / "a.txt").write_bytes("café".encode("cp1252"))
    (tmp_path / "b.txt").write_text("Rain.")
    bad, good = read_corpus(tmp_path)
    assert ("a.txt" in bad.error, "--encoding" in bad.error, good.id) == (True, True, "b")


def test_an_archive_is_judged_by_its_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_WHOLE_FILE", 100_000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", LONG)
    with pytest.raises(GistmillError, match="past the limit"):
        read_records(tmp_path / "a.xlsx")
