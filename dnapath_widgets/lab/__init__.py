"""What hosts the explorer outside a notebook."""
