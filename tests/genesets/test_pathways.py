import gzip
import itertools
import pickle
import random

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import dnapath_widgets as dw
from dnapath_widgets.bundled import BUNDLED
from dnapath_widgets.genesets.pathways import as_pathways

SETS = {"DNA repair": ("BRCA1", "TP53"), "Growth, fast": ("EGFR", "KRAS", "MYC")}
PAIRS = [(name, gene) for name, genes in SETS.items() for gene in genes]
GMT = "DNA repair\t\tBRCA1\tTP53\nGrowth, fast\t\tEGFR\tKRAS\tMYC\n"


def rows(template):
    return "".join(
        template.format(name=name, gene=gene, n=len(name)) + "\n" for name, gene in PAIRS
    )


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.gmt", GMT),
        ("x.GMT", GMT.replace("Growth, fast", '"Growth, fast"').replace("\n", "\t\t\r\n")),
        ("x.gmt", "# My sets\n\n" + GMT.replace("TP53", "TP53,1.0\tBRCA1")),
        ("x.txt", GMT),
        ("x.gmx", "DNA repair\tGrowth, fast\nna\tna\nBRCA1\tEGFR\nTP53\tKRAS\n\tMYC\n"),
        ("x.csv", "pathway,gene\n" + rows('"{name}",{gene}')),
        ("x.tsv", rows("{name}\t{gene}")),
        ("x.tsv", rows("{gene}\t{name}")),
        ("x.tsv", "Process\tMember\n" + rows("{name}\t{gene}")),
        ("x.csv", "gs_id;gs_name;gene_symbol\n" + rows("M{n};{name};{gene}")),
        ("x.tsv", "term\tgenes\nDNA repair\tBRCA1, TP53\nGrowth, fast\tEGFR;KRAS;MYC\n"),
        ("x.txt", rows("{gene}\tR-HSA-{n}\thttps://x/#/R-HSA-{n}\t{name} \tTAS\tHomo sapiens")),
        ("x.txt", rows('{gene}\t"R-HSA-{n}"\t"https://x"\t{name}\tTAS\t"Homo sapiens"\t')),
        ("x.txt", rows("{gene}\tR-HSA-1\tp\tR-HSA-{n}\thttps://x/\t{name}\tTAS\tHomo sapiens")),
    ],
)
def test_every_layout_gives_the_same_sets(write, name, text):
    pathways = dw.read_pathways(write(name, text))
    assert (dict(pathways), pathways.source) == (SETS, name)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("x.gmt", GMT.replace("\t", " "), "separated by tabs"),
        ("x.txt", "R-HSA-1\tR-HSA-2\nR-HSA-1\tR-HSA-3\n", "not their genes"),
        ("x.txt", "R-HSA-1\tApoptosis\tHomo sapiens\nR-HSA-2\tRepair\tHomo sapiens\n", "not their"),
        ("x.csv", "gene,a,b\nTP53,1,2\n", "no pair of pathway and gene columns"),
        ("x.tsv", "gene\ta\tb\tc\nTP53\t1\t2\t3\nMYC\t4\t5\t6\n", "no pair of pathway and gene"),
        ("x.txt", "1\tR-MMU-1\thttps://x\tRepair\tIEA\tMus musculus\n", "It has 'Mus musculus'"),
    ],
)
def test_a_file_without_sets_gets_its_own_message(write, name, text, message):
    with pytest.raises(dw.InputError, match=message):
        dw.read_pathways(write(name, text))


def test_ensembls_mapping_file_gives_genes_only(write):
    line = "{}\tR-MMU-1\thttps://x\tRepair\tIEA\tMus musculus\n".format
    text = line("ENSMUSG00000059552") + line("ENSMUST00000108658") + line("ENSMUSP00000104298")
    pathways = dw.read_pathways(write("x.txt", text), species="mouse")
    assert dict(pathways) == {"Repair": ("ENSMUSG00000059552",)}


def test_sets_that_share_a_name_are_all_kept(write):
    text = "A\tR-HSA-1\tX\nA\tR-HSA-2\tY\nB\t\tX\nB\t\tY\nB\t\tY\n"
    names = ["A (R-HSA-1)", "A (R-HSA-2)", "B (set 3)", "B (set 4)"]
    assert list(dw.read_pathways(write("x.gmt", text))) == names


def test_a_dict_is_checked_and_tidied():
    pathways = as_pathways({1: [7157, "7157", np.float64(1956), None, np.nan, " MYC "]})
    assert dict(pathways) == {"1": ("7157", "1956", "MYC")}
    assert pathways.info.loc["1"].tolist() == ["", "", ()]
    assert pickle.loads(pickle.dumps(pathways)) == pathways
    for wrong, message in [
        ({"p": "TP53"}, "must be a list"),
        ("x.gmt", "read_pathways"),
        ({}, "empty"),
    ]:
        with pytest.raises(dw.InputError, match=message):
            as_pathways(wrong)


def test_search_by_name_and_by_gene():
    pathways = dw.Pathways(SETS)
    assert list(pathways.search("FAST growth")) == ["Growth, fast"]
    for gene in ("tp53", 7157, "ENSG00000141510.4", "P53"):
        assert list(pathways.with_gene(gene)) == ["DNA repair"]
    assert not pathways.with_gene("unheard of")


def test_the_bundle_is_complete_and_sized_as_in_the_paper():
    with gzip.open(BUNDLED / "reactome.gmt.gz") as file:
        sizes = [line.count(b"\t") - 1 for line in file]
    assert len(dw.reactome(min_genes=1, max_genes=None, merge=None)) == len(sizes) == 2702
    unmerged, merged = dw.reactome(merge=None), dw.reactome()
    assert len(unmerged) == sum(10 <= size <= 100 for size in sizes)
    assert sorted([*merged, *itertools.chain(*merged.info["merged"])]) == sorted(unmerged)
    assert merged.info.loc["DAP12 interactions", "url"].endswith("R-HSA-2172127")
    assert "Activation of IRF3, IRF7 mediated by TBK1, IKKε (IKBKE)" in unmerged
    absorbed = next(names[0] for names in merged.info["merged"] if names)
    assert merged.search(absorbed)


@pytest.mark.parametrize("most_at_once", [0, 1000])
def test_merging_agrees_with_scipys_own_jaccard_distance(monkeypatch, most_at_once):
    monkeypatch.setattr("dnapath_widgets.genesets.pathways._MOST_AT_ONCE", most_at_once)
    pathways = dw.reactome(min_genes=40, max_genes=60, merge=None)
    genes = pd.Index(sorted(set().union(*pathways.values())))
    labels = fcluster(
        linkage([genes.isin(members) for members in pathways.values()], "complete", "jaccard"),
        0.1,
        "distance",
    )
    names = np.array(list(pathways))
    expected = {frozenset(names[labels == label]) for label in labels}
    merged = pathways.merge_similar().info["merged"]
    assert {frozenset([name, *others]) for name, others in merged.items()} == expected
    assert len(expected) < len(pathways)


def test_the_largest_stands_for_its_cluster_and_the_cut_is_inclusive():
    merged = dw.Pathways({"a": range(9), "b": range(10), "c": range(7)}).merge_similar(0.1)
    assert merged.info["merged"].to_dict() == {"b": ("a",), "c": ()}


def test_merging_ignores_the_order_of_the_input():
    items = list(dw.reactome(merge=None).items())
    random.Random(0).shuffle(items)
    shuffled = dw.Pathways(dict(items)).merge_similar()
    assert shuffled.info["merged"].equals(dw.reactome().info["merged"])
