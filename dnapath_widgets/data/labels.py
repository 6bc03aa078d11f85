"""Names of genes, samples and columns: making them text, and telling what a heading announces."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

_SYMBOL = r"(gene|hugo|hgnc|mgi|prgene|approved)?symbols?|(external)?(gene|feature)(short)?names?"
_GENE = (
    rf"{_SYMBOL}|genes?|(gene|feature|probe|probeset|transcript|tracking|target)(ids?)?|idref"
    r"|(entrez|ensembl|ncbigene|refseq|uniprot)[a-z]*|(gene|transcript)stableid|(hgnc|mgi)id"
)
_SAMPLE = r"(sample|patient|subject|donor|case|array|library)s?(ids?|names?)?|run|barcode"
_NEUTRAL = r"|x|v1|ids?|names?|identifier|index|rownames?|unnamed0|attribname"
_ABOUT_GENES = (
    r"chr|chrom|chromosome(name)?|seqnames?|(gene|tx)?(start|end|stop)(position|bp)?|strand|locus"
    r"|(gene|effective|eff|exon|transcript)?length|width|gc(content|percent)?|gi"
    r"|(gene)?(description|title|type|biotype)|transcriptids|gwe?ight|gorder"
    r"|basemean|log2?(fc|foldchange|cpm)|foldchange|lfcse|stat|pval(ue)?|qval(ue)?|padj|adjpval|fdr"
    r"|aveexpr|mean|average|median|total|sum|fpkmconf(lo|hi)|coverage|classcode|nearestrefid|tssid"
)
_ABOUT_SAMPLES = (
    r"age|sex|gender|batch|group|condition|class|label|treatment|dose|time(point)?|day|stage"
    r"|grade|status|response|replicate|pair|weight|bmi|rin|cluster|lane|plate"
    r"|ageat[a-z]+|daysto[a-z]+|(age|os|pfs|dfs|rfs|survival|followup)?(time|days|months|years)"
)
_ROLES = {
    "symbol": re.compile(_SYMBOL),
    "gene": re.compile(_GENE),
    "sample": re.compile(_SAMPLE),
    "identifier": re.compile(f"{_GENE}|{_SAMPLE}|{_NEUTRAL}"),
    "about genes": re.compile(f"{_GENE}|{_ABOUT_GENES}|ids?|names?|identifier"),
    "about samples": re.compile(f"{_SAMPLE}|{_ABOUT_SAMPLES}"),
}


def as_text(label: object) -> str:
    """Write a label as trimmed text. A whole number loses the ``.0`` that a float column adds."""
    if isinstance(label, float | np.floating) and float(label).is_integer():
        return str(int(label))
    return str(label).strip()


def text_index(labels: Iterable[object]) -> pd.Index:
    """Make an index of text labels."""
    labels = labels.tolist() if isinstance(labels, pd.Index) else labels
    texts = [label.strip() if type(label) is str else as_text(label) for label in labels]
    return pd.Index(texts, dtype=object)


def simplified(heading: object) -> str:
    """Reduce a heading to lower-case letters and digits: ``Gene Symbol`` gives ``genesymbol``."""
    return re.sub(r"[\W_]", "", str(heading).casefold())


def announces(heading: object, role: str) -> bool:
    """Tell whether a heading is a usual one for a role, such as ``"gene"`` or ``"sample"``."""
    return _ROLES[role].fullmatch(simplified(heading)) is not None


def distinct(headings: Iterable[str]) -> list[str]:
    """Name blank headings, and number repeated ones."""
    names: dict[str, None] = {}
    for position, heading in enumerate(headings, 1):
        name = heading or f"column {position}"
        names[f"{name} ({position})" if name in names else name] = None
    return list(names)
