"""Files that released versions saved, of every method and design. Never write them anew."""

import json
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw

FILES = sorted(Path(__file__).parent.glob("version-*/*.dnapath"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda p: f"{p.parent.name}/{p.stem}")


def assert_holds(table, stored):
    pd.testing.assert_frame_equal(
        table[stored.columns], stored, check_exact=True, check_dtype=False
    )


def test_there_is_a_file_of_each_kind():
    assert len([path for path in FILES if path.parent.name == "version-1"]) == 7


@each_file
@pytest.mark.parametrize("saved_again", [False, True])
def test_every_stored_number_and_word_comes_back(path, saved_again, tmp_path):
    result = dw.load(path)
    if saved_again:
        result.save(tmp_path / "again.dnapath")
        result = dw.load(tmp_path / "again.dnapath")
    with ZipFile(path) as archive:
        parts = {name.split(".")[0]: BytesIO(archive.read(name)) for name in archive.namelist()}
    manifest = json.load(parts["manifest"])
    for name in ("pathways", "skipped", "samples", "edge_sets"):
        assert_holds(getattr(result, name), pd.read_parquet(parts[name]))
    if "all_genes" in parts:
        stored = pd.read_parquet(parts["all_genes"])
        assert_holds(result.gene_summary.loc[stored.index], stored)
        assert_holds(result.background.sets, pd.read_parquet(parts["random_sets"]))
        assert_holds(result.background.factors, pd.read_parquet(parts["factors"]))
    keys = ["pathway", "gene"]
    genes = pd.read_parquet(parts["genes"]).set_index(keys)
    assert_holds(result.genes.set_index(keys).loc[genes.index], genes)
    edges = [result.edges(name).sort_values(["gene1", "gene2"]) for name in result.pathways.index]
    assert_holds(pd.concat(edges, ignore_index=True), pd.read_parquet(parts["edges"]))
    np.testing.assert_array_equal(result.expression(), np.load(parts["expression"]))
    for number, (pathway, arrays) in enumerate(manifest["details"]):
        for key in arrays:
            stored = np.load(parts[f"details/{number}/{key}"])
            np.testing.assert_array_equal(result.details(pathway)[key], stored)
    assert result.notes[: len(manifest["notes"])] == manifest["notes"]
    assert result.parameters == manifest["parameters"]


@each_file
def test_it_is_explored_and_exported(path, tmp_path):
    result = dw.load(path)
    app = dw.explore(result)
    for tabs in app.tabs.values():
        for title, _ in tabs.bar.tabs:
            tabs.bar.value = title
    assert app.state.error == ""
    app.close()
    for name in ("r.xlsx", "r.html", "r.graphml", "folder"):
        result.export(tmp_path / name)
    assert len(pd.read_csv(tmp_path / "folder/pathways.csv")) == len(result.pathways)
