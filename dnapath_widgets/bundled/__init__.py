"""The example cohort, human Reactome and human gene identifiers."""

from pathlib import Path

BUNDLED = Path(__file__).parent
