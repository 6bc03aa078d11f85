import bz2
import gzip
import io
import lzma
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

import dnapath_widgets as dw
from dnapath_widgets.io import files

TEXT = b"gene,a,b\nTP53,1,2\nMYC,3,4\n" + b"".join(b"g%d,%d,0\n" % (n, n) for n in range(500))


def zipped(content, *others):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in ("inner.csv", *others):
            archive.writestr(name, content)
    return buffer.getvalue()


COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zipped]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "d-mmm"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number + 2, 1, row)
    return path


@pytest.mark.parametrize("compress", [*COMPRESSORS, bytes])
def test_compression_is_told_from_the_content_and_not_the_name(write, compress):
    assert dw.read_expression(write("x.csv.gz", compress(TEXT))).shape == (2, 502)


@pytest.mark.parametrize("compress", COMPRESSORS)
@pytest.mark.parametrize("damage", [lambda b: b[:-30], lambda b: b[:200] + bytes(9) + b[209:]])
def test_a_damaged_archive_is_refused(write, compress, damage):
    with pytest.raises(dw.InputError, match="damaged or incomplete"):
        dw.read_expression(write("x.csv", damage(compress(TEXT))))


@pytest.mark.parametrize("compress", [gzip.compress, zipped])
def test_a_compressed_bomb_is_refused(write, compress):
    with pytest.raises(dw.InputError, match="expands to over 200 times"):
        dw.read_pathways(write("bomb.gmt", compress(bytes(33 * 2**20))))


def test_a_file_past_the_limit_is_refused_unread(tmp_path):
    path = tmp_path / "huge.csv"
    with path.open("wb") as file:
        file.truncate(files.MAX_BYTES + 1)
    with pytest.raises(dw.InputError, match="more than 2 GiB"):
        dw.read_expression(path)


@pytest.mark.parametrize("limit", ["MAX_VALUES", "MAX_LINES"])
def test_too_many_cells_or_lines_are_refused(write, monkeypatch, limit):
    monkeypatch.setattr(files, limit, 400)
    with pytest.raises(dw.InputError, match=r"limit is 400|400 lines, which is the limit"):
        dw.read_expression(write("x.csv", TEXT))


@pytest.mark.parametrize("corner", ["XFD1048576", "I1000000"])
def test_a_stray_cell_far_from_the_table_is_refused(tmp_path, corner):
    with xlsxwriter.Workbook(tmp_path / "stray.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "gene")
        sheet.write(corner, 1)
    with pytest.raises(dw.InputError, match=r"spans.*Delete what lies outside the table"):
        dw.read_expression(tmp_path / "stray.xlsx")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_far_into_a_file_is_decoded(write, encoding):
    text = "".join(f"Set {number}\t\tTP53\tBRCA1\n" for number in range(12_000)) + "Traité\t\tMYC"
    assert list(dw.read_pathways(write("x.gmt", text.encode(encoding))))[-1] == "Traité"


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["bare", "marked"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_unicode_is_decoded_with_and_without_its_mark(write, encoding, mark):
    text = f"{mark}Traité 信号\t\tTP53\tBRCA1\n"
    assert list(dw.read_pathways(write("x.gmt", text.encode(encoding)))) == ["Traité 信号"]


def test_parquet_keeps_its_numbers_exact_and_its_text_is_checked(tmp_path):
    frame = pd.DataFrame(
        {
            "a": [0.1 + 0.2, np.nan],
            "b": pd.array([None, 4]),
            "c": ["1.5", "NA"],
            "note": ["x", None],
        },
        pd.Index(["TP53", "MYC"], name="gene"),
    )
    frame.to_parquet(path := tmp_path / "x.parquet")
    data = dw.read_expression(path)
    np.testing.assert_array_equal(data.X, [[0.1 + 0.2, np.nan], [np.nan, 4], [1.5, np.nan]])
    assert data.var["note"].to_dict() == {"TP53": "x", "MYC": ""}
    frame.assign(c=["1.5", "low"]).to_parquet(path)
    with pytest.raises(dw.InputError, match="row 'MYC' has 'low' in column 'c'"):
        dw.read_expression(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (bytes(range(256)) * 3, "is not text"),
        (zipped(TEXT, "other.csv"), "holds 2 files"),
        (b"PAR1 and no more", "damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "damaged"),
    ],
    ids=range(5),
)
def test_an_unreadable_file_gets_a_message(write, content, message):
    with pytest.raises(dw.InputError, match=message):
        dw.read_expression(write("x.dat", content))


def test_wrong_arguments_get_a_message(tmp_path, write):
    for given, message in [
        (tmp_path / "absent.csv", "There is no file"),
        (tmp_path, "no expression files"),
        ([], "No expression file"),
        (pd.DataFrame(), "goes straight into compare"),
    ]:
        with pytest.raises(dw.InputError, match=message):
            dw.read_expression(given)
    with pytest.raises(dw.InputError, match="given twice"):
        dw.read_expression({"a": write("x.csv", TEXT), "b": tmp_path / "x.csv"})


def test_a_mac_archive_counts_as_one_file(write):
    assert dw.read_expression(write("x.zip", zipped(TEXT, "__MACOSX/._inner.csv"))).n_obs == 2


def test_a_workbook_supplies_values_and_samples(tmp_path):
    path = workbook(
        tmp_path / "study.xlsx",
        about=[["Our study"]],
        design=[["sample", "group"], [1005, "a"], [1010, "b"]],
        values=[
            ["Table S1"],
            ["gene", "01005", "01010"],
            *([gene, 1.5, 2] for gene in ("TP53", "MYC", date(2024, 9, 2))),
        ],
    )
    data = dw.read_expression(path, samples=path)
    assert data.obs["group"].to_dict() == {"01005": "a", "01010": "b"}
    assert data.to_df().loc["01005"].to_dict() == {"TP53": 1.5, "MYC": 1.5, "2024-09-02": 1.5}


def test_rival_sheets_are_asked_about(tmp_path):
    header = ["gene", "a", "b"]
    path = workbook(tmp_path / "x.xlsx", raw=[header, ["MYC", 1, 2]], tpm=[header, ["MYC", 3, 4]])
    with pytest.raises(dw.InputError, match=r"sheet raw.*sheet tpm.*Choose one with sheet"):
        dw.read_expression(path)
    assert dw.read_expression(path, sheet="TPM").X.tolist() == [[3], [4]]


def test_a_cut_off_gct_file_is_refused(write):
    with pytest.raises(dw.InputError, match="declares 3 genes and 2 samples, but holds 1 and 2"):
        dw.read_expression(write("x.gct", "#1.2\n3\t2\nNAME\tDescription\ta\tb\nMYC\tna\t1\t2\n"))


@pytest.mark.parametrize(
    ("counts", "expected"), [("100\t52\t48", 100), ("100\t95\t5", 95), ("100\t3\t97", 97)]
)
def test_stars_column_follows_the_librarys_strand(write, counts, expected):
    text = f"N_unmapped\t9\t9\t9\nN_noFeature\t1\t900\t1\nENSG00000141510\t{counts}\n"
    paths = [write(f"{name}_ReadsPerGene.out.tab", text) for name in "ab"]
    data = dw.read_expression(paths)
    assert data.to_df().to_dict() == {"ENSG00000141510": {"a": expected, "b": expected}}
    assert dw.read_expression(paths, value_column="unstranded").X.tolist() == [[100], [100]]


def test_one_kind_of_value_is_taken_where_each_sample_has_several(write):
    path = write("x.csv", "gene,a_FPKM,a_count,b_FPKM,b_count\nMYC,0.5,10,1.5,20\nTP53,1,2,3,4\n")
    assert dw.read_expression(path).to_df()["MYC"].to_dict() == {"a": 10, "b": 20}
    assert dw.read_expression(path, value_column="fpkm").X[:, 0].tolist() == [0.5, 1.5]


def test_files_are_aligned_by_gene_and_an_absent_gene_is_missing(write):
    first = write("first.csv", "gene,s1,s2\nTP53,1,2\nMYC,3,4\nEGFR,5,6\n")
    second = write("second.csv", "gene,s1,s2\nMYC,7,8\nTP53,9,10\n")
    data = dw.read_expression([first, second])
    assert data.obs["file"].to_dict() == {
        f"{file}_{sample}": file for file in ("first", "second") for sample in ("s1", "s2")
    }
    np.testing.assert_array_equal(data.X, [[1, 3, 5], [2, 4, 6], [9, 7, np.nan], [10, 8, np.nan]])
    with pytest.raises(dw.InputError, match="no gene in common"):
        dw.read_expression([first, write("third.csv", "gene,s3,s4\n7157,1,2\n4609,3,4\n")])


@pytest.mark.parametrize("transposed", [False, True])
def test_what_the_groups_files_have_in_common_are_the_genes(write, transposed):
    def files(*samples):
        frames = (pd.DataFrame(1.5, ["orf1", "orf2", "orf3"], names) for names in samples)
        return {
            group: write(f"{group}.csv", (frame.T if transposed else frame).to_csv())
            for group, frame in zip("ab", frames, strict=True)
        }

    data = dw.read_expression(files(["u", "v"], ["w", "x"]))
    assert data.obs["group"].to_dict() == {"u": "a", "v": "a", "w": "b", "x": "b"}
    with pytest.raises(dw.InputError, match="unclear whether the genes"):
        dw.read_expression(files(["u", "v"], ["u", "v"]))
