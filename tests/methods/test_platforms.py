import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

import dnapath_widgets as dw
from tests.methods.cases import NETWORK, beside, rewired, run

QUICK = {"n_permutations": 19, "max_permutations": 19, "progress": False, "scale": "log"}


@pytest.fixture(scope="module")
def study():
    table, groups = rewired(30)
    platforms = {
        "miRNA": table.iloc[:, ::3],
        "RNA": table.iloc[:, 1::3],
        "protein": table.iloc[:, 2::3],
    }
    return platforms, groups


@pytest.mark.parametrize(
    ("method", "options"), [("dingo", {"n_bootstraps": 10}), ("dnapath", {}), ("dgca", {})]
)
def test_each_edge_of_a_chain_comes_from_the_stage_of_its_later_platform(study, method, options):
    platforms, groups = study
    result = dw.compare_platforms(
        platforms, groupby=groups, method=method, align=False, **QUICK, **options
    )
    edges, stacked = result.edges("miRNA → RNA → protein"), dw.stack_platforms(platforms).to_df()
    stages = []
    for stage, name in enumerate(platforms, 1):
        alone = run(stacked.iloc[:, : 4 * stage], groups, method, align=False).edges(NETWORK)
        stages.append(
            alone[alone["gene1"].str.startswith(name) | alone["gene2"].str.startswith(name)]
        )
    both = beside(edges, pd.concat(stages))
    for column in ("assoc1", "assoc2", "score", "pvalue"):
        np.testing.assert_allclose(both[column], both[f"{column}_r"], atol=1e-9)


def test_genes_know_their_platform_and_their_degree_in_the_whole_chain(study, tmp_path):
    dw.compare_platforms(study[0], groupby=study[1], n_bootstraps=10, **QUICK).save(tmp_path / "r")
    result = dw.load(tmp_path / "r")
    genes, edges = result.genes, result.edges(result.pathways.index[0])
    assert (genes["gene"] == genes["platform"] + "||" + genes["symbol"]).all()
    assert genes["degree"].sum() == 2 * (edges["score"].abs() > 2).sum() > 0
    assert result.details(result.pathways.index[0])["G up to RNA"].shape == (8, 8)


def test_platforms_on_their_own(study):
    platforms, groups = study
    result = dw.compare_platforms(platforms, groupby=groups, chain=False, n_bootstraps=10, **QUICK)
    for name, table in platforms.items():
        expected = run(table, groups, "dingo").edges(NETWORK)
        np.testing.assert_allclose(result.edges(name)["score"], expected["score"])


def test_stacking_keeps_shared_samples_and_scales_each_platform(study):
    logs = study[0]["RNA"]
    stacked = dw.stack_platforms({"log": logs[5:], "linear": 2 ** (logs[::-1] + 10) - 1})
    values = stacked.to_df()
    np.testing.assert_allclose(values.filter(like="linear") - 10, values.filter(like="log"))
    assert any("5 samples missing from a platform" in note for note in stacked.uns["dnapath_notes"])


def test_bad_input(study):
    platforms, groups = study
    rna = platforms["RNA"]
    with pytest.raises(dw.InputError, match="two or more"):
        dw.stack_platforms({"RNA": rna})
    with pytest.raises(dw.InputError, match="No sample is on every platform"):
        dw.stack_platforms({"RNA": rna, "other": rna.rename(index=str.upper)})
    with pytest.raises(dw.InputError, match="scale names 'DNA'"):
        dw.stack_platforms(platforms, scale={"DNA": "log"})
    with pytest.raises(dw.InputError, match="'flat' has fewer"):
        dw.compare_platforms({"flat": 0 * rna, "RNA": rna}, groupby=groups)
    with pytest.raises(dw.InputError, match="A chain compares groups"):
        dw.compare_platforms(platforms, groupby=rna["g01"])


def test_chain_agrees_with_idingo_on_breast_cancer(external_data):
    folder = external_data / "reference" / "brca"
    reference = pd.read_csv(folder / "idingo_fit.csv")
    names = reference["gene2"].str.split("|").str[0].unique()
    tables = [
        pd.read_csv(folder / f"{file}.csv", index_col=0) for file in ("mirna", "rna", "protein")
    ]
    classes = pd.read_csv(folder / "classes.csv", index_col=0)["class"]
    platforms = dict(zip(names, tables, strict=True))
    result = dw.compare_platforms(platforms, groupby=classes, align=False, n_bootstraps=2, **QUICK)
    edges = beside(result.edges(result.pathways.index[0]), reference)
    np.testing.assert_allclose(edges[["assoc1", "assoc2"]], edges[["R1", "R2"]], atol=0.01)


def test_a_genes_weight_counts_its_edges_to_later_platforms(study):
    result = dw.compare_platforms(study[0], groupby=study[1], method="jdinac", n_splits=1, **QUICK)
    edges = result.edges(result.pathways.index[0])
    assert result.genes["weight"].sum() == 2 * edges["weight"].sum() > 0


def test_platforms_keep_their_own_annotations_where_they_disagree(study):
    sheets = {
        "miRNA": {"batch": np.arange(60) % 2, "age": [np.nan, *range(1, 60)]},
        "RNA": {"batch": np.arange(60) % 3, "age": range(60)},
    }
    platforms = {name: AnnData(study[0][name]) for name in sheets}
    for name, sheet in sheets.items():
        platforms[name].obs = platforms[name].obs.assign(**sheet)
    samples = dw.stack_platforms(platforms).obs
    assert set(samples) == {"age", "miRNA||batch", "RNA||batch"}
    assert samples["age"].tolist() == list(range(60))
    with pytest.raises(dw.InputError, match=r"no column 'batch'.*RNA\|\|batch"):
        dw.compare_platforms(platforms, groupby=study[1], covariates="batch")


def test_runs_with_its_defaults_and_says_how_long_first(study, capsys):
    result = dw.compare_platforms(study[0], groupby=study[1])
    assert capsys.readouterr().err.startswith("This will take about ")
    assert result.parameters["platforms"] == ["miRNA", "RNA", "protein"]
    assert result.pathways["n_genes"].tolist() == [12]


def test_parameters_record_the_scale_that_was_given(study, tmp_path):
    platforms = {name: np.rint(2 ** (table + 8)) for name, table in study[0].items()}
    quick = QUICK | {"groupby": study[1], "method": "dnapath"}
    for given, recorded in [
        ("auto", "auto"),
        ("counts", "counts"),
        ({"RNA": "counts"}, {"miRNA": "auto", "RNA": "counts", "protein": "auto"}),
    ]:
        result = dw.compare_platforms(platforms, **quick | {"scale": given}, impute=True)
        result.save(path := tmp_path / "r.dnapath")
        parameters = dw.load(path).parameters
        assert (parameters["scale"], parameters["impute"]) == (recorded, True)


def test_each_platform_is_checked_on_the_compared_samples(study):
    groups, logs = study[1], study[0]["RNA"] + 8
    mixed = pd.concat([2 ** logs[:1], logs[1:]]).mul(np.linspace(1, 1.2, 4))
    platforms = {"miRNA": study[0]["miRNA"], "RNA": mixed}
    quick = QUICK | {"scale": "auto", "method": "dnapath"}
    with pytest.raises(dw.InputError, match=f"RNA: .* linear in '{logs.index[0]}'"):
        dw.compare_platforms(platforms, groupby=groups, **quick)
    result = dw.compare_platforms(platforms, groupby=groups[1:], **quick)
    assert sum(result.group_sizes.values()) == 59
    assert any("1 sample with no group label" in note for note in result.notes)


def test_each_platform_is_centred_on_its_own(study):
    platforms, groups = study
    offsets = np.random.default_rng(0).normal(size=(60, 1))
    moved = platforms | {"RNA": platforms["RNA"] + offsets}
    quick = QUICK | {"groupby": groups, "method": "dnapath", "centre_samples": True}
    first, second = (dw.compare_platforms(data, **quick) for data in (platforms, moved))
    np.testing.assert_allclose(first.pathways["score"], second.pathways["score"])
    assert first.parameters["centre_samples"] is True
