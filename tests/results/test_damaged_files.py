"""Whatever is in a file, `load` gives a usable result or says what is wrong with it."""

from itertools import pairwise
from zipfile import ZIP_BZIP2, ZIP_DEFLATED

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from pyarrow import parquet

import dnapath_widgets as dw
from dnapath_widgets.exports.methods_text import about
from dnapath_widgets.results import members
from tests.results import archives
from tests.results.archives import MEMBERS, RELEASED, packed, with_entry, with_table
from tests.samples import assert_same

WHOLE = RELEASED.read_bytes()


@pytest.fixture
def load(tmp_path):
    def load(content):
        (tmp_path / "mine.dnapath").write_bytes(content)
        return dw.load(tmp_path / "mine.dnapath")

    return load


@pytest.fixture
def refusal(load):
    def refusal(content):
        with pytest.raises(dw.InputError, match=r"mine\.dnapath'") as caught:
            load(content)
        return str(caught.value)

    return refusal


def test_a_file_cut_anywhere_is_called_cut(refusal):
    for size in (0, 1, 4, 35, *range(50, len(WHOLE), 997), len(WHOLE) - 1):
        assert f"is cut short, after {size:,} bytes" in refusal(WHOLE[:size])


def test_a_file_of_another_program_is_called_foreign(refusal):
    others = dict.fromkeys(MEMBERS) | {"xl/workbook.xml": "<workbook/>"}
    add_on = others | {"manifest.json": '{"name": "an add-on"}'}
    for content in (b"a,b\n1,2\n", packed(others), packed(others)[:60], packed(add_on)):
        assert "is not a dnapath result" in refusal(content)


def test_a_newer_or_missing_file_is_called_so(refusal, tmp_path):
    newer = packed({"manifest.json": '{"format_version": 3, "package_version": "9"}'})
    assert "saved by dnapath_widgets 9, in a newer format" in refusal(newer)
    with pytest.raises(dw.InputError, match=r"Cannot open .*absent\.dnapath"):
        dw.load(tmp_path / "absent.dnapath")


def test_a_flipped_bit_is_noticed_or_changes_nothing(load):
    random, whole, noticed = np.random.default_rng(0), dw.load(RELEASED), 0
    # The archive's directory, at its end, has no checksum.
    for at in (*random.integers(len(WHOLE), size=8), *-random.integers(1, 600, size=8)):
        content = bytearray(WHOLE)
        content[at] ^= 1 << random.integers(8)
        try:
            loaded = load(content)
        except dw.InputError:
            noticed += 1
        else:
            assert_same(loaded, whole, check_exact=True)
    assert noticed


def test_a_missing_member_is_named(refusal):
    for name in MEMBERS:
        assert f"is damaged: it lacks {name}" in refusal(packed({name: None}))


def test_swapped_members_are_refused(refusal):
    for one, other in pairwise(MEMBERS):
        assert "is damaged" in refusal(packed({one: MEMBERS[other], other: MEMBERS[one]}))


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("edges", lambda t: t.iloc[1:], "edges do not match"),
        ("edges", lambda t: t.drop(columns="assoc2"), "no column 'assoc2'"),
        ("edges", lambda t: t.astype({"score": str}), "wrong values in 'score'"),
        ("edges", lambda t: t.assign(padj=-0.1), "wrong values in 'padj'"),
        ("edges", lambda t: t.assign(gene1="x"), "stray column 'gene1'"),
        ("measured", lambda t: t.assign(mean3="x"), "stray column 'mean3'"),
        ("edges", lambda t: t.assign(more=[[1]] * len(t)), "wrong values in 'more'"),
        ("genes", lambda t: t.iloc[::-1], "out of order"),
        ("genes", lambda t: t.assign(pathway="other"), "genes do not match"),
        ("genes", lambda t: t.assign(gene=t["gene"] + "x"), "not those measured"),
        ("pathways", lambda t: t.assign(n_genes=2**62), "genes do not match"),
        ("pathway_info", lambda t: t.iloc[:0], "list different ones"),
        ("pathway_info", lambda t: t.assign(merged=[[1]]), "wrong values in 'merged'"),
        ("measured", lambda t: t.assign(symbol=None), "wrong values in 'symbol'"),
        ("samples", lambda t: t.iloc[1:], "expression values do not match"),
        ("samples", lambda t: t.rename(index=lambda _: "s"), "each sample once"),
        ("samples", lambda t: t.assign(group="c"), "of other groups"),
    ],
)
def test_tables_that_do_not_fit_are_refused_with_the_cause(name, change, cause, refusal):
    assert cause in refusal(with_table(name, change))


def test_arrays_that_do_not_fit_are_refused_and_none_is_unpickled(refusal):
    for change in (np.transpose, np.ravel, lambda a: a.astype(str), lambda a: a.astype(object)):
        assert "is damaged" in refusal(archives.with_expression(change))


def test_a_manifest_of_wrong_types_is_refused_or_can_be_described(load):
    refused = set()
    for number, keys in enumerate(archives.manifest_keys()):
        try:
            loaded = load(with_entry(keys, [..., [[None]], {"a": 1}][number % 3]))
        except dw.InputError:
            refused.add(keys)
        else:
            assert keys[0] == "parameters"
            assert about(loaded)["Methods"]
    assert {("groups",), ("parameters", "norm"), ("legend", "levels")} <= refused


def test_values_that_json_holds_and_python_cannot_use(load, refusal, tmp_path):
    assert "legend.edge_cutoff must be" in refusal(with_entry(("legend", "edge_cutoff"), 10**400))
    load(with_entry(("notes",), ["Read caf\udce9.csv."])).export(tmp_path / "out")
    assert "Read caf?.csv." in (tmp_path / "out/about.txt").read_text(encoding="utf-8")


def test_edge_sets_that_the_user_numbered_are_no_damage(load):
    loaded = load(with_table("edge_sets", lambda table: table.assign(edge_set=1)))
    assert loaded.edge_sets["edge_set"].tolist() == [1]


def test_a_file_that_was_packed_again_opens(load):
    assert_same(load(packed({}, ZIP_DEFLATED)), dw.load(RELEASED), check_exact=True)


@pytest.mark.parametrize("compression", [ZIP_DEFLATED, ZIP_BZIP2])
def test_a_member_that_inflates_is_refused(compression, refusal):
    padded = {"manifest.json": MEMBERS["manifest.json"] + b" " * 1_000_000}
    assert "packed more tightly" in refusal(packed(padded, compression))


@pytest.mark.parametrize(
    "column",
    [
        np.zeros(1_000_000),
        pa.DictionaryArray.from_arrays(np.zeros(1000, np.int32), ["x" * 10_000]),
        pa.array([["x" * 10_000] * 1000]),
    ],
    ids=["numbers", "texts", "lists"],
)
def test_a_table_that_inflates_is_refused_before_it_is_unpacked(column, refusal, monkeypatch):
    monkeypatch.setattr(members, "FREE_BYTES", 0)
    file = pa.BufferOutputStream()
    parquet.write_table(pa.table({"score": column}), file, store_schema=False)
    assert "would unpack to" in refusal(packed({"edges.parquet": file.getvalue().to_pybytes()}))


def test_a_fit_that_is_lost_is_named(load):
    samples = archives.table("samples").assign(covariate=pd.Series(dtype=float))
    manifest = MEMBERS["manifest.json"].replace(b'"method": "dnapath"', b'"method": "dingo"')
    loaded = load(packed({"samples.parquet": samples.to_parquet(), "manifest.json": manifest}))
    with pytest.raises(dw.InputError, match="fit of 'first' is damaged"):
        loaded.network_at("first", 1)
