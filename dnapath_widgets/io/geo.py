"""Sample annotations from the preamble of GEO's series matrices and SOFT data sets."""

import pandas as pd

from .table import Table


def geo_samples(table: Table) -> pd.DataFrame | None:
    """Give the samples' annotations as text, by accession, or None if the file is not GEO's."""
    markers = {row[0].lower() for row in table.preamble}
    if "!series_matrix_table_begin" in markers:
        fields = _series_fields(table.preamble, table.header[1:])
    elif "!dataset_table_begin" in markers:
        fields = _subset_fields(table.preamble, table.separator)
    else:
        return None
    accessions = [heading for heading in table.header if heading.startswith("GSM")]
    return pd.DataFrame(fields, index=accessions, dtype=object).fillna("")


def _series_fields(preamble: list[list[str]], accessions: list[str]) -> dict[str, dict[str, str]]:
    fields: dict[str, dict[str, str]] = {}
    for key, *cells in preamble:
        field = key.removeprefix("!Sample_").removesuffix("_ch1")
        for accession, cell in zip(accessions, cells, strict=False):
            if field in ("title", "source_name", "description"):
                fields.setdefault(field, {}).setdefault(accession, cell)
            elif field.startswith("characteristics") and cell:
                # Submitters list characteristics in any order, so each cell names its own.
                name, colon, value = cell.partition(":")
                name, value = (name.strip(), value.strip()) if colon else (field, cell)
                fields.setdefault(name, {})[accession] = value
    return fields


def _subset_fields(preamble: list[list[str]], separator: str) -> dict[str, dict[str, str]]:
    subsets: list[dict[str, str]] = []
    for row in preamble:
        key, _, value = separator.join(row).strip(separator).partition(" = ")
        if key == "^SUBSET":
            subsets.append({})
        elif subsets and key.startswith("!subset_"):
            subsets[-1][key.removeprefix("!subset_")] = value
    fields: dict[str, dict[str, str]] = {}
    for subset in subsets:
        labels = dict.fromkeys(
            subset.get("sample_id", "").split(","), subset.get("description", "")
        )
        fields.setdefault(subset.get("type", "subset"), {}).update(labels)
    return fields
