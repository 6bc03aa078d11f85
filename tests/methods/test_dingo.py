import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import zscore

import dnapath_widgets as dw
from benchmarks import datasets
from benchmarks.dingo_simulation import recovery_of, three_groups
from dnapath_widgets.core import precision_regression
from dnapath_widgets.core.design import Design
from dnapath_widgets.core.problem import Problem
from dnapath_widgets.core.resampling import Bootstraps
from dnapath_widgets.core.scores import to_condensed, to_square
from dnapath_widgets.core.standardising import standardise
from dnapath_widgets.methods.dingo.fit import Dingo
from dnapath_widgets.simulation.dingo import DingoTruth
from dnapath_widgets.simulation.networks import draw_samples
from tests.methods import cases
from tests.methods.cases import NETWORK, REFERENCE, beside, labelled, rewired, run
from tests.samples import AWKWARD, correlated


def as_idingo(table, x):
    return run(table, x, "dingo", groups=(1, -1), align=False, n_permutations=1)


def assert_fit_agrees(result, folder):
    summary, details = (
        json.loads((folder / "dingo_summary.json").read_text()),
        result.details(NETWORK),
    )
    genes = result.members(NETWORK)
    expected = pd.read_csv(folder / "dingo_P.csv", index_col=0).loc[genes, genes]
    assert details["penalty"] == pytest.approx(summary["rho"])
    np.testing.assert_allclose(details["G"], expected, atol=1e-3)
    # iDINGO's rougher G gives slightly other residuals, and so another likelihood.
    assert details["log_likelihood"] > summary["em_loglik"] - 0.01


def assert_networks_agree(result, folder):
    edges = beside(result.edges(NETWORK), pd.read_csv(folder / "dingo_edges.csv"))
    np.testing.assert_allclose(edges[["assoc1", "assoc2"]], edges[["R1", "R2"]], atol=1e-3)


@pytest.mark.parametrize("name", ["tall", "ties"])
def test_agrees_with_idingo(name):
    result = as_idingo(*cases.synthetic(name))
    assert_fit_agrees(result, REFERENCE / name)
    assert_networks_agree(result, REFERENCE / name)


def test_agrees_with_idingo_on_the_global_network_of_wide_data():
    result = as_idingo(*cases.synthetic("wide"))
    expected = pd.read_csv(REFERENCE / "wide" / "dingo_P.csv", index_col=0)
    np.testing.assert_allclose(result.details(NETWORK)["G"], expected, atol=1e-3)


@pytest.fixture
def gbm(external_data):
    return external_data / "reference" / "gbm"


def test_agrees_with_idingo_on_glioblastoma(gbm):
    result = as_idingo(*cases.read_case(gbm))
    assert_fit_agrees(result, gbm)
    assert_networks_agree(result, gbm)


def test_likelihood_is_at_least_idingos_on_the_same_residuals(gbm):
    table, x = cases.read_case(gbm)
    mixing = np.eye(18) - pd.read_csv(gbm / "dingo_P.csv", index_col=0).to_numpy()
    residuals = zscore(zscore(table.to_numpy(), ddof=1) @ mixing.T, ddof=1)[np.newaxis]
    basis = np.array([[x == 1, x == -1]], dtype=float)
    starts = precision_regression.regression_start(residuals, basis)
    fit = precision_regression.fit_local(residuals, basis, starts)
    assert (
        fit.log_likelihood[0] >= json.loads((gbm / "dingo_summary.json").read_text())["em_loglik"]
    )


def test_bootstrap_agrees_with_idingo_wherever_that_converged(gbm):
    table, x = cases.read_case(gbm)
    design = Design.from_labels((x == -1).to_numpy(dtype=int))
    dingo = Dingo(Problem(np.ascontiguousarray(table), design), 100, None, "auto")
    replicates = pd.read_csv(gbm / "bootstrap_rows.csv")
    rows = replicates.filter(like="draw").to_numpy()
    networks = np.concatenate([dingo.transformed(fit) for fit in dingo.fits(rows, rows)])
    # The reference lists the lower triangle.
    gaps = to_square(networks[:, 0] - networks[:, 1])[:, *np.tril_indices(18, -1)]
    expected = pd.read_csv(gbm / "dingo_boot_diff_B100.csv").iloc[:, 2:].to_numpy().T
    converged = replicates["em_iterations"] < 1000
    np.testing.assert_allclose(gaps[converged], expected[converged], atol=0.005)

    observed = dingo.estimate(design.observed).networks[0]
    scores = to_square(observed[0] - observed[1])[np.tril_indices(18, -1)] / gaps.std(0, ddof=1)
    assert (
        np.corrcoef(scores, pd.read_csv(gbm / "dingo_scores_B100.csv")["diff_score"])[0, 1] > 0.99
    )


def plain_em(residuals, covariates, coefficients, n_steps, noise=1.0):
    """Hoff and Niu's EM, as a regression on data augmented by the factor's spread."""
    targets = np.vstack([residuals, np.zeros_like(residuals)])
    for _ in range(n_steps):
        loadings = covariates @ coefficients
        variances = 1 / (1 + (loadings**2 / noise).sum(axis=1, keepdims=True))
        means = variances * (residuals * loadings / noise).sum(axis=1, keepdims=True)
        predictors = np.vstack([means * covariates, np.sqrt(variances) * covariates])
        coefficients = np.linalg.lstsq(predictors, targets)[0]
        noise = ((targets - predictors @ coefficients) ** 2).sum(axis=0) / len(residuals)
    return coefficients, noise


@pytest.mark.parametrize("continuous", [False, True])
def test_kernel_matches_plain_em(continuous):
    random = np.random.default_rng(0)
    covariates = random.normal(size=(300, 3)) if continuous else np.eye(3).repeat(100, axis=0)
    truth = DingoTruth.draw(20, random, n_terms=3)
    residuals, start = truth.residuals(covariates, random), truth.coefficients.T
    fit = precision_regression.fit_local(residuals[None], covariates.T[None], start[None, None])
    coefficients, noise = plain_em(residuals, covariates, start, 400)
    np.testing.assert_allclose(fit.loadings[0], coefficients, atol=1e-3)
    np.testing.assert_allclose(fit.noise[0], noise, atol=1e-3)
    loadings = (covariates @ coefficients)[..., None]
    covariances = loadings * loadings.mT + np.diag(noise)
    distances = np.vdot(residuals, np.linalg.solve(covariances, residuals[..., None]))
    deviance = distances + np.linalg.slogdet(2 * np.pi * covariances)[1].sum()
    assert fit.log_likelihood[0] == pytest.approx(-deviance / 2, abs=1e-3)


@pytest.mark.parametrize("n_genes", [6, 30], ids=["by cross-products", "by samples"])
@pytest.mark.parametrize("spoil", AWKWARD.values(), ids=AWKWARD)
def test_fits_are_fixed_points_of_plain_em(spoil, n_genes):
    groups = np.eye(2).repeat([11, 13], axis=0)
    residuals = standardise(spoil(correlated(24, n_genes)))
    stack, basis = residuals[None], groups.T[None]
    fit = precision_regression.fit_local(
        stack, basis, precision_regression.component_starts(stack, basis)
    )
    loadings, noise = plain_em(residuals, groups, fit.loadings[0], 1, fit.noise[0])
    assert fit.converged[0]
    assert (np.abs(loadings).max(axis=1) > 0.3).all()
    np.testing.assert_allclose(fit.loadings[0], loadings, atol=1e-4)
    np.testing.assert_allclose(fit.noise[0], noise.clip(0.005), atol=1e-4)


def test_whitening_keeps_a_shared_network_that_the_papers_regression_overstates():
    chain = 0.3 * (np.eye(12, k=1) + np.eye(12, k=-1))
    study = labelled(draw_samples(chain, 4000, np.random.default_rng(0)), np.arange(4000) % 2)
    whitened, regression = (
        run(*study, "dingo", n_permutations=1, n_bootstraps=2, residuals=residuals)
        .network(NETWORK, "0")
        .to_numpy()
        .diagonal(1)
        .mean()
        for residuals in ("whitened", "regression")
    )
    assert whitened == pytest.approx(0.3, abs=0.03)
    assert regression > 0.4


@pytest.mark.parametrize("residuals", ["whitened", "regression"])
def test_details_rebuild_the_networks_by_equation_2(residuals):
    result = run(*rewired(), "dingo", residuals=residuals)
    details = result.details(NETWORK)
    model = DingoTruth(details["G"], details["Q"], details["Psi"])
    assert details["x"].tolist() == [[1, 1], [1, -1]]
    assert not details["G"].diagonal().any()
    for group, x in zip(result.groups, details["x"], strict=True):
        network = to_condensed(result.network(NETWORK, group).to_numpy())
        np.testing.assert_allclose(network, model.network(x), atol=1e-12)


def test_scores_kinds_and_hubs_follow_the_paper():
    values = np.random.default_rng(0).normal(size=(600, 12))
    values[:300, 1:8] += values[:300, :1]
    result = run(*labelled(values, np.repeat(["a", "b"], 300)), "dingo", n_bootstraps=30)
    edges = result.edges(NETWORK)
    gaps = np.arctanh(edges["assoc1"]) - np.arctanh(edges["assoc2"])
    np.testing.assert_allclose(edges["score"], gaps / edges["bootstrap_se"], rtol=1e-9)
    drawn, turned = edges["score"].abs() > 2, edges["assoc1"] * edges["assoc2"] < 0
    expected = np.select([drawn & turned, drawn], ["differential", "conserved"], "")
    assert edges["kind"].tolist() == expected.tolist()
    degrees = edges.loc[drawn, ["gene1", "gene2"]].stack().value_counts()
    assert result.hubs()[0] == "g00"
    rewired = set(result.genes.query("padj <= 0.05")["gene"])
    assert set(result.hubs(NETWORK)) == set(degrees.index[degrees > 4]) & rewired
    assert result.legend.edge_cutoff == 2


def test_chance_alone_seldom_makes_a_hub():
    random = np.random.default_rng(0)
    data = [datasets.example_cohort(60, 30, random) for _ in range(10)]
    genes = datasets.compare_all(
        data,
        groupby=np.repeat([0, 1], 30),
        method="dingo",
        n_bootstraps=10,
        n_permutations=19,
        max_permutations=19,
    ).genes
    found = genes.assign(crowded=genes["degree"] > 4).groupby("pathway")[["crowded", "hub"]].any()
    assert found["crowded"].sum() >= 5
    assert found["hub"].sum() <= 2


def test_standard_errors_are_those_of_the_resampled_fits():
    table, groups = rewired(40)
    design = Design.from_labels((groups == "b").to_numpy(dtype=int))
    dingo = Dingo(Problem(np.ascontiguousarray(table), design, seed=5), 12, None, "auto")
    rows = Bootstraps(design, 12, seed=5).draw_all()
    networks = np.concatenate([dingo.transformed(fit) for fit in dingo.fits(rows, rows)])
    errors = dingo.describe(dingo.estimate(design.observed).networks[0]).edge_columns[
        "bootstrap_se"
    ]
    np.testing.assert_allclose(errors, (networks[:, 0] - networks[:, 1]).std(axis=0, ddof=1))


def test_no_resample_misses_a_group_or_breaks_a_pair():
    labels = np.array([1, 0, 1, 1, 1, 0, 1, 1, 0, 1, 1, 1])
    rows = Bootstraps(Design.from_labels(labels), 500, seed=0).draw_all()
    assert (labels[rows] == np.sort(labels)).all()
    assert set(rows.flat) == set(range(12))
    subjects = np.array([0, 1, 2, 2, 0, 1])
    paired = Design.from_labels(np.repeat([0, 1], 3), subjects, paired=True)
    drawn = subjects[Bootstraps(paired, 50, seed=0).draw_all()]
    assert (drawn[:, :3] == drawn[:, 3:]).all()


def test_groups_that_were_centred_do_not_stick_at_the_reference_start():
    table, groups = rewired()
    centred = table - table.groupby(groups).transform("mean")
    assert run(centred, groups, "dingo", align=False).pathways.loc[NETWORK, "score"] > 0.01


def test_says_when_a_fit_does_not_converge(monkeypatch):
    assert not any("converge" in note for note in run(*rewired(), "dingo").notes)
    monkeypatch.setattr(precision_regression, "_MOST_ROUNDS", 1)
    monkeypatch.setattr(precision_regression, "_CYCLES_A_ROUND", 2)
    notes = " ".join(run(*rewired(), "dingo").notes)
    assert "the group-specific component did not converge" in notes
    assert "bootstrap fits did not converge" in notes


def test_recovers_a_lost_hub_that_its_own_model_did_not_generate():
    random, chain = np.random.default_rng(0), 0.25 * (np.eye(12, k=1) + np.eye(12, k=-1))
    chain[0] = chain[:, 0] = 0
    with_hub = chain.copy()
    with_hub[0, 2::2] = with_hub[2::2, 0] = 0.25
    values = np.vstack([draw_samples(network, 2000, random) for network in (with_hub, chain)])
    result = run(
        *labelled(values, np.repeat(["a", "b"], 2000)), "dingo", n_permutations=1, n_bootstraps=2
    )
    change = result.network(NETWORK, "a") - result.network(NETWORK, "b")
    assert np.corrcoef(to_condensed(change.to_numpy()), to_condensed(with_hub - chain))[0, 1] > 0.8


@pytest.mark.parametrize("align", ["auto", False])
def test_recovers_three_groups_on_average(align):
    networks, changes = recovery_of(three_groups, False, 2400, 5, penalty=1, align=align)
    assert min(networks, changes) > 0.9


def test_recovers_the_network_at_any_age(tmp_path):
    random = np.random.default_rng(0)
    truth, ages = (
        replace(DingoTruth.draw(20, random), global_component=np.zeros((20, 20))),
        random.uniform(20, 80, 3000),
    )
    values = truth.sample(np.column_stack([np.ones(3000), (ages - 50) / 30]), random)
    table, ages = labelled(values + np.outer(ages, random.normal(0, 0.1, 20)), ages)
    run(table, ages.rename("age"), "dingo", penalty=1).save(tmp_path / "age.dnapath")
    result = dw.load(tmp_path / "age.dnapath")
    assert result.groups == ("low age", "high age")
    assert result.pathways.loc[NETWORK, "pvalue"] == 0.05
    for age in (25, 50, 75):
        network = to_condensed(result.network_at(NETWORK, age).to_numpy())
        assert np.corrcoef(network, truth.network(np.array([1, (age - 50) / 30])))[0, 1] > 0.9
    low = ages[ages <= ages.median()].median()
    pd.testing.assert_frame_equal(
        result.network_at(NETWORK, low), result.network(NETWORK, "low age")
    )
