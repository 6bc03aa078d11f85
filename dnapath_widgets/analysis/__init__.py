"""From data and keywords to a result: check, prepare, test each pathway, collect."""
