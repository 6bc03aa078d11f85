import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.genesets.matching import match_pathways

SPELLINGS = [
    ["TP53", "SEPTIN2", "NKX2-1"],
    ["tp53", "septin2", "nkx2-1"],
    ["TP53", "SEPT2", "NKX2.1"],
    ["7157", "4735", "7080"],
    ["ENSG00000141510", "ENSG00000168385.18", "ENSG00000136352.3"],
]


def match(members, genes, **options):
    return match_pathways(dw.Pathways({"p": members}), pd.Index(genes), **options)


@pytest.mark.parametrize("members", SPELLINGS)
@pytest.mark.parametrize("genes", SPELLINGS)
def test_any_kind_of_identifier_finds_any_other(members, genes):
    assert match(members, genes[::-1]).members == {"p": tuple(genes)}


def test_mitochondrial_genes_match_under_hgncs_names():
    assert match(["COX1", "ND4L"], ["MT-CO1", "MT-ND4L"]).members["p"] == ("MT-CO1", "MT-ND4L")


def test_what_matches_is_never_remapped():
    assert match(["SEPT2", "MYC"], ["SEPTIN2", "SEPT2", "MYC"]).members["p"] == ("SEPT2", "MYC")
    assert match(["MYC", "TP53"], ["MYC"], mapping={"MYC": "TP53"}).members["p"] == ("MYC",)
    # HTT is a gene of its own, and also an old name of SLC6A4.
    assert match(["SLC6A4", "MYC"], ["HTT", "MYC"]).members["p"] == ("MYC",)


def test_an_alias_of_several_genes_matches_none():
    assert match(["MAPK14", "AHSA1", "MYC"], ["p38", "MYC"]).members["p"] == ("MYC",)


def test_a_viral_gene_in_a_database_is_not_its_human_namesake():
    others = [f"G{number}X" for number in range(600)]
    assert "TAT" not in match(["tat", *others], ["TAT", *others]).members["p"]


def test_a_gene_under_two_names_is_a_member_once():
    assert match(["TP53", "7157", "P53"], ["TP53"]).members["p"] == ("TP53",)


def test_names_that_all_match_need_no_identifier_table(monkeypatch):
    monkeypatch.setattr("dnapath_widgets.genesets.pathways.human_genes", None)
    assert match(["g1", "g2"], ["g1", "g2", "g3"]).members["p"] == ("g1", "g2")


def test_the_brightest_probe_stands_for_a_gene_and_ambiguous_ones_for_none(write):
    chip = write(
        "array.chip",
        "Probe Set ID\tGene Symbol\tGene Title\n1_at\tTP53\ttumor protein, p53\n2_at\tTP53\tp53"
        "\n3_at\tMYC /// EGFR\ttwo genes, or more\n4_at\t---\t---\n5_at\tSEPT2\tseptin 2\n",
    )
    probes = [f"{number}_at" for number in range(1, 6)]
    means = pd.Series([1, 2, 3, 4, 5], probes)
    matches = match(["TP53", "MYC", "SEPTIN2"], probes, mapping=chip, means=means)
    assert matches.members["p"] == ("2_at", "5_at")
    assert matches.symbols.tolist() == ["TP53", "TP53", "3_at", "4_at", "SEPT2"]


@pytest.mark.parametrize(
    "mapping",
    [
        {22059: "Trp53"},
        pd.Series({"Trp53": 22059}),
        pd.DataFrame({"symbol": ["Trp53"]}, [22059]),
        pd.DataFrame({"entrez": [22059.0], "note": ["x"], "mgi_symbol": ["Trp53"]}),
    ],
)
def test_a_mapping_works_in_any_form_and_direction(mapping):
    matches = match(["Trp53"], ["22059"], mapping=mapping)
    assert (matches.members["p"], matches.symbols.tolist()) == (("22059",), ["Trp53"])


@pytest.mark.parametrize("gene", ["Trp53", "22059", "ENSMUSG00000059552"])
def test_another_species_gene_never_shows_a_human_symbol(gene):
    matches = match(["TP53"], [gene], mapping={gene: "TP53"})
    assert (matches.members["p"], matches.symbols.tolist()) == ((gene,), [gene])


def test_symbols_are_shown_for_human_identifiers_but_not_for_row_numbers():
    assert match(["7157"], ["7157", "1956"]).symbols.tolist() == ["TP53", "EGFR"]
    assert match(["1", "2"], ["0", "1", "2"]).symbols.tolist() == ["0", "1", "2"]


def test_mouse_symbols_match_human_namesakes_with_a_note():
    matches = match(["JAK1", "STAT3", "EGFR"], ["Jak1", "Stat3", "Erbb1"])
    assert matches.members["p"] == ("Jak1", "Stat3")
    assert "taken for orthologues" in matches.notes[-1]


def test_dates_are_reported():
    dates = ["02-Sep", "1-Mar", "2024-12-01"]
    note = match(["MYC"], ["MYC", "SEPT2", "DEC1", *dates]).notes[-1]
    assert "3 gene symbols into dates" in note
    assert all(date in note for date in dates)


@pytest.mark.parametrize(
    ("genes", "cause"),
    [
        (["1007_s_at", "1053_at"], "array probes"),
        (["ENSMUSG00000059552"], "another species"),
        (["22059", "13649"], "another species"),
        (["ENST00000269305"], "transcripts"),
        (["GSM1", "GSM2"], "transposed"),
        (["0", "1", "2"], "only numbered"),
    ],
)
def test_no_match_shows_both_sides_and_the_likely_cause(genes, cause):
    with pytest.raises(dw.InputError, match=f"None of.*'{genes[0]}'.*'A1BG'.*{cause}"):
        match(["TP53", "A1BG"], genes)


def test_a_few_chance_matches_are_refused_but_a_small_panel_is_not():
    reactome = dw.reactome()
    panel = pd.Index(reactome["DAP12 signaling"])
    assert match_pathways(reactome, panel).members["DAP12 signaling"] == tuple(panel)
    with pytest.raises(dw.InputError, match="Only 1 of the pathways'"):
        match_pathways(reactome, pd.Index(["MYC", *(f"{n}_at" for n in range(50))]))


def test_an_unrelated_mapping_is_refused():
    with pytest.raises(dw.InputError, match="lists none of the data's genes"):
        match(["TP53"], ["1_at"], mapping={"ILMN_1": "TP53"})
