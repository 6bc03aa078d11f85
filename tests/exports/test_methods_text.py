import re
from dataclasses import replace

import pytest

import dnapath_widgets as dw
from dnapath_widgets.core.competitive import VIEWS
from dnapath_widgets.exports.methods_text import about, methods_paragraph
from tests.pl import results

QUICK = {"max_permutations": 3, "progress": False}


def test_the_methods_cite_what_they_use(result):
    paragraph, references = methods_paragraph(result)
    assert references[0] == result.legend.citation
    assert {int(n) for n in re.findall(r"\[(\d)\]", paragraph)} == set(
        range(1, len(references) + 1)
    )
    assert ("false discovery" in paragraph) == ("pathway" in result.legend.levels)


def test_the_methods_tell_what_was_done_rather_than_what_was_asked():
    data = results.cohort().iloc[[*range(6), *range(200, 206)]]
    data = data.assign(mouse=list("abcdef") * 2, age=[1, 5, 2, 7, 3, 4, 9, 2, 8, 1, 6, 3])
    result = dw.compare(
        data[[*results.GENES[:5], "side", "mouse", "age"]],
        None,
        groupby="side",
        paired_by="mouse",
        covariates=["age"],
        measure="spearman",
        hard_threshold=0.2,
        norm=float("inf"),
        align=False,
        progress=False,
    )
    paragraph, _ = methods_paragraph(result)
    (count,) = result.pathways["n_permutations"]
    assert count < 2**6
    for phrase in (
        "left (n = 6) and right (n = 6)",
        "All genes were treated as one network",
        "adjusted for age",
        "Spearman correlation",
        "hard_threshold = 0.2",
        "the maximum norm",
        f"{count} permutations of the group labels within each level of mouse",
    ):
        assert phrase in paragraph
    assert "aligned" not in paragraph


def test_the_methods_state_the_combined_rule_with_the_codes_numbers(monkeypatch):
    monkeypatch.setitem(VIEWS, "genes", 0.625)
    result = results.planted()
    paragraph, references = methods_paragraph(result)
    sets = f"{len(result.background.sets):,} random gene sets"
    for phrase in (sets, "under Pearson correlation;", "and 0.625,", "could not stand out"):
        assert phrase in paragraph
    assert any(reference.startswith("Wilson") for reference in references)
    assert "partial correlation, standing in" in methods_paragraph(results.with_stand_in())[0]


def test_the_methods_claim_no_background_or_correction_that_was_not_made():
    plain, old = (
        methods_paragraph(result)[0] for result in (results.partial(), dw.load(results.FORMAT_1[0]))
    )
    assert "random" not in plain + old
    assert ("whole run" in plain, "whole run" in old) == (True, False)
    assert "not corrected for the number of pathways" in old


@pytest.mark.parametrize(
    ("adjust_for", "phrase"),
    [(2, "2 leading principal components"), ("Quiet", "the mean z-score of Quiet (32 genes)")],
)
def test_the_methods_and_notes_tell_what_was_adjusted_for(adjust_for, phrase):
    keywords = {"adjust_for": adjust_for, "background": False}
    sections = about(results.compare(results.cohort(), results.PATHWAYS, **keywords))
    assert f"adjusted for {phrase}" in sections["Methods"][0]
    assert "rotated" in sections["Methods"][0]
    assert "withheld" not in str(sections["Notes"])


def test_the_methods_tell_a_covariate_and_weights_from_plain_groups():
    data = results.cohort()[results.GENES[:5]]
    age = data.assign(age=range(400))
    weights = data.assign(old=age["age"] / 400, young=1 - age["age"] / 400)
    along = dw.compare(age, None, groupby="age", method="dingo", **QUICK)
    weighted = dw.compare(weights, None, groupby=["old", "young"], **QUICK)
    assert "compared along age (n = 400) with" in methods_paragraph(along)[0]
    assert "old and young, with 400 samples weighted" in methods_paragraph(weighted)[0]


def test_the_notes_keep_their_counts_and_lose_the_samples_names(tmp_path):
    data = results.cohort().rename(index=lambda name: f"patient-{name}")
    sheet = data[["side"]].rename(index=str.upper).rename_axis("sample")
    sheet.iloc[0] = None
    data.iloc[1:, :5].T.to_csv(tmp_path / "values.csv", index_label="gene")
    sheet.iloc[:-2].to_csv(tmp_path / "sheet.csv")
    read = dw.read_expression(tmp_path / "values.csv", samples=tmp_path / "sheet.csv")
    result = dw.compare(read, None, groupby="side", **QUICK)
    assert sum("patient" in note.lower() for note in result.notes) >= 4

    notes = about(result)["Notes"]
    assert "patient" not in str(about(result)).lower()
    assert len(notes) == len(result.notes)
    assert "Left out 2 samples with no group label: [withheld]." in notes


@pytest.mark.parametrize(
    ("note", "public"),
    [
        ("'Ng' was odd, and so was 'Li'; both stay.", "[withheld]; both stay."),
        ("Dropped 'O'Neill' from the study.", "Dropped [withheld] from the study."),
        ("Dropped 'left's twin'.", "Dropped [withheld]."),
        ("Dropped 'Ng' (2)', 'Li'.", "Dropped [withheld]."),
        ('Dropped "O\'Neill".', "Dropped [withheld]."),
        ("Dropped 'Ng\nLi", "Dropped [withheld]"),
        ("By 'side', 'left' lost 'Ng'.", "By 'side', 'left' lost [withheld]."),
        ("In 'Quiet', the genes' fit failed.", "In 'Quiet', the genes' fit failed."),
    ],
)
def test_names_are_withheld_however_a_note_is_worded(note, public):
    result = dw.Result(replace(results.planted()._contents, notes=(note,)))
    assert about(result)["Notes"] == [public]


def test_a_failed_sample_and_the_sheets_cells_stay_out_of_the_notes(tmp_path):
    data = results.cohort()
    data.iloc[:, :5].T.assign(Smith="failed").to_csv(tmp_path / "values.csv", index_label="gene")
    sheet = data[["side"]].assign(surname=["Jones", "JONES"] * 200)
    read = dw.read_expression(tmp_path / "values.csv", samples=sheet)
    result = dw.compare(read, None, groupby="side", **QUICK)
    for name in ("Smith", "Jones"):
        assert name in str(result.notes)
        assert name.lower() not in str(about(result)).lower()
    assert "Read 1 label of [withheld]." in about(result)["Notes"]


def test_the_methods_tell_of_preparations_and_keep_a_mappings_path_private():
    contents = results.planted()._contents
    options = {"centre_samples": True, "independent": True, "mapping": "/home/ng/ids.tsv"}
    options["edge_sets"] = {"Kinases": [["g00", "g01"]] * 9000}
    older = {name: value for name, value in contents.parameters.items() if name not in options}
    text, without = (
        str(about(dw.Result(replace(contents, parameters=parameters))))
        for parameters in (older | options, older)
    )
    for phrase in ("overall level", "independent of", "supplied table", "edge_sets = 'Kinases'"):
        assert phrase in text
        assert phrase not in without
    assert "ids.tsv" not in text
