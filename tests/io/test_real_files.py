"""Public files as their makers saved them. The shapes were counted with wc, cut and grep."""

import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.genesets.identifiers import human_genes
from dnapath_widgets.genesets.matching import match_pathways
from dnapath_widgets.io.dataset import unpack
from dnapath_widgets.prepare.scale import detect_scale


@pytest.fixture
def public(external_data):
    return external_data / "public"


@pytest.mark.parametrize(
    ("name", "shape", "scale"),
    [
        ("cbioportal/data_expression_median.txt", (526, 6), "log"),
        ("featurecounts/counts.txt", (8, 20), "counts"),
        ("gct13/test_p100.gct", (96, 96), "log"),
        ("geo/GDS507.soft.gz", (17, 22645), "linear"),
        ("h5ad/adata.h5ad", (30, 20), "log"),
        ("htseq/counts.tsv", (1, 49768), "counts"),
        ("r_write_table/aza_rnaseq.tsv", (6, 13168), "counts"),
        ("raw_counts/GSE147507_RawReadCounts.tsv", (20, 23710), "counts"),
        ("rsem/test.genes.results.gz", (1, 58288), "counts"),
        ("star/ERR458837_subsamp_1ReadsPerGene.out.tab", (1, 57773), "counts"),
    ],
)
def test_expression_files_load(public, name, shape, scale):
    data = dw.read_expression(public / "formats" / name)
    assert (data.shape, detect_scale(data.to_df())) == (shape, scale)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("geo/GSE99709_series_matrix.txt.gz", "supplementary files"),
        *((f"salmon/Sample_{number}.sf", "lists transcripts") for number in (1, 2, 3)),
        ("cbioportal/data_clinical_samples.txt", "a sample sheet goes in samples"),
        ("cbioportal/data_clinical_patients.txt", "a sample sheet goes in samples"),
    ],
)
def test_files_without_gene_values_say_what_to_do(public, name, message):
    with pytest.raises(dw.InputError, match=message):
        dw.read_expression(public / "formats" / name)


def test_cbioportals_clinical_files_join(public):
    folder = public / "formats/cbioportal"
    sheets = [folder / f"data_clinical_{kind}.txt" for kind in ("patients", "samples")]
    samples = dw.read_expression(folder / "data_expression_median.txt", sheets).obs
    patients, listed = (
        pd.read_csv(sheet, sep="\t", skiprows=4, na_values="[Not Available]") for sheet in sheets
    )
    expected = listed.merge(patients).set_index("SAMPLE_ID").loc[samples.index]
    for column in ("SUBTYPE", "OS_STATUS"):
        assert samples[column].dropna().to_dict() == expected[column].dropna().to_dict()


def test_probes_reach_pathways_through_a_data_sets_own_symbols(public):
    dataset = unpack(dw.read_expression(public / "formats/geo/GDS507.soft.gz"))
    assert dataset.samples["disease state"].value_counts().to_dict() == {"RCC": 9, "normal": 8}
    pathways = dw.Pathways({"p": ["CAPNS1"]})
    matches = match_pathways(pathways, dataset.values.columns, symbols=dataset.symbols)
    assert matches.members["p"] == ("200001_at",)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("ReactomePathways.gmt.zip", 2484),
        ("ReactomePathways_2023-03-06.gmt", 2593),
        ("c2.cp.reactome.v2023.2.Hs.symbols.gmt", 1692),
        ("enrichr.GO_Biological_Process_2021.gmt", 6036),
        ("h.all.v2023.2.Hs.symbols.gmt", 50),
        ("randomSets.gmx", 11),
        ("wikipathways_human.gmt", 457),
    ],
)
def test_gene_set_files_load(public, name, size):
    assert len(dw.read_pathways(public / "genesets" / name)) == size


def test_reactomes_hierarchy_is_no_gene_set_file(public):
    with pytest.raises(dw.InputError, match="not their genes"):
        dw.read_pathways(public / "genesets/ReactomePathwaysRelation.txt")


@pytest.mark.parametrize(
    ("name", "size"), [("Homo_sapiens.gene_info.gz", 60170), ("hgnc_complete_set.txt.gz", 41562)]
)
def test_identifier_files_cover_non_coding_genes(public, name, size):
    mapping = dw.read_mapping(public / "ids" / name)
    assert len(mapping) == size
    genes = pd.Index(["ENSG00000229807.5"])
    matches = match_pathways(dw.Pathways({"p": ["XIST"]}), genes, mapping=mapping)
    assert (matches.members["p"], matches.symbols.tolist()) == (tuple(genes), ["XIST"])


def test_symbols_renamed_since_2019_lead_to_the_right_gene_or_to_none(public):
    hgnc = pd.read_csv(public / "ids/hgnc_complete_set.txt.gz", sep="\t", dtype=str)
    table = human_genes()
    outcomes = [
        (table.any_name(symbol), table.current(entrez))
        for symbol, entrez in hgnc[["symbol", "entrez_id"]].dropna().to_numpy()
        if table.current(entrez) and not table.current(symbol)
    ]
    assert all(found in (right, None) for found, right in outcomes)
    assert sum(found is not None for found, _ in outcomes) > 0.95 * len(outcomes) > 400


@pytest.mark.parametrize("compartment", ["Lateral", "Nasal"])
def test_craniofacial_counts_become_the_papers_values(external_data, compartment):
    folder = external_data / "craniofacial"
    names = {side: f"{side}_{compartment}.csv" for side in ("Ant", "Post")}
    counts = dw.read_expression({side: folder / "counts" / name for side, name in names.items()})
    lengths = pd.read_csv(folder / "gene_length.csv", index_col=0)["length"]
    values = dw.log_tpm(counts, lengths).to_df()
    published = pd.concat(
        pd.read_csv(folder / "normalized" / name, index_col=0).T for name in names.values()
    )
    assert values.columns.tolist() == published.columns.astype(str).tolist()
    np.testing.assert_allclose(values, published, atol=1e-12)


def test_gse50760_runs_from_its_54_files(public):
    data = dw.read_expression(public / "GSE50760/raw", public / "GSE50760/metadata.csv")
    assert data.shape == (54, 23505)
    assert sorted(data.obs["condition"].value_counts()) == [18, 36]
    pathways = dict(list(dw.reactome().items())[::10])
    options = {"n_permutations": 19, "max_permutations": 19, "progress": False}
    result = dw.compare(data, pathways, groupby="condition", **options)
    assert len(result.pathways) > 0.95 * len(pathways)
    assert np.isfinite(result.pathways["score"]).all()
    notes = " ".join(result.notes)
    assert "look like linear intensities" in notes
    assert "26 gene symbols into dates" in notes  # 28 rows, two of them repeats
