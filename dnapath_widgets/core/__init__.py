"""Arrays in, arrays out: measures, scores, relabelling and p-values."""
