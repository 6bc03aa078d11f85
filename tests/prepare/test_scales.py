"""Values as studies really have them: unnormalised, undetected, tiny, mixed or offset."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import dnapath_widgets as dw
from dnapath_widgets.analysis.selection import select_pathways
from dnapath_widgets.prepare.scale import detect_scale
from dnapath_widgets.prepare.values import prepare_values
from tests.prepare.test_values import frame


@pytest.fixture(params=range(3))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture(scope="module")
def example():
    return dw.example()


def logs(rng, n_genes, *, level=7.0, width=2.0, noise=0.4, n_samples=40):
    return frame(rng.normal(rng.normal(level, width, n_genes), noise, (n_samples, n_genes)))


def groups_of(values, n_groups=2):
    return pd.Series(np.arange(len(values)) * n_groups // len(values), values.index).astype(str)


def offset_last(values, rng, spread, n_groups=2):
    """Offset the last group's samples, with exactly this standard deviation."""
    last = (groups_of(values, n_groups) == str(n_groups - 1)).to_numpy()
    offsets, drawn = np.zeros(len(values)), rng.normal(size=last.sum())
    offsets[last] = spread * (drawn - drawn.mean()) / drawn.std(ddof=1)
    return values.add(offsets, axis=0)


def prepared(values, **options):
    return prepare_values(values, groups=groups_of(values), **options)[0]


def compare(values, **options):
    genes = values.columns[:1200]
    pathways = {f"p{k}": genes[k : k + 12] for k in range(0, len(genes), 12)}
    quick = {"n_permutations": 99, "max_permutations": 99, "n_jobs": 1, "progress": False}
    return dw.compare(values, pathways, groupby=groups_of(values), **quick, **options)


def assert_null(result):
    """At most three standard errors above the level."""
    pvalues = result.pathways["pvalue"]
    assert (pvalues <= 0.05).mean() <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / len(pvalues))


@pytest.mark.parametrize(("n_genes", "spread"), [(240, 0.8), (1200, 0.3), (3000, 0.8)])
def test_fractional_counts_without_zeros_are_normalised(rng, n_genes, spread):
    means = 2 ** offset_last(logs(rng, n_genes), rng, spread)
    assert_null(compare(means * 0 + rng.poisson(means) + rng.uniform(0.1, 0.9, means.shape)))


def test_normalised_values_and_small_panels_stay_log2_of_one_plus_x(rng):
    counts = frame(rng.poisson(2 ** offset_last(logs(rng, 300, level=3), rng, 0.5)) * 1.0)
    tpm = counts.div(counts.sum(axis=1), axis=0) * 1e6
    panel = 2 ** offset_last(logs(rng, 30), rng, 0.5)
    for values in (tpm, panel, 2 ** logs(rng, 3000)):
        pd.testing.assert_frame_equal(prepared(values), np.log2(1 + values))


def test_gaps_in_counts_do_not_move_their_size_factors(rng):
    counts = frame(np.outer([1.0, 2, 4, 8] * 10, np.rint(2 ** rng.uniform(5, 14, 200))))
    values = prepared(counts.mask(rng.random(counts.shape) < 0.1), impute=True)
    assert (values.max() - values.min()).max() < 0.1


@pytest.mark.parametrize(
    ("convert", "level", "scale"),
    [
        (lambda x: np.rint(2**x), 24, "auto"),
        (lambda x: np.rint(2**x), 13, "auto"),
        (lambda x: 2**x, 24, "auto"),
        (lambda x: 2**x, 13, "linear"),
        (lambda x: x, 24, "auto"),
    ],
)
@pytest.mark.parametrize("n_genes", [30, 1500])
def test_zeros_among_intensities_are_missing(rng, convert, level, scale, n_genes):
    true = logs(rng, n_genes, level=level, n_samples=12)
    undetected = true + rng.normal(size=true.shape) < level - 2
    values, notes = prepare_values(convert(true).mask(undetected, 0), scale=scale)
    pd.testing.assert_frame_equal(values, true.loc[:, ~undetected.any()], atol=0.02)
    assert "not detected" in notes[0]
    assert not any("counts" in note for note in notes)


def test_a_silent_gene_among_high_counts_is_measured(rng):
    counts = frame(rng.poisson(2 ** logs(rng, 60, level=10, width=1)) * 1.0)
    counts.iloc[:20, :5] = 0
    assert detect_scale(counts) == "counts"
    assert (prepared(counts).iloc[:20, :5] == 0).all(axis=None)


def test_proteins_that_few_samples_have_do_not_count_against_a_sample(rng):
    values = logs(rng, 100)
    gaps = (rng.random(values.shape) < 0.9) & (np.arange(100) >= 30)
    pd.testing.assert_frame_equal(prepared(values.mask(gaps)), values.iloc[:, :30])


def test_label_free_proteomics_gives_what_its_gaps_give(external_data):
    table = pd.read_csv(external_data / "proteomics/ubilength.txt.gz", sep="\t")
    values = table.set_index("Gene.names").filter(like="LFQ").T
    values = values.loc[:, values.columns.notna()].astype(float)
    groups = pd.Series(values.index.str.contains("Ubi[46]"), values.index)
    zeros, gaps = (
        dw.compare(data, dw.reactome(), groupby=groups, n_jobs=1, progress=False).pathways
        for data in (values, values.mask(values == 0))
    )
    pd.testing.assert_frame_equal(zeros, gaps)
    assert (zeros["padj"] > 0.05).all()


@pytest.mark.parametrize("scale", ["auto", "linear"])
@pytest.mark.parametrize("n_genes", [24, 500])
def test_small_linear_values_are_truly_logged(rng, n_genes, scale):
    linear = 2 ** logs(rng, n_genes, noise=0.8)
    shares = linear.div(linear.sum(axis=1), axis=0)
    cycles = logs(rng, n_genes, level=7, width=0, noise=1)
    for values in (shares, 100 * shares, linear / 1e6, 2**-cycles, 2 ** -logs(rng, n_genes)):
        pd.testing.assert_frame_equal(prepared(values, scale=scale), np.log2(values))


def test_a_linear_panel_that_varies_little_is_logged(rng):
    values = 2 ** frame(rng.normal(np.linspace(-2, 4, 24), 0.2, (40, 24)))
    pd.testing.assert_frame_equal(prepared(values), np.log2(values))


def test_proportions_with_zeros_give_what_their_tpm_give(rng):
    counts = frame(rng.poisson(2 ** logs(rng, 5000, width=3)) * 1.0)
    tpm = counts.div(counts.sum(axis=1), axis=0) * 1e6
    pd.testing.assert_frame_equal(prepared(tpm / 1e6) + np.log2(1e6), prepared(tpm), atol=1e-9)


@pytest.mark.parametrize("n_genes", [6, 30, 2500])
def test_what_needs_no_logarithm_is_used_as_it_is(rng, n_genes, example):
    for values in (
        expit(logs(rng, n_genes, level=0, width=2.5)),
        frame(rng.beta(1, 8, (40, n_genes))),
        logs(rng, n_genes, level=0, width=0, noise=1),
        logs(rng, n_genes, level=26, width=3),
        example.to_df().sample(n_genes, axis=1, random_state=rng),
    ):
        pd.testing.assert_frame_equal(prepared(values), values)


@pytest.mark.parametrize("n_genes", [40, 8000])
@pytest.mark.parametrize("n_odd", [1, 50])
@pytest.mark.parametrize(
    ("odd", "usual", "words"),
    [
        (np.exp2, np.positive, "look linear in '01003'"),
        (np.positive, np.exp2, "look logged in '01003'"),
        (lambda x: x * np.log10(2), np.positive, "look like log10 in '01003'"),
        (np.positive, lambda x: x * np.log(2), "look like log2 in '01003'"),
    ],
)
def test_samples_on_another_scale_are_named(example, n_genes, n_odd, odd, usual, words):
    values = example.to_df().sort_index().iloc[:, :n_genes]
    mixed = pd.concat([odd(values[:n_odd]), usual(values[n_odd:])])
    with pytest.raises(dw.InputError, match=f"{words}.* the {128 - n_odd} others"):
        prepared(mixed)
    pd.testing.assert_frame_equal(prepared(mixed, scale="log"), mixed)


def test_ratios_among_log_ratios_are_named(rng):
    values = logs(rng, 300, level=0, width=0, noise=1)
    values.loc["s7"] = 2 ** values.loc["s7"]
    with pytest.raises(dw.InputError, match="look linear in 's7', and"):
        prepared(values)


def test_a_shallow_library_is_not_taken_for_a_logged_one(rng):
    means = 2 ** logs(rng, 500)
    means.iloc[0] /= 100
    for values in (means, frame(rng.poisson(means) * 1.0)):
        assert len(prepared(values)) == len(means)


@pytest.mark.parametrize("noise", [0.3, 1])
@pytest.mark.parametrize("n_groups", [2, 3])
def test_offsets_in_one_group_are_asked_about(rng, n_groups, noise):
    even = logs(rng, 2000, noise=noise, n_samples=10 * n_groups)
    values, groups = offset_last(even, rng, 0.3, n_groups), groups_of(even, n_groups)
    with pytest.raises(dw.InputError, match=f"of '{n_groups - 1}' are offset.*centre_samples=True"):
        prepare_values(values, groups=groups)
    for harmless, scale in [
        (values, "log"),
        (values.iloc[:, :1999], "auto"),
        (offset_last(even, rng, 0.05, n_groups), "auto"),
        (even.add(np.tile(rng.normal(0, 0.3, 10), n_groups), axis=0), "auto"),
    ]:
        assert prepare_values(harmless, scale=scale, groups=groups)[0].equals(harmless)


def test_a_small_offset_is_asked_about_in_a_large_study(rng):
    with pytest.raises(dw.InputError, match="offset as a whole"):
        prepared(offset_last(logs(rng, 2000, n_samples=300), rng, 0.1))


def test_offsets_that_a_covariate_explains_are_not_asked_about(rng):
    values = logs(rng, 2000)
    batch = pd.Series(["a"] * 30 + ["b"] * 10, values.index)
    values = values.add(batch == "b", axis=0).astype(float)
    with pytest.raises(dw.InputError, match="offset as a whole"):
        prepared(values)
    assert prepared(values, covariates=batch.to_frame()).equals(values)


def test_the_example_is_not_asked_about(rng, example):
    values = example.to_df()
    prepare_values(values, groups=example.obs["lineage"])
    for size in (6, 10, 20, 40):
        prepared(values.sample(size, random_state=rng))


def test_centring_gives_the_answer_of_the_data_without_offsets(rng):
    values = logs(rng, 2000)
    offset = offset_last(values, rng, 0.3)
    pd.testing.assert_frame_equal(*(prepared(x, centre_samples=True) for x in (offset, values)))
    result, clean = compare(offset, centre_samples=True), compare(values)
    assert (result.pathways["pvalue"] - clean.pathways["pvalue"]).abs().mean() < 0.03
    assert any("was centred" in note for note in result.notes)


def test_centring_leaves_undetected_genes_at_zero(rng):
    linear = 2 ** logs(rng, 2000, level=3)
    undetected = linear < 2
    values = np.log2(1 + (2 ** offset_last(np.log2(linear), rng, 0.5)).mask(undetected, 0))
    centred = prepared(values, centre_samples=True)
    assert (centred == 0).equals(undetected)
    np.testing.assert_allclose(centred, np.log2(1 + linear.mask(undetected, 0)), atol=0.15)


def test_filled_gaps_do_not_rewire_a_shifted_group(rng):
    values = logs(rng, 1200)
    values.iloc[20:] += rng.normal(0, 1.5, 1200)
    values.iloc[20:26, rng.random(1200) < 0.45] = np.nan
    assert_null(compare(values, impute=True))


def test_filled_gaps_do_not_make_genes_differ_in_mean(rng):
    values = logs(rng, 1200)
    genes = compare(values.mask(rng.random(values.shape) < 0.25), impute=True).genes
    assert (genes["de_pvalue"] <= 0.05).mean() < 0.075


def test_a_constant_row_does_not_replace_a_repeated_genes_values():
    values = pd.DataFrame([[0, -1.5, 0], [0, -0.5, 0]], columns=["A", "A", "B"])
    assert prepare_values(values, scale="log")[0]["A"].tolist() == [-1.5, -0.5]


def test_the_count_filter_is_blamed_for_the_genes_that_it_removes(rng):
    counts = frame(rng.poisson(np.where(np.arange(300) % 10, 1, 50), (12, 300)) * 1.0)
    values, notes = prepare_values(counts)
    limits = {"min_genes": 5, "max_genes": 300, "min_coverage": 0.5, "estimable": None}
    for size, message in [
        (20, "270 genes short of 10 normalised counts.*scale="),
        (4, "min_genes"),
    ]:
        listed = {"p": list(counts.columns[:size])}
        with pytest.raises(dw.InputError, match=message):
            select_pathways(listed, listed, set(values.columns), **limits, notes=notes)
