"""Whatever a file holds, a reader gives data or a short message of its own."""

import io
import random
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest

import dnapath_widgets as dw

MATRIX = b"gene,a,b\nTP53,1.5,2\nMYC,3,4\n"
DIGITS = b"9" * 5000
TOKENS = [b'"', b"\t", b",", b"\n", b"#", b"", b"NA", b"1e999", "²".encode(), b"\xff", DIGITS]


def parquet(table):
    file = io.BytesIO()
    pyarrow.parquet.write_table(table, file)
    return file.getvalue()


FILES = {
    "values.csv": MATRIX,
    "values.gct": b"#1.3\n2\t2\t1\t1\nid\tx\ta\tb\narm\t\tu\tv\nTP53\tp\t1\t2\nMYC\tq\t3\t4\n",
    "values.txt": b'!Sample_title\t"a"\n!series_matrix_table_begin\nID_REF\tGSM1\n1_at\t2\n',
    "values.parquet": parquet(pa.table(pd.read_csv(io.BytesIO(MATRIX), index_col=0))),
    "samples.csv": b"sample,group,age\na,x,50\nb,y,61.5\n",
    "samples.cls": b"2 2 1\n# x y\n0 1\n",
    "sets.gmt": b"Repair\thttp://x\tBRCA1\tTP53\nGrowth\tR-HSA-1\tEGFR\tMYC\n",
    "sets.gmx": b"Repair\tGrowth\nna\tna\nBRCA1\tEGFR\n\tMYC\n",
    "sets.csv": b"pathway,gene\nRepair,BRCA1\nGrowth,EGFR\n",
    "sets.txt": b"7157\tR-HSA-1\thttps://x\tRepair\tIEA\tHomo sapiens\n",
    "mapping.chip": b"Probe Set ID\tGene Symbol\n1_at\tTP53\n2_at\tMYC\n",
}


@pytest.fixture
def refusal(write):
    """Read a file as what its name says, and give the message that refuses it, if any."""
    readers = {
        "values": dw.read_expression,
        "samples": lambda path: dw.read_expression(write("x.csv", MATRIX), path),
        "sets": dw.read_pathways,
        "mapping": dw.read_mapping,
    }

    def read(name, content):
        try:
            readers[name.partition(".")[0]](write(name, content))
        except dw.InputError as error:
            return str(error)
        return None

    return read


def mutations(content, rng):
    yield content[: rng.randrange(len(content))]
    position = rng.randrange(len(content))
    yield content[:position] + rng.randbytes(1) + content[position + 1 :]
    parts = re.split(rb"([\t,\n ])", content)
    parts[rng.randrange(len(parts))] = rng.choice(TOKENS)
    yield b"".join(parts)


@pytest.mark.parametrize("name", FILES)
def test_a_mutated_file_gives_data_or_our_own_error(refusal, name):
    assert refusal(name, FILES[name]) is None
    rng = random.Random(0)
    messages = [refusal(name, each) for _ in range(6) for each in mutations(FILES[name], rng)]
    assert any(messages)


REPEATED_TEXT = pa.DictionaryArray.from_arrays(np.zeros(2000, "i4"), ["A" * 50_000])
ODD_FILES = {
    "endless size": ("values.gct", FILES["values.gct"].replace(b"\n2", b"\n" + DIGITS), "declares"),
    "endless count": ("samples.cls", DIGITS + b" 2 1\n# x y\n0 1\n", "declares"),
    "endless cell": ("values.csv", MATRIX.replace(b"1.5", DIGITS + b"x"), "not a number"),
    "no line end": ("values.csv", b"a" * 3_000_000, "no rows of values"),
    "only marks": ("samples.cls", b"#numeric\n" + b"#" * 200_000, "not a CLS file"),
    "short rows": ("values.csv", b"gene" + b",s" * 4000 + b"\nMYC,1" * 4000, "nearly all of them"),
    "ragged sets": ("sets.gmx", b"a\t" * 4000 + b"\nb" * 4000, "nearly all of them empty"),
    "repeated text": ("values.parquet", parquet(pa.table({"gene": REPEATED_TEXT})), "expands"),
    "lists": ("values.parquet", parquet(pa.table({"gene": [[1]]})), "no plain table"),
    "bad metadata": (
        "values.parquet",
        parquet(pa.table({"a": [1]}, metadata={"pandas": "{"})),
        "damaged",
    ),
    "hdf5": ("samples.h5ad", b"\x89HDF", "Only expression data"),
}


@pytest.mark.parametrize("case", ODD_FILES)
def test_an_odd_file_is_refused_in_few_words(refusal, case):
    name, content, cause = ODD_FILES[case]
    message = refusal(name, content)
    assert cause in message
    assert len(message) < 300
