import pandas as pd
import pytest

import dnapath_widgets as dw

GROUPS = {"01005": "control", "P-2": "control", "P-10": "treated", "P-1": "treated"}
SHEET = "sample,group\nP-1,treated\n01005,control\nP-10,treated\nP-2,control\n"


@pytest.fixture
def matrix(write):
    def with_samples(names=GROUPS):
        values = ",1" * len(names)
        return write("x.csv", f"gene,{','.join(names)}\nTP53{values}\nMYC{values}\n")

    return with_samples


@pytest.mark.parametrize(
    "sheet",
    [
        SHEET,
        SHEET.replace(",", ";"),
        "Design\n\n" + SHEET,
        SHEET.split("\n", 1)[1],
        '"group"\n' + SHEET.split("\n", 1)[1].replace(",", " "),
        SHEET.replace("01005", "1005"),
        SHEET.replace("01005", "X01005").replace("-", "."),
        SHEET.replace("P-10,treated", " P-10 ,treated ").replace("2,control", "2,control\nQ,other"),
        SHEET + "P-2,control\n",
        "n,group,id\n1,treated,P-1\n2,control,01005\n3,treated,P-10\n4,control,P-2\n",
        "attrib_name\tP-1\t01005\tP-10\tP-2\ngroup\ttreated\tcontrol\ttreated\tcontrol\n",
        "file,group\n" + "".join(f"{name}.bam,{group}\n" for name, group in GROUPS.items()),
        "4 2 1\n#control treated\n0 0 1 1\n",
        "4 2 1\n#control treated\n1 1 0 0\n",
        "4 2 1\n# treated control\ncontrol control treated treated\n",
    ],
)
def test_every_sheet_labels_the_samples_alike(matrix, write, sheet):
    assert dw.read_expression(matrix(), write("sheet.txt", sheet)).obs["group"].to_dict() == GROUPS


@pytest.mark.parametrize(
    "names",
    [
        ["X01005", "P.2", "P.10", "P.1"],
        ["1005", "p_2", "p_10", "p_1"],
        [f"run/{name}.sorted.bam" for name in GROUPS],
        [f"{name}_S7_L001" for name in GROUPS],
    ],
)
def test_damaged_names_in_the_data_are_restored(matrix, write, names):
    data = dw.read_expression(matrix(names), write("sheet.csv", SHEET))
    assert data.obs["group"].to_dict() == GROUPS


@pytest.mark.parametrize("wrap", [dict, pd.Series, lambda groups: pd.DataFrame({"group": groups})])
def test_labels_can_come_from_python(matrix, wrap):
    assert dw.read_expression(matrix(), wrap(GROUPS)).obs["group"].to_dict() == GROUPS


def test_a_sample_that_the_sheet_lacks_borrows_no_label(matrix):
    data = dw.read_expression(matrix(["S1", "S1_b", "S10", "s1"]), {"S1": "a", "S9": "b"})
    assert data.obs["group"].isna().tolist() == [False, True, True, True]
    assert "the sample table lacks 3 samples" in " ".join(data.uns["dnapath_notes"]).lower()


def test_a_sheet_corrects_the_datas_own_labels(write):
    path = write("x.csv", "sample,group,TP53,MYC\nS1,a,1,2\nS2,a,3,4\n")
    samples = dw.read_expression(path, {"S1": "a", "S2": "b"}).obs
    assert samples.to_dict("list") == {"group (earlier)": ["a", "a"], "group": ["a", "b"]}


def test_columns_get_their_natural_types(matrix, write):
    text = (
        "sample;age;dose;code;arm;genotype\n01005;61,5;None;007;Drug;AA\nP-2;NA;5;008;drug;Aa\n"
        "P-10;40;5;009;Drug;aa\nP-1;[Not Available];10;010;;aa\n"
    )
    samples = dw.read_expression(matrix(), write("sheet.csv", text)).obs
    assert samples["age"].dropna().tolist() == [61.5, 40]
    assert samples["dose"].tolist() == ["None", "5", "5", "10"]
    assert samples["code"].tolist() == ["007", "008", "009", "010"]
    assert samples["arm"].dropna().tolist() == ["Drug"] * 3
    assert samples["genotype"].tolist() == ["AA", "Aa", "aa", "aa"]


def test_patients_are_reached_through_their_samples(matrix, write):
    patients = write("patients.txt", "#Patient\tSex\nPATIENT_ID\tSEX\nA\tF\nB\tM\n")
    samples = write("samples.txt", "PATIENT_ID\tSAMPLE_ID\nB\ts1\nA\ts2\nB\ts3\n")
    data = dw.read_expression(matrix(["s1", "s2", "s3"]), [patients, samples])
    assert data.obs["SEX"].to_dict() == {"s1": "M", "s2": "F", "s3": "M"}


def test_the_sample_column_can_be_chosen(matrix, write):
    sheet = write("sheet.csv", "sample,corrected,group\na,b,x\nb,a,y\n")
    data = dw.read_expression(matrix(["a", "b"]), sheet, sample_column="corrected")
    assert data.obs["group"].to_dict() == {"a": "y", "b": "x"}


def test_an_empty_series_matrix_serves_as_the_sample_sheet(matrix, write):
    series = write(
        "series.txt",
        '!Sample_title\t"a"\t"b"\n!Sample_characteristics_ch1\t"sex: F"\t"age: 7"\n'
        '!Sample_characteristics_ch1\t"age: 5"\t"sex: M"\n!series_matrix_table_begin\n'
        '"ID_REF"\t"GSM1"\t"GSM2"\n!series_matrix_table_end\n',
    )
    with pytest.raises(dw.InputError, match="supplementary files"):
        dw.read_expression(series)
    samples = dw.read_expression(matrix(["b", "a"]), series).obs
    assert samples[["sex", "age"]].to_dict("list") == {"sex": ["M", "F"], "age": [7, 5]}


def test_a_numeric_cls_file_gives_a_trait(matrix, write):
    data = dw.read_expression(matrix(), write("x.cls", "#numeric\n#dose\n0.5 1 2 4\n"))
    assert data.obs["dose"].tolist() == [0.5, 1, 2, 4]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("s.csv", "sample,group\nA,x\nB,y\n", "names none of the samples.*'01005'.*'A' and 'B'"),
        ("s.csv", SHEET + "P-2,treated\n", "disagree about 'P-2'"),
        ("s.cls", "3 2 1\n# a b\n0 0 1\n", "has 3 labels, and the data have 4 samples"),
        ("s.cls", "4 2 1\n# a b\n0 0 1\n", "declares 4 samples"),
        ("s.cls", SHEET, "not a CLS file"),
    ],
)
def test_a_bad_sheet_gets_its_own_message(matrix, write, name, text, message):
    with pytest.raises(dw.InputError, match=message):
        dw.read_expression(matrix(), write(name, text))


@pytest.mark.parametrize("style", ["Pt_{}", "Pt{}", "pt {:03}"])
def test_zeros_within_a_name_do_not_matter(matrix, style):
    sheet = {style.format(number): f"g{number}" for number in (1, 2, 10)}
    data = dw.read_expression(matrix(["Pt_10", "Pt_01", "Pt_02"]), sheet)
    assert data.obs["group"].tolist() == ["g10", "g1", "g2"]


def numbered_sheet(headings, names="3142", numbers="1234"):
    rows = zip(numbers, names, "cadb", strict=True)
    return f"{headings},group\n" + "".join(",".join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    "sheet",
    [
        numbered_sheet(",sample"),
        numbered_sheet("No.,Sample ID"),
        numbered_sheet("order,id"),
        numbered_sheet(",patient"),
        numbered_sheet("No.,sample") + "Total,,\n",
        numbered_sheet(",sample_no", names=["3.0", "1.0", "4.0", "2.0"]),
        numbered_sheet(",sample", numbers="2413"),
        numbered_sheet(",sample", names="3152"),
    ],
)
def test_row_numbers_yield_to_a_column_of_samples(matrix, write, sheet):
    data = dw.read_expression(matrix(list("1234")), write("sheet.csv", sheet))
    assert data.obs["group"].tolist()[:3] == list("abc")


@pytest.mark.parametrize(
    "sheet",
    [
        numbered_sheet("array,chip"),
        numbered_sheet("No.,code"),
        numbered_sheet("sample,corrected"),
        numbered_sheet(",sample", names=["S3", "S1", "S4", "S2"]),
    ],
)
def test_keys_that_disagree_are_asked_about(matrix, write, sheet):
    with pytest.raises(dw.InputError, match="sample_column"):
        dw.read_expression(matrix(list("1234")), write("sheet.csv", sheet))


def test_a_sheet_of_lanes_describes_samples(matrix, write):
    sheet = "sample,fastq_1,lane,group\na,a1.fq,1,x\na,a2.fq,2,x\nb,b1.fq,1,y\n"
    samples = dw.read_expression(matrix(["a", "b"]), write("sheet.csv", sheet)).obs
    assert samples[["lane", "group"]].to_numpy().tolist() == [["1+2", "x"], ["1", "y"]]
