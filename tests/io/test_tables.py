"""One small matrix, typed and saved in the ways that people do."""

import csv

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import dnapath_widgets as dw

CLEAN = "gene,01005,P-2,traité\nTP53,1.5,-2.25,3\nEGFR,1204.5,5,6.125\nMYC,7,8.5,0\n"
EXPECTED = pd.DataFrame(
    {"TP53": [1.5, -2.25, 3], "EGFR": [1204.5, 5, 6.125], "MYC": [7, 8.5, 0]},
    index=["01005", "P-2", "traité"],
)
TABS = CLEAN.replace(",", "\t")
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(text, template):
    return "".join(template.format(line) + "\n" for line in text.splitlines())


SPELLINGS = {
    "tabs": TABS,
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": each_line(CLEAN.replace(",", "    "), "  {} "),
    "padded": CLEAN.replace(",", ", "),
    "decimal commas": EUROPEAN,
    "tabs and decimal commas": TABS.replace(".", ","),
    "thousands points": EUROPEAN.replace("1204", "1.204"),
    "thousands spaces": EUROPEAN.replace("1204", "1\u00a0204"),
    "thousands commas": CLEAN.replace("1204.5", '"1,204.5"'),
    "minus sign": CLEAN.replace("-2.", "\u22122."),
    "all quoted": each_line(CLEAN.replace(",", '","'), '"{}"'),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": TABS.encode("utf-16"),
    "no final newline": CLEAN.rstrip(),
    "title": "Expression study\nExported on 3 May, by the core\n\n" + CLEAN,
    "title of three cells": "Study 12, run 3, May\n" + CLEAN,
    "groups above the names": ",a,a,b\n" + CLEAN,
    "padded title": "Expression study;;;\n;;;\n" + EUROPEAN,
    "excel's hint": "sep=;\n" + EUROPEAN,
    "comments": "# made by a pipeline, v2\n" + CLEAN.replace("MYC", "# checked\nMYC"),
    "commented header": "#" + CLEAN,
    "empty rows": CLEAN.replace("\nMYC", "\n\n,,,\nMYC") + "\n\n",
    "footnote": CLEAN + "\nValues are log2 intensities\n",
    "total": CLEAN + "Total,1213,11.25,9.125\n",
    "fenced": f"```csv\n{CLEAN}```\n",
    "trailing separators": each_line(CLEAN, "{},"),
    "trailing separators in rows only": CLEAN.splitlines(keepends=True)[0]
    + each_line(CLEAN.split("\n", 1)[1], "{},"),
    "empty first column": each_line(CLEAN, ",{}"),
    "blank corner": CLEAN.removeprefix("gene"),
    "short header": TABS.removeprefix("gene\t"),
    "row numbers": ",gene,01005,P-2,traité\n"
    + "".join(f"{n},{line}\n" for n, line in enumerate(CLEAN.splitlines()[1:])),
    "line break in a heading": CLEAN.replace("gene", '"gene\nsymbol"'),
    "genes last": EXPECTED.T.assign(gene=EXPECTED.columns).to_csv(index=False),
    "transposed": EXPECTED.to_csv(),
    "xena's corner": CLEAN.replace("gene", "sample"),
    "annotations": EXPECTED.T.assign(Length=[900, 800, 70], note=["a, b", "c", ""]).to_csv(),
    "statistics": EXPECTED.T.assign(logFC=1.5, t=2.5, B=0.5).to_csv(),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_matrix(write, spelling):
    data = dw.read_expression(write("expression.txt", SPELLINGS[spelling]))
    assert data.to_df().to_dict() == EXPECTED.to_dict()


@settings(deadline=None, max_examples=40, derandomize=True)
@given(
    values=st.lists(st.floats(allow_infinity=False), min_size=9, max_size=9),
    dialect=st.sampled_from([(",", "."), ("\t", "."), (";", ","), ("\t", ",")]),
)
def test_numbers_written_by_pandas_come_back_exactly(tmp_path_factory, values, dialect):
    frame = pd.DataFrame(np.reshape(values, (3, 3)), ["TP53", "EGFR", "MYC"], ["a", "b", "c"])
    frame.loc["KRAS"] = [0.5, 1.25, 2.5]
    path = tmp_path_factory.mktemp("numbers") / "values.txt"
    frame.to_csv(path, sep=dialect[0], decimal=dialect[1])
    np.testing.assert_array_equal(dw.read_expression(path).X, frame.T)


@pytest.mark.parametrize(
    "gap", ["", "NA", "NaN", "n/a", "#N/A", "#DIV/0!", "null", "-", "[Not Available]"]
)
def test_a_gap_is_missing_and_never_zero(write, gap):
    values = dw.read_expression(write("x.csv", CLEAN.replace("8.5", gap))).to_df()
    assert np.isnan(values.loc["P-2", "MYC"])
    assert values.isna().to_numpy().sum() == 1


@pytest.mark.parametrize("mark", [",", "."])
def test_counts_with_grouped_thousands_are_recognised_or_asked_about(write, mark):
    counts = pd.DataFrame(np.arange(120).reshape(40, 3) * 97 + 1, columns=["a", "b", "c"])
    counts.index = pd.Index([f"g{number}" for number in counts.index], name="gene")
    grouped = counts.map(lambda count: f"{count:,}".replace(",", mark))
    data = dw.read_expression(write("many.tsv", grouped.to_csv(sep="\t")))
    np.testing.assert_array_equal(data.X, counts.T)

    few = write("few.tsv", grouped[2:6].to_csv(sep="\t"))
    with pytest.raises(dw.InputError, match=r"'1.165' may be a fraction.*decimal="):
        dw.read_expression(few)
    assert dw.read_expression(few, decimal=mark).X[0, 2] == 1.165


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_NONNUMERIC])
@pytest.mark.parametrize("dialect", [",.", ";,", ";.", " .", "|."])
def test_the_separator_of_very_long_lines_is_found(write, dialect, quoting):
    genes = [f"ENSG{number:011}" for number in range(700)]
    frame = pd.DataFrame(
        np.random.default_rng(0).normal(size=(3, 700)).round(6), list("abc"), genes
    )
    text = frame.to_csv(sep=dialect[0], decimal=dialect[1], quoting=quoting, index_label="id")
    np.testing.assert_array_equal(dw.read_expression(write("x.txt", text)).X, frame)


def test_three_decimal_places_are_not_thousands(write):
    rows = "".join(f"g{n}\t{n + 1}\t{n % 9 + 1}.{n + 100}\t7.000\n" for n in range(60))
    assert dw.read_expression(write("x.tsv", "gene\tcopies\ta\tb\n" + rows)).X[1, 0] == 1.1


def test_a_mistake_deep_in_a_large_table_is_located(write, monkeypatch):
    monkeypatch.setattr("dnapath_widgets.io.delimited._BATCH_CELLS", 1)
    rows = [f"g{number},{number},0.5" for number in range(2500)]
    data = dw.read_expression(write("good.csv", "\n".join(["gene,a,b", *rows])))
    assert data.X[0].tolist() == list(range(2500))
    rows[2222] = "g2222,1,O.5"
    with pytest.raises(dw.InputError, match=r"row 'g2222' has 'O\.5' in column 'b'"):
        dw.read_expression(write("bad.csv", "\n".join(["gene,a,b", *rows])))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("8.5", "8,5"), "begins 'MYC,7,8,5,0' has 5 cells, and the header has 4"),
        (CLEAN.replace("-2.25", "<1").replace("8.5", "<1"), "'<1' in column 'P-2'"),
        (CLEAN.replace("EGFR", '"EGFR'), "quotation mark is never closed"),
        (CLEAN.replace("P-2", "01005"), "repeated: '01005'"),
        (CLEAN.replace("P-2", ""), "sample without a name"),
        (CLEAN.split("\n", 1)[1], "has no header"),
        (CLEAN.split("\n", 1)[0], "no rows of values"),
        (EXPECTED.to_csv(index=False), "no column that names its rows: 'TP53' holds"),
        (EXPECTED.T.to_csv(index=False).replace("01005", "S1"), "no column that names its rows"),
        ("# nothing\n\n", "holds no table"),
        ("sample,group\nS1,a\nS2,b\n", "a sample sheet goes in samples"),
        ("gene,baseMean,padj\nTP53,5,0.1\nMYC,6,0.2\n", "no columns of expression values"),
        ("Name,TPM,NumReads\nENST00000269305.9,1,2\nENST00000275493.7,3,4\n", "tximport"),
        ("gene,sample,value\nTP53,a,1\nTP53,b,2\nMYC,a,3\nMYC,b,4\n", "one row for each gene and"),
    ],
)
def test_a_bad_table_gets_its_own_message(write, text, message):
    with pytest.raises(dw.InputError, match=message):
        dw.read_expression(write("x.csv", text))


def test_an_unclear_orientation_is_asked_about_and_a_sample_sheet_settles_it(write):
    path = write("x.csv", ",u1,u2\nv1,1,2\nv2,3,4\n")
    with pytest.raises(dw.InputError, match="genes_in='rows' or genes_in='columns'"):
        dw.read_expression(path)
    assert list(dw.read_expression(path, genes_in="columns").var_names) == ["u1", "u2"]
    assert list(dw.read_expression(path, {"u1": "a", "u2": "b"}).var_names) == ["v1", "v2"]
    assert list(dw.read_expression(path, {"v1": "a", "v2": "b"}).var_names) == ["u1", "u2"]


def test_annotations_inside_the_table_describe_the_samples(write):
    in_a_row = dw.read_expression(write("x.csv", CLEAN.replace("\nTP53", "\ngroup,a,b,a\nTP53")))
    in_columns = EXPECTED.assign(group=["a", "b", "a"], age=[50, 60, 70]).to_csv()
    for data in in_a_row, dw.read_expression(write("y.csv", in_columns)):
        assert data.to_df().to_dict() == EXPECTED.to_dict()
        assert data.obs["group"].tolist() == ["a", "b", "a"]


def test_samples_may_be_numbered(write):
    data = dw.read_expression(write("x.csv", "sample,note,TP53,MYC\n1,u,1,2\n2,v,3,4\n"))
    assert data.obs["note"].to_dict() == {"1": "u", "2": "v"}


def test_entrez_stands_in_for_a_blank_symbol(write):
    text = "Hugo_Symbol\tEntrez_Gene_Id\ta\tb\nTP53\t7157\t1\t2\n\t1956\t3\t4\n\t\t5\t6\n"
    data = dw.read_expression(write("x.txt", text))
    assert data.to_df().to_dict("list") == {"TP53": [1, 2], "1956": [3, 4]}
    assert "Left out 1 row without a gene name." in data.uns["dnapath_notes"]


def test_keywords_correct_the_guesses(write):
    path = write("x.csv", "code,name,score,a,b\nk1,TP53,9,1,2\nk2,MYC,8,3,4\n")
    data = dw.read_expression(path, id_column="Name", ignore_columns="score", separator=",")
    assert data.to_df().to_dict("list") == {"TP53": [1, 2], "MYC": [3, 4]}
    with pytest.raises(dw.InputError, match=r"id_column: x\.csv has no column 'id'.*'code'"):
        dw.read_expression(path, id_column="id")


@pytest.mark.parametrize(
    "keyword", ["genes_in", "decimal", "separator", "sheet", "layer", "value_column"]
)
def test_a_wrong_keyword_is_named(write, keyword):
    with pytest.raises(dw.InputError, match=keyword):
        dw.read_expression(write("x.csv", CLEAN), **{keyword: "wrong"})


@pytest.mark.parametrize(
    "text",
    [
        "gene\ta\nTP53|7157\t5\nEGFR|1956\t6\n",
        "TP53|7157\t5\nEGFR|1956\t6\n",
        "id\tnote\ta\nTP53\ttumor protein, p 53\t5\nEGFR\tgrowth factor, receptor 1\t6\n",
        "Geneid\tChr\tStart\ta\n" + "TP53\t1;1;1;1\t2;3;4;5\t5\nEGFR\t7;7;7;7\t2;3;4;5\t6\n",
    ],
)
def test_other_separators_inside_cells_do_not_mislead(write, text):
    assert dw.read_expression(write("x.txt", text)).X.tolist() == [[5, 6]]
