import subprocess
import sys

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
    assert "- Drew 99 relabellings" in printed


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
