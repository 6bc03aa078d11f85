"""The same counts, saved in every supported way, give the same scores."""

import csv

import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xlsxwriter

import dnapath_widgets as dw

GENES = pd.DataFrame(
    [
        ("TP53", "7157", "ENSG00000141510", "P53"),
        ("EGFR", "1956", "ENSG00000146648", "ERBB1"),
        ("MYC", "4609", "ENSG00000136997", "bHLHe39"),
        ("KRAS", "3845", "ENSG00000133703", "KRAS2"),
        ("BRCA1", "672", "ENSG00000012048", "RNF53"),
        ("SEPTIN2", "4735", "ENSG00000168385", "SEPT2"),
        ("MARCHF1", "55016", "ENSG00000145416", "MARCH1"),
        ("NKX2-1", "7080", "ENSG00000136352", "TITF1"),
    ],
    columns=["symbol", "entrez", "ensembl", "previous"],
)
PATHWAYS = {"first": GENES["symbol"][:6], "last": GENES["symbol"][3:]}
GROUPS = pd.Series(list("abbaabab"), [f"0{n}-x" for n in range(8)], name="group")
COUNTS = pd.DataFrame(
    np.random.default_rng(0).integers(20, 3000, (8, 8)),
    GENES["symbol"].rename("gene"),
    GROUPS.index,
)
ENSEMBL = COUNTS.set_axis(GENES["ensembl"] + ".12")


def saved(folder, name, frame, above="", below="", sep="\t", **options):
    path = folder / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(above + frame.to_csv(sep=sep, lineterminator="\n", **options) + below)
    return path


def sheet(folder):
    return saved(folder, "samples.csv", GROUPS[::-1], sep=",")


def cls(folder):
    (folder / "x.cls").write_text(f"8 2 1\n# a b\n{' '.join(GROUPS.map({'a': '0', 'b': '1'}))}\n")
    return folder / "x.cls"


def annotated(frame, **columns):
    return frame.assign(**columns)[[*columns, *frame]]


def r_table(folder):
    renamed = COUNTS.rename(columns=lambda name: "X" + name.replace("-", "."))
    options = {"sep": " ", "index_label": False, "quoting": csv.QUOTE_NONNUMERIC}
    return saved(folder, "x.txt", renamed, **options), sheet(folder)


def excel(folder):
    with xlsxwriter.Workbook(folder / "x.xlsx") as book:
        page = book.add_worksheet()
        for number, row in enumerate([["Counts"], [], ["gene", *COUNTS], *COUNTS.itertuples()]):
            page.write_row(number, 0, row)
    return folder / "x.xlsx", sheet(folder)


def h5ad(folder, convert=np.array):
    genes = pd.DataFrame({"gene_symbols": COUNTS.index}, [f"id{n}" for n in range(8)])
    data = anndata.AnnData(convert(COUNTS.T.to_numpy("float32")), GROUPS.to_frame(), genes)
    with anndata.settings.override(allow_write_nullable_strings=True):
        data.write_h5ad(folder / "x.h5ad")
    return (folder / "x.h5ad",)


def parquet(folder):
    COUNTS.T.to_parquet(folder / "x.parquet")
    return folder / "x.parquet", sheet(folder)


def gct_13(folder):
    rows = annotated(COUNTS.rename_axis("id"), code=range(8))
    described = pd.DataFrame([["na", *GROUPS]], ["group"], rows.columns)
    return (saved(folder, "x.gct", pd.concat([described, rows]), "#1.3\n8\t8\t1\t1\n"),)


ACCESSIONS = [f"GSM{n}" for n in range(8)]
AT_GEO = COUNTS.set_axis(ACCESSIONS, axis=1).rename_axis("ID_REF")


def series_matrix(folder):
    above = "\t".join(["!Sample_characteristics_ch1", *(f'"group: {label}"' for label in GROUPS)])
    above = f'!Series_title\t"A, B"\n\n{above}\n!series_matrix_table_begin\n'
    return (saved(folder, "x.txt", AT_GEO, above, "!series_matrix_table_end\n"),)


def soft(folder):
    above = "".join(
        f"^SUBSET = {label}\n!subset_description = {label}\n!subset_type = group\n"
        f"!subset_sample_id = {','.join(AT_GEO.columns[label == GROUPS])}\n"
        for label in "ab"
    )
    probes = annotated(AT_GEO, IDENTIFIER=AT_GEO.index).rename(lambda gene: f"{gene}_at")
    return (
        saved(folder, "x.soft", probes, above + "!dataset_table_begin\n", "!dataset_table_end"),
    )


def feature_counts(folder):
    bams = ENSEMBL.rename_axis("Geneid").rename(columns="bam/{}.bam".format)
    table = annotated(bams, Chr=1, Start=100, End=900, Strand="+", Length=801)
    return saved(folder, "x.txt", table, "# Program:featureCounts v2\n"), sheet(folder)


def cbioportal(folder):
    table = annotated(COUNTS.rename_axis("Hugo_Symbol"), Entrez_Gene_Id=GENES["entrez"].to_numpy())
    clinical = GROUPS.rename_axis("SAMPLE_ID")
    above = "#Sample\tGroup\n#Sample\tGroup\n#STRING\tSTRING\n#1\t1\n"
    return saved(folder, "x.txt", table), saved(folder, "clinical.txt", clinical, above)


def per_group(folder):
    parts = {label: COUNTS.loc[:, label == GROUPS] for label in "ab"}
    parts["b"] = parts["b"][::-1]
    return ({label: saved(folder, f"{label}.tsv", part) for label, part in parts.items()},)


def per_sample(name, table=lambda counts: counts, **options):
    def save(folder):
        for sample in GROUPS.index:
            saved(folder, name.format(sample), table(ENSEMBL[sample]), **options)
        return folder / name.format("*"), sheet(folder)

    return save


def named(identifiers):
    return lambda folder: (saved(folder, "x.tsv", COUNTS.set_axis(identifiers)), sheet(folder))


WAYS = {
    "decimal commas": lambda f: (saved(f, "x.csv", COUNTS * 1.0, sep=";", decimal=","), sheet(f)),
    "transposed": lambda f: (saved(f, "x.tsv", COUNTS.T.join(GROUPS)),),
    "r": r_table,
    "excel": excel,
    "h5ad": h5ad,
    "sparse h5ad": lambda f: h5ad(f, scipy.sparse.csr_matrix),
    "parquet": parquet,
    "gct 1.2": lambda f: (
        saved(f, "x.gct", annotated(COUNTS, Description="na"), "#1.2\n8\t8\n"),
        cls(f),
    ),
    "gct 1.3": gct_13,
    "gsea txt": lambda f: (saved(f, "x.txt", annotated(COUNTS, DESCRIPTION="na")), cls(f)),
    "series matrix": series_matrix,
    "soft": soft,
    "featurecounts": feature_counts,
    "cbioportal": cbioportal,
    "per group": per_group,
    "htseq": per_sample("{}.htseq.txt", header=False, below="__no_feature\t90000\n"),
    "star": per_sample(
        "{}ReadsPerGene.out.tab",
        lambda counts: pd.concat([counts + 5, counts * 0 + 5, counts], axis=1),
        header=False,
        above="N_unmapped\t7\t7\t7\n",
    ),
    "rsem": per_sample(
        "{}.genes.results",
        lambda counts: pd.DataFrame({"length": 9.5, "expected_count": counts * 1.0, "TPM": 0.5}),
    ),
    "salmon genes": per_sample(
        "{}/quant.genes.sf",
        lambda counts: pd.DataFrame({"EffectiveLength": 9.5, "TPM": 0.5, "NumReads": counts}),
    ),
    "one column each": per_sample("{}_FPKM.txt"),
    "entrez": named(GENES["entrez"]),
    "lower case": named(GENES["symbol"].str.lower()),
    "previous symbols": named(GENES["previous"]),
    "symbol and entrez": named(GENES["symbol"] + "|" + GENES["entrez"]),
}


def scores(data, groupby):
    result = dw.compare(data, PATHWAYS, groupby=groupby, groups=("a", "b"), progress=False)
    return result.pathways.sort_index()[["n_genes", "score", "pvalue"]]


@pytest.fixture(scope="module")
def expected():
    return scores(COUNTS.T, GROUPS)


@pytest.mark.parametrize("way", WAYS)
def test_the_way_of_saving_changes_no_score(tmp_path, expected, way):
    data = dw.read_expression(*WAYS[way](tmp_path))
    pd.testing.assert_frame_equal(scores(data, "group"), expected, rtol=1e-10)
