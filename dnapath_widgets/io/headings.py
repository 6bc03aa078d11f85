"""Columns' headings: what they announce, and how to find one however it is spelled."""

import re
from collections.abc import Iterable, Sequence

from ..errors import InputError
from ..wording import listed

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
_SUBJECT = r"(patient|subject|donor|individual|participant|animal|mouse)(id|no|number)?|caseid"
_RUN = (
    r"(seq|sequencing)?(lane|run|flowcell|batch)s?(id|no|number|name|date|accession)?"
    r"|(fastq|fq|bam|count)?(file|path)?(name)?s?[12]?|(total|mapped)?reads?[12]?|r[12]|unit"
)
_ROLES = {
    "amount": re.compile(r"age(at\w+|in\w+)?|bmi|weight|\w*(days|weeks|months|years)\w*"),
    "subject": re.compile(_SUBJECT),
    "specimen": re.compile(r"(bio)?(sample|specimen)(id|name|no|number)?|origident"),
    "lane": re.compile(r"(seq|sequencing)?lanes?(id|no|number)?"),
    "about runs": re.compile(_RUN),
    "row numbers": re.compile(r"column1|x1?|v1|1|unnamed0|index|row(names?|number)?|s?no|nr?|"),
    "symbol": re.compile(_SYMBOL),
    "gene": re.compile(_GENE),
    "sample": re.compile(_SAMPLE),
    "identifier": re.compile(f"{_GENE}|{_SAMPLE}|{_NEUTRAL}"),
    "about genes": re.compile(f"{_GENE}|{_ABOUT_GENES}|ids?|names?|identifier"),
    "about samples": re.compile(f"{_SAMPLE}|{_ABOUT_SAMPLES}"),
}


def simplified(heading: object) -> str:
    """Reduce a heading to lower-case letters and digits: ``Gene Symbol`` gives ``genesymbol``."""
    text = str(heading).casefold()
    return text if text.isalnum() else re.sub(r"[\W_]", "", text)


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


def position_among(names: Sequence[str], wanted: str, complaint: str) -> int:
    """Find a name as it is or, failing that, whatever its case and punctuation."""
    if wanted in names:
        return names.index(wanted)
    simple = [simplified(name) for name in names]
    if simplified(wanted) not in simple:
        raise InputError(f"{complaint} '{wanted}'. There are {listed(dict.fromkeys(names), 12)}.")
    return simple.index(simplified(wanted))
