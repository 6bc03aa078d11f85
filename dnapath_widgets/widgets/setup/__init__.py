"""The form that describes a comparison, and runs it in the background."""
