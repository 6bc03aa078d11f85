"""Everything that comes before the statistics: files, identifiers, values and pathways."""

from pathlib import Path

BUNDLED = Path(__file__).parent / "bundled"
