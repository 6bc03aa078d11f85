import anndata
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import scipy.stats

import dnapath_widgets as dw
from dnapath_widgets.io.dataset import unpack
from dnapath_widgets.prepare.scale import detect_scale
from dnapath_widgets.prepare.values import prepare_values

RNG = np.random.default_rng(0)
LOGS = RNG.normal(RNG.normal(6, 3, 400), 0.5, (12, 400))
COUNTS = RNG.poisson(2**LOGS * RNG.uniform(0.5, 2, (12, 1))).astype(float)
NOISE = RNG.normal(size=LOGS.shape)


def frame(array):
    return pd.DataFrame(array).rename(index="s{}".format, columns="g{}".format)


@pytest.mark.parametrize(
    ("array", "scale"),
    [
        (LOGS, "log"),
        (NOISE, "log"),
        (NOISE * 100, "log"),
        (np.log2(COUNTS + 1), "log"),
        (np.where(NOISE.max() == NOISE, 999, LOGS), "log"),
        (np.rint(NOISE).clip(-2, 2) + 2, "log"),
        (LOGS + 24, "log"),
        (np.where(NOISE < -1, 0, LOGS + 24), "log"),
        (RNG.beta(1, 8, LOGS.shape), "log"),
        (COUNTS, "counts"),
        (COUNTS.clip(max=25), "counts"),
        (np.where(NOISE > 0, COUNTS, COUNTS * 1.013), "counts"),
        (COUNTS * 1234.5678, "counts"),
        (COUNTS / COUNTS.sum(axis=1, keepdims=True) * 1e6, "linear"),
        ((2**LOGS).round(1), "linear"),
        (np.rint(2**LOGS + 40 * NOISE), "linear"),
    ],
)
def test_the_scale_is_recognised_and_nothing_is_logged_twice(array, scale):
    assert detect_scale(frame(array)) == scale
    once, _ = prepare_values(frame(array))
    twice, _ = prepare_values(once)
    pd.testing.assert_frame_equal(twice, once)


@pytest.mark.parametrize(
    ("genes", "stray"),
    [
        (["p1", "p2", "p3"], "Age"),
        (["p1", "p2", "p3"], "OS_MONTHS"),
        (["SYK", "LCK", "FYN"], "ldh"),
        (["1_at", "2_at", "3_at"], "ldh"),
        (["22059", "13649", "17869"], "ldh"),
        ([f"ENSMUSG{number:011}" for number in range(3)], "ldh"),
    ],
)
def test_a_clinical_column_does_not_get_a_panel_logged_twice(genes, stray):
    panel = frame(LOGS[:, :3]).set_axis(genes, axis=1)
    large = np.linspace(20.5, 80, len(panel))
    pd.testing.assert_frame_equal(prepare_values(panel.assign(**{stray: large}))[0][genes], panel)
    assert "linear intensities" in prepare_values(panel.assign(ACTB=large))[1][0]


def test_an_unknown_large_column_among_unknown_genes_is_asked_about():
    large = np.linspace(20.5, 80, len(LOGS))
    with pytest.raises(dw.InputError, match=r"except for those of 'ldh'.*scale='log'"):
        detect_scale(frame(LOGS[:, :20]).assign(ldh=large))
    assert detect_scale(frame(2 ** NOISE[:, :40]).assign(g40=large)) == "linear"


def test_small_linear_values_are_asked_about_and_their_logarithms_are_not():
    relative = frame(2 ** NOISE[:, :40])
    assert relative.max(axis=None) < 32
    with pytest.raises(dw.InputError, match="as small as logarithms"):
        prepare_values(relative)
    assert detect_scale(np.log2(relative)) == detect_scale(np.log2(1 + 50 * relative)) == "log"


def test_counts_are_normalised_by_the_median_of_ratios_and_filtered():
    detected = COUNTS[:, COUNTS.min(axis=0) > 0]
    sizes = scipy.stats.gmean(
        np.sort(detected / scipy.stats.gmean(detected))[
            :, [(detected.shape[1] - 1) // 2, detected.shape[1] // 2]
        ],
        axis=1,
    )
    normalised = frame(COUNTS / sizes[:, None])
    kept = normalised.loc[:, (normalised >= 10).sum() >= 3]
    values, notes = prepare_values(frame(COUNTS))
    pd.testing.assert_frame_equal(values, np.log2(1 + kept))
    assert f"Left out {400 - kept.shape[1]} genes short of 10" in notes[1]


@pytest.mark.parametrize("with_zeros", [False, True])
def test_sequencing_depth_alone_makes_no_difference_between_samples(with_zeros):
    counts = np.outer([1, 2, 4, 8], np.full(8, 100.0))
    if with_zeros:
        counts *= 1 - np.tile(np.eye(4), 2)
    values = prepare_values(frame(counts))[0].to_numpy()
    np.testing.assert_allclose(values[counts > 0], np.log2(1 + 100 * 8**0.5))


def test_a_stated_scale_is_obeyed():
    values = frame([[-5.0, 3], [7, 15]])
    pd.testing.assert_frame_equal(prepare_values(values, scale="log")[0], values)
    assert prepare_values(values, scale="linear")[0].to_numpy().tolist() == [[0, 2], [3, 4]]


def test_gaps_remove_samples_first_and_then_genes_unless_imputed():
    values = frame(LOGS[:5, :5].copy())
    values.iloc[0, :4] = np.nan
    values.iloc[1, 1] = -np.inf
    kept, notes = prepare_values(values)
    pd.testing.assert_frame_equal(kept, values.drop(index="s0", columns="g1"))
    assert "1 sample with most values missing: 's0'" in notes[1]
    assert notes[2].endswith("'g1'.")
    filled, _ = prepare_values(values, impute=True)
    assert filled.shape == (4, 5)
    assert filled.loc["s1", "g1"] == np.median(LOGS[2:5, 1])


def test_repeated_genes_are_added_as_counts_and_otherwise_the_highest_stays():
    values = pd.DataFrame([[10.0, 90, 40]] * 3, columns=["A", "A", "B"])
    assert prepare_values(values, scale="log")[0].iloc[0].to_dict() == {"A": 90, "B": 40}
    assert prepare_values(values, scale="counts")[0].loc[0, "A"] == pytest.approx(np.log2(101))


@pytest.mark.parametrize("array", [LOGS, COUNTS])
def test_order_changes_nothing(array):
    values = frame(array.copy())
    values["g1"] = values["g0"].to_numpy()[::-1]
    values.iloc[3, 7] = np.nan
    values = values.rename(columns={"g1": "g0"})
    forward, notes = prepare_values(values, impute=True)
    backward, backward_notes = prepare_values(values.iloc[::-1, ::-1], impute=True)
    pd.testing.assert_frame_equal(forward, backward, check_like=True, rtol=1e-12)
    assert notes == backward_notes


@pytest.mark.parametrize(
    ("array", "scale", "message"),
    [
        (LOGS, "log2", "scale must be one of"),
        (NOISE, "counts", "cannot be negative"),
        (np.ones((3, 3)), "counts", "No gene reaches 10"),
        (np.zeros((3, 3)), "counts", "are zero"),
        (np.full((3, 3), np.nan), "auto", "are missing"),
        (np.where(np.eye(3), np.nan, 1), "auto", "Use impute=True"),
    ],
)
def test_unusable_values_get_a_message(array, scale, message):
    with pytest.raises(dw.InputError, match=message):
        prepare_values(frame(array), scale=scale)


def test_unpacking_copies_and_makes_labels_text():
    original = pd.DataFrame([[1.0, 2.0]], index=[5], columns=[7157.0, 1956.0])
    values = unpack(original).values
    assert values.to_dict() == {"7157": {"5": 1}, "1956": {"5": 2}}
    assert not np.shares_memory(values.to_numpy(), original.to_numpy())
    mixed = pd.DataFrame({"a": pd.array([1, None]), "b": ["2.5", None]})
    np.testing.assert_array_equal(unpack(mixed).values, [[1, 2.5], [np.nan, np.nan]])


def test_unpacking_reads_sparse_values_and_symbols():
    genes = pd.DataFrame({"feature_name": ["TP53", None]}, ["a", "b"])
    dataset = unpack(anndata.AnnData(scipy.sparse.csr_matrix([[0, 3]]), var=genes))
    assert dataset.values.to_numpy().tolist() == [[0, 3]]
    assert dataset.symbols.to_dict() == {"a": "TP53"}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pd.DataFrame({"MYC": [1, "low"]}, ["a", "b"]), "'MYC' has the value 'low' in sample 'b'"),
        (pd.DataFrame({"MYC": [1, 2]}, ["a", "a"]), "repeated: 'a'"),
        (pd.DataFrame(), "empty"),
        ("data.csv", "not a str.*read_expression"),
    ],
)
def test_unusable_data_get_a_message(data, message):
    with pytest.raises(dw.InputError, match=message):
        unpack(data)


def test_the_example_is_a_fresh_copy_of_the_cohort():
    dw.example().X[:] = 0
    data = dw.example()
    assert (data.shape, data.X.dtype) == ((128, 8466), np.float64)
    assert data["01005", "AADAC"].X.item() == 3.16
    assert data.obs.isna().sum().to_dict() == {
        "lineage": 0,
        "subtype": 0,
        "sex": 3,
        "age": 5,
        "relapse": 28,
    }
    assert detect_scale(data.to_df()) == "log"
