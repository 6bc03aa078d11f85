import anndata
import numpy as np
import pandas as pd
import pytest

import dnapath_widgets as dw


def test_tpm_divides_by_length_and_adds_up_to_a_million():
    counts = pd.DataFrame({1: [10, 0], 2: [60, 5], 3: [9, 9]}, ["a", "b"])
    data = dw.log_tpm(counts, {2: 2000, 1: 1000})
    np.testing.assert_allclose(2**data.X - 1, [[250_000, 750_000], [0, 1_000_000]])
    assert "Left out 1 gene with no length: '3'." in data.uns["dnapath_notes"]
    with pytest.raises(dw.InputError, match="none of the data's genes"):
        dw.log_tpm(counts, {"TP53": 1})


def test_the_zero_filter_keeps_a_gene_that_passes_in_any_group():
    values = pd.DataFrame(
        {"common": [0, 1, 1, 0, 1, 1], "one": [1, 1, 1, 0, 0, 7], "rare": [0, 0, 1] * 2},
        index=list("uvwxyz"),
    )
    data = anndata.AnnData(values, obs=pd.DataFrame({"group": list("aaabbb")}, values.index))
    assert list(dw.filter_zeros(data, 0.2, groupby="group").var_names) == ["one"]
    assert list(dw.filter_zeros(data).var_names) == ["common", "one"]
    assert dw.filter_zeros(data, groupby="group").X[5].tolist() == [1, 7]
    assert dw.filter_zeros(data, groupby="group", zero_out=True).X[5].tolist() == [1, 0]
    with pytest.raises(dw.InputError, match="no column 'arm'"):
        dw.filter_zeros(data, groupby="arm")


def test_the_first_component_follows_the_leading_eigenvector():
    rng = np.random.default_rng(0)
    sites = pd.DataFrame(rng.normal(size=(20, 1)) + rng.normal(size=(20, 5)), columns=list("abcde"))
    sites.loc[0, "d"] = np.nan
    genes = dw.first_components(sites, dict(zip("abcde", "XXXXY", strict=True))).to_df()
    centred = sites - sites.mean()
    leading = np.linalg.eigh(sites[["a", "b", "c"]].cov())[1][:, -1]
    np.testing.assert_allclose(genes["X"], centred[["a", "b", "c"]] @ np.abs(leading))
    np.testing.assert_allclose(genes["Y"], centred["e"])
