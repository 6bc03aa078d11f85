"""What stands out: a small slice of the scorecard in benchmarks/, on generated data."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData

import dnapath_widgets as dw
from benchmarks import datasets, scorecard
from tests.samples import assert_same, run, study

N_GENES, SIZE = 240, 60
GENES = [f"g{number:03}" for number in range(N_GENES)]
LABELS = pd.Series(np.repeat(["a", "b"], SIZE), [f"s{k:03}" for k in range(2 * SIZE)], name="group")
SECOND = (LABELS == "b").to_numpy()


def background_values(random, change=0.0):
    loadings = random.normal(0, 0.4, (3, N_GENES))
    both = (loadings, loadings + random.normal(0, change, loadings.shape))
    shared = np.vstack([random.normal(size=(SIZE, 3)) @ each for each in both])
    return pd.DataFrame(shared + random.normal(size=shared.shape), LABELS.index, GENES)


def some_sets(random, count, genes=GENES):
    return {f"set {k}": random.choice(genes, random.integers(6, 30), False) for k in range(count)}


@pytest.fixture(scope="module")
def planted():
    """A broad difference, and a module that only the second group has."""
    random = np.random.default_rng(0)
    values = background_values(random, change=0.2)
    values.loc[SECOND, GENES[:6]] += 3 * random.normal(size=(SIZE, 1))
    pathways = some_sets(random, 200, GENES[16:200]) | {"planted": [*GENES[:16], "absent"]}
    return values, pathways, run(values, LABELS, pathways, n_permutations=None)


def test_the_planted_pathway_stands_out_alone_from_a_broad_difference(planted):
    result = planted[2]
    table = result.pathways
    assert (table["padj"] <= 0.05).mean() > 0.3
    assert result.background.share_rewired == pytest.approx(
        (table["pvalue"] <= 0.05).mean(), abs=0.2
    )
    assert table.index[table["specific_padj"] <= 0.05].tolist() == [table.index[0]] == ["planted"]
    assert table.at["planted", "specific_view"] in ("network", "correlations")
    assert table.at["planted", "coverage"] == 16 / 17
    assert (table["specific_pvalue"] <= 0.05).mean() <= 0.075
    assert table["specific_z"].is_unique
    assert "1 pathway stands out from that background" in result.summary()


def test_what_is_not_rewired_cannot_stand_out(planted):
    table = planted[2].pathways
    assert (table["pvalue"] > 0.05).any()
    assert (table.query("pvalue > 0.05")["specific_pvalue"] > 0.05).all()
    assert (table["specific_padj"] >= table["padj"]).all()


def test_the_papers_test_is_the_same_without_a_background(planted):
    values, pathways, result = planted
    alone = run(values, LABELS, pathways, n_permutations=None, background=False)
    assert alone.background is None
    assert alone.pathways["pvalue"].is_monotonic_increasing
    beside = result.pathways.loc[alone.pathways.index, alone.pathways.columns]
    pd.testing.assert_frame_equal(alone.pathways, beside)
    assert len(alone.gene_summary) < len(result.gene_summary) == N_GENES


def test_a_pathways_lead_does_not_depend_on_the_others_or_on_the_workers(planted):
    values, pathways, result = planted
    two = {name: pathways[name] for name in ("planted", "set 0")}
    alone, shuffled = run(values, LABELS, two, n_jobs=1), run(values.iloc[::-1, ::-1], LABELS, two)
    assert_same(alone, shuffled, check_exact=True)
    expected = result.pathways.loc[alone.pathways.index, "specific_z"]
    np.testing.assert_allclose(alone.pathways["specific_z"], expected, rtol=1e-5)


def test_marks_count_by_fdr_and_the_old_counts_by_padj(planted):
    result = run(planted[0], LABELS, planted[1], measure="pearson", background=False)
    edges, row = result.edges("planted"), result.pathways.loc["planted"]
    assert row["n_rewired_edges"] == (edges["fdr"] <= 0.05).sum() > 0
    assert row["n_dc_edges"] == (edges["padj"] <= 0.05).sum()
    marks = result.genes.assign(marked=result.genes["fdr"] <= 0.05).groupby("pathway")["marked"]
    assert marks.sum().to_dict() == result.pathways["n_rewired_genes"].to_dict()


def test_a_partial_correlation_has_the_plain_ones_beside_it(planted):
    result = planted[2]
    first = result.edges("planted").iloc[0]
    values = result.expression([first["gene1"], first["gene2"]])
    assert first["cor2"] == pytest.approx(values[SECOND].corr().iloc[0, 1])


def test_a_result_with_a_background_is_saved_whole(planted, tmp_path):
    result = planted[2]
    result.save(tmp_path / "r.dnapath")
    loaded = dw.load(tmp_path / "r.dnapath")
    pd.testing.assert_frame_equal(loaded.gene_summary, result.gene_summary)
    pd.testing.assert_frame_equal(loaded.background.sets, result.background.sets)
    assert loaded.background.summary() == result.background.summary()
    assert loaded.summary() == result.summary()


def test_a_gene_in_no_pathway_is_found_with_its_partners():
    random = np.random.default_rng(1)
    values, factor = background_values(random), 2 * random.normal(size=(2 * SIZE, 1))
    values[GENES[:40]] += factor
    values.loc[SECOND, GENES[-1]] += factor[SECOND, 0]
    result = run(values, LABELS, some_sets(random, 2, GENES[40:100]))
    top = result.gene_summary.iloc[0]
    assert result.pathways_with(top.name) == []
    assert result.edges_of_gene(top.name).empty
    assert (top.name, top["n_pathways"]) == (GENES[-1], 0)
    assert max(top["fdr"], top["specific_padj"]) <= 0.05
    assert set(top["gained_partners"].split(", ")) <= set(GENES[:40])


def test_a_silent_gene_is_no_finding():
    random = np.random.default_rng(2)
    values = background_values(random)
    values.loc[SECOND, GENES[-1]] = values[GENES[-1]].min()
    gene = run(values, LABELS, {"x": GENES[:9]}).gene_summary.iloc[-1]
    assert gene.name == GENES[-1]
    assert np.isnan(gene["pvalue"])
    assert gene["silent_in"] == "b"


@pytest.fixture(scope="module")
def batched():
    """The second group was run in two batches, which moves the first 40 genes."""
    random = np.random.default_rng(3)
    values, batch = (
        background_values(random),
        np.where(SECOND & (np.arange(120) % 2 == 0), "y", "x"),
    )
    values.loc[batch == "y", GENES[:40]] += 3
    samples = LABELS.to_frame().assign(batch=batch, age=random.normal(50, 9, 120))
    return AnnData(values, samples), {"moved": GENES[:30], "other": GENES[100:130]}


def test_a_factor_names_its_genes_pathways_and_the_batch_that_it_follows(batched):
    factors = run(batched[0], "group", batched[1]).background.factors
    first = factors.loc[1]
    assert (first["stronger_in"], first["pathways"]) == ("b", "moved")
    assert first["follows"].startswith("batch (")
    assert "age" not in first["follows"]
    assert set(first["genes"].split(", ")) <= set(GENES[:40])


@pytest.mark.parametrize("adjust_for", [4, "moved", GENES[:40], {"mine": GENES[:40]}])
def test_adjusting_takes_the_factor_out_and_leaves_the_fold_changes(batched, adjust_for):
    data, pathways = batched
    keywords = {"measure": "pearson", "background": False}
    plain = run(data, "group", pathways, **keywords)
    result = run(data, "group", pathways, adjust_for=adjust_for, **keywords)
    assert result.pathways.at["moved", "excess"] < 2 < 5 < plain.pathways.at["moved", "excess"]
    expression = ["mean1", "mean2", "log2fc", "de_pvalue"]
    pd.testing.assert_frame_equal(
        *(r.gene_summary[expression].sort_index() for r in (result, plain))
    )
    assert_same(dw.compare(data, pathways, **result.parameters, progress=False), result)


@pytest.mark.parametrize("wrong", [-1, 1000, 2.5, True, "no such pathway", ["absent"]])
def test_a_wrong_adjust_for_is_named(batched, wrong):
    with pytest.raises(dw.InputError, match="adjust_for"):
        dw.plan(batched[0], batched[1], groupby="group", adjust_for=wrong)


@pytest.mark.parametrize("adjust_for", [3, [f"{k}:000" for k in range(40)]], ids=["top", "score"])
def test_adjusting_holds_the_level_under_differential_expression(adjust_for):
    random, labels, called = np.random.default_rng(0), np.repeat([0, 1], [20, 35]), []
    for _ in range(5):
        factors = random.normal(size=(55, 3))
        data = [
            datasets.shifted(
                datasets.gaussian(55, 10, random) + factors @ random.normal(0, 0.5, (3, 10)),
                labels,
                random,
            )
            for _ in range(250)
        ]
        called.append(
            datasets.rejections(datasets.compare_all(data, groupby=labels, adjust_for=adjust_for))
        )
    assert pd.concat(called).mean().max() <= 0.075


def test_co_expressed_blocks_do_not_stand_out_from_a_broad_difference():
    values, labels, blocks = scorecard.broad_difference(np.random.default_rng(0), n_genes=800)
    table = run(values, labels, blocks).pathways
    assert (table["pvalue"] <= 0.05).mean() > 0.3
    assert (table["specific_pvalue"] <= 0.05).mean() <= 0.1


def test_random_labels_seldom_give_any_mark():
    random, marked = np.random.default_rng(0), []
    for _ in range(30):
        result = run(background_values(random), LABELS, some_sets(random, 30), background=False)
        marked.append(result.pathways[["n_rewired_genes", "n_rewired_edges"]].sum() > 0)
    assert pd.DataFrame(marked).mean().max() <= 0.1


WEIGHTS = np.linspace(0.02, 0.98, 2 * SIZE)


@pytest.mark.parametrize(
    "keywords",
    [
        {"method": "dingo", "n_bootstraps": 5},
        {
            "method": "dingo",
            "n_bootstraps": 5,
            "groupby": pd.Series(np.arange(120.0), LABELS.index),
        },
        {"measure": "aracne"},
        {"measure": "spearman", "align": False},
        {"paired_by": pd.Series(np.arange(120) % SIZE, LABELS.index)},
        {"covariates": pd.Series(np.arange(120) % 3, LABELS.index, name="batch")},
        {"groupby": pd.Series(np.arange(120) // 40, LABELS.index)},
        {"groupby": pd.DataFrame({"a": 1 - WEIGHTS, "b": WEIGHTS}, LABELS.index)},
    ],
    ids=["dingo", "continuous", "slow", "unaligned", "pairs", "covariate", "three", "weights"],
)
def test_every_design_and_method_has_a_background(planted, keywords):
    values, pathways, _ = planted
    few = {name: pathways[name] for name in ("set 1", "planted", "set 2")}
    keywords = {"groupby": LABELS, "n_permutations": 39} | keywords
    result = run(values[GENES[:80]], pathways=few, min_coverage=0, min_genes=3, **keywords)
    assert result.pathways.index[0] == "planted"
    assert result.pathways["specific_z"].notna().all()
    assert result.gene_summary["fdr"].notna().all()
    slow = "method" in keywords or keywords.get("measure") == "aracne"
    assert ("stood in" in " ".join(result.notes)) == slow


def test_a_small_panel_says_that_it_has_no_background():
    result = run(*study())
    assert "specific_pvalue" not in result.pathways
    assert "too few genes for a background" in " ".join(result.notes)
    assert "too few other genes for a background" in result.summary()
    assert result.gene_summary["pvalue"].notna().all()
