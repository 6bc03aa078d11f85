"""Workbooks are read back with calamine, which shares nothing with their writer."""

from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from python_calamine import CalamineWorkbook

import dnapath_widgets as dw
from dnapath_widgets.exports import workbook
from tests.exports import cases
from tests.pl import results


def sheets(result, folder):
    result.export(folder / "out.xlsx")
    book = CalamineWorkbook.from_path(folder / "out.xlsx")
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def table(rows):
    return pd.DataFrame(rows[1:], columns=rows[0])


def assert_holds(rows, expected):
    for name, column in expected.items():
        cells = table(rows)[name].tolist()
        if pd.api.types.is_numeric_dtype(column):
            cells = [np.nan if cell == "" else cell for cell in cells]
            np.testing.assert_allclose(cells, column.astype(float), rtol=1e-14)
        else:
            assert cells == column.tolist()


def test_every_cell_is_the_results(result, tmp_path):
    book = sheets(result, tmp_path)
    assert_holds(book["Pathways"], result.pathways.reset_index())
    assert_holds(book["Genes"], result.genes)
    assert_holds(book["Gene summary"], result.gene_summary.reset_index())
    assert_holds(book["Edges"], cases.all_edges(result))
    nameless = [note for note in result.notes if " '" not in note]
    assert {result.summary(), *nameless} <= {text for _, text in book["About"]}


def test_no_name_becomes_a_formula_a_date_a_number_or_a_link(tmp_path):
    book = sheets(cases.awkward(), tmp_path)
    assert set(table(book["Genes"])["gene"]) == set(cases.NAMES)
    assert table(book["Skipped"])["pathway"].tolist() == ["+small"]
    with ZipFile(tmp_path / "out.xlsx") as archive:
        xml = b"".join(archive.read(name) for name in archive.namelist() if "worksheets" in name)
    assert b"<c " in xml
    assert b"<f" not in xml
    assert b"<hyperlink" not in xml


def test_numbered_columns_are_explained_by_their_groups(tmp_path):
    columns = table(sheets(cases.CASES["three groups"](), tmp_path)["Columns"])
    meanings = columns.set_index(["table", "column"])["meaning"]
    assert meanings["edges", "assoc3"] == "The Pearson correlation in c."
    assert not meanings.str.contains("method adds").any()


def test_the_factors_and_random_sets_are_exported_and_explained(tmp_path):
    result = results.with_factor()
    book, background = sheets(result, tmp_path), result.background
    assert_holds(book["Factors"], background.factors.reset_index())
    assert_holds(book["Random sets"], background.sets)
    columns = table(book["Columns"])
    assert {"factors", "random_sets"} <= set(columns["table"])
    assert not columns["meaning"].str.contains("method adds").any()
    result.export(tmp_path / "out")
    assert pd.read_csv(tmp_path / "out" / "factors.csv")["follows"][0].startswith("'=<img")
    assert len(pd.read_csv(tmp_path / "out" / "random_sets.csv")) == len(background.sets)


def test_edges_that_pass_only_within_their_pathway_get_no_room(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "EDGE_BUDGET", 3)
    assert len(table(sheets(results.only_within(), tmp_path)["Strongest edges"])) == 3


def test_edges_beyond_the_budget_are_left_out_in_so_many_words(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "EDGE_BUDGET", 55)
    book = sheets(results.planted(), tmp_path)
    # The pathways have 28, 496 and 15 edges.
    edges = cases.all_edges(results.planted()).groupby("pathway", sort=False).head(20)
    assert_holds(book["Strongest edges"], edges)
    assert any("55 of 539 edges: the strongest 20 of each" in text for _, text in book["About"])


def test_significant_edges_all_stay_and_spill_onto_further_sheets(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "EDGE_BUDGET", 3)
    monkeypatch.setattr(workbook, "ROWS_PER_SHEET", 20)
    result = cases.with_edges(cases.small(results.planted()), fdr=0.01)
    book = sheets(result, tmp_path)
    first, *others = (book[f"Edges ({number} of 3)"] for number in (1, 2, 3))
    assert len(first) == 21
    assert_holds(first + [row for rows in others for row in rows[1:]], cases.all_edges(result))


def test_infinite_values_are_written_out(tmp_path):
    book = sheets(cases.with_edges(cases.awkward(), ratio=-np.inf), tmp_path)
    assert set(table(book["Edges"])["ratio"]) == {"-inf"}


def test_text_too_long_for_a_cell_is_refused_and_the_old_file_kept(tmp_path):
    cases.awkward().export(tmp_path / "out.xlsx")
    old = (tmp_path / "out.xlsx").read_bytes()
    with pytest.raises(dw.InputError, match="32,767 characters"):
        sheets(cases.with_edges(cases.by_method("dnapath"), remark="x" * 32_768), tmp_path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [old]
