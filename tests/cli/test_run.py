import errno
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import dnapath_widgets as dw
from dnapath_widgets.cli import main
from tests.samples import PATHWAYS, assert_same, run, study


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table, groups = study()
    table.T.to_csv("expression.tsv", sep="\t")
    groups.rename("arm").rename_axis("sample").to_csv("samples.csv")
    for group in "ab":
        table[groups == group].T.to_csv(f"{group}.csv")
    lines = ("\t".join([name, "", *genes]) for name, genes in PATHWAYS.items())
    (tmp_path / "sets.gmt").write_text("\n".join(lines))
    return tmp_path


def test_the_example_prints_its_top_pathways_and_notes(tmp_path, capsys):
    assert (
        main(["run", "--example", "--n-permutations", "99", "--out", str(tmp_path / "r.dnapath")])
        == 0
    )
    result, printed = dw.load(tmp_path / "r.dnapath"), capsys.readouterr().out
    assert printed.startswith(result.summary())
    assert result.pathways.index[0][:30] in printed
    assert "- Drew 99 permutations" in printed
    assert printed.splitlines()[2].split()[:4] == [
        "specific_padj",
        "padj",
        "excess",
        "n_rewired_genes",
    ]
    assert f"- {result.background.summary().splitlines()[0]}" in printed
    assert (
        printed.partition("Top genes")[2].splitlines()[2].startswith(result.gene_summary.index[0])
    )


def test_files_and_options_give_what_compare_gives(files):
    command = (
        "run expression.tsv --samples samples.csv --groupby arm --groups b a --pathways sets.gmt "
        "--measure kendall --soft-threshold 2 --align false --norm 1 "
        "--n-permutations 99 --out r.dnapath"
    )
    assert main(command.split()) == 0
    keywords = {"measure": "kendall", "soft_threshold": 2, "align": False, "norm": 1}
    assert_same(dw.load("r.dnapath"), run(*study(), groups=("b", "a"), **keywords))


def test_one_file_for_each_group(files, capsys):
    assert main(["run", "old=a.csv", "new=b.csv", "--all-genes", "--genes-in", "rows"]) == 0
    assert "of 1 pathway " in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("", "either your expression files or --example"),
        ("absent.tsv", "absent.tsv"),
        ("expression.tsv --samples samples.csv", "--groupby one of 'arm'"),
        ("--example --groups B NK", "no group 'NK'"),
        ("--example --out nowhere/r.dnapath", "no folder 'nowhere'"),
        ("--example --out expression.tsv", "exists and is no result"),
    ],
)
def test_bad_input_gets_one_line(files, capsys, command, message):
    assert main(["run", *command.split()]) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        (
            "import dnapath_widgets as dw; dw.compare; dw.load",
            "ipywidgets plotly ipycytoscape numba",
        ),
        ("import dnapath_widgets.cli", "pandas scipy numba"),
    ],
)
def test_slow_libraries_load_only_when_used(code, unwanted):
    script = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert "numpy" in loaded.stdout.split()
    assert not set(unwanted.split()) & set(loaded.stdout.split())


QUICK = "run a=a.csv b=b.csv --pathways sets.gmt --genes-in rows --n-permutations 19 --out"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("2", 2),
        ("third", {"third": PATHWAYS["third"]}),
        ("g01", {"the given genes": ["g01"]}),
        ("g01 g03", {"the given genes": ["g01", "g03"]}),
        ("sets.gmt", PATHWAYS),
    ],
)
def test_adjust_for_takes_every_form(files, words, expected):
    assert main([*QUICK.split(), "r.dnapath", "--adjust-for", *words.split()]) == 0
    assert dw.load("r.dnapath").parameters["adjust_for"] == expected


@pytest.mark.parametrize(
    ("word", "message"), [("-1", "from 0 to"), ("the thrid", "no pathway"), ("g99", "adjust_for:")]
)
def test_a_bad_adjust_for_is_named(files, capsys, word, message):
    assert main([*QUICK.split(), "r.dnapath", "--adjust-for", word]) == 1
    assert message in capsys.readouterr().err


def test_without_a_background_only_pathways_are_printed(files, capsys):
    assert main([*QUICK.split(), "r.dnapath", "--no-background"]) == 0
    printed = capsys.readouterr().out
    assert "excess" in printed
    assert "Top genes" not in printed


def test_an_exports_ending_gives_that_export(files, capsys):
    for _ in range(2):
        assert main([*QUICK.split(), "r.xlsx"]) == 0
    assert "Exported to r.xlsx" in capsys.readouterr().out
    assert set(pd.read_excel("r.xlsx", "Pathways", engine="calamine")["pathway"]) == set(PATHWAYS)


@pytest.mark.parametrize(
    ("out", "message"),
    [
        ("r.csv", "another format's ending"),
        ("mine.xlsx", "no earlier export"),
        ("mine.dnapath", "is no result"),
        ("r.dnapath", "Permission denied: 'r.dnapath'"),
        ("r.html", "Permission denied: 'r.html'"),
    ],
)
def test_a_bad_target_is_found_before_the_run(files, capsys, monkeypatch, out, message):
    def read_only(path, mode="r", *others, real=Path.open, **keywords):
        if "r" not in mode:
            raise PermissionError(errno.EACCES, "Permission denied")
        return real(path, mode, *others, **keywords)

    for name in ("mine.xlsx", "mine.dnapath"):
        (files / name).write_text("mine")
    monkeypatch.setattr(Path, "open", read_only)
    monkeypatch.setattr("dnapath_widgets.analysis.compare.compare", pytest.fail)
    assert main([*QUICK.split(), out]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("name", ["r.dnapath", "r.xlsx"])
def test_a_run_outlives_its_folder(files, capsys, monkeypatch, name):
    def compare(*arguments, real=dw.compare, **keywords):
        (files / "out").rmdir()
        return real(*arguments, **keywords)

    (files / "out").mkdir()
    monkeypatch.setattr("dnapath_widgets.analysis.compare.compare", compare)
    assert main([*QUICK.split(), f"out/{name}"]) == 1
    printed = capsys.readouterr()
    assert printed.out.startswith(dw.load(re.search("kept in '(.+?)'", printed.err)[1]).summary())
