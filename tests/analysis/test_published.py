"""Agreement with R and with the paper, on data that the project may not redistribute."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import dnapath_widgets as dw


def test_networks_equal_corpcors(external_data):
    folder = external_data / "reference" / "meso"
    table = pd.read_csv(folder / "expression.csv", index_col=0)
    groups = pd.read_csv(folder / "groups.csv", index_col=0)["group"]
    pathways = dw.read_pathways(folder / "p53.gmt")
    result = dw.compare(table, pathways, groupby=groups, align=False, progress=False)
    expected = pd.read_csv(folder / "pcor_shrink.csv", dtype={"gene1": str, "gene2": str})
    assert len(result.pathways) == expected["pathway"].nunique() == 13
    for (pathway, group), rows in expected.groupby(["pathway", "group"]):
        network = result.network(pathway, group)
        found = network.to_numpy()[
            *(network.index.get_indexer(rows[g]) for g in ("gene1", "gene2"))
        ]
        assert_allclose(found, rows["pcor"], rtol=0, atol=1e-10)


def analyse(folder, compartment):
    """The craniofacial analysis of Grimes et al. (2019), as its authors ran it."""
    groups = {}
    for group in ("Ant", "Post"):
        values = pd.read_csv(folder / "normalized" / f"{group}_{compartment}.csv", index_col=0).T
        groups[group] = values.loc[:, (values == 0).mean() <= 0.34].add_prefix(f"{group}_", axis=0)
    table = pd.concat(groups.values()).fillna(0)
    return dw.compare(
        table,
        dw.read_pathways(folder / "reactome_mouse_2018.gmt"),
        groupby=table.index.to_series().str.split("_").str[0],
        scale="log",
        align=False,
        min_coverage=0.8,
        progress=False,
    )


@pytest.fixture(scope="module")
def results(external_data):
    return {name: analyse(external_data / "craniofacial", name) for name in ("Lateral", "Nasal")}


@pytest.mark.parametrize(("name", "counts"), [("Lateral", (631, 98, 36)), ("Nasal", (678, 66, 51))])
def test_the_papers_craniofacial_counts(results, name, counts):
    pathways, genes = results[name].pathways, results[name].genes
    called = genes["gene"][genes["padj"] <= 0.1].nunique()
    assert (len(pathways), (pathways["pvalue"] <= 0.1).sum(), called) == counts


def test_the_papers_craniofacial_scores(results):
    scores = results["Lateral"].pathways["score"]
    assert scores["Signaling by NOTCH1"] == pytest.approx(0.126140, abs=1e-6)
    assert scores["Gap junction degradation"] == pytest.approx(0.196718, abs=1e-6)


def published(folder, name):
    return pd.read_csv(
        folder / "published" / f"{name}.txt", sep=r"\s*&\s*", engine="python", index_col=0
    )


@pytest.mark.parametrize("name", ["Lateral", "Nasal"])
def test_the_papers_top_pathways(results, external_data, name):
    result, top = results[name], published(external_data / "craniofacial", f"{name}_pathways")
    ours = result.filter_pathways(top_expressed=0.5).query("pvalue <= 0.1").loc[top.index]
    listed = dw.read_pathways(external_data / "craniofacial" / "reactome_mouse_2018.gmt")
    called = result.genes.query("padj <= 0.1")["pathway"].value_counts()
    assert_allclose(ours["score"], top["d_pathway"], atol=0.005)
    sizes = [f"{len(listed[pathway])}({called.get(pathway, 0)})" for pathway in ours.index]
    assert sizes == top["n_genes"].tolist()


@pytest.mark.parametrize("name", ["Lateral", "Nasal"])
def test_the_papers_top_genes(results, external_data, name):
    """The paper gives the square of a gene's highest score."""
    folder = external_data / "craniofacial"
    result, top = results[name], published(folder, f"{name}_genes")
    symbols = pd.read_csv(folder / "entrez_to_symbol.csv", dtype=str).set_index("entrezgene")
    ours = result.filter_genes(max_padj=0.1).rename(symbols["mgi_symbol"]).loc[top.index]
    assert_allclose(ours["max_score"] ** 2, top["d_genes"], atol=0.005)


@pytest.fixture(scope="module")
def tissues(external_data):
    """GSE50760: normal colon, primary tumour and metastasis of 18 patients."""
    data = dw.read_expression(external_data / "public" / "GSE50760" / "raw")
    samples = data.obs_names.to_series().str.extract(r"AMC_(?P<patient>\d+)\.(?P<tissue>\d)")
    pathways = dw.reactome(max_genes=30)
    pathways = pathways.select(list(pathways)[::8])
    return (
        data.to_df().loc[:, data.var_names.isin(set().union(*pathways.values()))],
        samples,
        pathways,
    )


@pytest.mark.parametrize("groups", [("2", "1"), ("2", "1", "3")])
def test_real_paired_tissues_differ_and_shuffled_ones_do_not(tissues, groups):
    table, samples, pathways = tissues
    samples = samples[samples["tissue"].isin(groups)]

    def share_called(tissue, seed):
        keywords = {"n_permutations": 59, "max_permutations": 59, "seed": seed, "progress": False}
        result = dw.compare(
            table,
            pathways,
            groupby=tissue,
            paired_by=samples["patient"],
            background=False,
            **keywords,
        )
        assert set(result.group_sizes.values()) == {18}
        return (result.pathways["pvalue"] <= 0.05).mean()

    by_patient, random = samples.groupby("patient")["tissue"], np.random.default_rng(0)
    shuffled = [share_called(by_patient.transform(random.permutation), seed) for seed in range(12)]
    error = np.std(shuffled, ddof=1) / np.sqrt(len(shuffled))
    assert np.mean(shuffled) < 0.05 + 3 * error
    assert share_called(samples["tissue"], 0) > np.mean(shuffled) + 3 * error
