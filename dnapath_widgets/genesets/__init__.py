"""Pathways, gene identifiers and their downloads."""
