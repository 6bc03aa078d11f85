"""The result of a comparison, its tables and its file format."""
